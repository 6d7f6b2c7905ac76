"""Writes that come by HTTP. Orders that arrive together are stored in one commit.

Each is first tried without its game's lock, so a dry run, a refused text or a fork, however long, keeps no other seat
and no bot waiting. Only one that was overtaken is done again under the lock.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from pbem.campaign import orders
from pbem.campaign.campaign import Campaign
from pbem.campaign.fair_queue import Share
from pbem.campaign.orders import Request
from pbem.campaign.receipts import Receipt
from pbem.campaign.visit import Actor, Visit, carry_out
from pbem.campaign.workers import Workers
from pbem.history.chain import DamagedHistory
from pbem.storage import Conflict
from pbem.storage.rows import Commit

T = TypeVar("T")


@dataclass
class _Attempt(Generic[T]):
    visit: Visit
    result: T
    commit: Commit | None
    again: Callable[[], T]
    error: BaseException | None = None
    is_stored: bool = False

    @property
    def stands(self) -> bool:
        """Once storing it was tried. Raises a failure that `carry_out` would not deal with."""
        if self.error and (self.is_stored or not isinstance(self.error, Conflict | DamagedHistory)):
            raise self.error
        return not self.error


def write(campaign: Campaign, actor: Actor, work: Callable[[Visit], T], game: str | None) -> T:
    """As `carry_out`."""
    _store(campaign, [attempt := _attempted(campaign, actor, work, game)])
    return attempt.result if attempt.stands else attempt.again()


def submit(campaign: Campaign, request: Request) -> Receipt:
    """As `orders.submit`."""
    return write(campaign, orders.sender_of(request), partial(orders.take, request), request.game)


class Tray:
    def __init__(self, campaign: Campaign, workers: Workers) -> None:
        self._campaign, self._workers = campaign, workers
        self._store = partial(_store, campaign) if campaign.store.shares_commits else None

    async def submit(self, share: Share, read: Callable[[], Request], answer: Callable[[Request, Receipt], T]) -> T:
        """`read` may block, and so may `answer` for a receipt with requests. Raises Busy only if nothing was done."""
        campaign, requests, answers = self._campaign, list[Request](), list[T]()

        def play() -> _Attempt[Receipt] | None:
            requests.append(request := read())
            attempt = _attempted(campaign, orders.sender_of(request), partial(orders.take, request), request.game)
            if self._store and not attempt.result.requests:
                return attempt
            _store(campaign, [attempt])
            answers.append(answer(request, attempt.result if attempt.stands else attempt.again()))
            return None

        if not (attempt := await self._workers.run(share, play, self._store)):
            return answers[0]
        if attempt.stands:
            return answer(requests[0], attempt.result)
        return await self._workers.run(share, lambda: answer(requests[0], attempt.again()))


def _attempted(campaign: Campaign, actor: Actor, work: Callable[[Visit], T], game: str | None) -> _Attempt[T]:
    visit = Visit(campaign, actor)
    return _Attempt(visit, work(visit), visit.sealed(), partial(carry_out, campaign, actor, work, game))


def _store(campaign: Campaign, batch: list[Any]) -> None:
    owed: list[_Attempt[object]] = [attempt for attempt in batch if attempt.commit]
    errors = campaign.store.commit_each([attempt.commit for attempt in owed if attempt.commit]) if owed else []
    for attempt, error in zip(owed, errors, strict=True):
        attempt.error = error
        try:
            if not error:
                attempt.visit.remember()
        except Exception as fault:
            attempt.error, attempt.is_stored = fault, True
