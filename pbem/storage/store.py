"""Reads, and the single write. Calls block, and any thread or process may make them."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any

from eventsourcing.persistence import IntegrityError, PersistenceError
from eventsourcing.sqlite import SQLiteCursor

from pbem.history.chain import Link
from pbem.storage.application import Envelope, Games
from pbem.storage.rows import Alert, Arrival, Commit, GameRow, Handled, Held, Letter, Notice, SeatRow

FORMAT = 1


class StorageError(Exception):
    """The database could not be read or written. Nothing was changed, and a later attempt may work."""


class Conflict(StorageError):
    """Somebody else's commit got there first."""


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise Conflict(str(error)) from error
    except (PersistenceError, sqlite3.Error) as error:
        raise StorageError(f"The database failed: {error}") from error


class Store:
    def __init__(self, file: Path) -> None:
        with _translated():
            self._app = Games(file)
            self._datastore = self._app.recorder.datastore
            found = self._read("PRAGMA user_version")[0][0]
            if found > FORMAT:
                raise StorageError(f"{file} was written by a later pbem (format {found}). Please upgrade.")
            if not found:
                self._create_tables()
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
        with _translated(), self._datastore.transaction(commit=False) as cursor:
            cursor.execute(query, values)
            return list(cursor.fetchall())

    def _write(self, statement: str, *values: Any) -> None:
        with _translated(), self._datastore.transaction(commit=True) as cursor:
            cursor.execute(statement, values)

    def commit(self, commit: Commit) -> None:
        """Durable when it returns. Raises Conflict if the position or the key is already taken."""
        id = commit.game.id if commit.game else ""
        envelopes: list[Any] = [Envelope(id, link.position, link) for link in commit.links]
        with _translated():
            self._app.events.put(envelopes, rows=lambda cursor: _write_rows(cursor, commit))
        self.on_write(id or None)

    def links(self, game: str, after: int = 0, until: int | None = None) -> list[Link]:
        with _translated():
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

    def handled(self, key: str) -> Handled | None:
        return next((Handled(*row) for row in self._read("SELECT * FROM handled WHERE key = ?", key)), None)

    def held(self, game: str | None = None) -> list[Held]:
        rows = self._read("SELECT * FROM held WHERE game = ?", game) if game else self._read("SELECT * FROM held")
        return [Held(*row) for row in rows]

    def receive(self, now: Callable[[], float], sender: str, recipients: str, raw: bytes, key: str = "") -> None:
        """With a key, the mail is marked as handled under it, and a second copy raises Conflict."""
        with self._arrivals, _translated(), self._datastore.transaction(commit=True) as cursor:
            _write_rows(cursor, Commit(handled=Handled(key, "", b"") if key else None))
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
        query = "SELECT notices.* FROM notices JOIN games ON games.id = game WHERE due IS NULL OR due > ? ORDER BY 4"
        return [Notice(*row) for row in self._read(query, now)]

    def alerts(self) -> list[Alert]:
        return [Alert(*row) for row in self._read("SELECT * FROM alerts ORDER BY id")]

    def sendable(self, now: float) -> list[Letter]:
        """The oldest waiting letter of each recipient, if its time has come, so that nobody's arrive out of order."""
        first = "SELECT min(id) FROM letters WHERE next_try IS NOT NULL GROUP BY recipient"
        rows = self._read(f"SELECT * FROM letters WHERE id IN ({first}) AND next_try <= ? ORDER BY id LIMIT 50", now)
        return [Letter(*row) for row in rows]

    def troubled_letters(self) -> list[Letter]:
        return [Letter(*row) for row in self._read("SELECT * FROM letters WHERE attempts > 0 ORDER BY id")]

    def letter_sent(self, id: int) -> None:
        self._write("DELETE FROM letters WHERE id = ?", id)

    def letter_failed(self, id: int, error: str, next_try: float | None) -> None:
        """With no next try, the letter waits for the operator."""
        self._write(
            "UPDATE letters SET attempts = attempts + 1, error = ?, next_try = ? WHERE id = ?", error, next_try, id
        )


def _write_rows(cursor: SQLiteCursor, commit: Commit) -> None:
    """Only writes: SQLite cannot wait for its turn in a transaction that has already read."""

    def insert(target: str, rows: list[Any], skip: int = 0, conflict: str = "") -> None:
        for row in filter(None, rows):
            values = astuple(row)[: -skip or None]
            marks = ",".join(["?"] * len(values) + ["NULL"] * skip)
            cursor.execute(f"INSERT {target} VALUES ({marks}) {conflict}", values)

    if game := commit.game:
        # A commit with no event may have been overtaken, and must not set the clock back.
        update = "status = excluded.status, position = excluded.position, due = excluded.due"
        insert("INTO games", [game], conflict=f"ON CONFLICT DO UPDATE SET {update} WHERE position <= excluded.position")
        cursor.executemany("DELETE FROM held WHERE game = ? AND seat = ?", [(game.id, s) for s in commit.released])
    insert("INTO seats", commit.seats, conflict="ON CONFLICT DO UPDATE SET told = excluded.told")
    insert("INTO handled", [commit.handled])
    insert("OR REPLACE INTO held", [commit.hold])
    insert("INTO notices", commit.notices, skip=1)
    insert("INTO alerts", commit.alerts, skip=1)
    insert("INTO letters", commit.letters, skip=1)
    cursor.executemany("DELETE FROM notices WHERE id = ?", [(id,) for id in commit.notices_done])
    cursor.executemany("DELETE FROM alerts WHERE id = ?", [(id,) for id in commit.alerts_done])
    if commit.stuck:
        cursor.execute("INSERT OR IGNORE INTO stuck VALUES (?)", (commit.stuck,))
    if commit.unstuck:
        cursor.execute("DELETE FROM stuck WHERE game = ?", (commit.unstuck,))
    if filed := commit.filed:
        cursor.execute("UPDATE inbox SET state = ?, answered = ? WHERE id = ?", (filed.state, filed.answered, filed.id))
