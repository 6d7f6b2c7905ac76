"""Everything durable, in one SQLite file. This is the only package that knows the database."""

from pbem.storage.store import Conflict, StorageError, Store

__all__ = ["Conflict", "StorageError", "Store"]
