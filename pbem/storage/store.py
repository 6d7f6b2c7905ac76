"""Reads, and the single write. Calls block, and any thread or process may make them."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from pbem.history.chain import DamagedHistory, Link
from pbem.storage import copying
from pbem.storage.application import Envelope, Games
from pbem.storage.database import Database, Transaction
from pbem.storage.directory import GAMES, Directory
from pbem.storage.errors import StorageError, translated
from pbem.storage.heartbeat import Heartbeat
from pbem.storage.letters import Letters
from pbem.storage.rows import Alert, Arrival, Commit, GameRow, Handled, Held, Memo, Notice, SeatRow
from pbem.storage.sqlite import Sqlite
from pbem.storage.writes import write_rows

# The notices of games that no bot or deadline is about to move, so that one letter can tell all.
_READY = "notices JOIN games ON games.id = game WHERE not_before <= ?1 AND (due IS NULL OR due > ?1)"
_GAME_WIDTH = len(fields(GameRow))
_ROWS_OF = (
    "SELECT EXISTS (SELECT 1 FROM held WHERE game = ?1), (SELECT damage FROM stuck WHERE game = ?1), g.*, seats.* "
    f"FROM ({GAMES} WHERE id = ?1) AS g JOIN seats ON seats.game = ?1 ORDER BY seat"
)
_ARRIVALS = "SELECT received, sender, recipients, raw, id, confirmed FROM inbox"
_EVENT = "SELECT length(state) FROM stored_events WHERE originator_id = ? AND originator_version = ?"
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


class Store(Letters, Heartbeat):
    def __init__(self, place: Path | str) -> None:
        """An SQLite file, or the URL of a PostgreSQL database. Either is migrated to this version's tables."""
        super().__init__(_opened(place))
        self._app = Games(self._database.recorder)
        self.shares_commits = self._database.shares_commits
        self.directory = Directory(self._read, self._write)
        # Called after each write, with the ids of the games it moved.
        self.on_write: Callable[[list[str]], None] = lambda games: None

    def __str__(self) -> str:
        return str(self._database)

    def close(self) -> None:
        self._database.close()

    def claim(self, work: str) -> AbstractContextManager[bool]:
        """Says, without waiting, whether this work is the caller's alone. Read what is to be done after claiming."""
        return self._database.claim(work)

    def copy_into(self, empty: "Store") -> None:
        # It is made on first use, and a restored server must go on with the same.
        self.signing_key()
        copying.copy(self._database, empty._database)

    def check_is_empty(self) -> None:
        copying.check_is_empty(self._database)

    def commit(self, commit: Commit) -> None:
        """Durable when it returns. Raises Conflict if a game has changed since it was read, or the key is taken."""
        if error := self.commit_each([commit])[0]:
            raise error

    def commit_each(self, commits: Sequence[Commit]) -> list[BaseException | None]:
        """Returns what `commit` would have raised for each."""
        errors = self._database.write_each([partial(self._write_commit, commit) for commit in commits])
        self.on_write([row.id for commit in commits for row, _ in commit.games])
        return errors

    def _write_commit(self, commit: Commit, transaction: Transaction) -> None:
        write_rows(transaction, commit)
        for row, links in commit.games:
            # The recorder would accept a gap, and a server with the game in memory would never notice it.
            if links and links[0].position > 1 and not transaction.rows(_EVENT, row.id, links[0].position - 1):
                raise DamagedHistory(f"The history of game {row.id} is damaged at position {links[0].position - 1}.")
        if envelopes := [Envelope(row.id, link.position, link) for row, links in commit.games for link in links]:
            transaction.append([self._app.mapper.to_stored_event(envelope) for envelope in envelopes])

    def rewrite_history(self, row: GameRow, links: Sequence[Link], seats: list[SeatRow]) -> None:
        """Only to repair a game. `seats` are those that it lacks."""

        def work(transaction: Transaction) -> None:
            transaction.run("DELETE FROM stored_events WHERE originator_id = ?", row.id)
            transaction.run("DELETE FROM snapshots WHERE game = ?", row.id)
            transaction.run("UPDATE games SET ruleset = ? WHERE id = ?", row.ruleset, row.id)
            self._write_commit(Commit(games=[(row, tuple(links))], seats=seats, damaged=(row.id, "")), transaction)

        self._database.write(work)

    def links(self, game: str, after: int = 0, until: int | None = None) -> list[Link]:
        with translated():
            links: Iterator[Any] = self._app.events.get(game, gt=after, lte=until)
            return list(links)

    def snapshot(self, game: str, code: str, until: int | None) -> bytes | None:
        """The latest that this code made, up to a position."""
        query = "SELECT data FROM snapshots WHERE game = ? AND code = ? AND position <= ? ORDER BY position DESC"
        return next((row[0] for row in self._read(f"{query} LIMIT 1", game, code, until or 2**62)), None)

    def keep_snapshot(self, game: str, position: int, code: str, data: bytes) -> None:
        def work(transaction: Transaction) -> None:
            transaction.run(
                "DELETE FROM snapshots WHERE game = ? AND (code != ? OR position = ?)", game, code, position
            )
            transaction.run("INSERT INTO snapshots VALUES (?,?,?,?)", game, position, code, data)

        self._database.write(work)

    def game(self, id: str) -> GameRow | None:
        return next((GameRow(*row) for row in self._read(f"{GAMES} WHERE id = ?", id)), None)

    def games(self, after: str | None = None, limit: int = 2**31) -> list[GameRow]:
        """Newest first, starting after the game with this id."""
        start = "WHERE rowid < (SELECT rowid FROM games WHERE id = ?2)" if after else ""
        rows = self._read(f"{GAMES} {start} ORDER BY rowid DESC LIMIT ?1", limit, *filter(None, [after]))
        return [GameRow(*row) for row in rows]

    def count_games(self) -> int:
        return int(self._read("SELECT count(*) FROM games")[0][0])

    def backlog(self, now: float) -> dict[str, float]:
        [row] = self._read("SELECT " + ", ".join(f"(SELECT {query})" for query in _BACKLOG.values()), float(now))
        return {name: max(0, value or 0) for name, value in zip(_BACKLOG, row, strict=True)}

    def seats(self, game: str) -> list[SeatRow]:
        return [SeatRow(*row) for row in self._read("SELECT * FROM seats WHERE game = ? ORDER BY seat", game)]

    def seat(self, game: str, seat: int) -> SeatRow | None:
        rows = self._read("SELECT * FROM seats WHERE game = ? AND seat = ?", game, seat)
        return SeatRow(*rows[0]) if rows else None

    def recent_seat(self, game: str, seat: int, since: float) -> SeatRow | None:
        """Only if its game has changed since then, or waits for a later time."""
        query = "SELECT seats.* FROM seats JOIN games ON id = game WHERE game = ?1 AND seat = ?2"
        rows = self._read(f"{query} AND (changed > ?3 OR due > ?3)", game, seat, float(since))
        return SeatRow(*rows[0]) if rows else None

    def rows_of(self, game: str) -> tuple[GameRow, list[SeatRow], list[Held]] | None:
        """Its row and its seats as of one moment, and what it holds."""
        if not (rows := self._read(_ROWS_OF, game)):
            return None
        if damage := rows[0][1]:
            raise DamagedHistory(f"Game {game} is damaged, and stopped until the operator has repaired it: {damage}.")
        seats = [SeatRow(*row[2 + _GAME_WIDTH :]) for row in rows]
        return GameRow(*rows[0][2 : 2 + _GAME_WIDTH]), seats, self.held(game) if rows[0][0] else []

    def stuck(self) -> list[str]:
        return [row[0] for row in self._read("SELECT game FROM stuck")]

    def damaged(self) -> dict[str, str]:
        """What is wrong with each game that waits to be repaired."""
        return dict(map(tuple, self._read("SELECT game, damage FROM stuck WHERE damage != ''")))

    def games_without_rows(self) -> list[str]:
        query = "SELECT DISTINCT game FROM seats WHERE NOT EXISTS (SELECT 1 FROM games WHERE id = game)"
        return [row[0] for row in self._read(query)]

    def probe(self) -> None:
        """Raises StorageError unless each table can be read."""
        for table in copying.TABLES:
            self._read(f"SELECT * FROM {table} LIMIT 1")
        for row in self.games(None, 1):
            self._read(_EVENT, row.id, row.position)

    def due_games(self, now: float, limit: int = 50) -> list[str]:
        return [row[0] for row in self._read("SELECT id FROM games WHERE due <= ? ORDER BY due LIMIT ?", now, limit)]

    def postpone(self, game: str, until: float) -> None:
        self._write("UPDATE games SET due = ? WHERE id = ?", until, game)

    def handled(self, key: str) -> Handled | None:
        return next((Handled(*row) for row in self._read("SELECT * FROM handled WHERE key = ?", key)), None)

    def secret(self, name: str, first: bytes) -> bytes:
        """One that all of a site's servers share. Unless it is there already, it becomes `first`."""
        while not (rows := self._read("SELECT value FROM secrets WHERE name = ?", name)):
            self._write("INSERT INTO secrets VALUES (?,?) ON CONFLICT DO NOTHING", name, first)
        return bytes(rows[0][0])

    def signing_key(self) -> bytes:
        """Of receipts and exports."""
        return self.secret("signing key", os.urandom(32))

    def replace_secret(self, name: str, value: bytes | None) -> None:
        def work(transaction: Transaction) -> None:
            transaction.run("DELETE FROM secrets WHERE name = ?", name)
            if value:
                transaction.run("INSERT INTO secrets VALUES (?,?)", name, value)

        self._database.write(work)

    def drop_access(self) -> None:
        """For a restore: all that may have been used up, revoked or answered since. Booked absences are no access."""

        def work(transaction: Transaction) -> None:
            for table in ("tokens", "aliases", "awaited WHERE kind != 'absence'"):
                transaction.run(f"DELETE FROM {table}")
            transaction.run("UPDATE inbox SET state = 'discarded' WHERE state = 'unconfirmed'")

        self._database.write(work)

    def held(self, game: str | None = None) -> list[Held]:
        rows = self._read("SELECT * FROM held WHERE game = ?", game) if game else self._read("SELECT * FROM held")
        return [Held(*row) for row in rows]

    def receive(self, now: Callable[[], float], sender: str, recipients: str, raw: bytes, key: str = "") -> None:
        """With a key, the mail is marked as handled under it, and a second copy raises Conflict."""

        def work(transaction: Transaction) -> None:
            transaction.arriving()
            write_rows(transaction, Commit(handled=Handled(key, "", b"") if key else None))
            statement = "INSERT INTO inbox (received, sender, recipients, raw) VALUES (?,?,?,?)"
            transaction.run(statement, now(), sender, recipients, raw)

        self._database.write(work)
        self.on_write([])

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

    def retry_mail(self, *, refused_letters: bool = True) -> None:
        """Give another chance to mail that was set aside, coming in or going out."""
        self._write("UPDATE inbox SET state = 'new' WHERE state = 'failed'")
        self._write(f"UPDATE letters SET next_try = 0 {'' if refused_letters else 'WHERE next_try IS NOT NULL'}")

    def games_owing(self, now: float) -> list[str]:
        """Some of those with letters to be written, the longest waiting first."""
        query = f"SELECT game FROM {_READY} AND kind != 'digest' GROUP BY game ORDER BY min(notices.id) LIMIT 50"
        return [row[0] for row in self._read(query, now)]

    def notices(self, now: float, game: str | None = None) -> list[Notice]:
        query = f"SELECT notices.* FROM {_READY} {'AND game = ?2' if game else ''} ORDER BY notices.id"
        return [Notice(*row) for row in self._read(query, now, *filter(None, [game]))]

    def notices_of(self, game: str, seat: int) -> list[Notice]:
        query = "SELECT * FROM notices WHERE game = ? AND seat = ? ORDER BY id"
        return [Notice(*row) for row in self._read(query, game, seat)]

    def memos(self) -> list[Memo]:
        return [Memo(*row) for row in self._read("SELECT * FROM memos ORDER BY id LIMIT 50")]

    def alerts(self) -> list[Alert]:
        return [Alert(*row) for row in self._read("SELECT * FROM alerts ORDER BY id")]
