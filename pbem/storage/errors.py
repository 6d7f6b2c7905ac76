"""What can go wrong with the database."""

import sqlite3

from eventsourcing.persistence import PersistenceError

# PostgreSQL's codes and SQLite's, or their beginnings.
_RIVAL = "23505", "40P01", "SQLITE_CONSTRAINT_PRIMARYKEY", "SQLITE_CONSTRAINT_UNIQUE"
_DAMAGED = "XX001", "XX002", "SQLITE_CORRUPT", "SQLITE_NOTADB"
_BAD_VALUE = "22", "23", "54", "SQLITE_CONSTRAINT", "SQLITE_TOOBIG"


class StorageError(Exception):
    """The database could not be read or written, and a later attempt may work.

    A write was stored whole or not at all. Which, is unknown if the connection broke as it was being committed.
    """


class Conflict(StorageError):
    """Somebody else's commit got there first."""


class Taken(StorageError):
    """The mail or notice that a commit deals with has been dealt with already. Nothing was stored."""


class Unstorable(Exception):
    """A value that the database will never take. It is no StorageError, so its mail or game is set aside."""


class translated:
    """A context in which either database's errors become ours. As a generator it would cost as much as a query."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if not (error and isinstance(error, PersistenceError | sqlite3.Error)):
            return
        # PostgreSQL's further lines quote the row, keys and all.
        words = str(error).partition("\n")[0]
        code = getattr(error.__cause__, "sqlstate", None) or getattr(error, "sqlite_errorname", "")
        if code.startswith(_RIVAL):
            raise Conflict(words) from None
        if code.startswith(_BAD_VALUE):
            raise Unstorable(words) from None
        is_damaged = code.startswith(_DAMAGED) or "malformed" in words
        remedy = '. It is damaged: move the data folder away, and run "pbem restore BACKUP".' * is_damaged
        raise StorageError(f"The database failed: {words}{remedy}") from None
