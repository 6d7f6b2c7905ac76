"""The ways in and out: a letter's link, a code or token, and signing in."""

import secrets
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

from aiohttp import web

from pbem.service.audit import secrecy
from pbem.service.errors import Denied
from pbem.service.lobby.seat_specs import seat_from
from pbem.service.people import access, tokens
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.actor import OPERATOR, Actor
from pbem.service.transactions.committing import transact
from pbem.service.transactions.permissions import own_seat
from pbem.service.transactions.unit_of_work import UnitOfWork, enrolled
from pbem.storage import Conflict
from pbem.storage.rows import Commit, SeatRow, TokenRow
from pbem.web.pages.page_request import PageRequest
from pbem.web.pages.visitor import BROWSER, LINKS, OFFER, PERSON, game_of, person_for, same

_VOID = (
    "That link or code is wrong, used or has run out, or is for a seat that has changed hands. "
    "Use the link in your latest letter, or have a new one mailed to you."
)
# Each names those below it too.
_PROGRAMS = {"Edg": "Edge", "OPR": "Opera", "Firefox": "Firefox", "FxiOS": "Firefox", "Chrome": "Chrome"}
_PROGRAMS |= {"CriOS": "Chrome", "Safari": "Safari"}
_SYSTEMS = {"iPhone": "an iPhone", "iPad": "an iPad", "Android": "Android", "Windows": "Windows", "Mac": "a Mac"}
_SYSTEMS |= {"CrOS": "a Chromebook", "Linux": "Linux"}


def _browser_row(page_request: PageRequest, cookie: str, email: str | None, parent: str = "") -> TokenRow:
    agent = page_request.request.headers.get("User-Agent", "")
    program = next((name for mark, name in _PROGRAMS.items() if mark in agent), "A browser")
    system = next((f" on {name}" for mark, name in _SYSTEMS.items() if mark in agent), "")
    return access.browser_row(cookie, program + system, page_request.service.clock(), email, parent)


def _new_cookie(prefix: str) -> str:
    return f"{prefix}-{tokens.base32(secrets.token_bytes(20), 32)}"


def _as_operator(page_request: PageRequest) -> web.Response:
    if page_request.visitor.is_operator:
        return page_request.go(page_request.way_back or "/")
    site, cookie = page_request.site, _new_cookie("browser")
    row = _browser_row(page_request, cookie, site.operator_address, site.operator_token())
    site.service.store.commit(Commit(tokens=[row], tokens_ended=_digests(page_request, PERSON)))
    return page_request.go(page_request.way_back or "/", {PERSON: cookie})


def _in_game(page_request: PageRequest, game: str) -> str:
    """A code opens one game, so it leads back only to a page of that."""
    return page_request.way_back if page_request.way_back.startswith(f"/games/{game}") else f"/games/{game}"


def as_seat(page_request: PageRequest, seat: SeatRow) -> web.Response:
    visitor, cookie = page_request.visitor, _new_cookie(seat.game)
    row = replace(
        _browser_row(page_request, cookie, seat.email, tokens.seat_token(seat)), game=seat.game, seat=seat.seat
    )
    kept = visitor.links_beside(cookie)
    ended = [access.digest_of(link) for link in visitor.links if link not in kept]
    page_request.service.store.commit(Commit(tokens=[row], tokens_ended=ended))
    return page_request.go(_in_game(page_request, seat.game), {LINKS: ".".join([cookie, *kept])})


def to_new_game(page_request: PageRequest, id: str) -> web.Response:
    """One that was made from the game in the path, perhaps by a browser that has only a seat's token."""
    if page_request.visitor.has_game(id):
        return page_request.go(f"/games/{id}")
    seats, email = page_request.service.store.games.seats(id), page_request.actor.email
    # An anonymous game deals its seats afresh.
    likeliest, bots = [seats[own_seat(page_request.update())], *seats], page_request.service.game(id).admin.bots
    own = (row for row in likeliest if (row.email or "").lower() == (email or "") and row.seat not in bots)
    return as_seat(page_request, next(own))


def _from_letter(page_request: PageRequest, token: str, seat: SeatRow) -> web.Response:
    """Anyone may hold a letter, so its link opens the seat only to whoever reads the seat's mailbox."""
    visitor, service = page_request.visitor, page_request.service
    actor, email = visitor.actor_in(seat.game), (seat.email or "").lower()
    if actor and actor.email == email:
        return page_request.go(f"/games/{seat.game}")
    if visitor.person and visitor.person.email == email:
        return page_request.go(f"/games/{seat.game}", {LINKS: ".".join(visitor.links_beside(token))})
    # With no relay, every mailbox is the operator's Maildir.
    if visitor.is_operator and page_request.site.maildir:
        transact(service, OPERATOR, lambda uow: secrecy.operator_read(uow.open(seat.game), seat.seat), seat.game)
        return as_seat(page_request, seat)
    return page_request.go("/sign-in", {OFFER: token})


