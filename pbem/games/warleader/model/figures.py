"""What a module holds (H13). These classes are the schema of its files: see docs/games/warleader-modules.md."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, field

from pbem.engine import Shape
from pbem.games.warleader.model.hexes import LABEL, Hex

Id: TypeAlias = Annotated[str, Meta(pattern="^[a-z][a-z0-9-]{0,39}$")]
Name: TypeAlias = Annotated[str, Meta(max_length=40)]
Text: TypeAlias = Annotated[str, Meta(max_length=600)]
Factor: TypeAlias = Annotated[int, Meta(ge=0, le=20)]
Reach: TypeAlias = Annotated[int, Meta(ge=1, le=20)]
Percent: TypeAlias = Annotated[int, Meta(ge=0, le=99)]
Modifier: TypeAlias = Annotated[int, Meta(ge=-99, le=99)]
SheetNumber: TypeAlias = Annotated[int, Meta(ge=1, le=9)]
Turns: TypeAlias = Annotated[int, Meta(ge=1, le=50)]
# One hex, or the block of rows and columns between two corners.
Span: TypeAlias = Annotated[str, Meta(pattern=f"^{LABEL}(?:-{LABEL})?$")]
Area: TypeAlias = Annotated[str, Meta(pattern=f"^[1-9]{LABEL}(?:-[1-9]{LABEL})?$")]

UnitClass: TypeAlias = Literal["infantry", "cavalry", "artillery", "individual", "creature"]
Quality: TypeAlias = Literal["elite", "veteran", "green", "conscript"]
Edge: TypeAlias = Literal["south", "north"]
# By seat: the first has the south edge and moves first.
EDGES: tuple[Edge, ...] = ("south", "north")


class Terrain(Shape, frozen=True):
    """A row of the terrain chart (H4). With no cost, nobody can enter but by a road."""

    id: Id
    symbol: Annotated[str, Meta(pattern="^[!-~]$")]
    foot: Reach | None = None
    mounted: Reach | None = None
    climb: Factor = 0
    fire_cover: Modifier = 0
    melee_cover: Modifier = 0
    cover_from_below: Modifier = 0
    height: Factor = 0
    level: Factor = 0
    charge_through: bool = False
    breaks_charge: bool = False


class Sheet(Shape, frozen=True):
    """A mapsheet (2.1): rows A to K, each of 20 terrain symbols."""

    number: SheetNumber
    name: Name
    rows: Annotated[tuple[Text, ...], Meta(min_length=11, max_length=11)]
    roads: tuple[Span, ...]


class Allegiance(Shape, frozen=True):
    id: Id
    name: Name = ""
    being: Id | None = None


class Ranged(Shape, frozen=True):
    strength: Reach
    range: Reach


class Magic(Shape, frozen=True):
    power: Reach
    skill: Percent
    spells: Annotated[tuple[Id, ...], Meta(min_length=1)]


class Faith(Shape, frozen=True):
    piety: Percent
    prayers: Annotated[tuple[Id, ...], Meta(min_length=1)]


class UnitFigures(Shape, frozen=True):
    """A counter (2.2, 2.3). A name, code and counter that its file leaves out are filled in on loading."""

    id: Id
    allegiance: Id
    class_: UnitClass = field(name="class")
    quality: Quality | Annotated[int, Meta(ge=1, le=9)]
    af: Factor
    df: Factor
    mf: Factor
    morale: Percent
    name: Name = ""
    aliases: tuple[Name, ...] = ()
    code: Annotated[str, Meta(pattern="^(?:[A-Za-z]{2})?$")] = ""
    counter: Literal["IC", "GC"] | None = None
    role: Literal["leader", "hero", "magic-user"] | None = None
    leadership: Percent | None = None
    traits: tuple[Literal["pike"], ...] = ()
    fire: Ranged | None = None
    magic: Magic | None = None
    faith: Faith | None = None
    anchor: Percent | None = None

    @property
    def is_group(self) -> bool:
        return self.counter == "GC"

    @property
    def is_mounted(self) -> bool:
        return self.class_ in ("cavalry", "artillery")

    @property
    def is_being(self) -> bool:
        return self.anchor is not None

    @property
    def rating(self) -> int:
        return self.quality if isinstance(self.quality, int) else 0

    @property
    def grade(self) -> Quality:
        """2.31: a number above three is Veteran, and any other Green."""
        if isinstance(self.quality, int):
            return "veteran" if self.quality > 3 else "green"
        return self.quality


class Modify(Shape, frozen=True, tag="modify"):
    """While it lasts, a unit's factors or a hex's cover are changed."""

    af: Modifier = 0
    df: Modifier = 0
    cover: Modifier = 0


class Obscure(Shape, frozen=True, tag="obscure"):
    """While it lasts, no sight passes through the hex, and it has this much more cover from fire."""

    cover: Modifier = 0


class Harm(Shape, frozen=True, tag="attack"):
    """An attack on the target's hex, modified only by +20 and fire cover."""

    strength: Reach


