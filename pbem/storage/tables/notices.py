"""What is still to be made into letters: notices for seats, memos for people, and alerts for the operator."""

from pbem.storage.rows import Alert, Memo, Notice
from pbem.storage.tables.base import Tables

# The notices of games that no bot or deadline is about to move, so that one letter can tell all.
_READY = "notices JOIN games ON games.id = game WHERE not_before <= ?1 AND (due IS NULL OR due > ?1)"


class Notices(Tables):
    def games_owing(self, now: float) -> list[str]:
        """Some of those with letters to be written, the longest waiting first."""
        query = f"SELECT game FROM {_READY} AND kind != 'digest' GROUP BY game ORDER BY min(notices.id) LIMIT 50"
        return [row[0] for row in self._read(query, now)]

    def ready(self, now: float, game: str | None = None) -> list[Notice]:
        query = f"SELECT notices.* FROM {_READY} {'AND game = ?2' if game else ''} ORDER BY notices.id"
        return [Notice(*row) for row in self._read(query, now, *filter(None, [game]))]

    def of_seat(self, game: str, seat: int) -> list[Notice]:
        query = "SELECT * FROM notices WHERE game = ? AND seat = ? ORDER BY id"
        return [Notice(*row) for row in self._read(query, game, seat)]

    def memos(self) -> list[Memo]:
        return [Memo(*row) for row in self._read("SELECT * FROM memos ORDER BY id LIMIT 50")]

    def alerts(self) -> list[Alert]:
        return [Alert(*row) for row in self._read("SELECT * FROM alerts ORDER BY id")]
