"""Build up what a seat, or the public, may know."""

from pbem.engine import Seat
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.model.view import Remains, View
from pbem.games.lshtg.rules import sight


def view(state: State, seat: Seat | None) -> View:
    public = seat, state.board, state.order, state.living, state.round, state.active
    if seat is None:
        return View(*public)
    side = state.sides[seat]
    seen = {square: sight.glimpse(state, seat, square) for square in sight.in_sight(state, seat)}
    return View(
        *public,
        coin=str(side.coin),
        ledger=side.ledger,
        unlocked=side.unlocked,
        cities=tuple(state.cities_of(seat)),
        units=tuple(side.units.values()),
        counters=side.counters,
        doctrines=side.doctrines,
        scried=side.scried,
        fertile=side.fertile,
        zones=side.zones,
        sight=tuple(seen.values()),
        remains=tuple(Remains(square, state.corpses[square]) for square in seen if square in state.corpses),
        memories=tuple(memory for square, memory in side.memories.items() if square not in seen),
        news=side.news,
        planned=side.planned,
        usual_works=side.usual_works,
    )
