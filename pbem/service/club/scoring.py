"""Keep the results and ratings in step with the games.

The commit that ends a game, or rewinds its end, puts it in a queue. Taking it off and storing what follows from it is
one transaction. Games are always rated in the order in which they ended, so a rebuild gives the same figures.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from pbem.service.club import results
from pbem.service.core import Service
from pbem.service.transactions.unit_of_work import enrolled
from pbem.storage import Conflict, StorageError
from pbem.storage.club_rows import Result, is_erased
from pbem.storage.rows import Alert, Commit

log = logging.getLogger(__name__)

FIRST_RATING = 1500
_POINTS_FOR_A_UNIT = 40
_FIRST_MU = 25.0
_BATCH = 20


@cache
def _model() -> Any:
    # Imported here, since most commands rate nothing.
    from openskill.models import BradleyTerryFull

    return BradleyTerryFull(mu=_FIRST_MU)


def rating_after(result: Result | None) -> int:
    return round(FIRST_RATING + _POINTS_FOR_A_UNIT * (result.mu - _FIRST_MU)) if result else FIRST_RATING


def catch_up(service: Service, patience: float = -1) -> bool:
    """Take in some of the queue, and say whether there was any that nobody else had in hand."""
    if not (service.store.results.unscored(1) and (lock := service.lock("scoring")).acquire(timeout=patience)):
        return False
    try:
        with service.store.claim("scoring") as is_mine, suppress(Conflict):
            if is_mine:
                _score(service)
        return is_mine
    finally:
        lock.release()


def freshen(service: Service) -> None:
    """Before reading, since whoever has just finished a game looks for it. A rebuild is not waited for."""
    if 0 < len(service.store.results.unscored(_BATCH + 1)) <= _BATCH:
        catch_up(service, patience=1)


def rebuild(service: Service) -> None:
    service.store.results.drop()
    while catch_up(service):
        pass


def _score(service: Service) -> None:
    table = service.store.results
    revision, queue = table.revision(), table.unscored(_BATCH)
    old = {id: table.of_game(id) for id in queue.values()}
    new = {id: _results_of(service, id, had) for id, had in old.items()}
    touched: defaultdict[str, list[Result]] = defaultdict(list)
    for result in (result for game in (*old.values(), *new.values()) for result in game if result.is_rated):
        touched[result.ruleset].append(result)
    unrated, rated = list[tuple[str, str]](), list[tuple[str, str, str, str, int]]()
    for ruleset, changed in touched.items():
        for player, last in _rate_again(service, ruleset, changed, new).items():
            unrated.append((ruleset, player))
            if last and not is_erased(player):
                # Someone who has just been erased must not be enrolled again.
                if not service.directory.person(player) and table.revision() != revision:
                    return
                rated.append((ruleset, player, enrolled(service, player).id, last.name, rating_after(last)))
    table.store(revision, queue, [result for game in new.values() for result in game], unrated, rated)


def _results_of(service: Service, id: str, had: list[Result]) -> list[Result]:
    """One damaged game must not hold up the others."""
    try:
        return results.of(service, id)
    except StorageError:
        raise
    except Exception as error:
        log.exception("Game %s could not be scored.", id)
        text = f'It failed with {type(error).__name__}. The log has more. Once that is put right, run "pbem rebuild".'
        service.store.commit(Commit(alerts=[Alert(f"The result of game {id} could not be counted", text)]))
        return had


def _rate_again(
    service: Service, ruleset: str, changed: Sequence[Result], new: dict[str, list[Result]]
) -> dict[str, Result | None]:
    """Rate the changed games, and each later one that they bear on, into `new`. Returns its players' last results."""
    table, start = service.store.results, min(result.order for result in changed)
    kept = (result for result in table.rated_from(ruleset, start) if result.game not in new)
    fresh = (result for game in new.values() for result in game if result.is_rated and result.ruleset == ruleset)
    latest: dict[str, Result | None] = {}

    def latest_of(player: str) -> Result | None:
        if player not in latest:
            latest[player] = next(iter(table.rated_before(ruleset, player, start, 1)), None)
        return latest[player]

    affected = {result.player for result in changed}
    for game in _by_game([*kept, *fresh]):
        if not affected.isdisjoint(players := [result.player for result in game]):
            affected.update(players)
            game = new[game[0].game] = _rated(game, [*map(latest_of, players)])
        latest.update(zip(players, game, strict=True))
    return {player: latest_of(player) for player in affected}


def _by_game(rows: Iterable[Result]) -> Iterable[list[Result]]:
    games: defaultdict[str, list[Result]] = defaultdict(list)
    for result in sorted(rows, key=lambda result: (result.order, result.seat)):
        games[result.game].append(result)
    return games.values()


def _rated(game: Sequence[Result], before: Sequence[Result | None]) -> list[Result]:
    model = _model()
    teams = [[model.rating(last.mu, last.sigma) if last else model.rating()] for last in before]
    after = model.rate(teams, ranks=[result.place for result in game])
    return [replace(result, mu=now.mu, sigma=now.sigma) for result, [now] in zip(game, after, strict=True)]
