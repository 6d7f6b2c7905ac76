"""People's webhooks, and the outbox of what is to be delivered to them."""

from dataclasses import astuple, replace

from pbem.storage.client_rows import Delivery, Webhook
from pbem.storage.database import Transaction
from pbem.storage.rows import Commit
from pbem.storage.tables.base import Tables

_QUEUE = (
    "INSERT INTO deliveries (webhook, type, game, ruleset, position, at, attempts, next_try) VALUES (?,?,?,?,?,?,?,?)"
)


class Webhooks(Tables):
    def of(self, email: str) -> list[Webhook]:
        rows = self._read("SELECT * FROM webhooks WHERE email = ? ORDER BY created, name", email)
        return [Webhook(*row) for row in rows]

    def named(self, name: str) -> Webhook | None:
        return next((Webhook(*row) for row in self._read("SELECT * FROM webhooks WHERE name = ?", name)), None)

    def due(self, now: float, limit: int) -> list[Delivery]:
        """The oldest of each webhook, so that no receiver's backlog holds up another."""
        first = "SELECT min(id) FROM deliveries WHERE next_try <= ?1 GROUP BY webhook"
        query = f"SELECT * FROM deliveries WHERE id IN ({first}) ORDER BY attempts, id LIMIT ?2"
        return [Delivery(*row) for row in self._read(query, float(now), limit)]

    def claim(self, delivery: Delivery, until: float) -> bool:
        """Says whether it is the caller's alone. If the caller dies, it is due again at that time."""
        statement, claimed = "UPDATE deliveries SET next_try = ? WHERE id = ? AND next_try = ?", list[int]()
        self._database.write(lambda each: claimed.append(each.run(statement, until, delivery.id, delivery.next_try)))
        return bool(claimed[-1])

    def write(self, transaction: Transaction, commit: Commit) -> None:
        run = transaction.run
        for hook in commit.webhooks:
            run("INSERT INTO webhooks VALUES (?,?,?,?,?,?,?,?,?)", *astuple(hook))
        for hook in commit.webhooks_tried:
            values = hook.delivered, hook.error, hook.is_stopped, hook.name
            run("UPDATE webhooks SET delivered = ?, error = ?, is_stopped = ? WHERE name = ?", *values)
        for name in commit.webhooks_removed:
            run("DELETE FROM webhooks WHERE name = ?", name)
        for name in (*commit.webhooks_removed, *(hook.name for hook in commit.webhooks_tried if hook.is_stopped)):
            run("DELETE FROM deliveries WHERE webhook = ?", name)
        for id in commit.deliveries_done:
            run("DELETE FROM deliveries WHERE id = ?", id)
        for each in commit.deliveries_failed:
            run("UPDATE deliveries SET attempts = ?, next_try = ? WHERE id = ?", each.attempts, each.next_try, each.id)
        for email, delivery in commit.deliveries:
            for (name,) in transaction.rows("SELECT name FROM webhooks WHERE email = ? AND is_stopped = 0", email):
                if delivery.webhook in ("", name):
                    run(_QUEUE, *astuple(replace(delivery, webhook=name))[:-1])
