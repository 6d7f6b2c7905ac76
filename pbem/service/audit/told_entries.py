"""The entries of logs that were told lately. A history never changes, so a page of it need be told only once."""

import threading
from typing import NamedTuple

from cachetools import LRUCache

from pbem.history.reports.seen import Reader
from pbem.history.reports.story import Entry

# Roughly, in bytes.
_ROOM, _AN_ENTRY, _A_LINE = 8_000_000, 700, 60


class Telling(NamedTuple):
    """All that an entry depends on."""

    game: str
    position: int
    is_undone: bool
    reader: Reader
    with_dice: bool


def _size(entry: Entry) -> int:
    texts = *entry.orders, *entry.lines, *entry.records, *(line.text for line in entry.dice), entry.rolls
    return _AN_ENTRY + sum(_A_LINE + len(text) for text in texts)


class ToldEntries:
    def __init__(self) -> None:
        self._entries, self._lock = LRUCache[Telling, Entry](_ROOM, _size), threading.Lock()

    def get(self, telling: Telling) -> Entry | None:
        with self._lock:
            return self._entries.get(telling)

    def keep(self, telling: Telling, entry: Entry) -> Entry:
        if _size(entry) < _ROOM // 4:
            with self._lock:
                self._entries[telling] = entry
        return entry

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
