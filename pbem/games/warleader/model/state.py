"""The battlefield between moves. Only standing orders are secret."""

from typing import Literal, TypeAlias

from msgspec import Struct, field

from pbem.engine import Count, Seat, Setup, Shape
from pbem.games.warleader.model.board import Board
from pbem.games.warleader.model.data import Data
from pbem.games.warleader.model.figures import UnitFigures
from pbem.games.warleader.model.hexes import Direction, Hex
from pbem.games.warleader.model.options import Options
from pbem.games.warleader.model.orders import Clause, EveryTurn, Phase, SpellName, Status, Target, UnitId

Marker: TypeAlias = Literal["pinned", "retreat", "spent", "fading", "anchored"]
Gait: TypeAlias = Literal["move", "charge", "withdraw", "retreat", "flee", "advance"]
# 3.11 to 3.17, sentence by sentence. The first word is the phase.
Activity: TypeAlias = Literal[
    "order rally",
    "order prayers",
    "order upkeep",
    "skirmish spells",
    "skirmish fire",
    "skirmish charges",
    "movement spells",
    "movement moves",
    "movement building",
    "defense contact",
    "defense fire",
    "defense spells",
    "battle strikes",
    "battle melee",
    "battle spells",
    "battle counterspells",
    "battle fire",
    "retreat moves",
    "advance markers",
    "advance moves",
    "advance end",
]


class Charging(Shape, frozen=True):
    """A declared charge. Once it is completed the unit stands at the end of `path`."""

    target: Hex
    path: tuple[Hex, ...]
    facing: Direction


class Done(Shape, frozen=True, omit_defaults=True):
    """What a unit has done in this Player Turn."""

    moved: bool = False
    # The hexsides it may still turn at the end of that move.
    turns_left: Count = 0
    fired: tuple[Phase, ...] = ()
    cast: tuple[Phase, ...] = ()
    charge: Charging | None = None
    aim: UnitId | None = None
    advanced: bool = False
    rotated: bool = False


class Unit(Shape, frozen=True, omit_defaults=True):
    id: UnitId
    seat: Seat
    hex: Hex
    facing: Direction
    status: Status = "fit"
    markers: tuple[Marker, ...] = ()
    spell_points: Count = 0
    planar_checks: Count = 0
    done: Done = Done()

    @property
    def stands(self) -> bool:
        """Fit or Shaken: what the rulebook calls non-Broken."""
        return self.status in ("fit", "shaken")


class Works(Shape, frozen=True):
    """The field defenses of a hex, by hexside. An earthwork replaces stakes."""

    hex: Hex
    stakes: tuple[Direction, ...] = ()
    earthwork: tuple[Direction, ...] = ()


class Lasting(Shape, frozen=True):
    """A spell or prayer in force on a unit or a hex."""

    spell: SpellName
    caster: UnitId
    seat: Seat
    target: Target


class Deed(Shape, frozen=True, omit_defaults=True):
    """Something to draw: `hexes` is a path, or the two ends of an attack or spell."""

    player_turn: Count
    phase: Phase
    kind: Gait | Literal["fire", "melee", "spell", "summon"]
    units: tuple[UnitId, ...]
    hexes: tuple[Hex, ...]
    roll: Count | None = None
    result: str = ""


class Turn(Shape, frozen=True):
    """Game Turn 0 is the deployment. `awaiting` is what the last orders asked for would start from."""

    number: Count = 0
    attacker: Seat = 1
    phase: Phase = "order"
    awaiting: Activity = "order prayers"
    prayed: bool = False

    @property
    def defender(self) -> Seat:
        return 1 - self.attacker

    @property
    def player_turn(self) -> int:
        return max(0, 2 * self.number - 1 + self.attacker) if self.number else 0


class Given(Shape, frozen=True):
    clause: Clause | EveryTurn
    player_turn: Count


class Standing(Shape, frozen=True):
    """A seat's secrets."""

    clauses: tuple[Given, ...] = ()
    ask_contact: bool = False


class State(Struct):
    setup: Setup[Options, Data]
    # In the roster's order, which breaks ties.
    units: dict[UnitId, Unit] = field(default_factory=dict)
    eliminated: list[UnitId] = field(default_factory=list)
    works: dict[Hex, Works] = field(default_factory=dict)
    lasting: list[Lasting] = field(default_factory=list)
    objectives: dict[Hex, Seat | None] = field(default_factory=dict)
    prayers_granted: list[int] = field(default_factory=lambda: [0, 0])
    turn: Turn = Turn()
    # Those of this Player Turn and the two before it.
    deeds: list[Deed] = field(default_factory=list)
    # None for the other seat, in an imagined game.
    standing: list[Standing | None] = field(default_factory=lambda: [Standing(), Standing()])

    @property
    def data(self) -> Data:
        return self.setup.data

    @property
    def board(self) -> Board:
        return self.setup.data.board

    def figures(self, unit: Unit) -> UnitFigures:
        return self.setup.data.roster[unit.id].figures

    def army(self, seat: Seat) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.seat == seat]

    def at(self, hex: Hex) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.hex == hex]

    def present(self, ids: tuple[UnitId, ...]) -> list[Unit]:
        return [self.units[id] for id in ids if id in self.units]
