"""Why the bot gives each order, for a hint."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.engine import Desk, End, If, IllegalOrder, Order, Seat, counted
from pbem.games.warlords.bot import tactics
from pbem.games.warlords.bot.evaluation import Evaluation
from pbem.games.warlords.bot.planning import Plan, without_queue
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import CENTRE, span
from pbem.games.warlords.model.state import Piece, State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.rules.choosing import CHOICE
from pbem.games.warlords.rules.naming import name_of, own_piece
from pbem.games.warlords.rules.opening import SET_UP
from pbem.games.warlords.rules.responses import RESPONSE

_ENDINGS = {
    SET_UP: "Your default deck is a sound one to play with.",
    RESPONSE: "No answer would gain more than it costs.",
    CHOICE: "The usual choice does as well as any other.",
}
_FIXED: dict[type[Order], str] = {
    orders.Blockade: "They keep missiles off the squares where you summon.",
    orders.Discard: "Your hand is too big, and this card is worth least.",
    orders.Choose: "Of the choices, this leaves you best off.",
    orders.Standing: "It answers for you, without waiting for a letter.",
    orders.Cancel: "That standing order no longer fits the position.",
    If: "That enemy may survive the dice, so this makes sure.",
}


def explain(desk: Desk[View], reply: Sequence[Order]) -> list[str]:
    """Each order is rehearsed again, to say what it gains."""
    assert desk.question and desk.seat is not None
    if desk.question.kind in (SET_UP, CHOICE):
        return [_FIXED.get(type(order), _ENDINGS[desk.question.kind]) for order in reply]
    plan, reasons = Plan(without_queue(desk).rehearse(), desk.seat), []
    for order in reply:
        if isinstance(order, End):
            reasons.append(_ENDINGS.get(desk.question.kind, "Nothing else would gain more than it costs."))
            continue
        before = Evaluation(plan.rehearsal.fork().state, desk.seat, plan.price)
        if not isinstance(order, orders.Private):
            plan.attempt(order)
        reasons.append(_FIXED.get(type(order)) or _reason(order, before, plan))
    return reasons


def _reason(order: Order, before: Evaluation, plan: Plan) -> str:
    if isinstance(order, orders.Move):
        with suppress(IllegalOrder):
            return _for_move(own_piece(before.state, plan.seat, order.piece), before, plan.state)
        return "It gets a better square for your next turn."
    if change := _change(before.state, plan.state, plan.seat):
        return change
    if isinstance(order, orders.Attack):
        return "It is the attack that gains most."
    if plan.rehearsal.lost:
        return "What it turns up is likely to be worth its cost."
    if before.state.turn.seat != plan.seat:
        return "It leaves you better off than passing would."
    return "Of the plays that you can afford, it gains most."


def _for_move(piece: Piece, before: Evaluation, after: State) -> str:
    square = after.pieces.get(piece.id, piece).square
    if piece.is_warlord:
        if span(square, CENTRE) < span(piece.square, CENTRE):
            return "Toward the centre, you roll more mind points."
        return "It best weighs mind points against the risk of wounds."
    aim = tactics.goal(before, before.fighters[piece.id])
    if aim and span(square, aim.square) < span(piece.square, aim.square):
        return f"It closes in on {_called(aim.piece, before.seat)}."
    return "It keeps out of harm, and out of its friends' way."


def _change(before: State, after: State, seat: Seat) -> str:
    """The chief thing that an order does to the pieces, with average dice."""
    pairs = [(piece, after.pieces.get(piece.id)) for piece in before.visible]
    for was, now in sorted(pairs, key=lambda pair: (pair[0].controller == seat, bool(pair[1]))):
        name, gain = _called(was, seat), (now.life if now else 0) - was.life
        if was.controller == seat:
            if gain > 0:
                return f"It should add {gain} life to {name}."
        elif not now or now.life <= 0:
            return f"It should rid you of {name}."
        elif now.controller == seat:
            return f"It should win {name} over to you."
        elif gain < 0:
            return f"It should take about {-gain} of the {was.life} life of {name}."
    if new := [piece for piece in after.controlled_by(seat) if piece.id not in before.pieces]:
        return f"It gives you {counted(len(new), 'more fighter')}, with {sum(p.life for p in new)} life."
    return ""


def _called(piece: Piece, seat: Seat) -> str:
    return "your Warlord" if piece.is_warlord and piece.controller == seat else str(name_of(piece))
