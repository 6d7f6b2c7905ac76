"""Which mail is read next: the oldest, unless its game or its sender has had more than a share of the time."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from pbem.mail.reading import read_heading
from pbem.service.people.tokens import REPLY_TOKEN
from pbem.storage import Store
from pbem.storage.rows import Arrival

# Seconds of work that a game or a sender gets without giving way, and how fast what it has had is forgotten.
FREE, FORGIVEN_A_SECOND = 0.25, 0.1

# What a mail must keep its order with: its sender, and the game that it names.
Lanes = tuple[str, ...]


class InboxOrder:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._lanes: dict[int, Lanes] = {}
        # When each lane's work so far will have been forgotten.
        self._clear: dict[str, float] = {}

    def _lanes_of(self, id: int) -> Lanes:
        recipients, head = self._store.inbox.start_of_mail(id)
        heading = read_heading(head)
        places = f"{recipients} {' '.join(heading.recipients)} {heading.in_reply_to} {heading.subject}".lower()
        return f"from {heading.sender.lower()}", *(
            [f"game {found[1]}"] if (found := REPLY_TOKEN.search(places)) else []
        )

    def _candidates(self) -> list[tuple[int, Lanes]]:
        """The first of each game's mail, the least served first. Mail that names no game keeps its sender's order."""
        with self._lock:
            self._lanes = {id: self._lanes.get(id) or self._lanes_of(id) for id in self._store.inbox.waiting_mail()}
            now, heads = time.monotonic(), dict[str, tuple[int, Lanes]]()
            self._clear = {lane: at for lane, at in self._clear.items() if at > now}
            for id, lanes in self._lanes.items():
                heads.setdefault(lanes[-1], (id, lanes))

            def served(head: tuple[int, Lanes]) -> float:
                return max(FREE, *((self._clear.get(lane, now) - now) * FORGIVEN_A_SECOND for lane in head[1]))

            return sorted(heads.values(), key=served)

    @contextmanager
    def next(self) -> Iterator[Arrival | None]:
        """No other thread or process gets mail of its sender or its game meanwhile."""
        for id, lanes in self._candidates():
            with ExitStack() as claims:
                is_mine = all(claims.enter_context(self._store.claim(f"mail {lane}")) for lane in lanes)
                if arrival := self._store.inbox.waiting_arrival(id) if is_mine else None:
                    began = time.thread_time()
                    yield arrival
                    self._charge(lanes, time.thread_time() - began)
                    return
        yield None

    def _charge(self, lanes: Lanes, seconds: float) -> None:
        with self._lock:
            for lane in lanes:
                self._clear[lane] = max(self._clear.get(lane, 0), time.monotonic()) + seconds / FORGIVEN_A_SECOND
