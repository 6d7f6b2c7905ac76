"""Moving within a city. It costs nothing, but walls and enemies bar the way."""

from collections.abc import Sequence

from pbem.engine import IllegalOrder, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.pieces import SECTIONS, CitySection, Unit
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import battle, carrying, naming, sight
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.stacks import grouped


def held(state: State, seat: Seat, square: Square) -> set[CitySection]:
    """The sections closed to this seat, even by enemies in hiding. Anyone may stand Outside."""
    others = (side for other, side in enumerate(state.sides) if other != seat and sight.sees(state, seat, square))
    return {unit.section for side in others for unit in side.at(square)} - {"outside"}


def furthest(state: State, seat: Seat, square: Square, start: CitySection, goal: CitySection) -> CitySection:
    """How far towards a section units get from another."""
    city, closed = state.cities.get(square), held(state, seat, square)
    here, there = SECTIONS.index(start), SECTIONS.index(goal)
    if not city or (there > here and city.owner != seat and any(city.walls)):
        return start
    step = 1 if there > here else -1
    while here != there and SECTIONS[here + step] not in closed:
        here += step
    return SECTIONS[here]


def shift(draft: Draft, units: Sequence[Unit], section: CitySection) -> list[Unit]:
    """Units of one square go there on foot, with their passengers. A city is one square, so the hidden stay so."""
    party = carrying.with_riders(draft, units)
    draft.change((unit for unit in party if unit.aloft and not unit.carrier), flew=True)
    return draft.change(party, section=section, aloft=False)


def enter(draft: Draft, seat: Seat, order: orders.Enter) -> None:
    state, goal = draft.state, order.section
    units = naming.picked(state, seat, order)
    if not (inside := [unit for unit in units if unit.square in state.cities]):
        raise draft.doubt(IllegalOrder("enter.no_city", f"There is no city at {units[0].square}."))
    numbers = {unit.number for unit in inside}
    carrying.dismount(draft, [unit for unit in inside if unit.carrier and unit.carrier not in numbers])
    for (square, start), group in grouped(draft.fresh(inside), lambda unit: (unit.square, unit.section)).items():
        if furthest(state, seat, square, start, goal) != goal:
            city = state.cities[square]
            walled = city.owner != seat and any(city.walls)
            why = "Every layer of its walls must fall first" if walled else "Enemies hold a section on the way"
            better = orders.Assault(order.who) if city.owner != seat else None
            raise draft.doubt(IllegalOrder("enter.barred", f"{why}, in {city.name}.", better))
        shift(draft, group, goal)
    for square in dict.fromkeys(unit.square for unit in inside):
        battle.fight(draft, seat, square, "entering")
