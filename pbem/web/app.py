"""The aiohttp application."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from inspect import iscoroutinefunction
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from pbem.history.audit import export
from pbem.service.core import Service
from pbem.service.transactions.batching import Batcher
from pbem.service.transactions.fair_queue import Share
from pbem.service.transactions.notifier import Notifier, notified
from pbem.service.transactions.workers import Workers
from pbem.web import cors, pages
from pbem.web.api import bodies, openapi, organising
from pbem.web.api.calls import BATCHER, Call, actor_for, is_admitted
from pbem.web.api.routes import LONGEST_WAIT, ROUTES, Route
from pbem.web.api.streaming import STREAMS, Streams
from pbem.web.callers import CALLERS, WORKERS, Callers, Proved, bearer_token, in_turn, polled
from pbem.web.problems import ApiError, as_problems
from pbem.web.throttle import pacing_refusals

MAX_BODY_BYTES = 256_000
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def _json(value: object, status: int = 200) -> web.Response:
    return web.Response(
        body=msgspec.json.encode(value), status=status, content_type="application/json", headers=_HEADERS
    )


def _response(call: Call, answer: object) -> web.StreamResponse:
    if isinstance(answer, web.StreamResponse):
        return answer
    as_bytes = openapi.BYTES * (call.request.headers.get("Accept") == openapi.BYTES)
    if isinstance(answer, bodies.Image):
        headers = {**_HEADERS, "Content-Security-Policy": "default-src 'none'"}
        return web.Response(body=answer.content, content_type=as_bytes or answer.media_type, headers=headers)
    if isinstance(answer, bytes):
        headers = {**_HEADERS, "Content-Disposition": f'attachment; filename="{call.game_id}.jsonl"'}
        return web.Response(body=answer, content_type=as_bytes or export.MEDIA_TYPE, headers=headers)
    return _json(answer[1], answer[0]) if isinstance(answer, tuple) else _json(answer)


def _proof(site: pages.Site, request: web.Request, game: str) -> Proved | None:
    if (token := bearer_token(request)) and (actor := actor_for(site.service, site.operator_token(), token)):
        return Proved(actor, bool(game) and is_admitted(site.service, actor, game), token)
    return pages.proof(site, request, game)


def application(
    service: Service,
    operator_token: Callable[[], str],
    notifier: Notifier,
    operator_address: str = pages.Site.operator_address,
    maildir: Path | None = None,
) -> web.Application:
    """With a `maildir`, the operator can read and answer its letters in a browser."""
    site = pages.Site(service, operator_token, operator_address, maildir)
    workers, probe = Workers(), asyncio.Lock()
    callers = Callers(workers, operator_token, partial(_proof, site), pages.COOKIES)

    def serving(route: Route) -> Handler:
        handler: Any = route.handler
        is_async = iscoroutinefunction(handler)

        async def handle(request: web.Request) -> web.StreamResponse:
            # A misspelt `dry_run` must not play the orders.
            if unknown := sorted(set(request.query) - set(route.query)):
                known = ", ".join(route.query) or "none"
                raise ApiError(400, "bad_query", f'There is no parameter "{unknown[0][:40]}". This route has: {known}.')
            if route.upload:
                await in_turn(request, partial(route.upload[0], Call(service, operator_token(), request, b"")))
                request = request.clone(client_max_size=route.upload[1])
            call = Call(service, operator_token(), request, await request.read())
            if is_async:
                return _response(call, await handler(call))
            share = await callers.share(request, len(call.raw))
            if "wait" in route.query and await _long_poll(call, share, notifier):
                # All who wait at a game wake at once, and that is no flood of theirs.
                share = share._replace(kind=f"{share.kind}?wait", may_be_refused=False)
            return await workers.run(share, lambda: _response(call, handler(call)))

        return handle

    async def index(request: web.Request) -> web.Response:
        return _json({"service": "pbem", "api": openapi.PREFIX, "openapi": "/openapi.json"})

    async def health(request: web.Request) -> web.Response:
        # It waits behind no caller's work, and a flood of it takes one thread.
        async with probe:
            await asyncio.to_thread(service.store.probe)
        return _json({"status": "ok"})

    async def document(request: web.Request) -> web.Response:
        return await in_turn(request, lambda: _json(openapi.document()))

    async def schema(request: web.Request) -> web.Response:
        path, schemas = request.match_info["path"], await in_turn(request, openapi.all_schemas)
        if path and path not in schemas:
            raise ApiError(404, "no_such_schema", "There is no such schema. /schemas/ lists them.")
        return _json(schemas[path] if path else {"schemas": sorted(schemas)})

    async def unsubscribe(request: web.Request) -> web.Response:
        token, act = request.match_info["token"], request.method == "POST"
        page = await in_turn(request, partial(organising.unsubscribe, service, token, act=act))
        headers = {**_HEADERS, "Referrer-Policy": "no-referrer", "Content-Security-Policy": "default-src 'none'"}
        return web.Response(text=page, content_type="text/html", headers=headers)

    middlewares = [
        cors.preflights,
        as_problems,
        pages.when_busy(site, openapi.PREFIX),
        pacing_refusals(time.monotonic),
        pages.for_browsers(site, openapi.PREFIX),
    ]
    app = web.Application(middlewares=middlewares, client_max_size=MAX_BODY_BYTES)
    app[WORKERS], app[CALLERS], app[BATCHER] = workers, callers, Batcher(service, workers)
    app[STREAMS] = Streams(service, operator_token, notifier)
    app.on_shutdown.append(app[STREAMS].close)
    app.on_response_prepare.append(cors.add_headers)
    app.on_cleanup.append(lambda app: workers.close())
    app.add_routes(pages.routes(site))
    # aiohttp tries a game's routes one by one.
    routes = sorted(ROUTES, key=lambda route: not route.path.endswith("/orders"))
    app.add_routes(web.route(route.method, openapi.PREFIX + route.path, serving(route)) for route in routes)
    beside = {"/": index, "/healthz": health, "/openapi.json": document, "/schemas/{path:.*}": schema}
    app.add_routes(web.get(path, handler) for path, handler in beside.items())
    app.add_routes(web.route(method, "/unsubscribe/{token}", unsubscribe) for method in ("GET", "POST"))
    return app


async def _long_poll(call: Call, share: Share, notifier: Notifier) -> bool:
    """Says whether it waited."""
    after, wait, has_waited = call.number("after"), call.number("wait"), False
    if after is None or not wait:
        return False
    await polled(call.request, share, call.admit)
    clock = asyncio.get_running_loop().time
    until = clock() + min(wait, LONGEST_WAIT)
    with notifier.listening(call.game_id) as event:
        while (await polled(call.request, share, partial(call.service.row, call.game_id))).position <= after:
            if clock() >= until or notifier.closing:
                break
            await notified(event, until - clock())
            has_waited = True
    return has_waited
