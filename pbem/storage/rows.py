"""What is kept beside the events, and the one write that changes any of it."""

from dataclasses import dataclass, field
from typing import Literal

from pbem.history.chain import Link

# Moments in rows are seconds since 1970.


@dataclass(frozen=True)
class GameRow:
    id: str
    ruleset: str
    seed: bytes
    created: float
    status: str = "playing"
    position: int = 0
    # When a bot or a deadline next needs the game.
    due: float | None = None


@dataclass(frozen=True)
class SeatRow:
    """What must stay out of the log, so that it can be changed or erased."""

    game: str
    seat: int
    email: str | None
    # Signs the seat's tokens.
    key: bytes
    # The last position that a letter has told of.
    told: int = 0


@dataclass(frozen=True)
class Notice:
    """A seat must hear of the game, and get this receipt if there is one."""

    game: str
    seat: int
    receipt: bytes | None = None
    id: int = 0


@dataclass(frozen=True)
class Letter:
    """Written once, so that every attempt sends the same bytes."""

    recipient: str
    raw: bytes
    attempts: int = 0
    next_try: float | None = 0
    error: str = ""
    id: int = 0


@dataclass(frozen=True)
class Arrival:
    received: float
    sender: str
    recipients: str
    raw: bytes
    id: int = 0


@dataclass(frozen=True)
class Filed:
    """What became of a mail in the inbox. `answered` is who got an answer that moved no game."""

    id: int
    state: Literal["new", "handled", "duplicate", "robot", "failed", "discarded"]
    answered: str | None = None


@dataclass(frozen=True)
class Handled:
    """A request that has taken effect, and must not again."""

    key: str
    fingerprint: str
    answer: bytes


@dataclass(frozen=True)
class Held:
    """A submission that crashed the rules, kept for a retry. A seat has one at most."""

    game: str
    seat: int
    prompt: str | None
    door: str
    lines: bytes
    entropy: str
    error: str


@dataclass(frozen=True)
class Alert:
    subject: str
    text: str
    id: int = 0


@dataclass
class Commit:
    """All of it is stored, or none of it."""

    # The game's row as this commit leaves it, and its new events.
    game: GameRow | None = None
    links: tuple[Link, ...] = ()
    seats: list[SeatRow] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    handled: Handled | None = None
    filed: Filed | None = None
    hold: Held | None = None
    # Seats of `game` whose held submissions no longer matter.
    released: list[int] = field(default_factory=list)
    # A game whose loading, letters or mail a fault has stopped, and one that is to be tried again.
    stuck: str | None = None
    unstuck: str | None = None
    alerts: list[Alert] = field(default_factory=list)
    letters: list[Letter] = field(default_factory=list)
    # The notices and alerts that `letters` discharge.
    notices_done: list[int] = field(default_factory=list)
    alerts_done: list[int] = field(default_factory=list)
