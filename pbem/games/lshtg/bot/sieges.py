"""How the bot takes a capital.

Traps kill every Raven, Warrior and Hexer that gets in, though only after its first volley. So these go in to clear
the city, and the Riders, who are sturdier, walk in after them. Traps also kill those who attack the walls.
"""

from bisect import bisect_left
from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import Order
from pbem.games.lshtg.bot import building
from pbem.games.lshtg.bot.forecast import demolition, forecast
from pbem.games.lshtg.bot.turn_plan import RIDERS, TurnPlan, bound_for, each
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import IMPASSABLE, Square, distance
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.model.paths import walking_cost
from pbem.games.lshtg.model.pieces import City, Unit
from pbem.games.lshtg.model.state import is_balanced
from pbem.games.lshtg.rules import movement, sight

CAUTION = 1.1
# So many fliers go in first, for the Hexers to spend their mana on.
BAIT = 6
# Traps may have been laid since an older sighting than this.
TRUSTED = 6
# The Move of a Worg.
RIDE = 3


def can_breach(turn_plan: TurnPlan, units: Sequence[Unit], city: City, turns: int = 1) -> bool:
    return CAUTION * sum(city.walls) <= turns * demolition(turn_plan.force(units))


def can_take(turn_plan: TurnPlan, units: Sequence[Unit], city: City) -> bool:
    """Whether they would kill all who were last seen in it, at whatever cost, and someone would live to hold it."""
    if turn_plan.age(city.square) > TRUSTED or (turn_plan.traps(city) and not _at_hand(turn_plan, city)):
        return False
    bait = _bait(turn_plan, units, city)
    ours = turn_plan.force(units[bait + _sappers(turn_plan, units, city) :])
    enemies, works = turn_plan.enemies(city.square), turn_plan.works(city)
    return not forecast(ours, enemies, first=False, caution=CAUTION, works=works, drained=bait > 0).theirs


def storm(turn_plan: TurnPlan, pick: Pick, units: Sequence[Unit], city: City) -> None:
    """For those who will stand in its square. They hold back if they find many more there than were last seen."""
    square, trapped = city.square, turn_plan.traps(city)
    sappers = _sappers(turn_plan, units, city)
    at_the_walls = replace(pick, count=sappers) if sappers else pick
    # Nobody goes into Traps unless the Riders are sure to get in behind them.
    goes_in = not trapped or can_breach(turn_plan, units, city)
    batters = any(city.walls) and (goes_in or not sappers)
    waves: list[Order] = [orders.Attack((at_the_walls,), square, "walls")] if batters else []
    if goes_in:
        if bait := _bait(turn_plan, units, city):
            waves.append(orders.Assault((replace(pick, count=bait),), square))
        waves.append(orders.Assault((pick,), square))
        if trapped:
            waves.append(orders.Assault(each(_at_hand(turn_plan, city)), square))
    expected = orders.EnemiesAt(square, "<=", turn_plan.enemies(square).total() + len(units) // 8)
    for wave in waves:
        turn_plan.attempt_if(expected, wave)


def _sappers(turn_plan: TurnPlan, units: Sequence[Unit], city: City) -> int:
    """How many it takes to bring the walls down, where Traps will kill them for it."""
    if not turn_plan.traps(city) or is_balanced(turn_plan.state.setup):
        return 0
    return bisect_left(range(len(units)), True, key=lambda count: can_breach(turn_plan, units[:count], city))


def _bait(turn_plan: TurnPlan, units: Sequence[Unit], city: City) -> int:
    blasters = any("Blaster" in own.schools for own, _ in turn_plan.enemies(city.square))
    return BAIT * (blasters and len(units) > 3 * BAIT and turn_plan.profile(units[0]).flies)


def _steps(turn_plan: TurnPlan, start: Square, goal: Square) -> int:
    cost = walking_cost(sight.known_rows(turn_plan.state, turn_plan.seat), start, goal)
    return 999 if cost is None else cost


def _at_hand(turn_plan: TurnPlan, city: City) -> list[Unit]:
    near = (unit for unit in turn_plan.side.called(RIDERS) if distance(unit.square, city.square) <= RIDE)
    return [u for u in near if _steps(turn_plan, u.square, city.square) <= movement.moves_left(turn_plan.profile(u), u)]


def lair(turn_plan: TurnPlan, city: City) -> Square:
    """Where to wait within a ride of it: in a town of the bot's own, or else where one could be founded."""
    state, own = turn_plan.state, {town.square for town in turn_plan.cities}
    near = [state.ground(square) for square in state.board.around(city.square, RIDE)]
    plots = [g.square for g in near if not (g.site or g.square in state.cities or g.terrain in (*IMPASSABLE, "water"))]

    def drawbacks(square: Square) -> tuple[bool, bool, bool, int]:
        return (
            square not in own,
            distance(square, city.square) < 2,
            square in turn_plan.contacts,
            distance(square, turn_plan.home),
        )

    ranked = sorted([*plots, *(g.square for g in near if g.square in own)], key=drawbacks)
    return next((square for square in ranked if _steps(turn_plan, square, city.square) <= RIDE), city.square)


def ride(turn_plan: TurnPlan) -> None:
    """The Riders gather in their lair, and a town is built round it to shelter them and the flock."""
    if not (riders := turn_plan.side.called(RIDERS)):
        return
    goal = lair(turn_plan, turn_plan.rivals[0])
    if going := [unit for unit in riders if not unit.moved and bound_for(unit) != goal]:
        turn_plan.attempt(orders.Move(each(going), goal, hide=True))
    if goal in turn_plan.side.posts and goal not in turn_plan.state.cities:
        building.found(turn_plan, goal)
