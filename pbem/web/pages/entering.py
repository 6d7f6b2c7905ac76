"""The ways in and out: a letter's link, a spectator's code, and signing in."""

from aiohttp import web

from pbem.campaign import people
from pbem.campaign.denials import Denied
from pbem.campaign.receipts import Receipt
from pbem.campaign.seating import seat_from
from pbem.campaign.visit import Actor, Visit
from pbem.web.pages.browsing import Browsing, words_of
from pbem.web.pages.visitor import LINKS, OFFER, PERSON, game_of, guest_for, person_for, same

_VOID = (
    "That link or code is wrong, has run out, or is for a seat that has changed hands. "
    "Use the link in your latest letter, or sign in."
)


def _entered(browsing: Browsing, typed: str) -> web.Response | None:
    site = browsing.site
    # People paste a whole link, and mail programs take the full stop after one for part of it.
    token = "".join(typed.split()).rstrip("/").rpartition("/")[2].strip(".,;:()<>\"'").lower()
    if guest_for(site, token):
        return browsing.go(f"/games/{game_of(token)}", {LINKS: browsing.visitor.links_with(token)})
    if person := person_for(site, token):
        # Anyone can send a link to an account of their own, so a player is asked first.
        return browsing.go("/", {PERSON: token}) if person.operator else browsing.go("/sign-in", {OFFER: token})
    return None


def open_link(browsing: Browsing) -> web.Response:
    """It stores nothing, and always leads on, so that the token leaves the address bar."""
    return _entered(browsing, browsing.request.match_info["token"]) or browsing.go("/sign-in?void")


def _page(browsing: Browsing, status: int = 200, error: str = "") -> web.Response:
    receipt = browsing.earlier_receipt()
    return browsing.render(
        "sign_in",
        status,
        error=error,
        offer=None if error or receipt else person_for(browsing.site, browsing.visitor.cookies.get(OFFER, "")),
        sent=receipt.reason if receipt else "",
        is_local=bool(browsing.site.maildir),
    )


def sign_in_page(browsing: Browsing) -> web.Response:
    return _page(browsing, 403, _VOID) if "void" in browsing.request.query else _page(browsing)


def sign_in(browsing: Browsing) -> web.Response:
    site, offer, code = browsing.site, browsing.visitor.cookies.get(OFFER, ""), browsing.typed("code")
    if browsing.typed("act") == "confirm":
        person = person_for(site, offer)
        if person and person.email == browsing.typed("email"):
            return browsing.go("/", {PERSON: offer, OFFER: ""})
        return _page(browsing, 403, _VOID)
    if browsing.typed("act") == "code":
        entered = _entered(browsing, site.operator_pass if same(code, site.operator_token) else code)
        return entered or _page(browsing, 403, _VOID)
    email = seat_from(browsing.typed("email")).email or browsing.typed("email")

    def work(visit: Visit) -> Receipt:
        people.sign_in(visit, email)
        return Receipt("answered", 0, f"A letter is on its way to {email}, unless that address has stopped its mail.")

    try:
        browsing.write(Actor("http"), work)
    except Denied as error:
        return _page(browsing, 422, words_of(error))
    return browsing.go(f"/sign-in?done={browsing.ticket}")


def sign_out(browsing: Browsing) -> web.Response:
    return browsing.go("/", dict.fromkeys((PERSON, OFFER, LINKS), ""))
