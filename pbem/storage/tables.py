"""What the parts of the store share."""

from typing import Any

from pbem.storage.database import Database

# A shorter delay is the ordinary slowness of mail.
SHORTEST_OUTAGE = 300


class Tables:
    def __init__(self, database: Database) -> None:
        self._database, self._read = database, database.read

    def _write(self, statement: str, *values: Any) -> None:
        self._database.write(lambda transaction: transaction.run(statement, *values))
