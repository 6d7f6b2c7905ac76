"""Each game's row, its seats, and its orders that are held after a crash of the rules."""

from pbem.history.chain import DamagedHistory
from pbem.storage.rows import GameRow, Held, SeatRow
from pbem.storage.tables.base import Tables
from pbem.storage.tables.directory import GAMES

_GAME_WIDTH = len(GameRow._fields)
_ROWS_OF = (
    "SELECT EXISTS (SELECT 1 FROM held WHERE game = ?1), (SELECT damage FROM stuck WHERE game = ?1), g.*, seats.* "
    f"FROM ({GAMES} WHERE id = ?1) AS g JOIN seats ON seats.game = ?1 ORDER BY seat"
)


class Games(Tables):
    def row(self, id: str) -> GameRow | None:
        return next((GameRow(*row) for row in self._read(f"{GAMES} WHERE id = ?", id)), None)

    def newest(self, after: str | None = None, limit: int = 2**31) -> list[GameRow]:
        """Newest first, starting after the game with this id."""
        start = "WHERE rowid < (SELECT rowid FROM games WHERE id = ?2)" if after else ""
        rows = self._read(f"{GAMES} {start} ORDER BY rowid DESC LIMIT ?1", limit, *filter(None, [after]))
        return [GameRow(*row) for row in rows]

    def count(self) -> int:
        return int(self._read("SELECT count(*) FROM games")[0][0])

    def seats(self, game: str) -> list[SeatRow]:
        return [SeatRow(*row) for row in self._read("SELECT * FROM seats WHERE game = ? ORDER BY seat", game)]

    def seat(self, game: str, seat: int) -> SeatRow | None:
        rows = self._read("SELECT * FROM seats WHERE game = ? AND seat = ?", game, seat)
        return SeatRow(*rows[0]) if rows else None

    def recent_seat(self, game: str, seat: int, since: float) -> SeatRow | None:
        """Only if its game has changed since then, or waits for a later time."""
        query = "SELECT seats.* FROM seats JOIN games ON id = game WHERE game = ?1 AND seat = ?2"
        rows = self._read(f"{query} AND (changed > ?3 OR due > ?3)", game, seat, float(since))
        return SeatRow(*rows[0]) if rows else None

    def rows_of(self, game: str) -> tuple[GameRow, list[SeatRow], list[Held]] | None:
        """Its row and its seats as of one moment, and what it holds."""
        if not (rows := self._read(_ROWS_OF, game)):
            return None
        if damage := rows[0][1]:
            raise DamagedHistory(f"Game {game} is damaged, and stopped until the operator has repaired it: {damage}.")
        seats = [SeatRow._make(row[2 + _GAME_WIDTH :]) for row in rows]
        return GameRow._make(rows[0][2 : 2 + _GAME_WIDTH]), seats, self.held(game) if rows[0][0] else []

    def held(self, game: str | None = None) -> list[Held]:
        rows = self._read("SELECT * FROM held WHERE game = ?", game) if game else self._read("SELECT * FROM held")
        return [Held(*row) for row in rows]

    def stuck(self) -> list[str]:
        return [row[0] for row in self._read("SELECT game FROM stuck")]

    def damaged(self) -> dict[str, str]:
        """What is wrong with each game that waits to be repaired."""
        return dict(map(tuple, self._read("SELECT game, damage FROM stuck WHERE damage != ''")))

    def without_rows(self) -> list[str]:
        query = "SELECT DISTINCT game FROM seats WHERE NOT EXISTS (SELECT 1 FROM games WHERE id = game)"
        return [row[0] for row in self._read(query)]

    def due(self, now: float, limit: int = 50) -> list[str]:
        return [row[0] for row in self._read("SELECT id FROM games WHERE due <= ? ORDER BY due LIMIT ?", now, limit)]

    def postpone(self, game: str, until: float) -> None:
        self._write("UPDATE games SET due = ? WHERE id = ?", until, game)
