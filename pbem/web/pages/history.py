"""The history page: any position as the reader may know it, and what can be done from there."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from aiohttp import web

from pbem.engine.dice import Roll, Throw, unpacked
from pbem.engine.render.report import counted
from pbem.history import events
from pbem.history.audit import export
from pbem.history.reports import story
from pbem.history.reports.seen import Reader
from pbem.service.audit import histories, secrecy
from pbem.service.errors import Denied
from pbem.service.lobby import creating
from pbem.service.play import reports, votes
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.permissions import own_seat, require_begun
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.web.pages import signing_in
from pbem.web.pages.game import apart_from_sketches
from pbem.web.pages.page_request import PageRequest, SignInFirst, whole_number


def _rolls(names: tuple[str, ...], packed: str) -> list[str]:
    """In the order they fell. A great battle rolls thousands, so a run of one kind shares a line."""

    def kind(roll: Roll) -> str:
        if isinstance(roll, Throw):
            return f"{'The referee' if roll.seat is None else names[roll.seat]}, d{roll.sides}"
        return "Shuffled"

    def result(roll: Roll) -> str:
        return ", ".join(map(str, roll.faces)) if isinstance(roll, Throw) else counted(len(roll.order), "thing")

    return [f"{name}: {', '.join(map(result, run))}" for name, run in groupby(unpacked(packed), kind)]


def _reader(page_request: PageRequest, update: GameUpdate) -> Reader:
    require_begun(update)
    return histories.reader(update, page_request.asked("as") or None)


def _at(page_request: PageRequest, update: GameUpdate) -> int:
    text = page_request.typed("at") or page_request.asked("at")
    return whole_number(text, "A position") if text else update.game.position


def _position(page_request: PageRequest, update: GameUpdate) -> dict[str, Any]:
    reader, at = _reader(page_request, update), _at(page_request, update)
    # A seat's view is what it knew at the time, even once all is open.
    then, (entry, whole) = histories.step(update, at, [replace(reader, whole=False), reader])
    picture = reports.picture(page_request.service, then, reader, at - 1)
    sections, diagrams = apart_from_sketches(histories.described(then, reader), bool(picture))
    return {
        "game": update.game,
        "at": at,
        "head": then.head,
        "reader": reader,
        "entry": whole,
        "lines": entry.lines,
        "hidden": [line for line in whole.lines if line not in entry.lines],
        "rolls": _rolls(update.game.names, whole.rolls),
        "picture": picture,
        "sections": sections,
        "diagrams": diagrams,
    }


def position(page_request: PageRequest) -> web.Response:
    """For the script, as it scrubs."""
    return page_request.render("position", **_position(page_request, page_request.update()))


def _values(page_request: PageRequest) -> dict[str, Any]:
    update, dice = page_request.update(), bool(page_request.asked("dice"))
    reader = replace(_reader(page_request, update), whole=False)
    return _position(page_request, update) | {
        "seat": update.seat,
        "entries": list(histories.log(update, reader, story.Filter(dice=dice))),
        "dice": dice,
        "viewpoint": page_request.asked("as"),
        "is_open": update.seat is not None and secrecy.is_open(page_request.service, update.game),
    }


def page(page_request: PageRequest) -> web.Response:
    return page_request.render("history", **_values(page_request))


def act(page_request: PageRequest) -> web.Response:
    is_fork = page_request.typed("act") == "fork"

    def work(uow: UnitOfWork) -> Receipt:
        update = uow.open(page_request.game_id)
        at = whole_number(page_request.typed("at"), "A position")
        if not is_fork:
            return Receipt("answered", at, votes.propose(update, events.Rewind(at), page_request.typed("reason")))
        fork = creating.fork(update, at, against_bots=bool(page_request.typed("bots")))
        return Receipt("answered", at, fork.row.id)

    try:
        receipt = page_request.write(page_request.actor, work)
    except SignInFirst:
        raise
    except Denied as error:
        return page_request.refuse("history", error, **_values(page_request))
    if not is_fork:
        return page_request.go(f"/games/{page_request.game_id}?done={page_request.ticket}")
    if page_request.visitor.has_game(receipt.reason):
        return page_request.go(f"/games/{receipt.reason}")
    return signing_in.as_seat(
        page_request, page_request.service.store.games.seats(receipt.reason)[own_seat(page_request.update())]
    )


def verify(page_request: PageRequest) -> web.Response:
    update = page_request.update()
    values = {"game": update.game, "seat": update.seat}
    try:
        return page_request.render("verify", audit=histories.audited(update), **values)
    except export.BadExport as error:
        return page_request.render("verify", audit=None, error=str(error), **values)


def download(page_request: PageRequest) -> web.Response:
    headers = {"Content-Disposition": f'attachment; filename="{page_request.game_id}.jsonl"'}
    body = b"".join(histories.exported(page_request.update()))
    return web.Response(body=body, content_type=export.MEDIA_TYPE, headers=headers)
