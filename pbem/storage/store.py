"""Reads, and the single write. Calls block, and any thread or process may make them."""

import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pbem.history.chain import Link
from pbem.storage.application import Envelope, Games
from pbem.storage.directory import Directory
from pbem.storage.errors import StorageError, translated
from pbem.storage.rows import Alert, Arrival, Commit, GameRow, Handled, Held, Letter, Memo, Notice, Outage, SeatRow
from pbem.storage.writes import write_rows

FORMAT = 1
# A shorter delay is the ordinary slowness of mail.
SHORTEST_OUTAGE = 300


class Store:
    def __init__(self, file: Path) -> None:
        with translated():
            self._app = Games(file)
            self._datastore = self._app.recorder.datastore
            found = self._read("PRAGMA user_version")[0][0]
            if found > FORMAT:
                raise StorageError(f"{file} was written by a later pbem (format {found}). Please upgrade.")
            if not found:
                self._create_tables()
        self.directory = Directory(self._read, self._write)
        self._arrivals = threading.Lock()
        # Called after each write, with the id of the game it moved, if any.
        self.on_write: Callable[[str | None], None] = lambda game: None

    def _create_tables(self) -> None:
        with self._datastore.get_connection(commit=True) as connection:
            # Taking the write lock first makes two first starts queue instead of fail.
            cursor = connection.cursor()
            cursor.execute("BEGIN IMMEDIATE")
            for statement in self._app.recorder.create_table_statements:
                cursor.execute(statement)
            connection.commit()

    def close(self) -> None:
        self._app.close()

    def _read(self, query: str, *values: Any) -> list[Any]:
        with translated(), self._datastore.transaction(commit=False) as cursor:
            cursor.execute(query, values)
            return list(cursor.fetchall())

    def _write(self, statement: str, *values: Any) -> None:
        with translated(), self._datastore.transaction(commit=True) as cursor:
            cursor.execute(statement, values)

    def commit(self, commit: Commit) -> None:
        """Durable when it returns. Raises Conflict if a game has changed since it was read, or the key is taken."""
        envelopes: list[Any] = [Envelope(row.id, link.position, link) for row, links in commit.games for link in links]
        with translated():
            self._app.events.put(envelopes, rows=lambda cursor: write_rows(cursor, commit))
        for row, _ in commit.games:
            self.on_write(row.id)
        self.on_write(None)

    def links(self, game: str, after: int = 0, until: int | None = None) -> list[Link]:
        with translated():
            envelopes: Iterator[Any] = self._app.events.get(game, gt=after, lte=until)
            return [envelope.link for envelope in envelopes]

    def game(self, id: str) -> GameRow | None:
        return next((GameRow(*row) for row in self._read("SELECT * FROM games WHERE id = ?", id)), None)

    def games(self, after: str | None = None, limit: int = -1) -> list[GameRow]:
        """Newest first, starting after the game with this id."""
        start = "WHERE rowid < (SELECT rowid FROM games WHERE id = ?)" if after else "WHERE ? IS NULL"
        rows = self._read(f"SELECT * FROM games {start} ORDER BY rowid DESC LIMIT ?", after or None, limit)
        return [GameRow(*row) for row in rows]

    def seats(self, game: str) -> list[SeatRow]:
        return [SeatRow(*row) for row in self._read("SELECT * FROM seats WHERE game = ? ORDER BY seat", game)]

    def stuck(self) -> list[str]:
        return [row[0] for row in self._read("SELECT game FROM stuck")]

    def is_waiting_to_send(self, recipient: str) -> bool:
        """A letter that was refused for good does not count: it would hold up the others for ever."""
        return bool(self._read("SELECT 1 FROM letters WHERE recipient = ? AND next_try IS NOT NULL", recipient))

    def due_games(self, now: float, limit: int = 50) -> list[str]:
        return [row[0] for row in self._read("SELECT id FROM games WHERE due <= ? ORDER BY due LIMIT ?", now, limit)]

    def postpone(self, game: str, until: float) -> None:
        self._write("UPDATE games SET due = ? WHERE id = ?", until, game)

    def beat(self, now: float) -> None:
        """Note that a server runs. A long gap since the last beat, or before the first, was an outage."""
        last = self._read("SELECT coalesce(max(at), 0) FROM pulse")[0][0]
        if now - last > SHORTEST_OUTAGE:
            self._write("INSERT INTO outages VALUES (NULL, ?, ?)", last, now)
        if abs(now - last) > SHORTEST_OUTAGE / 5:
            self._write("INSERT OR REPLACE INTO pulse VALUES (1, ?)", now)

    def outages(self, recipient: str | None, since: float) -> list[Outage]:
        query = "SELECT * FROM outages WHERE (recipient IS NULL OR recipient = lower(?)) AND ended > ? ORDER BY began"
        return [Outage(*row) for row in self._read(query, recipient, since)]

    def handled(self, key: str) -> Handled | None:
        return next((Handled(*row) for row in self._read("SELECT * FROM handled WHERE key = ?", key)), None)

    def held(self, game: str | None = None) -> list[Held]:
        rows = self._read("SELECT * FROM held WHERE game = ?", game) if game else self._read("SELECT * FROM held")
        return [Held(*row) for row in rows]

    def receive(self, now: Callable[[], float], sender: str, recipients: str, raw: bytes, key: str = "") -> None:
        """With a key, the mail is marked as handled under it, and a second copy raises Conflict."""
        with self._arrivals, translated(), self._datastore.transaction(commit=True) as cursor:
            write_rows(cursor, Commit(handled=Handled(key, "", b"") if key else None))
            cursor.execute(
                "INSERT INTO inbox (received, sender, recipients, raw) VALUES (?,?,?,?)",
                (now(), sender, recipients, raw),
            )
        self.on_write(None)

    def next_arrival(self) -> Arrival | None:
        rows = self._read(
            "SELECT received, sender, recipients, raw, id FROM inbox WHERE state = 'new' ORDER BY id LIMIT 1"
        )
        return Arrival(*rows[0]) if rows else None

    def handled_until(self, now: Callable[[], float]) -> float:
        """The moment before which no mail is waiting, or on its way into the inbox."""
        with self._arrivals:
            oldest = self._read("SELECT min(received) FROM inbox WHERE state = 'new'")[0][0]
            return now() if oldest is None else min(now(), oldest)

    def answers_to(self, address: str, since: float) -> int:
        return int(self._read("SELECT count(*) FROM inbox WHERE answered = ? AND received > ?", address, since)[0][0])

    def failed_arrivals(self) -> int:
        return int(self._read("SELECT count(*) FROM inbox WHERE state = 'failed'")[0][0])

    def arrivals(self, state: str, since: float = 0) -> list[Arrival]:
        query = "SELECT received, sender, recipients, raw, id FROM inbox WHERE state = ? AND received >= ? ORDER BY id"
        return [Arrival(*row) for row in self._read(query, state, since)]

    def retry_mail(self) -> None:
        """Give another chance to mail that was set aside, coming in or going out."""
        self._write("UPDATE inbox SET state = 'new' WHERE state = 'failed'")
        self._write("UPDATE letters SET next_try = 0")

    def notices(self, now: float) -> list[Notice]:
        """Those of games that no bot or deadline is about to move, so that one letter can tell all."""
        ready = "not_before <= ?1 AND (due IS NULL OR due > ?1)"
        query = f"SELECT notices.* FROM notices JOIN games ON games.id = game WHERE {ready} ORDER BY notices.id"
        return [Notice(*row) for row in self._read(query, now)]

    def notices_of(self, game: str, seat: int) -> list[Notice]:
        query = "SELECT * FROM notices WHERE game = ? AND seat = ? ORDER BY id"
        return [Notice(*row) for row in self._read(query, game, seat)]

    def memos(self) -> list[Memo]:
        return [Memo(*row) for row in self._read("SELECT * FROM memos ORDER BY id LIMIT 50")]

    def alerts(self) -> list[Alert]:
        return [Alert(*row) for row in self._read("SELECT * FROM alerts ORDER BY id")]

    def sendable(self, now: float) -> list[Letter]:
        """The oldest waiting letter of each recipient, if its time has come, so that nobody's arrive out of order."""
        first = "SELECT min(id) FROM letters WHERE next_try IS NOT NULL GROUP BY recipient"
        rows = self._read(f"SELECT * FROM letters WHERE id IN ({first}) AND next_try <= ? ORDER BY id LIMIT 50", now)
        return [Letter(*row) for row in rows]

    def troubled_letters(self) -> list[Letter]:
        return [Letter(*row) for row in self._read("SELECT * FROM letters WHERE attempts > 0 ORDER BY id")]

    def letter_sent(self, id: int, now: float = 0) -> None:
        """One that was long in leaving is noted, so that its recipient gets the time back."""
        late = "SELECT lower(recipient), written, ?1 FROM letters WHERE id = ?2 AND written BETWEEN 1 AND ?1 - ?3"
        self._write(f"INSERT INTO outages {late}", now, id, SHORTEST_OUTAGE)
        self._write("DELETE FROM letters WHERE id = ?", id)

    def letter_failed(self, id: int, error: str, next_try: float | None) -> None:
        """With no next try, the letter waits for the operator."""
        self._write(
            "UPDATE letters SET attempts = attempts + 1, error = ?, next_try = ? WHERE id = ?", error, next_try, id
        )
