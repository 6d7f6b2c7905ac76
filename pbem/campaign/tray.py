"""Orders that arrive together are played by one thread and stored in one commit.

A thread for each would spend more on taking turns at the interpreter than on the moves. Whenever that thread is slow
over one of them, another takes over the rest, those that only wait to be stored included.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from pbem.campaign import orders
from pbem.campaign.campaign import Campaign
from pbem.campaign.orders import Request
from pbem.campaign.receipts import Receipt
from pbem.campaign.visit import Visit
from pbem.storage import Conflict
from pbem.storage.rows import Commit

# Seconds without progress before another thread is called.
PATIENCE = 0.005
# So that the first of a crowd are answered while the others are played.
MOST_IN_A_COMMIT = 25


@dataclass
class _Job:
    read: Callable[[], Request]
    done: asyncio.Future[None]
    request: Request | None = None
    played: tuple[Visit, Receipt, Commit | None] | None = None
    error: BaseException | None = None


class Tray:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._waiting, self._played = deque[_Job](), deque[_Job]()
        self._threads = self._progress = 0
        self._watch: asyncio.TimerHandle | None = None
        # The games with orders in the tray.
        self._games: set[str] = set()

    async def submit(self, game: str, read: Callable[[], Request]) -> tuple[Request, Receipt]:
        """As `orders.submit`. `read` may block, so it is called off the event loop."""
        request = None
        # A game's further orders wait at its lock, so that they are not all played for one to be stored.
        if self._campaign.store.shares_commits and game not in self._games:
            self._games.add(game)
            try:
                self._waiting.append(job := _Job(read, asyncio.get_running_loop().create_future()))
                if not self._threads:
                    self._call_a_thread()
                await job.done
            finally:
                self._games.remove(game)
            if job.error and not isinstance(job.error, Conflict):
                raise job.error
            if (request := job.request) and job.played and not job.error:
                return request, job.played[1]

        def alone() -> tuple[Request, Receipt]:
            return (own := request or read()), orders.submit(self._campaign, own)

        return await asyncio.to_thread(alone)

    def _call_a_thread(self) -> None:
        loop = asyncio.get_running_loop()
        self._threads += 1
        loop.run_in_executor(None, self._work, loop).add_done_callback(self._leave)
        self._watch = self._watch or loop.call_later(PATIENCE, self._look, self._progress)

    def _leave(self, work: asyncio.Future[None]) -> None:
        self._threads -= 1
        if self._waiting and not self._threads:
            self._call_a_thread()

    def _look(self, progress: int) -> None:
        self._watch = None
        if progress == self._progress and (self._waiting or self._played):
            self._call_a_thread()
        elif self._threads:
            self._watch = asyncio.get_running_loop().call_later(PATIENCE, self._look, self._progress)

    def _work(self, loop: asyncio.AbstractEventLoop) -> None:
        while self._waiting or self._played:
            while len(self._played) < MOST_IN_A_COMMIT and (job := _first(self._waiting)):
                self._progress += 1
                self._play(job)
                self._played.append(job)
            jobs = list(iter(lambda: _first(self._played), None))
            self._store(jobs)
            loop.call_soon_threadsafe(_answer, jobs)

    def _play(self, job: _Job) -> None:
        try:
            job.request = job.read()
            visit = Visit(self._campaign, orders.sender_of(job.request))
            job.played = visit, orders.take(job.request, visit), visit.sealed()
        except Exception as error:
            job.error = error

    def _store(self, jobs: list[_Job]) -> None:
        owed = [(job, job.played[0], job.played[2]) for job in jobs if job.played and job.played[2]]
        errors = self._campaign.store.commit_each([commit for _, _, commit in owed]) if owed else []
        for (job, visit, _), error in zip(owed, errors, strict=True):
            job.error = error
            try:
                if not error:
                    visit.remember()
            except Exception as fault:
                job.error = fault


def _first(jobs: deque[_Job]) -> _Job | None:
    with suppress(IndexError):
        return jobs.popleft()
    return None


def _answer(jobs: list[_Job]) -> None:
    for job in jobs:
        if not job.done.done():
            job.done.set_result(None)
