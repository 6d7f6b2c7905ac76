"""The bot's Scouts spy from hiding, kill workers that nobody guards, and walk into empty towns."""

from pbem.games.lshtg import orders
from pbem.games.lshtg.board import Square, distance, xy
from pbem.games.lshtg.bot.council import NEVER, SCOUT, Council, bound_for, each
from pbem.games.lshtg.bot.forecast import armed

SENT_A_TURN = 4


def sights(council: Council) -> list[Square]:
    """What is most worth a look: the nearest capital, and then its mines and likely towns, longest unseen first."""
    state, rival = council.state, council.rivals[0].square
    land = [state.ground(square) for square in state.board.around(rival, 3) if not council.is_ours(square)]
    mines = [ground.square for ground in land if ground.site == "mine" or ground.terrain == "mountain"]
    plots = [g.square for g in land if g.terrain == "plain" and 0 < distance(g.square, rival) <= 1 + bool(g.site)]
    towns = [city.square for city in council.hostile if not city.capital and distance(city.square, rival) <= 4]
    squares = dict.fromkeys([*mines, *towns, *plots])
    return [rival, *sorted(squares, key=lambda s: (-min(council.age(s), 6) * (1 + (s in mines)), xy(s)))]


def scout(council: Council) -> None:
    rival, ground = council.rivals[0].square, council.state.ground
    scouts = [unit for unit in council.idle(SCOUT) if not unit.moved]
    spy = next((unit for unit in scouts if unit.square == rival), None)
    for unit in [unit for unit in scouts if unit is not spy and _is_unguarded(council, unit.square)]:
        if council.attempt(orders.Attack(each([unit]))):
            scouts.remove(unit)
    watched = {bound_for(unit) for unit in council.side.units.values()}
    empty = [city.square for city in council.hostile if _is_empty(council, city.square) and not council.traps(city)]
    goals = [square for square in sights(council) if square not in watched and ground(square).terrain != "mountain"]
    for unit in [unit for unit in scouts if unit is not spy][:SENT_A_TURN]:
        move = council.profile(unit).move
        if town := next((square for square in empty if distance(square, unit.square) <= 2 * move), None):
            empty.remove(town)
            council.attempt(orders.Assault(each([unit]), town))
        elif goals:
            council.attempt(orders.Move(each([unit]), goals.pop(0), hide=True))


def _is_unguarded(council: Council, square: Square) -> bool:
    return square in council.contacts and not armed(council.enemies(square))


def _is_empty(council: Council, square: Square) -> bool:
    city = council.glimpses[square].city
    deserted = city is not None and city.owner not in council.state.living
    fresh = council.age(square) < (NEVER if deserted else 2)
    return fresh and city is not None and not any(city.walls) and not armed(council.enemies(square))
