"""What the forms for units share."""

from collections.abc import Callable

from pbem.engine import Order
from pbem.engine.parsing import Clause, Noun, Role
from pbem.engine.parsing.english import EXCEPT, WITH
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.orders import CityCalled, Who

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


def label(clause: Clause, noun: Noun) -> str:
    """How an order names one of the seat's own. "The town" is the capital only if it can be no other."""
    if (noun.kind, noun.value) != ("city", "city"):
        return str(noun.value).replace(" ", "")
    cities: dict[str, str] = clause.scope.cities
    there = [name for name, square in cities.items() if noun.at and square == noun.at.value]
    if not there and (len(cities) > 1 or (noun.at and cities) or goal_before(clause, noun)):
        clause.doubt = clause.doubt or "It does not say which city, so your capital is taken."
    return there[0].replace(" ", "") if there else "capital"


def goal_before(clause: Clause, city: Noun | None) -> Noun | None:
    """The square that "that city" means, in "go to 4,6 and take that city"."""
    goal = clause.previous.get("goal") if clause.previous else None
    is_vague = city and (city.kind, city.value) == ("city", "city") and not city.at and city.owner != "my"
    is_foreign = goal and goal.kind == "square" and goal.value not in clause.scope.cities.values()
    return goal if is_vague and is_foreign else None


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
