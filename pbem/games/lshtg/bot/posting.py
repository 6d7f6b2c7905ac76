"""Which army each of the bot's units belongs in, and who keeps its cities and mines."""

from collections import Counter

from pbem.games.lshtg import orders
from pbem.games.lshtg.board import distance
from pbem.games.lshtg.bot.council import (
    FLOCK,
    HEXER,
    MOUNT,
    RESERVE,
    RIDERS,
    SCOUT,
    WARDENS,
    Council,
    bound_for,
    each,
)
from pbem.games.lshtg.pieces import Unit
from pbem.games.lshtg.rules.stacks import by_square, grouped
from pbem.games.lshtg.wording import is_hero

# Those with this Range do most good from a Garrison.
LONG_RANGE = 5
CAPITAL_HEXERS, WARDED_TOWNS = 2, 1
# The hero leaves the mines to lead a Reserve of this size.
COMMAND = 8


def is_staff(council: Council, unit: Unit) -> bool:
    own = council.profile(unit)
    return own.range >= LONG_RANGE and bool(own.schools) and "Blaster" not in own.schools


def _army_for(council: Council, unit: Unit) -> str:
    own = council.profile(unit)
    if own.unarmed or not own.move or unit.kind == SCOUT or is_staff(council, unit):
        return ""
    if own.flies:
        return FLOCK
    if unit.kind == MOUNT:
        return RIDERS
    return RESERVE if unit.army in ("", FLOCK) else unit.army


def enrol(council: Council) -> None:
    """The lucky roll puts casters among Ravens, and Crafters among soldiers."""
    strays = council.units(lambda unit: not unit.carrier and unit.army != _army_for(council, unit))
    for army, units in grouped(strays, lambda unit: _army_for(council, unit)).items():
        joining = [unit for unit in units if unit.task and unit.army]
        council.attempt(orders.Army(each(units), army or None), *[orders.Halt(each(joining))] * bool(joining))


def post_wardens(council: Council) -> None:
    """Any one armed unit keeps Scouts off a mine's crew, and a Hexer's blast halves a flock."""
    crews = Counter(unit.task.goal for unit in council.side.units.values() if unit.task and unit.task.kind == "work")
    mines = [square for square, crew in crews.most_common(3) if crew > 2 and council.state.ground(square).site]
    front = council.rivals[0].square
    towns = sorted((city.square for city in council.cities[1:]), key=lambda square: distance(square, front))
    posts = [*mines, *[council.home] * CAPITAL_HEXERS, *towns[:WARDED_TOWNS]]
    commanding = len(council.side.called(RESERVE)) >= COMMAND
    relieved = []
    for warden in council.side.called(WARDENS):
        if bound_for(warden) in posts and not (commanding and is_hero(council.data, warden)):
            posts.remove(bound_for(warden))
        else:
            relieved.append(warden)
    if relieved:
        council.attempt(orders.Army(each(relieved), RESERVE), orders.Halt(each(relieved)))
    for post in posts:
        free = [unit for unit in council.side.called(RESERVE) if not (commanding and is_hero(council.data, unit))]
        if fit := [unit for unit in free if post in mines or unit.kind == HEXER]:
            who = each([min(fit, key=lambda unit: (-council.profile(unit).block, distance(unit.square, post)))])
            council.attempt(orders.Army(who, WARDENS), orders.Move(who, post))


def fetch_item(council: Council) -> None:
    """Before there are miners to guard, a quick hero has time for the nearest cache."""
    for hero in council.units(lambda unit: is_hero(council.data, unit) and unit.army == RESERVE and not unit.task):
        caches = [ground.square for ground in council.state.grounds.values() if ground.cache or ground.items]
        near = [square for square in caches if distance(square, hero.square) <= council.profile(hero).move]
        if safe := [square for square in near if square not in council.contacts and council.is_ours(square)]:
            council.attempt(orders.Move(each([hero]), safe[0]))


def shelter(council: Council) -> None:
    """Whoever has nothing else to do waits in a Garrison, where they fire first."""
    if away := [unit for unit in council.side.called(RESERVE) if not unit.task and unit.square != council.camp]:
        council.attempt(orders.Move(each(away), council.camp))
    _spread_staff(council)
    waiting = council.units(lambda u: not u.task and (u.army in (RESERVE, RIDERS, WARDENS) or is_staff(council, u)))
    ours = {city.square for city in council.cities}
    for outside in by_square(unit for unit in waiting if unit.square in ours and unit.section != "garrison"):
        council.attempt(orders.Enter(each(outside), "garrison"))


def _spread_staff(council: Council) -> None:
    """They reach as far from one city as from another, and each keeps its own from falling to a Scout."""
    staff = council.units(lambda unit: is_staff(council, unit))
    posted = Counter(map(bound_for, staff))
    squares = [city.square for city in council.cities]
    for unit in (unit for unit in staff if not (unit.task or unit.moved or unit.scrying)):
        post = min(squares, key=lambda square: (posted[square], distance(square, unit.square)))
        if unit.square not in squares or posted[unit.square] > posted[post] + 1:
            posted.update({post: 1, unit.square: -1})
            council.attempt(orders.Move(each([unit]), post))
