"""The bot's armies on foot. They clear its own land first, and march on a capital once they can take it."""

from collections.abc import Sequence
from itertools import count

from pbem.games.lshtg import orders
from pbem.games.lshtg.board import Square, distance
from pbem.games.lshtg.bot import storming
from pbem.games.lshtg.bot.council import ALARM, RESERVE, STANDING, Council, bound_for
from pbem.games.lshtg.bot.forecast import armed, forecast
from pbem.games.lshtg.orders import Pick
from pbem.games.lshtg.pieces import City, Unit
from pbem.games.lshtg.rules import naming
from pbem.games.lshtg.rules.stacks import grouped

CAUTION = 1.3
# The Reserve marches when it is this large, and could breach the walls in this many turns.
MUSTERED, LONGEST_SIEGE = 20, 6
SMALLEST_SALLY = 3


def campaign(council: Council) -> None:
    armies = grouped(council.units(lambda u: u.army and u.army not in STANDING), lambda unit: unit.army)
    camps: dict[Square, str] = {}
    for name, members in armies.items():
        if (senior := camps.setdefault(naming.main_body(members), name)) != name:
            council.attempt(orders.Army((Pick(name),), senior))
    for camp, name in camps.items():
        _lead(council, name, camp)
    _muster(council)


def _muster(council: Council) -> None:
    home, camp = council.home, council.camp
    reserve = [unit for unit in council.side.at(camp) if unit.army == RESERVE]
    if len(reserve) < SMALLEST_SALLY:
        return
    threats = (armed(council.enemies(square)) for square in council.contacts if distance(square, home) <= ALARM)
    marching = _is_fit(council, reserve, council.rivals[0]) and 2 * sum(threats) < len(reserve)
    if marching or _errand(council, reserve, camp) not in (None, camp):
        name = next(name for number in count(council.round) if not council.side.called(name := f"Army{number}"))
        if council.attempt(orders.Army((Pick(RESERVE, at=camp),), name)):
            _lead(council, name, camp)


def _is_fit(council: Council, units: Sequence[Unit], city: City) -> bool:
    return len(units) >= MUSTERED and storming.can_breach(council, units, city, LONGEST_SIEGE)


def _lead(council: Council, name: str, camp: Square) -> None:
    members, who = council.side.called(name), (Pick(name),)
    rival = council.rivals[0]
    marching = _is_fit(council, members, rival) or distance(camp, council.home) > ALARM
    errand = _errand(council, members, camp)
    if marching and errand and distance(errand, rival.square) > max(1, distance(camp, rival.square) - 1):
        errand = None
    near = distance(camp, rival.square) <= 1
    if near and storming.can_take(council, members, rival):
        if council.attempt(orders.Move(who, rival.square)) and council.side.called(name)[0].square == rival.square:
            storming.storm(council, Pick(name), members, rival)
    elif errand and any(city.square == errand for city in council.hostile):
        council.attempt(orders.Assault(who, errand))
    elif errand:
        council.attempt(orders.Attack(who) if errand == camp else orders.Move(who, errand))
    elif not marching:
        council.attempt(orders.Halt(who), orders.Army(who, RESERVE))
    else:
        # It waits Outside for more to come, and meanwhile works at the walls.
        if not all(bound_for(unit) == rival.square for unit in members):
            council.attempt(orders.Move(who, rival.square))
        if camp == rival.square:
            council.attempt(orders.Attack(who, camp, "walls"))


def _errand(council: Council, units: Sequence[Unit], camp: Square) -> Square | None:
    """An open town or an invader, a step away at most, that they would beat at little cost."""
    towns = [city.square for city in council.hostile if not (city.capital or any(city.walls) or council.traps(city))]
    invaders = [s for s in council.contacts if council.is_ours(s) and armed(council.enemies(s)) >= SMALLEST_SALLY]
    near = (square for square in (*towns, *invaders) if distance(square, camp) <= 1)
    for square in sorted(near, key=lambda square: distance(square, camp)):
        if forecast(council.force(units), council.enemies(square), first=False, caution=CAUTION).is_cheap:
            return square
    return None
