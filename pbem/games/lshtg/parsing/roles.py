"""What the forms for units share."""

from collections.abc import Callable

from pbem.engine import Order
from pbem.engine.parsing.english import (
    EXCEPT,
    WITH,
)
from pbem.engine.parsing.forms import Clause, Role
from pbem.engine.parsing.scope import Noun
from pbem.games.lshtg import orders
from pbem.games.lshtg.orders import CityCalled, Who

MOST = 999_999


def crew(markers: str = WITH, bare: float = 0.5, *, optional: bool = False) -> tuple[Role, Role]:
    """The units that an order is for, and those left out of them."""
    units = Role("units", "unit", markers, bare, "own", subject=True, plural=True, optional=optional)
    return units, Role("except", "unit", f"{EXCEPT} | except", None, plural=True, optional=True)


def simply(kind: Callable[[Who], Order]) -> Callable[[Clause], Order]:
    return lambda clause: kind(clause.scope.who(clause))


def city_of(noun: Noun) -> CityCalled:
    owner = None if noun.owner in (None, "my") else noun.owner.split()[0]
    return CityCalled(noun.value, owner or ("enemy" if noun.value == "city" else None))


def follows_move(clause: Clause, place: Noun | None) -> bool:
    """In "go to the mine and work it", the second order does the going too."""
    before = clause.previous
    if not (
        before
        and "goal" in before
        and place
        and len(before.built) == 1
        and isinstance(before.built[0], orders.Move | orders.Work)
    ):
        return False
    is_same_crew = all(noun.marks & {"inherited", "pronoun"} for noun in clause.all("units"))
    return is_same_crew and not before.fills.keys() & {"via", "hide"} and before.value("goal") == place.value
