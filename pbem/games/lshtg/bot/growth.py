"""The hard bot's economy. A city makes only so much a turn, so it buys all the cities that its miners can pay for."""

from pbem.games.lshtg.bot import building
from pbem.games.lshtg.bot.turn_plan import WARDENS, TurnPlan
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import distance
from pbem.games.lshtg.rules import cities

CITIES = 20
# It lays Traps once it has this many cities, since a flock gives no warning.
TRAPS_FROM = 5


def lay_traps(turn_plan: TurnPlan) -> None:
    capital = turn_plan.cities[0]
    if len(turn_plan.cities) >= TRAPS_FROM and building.TRAPS not in capital.enhancements:
        turn_plan.attempt(orders.Buy(capital.name, (building.TRAPS,)))


def expand(turn_plan: TurnPlan) -> None:
    """Builders go first, since they halve the price. Each may found a city where it stands, and another a step on."""
    price = cities.level_cost(turn_plan.data, [cities.no_walls(turn_plan.data).name])
    near = turn_plan.units(lambda unit: distance(unit.square, turn_plan.home) <= building.REACH and not unit.aloft)
    builders = [unit for unit in near if turn_plan.profile(unit).builder]
    others = [unit for unit in near if not (unit.task or unit.army == WARDENS or turn_plan.profile(unit).builder)]
    others.sort(key=lambda unit: (bool(unit.army), -turn_plan.profile(unit).move))
    for settler in [*builders, *builders, *others[:2]]:
        saving = turn_plan.profile(settler).builder
        due = price * (100 - saving) // 100 + price // 2 * bool(builders and not saving)
        if len(turn_plan.cities) < CITIES and building.spare_coin(turn_plan) >= due:
            building.settle(turn_plan, turn_plan.side.units[settler.number])
    if len(turn_plan.cities) >= CITIES and building.spare_coin(turn_plan) > building.SURPLUS:
        turn_plan.attempt(orders.Upgrade(min(turn_plan.cities, key=lambda city: city.level).name))
