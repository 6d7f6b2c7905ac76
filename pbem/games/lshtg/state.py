"""The whole of a game. It is a few dicts of frozen things, so a copy costs little however large the armies."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct, field

from pbem.engine import Seat, Setup
from pbem.games.lshtg.board import Board, Ground, Square
from pbem.games.lshtg.facts import Entry, News
from pbem.games.lshtg.figures import Data, Options
from pbem.games.lshtg.pieces import City, Corpse, Doctrine, Glimpse, Unit, Zone


class Side(Struct):
    units: dict[int, Unit] = field(default_factory=dict)
    # The numbers of its units in each square that has any.
    posts: dict[Square, frozenset[int]] = field(default_factory=dict)
    memories: dict[Square, Glimpse] = field(default_factory=dict)
    counters: tuple[int, int, int] = (0, 0, 0)
    coin: Fraction = Fraction(0)
    unlocked: tuple[str, ...] = ()
    doctrines: tuple[Doctrine, ...] = ()
    scried: tuple[Square, ...] = ()
    fertile: tuple[Square, ...] = ()
    zones: tuple[Zone, ...] = ()
    ledger: tuple[Entry, ...] = ()
    news: tuple[News, ...] = ()

    def at(self, square: Square) -> list[Unit]:
        return [self.units[number] for number in sorted(self.posts.get(square, ()))]

    def update(self, units: Iterable[Unit], removed: Iterable[int] = ()) -> list[Square]:
        """Store and remove units, and return the squares that this leaves without any."""
        came: dict[Square, list[int]] = {}
        went: dict[Square, list[int]] = {}
        for unit in units:
            old = self.units.get(unit.number)
            self.units[unit.number] = unit
            if old is None or old.square != unit.square:
                came.setdefault(unit.square, []).append(unit.number)
                if old:
                    went.setdefault(old.square, []).append(unit.number)
        for number in removed:
            went.setdefault(self.units.pop(number).square, []).append(number)
        for square, numbers in came.items():
            self.posts[square] = self.posts.get(square, frozenset()).union(numbers)
        for square, numbers in went.items():
            if left := self.posts[square].difference(numbers):
                self.posts[square] = left
            else:
                del self.posts[square]
        return [square for square in went if square not in self.posts]


class State(Struct):
    setup: Setup[Options, Data]
    sides: list[Side]
    board: Board = Board()
    # The seats still playing, in the order drawn at the start.
    living: tuple[Seat, ...] = ()
    order: tuple[Seat, ...] = ()
    round: int = 0
    active: Seat | None = None
    cities: dict[Square, City] = field(default_factory=dict)
    # Squares that are, or have been, more than their starting terrain.
    grounds: dict[Square, Ground] = field(default_factory=dict)
    corpses: dict[Square, tuple[Corpse, ...]] = field(default_factory=dict)
    # Set in a state made from a view, where `unsure` says that an order has already met the unknown.
    imagined: bool = False
    viewer: Seat | None = None
    unsure: bool = False

    @property
    def data(self) -> Data:
        return self.setup.data

    def ground(self, square: Square) -> Ground:
        return self.grounds.get(square) or Ground(square, self.board.terrain(square))

    def cities_of(self, seat: Seat) -> list[City]:
        return sorted((city for city in self.cities.values() if city.owner == seat), key=_capital_first)


def _capital_first(city: City) -> tuple[bool, int, str]:
    return not city.capital, len(city.name), city.name


def is_simultaneous(setup: Setup[Options, Data]) -> bool:
    turns = setup.options.turns
    return turns == "simultaneous" or (turns == "default" and len(setup.names) > 2)


def last_round(setup: Setup[Options, Data]) -> int:
    return setup.options.round_limit or setup.data.settings.round_limit
