"""The whole of a game. It is a few dicts of frozen things, so a copy costs little however large the armies."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct, field

from pbem.engine import Seat, Setup
from pbem.games.lshtg.model.board import Board, Ground, Square
from pbem.games.lshtg.model.facts import Entry, News
from pbem.games.lshtg.model.figures import Data
from pbem.games.lshtg.model.options import Options
from pbem.games.lshtg.model.pieces import City, Corpse, Doctrine, Glimpse, PlannedCity, Unit, Works, Zone


class Side(Struct):
    units: dict[int, Unit] = field(default_factory=dict)
    # The numbers of its units in each square that has any, and under each name.
    posts: dict[Square, frozenset[int]] = field(default_factory=dict)
    named: dict[str, frozenset[int]] = field(default_factory=dict)
    memories: dict[Square, Glimpse] = field(default_factory=dict)
    counters: tuple[int, int, int] = (0, 0, 0)
    coin: Fraction = Fraction(0)
    unlocked: tuple[str, ...] = ()
    doctrines: tuple[Doctrine, ...] = ()
    planned: tuple[PlannedCity, ...] = ()
    # What was ordered for all cities, which new ones take up.
    usual_works: Works = field(default_factory=Works)
    scried: tuple[Square, ...] = ()
    fertile: tuple[Square, ...] = ()
    zones: tuple[Zone, ...] = ()
    ledger: tuple[Entry, ...] = ()
    news: tuple[News, ...] = ()

    def at(self, square: Square) -> list[Unit]:
        return [self.units[number] for number in sorted(self.posts.get(square, ()))]

    def called(self, name: str) -> list[Unit]:
        """Those with this name, or in a stack or an army of this name, in any letter case."""
        return [self.units[number] for number in sorted(self.named.get(name.casefold(), ()))]

    def update(self, units: Iterable[Unit], removed: Iterable[int] = ()) -> list[Square]:
        """Store and remove units, and return the squares that this leaves without any."""
        posts, named = _Changes(), _Changes()
        for unit in units:
            number, old = unit.number, self.units.get(unit.number, _NOBODY)
            self.units[number] = unit
            if old.square != unit.square:
                posts.note(number, [old.square], [unit.square])
            if old.stack != unit.stack or old.army != unit.army or old.name != unit.name:
                named.note(number, _names(old), _names(unit))
        for number in removed:
            old = self.units.pop(number)
            posts.note(number, [old.square], [])
            named.note(number, _names(old), [])
        named.apply(self.named)
        return posts.apply(self.posts)


_NOBODY = Unit(0, 0, "", "")


def _names(unit: Unit) -> list[str]:
    return [unit.stack.casefold(), unit.army.casefold(), unit.name.casefold()]


class _Changes:
    """Gathered first, since making a set anew for each unit would cost a great army dear."""

    def __init__(self) -> None:
        self._came, self._went = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)

    def note(self, number: int, before: list[str], after: list[str]) -> None:
        for key in before:
            if key and key not in after:
                self._went[key].append(number)
        for key in after:
            if key and key not in before:
                self._came[key].append(number)

    def apply(self, index: dict[str, frozenset[int]]) -> list[str]:
        """Returns the keys that are left with nobody."""
        for key, numbers in self._came.items():
            index[key] = index.get(key, frozenset()).union(numbers)
        for key, numbers in self._went.items():
            if left := index[key].difference(numbers):
                index[key] = left
            else:
                del index[key]
        return [key for key in self._went if key not in index]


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


def is_balanced(setup: Setup[Options, Data]) -> bool:
    return setup.options.rules == "balanced"


def is_simultaneous(setup: Setup[Options, Data]) -> bool:
    turns = setup.options.turns
    return turns == "simultaneous" or (turns == "default" and len(setup.names) > 2)


def last_round(setup: Setup[Options, Data]) -> int:
    return setup.options.round_limit or setup.data.settings.round_limit
