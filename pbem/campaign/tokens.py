"""Tokens prove a seat, a person or a spectator. Each is signed with its holder's own key, so none is stored."""

import hmac
import re
import secrets
from dataclasses import dataclass, replace
from typing import Literal

from pbem.engine.pending import seat_letter
from pbem.engine.records import Seat
from pbem.storage import Store
from pbem.storage.rows import Awaited, GameRow, Person, SeatRow

REPLY_TOKEN = re.compile(r"([a-z2-7]{8})-(\d{1,9})([a-z])(?:[a-z2-7]{4})?-([a-z2-7]{2})([a-z2-7])[a-z2-7]{13}")
# For letters that are no report: "me" answers as a person, "ok" confirms one thing, and "stop" only stops mail.
MEMO_TOKEN = re.compile(r"(me|ok|stop)-([a-z2-7]{8})-[a-z2-7]{16}")
WATCH_TOKEN = re.compile(r"([a-z2-7]{8})-watch-[a-z2-7]{16}")
_SEAT_TOKEN = re.compile(r"([a-z2-7]{8})-([a-z])-[a-z2-7]{32}")
_PAGE_TOKEN = re.compile(r"([a-z2-7]{8})-p([a-z])-[a-z2-7]{20}")
_PLAYER_TOKEN = re.compile(r"player-([a-z2-7]{8})-(\d{1,12})-[a-z2-7]{32}")
_ALPHABET = "abcdefghijklmnopqrstuvwxyz234567"
VOTES_TOLD_APART = len(_ALPHABET) ** 2
SIGNED_IN_DAYS = 90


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


def base32(data: bytes, length: int) -> str:
    """The start of RFC 4648's, in lower case. The standard library's takes as long as the query before it."""
    number, bits = int.from_bytes(data), 8 * len(data)
    return "".join([_ALPHABET[number >> shift & 31] for shift in range(bits - 5, bits - 5 - 5 * length, -5)])


def new_id() -> str:
    return base32(secrets.token_bytes(5), 8)


def new_era(last: str) -> str:
    """At random, since one backup may be restored twice."""
    return secrets.choice(_ALPHABET.replace(last, ""))


def new_code() -> str:
    return f"ok-{new_id()}-{base32(secrets.token_bytes(10), 16)}"


def _signed(key: bytes, claim: str, length: int) -> str:
    return claim + base32(hmac.digest(key, claim.encode(), "sha256"), length)


def seat_token(row: SeatRow) -> str:
    return _signed(row.key, f"{row.game}-{seat_letter(row.seat)}-", 32)


def page_token(row: SeatRow) -> str:
    """For the link in a letter: short enough that mail programs leave it on one line."""
    return _signed(row.key, f"{row.game}-p{seat_letter(row.seat)}-", 20)


def reply_token(row: SeatRow, prompt: str | None, votes: int = 0, offer: str = "") -> str:
    count = "".join(_ALPHABET[digit] for digit in divmod(votes % VOTES_TOLD_APART, len(_ALPHABET)))
    return _signed(row.key, f"{row.game}-{prompt or '0' + seat_letter(row.seat)}{offer}-{count}{row.era}", 13)


def watch_token(row: GameRow) -> str:
    return _signed(row.key, f"{row.id}-watch-", 16)


def memo_token(person: Person, purpose: Literal["me", "stop"] = "me") -> str:
    return _signed(person.key, f"{purpose}-{person.id}-", 16)


def player_token(person: Person, now: float) -> str:
    return _signed(person.key, f"player-{person.id}-{int(now)}-", 32)


def _seat_row(store: Store, game: str, letter: str) -> SeatRow | None:
    return store.seat(game, ord(letter) - ord("a"))


def check_seat_token(store: Store, token: str) -> SeatRow | None:
    found = _SEAT_TOKEN.fullmatch(token)
    row = _seat_row(store, found[1], found[2]) if found else None
    return row if row and hmac.compare_digest(token, seat_token(row)) else None


def check_page_token(store: Store, token: str) -> Bearer | None:
    found = _PAGE_TOKEN.fullmatch(token)
    row = _seat_row(store, found[1], found[2]) if found else None
    return Bearer(row.game, row.seat) if row and hmac.compare_digest(token, page_token(row)) else None


def check_watch_token(store: Store, token: str) -> GameRow | None:
    row = store.game(found[1]) if (found := WATCH_TOKEN.fullmatch(token)) else None
    return row if row and hmac.compare_digest(token, watch_token(row)) else None


def check_player_token(store: Store, token: str, now: float) -> Person | None:
    found = _PLAYER_TOKEN.fullmatch(token)
    if not found or not (person := store.directory.person_with_id(found[1])):
        return None
    genuine = hmac.compare_digest(token.encode(), player_token(person, int(found[2])).encode())
    return person if genuine and now < int(found[2]) + SIGNED_IN_DAYS * 24 * 3600 else None


def find_reply_token(store: Store, text: str) -> Bearer | None:
    """The first genuine token in the text, in any letter case."""
    for found in list(REPLY_TOKEN.finditer(text.lower()))[:20]:
        row, prompt = _seat_row(store, found[1], found[3]), None if found[2] == "0" else found[2] + found[3]
        votes = _ALPHABET.index(found[4][0]) * len(_ALPHABET) + _ALPHABET.index(found[4][1])
        offer = found.string[found.end(3) : found.start(4) - 1]
        if row and hmac.compare_digest(found[0], reply_token(replace(row, era=found[5]), prompt, votes, offer)):
            # A letter from before a restore still proves its seat, but answers no prompt and no vote.
            is_current = found[5] == row.era
            return (
                Bearer(row.game, row.seat, prompt, votes, offer) if is_current else Bearer(row.game, row.seat, None, -1)
            )
    return None


def find_memo_token(store: Store, text: str) -> Addressee | Awaited | None:
    for found in list(MEMO_TOKEN.finditer(text.lower()))[:20]:
        if found[1] == "ok":
            if awaited := store.directory.awaited(found[0]):
                return awaited
        elif person := store.directory.person_with_id(found[2]):
            stops = found[1] == "stop"
            if hmac.compare_digest(found[0], memo_token(person, "stop" if stops else "me")):
                return Addressee(person, stops)
    return None
