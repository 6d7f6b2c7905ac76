"""A person's settings: their time zone and mail, their absences, and who can act for them."""

from collections.abc import Callable, Iterable

from aiohttp import web

from pbem.history.reports.announcements import when
from pbem.service.errors import Denied
from pbem.service.lobby.seat_specs import seat_from
from pbem.service.paging import SHORT_PAGE
from pbem.service.people import absences, access, accounts, reachability, senders, time_zones
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.service.webhooks import registering
from pbem.storage.rows import GameRow
from pbem.web.pages.account import signing_in
from pbem.web.pages.page_request import PageRequest, SignInFirst, advising
from pbem.web.pages.play import game_forms
from pbem.web.pages.play.confirming import Question, asking
from pbem.web.pages.visitor import PERSON

_QUESTIONS = {
    "stop": Question(
        "Stop all mail?",
        "No letter will tell you of your turns, and nobody can invite you. Your deadlines still run.",
        "Yes, stop my mail",
    ),
    "everywhere": Question(
        "Sign out everywhere?",
        "All your browsers, tokens and webhooks end, and no letter that you have can be answered.",
        "Yes, sign out everywhere",
    ),
}


def _playing(uow: UnitOfWork, rows: Iterable[GameRow]) -> list[GameUpdate]:
    running = accounts.undamaged(uow, (row for row in rows if row.status in ("playing", "paused")))
    return [update for update in running if update.seat not in (None, *update.game.play.pending.out)]


def _values(page_request: PageRequest) -> dict[str, object]:
    service, receipt = page_request.service, page_request.earlier_receipt()
    uow = UnitOfWork(service, page_request.person)
    ids, following = accounts.most_urgent(service, uow.email, page_request.asked("after"), SHORT_PAGE)
    return {
        "person": uow.person(uow.email),
        "zone": uow.zone,
        "now": uow.now,
        "zones": time_zones.standard_names(),
        "digest_time": accounts.DIGEST_TIME,
        "playing": _playing(uow, map(service.row, ids)),
        "following": following,
        "is_later": bool(page_request.asked("after")),
        "absences": absences,
        "tokens": access.listing(uow),
        "this_browser": access.digest_of(page_request.visitor.cookies[PERSON]),
        "aliases": service.directory.aliases(uow.email),
        "watching": service.directory.watching(uow.email),
        "webhooks": [(hook, registering.described(uow, hook)) for hook in registering.own(uow)],
        "done": receipt.reason if receipt else "",
    }


def page(page_request: PageRequest) -> web.Response:
    return page_request.render("settings", **_values(page_request))


def _zone(page_request: PageRequest, uow: UnitOfWork) -> str:
    with advising("timezone "):
        person = accounts.prefer(uow, zone=time_zones.read_zone(page_request.required("zone")))
    return f"Your dates are now in {person.zone}, where it is {when(uow.now, uow.zone)}."


def _digest(page_request: PageRequest, uow: UnitOfWork) -> str:
    return (
        f"The digest is {'on' if accounts.prefer(uow, digest=page_request.typed('digest') == 'on').digest else 'off'}."
    )


def _stop(page_request: PageRequest, uow: UnitOfWork) -> str:
    reachability.stop_mail(uow, uow.email, "stopped")
    return "Your mail is stopped."


def _start(page_request: PageRequest, uow: UnitOfWork) -> str:
    accounts.start_mail(uow)
    return "Your letters are on again, and each running game sends what you have missed."


def _in_games(act: Callable[[PageRequest, GameUpdate], str]) -> Callable[[PageRequest, UnitOfWork], str]:
    """In the game that the form names, or with none in all."""

    def work(page_request: PageRequest, uow: UnitOfWork) -> str:
        notes, rows = [], uow.service.directory.games_of(uow.email, is_over=False)
        for update in _playing(uow, (row for row in rows if page_request.typed("game") in ("", row.id))):
            try:
                notes.append(f"Game {update.row.id}: {act(page_request, update)}")
            except Denied as error:
                where = f"In game {update.row.id}: " * (error.code != "date")
                raise type(error)(error.code, f"{where}{error.reason} No game was changed.") from None
        if not notes:
            raise Denied("no_game", "You no longer play in that game.")
        return " ".join(notes)

    return work


def _move(page_request: PageRequest, uow: UnitOfWork) -> str:
    address = page_request.required("address")
    accounts.ask_to_move(uow, seat_from(address).email or address)
    return "Please confirm it below. The new address is then asked too."


def _erase(page_request: PageRequest, uow: UnitOfWork) -> str:
    accounts.ask_to_erase(uow)
    return "Nothing is erased until you confirm it below."


def _token(page_request: PageRequest, uow: UnitOfWork) -> str:
    access.sign_in(uow, uow.email)
    return "A letter brings the token."


def _unwatch(page_request: PageRequest, uow: UnitOfWork) -> str:
    uow.changes.unwatched.append((page_request.typed("game"), uow.email))
    return "You no longer follow that game by mail."


_ACTS: dict[str, Callable[[PageRequest, UnitOfWork], str]] = {
    "zone": _zone,
    "digest": _digest,
    "stop": _stop,
    "start": _start,
    "away": _in_games(game_forms.go_away),
    "back": _in_games(game_forms.end_absence),
    "move": _move,
    "forget": lambda asked, uow: senders.forget(uow, asked.typed("alias")),
    "revoke": lambda asked, uow: access.revoke(uow, asked.typed("token")),
    "token": _token,
    "unwatch": _unwatch,
    "hook": lambda asked, uow: registering.confirmation(registering.add(uow, asked.required("url"))),
    "unhook": lambda asked, uow: registering.remove(uow, asked.typed("webhook")),
    "everywhere": lambda asked, uow: access.sign_out_everywhere(uow),
    "erase": _erase,
}


def act(page_request: PageRequest) -> web.Response:
    name, person = page_request.typed("act"), page_request.person._replace(operator=False)
    if name in _QUESTIONS and not page_request.typed("sure"):
        return asking(page_request, _QUESTIONS[name], back="/settings")

    def work(uow: UnitOfWork) -> Receipt:
        if name not in _ACTS:
            raise Denied("no_such_act", "The form does not say what to do.")
        return Receipt("answered", 0, _ACTS[name](page_request, uow))

    try:
        page_request.write(person, work)
    except SignInFirst:
        raise
    except Denied as error:
        return page_request.refuse("settings", error, **_values(page_request))
    if name == "everywhere":
        return signing_in.sign_out(page_request)
    # The home page has the buttons that confirm these.
    return page_request.go(f"/{'' if name in ('move', 'erase') else 'settings'}?done={page_request.ticket}")
