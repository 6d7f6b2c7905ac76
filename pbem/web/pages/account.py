"""Who can act for a person: their browsers, API tokens and addresses."""

from aiohttp import web

from pbem.service.errors import Denied
from pbem.service.people import access, senders
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.web.pages import signing_in
from pbem.web.pages.page_request import PageRequest, SignInFirst
from pbem.web.pages.visitor import PERSON


def _values(page_request: PageRequest) -> dict[str, object]:
    uow, receipt = UnitOfWork(page_request.service, page_request.person), page_request.earlier_receipt()
    return {
        "tokens": access.listing(uow),
        "this_browser": access.digest_of(page_request.visitor.cookies[PERSON]),
        "aliases": page_request.service.directory.aliases(uow.email),
        "done": receipt.reason if receipt else "",
    }


def page(page_request: PageRequest) -> web.Response:
    return page_request.render("account", **_values(page_request))


def act(page_request: PageRequest) -> web.Response:
    is_leaving = page_request.typed("act") == "everywhere"

    def work(uow: UnitOfWork) -> Receipt:
        if is_leaving:
            return Receipt("answered", 0, access.sign_out_everywhere(uow))
        if page_request.typed("forget"):
            return Receipt("answered", 0, senders.forget(uow, page_request.typed("forget")))
        return Receipt("answered", 0, access.revoke(uow, page_request.typed("revoke")))

    try:
        page_request.write(page_request.person, work)
    except SignInFirst:
        raise
    except Denied as error:
        return page_request.refuse("account", error, **_values(page_request))
    return signing_in.sign_out(page_request) if is_leaving else page_request.go(f"/account?done={page_request.ticket}")
