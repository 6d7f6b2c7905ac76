"""The history page: any position as the reader may know it, and what can be done from there."""

from dataclasses import replace
from typing import Any, NamedTuple

from aiohttp import web

from pbem.history import events
from pbem.history.audit import export
from pbem.history.game import Game
from pbem.history.procedure import voters
from pbem.history.reports import story
from pbem.history.reports.seen import Reader
from pbem.service.audit import going_back, histories, past, secrecy
from pbem.service.errors import Denied
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import checked_level
from pbem.service.play import reports
from pbem.service.play.receipts import Receipt
from pbem.service.play.voting import votes
from pbem.service.transactions.committing import transact
from pbem.service.transactions.permissions import is_organiser, proposer, require_begun
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.web.pages.account import signing_in
from pbem.web.pages.page_request import PageRequest, SignInFirst, whole_number
from pbem.web.pages.play import confirming
from pbem.web.pages.play.game import apart_from_sketches

# How many positions one page lists, and how many rolls it shows of each. A great battle has tens of thousands.
LISTED, LISTED_WITH_DICE = 30, 100
ROLLS_IN_A_ROW = 40
ROLLS_OF_A_POSITION = 3000


class _Target(NamedTuple):
    position: int
    words: str


def _target(update: GameUpdate, shown: Game, is_of_use: bool) -> _Target | None:
    """The position that is shown or, where that would make no sense, the one before the last move."""
    game = shown if is_of_use else going_back.before_last_move(update)
    return _Target(game.position, going_back.described(game)) if game else None


def _rolls(entry: story.Entry, most: int, rest: str) -> list[str]:
    more = len(entry.dice) - most
    return [line.text for line in entry.dice[:most]] + [f"{more:,} more lines are {rest}."] * (more > 0)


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
    sections, diagrams = apart_from_sketches(past.described(then, reader), bool(picture))
    game, seat = update.game, update.seat
    is_open = (seat is not None or update.row.listing == "archive") and secrecy.is_open(page_request.service, game)
    may_propose = seat is not None or is_organiser(update)
    return {
        "game": game,
        "at": at,
        "head": then.head,
        "reader": reader,
        "entry": whole,
        "lines": entry.lines,
        "hidden": [line for line in whole.lines if line not in entry.lines],
        "sender": story.sender(whole),
        "unseen": story.UNSEEN,
        "rolls": _rolls(whole, ROLLS_OF_A_POSITION, 'in the API\'s log, and in "pbem log --dice" on the export'),
        "rewind": _target(update, then, not going_back.is_same_play(then, game)) if may_propose else None,
        "is_put_to_vote": may_propose and bool(voters(game, proposer(update))),
        "fork": _target(update, then, not then.play.pending.ending) if is_open and seat is not None else None,
        "is_open": is_open,
        "picture": picture,
        "sections": sections,
        "diagrams": diagrams,
    }


def position(page_request: PageRequest) -> web.Response:
    """For the script, as it scrubs."""
    return page_request.render("position", **_position(page_request, page_request.update()))


def _values(page_request: PageRequest) -> dict[str, Any]:
    update, dice = page_request.update(), bool(page_request.asked("dice"))
    values, game = _position(page_request, update), update.game
    # The moves are listed as they were seen, and the dice with all that is open by now.
    reader = values["reader"] if dice else replace(values["reader"], whole=False)
    listed = LISTED_WITH_DICE if dice else LISTED
    after = max(0, min(values["at"] - listed // 2, game.position - listed))
    entries = list(histories.history(update).log(reader, story.Filter(dice=dice, after=after), after + listed))
    rows = [
        (entry, _rolls(entry, ROLLS_IN_A_ROW, "shown at this position") or [story.summary(game, entry, reader)])
        for entry in entries
    ]
    return values | {
        "seat": update.seat,
        "is_organiser": is_organiser(update),
        "rows": rows,
        "listed": range(after + 1, min(after + listed, game.position) + 1),
        "dice_listed": sum(len(line.faces) for entry in entries for line in entry.dice),
        "dice": dice,
        "viewpoint": page_request.asked("as"),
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
        level = checked_level(typed) if (typed := page_request.typed("level")) else None
        fork = creating.fork(update, at, against_bots=bool(page_request.typed("bots")), level=level)
        return Receipt("answered", at, fork.row.id)

    try:
        if not is_fork and (question := confirming.unvoted(page_request, "rewind")):
            return confirming.asking(page_request, question)
        receipt = page_request.write(page_request.actor, work)
    except SignInFirst:
        raise
    except Denied as error:
        return page_request.refuse("history", error, **_values(page_request))
    if not is_fork:
        return page_request.go(f"/games/{page_request.game_id}?done={page_request.ticket}")
    return signing_in.to_new_game(page_request, receipt.reason)


def verify(page_request: PageRequest) -> web.Response:
    update = page_request.update()
    values = {"game": update.game, "seat": update.seat, "zone": update.uow.zone}
    try:
        return page_request.render("verify", audit=histories.audited(update), **values)
    except export.BadExport as error:
        return page_request.render("verify", audit=None, error=str(error), **values)


def download(page_request: PageRequest) -> web.Response:
    headers = {"Content-Disposition": f'attachment; filename="{page_request.game_id}.jsonl"'}
    id = page_request.game_id
    body = b"".join(transact(page_request.service, page_request.actor, lambda uow: histories.exported(uow.open(id))))
    return web.Response(body=body, content_type=export.MEDIA_TYPE, headers=headers)
