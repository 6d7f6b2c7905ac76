"""The organiser's page of a game that has begun. An organiser with no seat is its game master."""

from collections.abc import Callable
from typing import Any

from aiohttp import web

from pbem.history import events
from pbem.history.procedure import voters
from pbem.history.reports.announcements import pace, proposal
from pbem.service.commands import drafts
from pbem.service.errors import Denied
from pbem.service.lobby import creating
from pbem.service.play import game_master, reports
from pbem.service.play.receipts import Receipt
from pbem.service.play.voting import votes
from pbem.service.scheduling import reminders, waiting
from pbem.service.transactions.permissions import proposer, require_begun, require_organiser
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.web.pages.page_request import PageRequest, SignInFirst, whole_number
from pbem.web.pages.play import game_forms
from pbem.web.pages.play.confirming import Question, asking, unvoted

# Forms that are a line of the service's words, with the fields filled in.
_LINES = {
    "pause": "propose pause until {until}",
    "resume": "resume",
    "ruling": "ruling {correction} because {ruling_reason}",
}


def _values(page_request: PageRequest) -> dict[str, Any]:
    update = page_request.update()
    require_organiser(update)
    require_begun(update)
    game, who, zone = update.game, proposer(update), update.uow.zone
    vote = game.admin.voting.open
    return {
        "game": game,
        "seat": update.seat,
        "zone": zone,
        "headline": reports.headline(page_request.service, game, update.seat),
        "waiting": waiting.waiting(update),
        "is_put_to_vote": bool(voters(game, who)),
        "own_proposal": proposal(game.names, vote.motion, zone) if vote and vote.seat == who else "",
        "may_resume": reminders.may_resume(game, who),
        "pace": pace(game.timing),
        "limits": drafts.pace_options(game.timing),
    }


def page(page_request: PageRequest) -> web.Response:
    receipt = page_request.earlier_receipt()
    return page_request.render("game_master", done=receipt.reason if receipt else "", **_values(page_request))


def _result(page_request: PageRequest, update: GameUpdate) -> events.Motion:
    named: dict[str, events.Motion] = {"draw": events.Draw(), "nobody": events.Abandon()}
    named |= {str(seat): events.Award((seat,)) for seat in update.game.play.setup.seats}
    if not (motion := named.get(page_request.typed("result"))):
        raise Denied("result", "Choose the result first.")
    return motion


def _pace(page_request: PageRequest, update: GameUpdate) -> str:
    changes = {name: text for name in drafts.pace_options(update.game.timing) if (text := page_request.typed(name))}
    return drafts.change_pace(update, changes, page_request.typed("pace_reason"))


def _line(page_request: PageRequest, update: GameUpdate) -> str:
    return game_forms.as_line(page_request, update, _LINES[page_request.typed("act")]).reason


_ACTS: dict[str, Callable[[PageRequest, GameUpdate], str]] = {
    "announce": lambda asked, update: game_master.announce(update, asked.typed("announcement")),
    "nudge": lambda asked, update: game_master.nudge(update, update.seat_named(asked.typed("name"))),
    "pace": _pace,
    "result": lambda asked, update: votes.propose(update, _result(asked, update), asked.typed("result_reason")),
    "withdraw": lambda asked, update: votes.cast(update, False, whole_number(asked.typed("vote"), "The vote")),
    "rematch": lambda asked, update: creating.rematch(update).row.id,
    **dict.fromkeys(_LINES, _line),
}


def _question(page_request: PageRequest) -> Question | None:
    update = page_request.update()
    if page_request.typed("act") == "ruling":
        return unvoted(page_request, "ruling")
    if page_request.typed("act") != "result" or page_request.typed("sure") or voters(update.game, proposer(update)):
        return None
    what = proposal(update.game.names, _result(page_request, update), update.uow.zone)
    return Question("End this game?", f"You have chosen {what}. That takes effect at once.", "Yes, end the game")


def act(page_request: PageRequest) -> web.Response:
    name = page_request.typed("act")

    def work(uow: UnitOfWork) -> Receipt:
        require_organiser(update := uow.open(page_request.game_id))
        if name not in _ACTS:
            raise Denied("no_such_act", "The form does not say what to do.")
        return Receipt("answered", update.game.position, _ACTS[name](page_request, update))

    try:
        if question := _question(page_request):
            return asking(page_request, question)
        receipt = page_request.write(page_request.actor, work)
    except SignInFirst:
        raise
    except Denied as error:
        return page_request.refuse("game_master", error, done="", **_values(page_request))
    if name == "rematch":
        return page_request.go(f"/games/{receipt.reason}")
    return page_request.go(f"/games/{page_request.game_id}/organise?done={page_request.ticket}")
