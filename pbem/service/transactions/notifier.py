"""Wake waiting tasks when something is stored, so that nothing has to wait for a poll."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# Commands run in other processes, which cannot ring; this is how soon their writes are noticed.
POLL_SECONDS = 1.0


class Notifier:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._listeners: defaultdict[str | None, set[asyncio.Event]] = defaultdict(set)
        self.closing = False

    def notify(self, games: list[str]) -> None:
        """From any thread. It spares the loop while all who listen have yet to answer the last ring."""
        topics = {*games, None}
        if any(not event.is_set() for topic in topics for event in tuple(self._listeners.get(topic, ()))):
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._wake, topics)

    def close(self) -> None:
        self.closing = True
        self._wake(set(self._listeners))

    def _wake(self, topics: set[str | None]) -> None:
        for topic in topics:
            for event in self._listeners.get(topic, ()):
                event.set()

    @contextmanager
    def listening(self, game: str | None = None) -> Iterator[asyncio.Event]:
        """Listen before looking, and no ring is missed. With no game, every write rings."""
        event = asyncio.Event()
        self._listeners[game].add(event)
        try:
            yield event
        finally:
            self._listeners[game].remove(event)
            if not self._listeners[game]:
                del self._listeners[game]


async def notified(event: asyncio.Event, seconds: float = POLL_SECONDS) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), min(seconds, POLL_SECONDS))
    event.clear()
