"""What a player can order. Each reads back from its text."""

from typing import Annotated, ClassVar, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Condition, Order
from pbem.games.lshtg.model.board import SparseShape, Square
from pbem.games.lshtg.model.figures import Amount, Name
from pbem.games.lshtg.model.pieces import Batch, Bearing, CitySection, Manner, Number

LONGEST_LIST = 60
EVERYONE = "all"
HERO = "hero"
# The one unit that can cast the spell, or those with a choice of the ability waiting.
ANYONE = "whoever"
RANKS = ("leader", "caster", "siege", "weakest", "toughest")

# One word of the player's choosing. Where it stands for a place, a square will do too.
Label: TypeAlias = Annotated[str, Meta(pattern="^[^ ;]{1,20}$")]
NameList: TypeAlias = Annotated[tuple[Name, ...], Meta(max_length=LONGEST_LIST)]
Comparison: TypeAlias = Literal["<", "<=", "=", ">=", ">"]


class Pick(SparseShape, frozen=True):
    """`name` is a type, "all", "hero", a unit such as U12, a stack or an army. The `idle` have no task and no army.

    With `but`, these are left out of the others in the list.
    """

    name: Name
    count: Number | None = None
    idle: bool = False
    at: Label | None = None
    but: bool = False

    def __str__(self) -> str:
        return _words(self.but and "except", self.count, self.idle and "idle", self.name, self.at and f"at {self.at}")


Who: TypeAlias = Annotated[tuple[Pick, ...], Meta(min_length=1, max_length=LONGEST_LIST)]


class CityCalled(SparseShape, frozen=True, tag="city_called"):
    """Anyone's city, or the capital of a player of this name. `owner` is a player's name as typed, or "enemy"."""

    name: Label
    owner: Name | None = None

    def __str__(self) -> str:
        return _words(self.owner and f"{self.owner}'s", self.name)


class Foes(SparseShape, frozen=True, tag="foes"):
    """Where enemies of a type are in sight."""

    kind: Name
    at: Square | None = None

    def __str__(self) -> str:
        return _words("enemy", self.kind, self.at and f"at {self.at}")


class Nearest(SparseShape, frozen=True, tag="nearest"):
    site: Literal["farm", "mine", "mountain"]

    def __str__(self) -> str:
        return f"nearest {self.site}"


class Heading(SparseShape, frozen=True, tag="heading"):
    steps: Number
    direction: Literal["north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest"]

    def __str__(self) -> str:
        return f"{self.steps} {self.direction}"


# A square that only the position can tell.
Aim: TypeAlias = CityCalled | Foes | Nearest | Heading


def _words(*parts: object) -> str:
    return " ".join(", ".join(map(str, part)) if isinstance(part, tuple) else str(part) for part in parts if part)


class Hero(Order, frozen=True):
    kind: Name

    def __str__(self) -> str:
        return f"hero {self.kind}"


class Command(Order, frozen=True):
    """An order to units."""

    who: Who


class Stack(Command, frozen=True):
    """With no name, they are sorted into stacks of six."""

    name: Label | None = None

    def __str__(self) -> str:
        return _words("stack", self.who, self.name and f"as {self.name}")


class Army(Command, frozen=True):
    """With no name, they leave their army."""

    name: Label | None = None

    def __str__(self) -> str:
        return _words("army", self.name, self.who) if self.name else _words("detach", self.who)


class Rename(Command, frozen=True):
    name: Label

    def __str__(self) -> str:
        return _words("name", self.who, "as", self.name)


class Disband(Command, frozen=True):
    def __str__(self) -> str:
        return _words("disband", self.who)


class Load(Command, frozen=True):
    onto: Who

    def __str__(self) -> str:
        return _words("load", self.who, "on", self.onto)


class Unload(Command, frozen=True):
    def __str__(self) -> str:
        return _words("unload", self.who)


