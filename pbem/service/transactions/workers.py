"""The threads that do callers' work, in the fair queue's order. Work that waits holds none of them.

They are apart from the event loop's own, which are left to the service's background work. Jobs that are finished in
batches share one thread, since a thread for each would spend more on taking turns at the interpreter than on the jobs.
Whenever it is slow over one of them, another takes over the rest, those that only wait to be finished included.
"""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from pbem.service.transactions.fair_queue import Busy, FairQueue, Share, Started

T = TypeVar("T")

THREADS = 24
# Seconds without progress before another thread is called.
PATIENCE = 0.005
# Seconds between looks for jobs to refuse, while none is to be finished in a batch.
_IDLE_LOOK = 0.1
# So that the first of a crowd are answered while the others run.
MOST_IN_A_BATCH = 25


@dataclass
class _Job:
    work: Callable[[], Any]
    finish: Callable[[list[Any]], None] | None
    done: asyncio.Future[Any]
    result: Any = None
    error: BaseException | None = None


class _Stopwatch:
    """One thread's CPU time, to within 10 ms. Asking the system after each quick job slows a busy machine's moves."""

    def __init__(self) -> None:
        self._began = self._read_at = self._cpu = float("-inf")

    def start(self) -> None:
        self._began = time.monotonic()
        if self._began > self._read_at + 2 * PATIENCE:
            self._read_at, self._cpu = self._began, time.thread_time()

    def stop(self) -> float:
        seconds = time.monotonic() - self._began
        return seconds if seconds < PATIENCE else min(seconds, time.thread_time() - self._cpu)


class Workers:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(THREADS, "worker")
        self._watch: asyncio.TimerHandle | None = None
        # How many jobs in hand are to be finished in batches.
        self._batched = 0
        # For all that follows.
        self._lock = threading.Lock()
        self._queue, self._batch = FairQueue[_Job](), list[Started[_Job]]()
        self.threads = self._progress = 0
        self._is_closed = False

    async def run(self, share: Share, work: Callable[[], T], finish: Callable[[list[T]], None] | None = None) -> T:
        """Raises Busy, and then `work` is never called. A result other than None goes to `finish`, in a batch."""
        loop = asyncio.get_running_loop()
        job = _Job(work, finish, loop.create_future())
        if finish and not self._batched and self._watch:
            self._watch.cancel()
            self._watch = None
        self._batched += bool(finish)
        with self._lock:
            refused = self._queue.add(share, job, time.monotonic())
            if not (finish and self.threads):
                self._call_a_thread(loop)
            self._keep_watch(loop)
        _refuse(refused)
        try:
            result: T = await job.done
            return result
        finally:
            self._batched -= bool(finish)
            # Its thread has taken the next job, but its end may have made room for two.
            if not finish and self._queue:
                with self._lock:
                    self._call_a_thread(loop)

    async def close(self) -> None:
        """Waits for what has started, and starts nothing more."""
        self._is_closed = True
        await asyncio.to_thread(self._pool.shutdown)

    def _take(self) -> Started[_Job] | None:
        started = None if self._is_closed else self._queue.take(time.monotonic())
        self._progress += bool(started)
        return started

    def _call_a_thread(self, loop: asyncio.AbstractEventLoop) -> None:
        if self.threads < THREADS and not self._is_closed and ((started := self._take()) or self._batch):
            self.threads += 1
            self._pool.submit(self._work, loop, started)

    def _keep_watch(self, loop: asyncio.AbstractEventLoop) -> None:
        if not self._watch and (self._queue or self._batch) and not self._is_closed:
            self._watch = loop.call_later(PATIENCE if self._batched else _IDLE_LOOK, self._look, loop, self._progress)

    def _look(self, loop: asyncio.AbstractEventLoop, progress: int) -> None:
        with self._lock:
            self._watch, refused = None, self._queue.refuse(time.monotonic())
            if progress == self._progress:
                self._call_a_thread(loop)
            self._keep_watch(loop)
        _refuse(refused)

    def _work(self, loop: asyncio.AbstractEventLoop, started: Started[_Job] | None) -> None:
        stopwatch = _Stopwatch()
        while True:
            if started:
                self._run(loop, started, stopwatch)
            with self._lock:
                started, batch = self._take() if len(self._batch) < MOST_IN_A_BATCH else None, []
                if not (started and started.job.finish):
                    batch, self._batch = self._batch, []
                if not (started or batch):
                    self.threads -= 1
                    return
            if batch:
                _finish([each.job for each in batch])
                self._release(loop, batch)

    def _run(self, loop: asyncio.AbstractEventLoop, started: Started[_Job], stopwatch: _Stopwatch) -> None:
        job = started.job
        stopwatch.start()
        try:
            job.result = None if job.done.cancelled() else job.work()
        except BaseException as error:
            job.error = error
        seconds = stopwatch.stop()
        with self._lock:
            self._queue.ran(started, seconds)
            if job.finish and job.result is not None:
                self._batch.append(started)
                return
        self._release(loop, [started])

    def _release(self, loop: asyncio.AbstractEventLoop, jobs: list[Started[_Job]]) -> None:
        with self._lock:
            for started in jobs:
                self._queue.release(started)
        loop.call_soon_threadsafe(_answer, [started.job for started in jobs])


def _finish(batch: list[_Job]) -> None:
    kinds = defaultdict[Any, list[_Job]](list)
    for job in batch:
        kinds[job.finish].append(job)
    for finish, jobs in kinds.items():
        try:
            finish([job.result for job in jobs])
        except BaseException as error:
            for job in jobs:
                job.error = error


def _refuse(refused: list[tuple[_Job, Busy]]) -> None:
    for job, busy in refused:
        job.error = busy
    _answer([job for job, _ in refused])


def _answer(jobs: list[_Job]) -> None:
    for job in jobs:
        if not job.done.done():
            job.done.set_exception(job.error) if job.error else job.done.set_result(job.result)
