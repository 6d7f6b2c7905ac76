"""The pages. They hold no game logic: like the API's handlers, they call the service."""

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from pbem.service.transactions.fair_queue import Busy
from pbem.web.callers import Proved
from pbem.web.pages import letters, manual, reference
from pbem.web.pages.account import home, requests, settings, signing_in
from pbem.web.pages.lobby import club, new_game, tournaments
from pbem.web.pages.middleware import Page, busy_page, no_such_page, serving, static
from pbem.web.pages.play import actions, game, game_master, history, taps
from pbem.web.pages.site import Site
from pbem.web.pages.visitor import LINKS, PERSON, Visitor, game_of

__all__ = ["COOKIES", "Site", "for_browsers", "proof", "routes", "when_busy"]

# Those that say who a browser is.
COOKIES = [PERSON, LINKS]

_GAME = "/games/{id:[a-z2-7]{8}}"
_TOURNAMENT = "/tournaments/{tournament:[a-z2-7]{8}}"
_LETTER = r"/letters/{key:[\w.,=-]+}"
_GET: dict[str, Page] = {
    "/open/{token:.*}": signing_in.open_link,
    "/sign-in": signing_in.sign_in_page,
    "/settings": settings.page,
    "/new/{ruleset}": new_game.form,
    "/new/{ruleset}/tournament": tournaments.form,
    "/open-games": club.open_games,
    "/archive": club.archived_games,
    "/ratings": club.rating_table,
    "/players/{player:[a-z2-7]+}": club.player,
    "/tournaments": tournaments.listing,
    _TOURNAMENT: tournaments.page,
    _GAME: game.page,
    f"{_GAME}/stamp": game.stamp,
    f"{_GAME}/sent": game.sent,
    f"{_GAME}/history": history.page,
    f"{_GAME}/organise": game_master.page,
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
    "/sign-in": signing_in.sign_in,
    "/sign-out": signing_in.sign_out,
    "/settings": settings.act,
    "/answers": requests.answer,
    "/new/{ruleset}": new_game.start,
    "/new/{ruleset}/tournament": tournaments.create,
    "/open-games": club.join,
    _TOURNAMENT: tournaments.act,
    f"{_GAME}/publish": club.publish,
    _GAME: actions.act,
    f"{_GAME}/check": actions.check,
    f"{_GAME}/choices": taps.answer,
    f"{_GAME}/read": actions.mark_read,
    f"{_GAME}/commit": actions.commit,
    f"{_GAME}/history": history.act,
    f"{_GAME}/organise": game_master.act,
    _LETTER: letters.answer,
}


def proof(site: Site, request: web.Request, game: str) -> Proved | None:
    visitor = Visitor(site, request.cookies)
    actor, person = visitor.actor_in(game) if game else None, visitor.person
    # A signed-in spectator is still that person.
    known = actor if actor and actor.seat else person or actor
    known = known or next(filter(None, (visitor.actor_in(game_of(link)) for link in visitor.links[:3])), None)
    return Proved(known, bool(actor)) if known else None


def when_busy(site: Site, api: str) -> Middleware:
    """A refusal is a page only to clients that ask for HTML, which the pages' scripts do not."""

    @web.middleware
    async def refuse(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except Busy as busy:
            if "text/html" not in request.headers.get("Accept", "") or request.path.startswith(f"{api}/"):
                raise
            return await busy_page(site, request, busy)

    return refuse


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
        # A script's imports keep its folder, but not its query.
        web.get("/static/{edition}/{name}", static),
        *(web.get(path, serving(site, page)) for path, page in _GET.items()),
        *(web.post(path, serving(site, page)) for path, page in _POST.items()),
    ]
