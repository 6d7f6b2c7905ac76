"""The rows of the club: lists of games, who played them, their results, ratings and tournaments."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Outcome: TypeAlias = Literal["won", "drew", "lost", "abandoned"]
TournamentStatus: TypeAlias = Literal["inviting", "playing", "finished", "cancelled"]
EntrantState: TypeAlias = Literal["invited", "declined", "playing", "withdrawn"]


def is_erased(player: str) -> bool:
    """A player is an address in lower case. Erasure leaves a random word, so that no opponent's rating changes."""
    return "@" not in player


@dataclass(frozen=True)
class Listing:
    """`entry` is all that a list shows of the game, so that showing it loads no game."""

    game: str
    list: Literal["open", "archive"]
    ruleset: str
    at: float
    entry: bytes


@dataclass(frozen=True)
class Participant:
    """Whose result a seat's is. Events hold no addresses, and a seat's row forgets its first holder.

    `name` is for an anonymous seat. A change of hands counts against the player only after the position `since`.
    """

    game: str
    seat: int
    player: str
    name: str = ""
    since: int = 0


@dataclass(frozen=True)
class Result:
    """One player's part in a finished game. `hours` were taken over `turns`; `mu` and `sigma` are as it left them."""

    game: str
    seat: int
    ruleset: str
    ended: float
    player: str
    name: str
    place: int
    outcome: Outcome
    dropped_out: bool
    is_rated: bool
    turns: int
    hours: float
    late: int
    missed: int
    mu: float = 0
    sigma: float = 0

    @property
    def order(self) -> tuple[float, str]:
        """Games are rated in this order."""
        return self.ended, self.game


@dataclass(frozen=True)
class RatingRow:
    """The sum of a player's rated results in one ruleset. `id` is the person's."""

    ruleset: str
    player: str
    id: str
    name: str
    rating: int
    games: int
    wins: int
    draws: int
    turns: int
    hours: float
    late: int
    missed: int


@dataclass(frozen=True)
class TournamentRow:
    """With no `organiser` it is the operator's. `data` holds its terms and pairings, and nobody's name or address."""

    id: str
    status: TournamentStatus
    organiser: str | None
    created: float
    due: float | None
    data: bytes
    revision: int = 0


@dataclass(frozen=True)
class Entrant:
    """One who was erased has no `email` and no `name`."""

    tournament: str
    number: int
    name: str
    email: str | None
    state: EntrantState
