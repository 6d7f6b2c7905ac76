"""The limit on the rate of requests. It is kept in memory, so that a refusal costs the database nothing."""

import hashlib
import hmac
import ipaddress
import math
from collections import OrderedDict
from collections.abc import Callable

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from pbem.web.problems import MEDIA_TYPE, ApiError

REQUESTS_A_MINUTE = 6000
_CALLERS = 50_000


class _Allowances:
    """Each caller may use a minute's requests at once, and earns them back evenly."""

    def __init__(self, a_minute: int, clock: Callable[[], float]) -> None:
        self._cost, self._clock = 60 / a_minute, clock
        # When each caller's allowance is whole again.
        self._whole: OrderedDict[object, float] = OrderedDict()

    def wait(self, caller: object) -> float:
        # Rounded, or a sum of fractions could refuse the last request.
        return round(self._whole.get(caller, 0) + self._cost - 60 - self._clock(), 3)

    def charge(self, caller: object) -> None:
        self._whole[caller] = max(self._whole.pop(caller, 0), self._clock()) + self._cost
        if len(self._whole) > _CALLERS:
            self._whole.popitem(last=False)


def client_of(request: web.Request) -> str:
    """A proxy on this machine or its private network is believed about whom it serves. IPv6 counts by the /64."""
    try:
        address = ipaddress.ip_address(request.remote or "")
        if address.is_private and (chain := request.headers.get("X-Forwarded-For")):
            address = ipaddress.ip_address(chain.rpartition(",")[2].strip())
    except ValueError:
        return request.remote or ""
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or int(address) >> 64)
    return str(address)


def throttle(
    app: web.Application, a_minute: int, operator_token: Callable[[], str], clock: Callable[[], float]
) -> None:
    if not a_minute:
        return
    allowances, proven = _Allowances(a_minute, clock), OrderedDict[bytes, None]()

    @web.middleware
    async def limit(request: web.Request, handler: Handler) -> web.StreamResponse:
        token = request.headers.get("Authorization", "").strip().partition(" ")[2].strip().encode(errors="replace")
        if request.path == "/healthz" or hmac.compare_digest(token, operator_token().encode()):
            return await handler(request)
        # Until a token has proved genuine its address pays, or made-up tokens would each get an allowance.
        mark = hashlib.sha256(token).digest()
        caller = mark if mark in proven else client_of(request)
        if (wait := math.ceil(allowances.wait(caller))) > 0:
            detail = f"The limit is {a_minute} requests a minute. Nothing was done; try again in {wait} s."
            body = msgspec.json.encode(ApiError(429, "too_many_requests", detail).document)
            return web.Response(body=body, status=429, content_type=MEDIA_TYPE, headers={"Retry-After": str(wait)})
        allowances.charge(caller)
        response = await handler(request)
        if token and response.status < 300 and request.path.startswith("/api/v1/games"):
            proven[mark] = None
            if len(proven) > _CALLERS:
                proven.popitem(last=False)
        return response

    app.middlewares.insert(0, limit)
