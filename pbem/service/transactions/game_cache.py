"""The games that are kept in memory: the latest position of many, and a few earlier ones."""

import threading

from cachetools import LRUCache

from pbem.history.game import Game

LATEST, EARLIER = 256, 48
# How many events it is quicker to apply than to load a snapshot.
_NEAR = 4


class GameCache:
    def __init__(self) -> None:
        self._latest, self._earlier = LRUCache[str, Game](LATEST), LRUCache[tuple[str, int], Game](EARLIER)
        self._lock = threading.Lock()

    def latest(self, id: str) -> Game | None:
        with self._lock:
            return self._latest.get(id)

    def shortly_before(self, id: str, position: int) -> Game | None:
        """At that position, if possible."""
        with self._lock:
            keys = ((id, at) for at in range(position, position - _NEAR - 1, -1))
            return next(filter(None, map(self._earlier.get, keys)), None)

    def keep_latest(self, game: Game) -> Game | None:
        """Returns the one that it replaces, which letters and the history page are about to look back to."""
        with self._lock:
            before, self._latest[game.id] = self._latest.get(game.id), game
            if before and 0 < before.position < game.position:
                self._earlier[game.id, before.position] = before
        return before

    def keep_earlier(self, game: Game) -> None:
        with self._lock:
            self._earlier[game.id, game.position] = game

    def forget(self, id: str) -> None:
        with self._lock:
            self._latest.pop(id, None)
            for key in [key for key in self._earlier if key[0] == id]:
                del self._earlier[key]
