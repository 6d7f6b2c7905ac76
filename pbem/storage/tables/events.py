"""Each game's events, and the snapshots that save replaying them."""

from collections.abc import Iterator, Mapping
from typing import Any

from pbem.history.chain import DamagedHistory, Link
from pbem.storage.application import Application, Envelope
from pbem.storage.database import Database, Transaction
from pbem.storage.errors import translated
from pbem.storage.rows import Commit
from pbem.storage.tables.base import Tables

EVENT = "SELECT length(state) FROM stored_events WHERE originator_id = ? AND originator_version = ?"


class Events(Tables):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._app = Application(database.recorder)

    def links(self, game: str, after: int = 0, until: int | None = None) -> list[Link]:
        with translated():
            links: Iterator[Any] = self._app.events.get(game, gt=after, lte=until)
            return list(links)

    def snapshot(self, game: str, code: str, until: int | None) -> bytes | None:
        """The latest that this code made, up to a position."""
        query = "SELECT data FROM snapshots WHERE game = ? AND code = ? AND position <= ? ORDER BY position DESC"
        return next((row[0] for row in self._read(f"{query} LIMIT 1", game, code, until or 2**62)), None)

    def keep_snapshots(self, game: str, code: str, by_position: Mapping[int, bytes]) -> None:
        def work(transaction: Transaction) -> None:
            # They are all made by one code, so the first tells.
            query = "SELECT code FROM snapshots WHERE game = ? ORDER BY position LIMIT 1"
            if any(stored != code for (stored,) in transaction.rows(query, game)):
                transaction.run("DELETE FROM snapshots WHERE game = ?", game)
            for position, data in by_position.items():
                transaction.run("DELETE FROM snapshots WHERE game = ? AND position = ?", game, position)
                transaction.run("INSERT INTO snapshots VALUES (?,?,?,?)", game, position, code, data)

        self._database.write(work)

    def append(self, transaction: Transaction, commit: Commit) -> None:
        for row, links in commit.games:
            # The recorder would accept a gap, and a server with the game in memory would never notice it.
            if links and links[0].position > 1 and not transaction.rows(EVENT, row.id, links[0].position - 1):
                raise DamagedHistory(f"The history of game {row.id} is damaged at position {links[0].position - 1}.")
        if envelopes := [Envelope(row.id, link.position, link) for row, links in commit.games for link in links]:
            transaction.append([self._app.mapper.to_stored_event(envelope) for envelope in envelopes])
