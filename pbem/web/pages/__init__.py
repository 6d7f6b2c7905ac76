"""The pages. They hold no game logic: like the API's handlers, they call the campaign layer."""

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from pbem.web.pages import account, acts, entering, game, history, home, letters, manual, reference, starting
from pbem.web.pages.serving import Page, no_such_page, serving, static
from pbem.web.pages.site import Site

__all__ = ["Site", "for_browsers", "routes"]

_GAME = "/games/{id:[a-z2-7]{8}}"
_LETTER = r"/letters/{key:[\w.,=-]+}"
_GET: dict[str, Page] = {
    "/open/{token:.*}": entering.open_link,
    "/sign-in": entering.sign_in_page,
    "/account": account.page,
    "/new/{ruleset}": starting.form,
    _GAME: game.page,
    f"{_GAME}/stamp": game.stamp,
    f"{_GAME}/history": history.page,
    f"{_GAME}/history/position": history.position,
    f"{_GAME}/verify": history.verify,
    f"{_GAME}/export": history.download,
    "/rules/{ruleset}": manual.rules,
    "/rules/{ruleset}/reference": reference.catalog,
    "/manual/{path:.+}": manual.file,
    "/api": reference.api,
    "/letters": letters.listing,
    _LETTER: letters.letter,
    f"{_LETTER}/html": letters.html,
}
_POST: dict[str, Page] = {
    "/sign-in": entering.sign_in,
    "/sign-out": entering.sign_out,
    "/account": account.act,
    "/new/{ruleset}": starting.start,
    _GAME: acts.act,
    f"{_GAME}/check": acts.check,
    f"{_GAME}/commit": acts.commit,
    f"{_GAME}/history": history.act,
    _LETTER: letters.answer,
}


def for_browsers(site: Site, api: str) -> Middleware:
    """The root, and paths that lead nowhere, are pages only to clients that ask for HTML."""

    @web.middleware
    async def choose(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.method in ("GET", "HEAD") and "text/html" in request.headers.get("Accept", ""):
            if request.path == "/":
                return await serving(site, home.page)(request)
            if isinstance(request.match_info.http_exception, web.HTTPNotFound) and not request.path.startswith(api):
                return await serving(site, no_such_page)(request)
        return await handler(request)

    return choose


def routes(site: Site) -> list[web.RouteDef]:
    return [
        web.get("/static/{name}", static),
        *(web.get(path, serving(site, page)) for path, page in _GET.items()),
        *(web.post(path, serving(site, page)) for path, page in _POST.items()),
    ]
