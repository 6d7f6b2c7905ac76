"""What a player can order. Units and spells are given by their full names, as the roster has them."""

from typing import Annotated, ClassVar, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Condition, Order, listed
from pbem.games.warleader.model.hexes import LABEL, Direction, Hex

UnitId: TypeAlias = Annotated[str, Meta(min_length=1, max_length=44)]
SpellName: TypeAlias = Annotated[str, Meta(min_length=1, max_length=40)]
# A unit or a hex.
Target: TypeAlias = UnitId
# One GC and two ICs.
Stack: TypeAlias = Annotated[tuple[UnitId, ...], Meta(min_length=1, max_length=3)]
# A hex, whose sheet may be left for the rules to find.
Label: TypeAlias = Annotated[str, Meta(pattern=f"^[1-9]?{LABEL}$")]
Path: TypeAlias = Annotated[tuple[Label, ...], Meta(max_length=20)]
Small: TypeAlias = Annotated[int, Meta(ge=0, le=99)]
Phase: TypeAlias = Literal["order", "skirmish", "movement", "defense", "battle", "retreat", "advance"]
PHASES: tuple[Phase, ...] = ("order", "skirmish", "movement", "defense", "battle", "retreat", "advance")
Status: TypeAlias = Literal["fit", "shaken", "broken", "fleeing"]
LADDER: tuple[Status, ...] = ("fit", "shaken", "broken", "fleeing")

# What a standing order may name in place of a unit.
ANY, CHARGERS, NEVER, NEAREST, WEAKEST = "any", "chargers", "never", "nearest", "weakest engaged"
# Any order may name the nearest enemy, and a move this.
NEAREST_OBJECTIVE = "nearest objective"


def _part(word: str, value: object) -> str:
    return "" if value in (None, "") else f" {word} {value}"


class Deploy(Order, frozen=True):
    """Place units before the battle, in a hex or with a friend."""

    units: Stack
    at: Target
    facing: Direction | None = None

    def __str__(self) -> str:
        return f"deploy {listed(self.units)} at {self.at}{_part('facing', self.facing)}"


class Stakes(Order, frozen=True):
    """Place stakes that the scenario gives for free."""

    at: Target
    facing: Direction | None = None

    def __str__(self) -> str:
        return f"stakes at {self.at}{_part('facing', self.facing)}"


class Pray(Order, frozen=True):
    spell: SpellName
    target: Target
    unit: UnitId | None = None

    def __str__(self) -> str:
        return f"pray {self.spell} on {self.target}{_part('with', self.unit)}"


class Release(Order, frozen=True):
    """Stop paying for a lasting spell."""

    spell: SpellName
    target: Target | None = None

    def __str__(self) -> str:
        return f"release {self.spell}{_part('on', self.target)}"


class Cast(Order, frozen=True):
    spell: SpellName
    target: Target
    unit: UnitId | None = None

    def __str__(self) -> str:
        return f"cast {self.spell} on {self.target}{_part('with', self.unit)}"


class Fire(Order, frozen=True):
    unit: UnitId
    target: Target

    def __str__(self) -> str:
        return f"fire {self.unit} at {self.target}"


class Charge(Order, frozen=True):
    unit: UnitId
    target: Target
    via: Path = ()

    def __str__(self) -> str:
        return f"charge {self.unit} at {self.target}{_part('via', ' '.join(self.via))}"


class Move(Order, frozen=True):
    """To a hex, to a friend's hex, or into contact with an enemy. With `toward`, as far as the units can get."""

    units: Stack
    goal: Target
    via: Path = ()
    toward: bool = False
    facing: Direction | None = None

    def __str__(self) -> str:
        way = f"{'toward' if self.toward else 'to'} {self.goal}{_part('via', ' '.join(self.via))}"
        return f"move {listed(self.units)} {way}{_part('face', self.facing)}"


class March(Order, frozen=True):
    """A move given as the direction of each step. With `far`, one direction, for as far as the units can get."""

    units: Stack
    steps: Annotated[tuple[Direction, ...], Meta(min_length=1, max_length=20)]
    facing: Direction | None = None
    far: bool = False

    def __str__(self) -> str:
        return f"move {listed(self.units)} {'toward ' * self.far}{' '.join(self.steps)}{_part('face', self.facing)}"


