"""The store's parts, and the one write that spans them. Calls block, and any thread or process may make them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from pbem.history.chain import Link
from pbem.storage import copying
from pbem.storage.database import Database, Transaction
from pbem.storage.errors import StorageError
from pbem.storage.rows import Commit, GameRow, Handled, SeatRow
from pbem.storage.sqlite import Sqlite
from pbem.storage.tables.directory import Directory
from pbem.storage.tables.events import EVENT, Events
from pbem.storage.tables.feed import Feed
from pbem.storage.tables.games import Games
from pbem.storage.tables.heartbeat import Heartbeat
from pbem.storage.tables.inbox import Inbox
from pbem.storage.tables.listings import Listings
from pbem.storage.tables.notices import Notices
from pbem.storage.tables.outbox import Outbox
from pbem.storage.tables.results import Results
from pbem.storage.tables.secrets import Secrets
from pbem.storage.tables.tournaments import Tournaments
from pbem.storage.tables.webhooks import Webhooks
from pbem.storage.writes import write_rows

_BACKLOG = {
    "outbox_letters": "count(*) FROM letters WHERE next_try IS NOT NULL",
    "outbox_age_seconds": "?1 - min(written) FROM letters WHERE next_try IS NOT NULL AND written > 0",
    "refused_letters": "count(*) FROM letters WHERE next_try IS NULL",
    "inbox_mails": "count(*) FROM inbox WHERE state = 'new'",
    "inbox_age_seconds": "?1 - min(received) FROM inbox WHERE state = 'new'",
    "failed_mails": "count(*) FROM inbox WHERE state = 'failed'",
    "notices": "count(*) FROM notices WHERE not_before <= ?1",
    "overdue_seconds": "?1 - min(due) FROM games WHERE due <= ?1",
    "held_submissions": "count(*) FROM held",
    "stuck_games": "count(*) FROM stuck",
    "damaged_games": "count(*) FROM stuck WHERE damage != ''",
}


def _opened(place: Path | str) -> Database:
    if isinstance(place, Path):
        return Sqlite(place)
    try:
        from pbem.storage.postgres import Postgres
    except ImportError:
        raise StorageError("PostgreSQL needs pbem's extra: pip install '.[postgres]' in pbem's folder.") from None
    return Postgres(place)


class Store:
    def __init__(self, place: Path | str) -> None:
        """An SQLite file, or the URL of a PostgreSQL database. Either is migrated to this version's tables."""
        self.database = database = _opened(place)
        self.games, self.events, self.directory = Games(database), Events(database), Directory(database)
        self.inbox = Inbox(database, lambda: self.on_write([]))
        self.notices, self.outbox = Notices(database), Outbox(database)
        self.heartbeat, self.secrets = Heartbeat(database), Secrets(database)
        self.listings, self.results, self.tournaments = Listings(database), Results(database), Tournaments(database)
        self.feed, self.webhooks = Feed(database), Webhooks(database)
        # Called after each write, with the ids of the games it moved.
        self.on_write: Callable[[list[str]], None] = lambda games: None

    def __str__(self) -> str:
        return str(self.database)

    def close(self) -> None:
        self.database.close()

    def claim(self, work: str) -> AbstractContextManager[bool]:
        """Says, without waiting, whether this work is the caller's alone. Read what is to be done after claiming."""
        return self.database.claim(work)

    def copy_into(self, empty: "Store") -> None:
        # It is made on first use, and a restored server must go on with the same.
        self.secrets.signing_key()
        copying.copy(self.database, empty.database)

    def check_is_empty(self) -> None:
        copying.check_is_empty(self.database)

    def commit(self, commit: Commit) -> None:
        """Durable when it returns. Raises Conflict if a game has changed since it was read, or the key is taken."""
        if error := self.commit_each([commit])[0]:
            raise error

    def commit_each(self, commits: Sequence[Commit]) -> list[BaseException | None]:
        """Returns what `commit` would have raised for each."""
        errors = self.database.write_each([partial(self._write_commit, commit) for commit in commits])
        self.on_write([row.id for commit in commits for row, _ in commit.games])
        return errors

    def _write_commit(self, commit: Commit, transaction: Transaction) -> None:
        write_rows(transaction, commit)
        self.webhooks.write(transaction, commit)
        self.events.append(transaction, commit)
        self.feed.append(transaction, commit)

    def rewrite_history(self, row: GameRow, links: Sequence[Link], seats: list[SeatRow]) -> None:
        """Only to repair a game. `seats` are those that it lacks."""

        def work(transaction: Transaction) -> None:
            transaction.run("DELETE FROM stored_events WHERE originator_id = ?", row.id)
            transaction.run("DELETE FROM snapshots WHERE game = ?", row.id)
            transaction.run("UPDATE games SET ruleset = ? WHERE id = ?", row.ruleset, row.id)
            commit = Commit(games=[(row, tuple(links))], seats=seats, damaged=(row.id, ""), unscored=[row.id])
            self._write_commit(commit, transaction)

        self.database.write(work)

    def backlog(self, now: float) -> dict[str, float]:
        [row] = self.database.read(
            "SELECT " + ", ".join(f"(SELECT {query})" for query in _BACKLOG.values()), float(now)
        )
        return {name: max(0, value or 0) for name, value in zip(_BACKLOG, row, strict=True)}

    def probe(self) -> None:
        """Raises StorageError unless each table can be read."""
        for table in copying.TABLES:
            self.database.read(f"SELECT * FROM {table} LIMIT 1")
        for row in self.games.newest(None, 1):
            self.database.read(EVENT, row.id, row.position)

    def handled(self, key: str) -> Handled | None:
        return next((Handled(*row) for row in self.database.read("SELECT * FROM handled WHERE key = ?", key)), None)

    def retry_mail(self, *, refused_letters: bool = True) -> None:
        """Give another chance to mail that was set aside, coming in or going out."""
        self.database.run("UPDATE inbox SET state = 'new' WHERE state = 'failed'")
        self.database.run(f"UPDATE letters SET next_try = 0 {'' if refused_letters else 'WHERE next_try IS NOT NULL'}")
