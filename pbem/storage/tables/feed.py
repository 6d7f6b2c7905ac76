"""The latest events and messages of all games, in one order. Streams keep their place in it."""

from pbem.storage.client_rows import FeedRow
from pbem.storage.database import Transaction
from pbem.storage.rows import Commit
from pbem.storage.tables.base import Tables

KEPT = 200_000
_PERSONS = (
    "(EXISTS (SELECT 1 FROM seats WHERE seats.game = feed.game AND lower(email) = ?4) "
    "OR EXISTS (SELECT 1 FROM games WHERE games.id = feed.game AND organiser = ?4) "
    "OR EXISTS (SELECT 1 FROM watchers WHERE email = ?4 AND watchers.game = feed.game))"
)
_AUDIENCE = (
    "WITH moved AS (SELECT DISTINCT game FROM feed WHERE id > ?1 AND id <= ?2) SELECT game FROM moved "
    "UNION SELECT lower(email) FROM seats WHERE game IN (SELECT game FROM moved) "
    "UNION SELECT organiser FROM games WHERE id IN (SELECT game FROM moved) "
    "UNION SELECT email FROM watchers WHERE game IN (SELECT game FROM moved)"
)


class Feed(Tables):
    def append(self, transaction: Transaction, commit: Commit) -> None:
        """Last in its transaction, which must wait for nothing once `head` waits for it."""
        if commit.feed or commit.messages:
            transaction.arriving()
        for row in commit.feed:
            transaction.run("INSERT INTO feed (game, position) VALUES (?,?)", row.game, row.position)
        for game in sorted({message.game for message in commit.messages}):
            newest = "SELECT game, position, id FROM messages WHERE game = ? ORDER BY id DESC LIMIT ?"
            transaction.run(
                f"INSERT INTO feed (game, position, message) SELECT * FROM ({newest}) AS newest ORDER BY id",
                game,
                sum(message.game == game for message in commit.messages),
            )

    def head(self, known: int = -1) -> int:
        """The last id. No row will appear below it, though PostgreSQL numbers rows before it commits them."""
        head = int(self._read("SELECT coalesce(max(id), 0) FROM feed")[0][0])
        if head != known:
            self._database.await_arrivals()
        return head

    def between(self, after: int, until: int, limit: int, *, game: str = "", email: str = "") -> list[FeedRow]:
        """Of one game, of one person's games, or with neither of all."""
        whose = "AND game = ?4" if game else f"AND {_PERSONS}" if email else ""
        query = f"SELECT * FROM feed WHERE id > ?1 AND id <= ?2 {whose} ORDER BY id LIMIT ?3"
        return [FeedRow(*row) for row in self._read(query, after, until, limit, *filter(None, [game or email]))]

    def audience(self, after: int, until: int) -> set[str]:
        """The ids of the games that these rows are about, and the addresses of all who have a part in them."""
        return {row[0] for row in self._read(_AUDIENCE, after, until) if row[0]}

    def forget(self) -> None:
        """For a restore. The ids skip ahead, so that no stream takes a new row for one that it has had."""

        def work(transaction: Transaction) -> None:
            transaction.run("DELETE FROM feed")
            transaction.set_last_id("feed", transaction.last_id("feed") + 10_000 * KEPT)
            transaction.run("INSERT INTO feed (game, position) VALUES ('', 0)")

        self._database.write(work)
