"""Lets any site's scripts call the API with a bearer token.

Credentials are never allowed, so a browser lets no such script read an answer to a request with cookies. The API reads
none anyway, and the pages, which do, get no such headers.
"""

from aiohttp import web
from aiohttp.typedefs import Handler

from pbem.web.api.openapi import PREFIX

_ANSWER = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Retry-After, Content-Disposition, WWW-Authenticate",
}
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, Cache-Control",
    "Access-Control-Max-Age": "86400",
}


def _is_shared(request: web.Request) -> bool:
    return request.path.startswith((f"{PREFIX}/", "/schemas/")) or request.path == "/openapi.json"


@web.middleware
async def preflights(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers and _is_shared(request):
        return web.Response(status=204, headers=_PREFLIGHT)
    return await handler(request)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    """To failures and streams too."""
    if _is_shared(request):
        response.headers.update(_ANSWER)
