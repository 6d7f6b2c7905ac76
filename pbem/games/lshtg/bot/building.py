"""What the bot spends on cities: new ones, the capital's defences, and levels when nothing else is wanted."""

from itertools import count

from pbem.games.lshtg.bot.turn_plan import WARDENS, TurnPlan, each
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.pieces import WALL_HP, Unit
from pbem.games.lshtg.rules import cities, economy, movement, naming
from pbem.games.lshtg.rules.draft import Draft

REACH = 4
# Each is bought once there are this many cities.
DEFENCES = {"Torture Chamber": 1, "Ballista": 4}
# These wait for a sign of danger. Bots that all lay them from the start take twice as long to settle a game.
TRAPS = "Traps"
SURPLUS = 12_000
EASY_CITIES = 3


def spare_coin(turn_plan: TurnPlan) -> int:
    """What is left when a turn's upkeep and production are put by."""
    draft = Draft(turn_plan.state)
    upkeep = sum(economy.upkeep_of(draft, unit) for unit in turn_plan.side.units.values())
    return int(turn_plan.side.coin) - upkeep - 5 * len(turn_plan.cities)


def fortify(turn_plan: TurnPlan) -> None:
    capital = turn_plan.cities[0]
    due = [name for name, needed in DEFENCES.items() if len(turn_plan.cities) >= needed]
    if turn_plan.in_danger or any(
        2 * turn_plan.menace(s) >= WALL_HP for s, seen in turn_plan.glimpses.items() if seen.forces
    ):
        due.insert(0, TRAPS)
    for name in due:
        if name not in capital.enhancements and spare_coin(turn_plan) >= turn_plan.data.enhancement[name].cost:
            turn_plan.attempt(orders.Buy(capital.name, (name,)))
    if len(turn_plan.cities) > 2 and spare_coin(turn_plan) > 0:
        turn_plan.attempt(orders.Repair(capital.name))


def expand(turn_plan: TurnPlan) -> None:
    """Unwalled, and close together, so that each is within reach of the others' casters."""
    price = cities.level_cost(turn_plan.data, [cities.no_walls(turn_plan.data).name])
    builders = turn_plan.units(lambda unit: turn_plan.profile(unit).builder)[:2]
    spare = turn_plan.units(lambda u: not (u.task or u.army == WARDENS) and distance(u.square, turn_plan.home) <= REACH)
    spare.sort(key=lambda unit: (bool(unit.army), -turn_plan.profile(unit).move))
    for unit in [*builders, *[unit for unit in spare if unit not in builders][:1]]:
        if len(turn_plan.cities) >= _enough(turn_plan):
            break
        saving = turn_plan.profile(unit).builder
        # It pays to wait a turn for a builder, unless there is coin for both.
        due = price * (100 - saving) // 100 + price // 2 * bool(builders and not saving)
        if spare_coin(turn_plan) >= due:
            settle(turn_plan, unit)
    if len(turn_plan.cities) >= _enough(turn_plan) and spare_coin(turn_plan) > SURPLUS:
        turn_plan.attempt(orders.Upgrade(min(turn_plan.cities[1:], key=lambda city: city.level).name))


def settle(turn_plan: TurnPlan, unit: Unit) -> None:
    """Send it to the best site, and found a city if it gets there."""
    if site := _site(turn_plan, unit):
        if unit.square != site:
            turn_plan.attempt(orders.Move(each([unit]), site))
        if turn_plan.side.units[unit.number].square == site:
            found(turn_plan, site)


def _enough(turn_plan: TurnPlan) -> int:
    """Eight cities fill an army quickly, and more are built only if the game drags on."""
    return EASY_CITIES if turn_plan.style.is_easy else min(12, max(8, turn_plan.round // 4))


def _site(turn_plan: TurnPlan, settler: Unit) -> Square | None:
    state, home, front = turn_plan.state, turn_plan.home, turn_plan.rivals[0].square
    free = (s for s in state.board.around(home, REACH) if s not in state.cities and s not in turn_plan.contacts)
    sites = [s for s in free if turn_plan.is_ours(s) and (g := state.ground(s)).terrain == "plain" and not g.site]
    moves = movement.moves_left(turn_plan.profile(settler), settler)

    def drawbacks(site: Square) -> tuple[int, int, int]:
        return max(moves, distance(site, settler.square)), distance(site, home), -distance(site, front)

    return min(sites, key=drawbacks, default=None)


def found(turn_plan: TurnPlan, site: Square) -> None:
    names = (f"Town{number}" for number in count(len(turn_plan.cities) + 1))
    name = next(name for name in names if not naming.find_city(turn_plan.state, turn_plan.seat, name))
    turn_plan.attempt(orders.Found(name, site, walls=False))
