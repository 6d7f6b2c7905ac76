"""The bot's armies on foot. They clear its own land first, and march on a capital once they can take it."""

from collections.abc import Sequence
from itertools import count

from pbem.games.lshtg.bot import sieges
from pbem.games.lshtg.bot.forecast import armed, forecast
from pbem.games.lshtg.bot.turn_plan import ALARM, RESERVE, STANDING, TurnPlan, bound_for
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.model.pieces import City, Unit
from pbem.games.lshtg.rules import naming
from pbem.games.lshtg.rules.stacks import grouped

CAUTION = 1.3
# The Reserve marches when it is this large, and could breach the walls in this many turns.
MUSTERED, LONGEST_SIEGE = 20, 6
SMALLEST_SALLY = 3


def campaign(turn_plan: TurnPlan) -> None:
    armies = grouped(turn_plan.units(lambda u: u.army and u.army not in STANDING), lambda unit: unit.army)
    camps: dict[Square, str] = {}
    for name, members in armies.items():
        if (senior := camps.setdefault(naming.main_body(members), name)) != name:
            turn_plan.attempt(orders.Army((Pick(name),), senior))
    for camp, name in camps.items():
        _lead(turn_plan, name, camp)
    _muster(turn_plan)


def _muster(turn_plan: TurnPlan) -> None:
    home, camp = turn_plan.home, turn_plan.camp
    reserve = [unit for unit in turn_plan.side.at(camp) if unit.army == RESERVE]
    if len(reserve) < SMALLEST_SALLY:
        return
    threats = (armed(turn_plan.enemies(square)) for square in turn_plan.contacts if distance(square, home) <= ALARM)
    marching = _is_fit(turn_plan, reserve, turn_plan.rivals[0]) and 2 * sum(threats) < len(reserve)
    if marching or _errand(turn_plan, reserve, camp) not in (None, camp):
        name = next(name for number in count(turn_plan.round) if not turn_plan.side.called(name := f"Army{number}"))
        if turn_plan.attempt(orders.Army((Pick(RESERVE, at=camp),), name)):
            _lead(turn_plan, name, camp)


def _is_fit(turn_plan: TurnPlan, units: Sequence[Unit], city: City) -> bool:
    return len(units) >= MUSTERED and sieges.can_breach(turn_plan, units, city, LONGEST_SIEGE)


def _lead(turn_plan: TurnPlan, name: str, camp: Square) -> None:
    members, who = turn_plan.side.called(name), (Pick(name),)
    rival = turn_plan.rivals[0]
    marching = _is_fit(turn_plan, members, rival) or distance(camp, turn_plan.home) > ALARM
    errand = _errand(turn_plan, members, camp)
    if marching and errand and distance(errand, rival.square) > max(1, distance(camp, rival.square) - 1):
        errand = None
    near = distance(camp, rival.square) <= 1
    if near and sieges.can_take(turn_plan, members, rival):
        if turn_plan.attempt(orders.Move(who, rival.square)) and turn_plan.side.called(name)[0].square == rival.square:
            sieges.storm(turn_plan, Pick(name), members, rival)
    elif errand and any(city.square == errand for city in turn_plan.hostile):
        turn_plan.attempt(orders.Assault(who, errand))
    elif errand:
        turn_plan.attempt(orders.Attack(who) if errand == camp else orders.Move(who, errand))
    elif not marching:
        turn_plan.attempt(orders.Halt(who), orders.Army(who, RESERVE))
    else:
        # It waits Outside for more to come, and meanwhile works at the walls.
        if not all(bound_for(unit) == rival.square for unit in members):
            turn_plan.attempt(orders.Move(who, rival.square))
        if camp == rival.square:
            turn_plan.attempt(orders.Attack(who, camp, "walls"))


def _errand(turn_plan: TurnPlan, units: Sequence[Unit], camp: Square) -> Square | None:
    """An open town or an invader, a step away at most, that they would beat at little cost."""
    towns = [
        city.square for city in turn_plan.hostile if not (city.capital or any(city.walls) or turn_plan.traps(city))
    ]
    invaders = [s for s in turn_plan.contacts if turn_plan.is_ours(s) and armed(turn_plan.enemies(s)) >= SMALLEST_SALLY]
    near = (square for square in (*towns, *invaders) if distance(square, camp) <= 1)
    for square in sorted(near, key=lambda square: distance(square, camp)):
        if forecast(turn_plan.force(units), turn_plan.enemies(square), first=False, caution=CAUTION).is_cheap:
            return square
    return None
