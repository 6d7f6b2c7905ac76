"""What is kept beside the events, and the one write that changes any of it.

The rows that every move reads or writes are named tuples, which are made several times as fast as frozen dataclasses.
"""

import secrets
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct, json

from pbem.history.chain import Link
from pbem.storage.client_rows import Delivery, FeedRow, Webhook
from pbem.storage.club_rows import Entrant, Listing, Participant, TournamentRow

# Moments in rows are seconds since 1970.

# A letter's priority: it asks for a move or tells the operator of a fault; any other; one to a stranger.
TURN, ORDINARY, TO_A_STRANGER = 0, 1, 2


def new_key() -> bytes:
    return secrets.token_bytes(32)


class GameRow(NamedTuple):
    id: str
    ruleset: str
    seed: bytes
    # Signs the spectators' token.
    key: bytes
    created: float
    # With none, the operator is the organiser.
    organiser: str | None = None
    # The addresses, with spaces between, that are offered a seat in turn when a player drops out.
    substitutes: str = ""
    # A game has no history until its invitations are accepted, only this.
    plan: bytes | None = None
    status: str = "inviting"
    position: int = 0
    # When a bot, a reminder or a deadline next needs the game.
    due: float | None = None
    # Counts the commits, so that of two made from the same reading only one is stored.
    revision: int = 0
    # When it was last stored. The tokens of a game that has long been still run out.
    changed: float = 0
    # Added to the prompts' ids over HTTP. A restore changes it, since positions then recur.
    prompt_offset: int = 0
    title: str = ""
    is_anonymous: bool = False
    # The numbers of the seats, with spaces between, that agree to the game being public once it is over.
    publishers: str = ""
    # The list that it is in. A game that was open and has no seat left to take is "full".
    listing: Literal["", "open", "full", "archive"] = ""
    tournament: str | None = None
    # The name that an organiser with no seat goes by.
    organiser_name: str = ""
    # A list of Wait, as JSON. A game that an earlier release stored has none until it is next looked at.
    waits: bytes | None = None
    # Its players and its public headline. A game that an earlier release stored has none until it is stored again.
    summary: str | None = None


class Wait(Struct, frozen=True, array_like=True):
    """Something that a game waits for a person to send. With no `seat`, the organiser has a declined seat to fill."""

    seat: int | None
    name: str
    kind: Literal["turn", "response", "vote", "invitation"]
    until: int
    # Whether only its own seat may know of it.
    is_secret: bool = False
    # Of a vote: when it was opened. Outages since then put `until` back.
    since: int = 0


def waits_in(stored: bytes | None) -> list[Wait]:
    return json.decode(stored, type=list[Wait]) if stored else []


class SeatRow(NamedTuple):
    """What must stay out of the log, so that it can be changed or erased."""

    game: str
    seat: int
    email: str | None
    # Signs the seat's API token.
    key: bytes
    # The last position and the last message that a letter has told of.
    told: int
    heard: int
    # The Message-IDs of the first letter and the latest.
    thread: str
    # The deadline that the last reminder was for.
    reminded: float
    # A letter that every reply token holds.
    era: str
    # Signs the reply tokens and the links in its letters.
    mail_key: bytes

    @classmethod
    def new(cls, game: str, seat: int, email: str | None, told: int = 0) -> "SeatRow":
        """With keys of its own."""
        return cls(game, seat, email, new_key(), told, heard=0, thread="", reminded=0, era="a", mail_key=new_key())


@dataclass(frozen=True)
class Person:
    """Whoever reads an address, which is in lower case."""

    email: str
    id: str
    # Signs their API tokens.
    key: bytes
    zone: str = ""
    digest: bool = False
    mail: Literal["on", "stopped", "unsubscribed", "bounced"] = "on"
    # Since when their mail is not on.
    bounced: float = 0
    # Signs the reply tokens of letters that are no report.
    mail_key: bytes = field(default_factory=new_key)
    # Signs the link that stops mail, which must work in the oldest letter.
    stop_key: bytes = field(default_factory=new_key)


@dataclass(frozen=True)
class TokenRow:
    """A sign-in link, a signed-in browser or a player's API token, known by its SHA-256 alone.

    A link leads to the page in `label`, or to `game`. A browser with a `parent` was opened with the token of that
    digest, and ends with it: the operator's or, with `game` and `seat`, a seat's.
    """

    digest: str
    kind: Literal["link", "browser", "api", "revoked"]
    email: str | None
    label: str
    created: float
    used: float
    expires: float
    game: str | None = None
    seat: int | None = None
    parent: str = ""


@dataclass(frozen=True)
class Watcher:
    """A spectator by mail."""

    game: str
    email: str
    told: int
    due: float


@dataclass(frozen=True)
class Message:
    """From a seat, or with no `sender` from the service. To a seat, or with no `addressee` to all."""

    game: str
    position: int
    at: float
    sender: int | None
    addressee: int | None
    text: str
    # The sender's address, by which it is erased even after the seat has changed hands.
    author: str | None = None
    id: int = 0


@dataclass(frozen=True)
class Awaited:
    """Something that waits for a yes from `email`, which alone was sent `code`.

    An "absence" waits only for its time: it is booked to start when it `expires`, and has no `email`.
    For "orders", the seat's own tokens answer, and the code is never sent.
    """

    code: str
    kind: Literal[
        "request",
        "alias",
        "old_address",
        "new_address",
        "erasure",
        "seat",
        "release",
        "absence",
        "orders",
    ]
    email: str
    detail: str
    since: float
    expires: float
    game: str | None = None
    seat: int | None = None
    arrival: int | None = None
    # The seconds of outage that have been added to `expires`.
    credited: float = 0
    # An address that answered an earlier code, and so may answer this one, which was sent after it.
    confirmer: str = ""
    # The lines of a held mail that its owner is asked about.
    quoted: str = ""


