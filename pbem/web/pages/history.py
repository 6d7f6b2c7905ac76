"""The history page: any position as the reader may know it, and what can be done from there."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from aiohttp import web

from pbem.campaign import creation, reports, secrecy, study, votes
from pbem.campaign.denials import Denied
from pbem.campaign.receipts import Receipt
from pbem.campaign.sitting import Sitting
from pbem.campaign.visit import Visit
from pbem.engine.dice import Roll, Throw, unpacked
from pbem.engine.report import counted
from pbem.history import events, export, story
from pbem.history.seen import Reader
from pbem.web.pages import entering
from pbem.web.pages.browsing import Browsing, SignInFirst, whole_number
from pbem.web.pages.game import apart_from_sketches


def _rolls(names: tuple[str, ...], packed: str) -> list[str]:
    """In the order they fell. A great battle rolls thousands, so a run of one kind shares a line."""

    def kind(roll: Roll) -> str:
        if isinstance(roll, Throw):
            return f"{'The referee' if roll.seat is None else names[roll.seat]}, d{roll.sides}"
        return "Shuffled"

    def result(roll: Roll) -> str:
        return ", ".join(map(str, roll.faces)) if isinstance(roll, Throw) else counted(len(roll.order), "thing")

    return [f"{name}: {', '.join(map(result, run))}" for name, run in groupby(unpacked(packed), kind)]


def _reader(browsing: Browsing, sitting: Sitting) -> Reader:
    sitting.once_begun()
    return study.reader(sitting, browsing.asked("as") or None)


def _at(browsing: Browsing, sitting: Sitting) -> int:
    text = browsing.typed("at") or browsing.asked("at")
    return whole_number(text, "A position") if text else sitting.game.position


def _position(browsing: Browsing, sitting: Sitting) -> dict[str, Any]:
    reader, at = _reader(browsing, sitting), _at(browsing, sitting)
    # A seat's view is what it knew at the time, even once all is open.
    then, (entry, whole) = study.step(sitting, at, [replace(reader, whole=False), reader])
    picture = reports.picture(browsing.campaign, then, reader, at - 1)
    sections, diagrams = apart_from_sketches(study.described(then, reader), bool(picture))
    return {
        "game": sitting.game,
        "at": at,
        "head": then.head,
        "reader": reader,
        "entry": whole,
        "lines": entry.lines,
        "hidden": [line for line in whole.lines if line not in entry.lines],
        "rolls": _rolls(sitting.game.names, whole.rolls),
        "picture": picture,
        "sections": sections,
        "diagrams": diagrams,
    }


def position(browsing: Browsing) -> web.Response:
    """For the script, as it scrubs."""
    return browsing.render("position", **_position(browsing, browsing.sitting()))


def _values(browsing: Browsing) -> dict[str, Any]:
    sitting, dice = browsing.sitting(), bool(browsing.asked("dice"))
    reader = replace(_reader(browsing, sitting), whole=False)
    return _position(browsing, sitting) | {
        "seat": sitting.seat,
        "entries": list(study.log(sitting, reader, story.Filter(dice=dice))),
        "dice": dice,
        "viewpoint": browsing.asked("as"),
        "is_open": sitting.seat is not None and secrecy.is_open(browsing.campaign, sitting.game),
    }


def page(browsing: Browsing) -> web.Response:
    return browsing.render("history", **_values(browsing))


def act(browsing: Browsing) -> web.Response:
    is_fork = browsing.typed("act") == "fork"

    def work(visit: Visit) -> Receipt:
        sitting = visit.at(browsing.game_id)
        at = whole_number(browsing.typed("at"), "A position")
        if not is_fork:
            return Receipt("answered", at, votes.propose(sitting, events.Rewind(at), browsing.typed("reason")))
        fork = creation.fork(sitting, at, against_bots=bool(browsing.typed("bots")))
        return Receipt("answered", at, fork.row.id)

    try:
        receipt = browsing.write(browsing.actor, work)
    except SignInFirst:
        raise
    except Denied as error:
        return browsing.refuse("history", error, **_values(browsing))
    if not is_fork:
        return browsing.go(f"/games/{browsing.game_id}?done={browsing.ticket}")
    if browsing.visitor.has_game(receipt.reason):
        return browsing.go(f"/games/{receipt.reason}")
    return entering.as_seat(browsing, browsing.campaign.store.seats(receipt.reason)[browsing.sitting().own_seat()])


def verify(browsing: Browsing) -> web.Response:
    sitting = browsing.sitting()
    values = {"game": sitting.game, "seat": sitting.seat}
    try:
        return browsing.render("verify", audit=study.audited(sitting), **values)
    except export.BadExport as error:
        return browsing.render("verify", audit=None, error=str(error), **values)


def download(browsing: Browsing) -> web.Response:
    headers = {"Content-Disposition": f'attachment; filename="{browsing.game_id}.jsonl"'}
    body = b"".join(study.exported(browsing.sitting()))
    return web.Response(body=body, content_type=export.MEDIA_TYPE, headers=headers)
