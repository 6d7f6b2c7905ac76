"""How a ruleset lists the classes that it stores or shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

from msgspec import Struct, structs

from pbem.engine.orders import During, End, If, Resign
from pbem.engine.records import Condition, Correction, Fact, Order, Shape
from pbem.engine.steps import Step

T = TypeVar("T")


class Nothing(Shape, frozen=True):
    """For a game with no options, data, catalog or positions."""


class NoCorrection(Correction, frozen=True):
    """For the schemas of a game with no corrections, since a union cannot be empty. None is ever made."""

    def __str__(self) -> str:
        return "nothing"


@dataclass(frozen=True)
class Types:
    """The schemas are generated from these. Every game gives `view`, `orders`, `facts` and `steps`."""

    options: type[Shape] = Nothing
    data: type[Shape] = Nothing
    view: type[Shape] = Nothing
    catalog_entry: type[Shape] = Nothing
    # A position for `pbem scenario` to start from.
    position: type[Shape] = Nothing
    orders: Sequence[type[Order]] = ()
    facts: Sequence[type[Fact]] = ()
    steps: Sequence[type[Step]] = ()
    corrections: Sequence[type[Correction]] = ()
    conditions: Sequence[type[Condition]] = ()

    def __post_init__(self) -> None:
        given = {"view": self.view is not Nothing, "facts": self.facts, "steps": self.steps}
        if missing := [name for name, value in given.items() if not value]:
            raise TypeError(f"Types lacks the game's {' and '.join(missing)}.")


def unlisted(types: Types, value: Any) -> Iterator[Shape]:
    """The orders, facts and so on, anywhere within `value`, whose classes `types` lacks."""
    listed = (*types.orders, End, Resign, If, During, *types.facts, *types.steps, *types.corrections, *types.conditions)
    if isinstance(value, Order | Fact | Step | Correction | Condition) and type(value) not in listed:
        yield value
    elif isinstance(value, Struct | tuple):
        for part in structs.astuple(value) if isinstance(value, Struct) else value:
            yield from unlisted(types, part)


def defined_in(base: type[T], *modules: ModuleType, but: Sequence[type] = ()) -> list[type[T]]:
    """The subclasses of `base` that these modules define, so that none is left out of Types. `but` is for bases."""
    found = ((module, value) for module in modules for value in vars(module).values() if isinstance(value, type))
    defined = (cls for module, cls in found if cls.__module__ == module.__name__)
    return [cls for cls in defined if issubclass(cls, base) and cls not in but]
