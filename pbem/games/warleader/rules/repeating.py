"""Orders that are given once and played every turn (H15). They come after the turn's own, and give way to them."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.engine import Consequences, Context, IllegalOrder, Order, Step
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.orders import EveryTurn
from pbem.games.warleader.model.state import Activity, State
from pbem.games.warleader.rules import sequence, standing
from pbem.games.warleader.rules.movement import Walk
from pbem.games.warleader.rules.queries import is_engaged

_MOMENTS: dict[Activity, tuple[type[Order], ...]] = {
    "order prayers": (orders.Pray,),
    "skirmish fire": (orders.Fire,),
    "movement moves": (orders.Move, orders.March, orders.Attack),
    "movement building": (orders.Build,),
    "battle spells": (orders.Cast,),
    "battle fire": (orders.Fire,),
}


def due(context: Context[State], now: Activity, waiting: Sequence[Order]) -> list[Step]:
    """`waiting` are the Attacker's orders for later in the turn, which were checked without these."""
    if now not in _MOMENTS:
        return []
    state, seat = context.state, context.state.turn.attacker
    given = [each.clause for each in standing.secrets(context, seat).clauses if isinstance(each.clause, EveryTurn)]
    if not (chosen := [each for each in given if isinstance(each.order, _MOMENTS[now])]):
        return []
    busy = {id for order in waiting for id in sequence.actors(state, seat, order)}
    if now == "skirmish fire":
        # A shot now would forfeit its move.
        busy.update(id for each in given if each.takes_move for id in each.units)
    if now == "skirmish fire" or chosen[0].takes_move:
        chosen = [each for each in chosen if busy.isdisjoint(each.units)]
    # Troops go first, so that a Leader can follow them.
    chosen.sort(key=lambda each: not state.data.roster[each.unit].figures.is_group)
    return [Repeat(now, each.order) for each in chosen]


class Repeat(Step, frozen=True):
    activity: Activity
    order: orders.Repeatable

    def run(self, context: Context[State]) -> Consequences:
        return self.consequences(context.state)

    def consequences(self, state: State) -> Consequences:
        order = self.order
        # A march does not pull a unit out of a melee.
        if isinstance(order, orders.Move | orders.March) and any(
            is_engaged(state, unit) for unit in state.present(order.units)
        ):
            return []
        closing = [orders.Move(order.units, order.target, toward=True)] if isinstance(order, orders.Attack) else []
        for attempt in (order, *closing):
            with suppress(IllegalOrder):
                happens = sequence.carry_out(state, state.turn.attacker, self.activity, attempt)
                # One that has arrived stands still, and has not moved.
                return [item for item in happens if not isinstance(item, Walk) or _goes_anywhere(state, item)]
        return []


def _goes_anywhere(state: State, walk: Walk) -> bool:
    return bool(walk.path) or walk.facing not in (None, state.units[walk.units[0]].facing)
