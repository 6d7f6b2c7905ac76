"""Read the ratings of a ruleset, and a player's record."""

from datetime import UTC, datetime

from pbem.engine.records import Count, Shape
from pbem.history.events import GameId, Moment
from pbem.history.formats import format_of
from pbem.service import paging
from pbem.service.club import scoring
from pbem.service.core import Service
from pbem.service.errors import Denied, Missing
from pbem.service.transactions.permissions import require_member
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage.club_rows import Outcome, RatingRow, Result

ERASED = "A former player"
SETTLED_AFTER = 5
RECENT_GAMES = 10


class Rating(Shape, frozen=True):
    """`player` is the id of their record. A rating is `provisional` for its first few games."""

    rank: Count
    player: str
    name: str
    rating: int
    games: Count
    provisional: bool


class Ratings(Shape, frozen=True):
    """Best first. Pass `next` as `after` for the following page."""

    ruleset: str
    ratings: list[Rating]
    next: str | None


class RatedGame(Shape, frozen=True):
    """`rating` is as the game left it."""

    id: GameId
    ended: Moment
    opponents: list[str]
    outcome: Outcome
    place: Count
    rating: int
    change: int


class RulesetRecord(Shape, frozen=True):
    """Of rated games alone. `late_turns` include the `missed_turns`, and `recent` has the latest game first."""

    ruleset: str
    rating: int
    provisional: bool
    games: Count
    wins: Count
    draws: Count
    losses: Count
    turns: Count
    hours_a_turn: float | None
    late_turns: Count
    missed_turns: Count
    recent: list[RatedGame]


class PlayerRecord(Shape, frozen=True):
    """`name` is the one that they played their last rated game under."""

    player: str
    name: str
    rulesets: list[RulesetRecord]


def table(uow: UnitOfWork, ruleset: str, after: str | None = None, size: int = paging.SHORT_PAGE) -> Ratings:
    require_member(uow)
    stored, start = uow.service.store.results, paging.start_of(after)
    ruleset = format_of(ruleset).ruleset.id
    scoring.freshen(uow.service)
    rows = stored.ratings(ruleset, start, size + 1)
    before, higher = stored.count_ahead(ruleset, rows[0].rating, rows[0].id) if after and rows else (0, 0)
    # The first rows may be level with the last of the page before.
    ranks = {row.rating: higher + 1 for row in rows[:1]}
    for place, row in enumerate(rows, before + 1):
        ranks.setdefault(row.rating, place)
    ratings = [
        Rating(ranks[row.rating], row.id, row.name, row.rating, row.games, row.games < SETTLED_AFTER)
        for row in rows[:size]
    ]
    return Ratings(ruleset, ratings, paging.cursor(ratings[-1].rating, ratings[-1].player) if rows[size:] else None)


def record(uow: UnitOfWork, id: str = "me") -> PlayerRecord:
    """Anyone may read their own."""
    service = uow.service
    if id != "me":
        require_member(uow)
    elif uow.actor.operator and not uow.actor.email:
        raise Missing("no_such_player", "The operator's token is no player's. Give a player's id from the ratings.")
    person = uow.person(uow.email) if id == "me" else service.directory.person_with_id(id)
    scoring.freshen(service)
    rows = service.store.results.ratings_of(person.email) if person else []
    if not person or not (rows or person.email == uow.actor.email):
        raise Missing("no_such_player", f'There is no rated player "{id[:40]}".')
    records = [_in_ruleset(service, row) for row in rows]
    ended = [record.recent[0].ended.timestamp() if record.recent else 0 for record in records]
    return PlayerRecord(person.id, rows[ended.index(max(ended))].name if rows else "", records)


def id_of(uow: UnitOfWork, typed: str) -> str:
    """From a player's id, or a name that only one rated player has."""
    require_member(uow)
    if uow.service.directory.person_with_id(typed.lower()):
        return typed.lower()
    scoring.freshen(uow.service)
    if len(found := uow.service.store.results.ids_of(typed, 2)) > 1:
        raise Denied("which_player", f'Several players are called "{typed[:40]}". The ratings give each one\'s id.')
    return found[0] if found else typed


def _in_ruleset(service: Service, row: RatingRow) -> RulesetRecord:
    stored = service.store.results
    results = stored.rated_before(row.ruleset, row.player, paging.start_of(None), RECENT_GAMES + 1)

    def shown(result: Result, before: Result | None) -> RatedGame:
        others = [other.name or ERASED for other in stored.of_game(result.game) if other.seat != result.seat]
        ended, rating = datetime.fromtimestamp(result.ended, UTC), scoring.rating_after(result)
        change = rating - scoring.rating_after(before)
        return RatedGame(result.game, ended, others, result.outcome, result.place, rating, change)

    return RulesetRecord(
        row.ruleset,
        row.rating,
        row.games < SETTLED_AFTER,
        row.games,
        row.wins,
        row.draws,
        row.games - row.wins - row.draws,
        row.turns,
        round(row.hours / row.turns, 1) if row.turns else None,
        row.late,
        row.missed,
        list(map(shown, results[:RECENT_GAMES], [*results[1:], None])),
    )
