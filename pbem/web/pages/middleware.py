"""What surrounds every page: its headers, the check of its form, and its failures."""

import asyncio
import logging
import mimetypes
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from pbem.history.chain import DamagedHistory
from pbem.history.formats import UnknownRuleset
from pbem.service.errors import Denied, Forbidden, Missing
from pbem.service.transactions.fair_queue import Busy, Share
from pbem.storage import StorageError
from pbem.web.callers import CALLERS, WORKERS, in_turn, polled
from pbem.web.pages.forms import read_form
from pbem.web.pages.page_request import PageRequest, SignInFirst, set_cookie
from pbem.web.pages.site import Site, static_files
from pbem.web.pages.visitor import BROWSER, Visitor, same
from pbem.web.problems import denial_status

log = logging.getLogger(__name__)

Page = Callable[[PageRequest], web.Response]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Vary": "Accept",
}
# How long the answer to a form waits for bots, so that the next page already shows their moves.
_BOTS_SECONDS = 2.0
_UNREADABLE = HttpProcessingError, web.RequestPayloadError
_DAMAGED = "The form arrived damaged. Nothing was done."
# What a form holds beside what was typed, which makes it no costlier.
_FORM_BYTES = 1500


async def static(request: web.Request) -> web.Response:
    if (data := static_files().get(name := request.match_info["name"])) is None:
        raise web.HTTPNotFound
    # Pages ask for each edition under another address.
    headers = _HEADERS | {"Cache-Control": "max-age=31536000, immutable"}
    return web.Response(body=data, content_type=mimetypes.guess_type(name)[0], charset="utf-8", headers=headers)


def serving(site: Site, page: Page) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        browser = request.cookies.get(BROWSER) or secrets.token_hex(16)
        page_request = PageRequest(site, request, Visitor(site, {**request.cookies, BROWSER: browser}))
        try:
            body = await request.read() if request.method == "POST" else b""
        except web.HTTPRequestEntityTooLarge:
            limit = f"{request.client_max_size // 1000} kB"
            words = f"That is more than the {limit} a form may hold, so nothing was done. Go back and send less."
            response = await in_turn(request, partial(_failure, page_request, 413, words))
        except _UNREADABLE:
            response = await in_turn(request, partial(_failure, page_request, 400, _DAMAGED))
        else:
            share = await request.app[CALLERS].share(request, max(0, len(body) - _FORM_BYTES))
            response = await request.app[WORKERS].run(share, partial(made_page, page, page_request, body))
            if request.method == "POST" and response.status == 303 and page_request.game_id:
                await _bots_done(page_request, share)
        if browser != request.cookies.get(BROWSER):
            set_cookie(site, response, BROWSER, browser)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return handle


async def busy_page(site: Site, request: web.Request, busy: Busy) -> web.Response:
    """It takes no query, so it does not know who is signed in."""
    page_request = PageRequest(site, request, Visitor(site, {}))
    if request.method == "POST":
        # Under a flood of refusals the form is left unread, and the way back to it is the browser's.
        with suppress(Busy, ValueError, web.HTTPRequestEntityTooLarge, *_UNREADABLE):
            caller = await request.app[CALLERS].of(request)
            share = Share(("refused", caller.role, caller.name), "", "refusal", is_stranger=caller.role == "stranger")
            page_request = await request.app[WORKERS].run(
                share, partial(_with_form, page_request, await request.read())
            )
    # A page can hold no file, and should hold no token.
    may_resend = page_request.form and page_request.upload is None and not page_request.typed("code")
    path = request.rel_url.raw_path if request.match_info.route.resource else "/"
    is_form = request.method == "POST"
    response = page_request.render("busy", 429, error=str(busy), is_form=is_form, may_resend=may_resend, path=path)
    response.headers.update(_HEADERS | {"Retry-After": str(busy.seconds)})
    return response


def _with_form(page_request: PageRequest, body: bytes) -> PageRequest:
    form, upload = read_form(page_request.request.headers.get("Content-Type", ""), body)
    return replace(page_request, form=form, upload=upload)


def _check_origin(page_request: PageRequest) -> None:
    is_ours = page_request.request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    if not (is_ours and same(page_request.typed("seal"), page_request.visitor.seal(page_request.game_id))):
        raise Forbidden(
            "stale_form",
            "Nothing was done. The form came from another site, or this browser has changed seats, signed in or out, "
            "or dropped its cookies since the page was opened. Please open the page afresh.",
        )


def made_page(page: Page, page_request: PageRequest, body: bytes) -> web.Response:
    try:
        page_request = _with_form(page_request, body) if body else page_request
    except ValueError:
        return _failure(page_request, 400, _DAMAGED)
    try:
        if page_request.request.method == "POST":
            _check_origin(page_request)
        return page(page_request)
    except SignInFirst as error:
        return page_request.refuse("sign_in", error, offer=None, seat=None, sent="")
    except Denied as error:
        return _failure(page_request, denial_status(error), error.reason)
    except DamagedHistory as error:
        return _failure(page_request, 503, str(error))
    except UnknownRuleset as error:
        return _failure(page_request, 404, str(error))
    except Exception as error:
        log.exception("A page failed.")
        # Without cookies, since reading them may be what failed.
        page_request = replace(page_request, visitor=Visitor(page_request.site, {}))
        if isinstance(error, StorageError):
            return _failure(page_request, 503, "The database failed. Please try again later.")
        return _failure(page_request, 500, "A fault in the server stopped this page. The operator's log has it.")


def _failure(page_request: PageRequest, status: int, words: str) -> web.Response:
    return page_request.render("failure", status, title=HTTPStatus(status).phrase, error=words)


def no_such_page(page_request: PageRequest) -> web.Response:
    raise Missing("no_such_page", "There is no such page.")


async def _bots_done(page_request: PageRequest, share: Share) -> None:
    service, clock = page_request.service, asyncio.get_running_loop().time
    until = clock() + _BOTS_SECONDS
    while clock() < until:
        row = await polled(page_request.request, share, partial(service.store.games.row, page_request.game_id))
        if not row or row.due is None or row.due > service.clock():
            return
        await asyncio.sleep(0.05)
