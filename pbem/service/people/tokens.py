"""Tokens prove a seat, a person or a spectator. Each is signed with a key of its holder's, and a new key voids it."""

import hmac
import re
import secrets
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from pbem.engine.records import Seat, seat_letter
from pbem.storage import Store
from pbem.storage.rows import Awaited, GameRow, Person, SeatRow

GAME_ID = re.compile("[a-z2-7]{8}")
REPLY_TOKEN = re.compile(r"([a-z2-7]{8})-(\d{1,9})([a-z])(?:[a-z2-7]{4})?-([a-z2-7]{2})[a-z2-7]{14}")
# For letters that are no report: "me" answers as a person, "ok" confirms one thing, and "stop" only stops mail.
# The person's id may be followed by that of the game which the letter is about.
MEMO_TOKEN = re.compile(r"(me|ok|stop)-([a-z2-7]{8})([a-z2-7]{8})?-[a-z2-7]{16}")
WATCH_TOKEN = re.compile(r"([a-z2-7]{8})-watch-[a-z2-7]{16}")
_SEAT_TOKEN = re.compile(r"([a-z2-7]{8})-([a-z])-[a-z2-7]{32}")
PAGE_TOKEN = re.compile(r"([a-z2-7]{8})-p([a-z])-[a-z2-7]{20}")
PLAYER_TOKEN = re.compile(r"player-([a-z2-7]{8})-(\d{1,12})-[a-z2-7]{32}")
_ALPHABET = "abcdefghijklmnopqrstuvwxyz234567"
VOTES_TOLD_APART = len(_ALPHABET) ** 2
SIGNED_IN_DAYS = 90
# For how long a seat's API token and a spectators' code outlast all work on their game.
IDLE_DAYS = 365
_IDLE = IDLE_DAYS * 24 * 3600


@dataclass(frozen=True)
class Bearer:
    """A proven seat. A reply token also names its letter's prompt and offer, and how many votes there had been."""

    game: str
    seat: Seat
    prompt: str | None = None
    votes: int | None = None
    offer: str = ""


@dataclass(frozen=True)
class Addressee:
    """Whoever got a letter that is no report."""

    person: Person
    may_only_stop: bool
    about: str = ""


def base32(data: bytes, length: int) -> str:
    """The start of RFC 4648's, in lower case. The standard library's takes as long as the query before it."""
    number, bits = int.from_bytes(data), 8 * len(data)
    return "".join([_ALPHABET[number >> shift & 31] for shift in range(bits - 5, bits - 5 - 5 * length, -5)])


def new_id() -> str:
    return base32(secrets.token_bytes(5), 8)


def new_code() -> str:
    return f"ok-{new_id()}-{base32(secrets.token_bytes(10), 16)}"


def _signed(key: bytes, claim: str, length: int) -> str:
    return claim + base32(hmac.digest(key, claim.encode(), "sha256"), length)


def seat_token(row: SeatRow) -> str:
    return _signed(row.key, f"{row.game}-{seat_letter(row.seat)}-", 32)


def page_token(row: SeatRow) -> str:
    """For the link in a letter. It names a seat and opens none, and is short enough to stay on one line."""
    return _signed(row.mail_key, f"{row.game}-p{seat_letter(row.seat)}-", 20)


def reply_token(row: SeatRow, prompt: str | None, votes: int = 0, offer: str = "") -> str:
    count = "".join(_ALPHABET[digit] for digit in divmod(votes % VOTES_TOLD_APART, len(_ALPHABET)))
    return _signed(row.mail_key, f"{row.game}-{prompt or '0' + seat_letter(row.seat)}{offer}-{count}{row.era}", 13)


def watch_token(row: GameRow) -> str:
    return _signed(row.key, f"{row.id}-watch-", 16)


def memo_token(person: Person, purpose: Literal["me", "stop"] = "me", about: str = "") -> str:
    return _signed(person.mail_key if purpose == "me" else person.stop_key, f"{purpose}-{person.id}{about}-", 16)


def player_token(person: Person, now: float) -> str:
    return _signed(person.key, f"player-{person.id}-{int(now)}-", 32)


def _seat_of(letter: str) -> Seat:
    return ord(letter) - ord("a")


def check_seat_token(store: Store, token: str, now: float) -> SeatRow | None:
    found = _SEAT_TOKEN.fullmatch(token)
    row = store.games.recent_seat(found[1], _seat_of(found[2]), now - _IDLE) if found else None
    return row if row and hmac.compare_digest(token, seat_token(row)) else None


def check_page_token(store: Store, token: str) -> SeatRow | None:
    found = PAGE_TOKEN.fullmatch(token)
    row = store.games.seat(found[1], _seat_of(found[2])) if found else None
    return row if row and hmac.compare_digest(token, page_token(row)) else None


def is_idle(row: GameRow, now: float) -> bool:
    return max(row.changed, row.due or 0) <= now - _IDLE


def check_watch_token(store: Store, token: str, now: float) -> GameRow | None:
    row = store.games.row(found[1]) if (found := WATCH_TOKEN.fullmatch(token)) else None
    return row if row and hmac.compare_digest(token, watch_token(row)) and not is_idle(row, now) else None


def reply_claims(text: str) -> list[tuple[str, Bearer]]:
    """What has the form of a reply token, in any letter case, and what it would prove."""
    claims = []
    for found in islice(REPLY_TOKEN.finditer(text.lower()), 20):
        prompt = None if found[2] == "0" else found[2] + found[3]
        votes = _ALPHABET.index(found[4][0]) * len(_ALPHABET) + _ALPHABET.index(found[4][1])
        offer = found.string[found.end(3) : found.start(4) - 1]
        claims.append((found[0], Bearer(found[1], _seat_of(found[3]), prompt, votes, offer)))
    return claims


def find_reply_token(store: Store, text: str) -> Bearer | None:
    """The first genuine one in the text."""
    for token, bearer in reply_claims(text):
        row = store.games.seat(bearer.game, bearer.seat)
        if row and hmac.compare_digest(token, reply_token(row, bearer.prompt, bearer.votes or 0, bearer.offer)):
            return bearer
    return None


def find_memo_token(store: Store, text: str) -> Addressee | Awaited | None:
    for found in list(MEMO_TOKEN.finditer(text.lower()))[:20]:
        if found[1] == "ok":
            if awaited := store.directory.awaited(found[0]):
                return awaited
        elif person := store.directory.person_with_id(found[2]):
            stops, about = found[1] == "stop", found[3] or ""
            if hmac.compare_digest(found[0], memo_token(person, "stop" if stops else "me", about)):
                return Addressee(person, stops, about)
    return None
