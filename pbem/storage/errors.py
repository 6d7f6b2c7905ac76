"""What can go wrong with the database."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from eventsourcing.persistence import IntegrityError, PersistenceError

_DEADLOCK = "40P01"


class StorageError(Exception):
    """The database could not be read or written, and a later attempt may work.

    A write was stored whole or not at all. Which, is unknown if the connection broke as it was being committed.
    """


class Conflict(StorageError):
    """Somebody else's commit got there first."""


class Taken(StorageError):
    """The mail or notice that a commit deals with has been dealt with already. Nothing was stored."""


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except (PersistenceError, sqlite3.Error) as error:
        # PostgreSQL's further lines quote the row, keys and all.
        words = str(error).partition("\n")[0]
        is_deadlock = getattr(error.__cause__, "sqlstate", None) == _DEADLOCK
        if is_deadlock or isinstance(error, IntegrityError | sqlite3.IntegrityError):
            raise Conflict(words) from None
        raise StorageError(f"The database failed: {words}") from None
