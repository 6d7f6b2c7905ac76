"""Build up what a seat, or the public, may know."""

from pbem.engine import Seat
from pbem.games.warleader.model.state import State
from pbem.games.warleader.model.view import CounterView, ObjectiveView, SideView, View
from pbem.games.warleader.rules import victory


def view(state: State, seat: Seat | None) -> View:
    data, names = state.data, state.setup.names
    return View(
        seat=seat,
        module=data.module,
        sides=tuple(
            SideView(names[s], data.sides[s], victory.points(state, s), state.prayers_granted[s]) for s in (0, 1)
        ),
        counters=tuple(CounterView(unit.id, unit.code, unit.seat, unit.figures.id) for unit in data.roster.values()),
        turn=state.turn,
        units=tuple(state.units.values()),
        eliminated=tuple(state.eliminated),
        works=tuple(state.works.values()),
        lasting=tuple(state.lasting),
        objectives=tuple(ObjectiveView(hex, holder) for hex, holder in state.objectives.items()),
        deeds=tuple(state.deeds),
        standing=None if seat is None else state.standing[seat],
    )
