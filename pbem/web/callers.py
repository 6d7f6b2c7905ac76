"""Whose a request is, settled before it waits, so that it counts against its sender and nobody else.

This only shares out the work. What a request may do is checked afresh by its handler.
"""

import asyncio
import hashlib
import hmac
import ipaddress
import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple, TypeVar

from aiohttp import web
from cachetools import LRUCache

from pbem.service.transactions.actor import Actor
from pbem.service.transactions.fair_queue import Share
from pbem.service.transactions.workers import Workers
from pbem.storage import StorageError

T = TypeVar("T")

# For how long a token or cookie that was good is taken to be, and how many are kept.
REMEMBERED_SECONDS, _REMEMBERED = 5.0, 20_000


class Caller(NamedTuple):
    # "operator", "person", "seat", "spectator" or "stranger".
    role: str
    # A person is one caller, whatever their tokens and games.
    name: Hashable = None
    # The game in the path, if they are admitted to it.
    game: str = ""
    # Tells one person's API tokens apart.
    token: bytes = b""


class Proved(NamedTuple):
    actor: Actor
    # To the game in the path.
    is_admitted: bool
    token: str = ""


# Given a request and the game in its path. It may block.
Proof = Callable[[web.Request, str], Proved | None]


def bearer_token(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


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


class Callers:
    def __init__(self, workers: Workers, operator_token: Callable[[], str], proof: Proof, cookies: list[str]) -> None:
        """`cookies` are those that `proof` reads."""
        self._workers, self._operator_token, self._proof, self._cookies = workers, operator_token, proof, cookies
        self._known = LRUCache[int, tuple[Caller, float]](_REMEMBERED)
        self._asked: dict[int, asyncio.Task[Caller | None]] = {}

    async def of(self, request: web.Request) -> Caller:
        token, game = bearer_token(request), request.match_info.get("id", "")
        if hmac.compare_digest(token.encode(errors="replace"), self._operator_token().encode()):
            return Caller("operator", None, game)
        if (key := self._key(request, token)) is None:
            return Caller("stranger", client_of(request))
        caller, until = self._known.get(key, (None, 0.0))
        if until < time.monotonic():
            if key not in self._asked:
                self._asked[key] = asyncio.create_task(self._look_up(key, request, game))
            caller = await asyncio.shield(self._asked[key])
        if caller and caller.role == "spectator":
            # All of a game's spectators hold the same code.
            return caller._replace(name=client_of(request))
        return caller or Caller("stranger", client_of(request))

    async def share(self, request: web.Request, size: int = 0) -> Share:
        """`size` is that of the request's body."""
        caller, resource = await self.of(request), request.match_info.route.resource
        kind = f"{request.method} {resource.canonical if resource else ''}"
        return Share((caller.role, caller.name), caller.game, kind, size, caller.role == "stranger")

    def renew(self, request: web.Request) -> None:
        """Its handler has accepted its token, which spares the next request a lookup."""
        if (key := self._key(request, bearer_token(request))) is not None and key in self._known:
            self._known[key] = self._known[key][0], time.monotonic() + REMEMBERED_SECONDS

    def _key(self, request: web.Request, token: str) -> int | None:
        """None if it claims to be nobody. Python's hash of text has a secret seed, so no collision can be aimed at."""
        cookies = [request.cookies.get(name, "") for name in self._cookies] if "Cookie" in request.headers else []
        return hash((token, request.match_info.get("id"), *cookies)) if token or any(cookies) else None

    async def _look_up(self, key: int, request: web.Request, game: str) -> Caller | None:
        # One that has been good does not wait behind the made-up ones from its address.
        share = Share(("lookup", key if key in self._known else client_of(request)), "", "lookup")
        try:
            proved = await self._workers.run(share, partial(self._proof, request, game))
        except StorageError:
            # The handler meets it too, and answers for it.
            return self._known.get(key, (None,))[0]
        finally:
            del self._asked[key]
        self._known.pop(key, None)
        if not proved:
            return None
        token = hashlib.sha256(proved.token.encode(errors="replace")).digest()
        caller = _caller(proved.actor)._replace(game=game if proved.is_admitted else "", token=token)
        self._known[key] = caller, time.monotonic() + REMEMBERED_SECONDS
        return caller


def _caller(actor: Actor) -> Caller:
    if actor.operator:
        return Caller("operator")
    if actor.email:
        return Caller("person", actor.email)
    return Caller("seat", actor.seat) if actor.seat else Caller("spectator")


CALLERS = web.AppKey("callers", Callers)
WORKERS = web.AppKey("workers", Workers)


async def in_turn(request: web.Request, work: Callable[[], T]) -> T:
    """How a handler does whatever may block. Raises Busy."""
    return await request.app[WORKERS].run(await request.app[CALLERS].share(request), work)


async def polled(request: web.Request, share: Share, query: Callable[[], T]) -> T:
    """For the small queries of a request that waits for news. They take none of its share, and are never refused."""
    beside = Share(("poll", share.caller), "", "poll", is_stranger=share.is_stranger, may_be_refused=False)
    return await request.app[WORKERS].run(beside, query)
