"""What a seat may know, and the game as it can be imagined from that."""

from fractions import Fraction

from pbem.engine import Count, Seat, Setup, Shape
from pbem.games.lshtg.model.board import Board, Square
from pbem.games.lshtg.model.facts import Entry, News
from pbem.games.lshtg.model.figures import Exact, Name
from pbem.games.lshtg.model.pieces import City, Corpse, Doctrine, Glimpse, PlannedCity, Unit, Works, Zone
from pbem.games.lshtg.model.state import Side, State


class Remains(Shape, frozen=True):
    square: Square
    corpses: tuple[Corpse, ...]


class View(Shape, frozen=True):
    """`board` is the map as the game began. `sight` has the squares seen now, and `memories` those seen before.

    `news` and `ledger` run from the seat's last orders. The public sees only the fields up to `active`.
    """

    seat: Seat | None
    board: Board
    order: tuple[Seat, ...]
    living: tuple[Seat, ...]
    round: Count
    active: Seat | None
    coin: Exact = "0"
    ledger: tuple[Entry, ...] = ()
    unlocked: tuple[Name, ...] = ()
    cities: tuple[City, ...] = ()
    units: tuple[Unit, ...] = ()
    counters: tuple[Count, Count, Count] = (0, 0, 0)
    doctrines: tuple[Doctrine, ...] = ()
    scried: tuple[Square, ...] = ()
    fertile: tuple[Square, ...] = ()
    zones: tuple[Zone, ...] = ()
    sight: tuple[Glimpse, ...] = ()
    remains: tuple[Remains, ...] = ()
    memories: tuple[Glimpse, ...] = ()
    news: tuple[News, ...] = ()
    planned: tuple[PlannedCity, ...] = ()
    usual_works: Works = Works()


def imagine(setup: Setup, seen: View) -> State:
    """Enemies exist only where they are in sight, under numbers made up for the purpose."""
    sides = [Side() for _ in setup.seats]
    state = State(
        setup, sides, seen.board, seen.living, seen.order, seen.round, seen.active, imagined=True, viewer=seen.seat
    )
    state.grounds = {ground.square: ground for ground in seen.board.features}
    if seen.seat is None:
        return state
    side = sides[seen.seat]
    side.update(seen.units)
    side.coin, side.ledger, side.news, side.counters = Fraction(seen.coin), seen.ledger, seen.news, seen.counters
    side.unlocked, side.doctrines, side.planned = seen.unlocked, seen.doctrines, seen.planned
    side.usual_works = seen.usual_works
    side.scried, side.fertile, side.zones = seen.scried, seen.fertile, seen.zones
    side.memories = {memory.square: memory for memory in seen.memories}
    for glimpse in (*seen.memories, *seen.sight):
        if glimpse.ground:
            state.grounds[glimpse.square] = glimpse.ground
        if glimpse.city and glimpse.city.owner != seen.seat:
            state.cities[glimpse.square] = glimpse.city
    state.cities.update((city.square, city) for city in seen.cities)
    state.corpses = {remains.square: remains.corpses for remains in seen.remains}
    for glimpse in seen.sight:
        for group in glimpse.forces:
            first = len(sides[group.owner].units) + 1
            where = glimpse.square, group.section, group.aloft, not group.aloft, group.hidden
            sides[group.owner].update(
                Unit(
                    group.owner,
                    n,
                    group.kind,
                    *where,
                    stack=f"S{n}",
                    level=group.level,
                    lucky=group.lucky,
                    wounds=group.wounds,
                )
                for n in range(first, first + group.count)
            )
    return state
