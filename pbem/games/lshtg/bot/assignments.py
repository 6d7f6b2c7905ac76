"""Which army each of the bot's units belongs in, and who keeps its cities and mines."""

from collections import Counter

from pbem.games.lshtg.bot.turn_plan import (
    FLOCK,
    HEXER,
    MOUNT,
    RESERVE,
    RIDERS,
    SCOUT,
    WARDENS,
    TurnPlan,
    bound_for,
    each,
)
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import distance
from pbem.games.lshtg.model.labels import is_hero
from pbem.games.lshtg.model.pieces import Unit
from pbem.games.lshtg.rules.stacks import by_square, grouped

# Those with this Range do most good from a Garrison.
LONG_RANGE = 5
CAPITAL_HEXERS, WARDED_TOWNS = 2, 1
# The hero leaves the mines to lead a Reserve of this size.
COMMAND = 8


def is_staff(turn_plan: TurnPlan, unit: Unit) -> bool:
    own = turn_plan.profile(unit)
    return own.range >= LONG_RANGE and bool(own.schools) and "Blaster" not in own.schools


def _army_for(turn_plan: TurnPlan, unit: Unit) -> str:
    own = turn_plan.profile(unit)
    if own.unarmed or not own.move or unit.kind == SCOUT or is_staff(turn_plan, unit):
        return ""
    if own.flies:
        return FLOCK
    if unit.kind == MOUNT:
        return RIDERS
    return RESERVE if unit.army in ("", FLOCK) else unit.army


def enrol(turn_plan: TurnPlan) -> None:
    """The lucky roll puts casters among Ravens, and Crafters among soldiers."""
    strays = turn_plan.units(lambda unit: not unit.carrier and unit.army != _army_for(turn_plan, unit))
    for army, units in grouped(strays, lambda unit: _army_for(turn_plan, unit)).items():
        joining = [unit for unit in units if unit.task and unit.army]
        turn_plan.attempt(orders.Army(each(units), army or None), *[orders.Halt(each(joining))] * bool(joining))


def post_wardens(turn_plan: TurnPlan) -> None:
    """Any one armed unit keeps Scouts off a mine's crew, and a Hexer's blast halves a flock."""
    crews = Counter(unit.task.goal for unit in turn_plan.side.units.values() if unit.task and unit.task.kind == "work")
    mines = [square for square, crew in crews.most_common(3) if crew > 2 and turn_plan.state.ground(square).site]
    front = turn_plan.rivals[0].square
    towns = sorted((city.square for city in turn_plan.cities[1:]), key=lambda square: distance(square, front))
    posts = [*mines, *[turn_plan.home] * CAPITAL_HEXERS, *towns[:WARDED_TOWNS]]
    commanding = len(turn_plan.side.called(RESERVE)) >= COMMAND
    relieved = []
    for warden in turn_plan.side.called(WARDENS):
        if bound_for(warden) in posts and not (commanding and is_hero(turn_plan.data, warden)):
            posts.remove(bound_for(warden))
        else:
            relieved.append(warden)
    if relieved:
        turn_plan.attempt(orders.Army(each(relieved), RESERVE), orders.Halt(each(relieved)))
    for post in posts:
        free = [unit for unit in turn_plan.side.called(RESERVE) if not (commanding and is_hero(turn_plan.data, unit))]
        if fit := [unit for unit in free if post in mines or unit.kind == HEXER]:
            who = each([min(fit, key=lambda unit: (-turn_plan.profile(unit).block, distance(unit.square, post)))])
            turn_plan.attempt(orders.Army(who, WARDENS), orders.Move(who, post))


def fetch_item(turn_plan: TurnPlan) -> None:
    """Before there are miners to guard, a quick hero has time for the nearest cache."""
    for hero in turn_plan.units(lambda unit: is_hero(turn_plan.data, unit) and unit.army == RESERVE and not unit.task):
        caches = [ground.square for ground in turn_plan.state.grounds.values() if ground.cache or ground.items]
        near = [square for square in caches if distance(square, hero.square) <= turn_plan.profile(hero).move]
        if safe := [square for square in near if square not in turn_plan.contacts and turn_plan.is_ours(square)]:
            turn_plan.attempt(orders.Move(each([hero]), safe[0]))


def shelter(turn_plan: TurnPlan) -> None:
    """Whoever has nothing else to do waits in a Garrison, where they fire first."""
    if away := [unit for unit in turn_plan.side.called(RESERVE) if not unit.task and unit.square != turn_plan.camp]:
        turn_plan.attempt(orders.Move(each(away), turn_plan.camp))
    _spread_staff(turn_plan)
    waiting = turn_plan.units(lambda u: not u.task and (u.army in (RESERVE, RIDERS, WARDENS) or is_staff(turn_plan, u)))
    ours = {city.square for city in turn_plan.cities}
    for outside in by_square(unit for unit in waiting if unit.square in ours and unit.section != "garrison"):
        turn_plan.attempt(orders.Enter(each(outside), "garrison"))


def _spread_staff(turn_plan: TurnPlan) -> None:
    """They reach as far from one city as from another, and each keeps its own from falling to a Scout."""
    staff = turn_plan.units(lambda unit: is_staff(turn_plan, unit))
    posted = Counter(map(bound_for, staff))
    squares = [city.square for city in turn_plan.cities]
    for unit in (unit for unit in staff if not (unit.task or unit.moved or unit.scrying)):
        post = min(squares, key=lambda square: (posted[square], distance(square, unit.square)))
        if unit.square not in squares or posted[unit.square] > posted[post] + 1:
            posted.update({post: 1, unit.square: -1})
            turn_plan.attempt(orders.Move(each([unit]), post))
