"""How the bot takes a capital.

Traps kill every Raven, Warrior and Hexer that gets in, though only after its first volley. So these go in to clear
the city, and the Riders, who are sturdier, walk in after them.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import Order
from pbem.games.lshtg import orders
from pbem.games.lshtg.board import IMPASSABLE, Square, distance
from pbem.games.lshtg.bot import building
from pbem.games.lshtg.bot.council import RIDERS, Council, bound_for, each
from pbem.games.lshtg.bot.forecast import demolition, forecast
from pbem.games.lshtg.orders import Pick
from pbem.games.lshtg.paths import walking_cost
from pbem.games.lshtg.pieces import City, Unit
from pbem.games.lshtg.rules import movement, sight

CAUTION = 1.1
# So many fliers go in first, for the Hexers to spend their mana on.
BAIT = 6
# Traps may have been laid since an older sighting than this.
TRUSTED = 6
# The Move of a Worg.
RIDE = 3


def can_breach(council: Council, units: Sequence[Unit], city: City, turns: int = 1) -> bool:
    return CAUTION * sum(city.walls) <= turns * demolition(council.force(units))


def can_take(council: Council, units: Sequence[Unit], city: City) -> bool:
    """Whether they would kill all who were last seen in it, at whatever cost, and someone would live to hold it."""
    if council.age(city.square) > TRUSTED or (council.traps(city) and not _at_hand(council, city)):
        return False
    bait = _bait(council, units, city)
    ours, enemies, works = council.force(units[bait:]), council.enemies(city.square), council.works(city)
    return not forecast(ours, enemies, first=False, caution=CAUTION, works=works, drained=bait > 0).theirs


def storm(council: Council, pick: Pick, units: Sequence[Unit], city: City) -> None:
    """For those who will stand in its square. They hold back if they find many more there than were last seen."""
    square, trapped = city.square, council.traps(city)
    waves: list[Order] = [orders.Attack((pick,), square, "walls")] if any(city.walls) else []
    # Nobody goes into Traps unless the Riders are sure to get in behind them.
    if not trapped or can_breach(council, units, city):
        if bait := _bait(council, units, city):
            waves.append(orders.Assault((replace(pick, count=bait),), square))
        waves.append(orders.Assault((pick,), square))
        if trapped:
            waves.append(orders.Assault(each(_at_hand(council, city)), square))
    expected = orders.EnemiesAt(square, "<=", council.enemies(square).total() + len(units) // 8)
    for wave in waves:
        council.attempt_if(expected, wave)


def _bait(council: Council, units: Sequence[Unit], city: City) -> int:
    blasters = any("Blaster" in own.schools for own, _ in council.enemies(city.square))
    return BAIT * (blasters and len(units) > 3 * BAIT and council.profile(units[0]).flies)


def _steps(council: Council, start: Square, goal: Square) -> int:
    cost = walking_cost(sight.known_rows(council.state, council.seat), start, goal)
    return 999 if cost is None else cost


def _at_hand(council: Council, city: City) -> list[Unit]:
    near = (unit for unit in council.side.called(RIDERS) if distance(unit.square, city.square) <= RIDE)
    return [u for u in near if _steps(council, u.square, city.square) <= movement.moves_left(council.profile(u), u)]


def lair(council: Council, city: City) -> Square:
    """Where to wait within a ride of it: in a town of the bot's own, or else where one could be founded."""
    state, own = council.state, {town.square for town in council.cities}
    near = [state.ground(square) for square in state.board.around(city.square, RIDE)]
    plots = [g.square for g in near if not (g.site or g.square in state.cities or g.terrain in (*IMPASSABLE, "water"))]

    def drawbacks(square: Square) -> tuple[bool, bool, bool, int]:
        return (
            square not in own,
            distance(square, city.square) < 2,
            square in council.contacts,
            distance(square, council.home),
        )

    ranked = sorted([*plots, *(g.square for g in near if g.square in own)], key=drawbacks)
    return next((square for square in ranked if _steps(council, square, city.square) <= RIDE), city.square)


def ride(council: Council) -> None:
    """The Riders gather in their lair, and a town is built round it to shelter them and the flock."""
    if not (riders := council.side.called(RIDERS)):
        return
    goal = lair(council, council.rivals[0])
    if going := [unit for unit in riders if not unit.moved and bound_for(unit) != goal]:
        council.attempt(orders.Move(each(going), goal, hide=True))
    if goal in council.side.posts and goal not in council.state.cities:
        building.found(council, goal)
