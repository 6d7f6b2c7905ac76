"""Tournaments and their entrants."""

from pbem.storage.club_rows import Entrant, TournamentRow
from pbem.storage.tables.base import Tables

_THEIRS = "SELECT tournament FROM entrants WHERE email = ?4 UNION SELECT id FROM tournaments WHERE organiser = ?4"


class Tournaments(Tables):
    def row(self, id: str) -> TournamentRow | None:
        return next((TournamentRow(*row) for row in self._read("SELECT * FROM tournaments WHERE id = ?", id)), None)

    def entrants(self, id: str) -> list[Entrant]:
        return [Entrant(*row) for row in self._read("SELECT * FROM entrants WHERE tournament = ? ORDER BY number", id)]

    def page(self, email: str | None, before: tuple[float, str], limit: int) -> list[TournamentRow]:
        """Newest first: all, or those that a person organises or was invited to."""
        where = f"(created, id) < (?1, ?2) {f'AND id IN ({_THEIRS})' if email else ''}"
        query = f"SELECT * FROM tournaments WHERE {where} ORDER BY created DESC, id DESC LIMIT ?3"
        return [TournamentRow(*row) for row in self._read(query, *before, limit, *filter(None, [email]))]

    def inviting(self, email: str) -> list[TournamentRow]:
        asked = "SELECT tournament FROM entrants WHERE email = ? AND state = 'invited'"
        query = f"SELECT * FROM tournaments WHERE id IN ({asked}) AND status = 'inviting' ORDER BY created"
        return [TournamentRow(*row) for row in self._read(query, email)]

    def due(self, now: float) -> list[str]:
        return [row[0] for row in self._read("SELECT id FROM tournaments WHERE due <= ? ORDER BY due LIMIT 50", now)]

    def postpone(self, id: str, until: float) -> None:
        self._write("UPDATE tournaments SET due = ? WHERE id = ?", until, id)