class Daunt(Shape, frozen=True, tag="check"):
    """The target takes a check."""

    check: Literal["morale", "pin"]
    modifier: Modifier = 0


class Recover(Shape, frozen=True, tag="recover"):
    """The target climbs one step, even from Fleeing."""


class Dispel(Shape, frozen=True, tag="dispel"):
    """Forces a Planar Check, or ends a lasting spell."""


class Summon(Shape, frozen=True, tag="summon"):
    """Places the side's being."""


Effect: TypeAlias = Modify | Obscure | Harm | Daunt | Recover | Dispel | Summon
TargetKind: TypeAlias = Literal["friend", "enemy", "hex", "open hex", "magic"]


class Spell(Shape, frozen=True):
    """A spell or a prayer (H9)."""

    id: Id
    range: Reach
    target: TargetKind
    effects: Annotated[tuple[Effect, ...], Meta(min_length=1, max_length=4)]
    name: Name = ""
    kind: Literal["spell", "prayer"] = "spell"
    cost: Factor = 0

    @property
    def lasts(self) -> bool:
        return any(isinstance(effect, Modify | Obscure) for effect in self.effects)


class Laid(Shape, frozen=True):
    sheet: SheetNumber
    turned: bool = False


class Objective(Shape, frozen=True):
    hex: Hex
    held_by: Edge | None = None


class Force(Shape, frozen=True):
    """Units of one type. They stand `at` these hexes unless their player deploys them otherwise."""

    unit: Id
    count: Annotated[int, Meta(ge=1, le=9)] = 1
    at: tuple[Hex, ...] = ()


class Army(Shape, frozen=True):
    """With no `zone` it deploys within three rows of its edge."""

    allegiance: Id
    forces: Annotated[tuple[Force, ...], Meta(min_length=1, max_length=20)]
    zone: tuple[Area, ...] = ()
    stakes: Factor = 0


class Scenario(Shape, frozen=True):
    """`map` lists rows of sheets, north to south, each from west to east."""

    id: Id
    turns: Turns
    map: Annotated[tuple[Annotated[tuple[Laid, ...], Meta(min_length=1)], ...], Meta(min_length=1)]
    south: Army
    north: Army
    name: Name = ""
    summary: Text = ""
    objectives: Annotated[tuple[Objective, ...], Meta(max_length=20)] = ()
    sight: Reach | None = None
    magic: bool = True

    @property
    def armies(self) -> tuple[Army, Army]:
        return self.south, self.north


class Module(Shape, frozen=True):
    """One file of a module. A game records one of these too, with just what its scenario uses."""

    terrain: tuple[Terrain, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    allegiances: tuple[Allegiance, ...] = ()
    spells: tuple[Spell, ...] = ()
    units: tuple[UnitFigures, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
