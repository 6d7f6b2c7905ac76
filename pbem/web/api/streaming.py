"""`GET /stream`. One task follows the feed, and wakes only the streams that its new rows concern."""

import asyncio
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import msgspec
from aiohttp import web

from pbem.service.core import Service
from pbem.service.transactions.fair_queue import Busy, Share
from pbem.service.transactions.notifier import Notifier, notified
from pbem.storage import StorageError
from pbem.web.api import news
from pbem.web.api.calls import Call
from pbem.web.callers import CALLERS, WORKERS, in_turn
from pbem.web.problems import ApiError

log = logging.getLogger(__name__)

MEDIA_TYPE = "text/event-stream"
MOST_STREAMS = 50
# Seconds: between signs of life, for which a client may leave its stream unread, and between looks at the feed.
KEEP_ALIVE, _UNREAD, _BREATH = 15, 60, 0.02
_HEADERS = {"Content-Type": MEDIA_TYPE, "Cache-Control": "no-store", "X-Accel-Buffering": "no"}


@dataclass(eq=False)
class _Stream:
    request: web.Request
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_open(self) -> bool:
        return bool(self.request.transport and not self.request.transport.is_closing())


def _encoded(batch: news.Batch) -> bytes:
    return b"".join(
        b"%sevent: %s\ndata: %s\n\n"
        % (b"" if id is None else b"id: %d\n" % id, each.type.encode(), msgspec.json.encode(each))
        for id, each in batch.news
    )


class Streams:
    def __init__(self, service: Service, operator_token: Callable[[], str], notifier: Notifier) -> None:
        self._service, self._operator_token, self._notifier = service, operator_token, notifier
        self._by_topic = defaultdict[str, set[_Stream]](set)
        self._by_caller = defaultdict[Hashable, set[_Stream]](set)
        self._head, self._is_closing = 0, False
        self._follower: asyncio.Task[None] | None = None

    async def close(self, app: web.Application | None = None) -> None:
        self._is_closing = True
        self._wake(set(self._by_topic))

    def _wake(self, topics: set[str]) -> None:
        for topic in topics & self._by_topic.keys():
            for stream in self._by_topic[topic]:
                stream.woken.set()

    def _look(self, known: int) -> tuple[int, set[str]]:
        head = self._service.store.feed.head(known)
        return head, {"", *self._service.store.feed.audience(known, head)} if head > known else set()

    async def _follow(self) -> None:
        with self._notifier.listening() as written:
            while self._by_topic and not self._notifier.closing:
                try:
                    self._head, topics = await asyncio.to_thread(self._look, self._head)
                    self._wake(topics)
                except StorageError:
                    log.exception("The feed could not be read.")
                await asyncio.sleep(_BREATH)
                await notified(written)
        if self._notifier.closing:
            await self.close()

    async def serve(self, call: Call) -> web.StreamResponse:
        request, service = call.request, self._service
        last = request.headers.get("Last-Event-ID", "").strip()

        def begin() -> tuple[int, news.Batch]:
            actor, head = call.actor, service.store.feed.head()
            return head, news.opening(service, actor, int(last) if re.fullmatch("[0-9]{1,18}", last) else None, head)

        share = await request.app[CALLERS].share(request)
        head, batch = await in_turn(request, begin)
        if sum(stream.is_open for stream in self._by_caller.get(share.caller, ())) >= MOST_STREAMS:
            raise Busy(f"You have {MOST_STREAMS} streams open. A player's token needs only one for all games.", 60)
        stream, topic, response = _Stream(request), news.topic_of(call.actor), web.StreamResponse(headers=_HEADERS)
        self._by_topic[topic].add(stream)
        # The follower may have passed some of its news already.
        stream.woken.set()
        self._by_caller[share.caller].add(stream)
        if not self._follower or self._follower.done():
            self._head, self._follower = head, asyncio.create_task(self._follow())
        try:
            # Whatever ends it, the client connects again and is told then.
            with suppress(ConnectionError, TimeoutError, ApiError, StorageError):
                await response.prepare(request)
                if request.method != "HEAD":
                    await self._send(call, share._replace(may_be_refused=False), stream, response, batch, head)
        except Exception:
            log.exception("A stream failed.")
        finally:
            _forget(self._by_topic, topic, stream)
            _forget(self._by_caller, share.caller, stream)
        response.force_close()
        return response

    def _next(self, call: Call, after: int, head: int) -> news.Batch:
        """The token is checked each time, so a stream ends with it."""
        actor = replace(call, operator_token=self._operator_token()).identified()
        return news.following(self._service, actor, after, head)

    async def _send(
        self, call: Call, share: Share, stream: _Stream, response: web.StreamResponse, batch: news.Batch, head: int
    ) -> None:
        is_quiet = True
        while stream.is_open and not self._is_closing:
            # A sign of life after any write would show that something was said to somebody else.
            if batch.news or is_quiet:
                await asyncio.wait_for(response.write(_encoded(batch) or b": alive\n\n"), _UNREAD)
                silent_until = asyncio.get_running_loop().time() + KEEP_ALIVE
            is_quiet = False
            if batch.reached >= head:
                try:
                    async with asyncio.timeout_at(silent_until):
                        await stream.woken.wait()
                except TimeoutError:
                    is_quiet = True
            stream.woken.clear()
            head = max(head, self._head)
            batch = await call.request.app[WORKERS].run(share, partial(self._next, call, batch.reached, head))


def _forget(streams: dict[Any, set[_Stream]], key: Hashable, stream: _Stream) -> None:
    streams[key].remove(stream)
    if not streams[key]:
        del streams[key]


STREAMS = web.AppKey("streams", Streams)


async def stream(call: Call) -> object:
    return await call.request.app[STREAMS].serve(call)
