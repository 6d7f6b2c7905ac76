"""The list of open games, and the archive."""

from pbem.storage.club_rows import Listing
from pbem.storage.tables.base import Tables


class Listings(Tables):
    def page(self, list: str, ruleset: str | None, before: tuple[float, str], limit: int) -> list[Listing]:
        """Newest first."""
        where = f"list = ?1 AND (at, game) < (?2, ?3) {'AND ruleset = ?5' if ruleset else ''}"
        query = f"SELECT * FROM listings WHERE {where} ORDER BY at DESC, game DESC LIMIT ?4"
        return [Listing(*row) for row in self._read(query, list, *before, limit, *filter(None, [ruleset]))]
