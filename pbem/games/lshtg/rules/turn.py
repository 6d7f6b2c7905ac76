"""Rounds and turns, taken one after another or sent all at once."""

from pbem.engine import Consequence, Consequences, Context, End, Question, Seat, Step, secret
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.state import State, is_simultaneous, last_round
from pbem.games.lshtg.rules import commands, conquest, routine
from pbem.games.lshtg.rules.draft import Draft

ORDERS = "orders"
CORPSES_LAST = 2


def running_order(state: State) -> list[Seat]:
    """In simultaneous rounds the next seat along goes first each round."""
    shift = max(0, state.round - 1) % len(state.order) if is_simultaneous(state.setup) else 0
    return [seat for seat in (*state.order[shift:], *state.order[:shift]) if seat in state.living]


def _question(state: State, seat: Seat) -> Question:
    words = "send your orders, as everyone else is doing" if is_simultaneous(state.setup) else "it is your turn"
    return Question(seat, ORDERS, f"Round {state.round}: {words}.")


class NextRound(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        state = context.state
        if state.round >= last_round(state.setup):
            return [conquest.on_points(state)]
        gone: list[Consequence] = []
        for square, corpses in sorted(state.corpses.items()):
            kept = tuple(corpse for corpse in corpses if state.round + 1 - corpse.round < CORPSES_LAST)
            gone += [secret(facts.CorpsesChanged(square, kept))] * (kept != corpses)
        opening = [OpenTurns(state.living), GatherOrders()] if is_simultaneous(state.setup) else [Turns(state.living)]
        return [facts.RoundBegan(state.round + 1), *gone, *opening, NextRound()]


class OpenTurns(Step, frozen=True):
    seats: tuple[Seat, ...]

    def run(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        draft = Draft(context.state, context)
        routine.begin(draft, [seat for seat in self.seats if seat in context.state.living])
        return draft.consequences()


class GatherOrders(Step, frozen=True):
    """The answers stay sealed in the engine's queue until each seat's turn comes."""

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        context.ask(*(_question(state, seat) for seat in sorted(state.living)))
        return [*(secret(facts.NewsRead(seat)) for seat in state.living), Turns(tuple(running_order(state)))]


class Turns(Step, frozen=True):
    """Those still to come this round."""

    seats: tuple[Seat, ...]

    def run(self, context: Context[State]) -> Consequences:
        state, (seat, *others) = context.state, self.seats
        rest = [Turns(tuple(others))] if others else []
        if seat not in state.living:
            return rest
        if not is_simultaneous(state.setup):
            return [facts.TurnBegan(seat), OpenTurns((seat,)), TakeOrder(seat, first=True), *rest]
        # A check follows one seat's orders as if it went first.
        return rest if state.imagined and seat != state.viewer else [facts.TurnBegan(seat), TakeOrder(seat), *rest]


class TakeOrder(Step, frozen=True):
    seat: Seat
    first: bool = False

    def run(self, context: Context[State]) -> Consequences:
        state, seat = context.state, self.seat
        if seat not in state.living:
            return []
        order = context.take(seat, ORDERS)
        if context.skipped:
            # An `if` that fails in a check may yet hold in play, so its order must have its names checked.
            context.consult_hidden()
        if order is None and not is_simultaneous(state.setup):
            context.ask(_question(state, seat))
            return [self]
        read = [secret(facts.NewsRead(seat))] if self.first else []
        if order is None or isinstance(order, End):
            context.drop(seat, ORDERS, "Your turn was over by then.")
            return [*read, CloseTurn(seat)]
        draft = Draft(state, context)
        commands.carry_out(draft, seat, order)
        return [*read, *draft.consequences(), TakeOrder(seat)]


class CloseTurn(Step, frozen=True):
    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        draft = Draft(context.state, context)
        routine.end(draft, self.seat)
        return draft.consequences()
