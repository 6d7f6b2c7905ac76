"""Tokens prove a seat. They are signed with the seat's own key, so none is stored."""

import base64
import hmac
import re
from dataclasses import dataclass

from pbem.engine.pending import seat_letter
from pbem.engine.records import Seat
from pbem.storage import Store
from pbem.storage.rows import SeatRow

REPLY_TOKEN = re.compile(r"([a-z2-7]{8})-(\d{1,9})([a-z])-[a-z2-7]{16}")
_SEAT_TOKEN = re.compile(r"([a-z2-7]{8})-([a-z])-[a-z2-7]{32}")


@dataclass(frozen=True)
class Bearer:
    """A proven seat. A reply token also names the prompt its letter asked, if it asked one."""

    game: str
    seat: Seat
    prompt: str | None = None


def base32(data: bytes, length: int) -> str:
    return base64.b32encode(data).decode().lower()[:length]


def _signed(row: SeatRow, claim: str, length: int) -> str:
    return f"{claim}-{base32(hmac.digest(row.key, claim.encode(), 'sha256'), length)}"


def seat_token(row: SeatRow) -> str:
    return _signed(row, f"{row.game}-{seat_letter(row.seat)}", 32)


def reply_token(row: SeatRow, prompt: str | None) -> str:
    return _signed(row, f"{row.game}-{prompt or '0' + seat_letter(row.seat)}", 16)


def _seat_row(store: Store, game: str, letter: str) -> SeatRow | None:
    return next((row for row in store.seats(game) if seat_letter(row.seat) == letter), None)


def check_seat_token(store: Store, token: str) -> Bearer | None:
    found = _SEAT_TOKEN.fullmatch(token)
    row = _seat_row(store, found[1], found[2]) if found else None
    return Bearer(row.game, row.seat) if row and hmac.compare_digest(token, seat_token(row)) else None


def find_reply_token(store: Store, text: str) -> Bearer | None:
    """The first genuine token in the text, in any letter case."""
    for found in list(REPLY_TOKEN.finditer(text.lower()))[:20]:
        row, prompt = _seat_row(store, found[1], found[3]), None if found[2] == "0" else found[2] + found[3]
        if row and hmac.compare_digest(found[0].encode(), reply_token(row, prompt).encode()):
            return Bearer(row.game, row.seat, prompt)
    return None