class Notice(NamedTuple):
    """A seat must hear of the game, and get this receipt if there is one. Only `news` may wait for a digest."""

    game: str
    seat: int
    receipt: bytes | None = None
    kind: Literal["urgent", "reminder", "news", "digest"] = "urgent"
    not_before: float = 0
    id: int = 0


@dataclass(frozen=True)
class Memo:
    """A letter that is no report. `sections` is JSON, and a reply comes back with `token`."""

    recipient: str
    subject: str
    sections: bytes
    token: str | None
    in_reply_to: str = ""
    id: int = 0
    priority: int = ORDINARY


@dataclass(frozen=True)
class Outage:
    """A time when nobody could play or, with a `recipient`, when letters to them could not leave."""

    recipient: str | None
    start: float
    end: float


@dataclass(frozen=True)
class Letter:
    """Written once, so that every attempt has the same words and Message-ID."""

    recipient: str
    raw: bytes
    attempts: int = 0
    next_try: float | None = 0
    error: str = ""
    written: float = 0
    id: int = 0
    priority: int = ORDINARY
    # Whose fault its last failure was, and whether it is to go without pictures.
    fault: str = ""
    is_plain: bool = False
    holds_clock: bool = True
    # The start of its Message-ID, by which a bounce names it.
    mark: str = ""


@dataclass(frozen=True)
class Arrival:
    received: float
    sender: str
    recipients: str
    raw: bytes
    id: int = 0
    # Whether it was held, and the owner of its token has said that it is theirs.
    confirmed: bool = False


@dataclass(frozen=True)
class Filed:
    """What became of a mail in the inbox. `answered` is who got an answer that moved no game.

    `mover` is who played a move instead. That shows a person at work, so their count of such answers starts again.
    """

    id: int
    state: Literal["new", "handled", "duplicate", "robot", "failed", "discarded", "unconfirmed", "postmaster"]
    answered: str | None = None
    mover: str | None = None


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
    channel: str
    lines: bytes
    entropy: str
    error: str


@dataclass(frozen=True)
class Alert:
    subject: str
    text: str
    id: int = 0


class Commit(Struct):
    """All of it is stored, or none of it."""

    # Each game's row as this commit leaves it, with the revision it was read at, and its new events.
    games: list[tuple[GameRow, tuple[Link, ...]]] = []
    # Seats that are new or have changed hands, and seats whose `reminded` has changed.
    seats: list[SeatRow] = []
    reminded: list[SeatRow] = []
    # Seats that keep their holder and get new keys.
    rekeyed: list[SeatRow] = []
    messages: list[Message] = []
    notices: list[Notice] = []
    memos: list[Memo] = []
    handled: Handled | None = None
    filed: Filed | None = None
    # Mail other than the one in hand.
    refiled: list[Filed] = []
    confirmed: list[int] = []
    hold: Held | None = None
    # Games and seats whose held submissions no longer matter.
    released: list[tuple[str, int]] = []
    # A game whose loading, letters or mail a fault has stopped, and one that is to be tried again.
    stuck: str | None = None
    unstuck: str | None = None
    # A game that is stuck until it is repaired, and what is wrong with it.
    damaged: tuple[str, str] | None = None
    alerts: list[Alert] = []

    # Games that leave their list, and then those that enter one.
    unlisted: list[str] = []
    listings: list[Listing] = []
    participants: list[Participant] = []
    # Seats that were given to these players, which matters if they had them first.
    reseated: list[Participant] = []
    # Games that have ended, or are no longer over.
    unscored: list[str] = []
    # Each with the revision that it was read at.
    tournaments: list[TournamentRow] = []
    entrants: list[Entrant] = []

    # Their settings alone. A new key is an address, which of its keys, and the key.
    people: list[Person] = []
    new_keys: list[tuple[str, Literal["key", "mail_key"], bytes]] = []
    tokens: list[TokenRow] = []
    # Digests. One that is used up must still be there, so that it works once.
    tokens_ended: list[str] = []
    tokens_used_up: list[str] = []
    # Each is a registered address, and another that may write for it.
    aliases: list[tuple[str, str]] = []
    aliases_removed: list[tuple[str, str]] = []
    watchers: list[Watcher] = []
    unwatched: list[tuple[str, str]] = []
    awaited: list[Awaited] = []
    answered: list[str] = []
    # Each is something that has a daily limit, and when it was done.
    tallies: list[tuple[str, float]] = []
    # An old address and a new one; and an address to forget, last of all.
    moved: tuple[str, str] | None = None
    erased: str | None = None

    feed: list[FeedRow] = []
    webhooks: list[Webhook] = []
    webhooks_tried: list[Webhook] = []
    webhooks_removed: list[str] = []
    # Each with an address. One that names no webhook goes to all of that person's.
    deliveries: list[tuple[str, Delivery]] = []
    deliveries_failed: list[Delivery] = []
    deliveries_done: list[int] = []

    letters: list[Letter] = []
    # Waiting letters as a failure leaves them, the ids of sent ones that came back, and since when recipients fail.
    failed: list[Letter] = []
    returned: list[int] = []
    failing: list[tuple[str, float]] = []
    outages: list[Outage] = []
    # What `letters` discharge, and the seats whose `told`, `heard` and `thread` they move on.
    notices_done: list[int] = []
    alerts_done: list[int] = []
    memos_done: list[int] = []
    posted: list[SeatRow] = []
