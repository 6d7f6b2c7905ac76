"""Try orders one after another on an imagined game, exactly as a check of them will."""

from pbem.engine import End, IllegalOrder, Order, Seat
from pbem.games.lshtg.model.state import Side, State
from pbem.games.lshtg.rules.commands import carry_out
from pbem.games.lshtg.rules.draft import Draft


class Planner:
    def __init__(self, state: State, seat: Seat) -> None:
        self.state, self.seat = state, seat
        self.orders: list[Order] = []

    @property
    def side(self) -> Side:
        return self.state.sides[self.seat]

    def attempt(self, *orders: Order) -> bool:
        """Add all of these orders, or none."""
        draft = Draft(self.state)
        try:
            for order in orders:
                if not isinstance(order, End):
                    carry_out(draft, self.seat, order)
        except IllegalOrder:
            return False
        self.state = draft.state
        self.orders += orders
        return True
