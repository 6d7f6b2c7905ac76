"""Answering a card out of turn (Part Fifteen), without a letter for every card.

Whether the game waits depends on public facts and on `ask` settings alone.
If it depended on the cards in a hand, a pause would give them away.
"""

from pbem.engine import Consequences, Context, Count, End, IllegalOrder, Question, Seat, Step, secret
from pbem.games.warlords import facts
from pbem.games.warlords.orders import Cast, Summon
from pbem.games.warlords.rules.cardbook import CARDS
from pbem.games.warlords.rules.casting import Resolve, declare
from pbem.games.warlords.state import Casting, State

RESPONSE = "response"
WAITS = {"never": 0, "default": 1, "always": 2}


def describe(state: State, casting: Casting, reader: Seat | None) -> str:
    """Such as "Ben casts Kill on your Archer 1"."""
    names, name = state.setup.names, casting.card.name

    def whose(seat: Seat) -> str:
        return "your" if seat == reader else f"{names[seat]}'s"

    who, s = ("You", "") if casting.seat == reader else (names[casting.seat], "s")
    if casting.square:
        return f"{who} summon{s} {name} at {casting.square}"
    target = ""
    if piece := state.pieces.get(casting.piece or ""):
        target = f" on {whose(piece.controller)} {piece.name if piece.is_warlord else piece.id}"
    elif answered := state.casting(casting.casting):
        target = f" on {whose(answered.seat)} {answered.card.name}"
    return f"{who} cast{s} {name}{target}" + (f" for {casting.x}" if casting.x else "")


def _wants_asking(state: State, seat: Seat, casting: Casting) -> bool:
    choices = state.players[seat].choices
    if choices.ask == "never" or not state.mind_of(seat).hand:
        return False
    piece, answered = state.pieces.get(casting.piece or ""), state.casting(casting.casting)
    affected = bool((piece and piece.controller == seat) or (answered and answered.seat == seat))
    harmful = not CARDS[casting.card.name].friendly
    lethal = bool(piece and affected and harmful and piece.is_warlord and casting.x >= piece.life)
    if lethal:
        return choices.waits <= max(WAITS.values())
    return (affected or choices.ask == "always") and choices.waits < WAITS[choices.ask]


class Settle(Step, frozen=True):
    """Empty the stack: the newest card is offered for answers, and then resolves."""

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        if not state.stack:
            return []
        top = state.stack[-1]
        if top.offered:
            return [Resolve(), self]
        asked = [seat for seat in state.clockwise_after(top.seat) if _wants_asking(state, seat, top)]
        return [*(secret(facts.SeatAsked(seat), seat) for seat in asked), Window(top.id), self]


class Window(Step, frozen=True):
    """Everyone asked answers in secret; the answers count clockwise from the caster."""

    casting: Count

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        asked = [seat for seat in state.living if state.players[seat].choices.asked]
        if casting := state.casting(self.casting):
            asked = [seat for seat in state.clockwise_after(casting.seat) if seat in asked]
            texts = {seat: f"{describe(state, casting, seat)}. You may answer it." for seat in asked}
            context.ask(*(Question(seat, RESPONSE, texts[seat], "pass", "response") for seat in asked))
        return [facts.WindowClosed(self.casting), *(Respond(seat) for seat in asked)]


class Respond(Step, frozen=True):
    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        order = context.take(self.seat, RESPONSE)
        if order is None or isinstance(order, End):
            context.drop(self.seat, RESPONSE, "It had no place in an answer.")
            return []
        if not context.state.stack:
            raise IllegalOrder("response.late", "The card you were answering had left the stack.")
        if not isinstance(order, Cast | Summon):
            raise IllegalOrder(
                "response.only_spells", "A card is being cast: you can only answer it or let it be.", End()
            )
        return [*declare(context.state, self.seat, order), self]
