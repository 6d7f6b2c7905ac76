"""What the bot spends on cities: new ones, the capital's defences, and levels when nothing else is wanted."""

from itertools import count

from pbem.games.lshtg import orders
from pbem.games.lshtg.board import Square, distance
from pbem.games.lshtg.bot.council import WARDENS, Council, each
from pbem.games.lshtg.pieces import WALL_HP, Unit
from pbem.games.lshtg.rules import cities, economy, movement, naming
from pbem.games.lshtg.rules.draft import Draft

REACH = 4
# Each is bought once there are this many cities.
DEFENCES = {"Torture Chamber": 1, "Ballista": 4}
# These wait for a sign of danger. Bots that all lay them from the start take twice as long to settle a game.
TRAPS = "Traps"
SURPLUS = 12_000


def spare_coin(council: Council) -> int:
    """What is left when a turn's upkeep and production are put by."""
    draft = Draft(council.state)
    upkeep = sum(economy.upkeep_of(draft, unit) for unit in council.side.units.values())
    return int(council.side.coin) - upkeep - 5 * len(council.cities)


def fortify(council: Council) -> None:
    capital = council.cities[0]
    due = [name for name, needed in DEFENCES.items() if len(council.cities) >= needed]
    if council.in_danger or any(
        2 * council.menace(s) >= WALL_HP for s, seen in council.glimpses.items() if seen.forces
    ):
        due.insert(0, TRAPS)
    for name in due:
        if name not in capital.enhancements and spare_coin(council) >= council.data.enhancement[name].cost:
            council.attempt(orders.Buy(capital.name, (name,)))
    if len(council.cities) > 2 and spare_coin(council) > 0:
        council.attempt(orders.Repair(capital.name))


def expand(council: Council) -> None:
    """Unwalled, and close together, so that each is within reach of the others' casters."""
    price = cities.level_cost(council.data, [cities.no_walls(council.data).name])
    builders = council.units(lambda unit: council.profile(unit).builder)[:2]
    spare = council.units(lambda u: not (u.task or u.army == WARDENS) and distance(u.square, council.home) <= REACH)
    spare.sort(key=lambda unit: (bool(unit.army), -council.profile(unit).move))
    for unit in [*builders, *[unit for unit in spare if unit not in builders][:1]]:
        if len(council.cities) >= _enough(council):
            break
        saving = council.profile(unit).builder
        # It pays to wait a turn for a builder, unless there is coin for both.
        due = price * (100 - saving) // 100 + price // 2 * bool(builders and not saving)
        if spare_coin(council) >= due and (site := _site(council, unit)):
            if unit.square != site:
                council.attempt(orders.Move(each([unit]), site))
            if council.side.units[unit.number].square == site:
                found(council, site)
    if len(council.cities) >= _enough(council) and spare_coin(council) > SURPLUS:
        council.attempt(orders.Upgrade(min(council.cities[1:], key=lambda city: city.level).name))


def _enough(council: Council) -> int:
    """Eight cities fill an army quickly, and more are built only if the game drags on."""
    return min(12, max(8, council.round // 4))


def _site(council: Council, settler: Unit) -> Square | None:
    state, home, front = council.state, council.home, council.rivals[0].square
    free = (s for s in state.board.around(home, REACH) if s not in state.cities and s not in council.contacts)
    sites = [s for s in free if council.is_ours(s) and (g := state.ground(s)).terrain == "plain" and not g.site]
    moves = movement.moves_left(council.profile(settler), settler)

    def drawbacks(site: Square) -> tuple[int, int, int]:
        return max(moves, distance(site, settler.square)), distance(site, home), -distance(site, front)

    return min(sites, key=drawbacks, default=None)


def found(council: Council, site: Square) -> None:
    names = (f"Town{number}" for number in count(len(council.cities) + 1))
    name = next(name for name in names if not naming.find_city(council.state, council.seat, name))
    council.attempt(orders.Found(name, site, walls=False))
