"""The bot's fliers. They pass over ground troops unharmed and strike first, so they raid and they relieve."""

from collections.abc import Iterator, Sequence

from pbem.games.lshtg.bot import sieges
from pbem.games.lshtg.bot.forecast import armed, forecast
from pbem.games.lshtg.bot.turn_plan import FLOCK, TurnPlan, each
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.model.pieces import Unit
from pbem.games.lshtg.model.profiles import STACK
from pbem.games.lshtg.rules import movement
from pbem.games.lshtg.rules.stacks import by_square

CAUTION = 1.5
# In units killed.
TOWN = 30
# A capital is looked at again after this many rounds.
STALE = 3


def raid(turn_plan: TurnPlan) -> None:
    """The largest flock chooses first. The others take what it leaves, or join it."""
    if not (members := turn_plan.side.called(FLOCK)):
        return
    roost, taken = None, set[Square]()
    flying = (unit for unit in members if not unit.carrier and not (unit.task and unit.task.kind == "join"))
    for flock in sorted(by_square(flying), key=len, reverse=True):
        square = flock[0].square
        # Another flock may have come to its square by now, with orders of its own.
        who = each(flock) if roost else (Pick(FLOCK, at=square),)
        # A Raven's damage grows with its stack.
        if len({unit.stack for unit in flock}) > -(-sum(turn_plan.profile(unit).slot for unit in flock) // STACK):
            turn_plan.attempt(orders.Stack(who))
        if not roost and _storm(turn_plan, flock):
            roost = sieges.lair(turn_plan, turn_plan.rivals[0])
            continue
        if prize := max((prize for prize in _prizes(turn_plan, flock) if prize[1] not in taken), default=None):
            _, goal, city = prize
            taken.add(goal)
            _strike(turn_plan, who, square, goal, city)
        elif square != (goal := roost or _haunt(turn_plan, flock)) or any(unit.task for unit in flock):
            turn_plan.attempt(orders.Move(who, goal))
        roost = roost or goal


def _storm(turn_plan: TurnPlan, flock: Sequence[Unit]) -> bool:
    """A flock that could take the nearest capital goes for nothing else. Returns whether it does."""
    start, city = flock[0].square, turn_plan.rivals[0]
    if not (sieges.can_take(turn_plan, flock, city) and sieges.can_breach(turn_plan, flock, city)):
        return False
    near = distance(start, city.square) <= min(movement.moves_left(turn_plan.profile(unit), unit) for unit in flock)
    goal = city.square if near else sieges.lair(turn_plan, city)
    if start != goal:
        turn_plan.attempt(orders.Move((Pick(FLOCK, at=start),), goal))
    if turn_plan.side.units[flock[0].number].square == city.square:
        sieges.storm(turn_plan, Pick(FLOCK, at=city.square), flock, city)
    return True


def _haunt(turn_plan: TurnPlan, flock: Sequence[Unit]) -> Square:
    """With nothing to raid, a flock that could take a capital waits near it, and looks in now and then."""
    city = turn_plan.rivals[0]
    if not sieges.can_breach(turn_plan, flock, city):
        return turn_plan.camp
    return city.square if turn_plan.age(city.square) >= STALE else sieges.lair(turn_plan, city)


def _strike(turn_plan: TurnPlan, who: tuple[Pick, ...], square: Square, goal: Square, city: bool) -> None:
    if city:
        turn_plan.attempt(orders.Assault(who, goal))
    elif turn_plan.attempt(orders.Halt(who) if square == goal else orders.Move(who, goal)):
        turn_plan.on_sight(goal, orders.Attack((Pick(FLOCK, at=goal),)))


def _prizes(turn_plan: TurnPlan, flock: Sequence[Unit]) -> Iterator[tuple[float, Square, bool]]:
    """What each square is worth for the turns that it takes, and whether it is a town to be taken."""
    force, start = turn_plan.force(flock), flock[0].square
    speed = max(1, min(movement.speed(turn_plan.profile(unit), unit) for unit in flock))

    def turns(square: Square) -> int:
        return max(1, -(-distance(start, square) // speed))

    for square in turn_plan.contacts:
        enemies = turn_plan.enemies(square, exposed=True)
        worth = (enemies.total() + armed(enemies)) * (3 if distance(square, turn_plan.home) <= 2 else 1)
        # A great flock has better things to do than chase one Scout.
        tempting = turns(square) == 1 and 5 * worth >= len(flock)
        if tempting and forecast(force, enemies, first=True, caution=CAUTION).is_cheap:
            yield worth, square, False
    for city in turn_plan.hostile:
        held = city.owner in turn_plan.state.living and not city.capital
        if held and turns(city.square) <= 2 and sieges.can_breach(turn_plan, flock, city):
            enemies, works = turn_plan.enemies(city.square), turn_plan.works(city)
            if forecast(force, enemies, first=False, caution=CAUTION, works=works).is_cheap:
                yield TOWN / turns(city.square), city.square, True
