"""Income, work on farms and mines, and upkeep."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Seat
from pbem.games.lshtg.model import facts, orders
from pbem.games.lshtg.model.board import Ground, Square, distance
from pbem.games.lshtg.model.labels import handle, is_hero, roster, title
from pbem.games.lshtg.model.pieces import City, Glimpse, Task, Unit
from pbem.games.lshtg.rules import casualties, cities, naming, sight
from pbem.games.lshtg.rules.attacks import hindrance
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.stacks import by_square

WAGE = 100
LEADER_BONUS, MOST_LEADERS = 10, 2
MINE_LASTS = RESTORING_TAKES = 10
DIGGING_TAKES = 3


def _percent(amount: int, bonus: int) -> Fraction:
    return Fraction(amount * (100 + bonus), 100)


def city_income(draft: Draft, seat: Seat, city: City, prosperity: int) -> Fraction:
    """Percentages add up; they do not compound."""
    present = [draft.profile(unit) for unit in draft.state.sides[seat].at(city.square)]
    bonus = prosperity + LEADER_BONUS * min(MOST_LEADERS, sum(profile.leads for profile in present))
    bonus += min(100, sum(profile.town_income for profile in present))
    bonus -= cities.stolen(draft, seat, city)
    return _percent(draft.data.settings.income * city.level, bonus)


def collect_income(draft: Draft, seat: Seat) -> None:
    state, side = draft.state, draft.state.sides[seat]
    officers = [(unit, draft.profile(unit)) for unit in casualties.officers(state, seat)]
    prosperity = max((profile.prosperity for _, profile in officers), default=0)
    for city in state.cities_of(seat):
        draft.earn(seat, city_income(draft, seat, city, prosperity), f"City of {city.name}")
    for unit, profile in officers:
        if profile.town:
            draft.earn(seat, _percent(profile.town, prosperity), f"Summon of {handle(unit)}")
    for workers in by_square(unit for unit in side.units.values() if unit.working):
        square = workers[0].square
        if workers := [unit for unit in workers if unit.task and unit.task.goal == square]:
            _pay_for_work(draft, seat, state.ground(square), len(workers), prosperity)
    if side.fertile:
        draft.magic(seat, fertile=())


def _pay_for_work(draft: Draft, seat: Seat, ground: Ground, workers: int, prosperity: int) -> None:
    square = ground.square
    if ground.site == "farm":
        richness = max(a.gives.fertilises for figures in draft.data.units for a in figures.abilities)
        bonus = prosperity + richness * draft.state.sides[seat].fertile.count(square)
        draft.earn(seat, _percent(WAGE, bonus), f"Farm at {square}")
        return
    if ground.site == "mine":
        paid = min(workers, draft.data.settings.miners or workers)
        draft.earn(seat, _percent(WAGE * paid, prosperity), f"Mine at {square}, {paid:,} working")
    ground = replace(ground, worked=ground.worked + 1)
    if ground.site == "mine" and ground.worked >= MINE_LASTS:
        ground = replace(ground, site="old mine", worked=0)
        draft.tell(seat, "site", square, "mine", "is exhausted. Its workers now start on the ten turns of restoring it")
    elif ground.site == "old mine" and ground.worked >= RESTORING_TAKES:
        ground = replace(ground, site="mine", worked=0)
        draft.tell(seat, "site", square, "old mine", "is restored")
    draft.record(facts.GroundChanged(ground))


def toil(draft: Draft, units: Sequence[Unit], task: Task) -> None:
    """At the end of the turn, for a party at its worksite or at the foot of its mountain. Work takes the whole turn."""
    workers = [
        unit for unit in units if not (unit.moved or unit.spent or unit.aloft or hindrance(draft, unit, peaceful=True))
    ]
    idle = {unit.number for unit in units} - {unit.number for unit in workers}
    draft.change((unit for unit in units if unit.number in idle and unit.working), working=False)
    draft.change((unit for unit in workers if not unit.working), working=True)
    if not workers or units[0].square == task.goal:
        return
    if task.dug + 1 < DIGGING_TAKES:
        draft.change(units, task=replace(task, dug=task.dug + 1))
        return
    state, seat, peak = draft.state, units[0].owner, task.goal
    if state.ground(peak).terrain == "mountain":
        draft.record(facts.GroundChanged(replace(state.ground(peak), terrain="hill", site="mine")))
    # They see the rock that they have dug, and not who stands on it. Nor do they learn how far others have mined it.
    old = state.sides[seat].memories.get(peak) or Glimpse(peak, 0)
    draft.remember(seat, peak, replace(old, ground=Ground(peak, "hill", "mine")))
    draft.change(units, task=replace(task, dug=0))
    draft.tell(seat, "site", peak, "mountain", "is now a hill with a mine. Its diggers will move in and work it")


def worksite(draft: Draft, seat: Seat, square: Square, order: orders.Work) -> Square:
    state = draft.state
    ground = sight.known_ground(state, seat, square)
    if ground.site or (order.at and ground.terrain == "mountain"):
        return square
    near = (sight.known_ground(state, seat, other) for other in state.board.around(square, 4))
    sites = sorted((g.square for g in near if g.site in ("farm", "mine")), key=lambda s: distance(s, square))
    reason = f"{square} has no farm, mine or old mine. A mountain can be dug too, if you name its square."
    raise IllegalOrder("work.no_site", reason, replace(order, at=sites[0]) if sites else None)


def fertilise(draft: Draft, seat: Seat, order: orders.Fertilise) -> None:
    units = naming.picked(draft.state, seat, order)
    fit = [u for u in units if draft.profile(u).fertilises and draft.state.ground(u.square).site == "farm"]
    if not fit:
        raise IllegalOrder("fertilise.cannot", f"{title(units[0])} must have Fertile Dirt and stand on a farm.")
    draft.magic(seat, fertile=(*draft.state.sides[seat].fertile, *(unit.square for unit in fit)))
    casualties.lose(draft, fit, "went into the soil", died=False)


def upkeep_of(draft: Draft, unit: Unit) -> int:
    return 0 if unit.unkilled else draft.data.unit[unit.kind].upkeep


def pay_upkeep(draft: Draft, seat: Seat) -> None:
    """Heroes first, then leaders, then the oldest. Whoever goes unpaid twice running leaves."""
    side = draft.state.sides[seat]
    costly = {figures.name for figures in draft.data.units if figures.upkeep}
    owed = [unit for unit in side.units.values() if unit.kind in costly and not unit.unkilled]
    owed.sort(key=lambda unit: (not is_hero(draft.data, unit), not draft.profile(unit).leads))
    purse, bills = side.coin // 1, dict[str, list[int]]()
    paid, unpaid = list[Unit](), list[Unit]()
    for unit in owed:
        price = upkeep_of(draft, unit)
        (paid if price <= purse else unpaid).append(unit)
        if price <= purse:
            purse -= price
            bills.setdefault(unit.kind, []).append(price)
    for kind, prices in bills.items():
        draft.earn(seat, -sum(prices), f"Upkeep of {len(prices):,} {kind}")
    draft.change((unit for unit in paid if unit.unpaid), unpaid=False)
    if warned := draft.change((unit for unit in unpaid if not unit.unpaid), unpaid=True):
        draft.tell(seat, "unpaid", warned[0].square, roster(warned))
    if leaving := [unit for unit in unpaid if unit.unpaid]:
        casualties.lose(draft, leaving, "went unpaid twice and disbanded", died=False)
