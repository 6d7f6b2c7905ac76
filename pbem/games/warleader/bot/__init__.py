"""The bot's answer: a whole turn. docs/games/warleader-bot.md says how it plays."""

from pbem.engine import Desk, End, Order, Seat
from pbem.games.warleader.bot import spells
from pbem.games.warleader.bot.turn_plan import TurnPlan
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.orders import CHARGERS, Clause
from pbem.games.warleader.model.state import State
from pbem.games.warleader.model.view import View
from pbem.games.warleader.rules import fire, standing
from pbem.games.warleader.rules.opening import DEPLOY
from pbem.games.warleader.rules.turn import CONTACT


def bot(desk: Desk[View]) -> list[Order]:
    assert desk.question
    assert desk.seat is not None
    state: State = desk.imagine()
    # It has none at the deployment, or when it takes over a player's seat.
    secrets = state.standing[desk.seat]
    clauses = [] if secrets and secrets.clauses else standing_orders(state, desk.seat)
    if desk.question.kind == DEPLOY:
        return [*clauses, End()]
    plan = TurnPlan(state, desk.seat)
    if desk.question.kind == CONTACT:
        plan.defend()
    else:
        plan.attack()
    return [*plan.orders, *clauses, End()]


def easy_bot(desk: Desk[View]) -> list[Order]:
    """It marches, shoots and takes objectives, with no magic, charges, works or standing orders."""
    assert desk.question
    assert desk.seat is not None
    if desk.question.kind in (DEPLOY, CONTACT):
        return [End()]
    plan = TurnPlan(desk.imagine(), desk.seat)
    plan.attack_gently()
    return [*plan.orders, End()]


def standing_orders(state: State, seat: Seat) -> list[Clause]:
    clauses: list[Clause] = []
    for unit in state.army(seat):
        if state.figures(unit).fire:
            clauses.append(orders.StandingFire(unit.id, CHARGERS, fire.half_range(state, unit)))
            clauses += standing.default_fire(state, unit)
        clauses += spells.standing_casts(state, unit)
    return clauses
