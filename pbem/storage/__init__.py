"""Everything durable, in an SQLite file or in PostgreSQL. This is the only package that knows the database."""

from pbem.storage.errors import Conflict, StorageError, Taken
from pbem.storage.store import Store

__all__ = ["Conflict", "StorageError", "Store", "Taken"]
