"""Whose turn comes next, and the durations that run out between turns (Parts Four and Five).

An extra turn comes first, then the second of a pair, then a new slot. As printed, every turn opens a round;
under the balanced rules only a slot's first turn does.
"""

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context, Ending, Seat, Step, counted
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.state import Effect, State
from pbem.games.warlords.rules.definitions import Replaceable, has_begun, word
from pbem.games.warlords.rules.effects import EndEffect
from pbem.games.warlords.rules.life import CheckState
from pbem.games.warlords.rules.turn import phases

MOST_IN_A_ROW = 4


def extra_turn(state: State, seat: Seat) -> Consequence:
    return facts.Scheduled(replace(state.schedule, extra=(*state.schedule.extra, seat)))


class CloseTurn(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        over = [
            e
            for e in state.effects
            if e.duration == "turn" or (e.duration == "bearer's next turn" and has_begun(state, e))
        ]
        counted_in_turns = (e for e in state.effects if e.duration == "rounds" and word(e, "Round") == "Turn")
        return [*(EndEffect(e.id) for e in over), *map(_running_down, counted_in_turns), CheckState(), NextTurn()]


def _running_down(effect: Effect) -> Consequence:
    left = effect.counters - 1
    return facts.EffectChanged(replace(effect, counters=left)) if left > 0 else EndEffect(effect.id)


class NextTurn(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        state, schedule = context.state, context.state.schedule
        if state.turn.number >= state.setup.options.turn_limit:
            most = max(state.warlord_of(seat).life for seat in state.living)
            winners = tuple(seat for seat in state.living if state.warlord_of(seat).life == most)
            return [Ending(winners, f"After {counted(state.turn.number, 'turn')}, the most life was {most}.")]
        if schedule.extra:
            return [facts.Scheduled(replace(schedule, extra=schedule.extra[:-1])), TakeTurn(schedule.extra[-1], False)]
        if schedule.second is not None:
            return [facts.Scheduled(replace(schedule, second=None)), TakeTurn(schedule.second, False)]
        return [ChooseSlot()]


class ChooseSlot(Replaceable, frozen=True):
    def happen(self, context: Context[State]) -> Consequences:
        state = context.state
        return [OpenSlot(state.clockwise_after(state.schedule.slot)[0])]


class OpenSlot(Replaceable, frozen=True):
    """A seat's round begins, and its durations run down, even if its turn is then skipped."""

    seat: Seat
    twice: bool = False

    def happen(self, context: Context[State]) -> Consequences:
        state, seat = context.state, self.seat
        schedule = replace(state.schedule, slot=seat, second=seat if self.twice else None, idle=state.schedule.idle + 1)
        return [facts.Scheduled(schedule), *_opening_round(state, seat), TakeTurn(seat, True)]


def _opening_round(state: State, seat: Seat) -> Consequences:
    running = (effect for effect in state.effects if effect.duration == "rounds" and effect.controller == seat)
    return [facts.RoundBegan(seat), *(_running_down(e) for e in running if word(e, "Round") == "Round")]


class TakeTurn(Replaceable, frozen=True):
    """A card that skips the turn replaces this."""

    seat: Seat
    opens_round: bool

    def happen(self, context: Context[State]) -> Consequences:
        state = context.state
        if self.seat not in state.living:
            return [NextTurn()]
        seat, opened = self.seat, self.opens_round
        if seat == state.turn.seat and state.schedule.in_a_row >= MOST_IN_A_ROW:
            seat, opened = state.clockwise_after(seat)[0], False
        if opened or state.is_balanced:
            return [BeginTurn(seat, opened)]
        return [*_opening_round(state, seat), BeginTurn(seat, True)]


class BeginTurn(Replaceable, frozen=True):
    seat: Seat
    opens_round: bool

    def happen(self, context: Context[State]) -> Consequences:
        state, seat = context.state, self.seat
        in_a_row = state.schedule.in_a_row + 1 if seat == state.turn.seat else 1
        waited = [e for e in state.effects if e.duration == "until controller's turn" and e.controller == seat]
        return [
            facts.Scheduled(replace(state.schedule, in_a_row=in_a_row, idle=0)),
            facts.TurnBegan(state.turn.number + 1, seat, self.opens_round),
            *(EndEffect(effect.id) for effect in waited),
            *phases(seat),
            CloseTurn(),
        ]
