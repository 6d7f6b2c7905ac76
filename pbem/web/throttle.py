"""The limits on the rate of requests, and of refusals. They are kept in memory."""

import asyncio
import math
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from cachetools import LRUCache

from pbem.service.transactions.fair_queue import Busy
from pbem.web.callers import CALLERS, client_of

# An address gets so many refusals at once, and further ones after a pause.
QUICK_REFUSALS_A_MINUTE, PAUSE = 300, 0.5
_CALLERS = 50_000


class _Allowances:
    """Each caller may use a minute's requests at once, and earns them back evenly."""

    def __init__(self, a_minute: int, clock: Callable[[], float]) -> None:
        self._cost, self._clock = 60 / a_minute, clock
        # When each caller's allowance is whole again.
        self._whole = LRUCache[object, float](_CALLERS)

    def wait(self, caller: object) -> float:
        # Rounded, or a sum of fractions could refuse the last request.
        return round(self._whole.get(caller, 0) + self._cost - 60 - self._clock(), 3)

    def charge(self, caller: object) -> None:
        self._whole[caller] = max(self._whole.get(caller, 0), self._clock()) + self._cost


def pacing_refusals(clock: Callable[[], float]) -> Middleware:
    """Clients that ask again the moment they are refused would otherwise keep the event loop to themselves."""
    allowances = _Allowances(QUICK_REFUSALS_A_MINUTE, clock)

    @web.middleware
    async def pace(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except Busy:
            if allowances.wait(client := client_of(request)) > 0:
                await asyncio.sleep(PAUSE)
            else:
                allowances.charge(client)
            raise

    return pace


def throttle(app: web.Application, a_minute: int, clock: Callable[[], float]) -> None:
    if not a_minute:
        return
    allowances = _Allowances(a_minute, clock)

    @web.middleware
    async def limit(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path == "/healthz" or (caller := await app[CALLERS].of(request)).role == "operator":
            return await handler(request)
        payer = caller.role, caller.name, caller.token
        if (wait := math.ceil(allowances.wait(payer))) > 0:
            raise Busy(f"The limit is {a_minute} requests a minute.", wait)
        allowances.charge(payer)
        return await handler(request)

    # Inside those that word a refusal, and outside the last, which serves pages itself.
    app.middlewares.insert(-1, limit)
