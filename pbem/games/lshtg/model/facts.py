"""What can happen. `News` is told to the seats that witness it; most other facts only keep the referee's books."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Count, Fact, Seat
from pbem.games.lshtg.model.board import Board, Ground, SparseShape, Square
from pbem.games.lshtg.model.figures import Exact, Name
from pbem.games.lshtg.model.pieces import Batch, City, Corpse, Doctrine, Glimpse, PlannedCity, Sighting, Works, Zone

Squares: TypeAlias = Annotated[str, Meta(pattern="^[0-9, ]*$", description="Squares, with a space between.")]


class MapDrawn(Fact, frozen=True):
    """The capitals are by seat."""

    board: Board
    order: tuple[Seat, ...]


class RoundBegan(Fact, frozen=True):
    round: Count


class TurnBegan(Fact, frozen=True):
    """This seat's orders run now."""

    seat: Seat


class NewsRead(Fact, frozen=True):
    """The seat has answered its report, so its news and ledger start afresh."""

    seat: Seat


class Eliminated(Fact, frozen=True):
    seat: Seat
    resigned: bool = False


class UnitsChanged(Fact, frozen=True):
    """Packed as packing.py describes. `counters` are the seat's last unit, stack and party numbers."""

    seat: Seat
    counters: tuple[Count, Count, Count]
    changed: str = ""
    removed: Annotated[str, Meta(pattern="^[0-9,-]*$")] = ""


class CityChanged(Fact, frozen=True):
    city: City


class CityRazed(Fact, frozen=True):
    square: Square


class GroundChanged(Fact, frozen=True):
    ground: Ground


class CorpsesChanged(Fact, frozen=True):
    square: Square
    corpses: tuple[Corpse, ...] = ()


class Remembered(Fact, frozen=True):
    """Squares that have left a seat's sight. Those in `bare` were empty, and as on the starting map."""

    seat: Seat
    round: Count
    bare: Squares = ""
    glimpses: tuple[Glimpse, ...] = ()


class Entry(SparseShape, frozen=True):
    amount: Exact
    reason: str


class CoinChanged(Fact, frozen=True):
    seat: Seat
    balance: Exact
    entries: tuple[Entry, ...]


class Unlocked(Fact, frozen=True):
    seat: Seat
    kinds: tuple[Name, ...]


class DoctrinesSet(Fact, frozen=True):
    seat: Seat
    doctrines: tuple[Doctrine, ...] = ()


class CitiesPlanned(Fact, frozen=True):
    """All that the seat waits to found, in the order in which they are to be paid for."""

    seat: Seat
    cities: tuple[PlannedCity, ...] = ()


class UsualWorksSet(Fact, frozen=True):
    """The repeating queue and the rally points with which the seat's new cities begin."""

    seat: Seat
    works: Works = Works()


class MagicChanged(Fact, frozen=True):
    """All that a seat has at work on squares."""

    seat: Seat
    scried: tuple[Square, ...] = ()
    fertile: tuple[Square, ...] = ()
    zones: tuple[Zone, ...] = ()


class Foreseen(Fact, frozen=True):
    """Only in a check: an order's outcome depends on dice or on what is unseen."""


class Marched(Fact, frozen=True):
    """`path` starts where the party stood. With no `goal` it has arrived. Recruits are `joining` their army."""

    seat: Seat
    who: str
    path: Squares
    goal: Square | None = None
    joining: bool = False


class Produced(Fact, frozen=True):
    seat: Seat
    square: Square
    by: str
    batches: tuple[Batch, ...]


class Sighted(Fact, frozen=True):
    seat: Seat
    square: Square
    forces: tuple[Sighting, ...]


class Tally(SparseShape, frozen=True):
    owner: Seat
    kind: Name
    count: Count
    lost: Count = 0
    damage: Count = 0


class Fought(Fact, frozen=True):
    """What one seat saw of a fight in one square. `by` began it, and is missing if they were out of sight.

    `blows` has a line for each of the first attacks: attacker, target, the d100, and the damage or "miss",
    with "!" for a kill, parted by "|". A unit is its seat's number and its type, or "?" if unseen.
    """

    seat: Seat
    round: Count
    square: Square
    how: str
    tallies: tuple[Tally, ...]
    by: Seat | None = None
    exchanges: Count = 0
    attacks: Count = 0
    blows: str = ""


Happening: TypeAlias = Literal[
    "raised", "lucky", "waiting", "levelled", "learned", "found item", "lost", "unpaid", "halted", "hid", "spotted",
    "rested", "cast", "failed", "cut", "fired", "turned", "site", "founded", "built", "battered", "captured", "razed",
    "dropped", "not cast", "not founded",
]  # fmt: skip


class Happened(Fact, frozen=True):
    """A smaller piece of news: `who` and `detail` fill the gaps of its sentence."""

    seat: Seat
    what: Happening
    square: Square
    who: str = ""
    detail: str = ""


News: TypeAlias = Marched | Produced | Sighted | Fought | Happened