class Move(Command, frozen=True):
    to: Label | CityCalled | Heading
    via: Annotated[tuple[Square, ...], Meta(max_length=LONGEST_LIST)] = ()
    hide: bool = False
    manner: Manner = ""

    def __str__(self) -> str:
        goal = self.to if isinstance(self.to, Heading) else f"to {self.to}"
        return _words("move", self.who, goal, self.via and "via", *self.via, self.hide and "hide", self.manner)


class Explore(Command, frozen=True):
    def __str__(self) -> str:
        return _words("explore with", self.who)


class Patrol(Command, frozen=True):
    """With one square, they go between it and where they stand."""

    squares: Annotated[tuple[Square, ...], Meta(min_length=1, max_length=LONGEST_LIST)]
    hide: bool = False

    def __str__(self) -> str:
        return _words("patrol", " and ".join(self.squares), "with", self.who, self.hide and "hide")


class Halt(Command, frozen=True):
    def __str__(self) -> str:
        return _words("halt", self.who)


class Fly(Command, frozen=True):
    def __str__(self) -> str:
        return _words("fly", self.who)


class Land(Command, frozen=True):
    def __str__(self) -> str:
        return _words("land", self.who)


class Enter(Command, frozen=True):
    section: CitySection

    def __str__(self) -> str:
        return _words("enter", self.who, self.section)


class Attack(Command, frozen=True):
    """With no square, in their own."""

    at: Square | None = None
    building: Literal["walls", "garrison"] | None = None
    aim: CityCalled | Foes | None = None

    def __str__(self) -> str:
        return _words("attack", self.at or self.aim, self.building, "with", self.who)


class Bombard(Command, frozen=True):
    squares: Annotated[tuple[Square, ...], Meta(min_length=1, max_length=2)]

    def __str__(self) -> str:
        return _words("bombard", " and ".join(self.squares), "with", self.who)


class Assault(Command, frozen=True):
    at: Square | None = None
    raze: bool = False
    aim: CityCalled | None = None

    def __str__(self) -> str:
        return _words("raze" if self.raze else "capture", self.at or self.aim, "with", self.who)


class Work(Command, frozen=True):
    at: Square | None = None
    aim: Nearest | None = None

    def __str__(self) -> str:
        return _words("work", self.at or self.aim, "with", self.who)


class Cast(Command, frozen=True):
    """`on` names your own units or, for a spell aimed at an enemy or a corpse, its type."""

    spell: Name
    at: Square | None = None
    on: Who | None = None
    mana: Number | None = None
    aim: CityCalled | None = None

    def __str__(self) -> str:
        where = self.at or self.aim
        aim = _words(where and f"at {where}", self.on and "on", self.on, self.mana and f"mana {self.mana}")
        return _words("cast", self.spell, aim, "with", self.who)


class Fertilise(Command, frozen=True):
    def __str__(self) -> str:
        return _words("use Fertile Dirt with", self.who)


class Unlock(Order, frozen=True):
    kinds: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=LONGEST_LIST)]

    def __str__(self) -> str:
        return _words("unlock", self.kinds)


class Found(Order, frozen=True):
    """One that `waits` stands until there is the coin for it, and a unit on its square."""

    name: Label
    at: Square
    level: Annotated[int, Meta(ge=1, le=5)] = 1
    walls: bool = True
    waits: bool = False

    def __str__(self) -> str:
        terms = self.level > 1 and f"level {self.level}", not self.walls and "no walls"
        return _words(f"found {self.name} at {self.at}", *terms, self.waits and "when affordable")


class CancelFounding(Order, frozen=True):
    """With no name, every city that is planned."""

    name: Label | None = None

    def __str__(self) -> str:
        return _words("cancel founding", self.name)


class Upgrade(Order, frozen=True):
    """A `level` must be the next."""

    city: Label
    level: Number | None = None

    def __str__(self) -> str:
        return _words("upgrade", self.city, self.level and f"to level {self.level}")


