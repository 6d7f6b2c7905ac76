"""The bot's fliers. They pass over ground troops unharmed and strike first, so they raid and they relieve."""

from collections.abc import Iterator, Sequence

from pbem.games.lshtg import orders
from pbem.games.lshtg.board import Square, distance
from pbem.games.lshtg.bot import storming
from pbem.games.lshtg.bot.council import FLOCK, Council, each
from pbem.games.lshtg.bot.forecast import armed, forecast
from pbem.games.lshtg.orders import Pick
from pbem.games.lshtg.pieces import Unit
from pbem.games.lshtg.profiles import STACK
from pbem.games.lshtg.rules import movement
from pbem.games.lshtg.rules.stacks import by_square

CAUTION = 1.5
# In units killed.
TOWN = 30
# A capital is looked at again after this many rounds.
STALE = 3


def raid(council: Council) -> None:
    """The largest flock chooses first. The others take what it leaves, or join it."""
    if not (members := council.side.called(FLOCK)):
        return
    roost, taken = None, set[Square]()
    flying = (unit for unit in members if not unit.carrier and not (unit.task and unit.task.kind == "join"))
    for flock in sorted(by_square(flying), key=len, reverse=True):
        square = flock[0].square
        # Another flock may have come to its square by now, with orders of its own.
        who = each(flock) if roost else (Pick(FLOCK, at=square),)
        # A Raven's damage grows with its stack.
        if len({unit.stack for unit in flock}) > -(-sum(council.profile(unit).slot for unit in flock) // STACK):
            council.attempt(orders.Stack(who))
        if not roost and _storm(council, flock):
            roost = storming.lair(council, council.rivals[0])
            continue
        if prize := max((prize for prize in _prizes(council, flock) if prize[1] not in taken), default=None):
            _, goal, city = prize
            taken.add(goal)
            _strike(council, who, square, goal, city)
        elif square != (goal := roost or _haunt(council, flock)) or any(unit.task for unit in flock):
            council.attempt(orders.Move(who, goal))
        roost = roost or goal


def _storm(council: Council, flock: Sequence[Unit]) -> bool:
    """A flock that could take the nearest capital goes for nothing else. Returns whether it does."""
    start, city = flock[0].square, council.rivals[0]
    if not (storming.can_take(council, flock, city) and storming.can_breach(council, flock, city)):
        return False
    near = distance(start, city.square) <= min(movement.moves_left(council.profile(unit), unit) for unit in flock)
    goal = city.square if near else storming.lair(council, city)
    if start != goal:
        council.attempt(orders.Move((Pick(FLOCK, at=start),), goal))
    if council.side.units[flock[0].number].square == city.square:
        storming.storm(council, Pick(FLOCK, at=city.square), flock, city)
    return True


def _haunt(council: Council, flock: Sequence[Unit]) -> Square:
    """With nothing to raid, a flock that could take a capital waits near it, and looks in now and then."""
    city = council.rivals[0]
    if not storming.can_breach(council, flock, city):
        return council.camp
    return city.square if council.age(city.square) >= STALE else storming.lair(council, city)


def _strike(council: Council, who: tuple[Pick, ...], square: Square, goal: Square, city: bool) -> None:
    if city:
        council.attempt(orders.Assault(who, goal))
    elif council.attempt(orders.Halt(who) if square == goal else orders.Move(who, goal)):
        council.on_sight(goal, orders.Attack((Pick(FLOCK, at=goal),)))


def _prizes(council: Council, flock: Sequence[Unit]) -> Iterator[tuple[float, Square, bool]]:
    """What each square is worth for the turns that it takes, and whether it is a town to be taken."""
    force, start = council.force(flock), flock[0].square
    speed = max(1, min(movement.speed(council.profile(unit), unit) for unit in flock))

    def turns(square: Square) -> int:
        return max(1, -(-distance(start, square) // speed))

    for square in council.contacts:
        enemies = council.enemies(square, exposed=True)
        worth = (enemies.total() + armed(enemies)) * (3 if distance(square, council.home) <= 2 else 1)
        # A great flock has better things to do than chase one Scout.
        tempting = turns(square) == 1 and 5 * worth >= len(flock)
        if tempting and forecast(force, enemies, first=True, caution=CAUTION).is_cheap:
            yield worth, square, False
    for city in council.hostile:
        held = city.owner in council.state.living and not city.capital
        if held and turns(city.square) <= 2 and storming.can_breach(council, flock, city):
            enemies, works = council.enemies(city.square), council.works(city)
            if forecast(force, enemies, first=False, caution=CAUTION, works=works).is_cheap:
                yield TOWN / turns(city.square), city.square, True
