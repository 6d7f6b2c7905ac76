"""Start a game."""

import re
import secrets
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from pbem.campaign.campaign import Campaign
from pbem.campaign.once import Once
from pbem.campaign.tokens import base32
from pbem.engine.records import Shape
from pbem.engine.shelf import BadSetup
from pbem.history import referee
from pbem.history.events import Timing
from pbem.history.formats import UnknownRuleset, format_of
from pbem.history.game import Game
from pbem.history.schemas import SchemaViolation
from pbem.storage import Conflict
from pbem.storage.rows import GameRow, SeatRow

MAX_NAME = 40
_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*")


class BadGame(Exception):
    pass


class NewSeat(Shape, frozen=True):
    """A person or a bot. A person with no address plays by HTTP or the command line alone."""

    name: str
    email: str | None = None
    bot: bool = False


def is_address(text: str) -> bool:
    return len(text) <= 254 and "=?" not in text and bool(_ADDRESS.fullmatch(text))


def create(
    campaign: Campaign,
    ruleset: str,
    seats: Sequence[NewSeat],
    options: Mapping[str, Any],
    timing: Timing,
    once: Once | None = None,
) -> Game:
    store = campaign.store
    if once and (earlier := once.earlier_answer(store)):
        return campaign.game(earlier.decode())
    try:
        format = format_of(ruleset)
        chosen = format.options(options)
    except UnknownRuleset as error:
        raise BadGame(str(error)) from None
    except SchemaViolation as error:
        raise BadGame(f"The options are wrong: {error}.") from None
    allowed = format.ruleset.seats
    if len(seats) not in allowed:
        raise BadGame(f"{format.ruleset.name} takes {allowed[0]} to {allowed[-1]} seats, not {len(seats)}.")
    names = _names(seats)
    addresses = [_address(seat) for seat in seats]
    id, seed = base32(secrets.token_bytes(5), 8), secrets.token_bytes(32)
    bots = [number for number, seat in enumerate(seats) if seat.bot]
    try:
        data = format.ruleset.data(chosen, len(seats), campaign.shelf_of(ruleset))
    except BadSetup as error:
        raise BadGame(str(error)) from None
    change = referee.create(format, id, names, bots, chosen, data, timing, seed, campaign.now())
    rows = [SeatRow(id, number, address, secrets.token_bytes(32)) for number, address in enumerate(addresses)]
    commit = campaign.commit_for(None, change, GameRow(id, ruleset, seed, campaign.clock()), rows, [])
    commit.seats, commit.handled = rows, once.answered(id.encode()) if once else None
    try:
        store.commit(commit)
    except Conflict:
        # The same request won the race, or the id was taken: either way a second look settles it.
        return create(campaign, ruleset, seats, options, timing, once)
    return change.game


def _names(seats: Sequence[NewSeat]) -> list[str]:
    names = [unicodedata.normalize("NFC", re.sub(r"[ \xa0]+", " ", seat.name).strip()) for seat in seats]
    for name in names:
        if not name or len(name) > MAX_NAME or not name.isprintable():
            raise BadGame(f"A name is 1 to {MAX_NAME} printable characters on one line, unlike {name[:60]!a}.")
        if sum(other.casefold() == name.casefold() for other in names) > 1:
            raise BadGame(f'Two seats are called "{name}".')
    return names


def _address(seat: NewSeat) -> str | None:
    if seat.email is None:
        return None
    if seat.bot:
        raise BadGame(f"{seat.name} is a bot, so it has no use for an address.")
    if not is_address(seat.email.strip()):
        raise BadGame(f"{seat.email[:80]!a} is not a mail address such as ada@example.org.")
    return seat.email.strip()
