"""The ways in and out: a letter's link, a code or token, and signing in."""

import secrets
from contextlib import suppress
from dataclasses import replace

from aiohttp import web

from pbem.campaign import access, secrecy, tokens
from pbem.campaign.denials import Denied
from pbem.campaign.receipts import Receipt
from pbem.campaign.seating import seat_from
from pbem.campaign.visit import OPERATOR, Actor, Visit, carry_out
from pbem.storage import Conflict
from pbem.storage.rows import Commit, SeatRow, TokenRow
from pbem.web.pages.browsing import Browsing, words_of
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


def _browser_row(browsing: Browsing, cookie: str, email: str | None, parent: str = "") -> TokenRow:
    agent = browsing.request.headers.get("User-Agent", "")
    program = next((name for mark, name in _PROGRAMS.items() if mark in agent), "A browser")
    system = next((f" on {name}" for mark, name in _SYSTEMS.items() if mark in agent), "")
    return access.browser_row(cookie, program + system, browsing.campaign.clock(), email, parent)


def _new_cookie(prefix: str) -> str:
    return f"{prefix}-{tokens.base32(secrets.token_bytes(20), 32)}"


def _as_operator(browsing: Browsing) -> web.Response:
    if browsing.visitor.is_operator:
        return browsing.go("/")
    site, cookie = browsing.site, _new_cookie("browser")
    row = _browser_row(browsing, cookie, site.operator_address, site.operator_token())
    site.campaign.store.commit(Commit(tokens=[row], tokens_ended=_digests(browsing, PERSON)))
    return browsing.go("/", {PERSON: cookie})


def as_seat(browsing: Browsing, seat: SeatRow) -> web.Response:
    visitor, cookie = browsing.visitor, _new_cookie(seat.game)
    row = replace(_browser_row(browsing, cookie, seat.email, tokens.seat_token(seat)), game=seat.game, seat=seat.seat)
    kept = visitor.links_beside(cookie)
    ended = [access.digest_of(link) for link in visitor.links if link not in kept]
    browsing.campaign.store.commit(Commit(tokens=[row], tokens_ended=ended))
    return browsing.go(f"/games/{seat.game}", {LINKS: ".".join([cookie, *kept])})


def _from_letter(browsing: Browsing, token: str, seat: SeatRow) -> web.Response:
    """Anyone may hold a letter, so its link opens the seat only to whoever reads the seat's mailbox."""
    visitor, campaign = browsing.visitor, browsing.campaign
    actor, email = visitor.actor_in(seat.game), (seat.email or "").lower()
    if actor and actor.email == email:
        return browsing.go(f"/games/{seat.game}")
    if visitor.person and visitor.person.email == email:
        return browsing.go(f"/games/{seat.game}", {LINKS: ".".join(visitor.links_beside(token))})
    # With no relay, every mailbox is the operator's Maildir.
    if visitor.is_operator and browsing.site.maildir:
        carry_out(campaign, OPERATOR, lambda visit: secrecy.operator_read(visit.at(seat.game), seat.seat), seat.game)
        return as_seat(browsing, seat)
    return browsing.go("/sign-in", {OFFER: token})


def _entered(browsing: Browsing, typed: str) -> web.Response | None:
    site, visitor, store, now = browsing.site, browsing.visitor, browsing.campaign.store, browsing.campaign.clock()
    # People paste a whole link, and mail programs take the full stop after one for part of it.
    token = "".join(typed.split()).rstrip("/").rpartition("/")[2].strip(".,;:()<>\"'").lower()
    if same(token, site.operator_pass):
        return _as_operator(browsing)
    if tokens.check_watch_token(store, token, now):
        return browsing.go(f"/games/{game_of(token)}", {LINKS: ".".join([token, *visitor.links_beside(token)])})
    if seat := tokens.check_seat_token(store, token, now):
        return as_seat(browsing, seat)
    if (seat := tokens.check_page_token(store, token)) and seat.email:
        return _from_letter(browsing, token, seat)
    if tokens.PAGE_TOKEN.fullmatch(token) and visitor.has_game(game_of(token)):
        return browsing.go(f"/games/{game_of(token)}")
    # Scanners open every link, and anyone can send one to an account of their own. So a player is asked first.
    return browsing.go("/sign-in", {OFFER: token}) if access.check(site.campaign, token, "link") else None


