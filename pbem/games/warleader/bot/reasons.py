"""Why the bot gives each order, for a hint."""

from collections.abc import Sequence

from pbem.engine import Desk, During, End, If, Order
from pbem.games.warleader.bot.strategy import Strategy, strategy_of
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.state import State
from pbem.games.warleader.model.view import View
from pbem.games.warleader.rules.opening import DEPLOY
from pbem.games.warleader.rules.queries import LEADER_REACH

_FIXED: dict[type[Order], str] = {
    orders.Pray: "Of its prayers, this gains most for the price.",
    orders.Cast: "Of its spells, this gains most for the price.",
    orders.Release: "That spell is no longer worth its upkeep.",
    orders.Fire: "Of its targets, this one should suffer most.",
    orders.Charge: "The charge gains more than any move would.",
    orders.Face: "That facing does best against the enemies around it.",
    orders.Build: "It is staying here, and works make it harder to hurt.",
    orders.Strike: "This blow should do more harm than the usual one.",
    orders.StandingFire: "It then shoots in the enemy's turn, chargers first.",
    orders.StandingCast: "It then casts in the enemy's turn, unasked.",
    If: "The fighting may clear that objective for you to take.",
}


def explain(desk: Desk[View], reply: Sequence[Order]) -> list[str]:
    assert desk.question
    assert desk.seat is not None
    state: State = desk.imagine()
    reasons = []
    for given in reply:
        order = given.order if isinstance(given, During) else given
        if isinstance(order, End):
            is_start = desk.question.kind == DEPLOY
            reasons.append("The usual deployment will do." if is_start else "Any other units are best as they are.")
        elif isinstance(order, orders.Move | orders.Advance):
            reasons.append(_for_move(state, strategy_of(state, desk.seat), order))
        else:
            reasons.append(_FIXED.get(type(order), ""))
    return reasons


def _for_move(state: State, strategy: Strategy, order: orders.Move | orders.Advance) -> str:
    if order.units[0] not in state.units:
        return "It arrives this turn, and can help most from there."
    hex = order.goal if isinstance(order, orders.Move) else order.hex
    unit, goal, distance = state.units[order.units[0]], strategy.goals.get(order.units[0]), state.board.distance
    figures = state.figures(unit)
    if not figures.is_group:
        if figures.role == "leader":
            return f"There it best supports the troops within {LEADER_REACH} hexes."
        return "There it can best help the fight, for the risk."
    if hex in state.objectives:
        return "It takes an objective, which scores if held at the end."
    if isinstance(order, orders.Advance):
        return "One more hex leaves it better placed."
    if hex and (foes := [e.id for e in state.army(1 - unit.seat) if e.stands and distance(hex, e.hex) == 1]):
        return f"It closes with {foes[0]}, in a fight worth the risk."
    if not (hex and goal) or distance(hex, goal.hex) >= distance(unit.hex, goal.hex):
        return "That hex best weighs its aim against the enemy's reach."
    if goal.hex in state.objectives:
        return f"It heads for the objective at {goal.hex}."
    if unit.status != "fit" and any(friend.seat == unit.seat for friend in state.at(goal.hex)):
        return "It makes for a Leader, who helps it to rally."
    return f"It heads for the enemy at {goal.hex}."
