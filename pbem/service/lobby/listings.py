"""What the list of open games and the archive show of a game. It is stored with each change, and holds no address."""

from datetime import UTC, datetime
from typing import Literal, TypeVar

import msgspec

from pbem.engine.records import Count, Shape
from pbem.history.events import GameId, Master, Moment, Timing
from pbem.history.formats import AnyOptions, format_of, plain
from pbem.service import paging
from pbem.service.core import Service
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.club_rows import Listing

T = TypeVar("T")


class OpenGame(Shape, frozen=True):
    """`players` are in so far, bots included. An `anonymous` game names none, and no `organiser` who plays.

    `master` is for an organiser with no seat, who may or may not need the players' vote.
    """

    id: GameId
    title: str
    ruleset: str
    organiser: str | None
    players: list[str]
    seats: Count
    open_seats: Count
    options: AnyOptions
    timing: Timing
    master: Master | None
    anonymous: bool
    public: bool
    rated: bool
    expires: Moment


class ArchivedGame(Shape, frozen=True):
    id: GameId
    title: str
    ruleset: str
    players: list[str]
    winners: list[str]
    reason: str
    ended: Moment


def put(update: GameUpdate, list: Literal["open", "archive"], at: float, entry: OpenGame | ArchivedGame) -> None:
    take_off(update, list)
    update.uow.changes.listings.append(Listing(entry.id, list, entry.ruleset, at, msgspec.json.encode(entry)))


def take_off(update: GameUpdate, then: Literal["", "open", "full", "archive"] = "") -> None:
    update.uow.changes.unlisted.append(update.row.id)
    update.row = update.row._replace(listing=then)


def list_if_open(update: GameUpdate) -> None:
    plan, game, row = update.plan, update.game, update.row
    if not plan or plan.called_off or "open" not in plan.answers:
        if row.listing == "open":
            take_off(update, "full")
        return
    present = [name for name, answer in zip(game.names, plan.answers, strict=True) if answer == "accepted"]
    entry = OpenGame(
        row.id,
        row.title,
        row.ruleset,
        None if row.is_anonymous and not plan.master else plan.host,
        [] if row.is_anonymous else present,
        len(game.names),
        plan.answers.count("open"),
        plain(game.play.setup.options),
        game.timing,
        game.created.master if plan.master == "organiser" else None,
        bool(row.is_anonymous),
        plan.is_public,
        not game.admin.bots,
        datetime.fromtimestamp(int(plan.expires), UTC),
    )
    put(update, "open", row.created, entry)


def page(
    service: Service, kind: type[T], ruleset: str | None, after: str | None, size: int
) -> tuple[list[T], str | None]:
    """Newest first, and where the next page begins."""
    name, ruleset = "open" if kind is OpenGame else "archive", ruleset and format_of(ruleset).ruleset.id
    rows = service.store.listings.page(name, ruleset, paging.start_of(after), size + 1)
    following = paging.cursor(rows[size - 1].at, rows[size - 1].game) if len(rows) > size else None
    return [msgspec.json.decode(row.entry, type=kind) for row in rows[:size]], following
