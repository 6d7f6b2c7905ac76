"""What the store asks of a database. Queries are SQL that both understand, with `?` or `?1` for values."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib.resources import files
from typing import Any

from eventsourcing.persistence import ApplicationRecorder, StoredEvent

from pbem.storage.errors import StorageError

Row = Sequence[Any]


def migrations() -> list[str]:
    """In order, the first being number 1. One that has been released is never edited."""
    found = sorted((files(__package__) / "migrations").iterdir(), key=lambda file: file.name)
    return [file.read_text("utf-8") for file in found if file.name.endswith(".sql")]


class Transaction(ABC):
    @abstractmethod
    def run(self, statement: str, *values: Any) -> int:
        """Returns how many rows it changed."""

    @abstractmethod
    def rows(self, query: str, *values: Any) -> list[Row]: ...

    @abstractmethod
    def append(self, events: Sequence[StoredEvent]) -> None:
        """With the recorder's own statement, since its `insert_events` would begin a transaction apart from our rows.

        On PostgreSQL that method also locks the whole table, to order events across games, which nothing here reads.
        """

    @abstractmethod
    def arriving(self) -> None:
        """Make `Database.await_arrivals` wait for this transaction."""

    @abstractmethod
    def stream(self, query: str) -> Iterator[Row]:
        """For more rows than memory should hold."""

    @abstractmethod
    def fill(self, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None: ...

    @abstractmethod
    def last_id(self, table: str) -> int:
        """The highest that was ever given out, even if its row is gone."""

    @abstractmethod
    def set_last_id(self, table: str, id: int) -> None: ...


class Database(ABC):
    """Any thread may call any method."""

    recorder: ApplicationRecorder
    # Whether `write_each` is any quicker than as many writes from as many threads.
    shares_commits = False

    def __init__(self) -> None:
        self._claimed: set[str] = set()
        self._claiming = threading.Lock()

    @abstractmethod
    def read(self, query: str, *values: Any) -> list[Row]: ...

    @abstractmethod
    def write(self, work: Callable[[Transaction], object]) -> None:
        """Durable when it returns. `work` may run in another thread."""

    def run(self, statement: str, *values: Any) -> None:
        """A write of one statement."""
        self.write(lambda transaction: transaction.run(statement, *values))

    def write_each(self, works: Sequence[Callable[[Transaction], object]]) -> list[BaseException | None]:
        """Each is stored whole or not at all, whatever becomes of the others. Returns what stopped each."""
        errors: list[BaseException | None] = []
        for work in works:
            try:
                self.write(work)
                errors.append(None)
            except Exception as error:
                errors.append(error)
        return errors

    @abstractmethod
    def frozen(self) -> AbstractContextManager[Transaction]:
        """For reading everything as of one moment, while writes go on."""

    @abstractmethod
    def await_arrivals(self) -> None:
        """Return once the rows that are on their way into the inbox or the feed are there."""

    @abstractmethod
    def close(self) -> None: ...

    def _lock(self, name: str) -> bool:
        """Against other processes, where they may share the database."""
        return True

    def _unlock(self, name: str) -> None:
        return None

    @contextmanager
    def claim(self, name: str) -> Iterator[bool]:
        with self._claiming:
            if is_mine := name not in self._claimed and self._lock(name):
                self._claimed.add(name)
        try:
            yield is_mine
        finally:
            if is_mine:
                with self._claiming:
                    self._claimed.remove(name)
                    self._unlock(name)

    def _owed(self, applied: int) -> list[tuple[int, str]]:
        """The migrations that are still to run, with their numbers."""
        if applied > len(known := migrations()):
            raise StorageError(f"{self} was written by a later pbem (format {applied}). Please upgrade.")
        return list(enumerate(known, 1))[applied:]
