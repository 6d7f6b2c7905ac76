"""Orders that come by HTTP. Those that arrive together are stored in one commit.

They are first played without their game's lock, so a dry run or a refused text, however long, keeps no other seat
waiting. Only orders that were overtaken are played again under it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pbem.campaign import orders
from pbem.campaign.campaign import Campaign
from pbem.campaign.fair_queue import Share
from pbem.campaign.orders import Request
from pbem.campaign.receipts import Receipt
from pbem.campaign.visit import Visit
from pbem.campaign.workers import Workers
from pbem.history.chain import DamagedHistory
from pbem.storage import Conflict
from pbem.storage.rows import Commit

T = TypeVar("T")


@dataclass
class _Played:
    request: Request
    visit: Visit
    receipt: Receipt
    commit: Commit | None
    error: BaseException | None = None

    @property
    def was_overtaken(self) -> bool:
        """Or met damage, which the usual way of storing deals with. Raises any other failure."""
        if self.error and not isinstance(self.error, Conflict | DamagedHistory):
            raise self.error
        return bool(self.error)


def submit(campaign: Campaign, request: Request) -> Receipt:
    """As `orders.submit`."""
    return _stored(campaign, _play(campaign, request))


class Tray:
    def __init__(self, campaign: Campaign, workers: Workers) -> None:
        self._campaign, self._workers = campaign, workers

    async def submit(self, share: Share, read: Callable[[], Request], answer: Callable[[Request, Receipt], T]) -> T:
        """`read` may block, and so may `answer` for a receipt with requests. Raises Busy only if nothing was done."""
        campaign, answers = self._campaign, list[T]()

        def play() -> _Played | None:
            played = _play(campaign, read())
            if campaign.store.shares_commits and not played.receipt.requests:
                return played
            answers.append(answer(played.request, _stored(campaign, played)))
            return None

        if not (played := await self._workers.run(share, play, self._store if campaign.store.shares_commits else None)):
            return answers[0]
        request = played.request
        if played.was_overtaken:
            return await self._workers.run(share, lambda: answer(request, orders.submit(campaign, request)))
        return answer(request, played.receipt)

    def _store(self, batch: list[Any]) -> None:
        _store(self._campaign, batch)


def _play(campaign: Campaign, request: Request) -> _Played:
    visit = Visit(campaign, orders.sender_of(request))
    return _Played(request, visit, orders.take(request, visit), visit.sealed())


def _stored(campaign: Campaign, played: _Played) -> Receipt:
    _store(campaign, [played])
    return orders.submit(campaign, played.request) if played.was_overtaken else played.receipt


def _store(campaign: Campaign, batch: list[_Played]) -> None:
    owed = [(played, played.commit) for played in batch if played.commit]
    errors = campaign.store.commit_each([commit for _, commit in owed]) if owed else []
    for (played, _), error in zip(owed, errors, strict=True):
        played.error = error
        try:
            if not error:
                played.visit.remember()
        except Exception as fault:
            played.error = fault
