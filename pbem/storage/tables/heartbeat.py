"""When a server ran, and so when none did; and putting right what a wrong clock has left behind."""

from pbem.storage.database import Transaction
from pbem.storage.rows import Outage
from pbem.storage.tables import feed
from pbem.storage.tables.base import SHORTEST_OUTAGE, Tables
from pbem.storage.writes import DAY

# For how long a mail that has been dealt with can still be looked into.
MAIL_KEPT = 90 * DAY
# Mail servers give up on a letter within five days, and then return it.
SENT_KEPT = 7 * DAY
# ?1 is the time that it now is.
_CLOCK_SET_BACK = (
    "DELETE FROM outages WHERE began > ?1",
    "UPDATE outages SET ended = ?1 WHERE ended > ?1",
    "UPDATE awaited SET expires = expires - credited, credited = 0 WHERE expires > ?1 AND credited > 0",
    "UPDATE awaited SET expires = expires - since + ?1, since = ?1 WHERE since > ?1 AND kind != 'absence'",
    "UPDATE games SET due = ?1 WHERE due > ?1 AND changed > ?1",
    "UPDATE tournaments SET due = ?1 WHERE due > ?1",
    *(
        f"UPDATE {table} SET {column} = ?1 WHERE {column} > ?1"
        for table, columns in {
            "pulse": "at",
            "games": "changed",
            "letters": "next_try written",
            "sent": "at written",
            "failing": "since sent",
            "deliveries": "next_try",
            "notices": "not_before",
            "watchers": "due",
            "tallies": "at",
            "inbox": "received",
            "people": "bounced",
        }.items()
        for column in columns.split()
    ),
)


class Heartbeat(Tables):
    def last_beat(self) -> float:
        return float(self._read("SELECT coalesce(max(at), 0) FROM pulse")[0][0])

    def set_back(self, now: float) -> None:
        self._database.write(lambda transaction: [transaction.run(each, float(now)) for each in _CLOCK_SET_BACK])

    def latest_time(self) -> float:
        """That any server or command has stored. It reads every game's row."""
        return max(self.last_beat(), float(self._read("SELECT coalesce(max(changed), 0) FROM games")[0][0]))

    def beat(self, now: float, heard: float | None = None) -> None:
        """Note that a server runs, and has had all mail up to `heard`.

        A long gap since the last beat, or before the first, was an outage.
        """
        last, at = self.last_beat(), now if heard is None else min(now, heard)

        def work(transaction: Transaction) -> None:
            if at - last > SHORTEST_OUTAGE:
                transaction.run("INSERT INTO outages VALUES (NULL, ?, ?)", last, at)
            transaction.run('INSERT INTO pulse VALUES (1, ?1) ON CONFLICT ("only") DO UPDATE SET at = ?1', at)

        if at - last > SHORTEST_OUTAGE / 5:
            self._database.write(work)
            if not self.has_just_leapt(now, DAY):
                self._prune(now)

    def has_just_leapt(self, now: float, within: float) -> bool:
        """By a month or more, which is likelier to be a wrong clock than an outage."""
        query = "SELECT 1 FROM outages WHERE recipient IS NULL AND ended > ? AND began BETWEEN 1 AND ended - ?"
        return bool(self._read(query, now - within, 30.0 * DAY))

    def _prune(self, now: float) -> None:
        """A little at a time. A mail's mark stays, so a copy that comes later is still known."""
        for state in ("handled", "duplicate", "robot", "discarded", "postmaster"):
            oldest = f"SELECT id FROM inbox WHERE state = '{state}' ORDER BY id"
            if self._read(f"SELECT 1 FROM inbox WHERE id = ({oldest} LIMIT 1) AND received < ?", now - MAIL_KEPT):
                self._write(f"DELETE FROM inbox WHERE id IN ({oldest} LIMIT 1000) AND received < ?", now - MAIL_KEPT)
        self._write("DELETE FROM feed WHERE id < (SELECT max(id) FROM feed) - ?", feed.KEPT)
        self._write("DELETE FROM sent WHERE at < ?", now - SENT_KEPT)
        self._write("DELETE FROM tokens WHERE expires < ? AND kind != 'revoked'", now - MAIL_KEPT)

    def outages(self, recipient: str | None, since: float) -> list[Outage]:
        query = "SELECT * FROM outages WHERE (recipient IS NULL OR recipient = ?) AND ended > ? ORDER BY began"
        return [Outage(*row) for row in self._read(query, recipient and recipient.lower(), since)]

    def time_lost(self, since: float, now: float, *recipients: str | None) -> float:
        """For how long in between no server ran, or letters to one of these could not leave."""
        lost, reached = 0.0, since
        outages = [outage for recipient in {None, *recipients} for outage in self.outages(recipient, since)]
        for outage in sorted(outages, key=lambda outage: outage.start):
            lost += max(0, min(outage.end, now) - max(outage.start, reached))
            reached = max(reached, outage.end)
        return lost
