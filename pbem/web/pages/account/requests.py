"""The letters that wait for a person's yes, as their home page shows and answers them."""

from datetime import UTC, datetime
from typing import NamedTuple

from aiohttp import web

from pbem.engine.render.report import listed
from pbem.history.chain import DamagedHistory
from pbem.history.reports.announcements import when
from pbem.service.errors import Untimely
from pbem.service.people import access, confirmations
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage.rows import Awaited
from pbem.web.pages.page_request import PageRequest, SignInFirst
from pbem.web.pages.play.confirming import Question, asking
from pbem.web.pages.visitor import PERSON

# A browser that was left open must not be enough to take an account over, or to destroy it.
_GRAVE, _FRESH_SECONDS = ("old_address", "erasure"), 3600
_QUESTIONS = {
    ("seat", False): Question("Decline this seat?", "It may then go to someone else.", "Yes, decline"),
    ("release", True): Question("Give up your seat?", "Only the organiser can give it back.", "Yes, give it up"),
    ("erasure", True): Question(
        "Erase your details?", "You leave all your games, and this cannot be undone.", "Yes, erase them"
    ),
    ("new_address", True): Question(
        "Move those games here?", "The old address and its settings are forgotten.", "Yes, move them"
    ),
}


class Request(NamedTuple):
    id: str
    text: str
    lines: list[str]
    yes: str
    no: str


def _id(awaited: Awaited) -> str:
    """The code itself would answer from anywhere."""
    return access.digest_of(awaited.code)[:16]


def _about_a_seat(uow: UnitOfWork, awaited: Awaited, ends: str) -> tuple[str, str, str]:
    assert awaited.game and awaited.seat is not None
    game = uow.service.game(awaited.game)
    name, where = game.names[awaited.seat], f"{game.play.ruleset.name} game {game.id}"
    if awaited.kind == "release":
        text = f"The organiser of {where} wants to give your seat as {name} to {awaited.detail or 'a bot'}."
        return f"{text} That goes ahead on {ends}, unless you object or play on.", "Give up my seat", "Keep my seat"
    others = listed(other for other in game.names if other != name)
    return f"You are offered {name}'s seat in {where}, against {others}, until {ends}.", "Take the seat", "Decline"


def _request(uow: UnitOfWork, awaited: Awaited) -> Request | None:
    since, ends = (when(datetime.fromtimestamp(at, UTC), uow.zone) for at in (awaited.since, awaited.expires))
    id, detail = _id(awaited), awaited.detail
    match awaited.kind:
        case "seat" | "release":
            try:
                text, yes, no = _about_a_seat(uow, awaited, ends)
            except DamagedHistory:
                return None
            return Request(id, text, [], yes, no)
        case "alias":
            cause = f"came from {detail!a}, which is not your address" if detail else "may be forged"
            text = f"A reply to one of your letters, of {since}, {cause}. Confirm it only if you wrote it yourself."
            text += " That address may then write for you." * bool(detail)
            return Request(id, text, awaited.quoted.splitlines(), "It was me", "It was not me")
        case "request":
            text = f"A mail from your address, which came on {since}, asked for this:"
            return Request(id, text, confirmations.requested(awaited), "Go ahead", "It was not me")
        case "old_address":
            return Request(id, f"You asked for all your letters to go to {detail}.", [], "Confirm the change", "Cancel")
        case "new_address":
            return Request(
                id, f"{detail} asked for their games to come to this address.", [], "Move them here", "Refuse"
            )
        case "erasure":
            return Request(id, "You asked for your details to be erased.", [], "Erase my details", "Cancel")
    return None


def waiting_for(uow: UnitOfWork) -> list[Request]:
    return list(filter(None, (_request(uow, awaited) for awaited in uow.service.directory.awaited_from(uow.email))))


def answer(page_request: PageRequest) -> web.Response:
    service, email, yes = page_request.service, page_request.person.email or "", page_request.typed("act") == "yes"

    def meant() -> Awaited | None:
        rows = service.directory.awaited_from(email)
        return next((row for row in rows if _id(row) == page_request.typed("request") and row.kind != "orders"), None)

    def work(uow: UnitOfWork) -> Receipt:
        if not (awaited := meant()):
            raise Untimely("answered", "That has been answered already, or has run out.")
        sections = confirmations.answer(uow, awaited, yes)
        return Receipt("answered", 0, "" if sections else "It is confirmed.", answers=tuple(sections))

    if awaited := meant():
        browser = service.directory.token(access.digest_of(page_request.visitor.cookies[PERSON]))
        if yes and awaited.kind in _GRAVE and not (browser and service.clock() < browser.created + _FRESH_SECONDS):
            raise SignInFirst("not_fresh", "For this, please sign in afresh, or answer the letter that asks about it.")
        if not page_request.typed("sure") and (question := _QUESTIONS.get((awaited.kind, yes))):
            return asking(page_request, question, back="/")
    page_request.write(Actor("http", email=email, proof="letter"), work)
    if awaited and yes and awaited.kind == "erasure":
        return page_request.go("/?erased", {PERSON: ""})
    if awaited and yes and awaited.kind == "seat" and service.directory.has_game(email, awaited.game or ""):
        return page_request.go(f"/games/{awaited.game}")
    return page_request.go(f"/?done={page_request.ticket}")