class Halt(Order, frozen=True):
    """Says that units are meant to stand still, as they do with no order. With none named, all the rest."""

    units: Annotated[tuple[UnitId, ...], Meta(max_length=3)] = ()

    def __str__(self) -> str:
        return f"halt {listed(self.units) or 'the rest'}"


class Attack(Order, frozen=True):
    """Move into contact if need be, and strike in the Battle Phase."""

    units: Stack
    target: Target

    def __str__(self) -> str:
        return f"attack {self.target} with {listed(self.units)}"


class Face(Order, frozen=True):
    units: Stack
    facing: Direction

    def __str__(self) -> str:
        return f"face {listed(self.units)} {self.facing}"


class Build(Order, frozen=True):
    unit: UnitId

    def __str__(self) -> str:
        return f"build with {self.unit}"


class Strike(Order, frozen=True):
    """Choose whom the unit's hex strikes in melee."""

    unit: UnitId
    target: Target

    def __str__(self) -> str:
        return f"strike {self.target} with {self.unit}"


class Advance(Order, frozen=True):
    """With neither `hex` nor `direction`, straight ahead."""

    units: Stack
    hex: Label | None = None
    direction: Direction | None = None
    facing: Direction | None = None

    def __str__(self) -> str:
        way = _part("to", self.hex or self.direction)
        return f"advance {listed(self.units)}{way}{_part('face', self.facing)}"


class Pause(Order, frozen=True):
    """See the results so far. With no phase, after that of the orders above it."""

    after: Phase | None = None

    def __str__(self) -> str:
        return f"pause{_part('after', self.after)}"


class Private(Order, frozen=True):
    """Secret, and good at any time."""

    anytime: ClassVar[bool] = True


class StandingFire(Private, frozen=True):
    """`target` is a unit, a class, "any", "chargers" or "never"."""

    unit: UnitId
    target: UnitId
    within: Small | None = None
    phase: Literal["movement", "defense"] | None = None

    def __str__(self) -> str:
        return f"standing {self.unit} fire {self.target}{_part('within', self.within)}{_part('in', self.phase)}"


class StandingCast(Private, frozen=True):
    """`target` is a unit, a hex, "nearest" or "weakest engaged"."""

    unit: UnitId
    spell: SpellName
    target: Target
    phase: Literal["defense", "battle"] | None = None
    keep: Small | None = None

    def __str__(self) -> str:
        rest = f"{_part('in', self.phase)}{_part('keep', self.keep)}"
        return f"standing {self.unit} cast {self.spell} on {self.target}{rest}"


class StandingStrike(Private, frozen=True):
    """`target` is a unit, a class or "chargers"."""

    unit: UnitId
    target: UnitId

    def __str__(self) -> str:
        return f"standing {self.unit} strike {self.target}"


Repeatable: TypeAlias = Move | March | Attack | Build | Fire | Pray | Cast


class EveryTurn(Private, frozen=True):
    """An order for each of the side's own turns, whenever its unit can carry it out and has no other."""

    order: Repeatable

    @property
    def units(self) -> tuple[UnitId, ...]:
        """None at all for a spell that leaves its caster to the rules."""
        order = self.order
        return order.units if isinstance(order, Move | March | Attack) else tuple(filter(None, [order.unit]))

    @property
    def unit(self) -> UnitId:
        return next(iter(self.units), "")

    @property
    def takes_move(self) -> bool:
        return isinstance(self.order, Move | March | Attack | Build)

    def __str__(self) -> str:
        return f"{self.order} every turn"


Clause: TypeAlias = StandingFire | StandingCast | StandingStrike


class Cancel(Private, frozen=True):
    """Drop one unit's standing orders, or everyone's."""

    unit: UnitId | None = None

    def __str__(self) -> str:
        return f"cancel {self.unit or 'all'}"


class Ask(Private, frozen=True):
    """Whether to be woken, as Defender, at contact."""

    contact: bool

    def __str__(self) -> str:
        return f"ask {'contact' if self.contact else 'never'}"


class UnitIs(Condition, frozen=True):
    unit: UnitId
    state: Literal["fit", "shaken", "broken", "fleeing", "gone", "engaged", "pinned", "unbroken"]
    negated: bool = False

    def __str__(self) -> str:
        return f"{self.unit} is {'not ' * self.negated}{self.state}"


class HexIsEmpty(Condition, frozen=True):
    hex: Hex
    negated: bool = False

    def __str__(self) -> str:
        return f"{self.hex} is {'not ' * self.negated}empty"
