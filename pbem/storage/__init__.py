"""Everything durable, in one SQLite file. This is the only package that knows the database."""

from pbem.storage.errors import Conflict, StorageError
from pbem.storage.store import Store

__all__ = ["Conflict", "StorageError", "Store"]
