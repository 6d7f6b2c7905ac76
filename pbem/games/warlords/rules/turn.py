"""A turn's six phases (Parts Six, Thirteen and Fourteen)."""

from msgspec.structs import replace

from pbem.engine import (
    Consequence,
    Consequences,
    Context,
    Count,
    End,
    IllegalOrder,
    Order,
    Question,
    Seat,
    Step,
    counted,
)
from pbem.games.warlords.model import facts, orders
from pbem.games.warlords.model.board import CASTLES, CENTRE, quadrant_of
from pbem.games.warlords.model.figures import Amount, Figure
from pbem.games.warlords.model.state import Action, Phase, State
from pbem.games.warlords.rules import abilities, casting, checkpoints, combat, movement, targeting, zones
from pbem.games.warlords.rules.definitions import (
    BACKSTOP,
    Ability,
    Moment,
    Replaceable,
    Source,
    active_first,
    hooks,
    word,
)
from pbem.games.warlords.rules.groups import IfAble, everyone
from pbem.games.warlords.rules.life import CheckState
from pbem.games.warlords.rules.moments import Pause, Settle
from pbem.games.warlords.rules.naming import cards_held, goal_of
from pbem.games.warlords.rules.queries import KEEPS_HAND, any_says
from pbem.games.warlords.rules.repeating import repeating
from pbem.games.warlords.rules.rolls import Roll
from pbem.games.warlords.rules.speed import RollSpeed

TURN = "turn"
DISCOUNT = 2
PHASES: tuple[Phase, ...] = ("beginning", "mind point", "draw", "main", "discard", "end")
_RECURRING: tuple[Moment, ...] = ("every turn", "own round", "every round")


def phases(seat: Seat, first: Phase = "beginning") -> list[Step]:
    return [BeginPhase(seat, phase) for phase in PHASES[PHASES.index(first) :]]


def base_die(state: State, seat: Seat) -> Figure:
    """The bolder the Warlord's position, the bigger its die. A fallen player's quadrant is neutral."""
    square = state.warlord_of(seat).square
    colour = quadrant_of(square)
    holder = next((other for other in state.living if state.players[other].colour == colour), None)
    if colour is None or holder is None:
        return "1d8" if square == CENTRE else "1d6"
    if holder == seat:
        return "1d4"
    return "1d12" if square == CASTLES[colour] else "1d8"


def _as_worded(source: Source, moment: Moment) -> Moment:
    if not source.effect or moment not in _RECURRING:
        return moment
    if moment == "every turn":
        return "own round" if word(source.effect, "Turn") == "Round" else moment
    return "every turn" if word(source.effect, "Round") == "Turn" else moment


class Ticks(Step, frozen=True):
    """The cards that act at these moments do so, the active player's first."""

    moments: tuple[Moment, ...]

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        # A changed word may have moved a card from one of these moments to another.
        printed = _RECURRING if self.moments[0] in _RECURRING else self.moments
        due = [
            (source, moment)
            for moment in printed
            for source, _ in hooks(state, moment)
            if (now := _as_worded(source, moment)) in self.moments
            and (now != "own round" or source.holder == state.turn.seat)
        ]
        return [step for source, at in active_first(state, due) for step in (Tick(source.key, at), CheckState())]


class Tick(Step, frozen=True):
    """A card acts at its moment, if it is still in play by then."""

    source: str
    moment: Moment

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        acts = (act(state, source) for source, act in hooks(state, self.moment) if source.key == self.source)
        return next(acts, [])


class BeginPhase(Replaceable, frozen=True):
    seat: Seat
    phase: Phase

    def happen(self, context: Context[State]) -> Consequences | None:
        if context.state.players[self.seat].out:
            return [Ticks(("end of every turn",))] if self.phase == "end" else None
        return [facts.PhaseBegan(self.phase), *self._work(context.state)]

    def _work(self, state: State) -> Consequences:
        seat, mind = self.seat, state.players[self.seat].mind
        match self.phase:
            case "beginning":
                # Whose round it is for a card is settled only once the turn has had its say on control.
                rounds = [Ticks(("own round", "every round"))] if state.turn.opens_round else []
                return [Ticks(("every turn",)), *rounds, Ticks(("turn has begun",)), Pause(Action("turn starts", seat))]
            case "mind point":
                roll = Roll(seat, "mind points", base_die(state, seat), state.warlord_of(seat).id, ability_die=True)
                return [roll, CountMindPoints(mind)]
            case "draw":
                first = state.players[seat].turns == 1
                return [zones.Draw(mind, state.data.opening_hand if first else 1, usual=not first)]
            case "main":
                return [*(RollSpeed(piece.id) for piece in state.controlled_by(seat)), TakeOrder(seat)]
            case "discard":
                return [DiscardDown(seat)]
        return [Pause(Action("turn ends", seat)), Ticks(("end of every turn",))]


