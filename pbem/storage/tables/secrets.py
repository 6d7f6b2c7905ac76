"""Keys that all of a site's servers share."""

import os

from pbem.storage.database import Transaction
from pbem.storage.tables.base import Tables


class Secrets(Tables):
    def get(self, name: str, first: bytes) -> bytes:
        """Unless it is there already, it becomes `first`."""
        while not (rows := self._read("SELECT value FROM secrets WHERE name = ?", name)):
            self._write("INSERT INTO secrets VALUES (?,?) ON CONFLICT DO NOTHING", name, first)
        return bytes(rows[0][0])

    def signing_key(self) -> bytes:
        """Of receipts and exports."""
        return self.get("signing key", os.urandom(32))

    def replace(self, name: str, value: bytes | None) -> None:
        def work(transaction: Transaction) -> None:
            transaction.run("DELETE FROM secrets WHERE name = ?", name)
            if value:
                transaction.run("INSERT INTO secrets VALUES (?,?)", name, value)

        self._database.write(work)
