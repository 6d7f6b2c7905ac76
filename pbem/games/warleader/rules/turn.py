"""Play a Player Turn from one mail, stopping only where H15 says (3.1, 3.18)."""

from pbem.engine import Consequence, Consequences, Context, Count, End, Question, Seat, Step
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.state import Activity, State
from pbem.games.warleader.rules import fire, repeating, sequence, standing, victory
from pbem.games.warleader.rules.queries import enemies_beside
from pbem.games.warleader.rules.sequence import ACTIVITIES, SEQUENCE, phase_of

TURN, CONTACT = "turn", "contact"
_PAUSED = "Your pause came first. Send it again when you go on."


class BeginTurn(Step, frozen=True):
    number: Count
    attacker: Seat

    def run(self, context: Context[State]) -> Consequences:
        turn = self.number, self.attacker
        return [facts.TurnBegan(*turn), facts.PhaseBegan("order", *turn), Proceed("order rally")]


class Proceed(Step, frozen=True):
    """Take the next order that is due in this activity. When there is none, do what the activity does by itself."""

    activity: Activity

    def run(self, context: Context[State]) -> Consequences:
        state, now = context.state, self.activity
        if state.turn.phase != phase_of(now):
            return [sequence.beginning(state, now), self]
        if (seat := sequence.actor(state, now)) is not None:
            kind = TURN if seat == state.turn.attacker else CONTACT
            waiting = context.waiting(seat, kind)
            if (index := sequence.next_due(state, seat, now, waiting)) is not None:
                if not (order := context.take_at(seat, kind, index)):
                    return [self]
                # Raises if it is due only to be refused.
                sequence.activity_for(state, seat, now, waiting[index], waiting[:index])
                return [*sequence.carry_out(state, seat, now, order), self]
            if kind == TURN and not waiting:
                return asking(now)
        if now == ACTIVITIES[-1]:
            return _closing(context)
        contact = [Wake()] if now == "defense contact" else []
        repeats = repeating.due(context, now, context.waiting(seat, TURN)) if seat == state.turn.attacker else []
        return [*contact, *repeats, *SEQUENCE[now].then(state), Conclude(now)]


class Conclude(Step, frozen=True):
    """Go on to the next activity, unless the Attacker pauses here."""

    activity: Activity

    def run(self, context: Context[State]) -> Consequences:
        seat, following = context.state.turn.attacker, ACTIVITIES[ACTIVITIES.index(self.activity) + 1]
        if (index := sequence.pause_due(self.activity, context.waiting(seat, TURN))) is None:
            return [Proceed(following)]
        context.take_at(seat, TURN, index)
        context.drop(seat, TURN, _PAUSED)
        return asking(following)


def asking(activity: Activity) -> list[Consequence]:
    return [facts.OrdersAwaited(activity), AwaitOrders(activity)]


class AwaitOrders(Step, frozen=True):
    activity: Activity

    def run(self, context: Context[State]) -> Consequences:
        turn, last = context.state.turn, context.state.data.scenario.turns
        # The same words all through the turn, so that a pause keeps its deadline.
        context.ask(Question(turn.attacker, TURN, f"Your orders for turn {turn.number} of {last}, please."))
        return [Proceed(self.activity)]


def _finish(context: Context[State], seat: Seat, kind: str) -> None:
    ends = [index for index, order in enumerate(context.waiting(seat, kind)) if sequence.bare(order) == End()]
    for index in reversed(ends):
        context.take_at(seat, kind, index)


def _closing(context: Context[State]) -> Consequences:
    state, turn = context.state, context.state.turn
    _finish(context, turn.attacker, TURN)
    context.drop(turn.attacker, TURN, "The turn was over by then.")
    context.drop(turn.defender, CONTACT, "The turn was over by then.")
    if turn.attacker == 0:
        return [BeginTurn(turn.number, 1)]
    return [victory.ending(state) or BeginTurn(turn.number + 1, 0)]


def contact_made(state: State) -> bool:
    """Whether this Player Turn has seen a charge or a new engagement."""
    for deed in (deed for deed in state.deeds if deed.player_turn == state.turn.player_turn):
        if deed.kind == "charge":
            return True
        for unit in state.present(deed.units) if deed.kind in ("move", "withdraw", "summon") else ():
            before = [] if deed.kind == "summon" else enemies_beside(state, deed.hexes[0], unit.seat)
            if any(enemy not in before for enemy in enemies_beside(state, unit.hex, unit.seat)):
                return True
    return False


class Wake(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        state, seat = context.state, context.state.turn.defender
        if not contact_made(state):
            return []
        if not any(fire.targets(state, unit) or standing.can_cast(state, unit) for unit in state.army(seat)):
            return []
        asked = standing.secrets(context, seat).ask_contact
        return [facts.OrdersAwaited("defense fire"), AwaitDefender()] if asked else []


class AwaitDefender(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        turn = context.state.turn
        text = f"The enemy has made contact in turn {turn.number}. Your fire and spells, please."
        context.ask(Question(turn.defender, CONTACT, text, pace="response"))
        _finish(context, turn.defender, CONTACT)
        return []
