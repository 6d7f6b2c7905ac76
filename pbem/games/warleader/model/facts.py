"""What has happened. Attacks and checks carry their whole sum, so that a report can show it."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Count, Fact, Seat, Shape
from pbem.games.warleader.model.hexes import Direction, Hex
from pbem.games.warleader.model.orders import Phase, SpellName, Status, Target, UnitId
from pbem.games.warleader.model.state import Activity, Charging, Gait, Lasting, Marker, Standing, Unit, Works

# Blood as tens and Bone as units.
Roll: TypeAlias = Annotated[int, Meta(ge=0, le=99)]
Number: TypeAlias = Annotated[int, Meta(ge=-99999, le=99999)]
Result: TypeAlias = Literal["00", "Shock", "CAS", "2MC", "1MC", "MC", "PR", "none"]
CheckKind: TypeAlias = Literal["morale", "pin", "rally", "planar"]


class Term(Shape, frozen=True):
    """One part of a sum, and where it comes from."""

    name: str
    value: Number


class Odds(Shape, frozen=True):
    """An attack with everything fixed but the dice (H6)."""

    kind: Literal["fire", "melee", "charge", "spell"]
    # The lead unit comes first in both.
    units: tuple[UnitId, ...]
    targets: tuple[UnitId, ...]
    origin: Hex
    hex: Hex
    strength: tuple[Term, ...]
    defense: tuple[Term, ...]
    edge: Number
    modifiers: tuple[Term, ...]


class Trial(Shape, frozen=True):
    """A roll that must come to `needed` or less."""

    roll: Roll
    modifiers: tuple[Term, ...]
    needed: Number

    @property
    def total(self) -> int:
        return self.roll + sum(term.value for term in self.modifiers)

    @property
    def passed(self) -> bool:
        return self.roll == 0 or self.total <= self.needed


class TurnBegan(Fact, frozen=True):
    number: Count
    attacker: Seat


class PhaseBegan(Fact, frozen=True):
    """It says whose turn it is too, since a letter may take the story up in the middle of one."""

    phase: Phase
    number: Count
    attacker: Seat


class OrdersAwaited(Fact, frozen=True):
    activity: Activity


class UnitEntered(Fact, frozen=True):
    unit: Unit
    how: Literal["mustered", "deployed", "summoned", "restored"]


class UnitPlaced(Fact, frozen=True):
    unit: UnitId
    hex: Hex
    facing: Direction
    how: Literal["ruling", "no room"]


class UnitLeft(Fact, frozen=True):
    unit: UnitId
    how: Literal["eliminated", "off the edge", "vanished"]
    counts_as_lost: bool


class Stepped(Fact, frozen=True):
    """One hex. With no `facing`, each unit keeps its own."""

    units: tuple[UnitId, ...]
    origin: Hex
    hex: Hex
    gait: Gait
    facing: Direction | None = None


class Turned(Fact, frozen=True):
    units: tuple[UnitId, ...]
    facing: Direction


class MoveEnded(Fact, frozen=True):
    """These units have had their move. `halted` is for those that fire stopped short."""

    units: tuple[UnitId, ...]
    turns_left: Count = 0
    halted: bool = False


class RetreatBlocked(Fact, frozen=True):
    unit: UnitId


class ChargeDeclared(Fact, frozen=True):
    unit: UnitId
    target: UnitId
    charge: Charging


class ChargeEnded(Fact, frozen=True):
    """`why` is empty for one that has struck."""

    unit: UnitId
    why: str = ""


class Built(Fact, frozen=True):
    works: Works
    unit: UnitId | None = None


class Aimed(Fact, frozen=True):
    unit: UnitId
    target: UnitId


class AttackMade(Fact, frozen=True):
    odds: Odds
    roll: Roll
    score: Number
    result: Result


class Checked(Fact, frozen=True):
    unit: UnitId
    kind: CheckKind
    trial: Trial
    outcome: Literal["passed", "setback", "failed"]
    cause: str = ""


class StatusChanged(Fact, frozen=True):
    unit: UnitId
    status: Status
    casualty: bool = False


class Marked(Fact, frozen=True):
    unit: UnitId
    marker: Marker


class Unmarked(Fact, frozen=True):
    unit: UnitId
    marker: Marker


class SpellPointsChanged(Fact, frozen=True):
    unit: UnitId
    points: Count
    why: Literal["gained", "paid", "upkeep", "refunded", "ruling"]


class Invoked(Fact, frozen=True):
    """A spell or prayer is attempted."""

    unit: UnitId
    spell: SpellName
    target: Target
    prayer: bool = False


class InvocationRolled(Fact, frozen=True):
    unit: UnitId
    spell: SpellName
    target: Target
    hexes: tuple[Hex, Hex]
    trial: Trial


class PrayerGranted(Fact, frozen=True):
    seat: Seat
    so_far: Count


class SpellBegan(Fact, frozen=True):
    lasting: Lasting


class SpellEnded(Fact, frozen=True):
    lasting: Lasting
    why: str


class ObjectiveTaken(Fact, frozen=True):
    hex: Hex
    seat: Seat | None


class StandingOrdersSet(Fact, frozen=True):
    seat: Seat
    standing: Standing
