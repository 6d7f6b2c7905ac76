"""Writes that come by HTTP. Orders that arrive together are stored in one commit.

Each is first tried without its game's lock, so a dry run, a refused text or a fork, however long, keeps no other seat
and no bot waiting. Only one that was overtaken is done again under the lock.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from pbem.history.chain import DamagedHistory
from pbem.service.core import Service
from pbem.service.play.receipts import Receipt
from pbem.service.play.submit import Request, sender_of, take
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.committing import cache_games, prepare, transact
from pbem.service.transactions.fair_queue import Share
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.service.transactions.workers import Workers
from pbem.storage import Conflict
from pbem.storage.rows import Commit

T = TypeVar("T")


@dataclass
class _Attempt(Generic[T]):
    uow: UnitOfWork
    result: T
    commit: Commit | None
    again: Callable[[], T]
    error: BaseException | None = None
    is_stored: bool = False

    @property
    def stands(self) -> bool:
        """Once storing it was tried. Raises a failure that `transact` would not deal with."""
        if self.error and (self.is_stored or not isinstance(self.error, Conflict | DamagedHistory)):
            raise self.error
        return not self.error


def write(service: Service, actor: Actor, work: Callable[[UnitOfWork], T], game: str | None) -> T:
    """As `transact`."""
    _store(service, [attempt := _attempted(service, actor, work, game)])
    return attempt.result if attempt.stands else attempt.again()


def submit(service: Service, request: Request) -> Receipt:
    """As `play.submit`."""
    return write(service, sender_of(request), partial(take, request), request.game)


class Batcher:
    def __init__(self, service: Service, workers: Workers) -> None:
        self._service, self._workers = service, workers
        self._store = partial(_store, service) if service.store.database.shares_commits else None

    async def submit(self, share: Share, read: Callable[[], Request], answer: Callable[[Request, Receipt], T]) -> T:
        """`read` may block, and so may `answer` for a receipt with requests. Raises Busy only if nothing was done."""
        service, requests, answers = self._service, list[Request](), list[T]()

        def play() -> _Attempt[Receipt] | None:
            requests.append(request := read())
            attempt = _attempted(service, sender_of(request), partial(take, request), request.game)
            if self._store and not attempt.result.requests:
                return attempt
            _store(service, [attempt])
            answers.append(answer(request, attempt.result if attempt.stands else attempt.again()))
            return None

        if not (attempt := await self._workers.run(share, play, self._store)):
            return answers[0]
        if attempt.stands:
            return answer(requests[0], attempt.result)
        return await self._workers.run(share, lambda: answer(requests[0], attempt.again()))


def _attempted(service: Service, actor: Actor, work: Callable[[UnitOfWork], T], game: str | None) -> _Attempt[T]:
    uow = UnitOfWork(service, actor)
    return _Attempt(uow, work(uow), prepare(uow), partial(transact, service, actor, work, game))


def _store(service: Service, batch: list[Any]) -> None:
    owed: list[_Attempt[object]] = [attempt for attempt in batch if attempt.commit]
    errors = service.store.commit_each([attempt.commit for attempt in owed if attempt.commit]) if owed else []
    for attempt, error in zip(owed, errors, strict=True):
        attempt.error = error
        try:
            if not error:
                cache_games(attempt.uow)
        except Exception as fault:
            attempt.error, attempt.is_stored = fault, True
