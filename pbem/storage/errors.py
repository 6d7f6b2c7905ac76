"""What can go wrong with the database."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from eventsourcing.persistence import IntegrityError, PersistenceError


class StorageError(Exception):
    """The database could not be read or written. Nothing was changed, and a later attempt may work."""


class Conflict(StorageError):
    """Somebody else's commit got there first."""


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise Conflict(str(error)) from error
    except (PersistenceError, sqlite3.Error) as error:
        raise StorageError(f"The database failed: {error}") from error
