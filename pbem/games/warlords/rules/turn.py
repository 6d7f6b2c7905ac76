"""Turns and their six phases (Parts Five, Six, Thirteen and Fourteen)."""

from pbem.engine import (
    Consequence,
    Consequences,
    Context,
    Count,
    End,
    Ending,
    IllegalOrder,
    Order,
    Question,
    Seat,
    Step,
    counted,
    secret,
)
from pbem.games.warlords import facts, orders
from pbem.games.warlords.board import CASTLES, CENTRE, quadrant_of
from pbem.games.warlords.figures import Amount, Figure
from pbem.games.warlords.rules import casting, combat, movement
from pbem.games.warlords.rules.cardbook import Happening, in_force
from pbem.games.warlords.rules.groups import everyone
from pbem.games.warlords.rules.life import discarding, ending_effect
from pbem.games.warlords.rules.naming import card_in_hand
from pbem.games.warlords.rules.responses import Settle
from pbem.games.warlords.rules.rolls import Roll
from pbem.games.warlords.state import Card, Phase, State

TURN = "turn"
DISCOUNT = 2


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


class BeginTurn(Step, frozen=True):
    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        phases: tuple[Phase, ...] = ("beginning", "mind point", "draw", "main", "discard", "end")
        began = facts.TurnBegan(context.state.turn.number + 1, self.seat)
        return [began, *(BeginPhase(self.seat, phase) for phase in phases), PassTurn(self.seat)]


class BeginPhase(Happening, frozen=True):
    seat: Seat
    phase: Phase

    def happen(self, context: Context[State]) -> Consequences:
        if context.state.players[self.seat].out:
            return []
        return [facts.PhaseBegan(self.phase), *self._work(context.state)]

    def _work(self, state: State) -> Consequences:
        seat = self.seat
        match self.phase:
            case "mind point":
                return [Roll(seat, "mind points", base_die(state, seat), ability_die=True), CollectMindPoints(seat)]
            case "draw":
                return [Draw(seat, state.data.opening_hand if state.players[seat].turns == 1 else 1)]
            case "main":
                return [*(movement.RollSpeed(piece.id) for piece in state.controlled_by(seat)), TakeOrder(seat)]
            case "discard":
                return [DiscardDown(seat)]
        return []


class CollectMindPoints(Step, frozen=True):
    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        roll = context.state.roll
        discount = [facts.DiscountGained(DISCOUNT)] if roll.face == "Discount" else []
        return [*discount, GainMindPoints(self.seat, roll.total)]


class GainMindPoints(Happening, frozen=True):
    seat: Seat
    amount: Amount

    def happen(self, context: Context[State]) -> Consequences:
        return [casting.changing_mind_points(context.state, self.seat, self.amount)]


class Draw(Happening, frozen=True):
    """An empty deck yields nothing, and costs nothing."""

    seat: Seat
    count: Count

    def happen(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        player = context.state.players[self.seat]
        cards = tuple(context.state.decks[player.deck][: self.count])
        drawn = facts.CardsDrawn(player.deck, player.mind, self.seat, len(cards))
        return [drawn, secret(facts.CardsSeen(self.seat, cards), self.seat)] if cards else []


class TakeOrder(Step, frozen=True):
    """The main phase, an order at a time. `responses` counts the enemy cards the player knew of when ordering."""

    seat: Seat
    responses: Count = 0

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        if state.players[self.seat].out:
            return []
        order = context.take(self.seat, TURN, "main")
        responses = sum(caster != self.seat for caster in state.turn.casters)
        if order is None:
            return [AwaitOrders(self.seat), TakeOrder(self.seat, responses)]
        if isinstance(order, End):
            return []
        try:
            return [*self._carry_out(state, order), self]
        except IllegalOrder as error:
            # An enemy's answer has spoiled the plan, so its author gets to think again.
            error.halt = responses > self.responses
            raise

    def _carry_out(self, state: State, order: Order) -> Consequences:
        match order:
            case orders.Summon() | orders.Cast():
                return [*casting.declare(state, self.seat, order), Settle()]
            case orders.Move(piece=orders.EVERYONE) | orders.Attack(attacker=orders.EVERYONE):
                return everyone(state, self.seat, order)
            case orders.Move():
                return movement.move(state, self.seat, order)
            case orders.Attack():
                return combat.attack(state, self.seat, order)
            case orders.Discard():
                raise IllegalOrder("order.phase", "Cards are given up in the discard phase.", order)
        raise IllegalOrder("order.too_late", "Decks and blockades were fixed before the first turn.")


class AwaitOrders(Step, frozen=True):
    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        if not context.state.players[self.seat].out:
            context.ask(Question(self.seat, TURN, f"Turn {context.state.turn.number} is yours."))
        return []


class DiscardDown(Step, frozen=True):
    """Down to the hand limit: the cards the player named, then the cheapest and oldest."""

    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        hand, limit = state.mind_of(self.seat).hand, state.data.hand_limit
        if len(hand) <= limit:
            context.drop(self.seat, TURN, f"The turn was over, with no more than {counted(limit, 'card')} in hand.")
            return []
        order = context.take(self.seat, TURN, "discard", unqualified=False)
        card: Card
        if isinstance(order, orders.Discard):
            card = card_in_hand(state, self.seat, order.card)
        elif order:
            raise IllegalOrder("order.phase", "The discard phase is only for giving up cards.")
        else:
            if any(card.name not in state.data.by_name for card in hand):
                context.consult_hidden()
            card = min(hand, key=lambda card: state.figures(card.name).cost)
        return [facts.CardShed(state.players[self.seat].mind, self.seat, card), *discarding(state, [card]), self]


class PassTurn(Step, frozen=True):
    """Effects that lasted this turn run out, and play goes clockwise."""

    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        expired: list[Consequence] = []
        for effect in state.effects:
            if effect.duration != "permanent" and in_force(state, effect):
                expired += ending_effect(state, effect)
        if state.turn.number < state.setup.options.turn_limit:
            return [*expired, BeginTurn(state.clockwise_after(self.seat)[0])]
        most = max(state.warlord_of(seat).life for seat in state.living)
        winners = tuple(seat for seat in state.living if state.warlord_of(seat).life == most)
        return [*expired, Ending(winners, f"After {counted(state.turn.number, 'turn')}, the most life was {most}.")]
