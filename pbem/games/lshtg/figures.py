"""The options, and the tables that a game records when it is created."""

import tomllib
from functools import cache, cached_property
from importlib.resources import files
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta

from pbem.engine import Shape
from pbem.games.lshtg.board import Board, Lean
from pbem.games.lshtg.powers import Ailment, Dice, Powers, School, UnitClass

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=40)]
Amount: TypeAlias = Annotated[int, Meta(ge=0, le=999_999_999)]
# A whole number or a fraction, such as "-7/6".
Exact: TypeAlias = Annotated[str, Meta(pattern="^-?[0-9]{1,18}(/[1-9][0-9]{0,8})?$")]


class Options(Shape, frozen=True):
    rules: Annotated[
        Literal["printed", "balanced"],
        Meta(
            description="printed follows the rulebook: every miner is paid, every new unit gets a lucky roll, "
            "Shadlith can be your hero, and the game may last 150 rounds. balanced pays six miners a mine, gives each "
            "city one lucky roll a turn, leaves Shadlith out, and ends after 80 rounds."
        ),
    ] = "printed"
    map: Annotated[
        str,
        Meta(
            min_length=1,
            max_length=60,
            description="full is a newly generated map with capitals at least 12 squares apart, and small a "
            "quick-start one with 6. Any other name is a hand-made map, such as crossing.",
        ),
    ] = "full"
    map_seed: Annotated[
        int, Meta(ge=0, le=999_999_999, description="The same number generates the same map; 0 leaves it to the dice.")
    ] = 0
    turns: Annotated[
        Literal["default", "alternating", "simultaneous"],
        Meta(
            description="alternating: players take turns. simultaneous: all send sealed orders by one deadline, "
            "and these run in rotating order. The default is simultaneous from three players."
        ),
    ] = "default"
    round_limit: Annotated[
        int,
        Meta(
            ge=0,
            le=999,
            description="After this round the most city levels win, then the most coin. 0 leaves it to the rules.",
        ),
    ] = 0
    dragons: Annotated[bool, Meta(description="Everyone starts with Shadlith and 20,000 coin.")] = False


class Ability(Lean, frozen=True):
    """A special or a level-up ability. Names repeat between units with other meanings, so each unit has its own."""

    name: Name
    gives: Powers = Powers()
    needs: str = ""
    # It brings one of these as well.
    offers: tuple[Name, ...] = ()
    # For a special whose effect lies in the unit's figures.
    note: str = ""


class Level(Lean, frozen=True):
    """`exp` reaches it from the level before, and `worth` is what its killer then gets."""

    exp: Amount
    worth: Amount
    gains: tuple[Name, ...] = ()
    choice: tuple[Name, ...] = ()


class UnitFigures(Lean, frozen=True, kw_only=True):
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


class Spell(Lean, frozen=True):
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


class Enhancement(Lean, frozen=True):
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


class Luck(Lean, frozen=True):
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
    return tomllib.loads((files(__package__) / "tables" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def tables(rules: str = "printed") -> Data:
    settings = _table("settings")
    data = {**_table("units"), **_table("spells"), **_table("enhancements"), **settings["chance"]}
    return msgspec.convert({**data, "settings": settings["printed"] | settings[rules]}, Data)
