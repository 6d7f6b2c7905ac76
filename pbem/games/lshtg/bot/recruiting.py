"""What each of the bot's cities produces, and where its recruits go."""

from collections import Counter

from pbem.engine import Order
from pbem.games.lshtg.bot import building, workers
from pbem.games.lshtg.bot.turn_plan import FLIER, FLOCK, HEXER, MOUNT, RESERVE, SCOUT, SOLDIER, WORKER, TurnPlan
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import distance
from pbem.games.lshtg.model.pieces import Batch, City
from pbem.games.lshtg.rules import production

# What the second city produces, then the third, and so on round again.
ROTA = (FLIER, FLIER, HEXER, MOUNT, FLIER, FLIER, SOLDIER, FLIER)
# With this many of a type, its town makes Warriors instead.
ENOUGH = {MOUNT: 4, HEXER: 4}
SCOUTS = 2
WORKERS_A_TURN, SCOUTS_A_TURN = 10, 5


def produce(turn_plan: TurnPlan) -> None:
    units = Counter(unit.kind for unit in turn_plan.side.units.values())
    short = sum(workers.vacancies(turn_plan).values()) - len(turn_plan.idle(WORKER))
    rich = turn_plan.side.coin > building.SURPLUS and units[WORKER] >= turn_plan.style.miners // 2
    crews = 0 if rich else min(turn_plan.style.hiring_cities, (short + 6) // WORKERS_A_TURN)
    errands = [Batch(WORKER, WORKERS_A_TURN)] * crews
    if not turn_plan.style.is_easy and units[SCOUT] < SCOUTS and turn_plan.round > 2 and turn_plan.round % 4 == 3:
        errands.insert(0, Batch(SCOUT, SCOUTS_A_TURN))
    for city, kind in _trades(turn_plan, units):
        is_free = city.capital or kind == SOLDIER or crews > 1
        if errands and is_free and city.square not in turn_plan.contacts:
            turn_plan.attempt(orders.Queue(city.name, (errands.pop(0),)))
            army = None
        else:
            if not _take_up(turn_plan, city, kind):
                _take_up(turn_plan, city, kind := SOLDIER)
            army = {FLIER: FLOCK, MOUNT: None}.get(kind, RESERVE)
        if city.works.army != (army or "") or city.works.rally:
            turn_plan.attempt(orders.Rally(city.name, army))


def _trades(turn_plan: TurnPlan, units: Counter[str]) -> list[tuple[City, str]]:
    """A town keeps a trade that it has the buildings for, and the rest fill the gaps in the rota."""
    nearest = sorted(turn_plan.cities, key=lambda city: distance(city.square, turn_plan.home))
    capital, *towns = nearest[: turn_plan.style.working_cities]
    enough = ENOUGH | {FLIER: turn_plan.style.fliers}
    rota = [SOLDIER if kind in enough and units[kind] >= enough[kind] else kind for kind in ROTA]
    if not any(map(turn_plan.traps, turn_plan.rivals)):
        rota = [FLIER if kind == MOUNT else kind for kind in rota]
    rota = [SOLDIER] if turn_plan.style.is_easy else rota
    wanted = [rota[index % len(rota)] for index in range(len(towns))]
    trades: dict[str, str] = {}
    for kind in sorted(wanted, key=lambda kind: -len(production.requirements(turn_plan.data, kind))):
        town = min(
            (town for town in towns if town.name not in trades), key=lambda town: _fitness(turn_plan, town, kind)
        )
        trades[town.name] = kind
    return [(capital, SOLDIER), *((town, trades[town.name]) for town in towns)]


def _fitness(turn_plan: TurnPlan, town: City, kind: str) -> tuple[int, bool]:
    return len(_lacking(turn_plan, town, kind)), town.works.cycle != (Batch(kind),)


def _lacking(turn_plan: TurnPlan, city: City, kind: str) -> tuple[str, ...]:
    return tuple(need for need in production.requirements(turn_plan.data, kind) if need not in city.enhancements)


def _take_up(turn_plan: TurnPlan, city: City, kind: str) -> bool:
    """Unlock, buy and queue whatever it takes, if all of that can be paid for."""
    if city.works.cycle == (Batch(kind),):
        return True
    steps, price = list[Order](), 0
    if kind not in turn_plan.side.unlocked:
        steps.append(orders.Unlock((kind,)))
        price += turn_plan.data.unit[kind].unlock
    if lacking := _lacking(turn_plan, city, kind):
        steps.append(orders.Buy(city.name, lacking))
        price += sum(turn_plan.data.enhancement[need].cost for need in lacking)
    affordable = not price or price <= building.spare_coin(turn_plan)
    return affordable and turn_plan.attempt(*steps, orders.Queue(city.name, (Batch(kind),), repeat=True))
