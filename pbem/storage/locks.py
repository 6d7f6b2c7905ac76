"""Locks between processes. They are SQLite's, since those work on every system and can be shared."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pbem.storage.errors import StorageError


@contextmanager
def locked(file: Path, patience: float, *, shared: bool = False) -> Iterator[bool]:
    """Says whether the lock was had within so many seconds. The system drops it however the process ends."""
    try:
        connection = sqlite3.connect(file, patience, isolation_level=None)
    except sqlite3.Error as error:
        raise StorageError(f"{file} cannot be locked: {error}.") from None
    with closing(connection):
        try:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN" if shared else "BEGIN EXCLUSIVE")
            connection.execute("SELECT 1 FROM sqlite_master").fetchall()
            is_ours = True
        except sqlite3.Error as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise StorageError(f"{file} cannot be locked: {error}.") from None
            is_ours = False
        yield is_ours