def _entered(page_request: PageRequest, typed: str) -> web.Response | None:
    site, visitor, store, now = (
        page_request.site,
        page_request.visitor,
        page_request.service.store,
        page_request.service.clock(),
    )
    # People paste a whole link, and mail programs take the full stop after one for part of it.
    token = "".join(typed.split()).rstrip("/").rpartition("/")[2].strip(".,;:()<>\"'").lower()
    if same(token, site.operator_pass):
        return _as_operator(page_request)
    if tokens.check_watch_token(store, token, now):
        return page_request.go(
            _in_game(page_request, game_of(token)), {LINKS: ".".join([token, *visitor.links_beside(token)])}
        )
    if seat := tokens.check_seat_token(store, token, now):
        return as_seat(page_request, seat)
    if (seat := tokens.check_page_token(store, token)) and seat.email:
        return _from_letter(page_request, token, seat)
    if tokens.PAGE_TOKEN.fullmatch(token) and visitor.has_game(game_of(token)):
        return page_request.go(f"/games/{game_of(token)}")
    # Scanners open every link, and anyone can send one to an account of their own. So a player is asked first.
    return page_request.go("/sign-in", {OFFER: token}) if access.check(site.service, token, "link") else None


def open_link(page_request: PageRequest) -> web.Response:
    """It uses nothing up, and always leads on, so that the token leaves the address bar."""
    return _entered(page_request, page_request.request.match_info["token"]) or page_request.go("/sign-in?void")


def _page(page_request: PageRequest, status: int = 200, error: str = "") -> web.Response:
    receipt, service = page_request.earlier_receipt(), page_request.service
    offered = "" if error or receipt else page_request.visitor.cookies.get(OFFER, "")
    seat = tokens.check_page_token(service.store, offered)
    return page_request.render(
        "sign_in",
        status,
        error=error,
        offer=access.check(service, offered, "link"),
        seat=seat and (seat.game, service.game(seat.game).names[seat.seat]),
        sent=receipt.reason if receipt else "",
    )


def sign_in_page(page_request: PageRequest) -> web.Response:
    return _page(page_request, 403, _VOID) if "void" in page_request.request.query else _page(page_request)


def _use_link(page_request: PageRequest, token: str) -> web.Response:
    site, visitor = page_request.site, page_request.visitor
    # A second click comes to the same cookie, as the answer to the first may have been dropped.
    cookie = f"browser-{site.signed('browser', token, visitor.cookies.get(BROWSER))}"
    link = access.check(site.service, token, "link")
    if link and link.email == page_request.typed("email"):
        row, ended = _browser_row(page_request, cookie, link.email), _digests(page_request, PERSON)
        with suppress(Conflict):
            site.service.store.commit(Commit(tokens=[row], tokens_ended=ended, tokens_used_up=[link.digest]))
    if not person_for(site, cookie):
        return _page(page_request, 403, _VOID)
    if link and visitor.device_zone and not (person := enrolled(site.service, link.email or "")).zone:
        site.service.store.commit(Commit(people=[replace(person, zone=visitor.device_zone)]))
    game = link.game if link else None
    links = {LINKS: ".".join(visitor.links_beside(game))} if game else {}
    return page_request.go(
        (link and link.label) or (f"/games/{game}" if game else "/"), {PERSON: cookie, OFFER: "", **links}
    )


def sign_in(page_request: PageRequest) -> web.Response:
    site, act, offer = page_request.site, page_request.typed("act"), page_request.visitor.cookies.get(OFFER, "")
    if act == "confirm":
        return _use_link(page_request, offer)
    if act == "code":
        code = page_request.typed("code")
        entered = _entered(page_request, site.operator_pass if same(code, site.operator_token()) else code)
        return entered or _page(page_request, 403, _VOID)
    if act == "seat":
        seat = tokens.check_page_token(site.service.store, offer)
        if not (seat and seat.email):
            return _page(page_request, 403, _VOID)
        return _mail_link(page_request, seat.email, "the address of that seat", seat.game)
    email, game = (
        seat_from(page_request.typed("email")).email or page_request.typed("email"),
        page_request.typed("game"),
    )
    return _mail_link(page_request, email, email, game if tokens.GAME_ID.fullmatch(game) else None)


def _mail_link(page_request: PageRequest, email: str, shown_as: str, game: str | None) -> web.Response:
    def work(uow: UnitOfWork) -> Receipt:
        access.sign_in(uow, email, with_token=False, game=game, page=page_request.way_back)
        return Receipt("answered", 0, f"A letter is on its way to {shown_as}. Open the link in it.")

    try:
        page_request.write(Actor("http"), work)
    except Denied as error:
        return _page(page_request, 422, error.reason)
    query = {"done": page_request.ticket, "next": page_request.way_back}
    return page_request.go(f"/sign-in?{urlencode({name: text for name, text in query.items() if text})}")


def _digests(page_request: PageRequest, *names: str) -> list[str]:
    held = (token for name in names for token in page_request.visitor.cookies.get(name, "").split("."))
    return [access.digest_of(token) for token in held if token]


def sign_out(page_request: PageRequest) -> web.Response:
    page_request.service.store.commit(Commit(tokens_ended=_digests(page_request, PERSON, LINKS)))
    return page_request.go("/", dict.fromkeys((PERSON, OFFER, LINKS), ""))
