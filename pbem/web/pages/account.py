"""Who can act for a person: their browsers, API tokens and addresses."""

from aiohttp import web

from pbem.campaign import access, senders
from pbem.campaign.denials import Denied
from pbem.campaign.receipts import Receipt
from pbem.campaign.visit import Visit
from pbem.web.pages import entering
from pbem.web.pages.browsing import Browsing, SignInFirst
from pbem.web.pages.visitor import PERSON


def _values(browsing: Browsing) -> dict[str, object]:
    visit, receipt = Visit(browsing.campaign, browsing.person), browsing.earlier_receipt()
    return {
        "tokens": access.listing(visit),
        "this_browser": access.digest_of(browsing.visitor.cookies[PERSON]),
        "aliases": browsing.campaign.directory.aliases(visit.email),
        "done": receipt.reason if receipt else "",
    }


def page(browsing: Browsing) -> web.Response:
    return browsing.render("account", **_values(browsing))


def act(browsing: Browsing) -> web.Response:
    is_leaving = browsing.typed("act") == "everywhere"

    def work(visit: Visit) -> Receipt:
        if is_leaving:
            return Receipt("answered", 0, access.sign_out_everywhere(visit))
        if browsing.typed("forget"):
            return Receipt("answered", 0, senders.forget(visit, browsing.typed("forget")))
        return Receipt("answered", 0, access.revoke(visit, browsing.typed("revoke")))

    try:
        browsing.write(browsing.person, work)
    except SignInFirst:
        raise
    except Denied as error:
        return browsing.refuse("account", error, **_values(browsing))
    return entering.sign_out(browsing) if is_leaving else browsing.go(f"/account?done={browsing.ticket}")