def open_link(browsing: Browsing) -> web.Response:
    """It uses nothing up, and always leads on, so that the token leaves the address bar."""
    return _entered(browsing, browsing.request.match_info["token"]) or browsing.go("/sign-in?void")


def _page(browsing: Browsing, status: int = 200, error: str = "") -> web.Response:
    receipt, campaign = browsing.earlier_receipt(), browsing.campaign
    offered = "" if error or receipt else browsing.visitor.cookies.get(OFFER, "")
    seat = tokens.check_page_token(campaign.store, offered)
    return browsing.render(
        "sign_in",
        status,
        error=error,
        offer=access.check(campaign, offered, "link"),
        seat=seat and (seat.game, campaign.game(seat.game).names[seat.seat]),
        sent=receipt.reason if receipt else "",
    )


def sign_in_page(browsing: Browsing) -> web.Response:
    return _page(browsing, 403, _VOID) if "void" in browsing.request.query else _page(browsing)


def _use_link(browsing: Browsing, token: str) -> web.Response:
    site, visitor = browsing.site, browsing.visitor
    # A second click comes to the same cookie, as the answer to the first may have been dropped.
    cookie = f"browser-{site.signed('browser', token, visitor.cookies.get(BROWSER))}"
    link = access.check(site.campaign, token, "link")
    if link and link.email == browsing.typed("email"):
        row, ended = _browser_row(browsing, cookie, link.email), _digests(browsing, PERSON)
        with suppress(Conflict):
            site.campaign.store.commit(Commit(tokens=[row], tokens_ended=ended, tokens_used_up=[link.digest]))
    if not person_for(site, cookie):
        return _page(browsing, 403, _VOID)
    game = link.game if link else None
    links = {LINKS: ".".join(visitor.links_beside(game))} if game else {}
    return browsing.go(f"/games/{game}" if game else "/", {PERSON: cookie, OFFER: "", **links})


def sign_in(browsing: Browsing) -> web.Response:
    site, act, offer = browsing.site, browsing.typed("act"), browsing.visitor.cookies.get(OFFER, "")
    if act == "confirm":
        return _use_link(browsing, offer)
    if act == "code":
        code = browsing.typed("code")
        entered = _entered(browsing, site.operator_pass if same(code, site.operator_token()) else code)
        return entered or _page(browsing, 403, _VOID)
    if act == "seat":
        seat = tokens.check_page_token(site.campaign.store, offer)
        if not (seat and seat.email):
            return _page(browsing, 403, _VOID)
        return _mail_link(browsing, seat.email, "the address of that seat", seat.game)
    email, game = seat_from(browsing.typed("email")).email or browsing.typed("email"), browsing.typed("game")
    return _mail_link(browsing, email, email, game if tokens.GAME_ID.fullmatch(game) else None)


def _mail_link(browsing: Browsing, email: str, shown_as: str, game: str | None) -> web.Response:
    def work(visit: Visit) -> Receipt:
        access.sign_in(visit, email, with_token=False, game=game)
        return Receipt("answered", 0, f"A letter is on its way to {shown_as}. Open the link in it.")

    try:
        browsing.write(Actor("http"), work)
    except Denied as error:
        return _page(browsing, 422, words_of(error))
    return browsing.go(f"/sign-in?done={browsing.ticket}")


def _digests(browsing: Browsing, *names: str) -> list[str]:
    held = (token for name in names for token in browsing.visitor.cookies.get(name, "").split("."))
    return [access.digest_of(token) for token in held if token]


def sign_out(browsing: Browsing) -> web.Response:
    browsing.campaign.store.commit(Commit(tokens_ended=_digests(browsing, PERSON, LINKS)))
    return browsing.go("/", dict.fromkeys((PERSON, OFFER, LINKS), ""))
