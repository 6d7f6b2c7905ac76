"""The bot's Scouts spy from hiding, kill workers that nobody guards, and walk into empty towns."""

from pbem.games.lshtg.bot.forecast import armed
from pbem.games.lshtg.bot.turn_plan import NEVER, SCOUT, TurnPlan, bound_for, each
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance, xy

SENT_A_TURN = 4


def sights(turn_plan: TurnPlan) -> list[Square]:
    """What is most worth a look: the nearest capital, and then its mines and likely towns, longest unseen first."""
    state, rival = turn_plan.state, turn_plan.rivals[0].square
    land = [state.ground(square) for square in state.board.around(rival, 3) if not turn_plan.is_ours(square)]
    mines = [ground.square for ground in land if ground.site == "mine" or ground.terrain == "mountain"]
    plots = [g.square for g in land if g.terrain == "plain" and 0 < distance(g.square, rival) <= 1 + bool(g.site)]
    towns = [city.square for city in turn_plan.hostile if not city.capital and distance(city.square, rival) <= 4]
    squares = dict.fromkeys([*mines, *towns, *plots])
    return [rival, *sorted(squares, key=lambda s: (-min(turn_plan.age(s), 6) * (1 + (s in mines)), xy(s)))]


def scout(turn_plan: TurnPlan) -> None:
    rival, ground = turn_plan.rivals[0].square, turn_plan.state.ground
    scouts = [unit for unit in turn_plan.idle(SCOUT) if not unit.moved]
    spy = next((unit for unit in scouts if unit.square == rival), None)
    for unit in [unit for unit in scouts if unit is not spy and _is_unguarded(turn_plan, unit.square)]:
        if turn_plan.attempt(orders.Attack(each([unit]))):
            scouts.remove(unit)
    watched = {bound_for(unit) for unit in turn_plan.side.units.values()}
    empty = [
        city.square for city in turn_plan.hostile if _is_empty(turn_plan, city.square) and not turn_plan.traps(city)
    ]
    goals = [square for square in sights(turn_plan) if square not in watched and ground(square).terrain != "mountain"]
    for unit in [unit for unit in scouts if unit is not spy][:SENT_A_TURN]:
        move = turn_plan.profile(unit).move
        if town := next((square for square in empty if distance(square, unit.square) <= 2 * move), None):
            empty.remove(town)
            turn_plan.attempt(orders.Assault(each([unit]), town))
        elif goals:
            turn_plan.attempt(orders.Move(each([unit]), goals.pop(0), hide=True))


def _is_unguarded(turn_plan: TurnPlan, square: Square) -> bool:
    return square in turn_plan.contacts and not armed(turn_plan.enemies(square))


def _is_empty(turn_plan: TurnPlan, square: Square) -> bool:
    city = turn_plan.glimpses[square].city
    deserted = city is not None and city.owner not in turn_plan.state.living
    fresh = turn_plan.age(square) < (NEVER if deserted else 2)
    return fresh and city is not None and not any(city.walls) and not armed(turn_plan.enemies(square))
