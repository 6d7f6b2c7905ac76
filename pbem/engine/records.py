"""The plain data that games are made of.

Everything here is stored, so a class's name and fields are a format: the
name in snake case is the `type` on disk, and `make schemas` publishes the rest.
"""

import re
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct
from typing_extensions import TypeVar

Seat: TypeAlias = Annotated[int, Meta(ge=0, le=25)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**53 - 1)]


def seat_letter(seat: Seat) -> str:
    return chr(ord("a") + seat)


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name.rpartition(".")[2]).lower()


class Shape(Struct, frozen=True, forbid_unknown_fields=True):
    """Immutable data with a strict schema."""


class Record(Shape, frozen=True, omit_defaults=True, tag=snake_case):
    """A shape that names its own type."""


class Fact(Record, frozen=True):
    """Something that has happened, stated as a result so that loading it consults no rule."""


class Order(Record, frozen=True):
    """Something a player wants done."""

    # Orders such as `resign` need no open prompt, and run before the rest of their submission.
    anytime: ClassVar[bool] = False
    # Sent along with an answer, such an order waits its turn in the list instead, since it may name what that makes.
    keeps_place: ClassVar[bool] = False
    # An order with a phase waits in the list until that phase comes.
    home_phase: ClassVar[str | None] = None

    def __str__(self) -> str:
        """The order as a player would type it."""
        raise NotImplementedError


class Condition(Record, frozen=True):
    """What follows `if` in an order."""

    def __str__(self) -> str:
        raise NotImplementedError


class Correction(Record, frozen=True):
    """What a ruling puts right by hand. It is announced to everyone."""

    def __str__(self) -> str:
        """As a player would type it after the word "ruling"."""
        raise NotImplementedError


FactT = TypeVar("FactT", default=Fact, covariant=True)
OrderT = TypeVar("OrderT", default=Order, covariant=True)
ConditionT = TypeVar("ConditionT", default=Condition, covariant=True)
CorrectionT = TypeVar("CorrectionT", default=Correction, covariant=True)
OptionsT = TypeVar("OptionsT", default=Any, covariant=True)
DataT = TypeVar("DataT", default=Any, covariant=True)


class Told(Shape, Generic[FactT], frozen=True, omit_defaults=True):
    """A fact and its audience: the seats in `to`, or everyone when `to` is missing."""

    fact: FactT
    to: tuple[Seat, ...] | None = None

    def reaches(self, seat: Seat | None) -> bool:
        return self.to is None or seat in self.to


def secret(fact: Fact, *audience: Seat) -> Told:
    """A fact that only these seats learn. With no seat, only the referee knows."""
    return Told(fact, tuple(sorted(audience)))


class Question(Shape, frozen=True, omit_defaults=True):
    """Something a step needs to hear from one seat."""

    seat: Seat
    kind: str
    text: str
    # The order that silence plays.
    default: str = "end"
    # A response has the shorter deadline, and nobody else learns who was asked.
    pace: Literal["turn", "response"] = "turn"

    def __post_init__(self) -> None:
        if not isinstance(self.default, str):
            raise TypeError(f"A Question's default is an order as a player would type it, not {self.default!r}.")


class Out(Shape, frozen=True):
    """This seat takes no further part in the game."""

    seat: Seat


class Ending(Shape, frozen=True):
    """The game is over. Several winners share a draw."""

    winners: tuple[Seat, ...]
    reason: str


class Setup(Shape, Generic[OptionsT, DataT], frozen=True):
    """What is fixed when a game is created. Every seat may know all of it."""

    names: tuple[str, ...]
    options: OptionsT
    data: DataT

    @property
    def seats(self) -> range:
        return range(len(self.names))


T = TypeVar("T")
# The types that `working_copy` has met and does not copy. Most values are of these, and are spared a call.
_shared: set[type] = set()


def working_copy(value: T) -> T:
    """Copy lists, dicts, sets and mutable structs; share everything frozen, which must be frozen all the way down."""
    copy: Any = value
    if isinstance(value, list):
        copy = [item if type(item) in _shared else working_copy(item) for item in value]
    elif isinstance(value, dict):
        copy = {key: item if type(item) in _shared else working_copy(item) for key, item in value.items()}
    elif isinstance(value, Struct) and not value.__struct_config__.frozen:
        copy = msgspec.structs.replace(value)
        for field, item in zip(value.__struct_fields__, msgspec.structs.astuple(value), strict=True):
            if type(item) not in _shared:
                setattr(copy, field, working_copy(item))
    elif type(value) is set:
        copy = set(copy)
    else:
        _shared.add(type(value))
    result: T = copy
    return result