class Buy(Order, frozen=True):
    """Enhancements, or "Walls" for a city that has none. A player with one city need not name it."""

    city: Label | None
    what: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=LONGEST_LIST)]

    def __str__(self) -> str:
        return _words("buy", self.city, self.what)


class Repair(Order, frozen=True):
    city: Label

    def __str__(self) -> str:
        return f"repair {self.city}"


class Queue(Order, frozen=True):
    """`city` may also be "all", or a unit that produces. With no batches, production stops.

    They take the place of the queue, unless the order `adds` them to its end.
    """

    city: Label | None
    batches: Annotated[tuple[Batch, ...], Meta(max_length=LONGEST_LIST)] = ()
    repeat: bool = False
    adds: bool = False

    def __str__(self) -> str:
        batches = tuple(f"{batch.count} {batch.kind}" for batch in self.batches)
        if self.adds:
            return _words("build", batches, self.city and f"in {self.city}")
        return _words("queue", self.city, batches or "nothing", self.repeat and "repeat")


class Rally(Order, frozen=True):
    """Recruits walk to a square or a city, or join an army. With no `to` they stay.

    With `kinds` it is for those types alone, and comes before the rally point of the others.
    """

    city: Label
    to: Label | None = None
    kinds: NameList = ()

    def __str__(self) -> str:
        return _words("rally", self.kinds, self.kinds and "from", self.city, f"to {self.to}" if self.to else "off")


class Standing(Command, frozen=True):
    """A policy, which may also be sent between turns."""

    anytime: ClassVar[bool] = True
    keeps_place: ClassVar[bool] = True


class Stance(Standing, frozen=True):
    stance: Bearing

    def __str__(self) -> str:
        return _words("stance", self.who, self.stance)


def _listing(verb: str, who: Who, names: tuple[str, ...]) -> str:
    return f"{_words(verb, who)}: {_words(names) or 'default'}"


class Target(Standing, frozen=True):
    ranks: NameList = ()

    def __str__(self) -> str:
        return _listing("target", self.who, self.ranks)


class Shield(Standing, frozen=True):
    ranks: NameList = ()

    def __str__(self) -> str:
        return _listing("shield", self.who, self.ranks)


class Plan(Standing, frozen=True):
    abilities: NameList = ()

    def __str__(self) -> str:
        return _listing("plan", self.who, self.abilities)


class Allow(Standing, frozen=True):
    ability: Name
    allowed: bool = True
    reserve: Amount = 0
    using: Name | None = None

    def __str__(self) -> str:
        terms = _words(self.reserve and f"reserve {self.reserve}", self.using and f"using {self.using}")
        return _words(_listing("allow" if self.allowed else "forbid", self.who, (self.ability,)), terms)


class KeepCasting(Standing, frozen=True):
    """Those who have not acted cast it as their turn ends. `on` is as for a cast, but has only names."""

    spell: Name
    at: Square | None = None
    on: NameList = ()
    mana: Number | None = None

    def __str__(self) -> str:
        return f"{Cast(self.who, self.spell, self.at, tuple(map(Pick, self.on)) or None, self.mana)} every turn"


class StopCasting(Standing, frozen=True):
    def __str__(self) -> str:
        return _words("stop casting with", self.who)


class EnemiesAt(Condition, frozen=True):
    """False, whatever the number, if the square is out of sight."""

    at: Square
    compare: Comparison
    number: Amount

    def __str__(self) -> str:
        return f"enemies at {self.at} {self.compare} {self.number}"


class CoinIs(Condition, frozen=True):
    compare: Comparison
    number: Amount

    def __str__(self) -> str:
        return f"coin {self.compare} {self.number}"


class Strength(Condition, frozen=True):
    """How many of your own units fit."""

    pick: Pick
    compare: Comparison
    number: Amount

    def __str__(self) -> str:
        return f"{self.pick} {self.compare} {self.number}"
