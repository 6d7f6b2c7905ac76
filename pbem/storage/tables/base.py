"""What the parts of the store share."""

from pbem.storage.database import Database

# A shorter delay is the ordinary slowness of mail.
SHORTEST_OUTAGE = 300


class Tables:
    def __init__(self, database: Database) -> None:
        self._database, self._read, self._write = database, database.read, database.run
