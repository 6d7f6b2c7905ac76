"""What each of the bot's cities produces, and where its recruits go."""

from collections import Counter

from pbem.engine import Order
from pbem.games.lshtg import orders
from pbem.games.lshtg.board import distance
from pbem.games.lshtg.bot import building, labour
from pbem.games.lshtg.bot.council import FLIER, FLOCK, HEXER, MOUNT, RESERVE, SCOUT, SOLDIER, WORKER, Council
from pbem.games.lshtg.pieces import Batch, City
from pbem.games.lshtg.rules import production

# What the second city produces, then the third, and so on round again.
ROTA = (FLIER, FLIER, HEXER, MOUNT, FLIER, FLIER, SOLDIER, FLIER)
# With this many of a type, its town makes Warriors instead.
ENOUGH = {MOUNT: 4, HEXER: 4, FLIER: 180}
SCOUTS = 2
# So many cities, those nearest home, are given work. Recruits from further off come too late.
WORKING = 12
WORKERS_A_TURN, SCOUTS_A_TURN = 10, 5


def produce(council: Council) -> None:
    units = Counter(unit.kind for unit in council.side.units.values())
    short = sum(labour.vacancies(council).values()) - len(council.idle(WORKER))
    rich = council.side.coin > building.SURPLUS and units[WORKER] >= labour.MINERS // 2
    errands = [Batch(WORKER, WORKERS_A_TURN)] * (short >= 4 and not rich)
    if units[SCOUT] < SCOUTS and council.round > 2 and council.round % 4 == 3:
        errands.insert(0, Batch(SCOUT, SCOUTS_A_TURN))
    for city, kind in _trades(council, units):
        if errands and (city.capital or kind == SOLDIER) and city.square not in council.contacts:
            council.attempt(orders.Queue(city.name, (errands.pop(0),)))
            army = None
        else:
            if not _take_up(council, city, kind):
                _take_up(council, city, kind := SOLDIER)
            army = {FLIER: FLOCK, MOUNT: None}.get(kind, RESERVE)
        if city.works.army != (army or "") or city.works.rally:
            council.attempt(orders.Rally(city.name, army))


def _trades(council: Council, units: Counter[str]) -> list[tuple[City, str]]:
    """A town keeps a trade that it has the buildings for, and the rest fill the gaps in the rota."""
    capital, *towns = sorted(council.cities, key=lambda city: distance(city.square, council.home))[:WORKING]
    rota = [SOLDIER if kind in ENOUGH and units[kind] >= ENOUGH[kind] else kind for kind in ROTA]
    if not any(map(council.traps, council.rivals)):
        rota = [FLIER if kind == MOUNT else kind for kind in rota]
    wanted = [rota[index % len(rota)] for index in range(len(towns))]
    trades: dict[str, str] = {}
    for kind in sorted(wanted, key=lambda kind: -len(production.requirements(council.data, kind))):
        town = min((town for town in towns if town.name not in trades), key=lambda town: _fitness(council, town, kind))
        trades[town.name] = kind
    return [(capital, SOLDIER), *((town, trades[town.name]) for town in towns)]


def _fitness(council: Council, town: City, kind: str) -> tuple[int, bool]:
    return len(_lacking(council, town, kind)), town.works.cycle != (Batch(kind),)


def _lacking(council: Council, city: City, kind: str) -> tuple[str, ...]:
    return tuple(need for need in production.requirements(council.data, kind) if need not in city.enhancements)


def _take_up(council: Council, city: City, kind: str) -> bool:
    """Unlock, buy and queue whatever it takes, if all of that can be paid for."""
    if city.works.cycle == (Batch(kind),):
        return True
    steps, price = list[Order](), 0
    if kind not in council.side.unlocked:
        steps.append(orders.Unlock((kind,)))
        price += council.data.unit[kind].unlock
    if lacking := _lacking(council, city, kind):
        steps.append(orders.Buy(city.name, lacking))
        price += sum(council.data.enhancement[need].cost for need in lacking)
    affordable = not price or price <= building.spare_coin(council)
    return affordable and council.attempt(*steps, orders.Queue(city.name, (Batch(kind),), repeat=True))
