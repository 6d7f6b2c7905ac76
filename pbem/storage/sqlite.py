"""SQLite, for one server. Commits that wait together share one fsync."""

import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore
from msgspec import Struct

from pbem.storage.database import Database, Row, Transaction
from pbem.storage.errors import StorageError, translated

_PATIENCE = 30


class _Stored(Struct, frozen=True, gc=False):
    """As a StoredEvent, which takes as long to make as its row takes to read."""

    originator_id: str
    originator_version: int
    topic: str
    state: bytes


class _Recorder(SQLiteApplicationRecorder):
    """It reads on our connections, so that there is no second pool, and no transaction round one query."""

    def __init__(self, datastore: SQLiteDatastore, read: Callable[..., list[Row]]) -> None:
        super().__init__(datastore)
        self._read = read

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Sequence[Any]:
        within = f"AND originator_version > ? AND originator_version <= ? ORDER BY 2 {'DESC' * desc} LIMIT ?"
        bounds = gt or 0, 2**62 if lte is None else lte, -1 if limit is None else limit
        return list(starmap(_Stored, self._read(self.select_events_statement + within, originator_id, *bounds)))


class SqliteTransaction(Transaction):
    def __init__(self, connection: sqlite3.Connection, recorder: SQLiteApplicationRecorder) -> None:
        self._connection, self._recorder = connection, recorder

    def run(self, statement: str, *values: Any) -> int:
        return self._connection.execute(statement, values).rowcount

    def rows(self, query: str, *values: Any) -> list[Row]:
        return self._connection.execute(query, values).fetchall()

    def append(self, events: Sequence[StoredEvent]) -> None:
        rows = [(event.originator_id, event.originator_version, event.topic, event.state) for event in events]
        self._connection.executemany(self._recorder.insert_events_statement, rows)

    def arriving(self) -> None:
        """It holds the one write lock already."""

    def stream(self, query: str) -> Iterator[Row]:
        with translated():
            yield from self._connection.execute(query)

    def fill(self, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
        marks = ",".join("?" * len(columns))
        self._connection.executemany(f"INSERT INTO {table} ({','.join(columns)}) VALUES ({marks})", rows)

    def last_id(self, table: str) -> int:
        return int(self.rows("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?", table)[0][0])

    def set_last_id(self, table: str, id: int) -> None:
        self.run("DELETE FROM sqlite_sequence WHERE name = ?", table)
        self.run("INSERT INTO sqlite_sequence VALUES (?,?)", table, id)


@dataclass
class _Job:
    work: Callable[[Transaction], object]
    is_over: bool = False
    error: BaseException | None = None


class Sqlite(Database):
    recorder: SQLiteApplicationRecorder
    shares_commits = True

    def __init__(self, file: Path) -> None:
        super().__init__()
        self._file, self._uri = file, file.resolve().as_uri()
        self._idle: list[sqlite3.Connection] = []
        self._waiting: deque[_Job] = deque()
        self._writing = threading.Lock()
        datastore = SQLiteDatastore(
            self._uri, lock_timeout=_PATIENCE, pool_timeout=_PATIENCE, originator_id_type="text"
        )
        self.recorder = _Recorder(datastore, self.read)
        if self._owed(self.read("PRAGMA user_version")[0][0]):
            self.read("PRAGMA journal_mode = WAL")
            self.write(self._migrate)

    def __str__(self) -> str:
        return str(self._file)

    def _migrate(self, transaction: Transaction) -> None:
        for number, script in self._owed(transaction.rows("PRAGMA user_version")[0][0]):
            ours = "\n".join(line for line in script.splitlines() if not line.startswith("--")).split(";")
            for statement in (*(self.recorder.create_table_statements if number == 1 else ()), *ours):
                transaction.run(statement)
            transaction.run(f"PRAGMA user_version = {number}")

    def _take_connection(self) -> sqlite3.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            connection = sqlite3.connect(self._uri, _PATIENCE, uri=True, isolation_level=None, check_same_thread=False)
            connection.execute("PRAGMA synchronous = FULL")
            # On macOS a plain fsync leaves the data in the drive's cache.
            connection.execute("PRAGMA fullfsync = ON")
            # What undoes one job of a commit would spill into a file, which took twice the bytes that the commit does.
            connection.execute("PRAGMA temp_store = MEMORY")
            return connection

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with translated():
            connection = self._take_connection()
            try:
                yield connection
            finally:
                if connection.in_transaction:
                    connection.rollback()
                self._idle.append(connection)

    def read(self, query: str, *values: Any) -> list[Row]:
        with translated():
            connection = self._take_connection()
            try:
                return connection.execute(query, values).fetchall()
            finally:
                self._idle.append(connection)

    def write(self, work: Callable[[Transaction], object]) -> None:
        if error := self.write_each([work])[0]:
            raise error

    def write_each(self, works: Sequence[Callable[[Transaction], object]]) -> list[BaseException | None]:
        self._waiting.extend(jobs := [_Job(work) for work in works])
        with self._writing:
            if not all(job.is_over for job in jobs):
                self._write_all([self._waiting.popleft() for _ in range(len(self._waiting))])
        return [job.error for job in jobs]

    def _write_all(self, jobs: list[_Job]) -> None:
        try:
            with self._connection() as connection:
                connection.execute("BEGIN IMMEDIATE")
                for job in jobs:
                    self._attempt(connection, job)
                connection.execute("COMMIT")
        except BaseException as error:
            for job in jobs:
                job.error = error
        finally:
            for job in jobs:
                job.is_over = True

    def _attempt(self, connection: sqlite3.Connection, job: _Job) -> None:
        connection.execute("SAVEPOINT job")
        try:
            with translated():
                job.work(SqliteTransaction(connection, self.recorder))
        except Exception as error:
            # A full disk ends the whole transaction.
            if not connection.in_transaction:
                raise
            connection.execute("ROLLBACK TO job")
            job.error = error
        connection.execute("RELEASE job")

    @contextmanager
    def frozen(self) -> Iterator[Transaction]:
        with self._connection() as connection:
            connection.execute("BEGIN")
            yield SqliteTransaction(connection, self.recorder)

    def await_arrivals(self) -> None:
        # Taking the write lock and writing nothing costs no fsync, and waits for `pbem deliver` too.
        self.write(lambda transaction: None)

    def close(self) -> None:
        # Ours last, since the last to close writes the log into the file, and must do so with fullfsync.
        self.recorder.datastore.close()
        with suppress(IndexError):
            while True:
                self._idle.pop().close()


def check_is_ours(file: Path, name: str, kind: str = "backup") -> None:
    """Opening an empty file, or another program's, would make a database of it."""
    try:
        with closing(sqlite3.connect(file)) as connection:
            verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
            connection.execute("SELECT 1 FROM games, stored_events LIMIT 1")
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise StorageError(f"{name} is not a sound {kind} of pbem: {' '.join(verdict.split())}.")
