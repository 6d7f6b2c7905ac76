"""The hard bot's changes to how the scenario draws its army up."""

from collections.abc import Iterator

from pbem.engine import Seat
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.state import State
from pbem.games.warleader.rules import opening


def closed_ranks(state: State, seat: Seat, most: int) -> Iterator[orders.Deploy]:
    """A GC that is more than `most` hexes from the Leader is brought near him, unless it guards an objective."""
    board, army = state.board, state.army(seat)
    leader = next((unit.hex for unit in army if state.figures(unit).role == "leader"), None)
    if leader is None:
        return
    free = [hex for hex in opening.zone(state, seat) if not state.at(hex) and board.distance(hex, leader) <= most]
    for unit in army:
        figures, row = state.figures(unit), board.place[unit.hex][1]
        guards = any(board.distance(unit.hex, hex) <= 1 for hex in state.objectives)
        hexes = [hex for hex in free if board.can_stand(hex, figures.is_mounted)]
        if figures.is_group and hexes and not guards and board.distance(unit.hex, leader) > most:
            hex = min(hexes, key=lambda hex: abs(board.place[hex][1] - row) + board.distance(hex, leader))
            free.remove(hex)
            yield orders.Deploy((unit.id,), hex)