class CountMindPoints(Step, frozen=True):
    mind: Count

    def run(self, context: Context[State]) -> Consequences:
        roll = context.state.roll
        discount = [facts.DiscountGained(DISCOUNT)] if roll.face == "Discount" else []
        return [*discount, CollectMindPoints(self.mind, roll.total)]


class CollectMindPoints(Replaceable, frozen=True):
    """The points that a mind has just rolled for."""

    mind: Count
    amount: Amount

    def happen(self, context: Context[State]) -> Consequences:
        return [zones.GainMindPoints(self.mind, self.amount)]


class TakeOrder(Step, frozen=True):
    """The main phase, an order at a time. `responses` counts the enemy answers the player knew of when ordering."""

    seat: Seat
    responses: Count = 0

    def run(self, context: Context[State]) -> Consequences:
        state, player = context.state, context.state.players[self.seat]
        if player.out:
            return []
        if context.steps_run > BACKSTOP and not state.used("backstop"):
            return [facts.TriggersDropped(), zones.using(state, "backstop"), self]
        answered = state.turn.responses > self.responses
        if answered and player.choices.policy == "stop":
            context.drop(self.seat, TURN, "An enemy answered, and your policy is to stop.")
        order = context.take(self.seat, TURN, "main")
        if order is None:
            return [AwaitOrders(self.seat), TakeOrder(self.seat, state.turn.responses)]
        if isinstance(order, End):
            return repeating(state, self.seat)
        try:
            return [*self._framed(state, self._carry_out(state, order)), self]
        except IllegalOrder as error:
            # An enemy's answer has spoiled the plan, so its author gets to think again.
            error.halt = answered and player.choices.policy == "careful"
            raise

    def _carry_out(self, state: State, order: Order) -> Consequences:
        match order:
            case orders.Cast():
                return [*casting.cast(state, self.seat, order), Settle()]
            case orders.Activate():
                return [*abilities.activate(state, self.seat, order), Settle()]
            case orders.Move(goal=orders.Named(name=orders.CASTLE)):
                return self._carry_out(state, replace(order, goal=goal_of(state, self.seat, order.goal)))
            case orders.Move(piece=doers) | orders.Attack(attacker=orders.Named() as doers) if (
                doers == orders.EVERYONE or doers.several
            ):
                return everyone(state, self.seat, order, doers)
            case orders.Move():
                return movement.move(state, self.seat, order)
            case orders.Attack():
                ability = abilities.as_ability(state, self.seat, order)
                return self._carry_out(state, ability) if ability else combat.attack(state, self.seat, order)
            case orders.Discard():
                raise IllegalOrder("order.phase", "Cards are given up in the discard phase.", order)
            case orders.Choose():
                raise IllegalOrder("choice.none", "No card is waiting for a choice.")
        raise IllegalOrder("order.too_late", "Decks and blockades were fixed before the first turn.")

    def _framed(self, state: State, deed: Consequences) -> list[Consequence]:
        """Note that the turn is under way and, for a card that can take a deed back, how the table stood."""
        played = checkpoints.played_in(deed)
        ability = targeting.playable_of(played) if played else None
        timing = ability.timing if isinstance(ability, Ability) else None
        begun = [] if timing in ("beginning", "first thing") or state.used("begun") else [zones.using(state, "begun")]
        # Each piece of a group does a deed of its own.
        is_group = any(isinstance(step, IfAble) for step in deed)
        return [*begun, *(deed if is_group else checkpoints.undoable(state, self.seat, deed))]


class AwaitOrders(Step, frozen=True):
    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        if not context.state.players[self.seat].out:
            context.ask(Question(self.seat, TURN, f"Turn {context.state.turn.number} is yours."))
        return []


def excess(state: State, mind: int) -> int:
    return 0 if any_says(state, KEEPS_HAND, mind) else max(0, len(state.minds[mind].hand) - state.data.hand_limit)


class DiscardDown(Step, frozen=True):
    """Each of the seat's hands goes down to the limit, the cards that the player named first."""

    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (over := [mind for mind in state.minds_of(self.seat) if excess(state, mind)]):
            limit = counted(state.data.hand_limit, "card")
            context.drop(self.seat, TURN, f"The turn was over, with no more than {limit} in hand.")
            return []
        order = context.take(self.seat, TURN, "discard", unqualified=False)
        if order is None:
            return [zones.Shed(over[0], 1), self]
        if not isinstance(order, orders.Discard):
            raise IllegalOrder("order.phase", "The discard phase is only for giving up cards.")
        if not (held := [pair for pair in cards_held(state, self.seat, order.card) if pair[0] in over]):
            raise IllegalOrder("discard.needless", "The hand that holds it is within the limit.")
        return [*zones.shedding(state, *held[0]), self]
