"""The outbox, and the letters that have left it and may yet come back."""

from dataclasses import fields, replace

from pbem.storage.database import Transaction
from pbem.storage.rows import Letter
from pbem.storage.tables.base import SHORTEST_OUTAGE, Tables
from pbem.storage.writes import DAY

_LETTERS = f"SELECT {', '.join(field.name for field in fields(Letter))} FROM letters"
_WAITING = "next_try IS NOT NULL"
_UNKNOWN = " AND ".join(
    f"NOT EXISTS (SELECT 1 FROM {table} WHERE email = lower(recipient))" for table in ("people", "awaited")
)
_SENT = "SELECT recipient, raw, attempts, written, priority, is_plain, mark, id FROM sent WHERE raw IS NOT NULL"


class Outbox(Tables):
    def is_waiting_to_send(self, recipient: str) -> bool:
        """Whether the recipient's clocks are held for a letter."""
        return bool(
            self._read(
                f"SELECT 1 FROM letters WHERE lower(recipient) = ? AND {_WAITING} AND holds_clock = 1",
                recipient.lower(),
            )
        )

    def sendable(self, now: float, *, by_priority: bool = False) -> list[Letter]:
        """Each recipient's oldest, so that they arrive in order. One that was refused for its content holds up none.

        A letter has the priority of the most urgent that waits behind it.
        """
        heads = (
            f"SELECT min(id) AS head, min(priority) AS urgency FROM letters WHERE {_WAITING} "
            "GROUP BY recipient, CASE WHEN fault = 'content' THEN id ELSE 0 END"
        )
        order = "CASE WHEN attempts > 0 THEN 1 ELSE 0 END, urgency, attempts, id" if by_priority else "id"
        query = f"SELECT urgency, each.* FROM ({_LETTERS}) AS each JOIN ({heads}) AS heads ON id = head"
        rows = self._read(f"{query} WHERE next_try <= ? ORDER BY {order} LIMIT 50", now)
        return [replace(Letter(*row[1:]), priority=row[0]) for row in rows]

    def is_unchanged(self, letter: Letter) -> bool:
        """Whether nobody has sent it, or tried to, since it was read."""
        return bool(self._read("SELECT 1 FROM letters WHERE id = ? AND attempts = ?", letter.id, letter.attempts))

    def troubled_letters(self) -> list[Letter]:
        return [Letter(*row) for row in self._read(f"{_LETTERS} WHERE attempts > 0 ORDER BY id")]

    def letter_sent(self, id: int, now: float) -> None:
        """One that was long in leaving is noted, so that its recipient gets the time back."""
        late = "SELECT lower(recipient), written, ?1 FROM letters WHERE id = ?2 AND written BETWEEN 1 AND ?3"
        kept = "mark, recipient, raw, attempts, written, priority, is_plain"
        theirs = "recipient = (SELECT lower(recipient) FROM letters WHERE id = ?2)"

        def work(transaction: Transaction) -> None:
            run = transaction.run
            run(f"INSERT INTO outages {late} AND holds_clock = 1", float(now), id, now - SHORTEST_OUTAGE)
            run(f"INSERT INTO sent ({kept}, at) SELECT {kept}, ?1 FROM letters WHERE id = ?2", float(now), id)
            # Of a letter to an address that is not known here, or no longer, only the count is kept.
            run(f"UPDATE sent SET recipient = '', raw = NULL WHERE at = ? AND {_UNKNOWN}", float(now))
            run(f"UPDATE failing SET sent = ?1 WHERE {theirs} AND sent IS NULL", float(now), id)
            run("DELETE FROM letters WHERE id = ?", id)

        self._database.write(work)

    def discard_letter(self, id: int) -> None:
        self._write("DELETE FROM letters WHERE id = ?", id)

    def retry_letter(self, id: int) -> None:
        self._write("UPDATE letters SET next_try = 0 WHERE id = ?", id)

    def count_untried(self, before: float) -> int:
        return int(
            self._read("SELECT count(*) FROM letters WHERE attempts = 0 AND written BETWEEN 1 AND ?", before)[0][0]
        )

    def count_sent(self, since: float) -> int:
        return int(self._read("SELECT count(*) FROM sent WHERE at > ?", since)[0][0])

    def sent_letter(self, mark: str, *, is_whole: bool) -> tuple[int, Letter] | None:
        """The latest that has not come back yet, by its mark or by the token that the mark begins with."""
        between = (mark, mark) if is_whole else (f"{mark}.", f"{mark}.g")
        for row in self._read(f"{_SENT} AND mark BETWEEN ? AND ? ORDER BY id DESC", *between):
            recipient, raw, attempts, written, priority, is_plain, found, id = row
            if found.startswith(between[0]):
                return id, Letter(recipient, raw, attempts, 0, "", written, 0, priority, "", bool(is_plain), mark=found)
        return None

    def failing_since(self, recipient: str, now: float) -> float:
        """When the recipient's present run of failures began. A letter that stays away for a day ends one."""
        query = "SELECT since FROM failing WHERE recipient = ? AND (sent IS NULL OR sent > ?)"
        return next((float(row[0]) for row in self._read(query, recipient.lower(), now - DAY)), now)
