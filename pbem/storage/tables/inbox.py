"""Mail that has arrived, from its receipt until it is pruned."""

from collections.abc import Callable

from pbem.storage.database import Database, Transaction
from pbem.storage.rows import Arrival, Commit, Handled
from pbem.storage.tables.base import Tables
from pbem.storage.writes import write_rows

_ARRIVALS = "SELECT received, sender, recipients, raw, id, confirmed FROM inbox"


class Inbox(Tables):
    def __init__(self, database: Database, on_arrival: Callable[[], None]) -> None:
        super().__init__(database)
        self._on_arrival = on_arrival

    def receive(self, now: Callable[[], float], sender: str, recipients: str, raw: bytes, key: str = "") -> None:
        """With a key, the mail is marked as handled under it, and a second copy raises Conflict."""

        def work(transaction: Transaction) -> None:
            transaction.arriving()
            write_rows(transaction, Commit(handled=Handled(key, "", b"") if key else None))
            statement = "INSERT INTO inbox (received, sender, recipients, raw) VALUES (?,?,?,?)"
            transaction.run(statement, now(), sender, recipients, raw)

        self._database.write(work)
        self._on_arrival()

    def has_mail(self) -> bool:
        return bool(self._read("SELECT 1 FROM inbox WHERE state = 'new' LIMIT 1"))

    def next_arrival(self) -> Arrival | None:
        rows = self._read(f"{_ARRIVALS} WHERE state = 'new' ORDER BY id LIMIT 1")
        return Arrival(*rows[0]) if rows else None

    def waiting_mail(self) -> list[int]:
        return [row[0] for row in self._read("SELECT id FROM inbox WHERE state = 'new' ORDER BY id LIMIT 5000")]

    def start_of_mail(self, id: int) -> tuple[str, bytes]:
        """Its recipients, and enough for its headers."""
        rows = self._read("SELECT recipients, substr(raw, 1, 30000) FROM inbox WHERE id = ?", id)
        return (rows[0][0], bytes(rows[0][1] or b"")) if rows else ("", b"")

    def waiting_arrival(self, id: int) -> Arrival | None:
        return next((Arrival(*row) for row in self._read(f"{_ARRIVALS} WHERE id = ? AND state = 'new'", id)), None)

    def handled_until(self, now: Callable[[], float]) -> float:
        """The moment before which no mail is waiting, or on its way into the inbox."""
        moment = now()
        self._database.await_arrivals()
        oldest = self._read("SELECT min(received) FROM inbox WHERE state = 'new'")[0][0]
        return moment if oldest is None else min(moment, oldest)

    def answers_to(self, address: str, since: float) -> int:
        return int(self._read("SELECT count(*) FROM inbox WHERE answered = ? AND received > ?", address, since)[0][0])

    def arrivals(self, state: str, since: float = 0) -> list[Arrival]:
        query = f"{_ARRIVALS} WHERE state = ? AND received >= ? ORDER BY id"
        return [Arrival(*row) for row in self._read(query, state, since)]
