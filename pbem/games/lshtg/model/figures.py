"""The tables that a game records when it is created."""

import tomllib
from functools import cache, cached_property
from importlib.resources import files
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta

from pbem.engine import Shape
from pbem.games.lshtg.model.board import Board, SparseShape
from pbem.games.lshtg.model.powers import Ailment, Dice, Powers, School, UnitClass

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=40)]
Amount: TypeAlias = Annotated[int, Meta(ge=0, le=999_999_999)]
# A whole number or a fraction, such as "-7/6".
Exact: TypeAlias = Annotated[str, Meta(pattern="^-?[0-9]{1,18}(/[1-9][0-9]{0,8})?$")]


class Ability(SparseShape, frozen=True):
    """A special or a level-up ability. Names repeat between units with other meanings, so each unit has its own."""

    name: Name
    gives: Powers = Powers()
    needs: str = ""
    # It brings one of these as well.
    offers: tuple[Name, ...] = ()
    # For a special whose effect lies in the unit's figures.
    note: str = ""


class Level(SparseShape, frozen=True):
    """`exp` reaches it from the level before, and `worth` is what its killer then gets."""

    exp: Amount
    worth: Amount
    gains: tuple[Name, ...] = ()
    choice: tuple[Name, ...] = ()


class UnitFigures(SparseShape, frozen=True, kw_only=True):
    """A type with no `cost` cannot be unlocked or produced."""

    name: Name
    aliases: tuple[Name, ...]
    group: Literal["hero", "regular", "random", "special"]
    unit_class: UnitClass = msgspec.field(name="class")
    races: tuple[Name, ...]
    cost: Exact | None = None
    build_turns: Exact | None = None
    unlock: Amount = 0
    upkeep: Amount = 0
    worth: Amount
    stats: Powers
    specials: tuple[Ability, ...] = ()
    levels: tuple[Level, ...] = ()
    abilities: tuple[Ability, ...] = ()

    def ability(self, name: str) -> Ability:
        return next(ability for ability in self.abilities if ability.name == name)


Effect: TypeAlias = Literal[
    "blast",
    "hex",
    "fireball",
    "zone",
    "heal",
    "mend",
    "scry",
    "turn",
    "passage",
    "unkill",
    "craft",
    "teleport",
    "store",
]


class Spell(SparseShape, frozen=True):
    """`mana` is the least it costs. A hex or a zone aims as a blast of `aim` mana does."""

    name: Name
    effect: Effect
    text: str
    aliases: tuple[Name, ...] = ()
    school: School | None = None
    mana: Amount = 0
    aim: Amount = 0
    spread: Literal["unit", "square", "range"] = "square"
    ailment: Ailment | None = None
    dice: Dice = ""
    makes: str = ""
    damage: Amount = 0
    turns: Amount = 0


class Enhancement(SparseShape, frozen=True):
    """A unit with any race or type in `permits` can be produced only where this stands."""

    name: Name
    cost: int
    text: str
    aliases: tuple[Name, ...] = ()
    per_level: bool = False
    permits: tuple[Name, ...] = ()
    needs_race: str = ""
    needs_hero: str = ""
    needs_water: Amount = 0
    unwalled: bool = False
    tower: bool = False
    ballista: Amount = 0
    traps: Amount = 0
    defense: Amount = 0
    dread: Amount = 0
    wall_attack: Amount = 0
    wall_damage: Amount = 0
    dungeon_skill: Amount = 0


class Luck(SparseShape, frozen=True):
    """On this roll or more, up to the next entry, a new unit is this caster, or a leader of this class."""

    roll: Amount
    caster: str = ""
    leader: UnitClass | None = None


class Settings(Shape, frozen=True):
    """The numbers that the rulebook leaves open, and those on which `printed` and `balanced` differ."""

    coin: Amount
    dragon_coin: Amount
    unlocked: tuple[Name, ...]
    heroes: tuple[Name, ...]
    dragon: Name
    round_limit: Amount
    income: Amount
    repair_cost: Amount
    rough_ground: Amount
    # With 0 there is no cap.
    miners: Amount
    one_lucky_roll: bool
    # A lucky caster joins, and does not replace, a unit that took this long to build. With 0 it always replaces.
    caster_joins_from: Amount


class Data(Shape, frozen=True, dict=True):
    """`board` is there if the map is hand-made."""

    settings: Settings
    units: tuple[UnitFigures, ...]
    spells: tuple[Spell, ...]
    enhancements: tuple[Enhancement, ...]
    items: tuple[Ability, ...]
    luck: tuple[Luck, ...]
    board: Board | None = None

    @cached_property
    def unit(self) -> dict[str, UnitFigures]:
        return {figures.name: figures for figures in self.units}

    @cached_property
    def enhancement(self) -> dict[str, Enhancement]:
        return {enhancement.name: enhancement for enhancement in self.enhancements}

    @cached_property
    def profiles(self) -> dict[Any, Any]:
        """A cache for profiles.py."""
        return {}


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((files("pbem.games.lshtg.content") / "tables" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def tables(rules: str = "printed") -> Data:
    settings = _table("settings")
    data = {**_table("units"), **_table("spells"), **_table("enhancements"), **settings["chance"]}
    return msgspec.convert({**data, "settings": settings["printed"] | settings[rules]}, Data)
