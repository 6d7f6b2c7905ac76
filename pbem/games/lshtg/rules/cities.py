"""Founding, raising, enhancing and repairing cities."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Order, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import IMPASSABLE, Ground, Square
from pbem.games.lshtg.model.figures import Data, Enhancement
from pbem.games.lshtg.model.labels import coin, is_hero
from pbem.games.lshtg.model.pieces import GARRISON_HP, WALL_HP, City
from pbem.games.lshtg.model.state import State, is_balanced
from pbem.games.lshtg.rules import naming, sight
from pbem.games.lshtg.rules.draft import Draft

LEVEL_COST = 10_000
HIGHEST_LEVEL = 5
WALLS = "Walls"


def no_walls(data: Data) -> Enhancement:
    return next(enhancement for enhancement in data.enhancements if enhancement.unwalled)


def level_cost(data: Data, enhancements: Iterable[str]) -> int:
    return LEVEL_COST + sum(e.cost for e in map(data.enhancement.__getitem__, enhancements) if e.per_level)


def worth(data: Data, city: City) -> int:
    extras = sum(e.cost for e in map(data.enhancement.__getitem__, city.enhancements) if not e.per_level)
    return city.level * level_cost(data, city.enhancements) + extras


def stolen(draft: Draft, seat: Seat, city: City) -> int:
    """The percentage of its coin and its work that a city loses. The hidden steal nothing: it would give them away."""
    return max((draft.profile(thief).steals for thief in sight.enemies(draft.state, seat, city.square)), default=0)


def spend(draft: Draft, seat: Seat, price: Fraction | int, what: str, cheaper: Order | None = None) -> None:
    if price > (purse := draft.state.sides[seat].coin):
        raise IllegalOrder("coin.short", f"{what} costs {coin(price)} coin, and you have {coin(purse)}.", cheaper)
    draft.earn(seat, -price, what)


def _net(draft: Draft, seat: Seat, square: Square, price: int, *, masonry: bool = False) -> Fraction:
    """Rough ground makes masonry dearer, and a builder in the square makes everything cheaper."""
    rough = masonry and draft.state.ground(square).terrain in ("hill", "forest", "valley")
    saving = max((draft.profile(unit).builder for unit in draft.state.sides[seat].at(square)), default=0)
    return Fraction(price * (100 + draft.data.settings.rough_ground * rough) * (100 - saving), 100 * 100)


def unfit(ground: Ground, city: City | None) -> str | None:
    """Why no city can be founded on a square."""
    obstacles = {
        f"it is {ground.terrain}": ground.terrain in IMPASSABLE,
        "a city stands there": city,
        f"it has a worksite, the {ground.site}": ground.site,
    }
    return next((why for why, applies in obstacles.items() if applies), None)


def is_contested(state: State, seat: Seat, square: Square) -> bool:
    """Under the balanced rules, enemies keep a city from being founded."""
    return is_balanced(state.setup) and bool(sight.enemies(state, seat, square))


def _first_enhancements(draft: Draft, order: orders.Found) -> list[Enhancement]:
    is_wet = draft.state.ground(order.at).terrain == "water"
    return [
        *[no_walls(draft.data)] * (not order.walls),
        *(e for e in draft.data.enhancements if e.needs_water and is_wet),
    ]


def founding_price(draft: Draft, seat: Seat, order: orders.Found) -> Fraction:
    enhancements = _first_enhancements(draft, order)
    levels = order.level * level_cost(draft.data, (e.name for e in enhancements))
    swamp = sum(e.cost for e in enhancements if e.needs_water)
    return _net(draft, seat, order.at, levels, masonry=True) + _net(draft, seat, order.at, swamp)


def found(draft: Draft, seat: Seat, order: orders.Found) -> None:
    state, data, later = draft.state, draft.data, replace(order, waits=True)
    square, name = naming.on_map(state, order.at), naming.claim(state, seat, order.name)
    if square not in state.sides[seat].posts:
        reason = f"A city is founded where you have a unit, and you have none at {square}."
        is_awaited = any(unit.task and unit.task.goal == square for unit in state.sides[seat].units.values())
        raise IllegalOrder("found.absent", reason, later if is_awaited else None)
    ground = state.ground(square)
    if why := unfit(ground, state.cities.get(square)) or "there are enemies there" * is_contested(state, seat, square):
        error = IllegalOrder("found.barred", f"No city can be founded at {square}: {why}.")
        raise error if ground.site or ground.terrain in IMPASSABLE else draft.doubt(error)
    cheaper = replace(order, level=1, walls=False)
    affordable = cheaper != order and state.sides[seat].coin >= LEVEL_COST + no_walls(data).cost
    spend(draft, seat, founding_price(draft, seat, order), f"Founding {name}", cheaper if affordable else later)
    enhancements = tuple(e.name for e in _first_enhancements(draft, order))
    draft.set_city(
        City(square, name, seat, order.level, (WALL_HP,) * order.level * order.walls, enhancements=enhancements)
    )
    for witness in sight.witnesses(state, square):
        draft.tell(witness, "founded", square, name, state.setup.names[seat])


def _at_peace(draft: Draft, seat: Seat, city: City, what: str) -> None:
    if sight.enemies(draft.state, seat, city.square):
        raise draft.doubt(IllegalOrder("city.besieged", f"{what} while enemies are in sight at {city.name}."))


def upgrade(draft: Draft, seat: Seat, order: orders.Upgrade) -> None:
    city = naming.city(draft.state, seat, order.city, order)
    if city.level == HIGHEST_LEVEL:
        raise IllegalOrder("city.highest", f"{city.name} is at level {HIGHEST_LEVEL}, the highest.")
    if city.walls:
        _at_peace(draft, seat, city, "No wall can be raised")
    price = _net(draft, seat, city.square, level_cost(draft.data, city.enhancements), masonry=True)
    spend(draft, seat, price, f"Raising {city.name} to level {city.level + 1}")
    draft.set_city(replace(city, level=city.level + 1, walls=(WALL_HP, *city.walls) if city.walls else ()))


def buy(draft: Draft, seat: Seat, order: orders.Buy) -> None:
    for name in order.what:
        city = naming.city(draft.state, seat, order.city, order)
        if name == WALLS:
            _raise_walls(draft, seat, city)
            continue
        enhancement = draft.data.enhancement[name]
        if name in city.enhancements:
            raise IllegalOrder("buy.again", f"{city.name} already has {name}.")
        if why := unmet(draft.state, seat, city, enhancement):
            raise IllegalOrder("buy.unmet", f"{name} {why}.")
        price = enhancement.cost * (city.level if enhancement.per_level else 1)
        spend(draft, seat, _net(draft, seat, city.square, price), f"Buying {name} for {city.name}")
        draft.set_city(replace(city, enhancements=(*city.enhancements, name)))


def unmet(state: State, seat: Seat, city: City, enhancement: Enhancement) -> str | None:
    side, data = state.sides[seat], state.data
    if enhancement.unwalled:
        return 'is chosen when a city is founded, with the words "no walls"'
    if enhancement.wall_attack and not city.walls:
        return "needs a city with walls"
    if race := enhancement.needs_race:
        kinds = {*side.unlocked, *(unit.kind for unit in side.units.values())}
        if not any(race in data.unit[kind].races for kind in kinds):
            return f"needs a unit of the {race} race, owned or unlocked"
    if (hero := enhancement.needs_hero) and not any(u.kind == hero and is_hero(data, u) for u in side.units.values()):
        return f"needs {hero}, alive and on your side"
    reach = enhancement.needs_water
    if reach and "water" not in map(state.board.terrain, state.board.around(city.square, reach)):
        return f"needs water within {reach} squares"
    return None


def _raise_walls(draft: Draft, seat: Seat, city: City) -> None:
    if city.walls:
        raise IllegalOrder("buy.again", f"{city.name} already has walls.", orders.Repair(city.name))
    _at_peace(draft, seat, city, "No wall can be raised")
    lack = no_walls(draft.data)
    spend(
        draft,
        seat,
        _net(draft, seat, city.square, -lack.cost * city.level, masonry=True),
        f"Buying walls for {city.name}",
    )
    enhancements = tuple(name for name in city.enhancements if name != lack.name)
    draft.set_city(replace(city, walls=(WALL_HP,) * city.level, enhancements=enhancements))


def repair(draft: Draft, seat: Seat, order: orders.Repair) -> None:
    """As much as the purse allows, from the Garrison outwards."""
    city = naming.city(draft.state, seat, order.city, order)
    missing = [GARRISON_HP - city.garrison, *(WALL_HP - hp for hp in reversed(city.walls))]
    if not any(missing):
        raise IllegalOrder("repair.whole", f"Nothing in {city.name} is damaged.")
    _at_peace(draft, seat, city, "Nothing can be repaired")
    rate = _net(draft, seat, city.square, draft.data.settings.repair_cost)
    left = max(1, min(sum(missing), draft.state.sides[seat].coin // rate))
    spend(draft, seat, left * rate, f"Repairing {left:,} HP in {city.name}")
    for index, gap in enumerate(missing):
        missing[index], left = max(0, gap - left), max(0, left - gap)
    walls = tuple(WALL_HP - gap for gap in reversed(missing[1:]))
    draft.set_city(replace(city, garrison=GARRISON_HP - missing[0], walls=walls))
