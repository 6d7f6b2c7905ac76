"""The hard bot's turn. It places its whole army by a forecast, and sees how the fighting went before it advances."""

from random import Random

from pbem.engine import Desk, End, Order
from pbem.games.warleader.bot import bot, standing_orders
from pbem.games.warleader.bot.hard.deployment import closed_ranks
from pbem.games.warleader.bot.hard.turn import HardTurn
from pbem.games.warleader.bot.hard.values import VALUES, Values
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.view import View
from pbem.games.warleader.rules.opening import DEPLOY
from pbem.games.warleader.rules.queries import is_engaged
from pbem.games.warleader.rules.turn import TURN


def plans(desk: Desk[View], random: Random) -> list[list[Order]]:
    """Only one: a forecast weighs hundreds of placings in the time that the rules take to play a few."""
    return [answer(desk)]


def answer(desk: Desk[View], values: Values = VALUES) -> list[Order]:
    assert desk.question
    assert desk.seat is not None
    if desk.question.kind == DEPLOY:
        return [*closed_ranks(desk.imagine(), desk.seat, values.ranks), *bot(desk)]
    if desk.question.kind != TURN:
        return bot(desk)
    plan = HardTurn(desk.imagine(), desk.seat, values)
    # It has none when it takes over a player's seat.
    clauses = [] if desk.view.standing and desk.view.standing.clauses else standing_orders(plan.state, desk.seat)
    plan.fight()
    has_fought = any(is_engaged(plan.state, unit) for unit in plan.state.army(desk.seat))
    if has_fought and not desk.view.turn.awaiting.startswith("advance"):
        return [*plan.orders, *clauses, orders.Pause("retreat")]
    plan.advance()
    return [*plan.orders, *clauses, End()]
