"""Units, cities and what is seen of them. All are frozen, so copies of the state share them."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Count, Seat
from pbem.games.lshtg.model.board import Ground, SparseShape, Square
from pbem.games.lshtg.model.figures import Amount, Exact, Name
from pbem.games.lshtg.model.powers import Ailment, UnitClass

# From the outermost in. A square with no city is all "outside".
CitySection: TypeAlias = Literal["outside", "walls", "courtyard", "garrison", "dungeon"]
SECTIONS: tuple[CitySection, ...] = ("outside", "walls", "courtyard", "garrison", "dungeon")
Bearing: TypeAlias = Literal["fight", "return", "hold"]
Manner: TypeAlias = Literal["", "aloft", "on foot"]
Number: TypeAlias = Annotated[int, Meta(ge=1, le=999_999)]

WALL_HP = 1000
GARRISON_HP = 500
# More than any unit's Move.
ALL_SPENT = 99


class Permit(SparseShape, frozen=True):
    """Whether a spell or a costly ability is used unbidden. `using` is the type of ally to sacrifice."""

    ability: Name
    allowed: bool = True
    reserve: Amount = 0
    using: str = ""


class Repeated(SparseShape, frozen=True):
    """A spell that is cast at the end of every turn. `on` has the names that the order gave."""

    spell: Name
    at: Square | None = None
    on: tuple[Name, ...] = ()
    mana: Number | None = None


class Policy(SparseShape, frozen=True):
    """What a unit does when nobody can be asked. Whatever is empty has its default."""

    stance: Bearing | None = None
    targets: tuple[Name, ...] = ()
    shields: tuple[Name, ...] = ()
    permits: tuple[Permit, ...] = ()
    plan: tuple[Name, ...] = ()
    spells: tuple[Repeated, ...] = ()


class Doctrine(SparseShape, frozen=True):
    """The policy that newcomers to a type, an army or "all" are given."""

    scope: Name
    policy: Policy


class Task(SparseShape, frozen=True):
    """An order that lasts. Those in one square with equal tasks are a party, and keep together.

    A patrol's `circuit` is the squares that it visits in turn, with its `goal` first.
    """

    kind: Literal["move", "work", "capture", "raze", "join", "explore", "patrol"]
    party: Count
    goal: Square
    via: tuple[Square, ...] = ()
    hide: bool = False
    manner: Manner = ""
    dug: Count = 0
    circuit: tuple[Square, ...] = ()


class Affliction(SparseShape, frozen=True):
    """It ends when the seat in `clock` has ended this many turns."""

    ailment: Ailment
    turns: Count
    clock: Seat


class Unkilled(SparseShape, frozen=True):
    """`strength` is the mana spent beyond the first, and the bonuses are those of its master when it rose."""

    master: Count
    turns: Count
    strength: Count = 0
    hp: Count = 0
    damage: Count = 0
    skill: Count = 0


class Crafting(SparseShape, frozen=True):
    kind: Name
    turns: Count


class Batch(SparseShape, frozen=True):
    kind: Name
    count: Number = 1


class RallyPoint(SparseShape, frozen=True):
    """Where new units of one type go. With neither a square nor an army, they stay."""

    kind: Name
    square: Square | None = None
    army: str = ""


class Works(SparseShape, frozen=True):
    """A producer's orders. `started` is paid for, and has had `progress` turns of work."""

    queue: tuple[Batch, ...] = ()
    cycle: tuple[Batch, ...] = ()
    started: str = ""
    progress: Exact = "0"
    rally: Square | None = None
    army: str = ""
    # For the types that do not go where the others do.
    rallies: tuple[RallyPoint, ...] = ()

    def rally_point(self, kind: str) -> RallyPoint:
        return next((point for point in self.rallies if point.kind == kind), RallyPoint(kind, self.rally, self.army))

    @property
    def armies(self) -> list[str]:
        """Those that new units join."""
        return [army for army in (self.army, *(point.army for point in self.rallies)) if army]


class Owed(SparseShape, frozen=True):
    """A banked level-up choice."""

    level: Count
    options: tuple[Name, ...]


class Unit(SparseShape, frozen=True, gc=False):
    """Numbers count up for each owner, who alone sees them. A stack's members are always in one square."""

    owner: Seat
    number: Count
    kind: str
    square: str
    section: CitySection = "outside"
    aloft: bool = False
    kneeling: bool = False
    hidden: bool = False
    carrier: Count = 0
    name: str = ""
    stack: str = ""
    army: str = ""
    level: Count = 1
    exp: Count = 0
    abilities: tuple[str, ...] = ()
    owed: tuple[Owed, ...] = ()
    items: tuple[str, ...] = ()
    lucky: UnitClass | None = None
    unkilled: Unkilled | None = None
    wounds: Count = 0
    afflictions: tuple[Affliction, ...] = ()
    mana: Count = 0
    harvest: Count = 0
    stored: Count = 0
    policy: Policy = Policy()
    task: Task | None = None
    works: Works | None = None
    crafting: Crafting | None = None
    scrying: Square | None = None
    working: bool = False
    unpaid: bool = False
    # Turns in a row in the air, and movement saved towards the next step.
    flown: Count = 0
    banked: Count = 0
    # Of this turn only. `gazed` is a Looker's use of its scried square; after a stalemate a unit is `disengaged`.
    spent: Count = 0
    moved: bool = False
    acted: bool = False
    flew: bool = False
    gazed: bool = False
    disengaged: bool = False
    # For each hit that it has ever taken from a unit that intimidates, whose unit that was.
    intimidated: tuple[Seat, ...] = ()


class City(SparseShape, frozen=True):
    """`walls` is the HP of each layer, outermost first. A fallen player's cities have no owner."""

    square: Square
    name: Name
    owner: Seat | None
    level: Annotated[int, Meta(ge=1, le=5)] = 1
    walls: tuple[Amount, ...] = ()
    garrison: Amount = GARRISON_HP
    capital: bool = False
    enhancements: tuple[Name, ...] = ()
    works: Works = Works()


class PlannedCity(SparseShape, frozen=True):
    """It is founded once its owner has the coin, and a unit on the square."""

    name: Name
    square: Square
    level: Annotated[int, Meta(ge=1, le=5)] = 1
    walls: bool = True


class Corpse(SparseShape, frozen=True):
    kind: Name
    round: Count
    count: Count = 1
    level: Count = 1
    abilities: tuple[str, ...] = ()


class Zone(SparseShape, frozen=True):
    """Where enemies die at the start of their turn. Only the caster's side knows of it."""

    caster: Count
    centre: Square
    reach: Count
    turns: Count


class Sighting(SparseShape, frozen=True):
    """Enemy units that look alike. `hidden` ones show only to scrying, or inside a city."""

    owner: Seat
    kind: Name
    count: Count = 1
    level: Count = 1
    wounds: Count = 0
    section: CitySection = "outside"
    aloft: bool = False
    lucky: UnitClass | None = None
    unkilled: bool = False
    hidden: bool = False


class Glimpse(SparseShape, frozen=True):
    """A square as it was seen in one round; a capital is known from round 0. With no `ground` that is as at first."""

    square: Square
    round: Count
    ground: Ground | None = None
    city: City | None = None
    forces: tuple[Sighting, ...] = ()
