"""Results and ratings. They are projections of finished games, and can be dropped and made again."""

from collections.abc import Collection, Sequence
from dataclasses import astuple

from pbem.storage.club_rows import Participant, RatingRow, Result
from pbem.storage.club_writes import NEXT_REVISION
from pbem.storage.database import Transaction
from pbem.storage.errors import Conflict
from pbem.storage.tables.base import Tables

_RATED = "SELECT * FROM results WHERE is_rated = 1 AND ruleset = ?"
_LATEST_FIRST = "ORDER BY ended DESC, game DESC"
_SUMS = (
    "INSERT INTO ratings SELECT ?1, ?2, ?3, ?4, ?5, count(*), sum(CASE WHEN outcome = 'won' THEN 1 ELSE 0 END), "
    "sum(CASE WHEN outcome = 'drew' THEN 1 ELSE 0 END), sum(turns), sum(hours), sum(late), sum(missed) "
    "FROM results WHERE is_rated = 1 AND ruleset = ?1 AND player = ?2"
)


class Results(Tables):
    def participants(self, game: str) -> list[Participant]:
        return [
            Participant(*row) for row in self._read("SELECT * FROM participants WHERE game = ? ORDER BY seat", game)
        ]

    def revision(self) -> int:
        return int(self._read("SELECT revision FROM scoring")[0][0])

    def unscored(self, limit: int) -> dict[int, str]:
        """Games whose results may be out of date, by their places in the queue."""
        return dict(map(tuple, self._read("SELECT id, game FROM unscored ORDER BY id LIMIT ?", limit)))

    def of_game(self, game: str) -> list[Result]:
        return self._results("SELECT * FROM results WHERE game = ? ORDER BY seat", game)

    def of_tournament(self, id: str) -> list[Result]:
        return self._results("SELECT results.* FROM games JOIN results ON game = id WHERE tournament = ?", id)

    def is_scoring(self, tournament: str) -> bool:
        query = "SELECT 1 FROM games JOIN unscored ON game = games.id WHERE tournament = ? LIMIT 1"
        return bool(self._read(query, tournament))

    def rated_from(self, ruleset: str, start: tuple[float, str]) -> list[Result]:
        return self._results(f"{_RATED} AND (ended, game) >= (?, ?)", ruleset, *start)

    def rated_before(self, ruleset: str, player: str, end: tuple[float, str], limit: int) -> list[Result]:
        """Latest first."""
        query = f"{_RATED} AND player = ? AND (ended, game) < (?, ?) {_LATEST_FIRST} LIMIT ?"
        return self._results(query, ruleset, player, *end, limit)

    def ratings_of(self, player: str) -> list[RatingRow]:
        return [
            RatingRow(*row) for row in self._read("SELECT * FROM ratings WHERE player = ? ORDER BY ruleset", player)
        ]

    def ratings(self, ruleset: str, below: tuple[int, str], limit: int) -> list[RatingRow]:
        """Best first."""
        query = (
            "SELECT * FROM ratings WHERE ruleset = ? AND (rating, id) < (?, ?) ORDER BY rating DESC, id DESC LIMIT ?"
        )
        return [RatingRow(*row) for row in self._read(query, ruleset, *below, limit)]

    def ids_of(self, name: str, limit: int) -> list[str]:
        return [
            row[0]
            for row in self._read(
                "SELECT DISTINCT id FROM ratings WHERE lower(name) = lower(CAST(? AS TEXT)) LIMIT ?", name, limit
            )
        ]

    def count_ahead(self, ruleset: str, rating: int, id: str) -> tuple[int, int]:
        """How many rows come before this one, and how many of those have a higher rating."""
        query = (
            "SELECT count(*), count(*) FILTER (WHERE rating > ?2) FROM ratings "
            "WHERE ruleset = ?1 AND (rating, id) > (?2, ?3)"
        )
        before, higher = self._read(query, ruleset, rating, id)[0]
        return int(before), int(higher)

    def store(
        self,
        revision: int,
        scored: dict[int, str],
        results: Sequence[Result],
        unrated: Collection[tuple[str, str]],
        rated: Collection[tuple[str, str, str, str, int]],
    ) -> None:
        """With taking the games off the queue, so that each counts once. Raises Conflict if the revision is stale.

        `results` replace all that their games had. `unrated` is rulesets and players whose rows go, and `rated` has the
        first five fields of those that come.
        """

        def work(transaction: Transaction) -> None:
            run = transaction.run
            if not run(f"{NEXT_REVISION} WHERE revision = ?", revision):
                raise Conflict("the results have changed since they were read")
            for place, game in scored.items():
                run("DELETE FROM unscored WHERE id = ?", place)
                its = "id = (SELECT tournament FROM games WHERE games.id = ?)"
                run(f"UPDATE tournaments SET due = 0, revision = revision + 1 WHERE {its}", game)
            for game in {*scored.values(), *(result.game for result in results)}:
                run("DELETE FROM results WHERE game = ?", game)
            for result in results:
                run(f"INSERT INTO results VALUES ({','.join('?' * 16)})", *astuple(result))
            for key in unrated:
                run("DELETE FROM ratings WHERE ruleset = ? AND player = ?", *key)
            for row in rated:
                run(_SUMS, *row)

        self._database.write(work)

    def drop(self) -> None:
        """Every finished game joins the queue."""

        def work(transaction: Transaction) -> None:
            transaction.run(NEXT_REVISION)
            for table in ("results", "ratings"):
                transaction.run(f"DELETE FROM {table}")
            finished = "SELECT id FROM games WHERE status = 'finished' AND position > 0 ORDER BY changed, id"
            transaction.run(f"INSERT INTO unscored (game) {finished}")

        self._database.write(work)

    def _results(self, query: str, *values: object) -> list[Result]:
        return [Result(*row) for row in self._read(query, *values)]
