"""The pages of tournaments: a person's list, the form for a new one, and each one's standings and games."""

from aiohttp import web

from pbem.service.club import entering, tournament_text
from pbem.service.club.tournament import Format
from pbem.service.errors import Denied
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.web.pages.lobby import new_game
from pbem.web.pages.lobby.club import listed, reading
from pbem.web.pages.page_request import PageRequest, SignInFirst, whole_number
from pbem.web.pages.play.confirming import Question, asking


def listing(page_request: PageRequest) -> web.Response:
    uow = reading(page_request)
    rows, following = entering.own_tournaments(uow, page_request.asked("after"))
    return page_request.render("tournaments", **listed(page_request, rows, following, uow.zone), words=tournament_text)


def form(page_request: PageRequest) -> web.Response:
    return page_request.render("new_tournament", **new_game.form_values(page_request))


def create(page_request: PageRequest) -> web.Response:
    def work(uow: UnitOfWork) -> Receipt:
        game, rounds = new_game.wish(page_request), page_request.typed("rounds")
        format: Format = "swiss" if page_request.typed("format") == "swiss" else "round_robin"
        spec = entering.TournamentSpec(game.title, game.ruleset, format, game.seats, game.options, game.timing)
        spec.invite, spec.rounds = True, whole_number(rounds, "The number of rounds") if rounds else None
        spec.host = game.organiser.name if game.organiser else ""
        return Receipt("answered", 0, entering.create(uow, spec).row.id)

    try:
        return page_request.go(f"/tournaments/{page_request.write(page_request.person, work).reason}")
    except Denied as error:
        return page_request.refuse("new_tournament", error, **new_game.form_values(page_request))


def _values(page_request: PageRequest) -> dict[str, object]:
    uow, receipt = reading(page_request), page_request.earlier_receipt()
    it = entering.find(uow, page_request.request.match_info["tournament"])
    return {
        "it": it.state(),
        "own": it.own,
        "is_playing": it.row.status == "playing" and it.own and it.own.number in it.remaining,
        "is_organiser": it.is_organiser,
        "opens": {
            p.game for p in it.pairings if uow.actor.operator or (it.own and it.own.number in (p.first, p.second))
        },
        "zone": uow.zone,
        "words": tournament_text,
        "done": receipt.reason if receipt else "",
    }


def page(page_request: PageRequest) -> web.Response:
    return page_request.render("tournament", **_values(page_request))


def act(page_request: PageRequest) -> web.Response:
    id, action = page_request.request.match_info["tournament"], page_request.typed("act")

    def work(uow: UnitOfWork) -> Receipt:
        name = page_request.typed("name") if action == "accept" else ""
        return Receipt("answered", 0, entering.act(entering.find(uow, id), action, name))

    if action == "decline" and not page_request.typed("sure"):
        question = Question("Decline this tournament?", "It may then begin without you.", "Yes, decline")
        return asking(page_request, question)
    try:
        page_request.write(page_request.person, work)
    except SignInFirst:
        raise
    except Denied as error:
        return page_request.refuse("tournament", error, **_values(page_request))
    return page_request.go(f"/tournaments/{id}?done={page_request.ticket}")
