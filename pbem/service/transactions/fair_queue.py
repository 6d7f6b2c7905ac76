"""Which waiting job runs next, and which are refused, so that no caller and no game holds up another.

A job cannot be interrupted, and its cost is known only once it has run. The interpreter takes turns among those that
run, so fairness comes from capping how many may: a flood gets a thread or two, and everyone else starts at once.
The queue is not thread-safe.
"""

import math
from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

# A job is costly if its input is larger, or if its caller's last ones of that kind took more seconds of CPU.
LARGE_BYTES, COSTLY_SECONDS = 2000, 0.05
# A repeat is a job whose caller has one of that kind in hand already, at the same game. So many may always wait, at
# games and away from them; more may only while they would all be done within the time.
REPEATS, REPEATS_ELSEWHERE, BACKLOG_SECONDS = 12, 64, 3.0
MOST_WAITING = 500
# A job that has had the interpreter this long shows what those behind it will cost.
SLOW_SECONDS = 0.5
# Only so that, of callers who are otherwise equal, the one with less input goes first.
_SECONDS_A_BYTE = 1e-5

# How many jobs may run at once.
CAPS = {
    "of a caller": 3,
    "of a caller at a game": 2,
    "of a caller and a kind": 2,
    "beyond their callers' first": 4,
    "of a kind": 6,
    "costly": 3,
    "costly, at a game": 2,
    "costly, of a caller": 1,
    "of strangers": 3,
    "of a stranger": 2,
}
_Slot = tuple[str, Hashable]


class Share(NamedTuple):
    """Whom a job counts against."""

    caller: Hashable
    # Only one that the caller is admitted to.
    game: str
    # Jobs of one kind are taken to cost alike.
    kind: str
    size: int = 0
    # Strangers have threads of their own, and take nobody else's.
    is_stranger: bool = False
    may_be_refused: bool = True


class _Key(NamedTuple):
    caller: Hashable
    kind: str
    is_large: bool


class Busy(Exception):
    """Nothing was done."""

    def __init__(self, reason: str, seconds: int) -> None:
        super().__init__(f"{reason} Nothing was done; try again in {seconds} s.")
        self.seconds = seconds


@dataclass(eq=False)
class _Flow(Generic[T]):
    """One caller's jobs of one kind. It is forgotten with the last of them."""

    key: _Key
    share: Share
    # The lowest goes first, and each job adds its cost: start-time fair queueing.
    turn: float
    cost: float = 0.0
    count: int = 0
    waiting: dict[str, deque[T]] = field(default_factory=dict)
    # By game, since a flow's jobs at one game follow one another.
    started: dict[str, "Started[T]"] = field(default_factory=dict)


@dataclass(eq=False)
class Started(Generic[T]):
    job: T
    flow: _Flow[T]
    game: str
    at: float
    # Empty once it has run.
    slots: list[_Slot]


class FairQueue(Generic[T]):
    def __init__(self) -> None:
        self._flows: dict[_Key, _Flow[T]] = {}
        # The flows with jobs that wait, in the order they came.
        self._waiting: dict[_Flow[T], None] = {}
        self._counts: dict[_Slot, int] = {}
        self._turn, self._running = 0.0, 0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, share: Share, job: T, now: float) -> list[tuple[T, Busy]]:
        """Returns the jobs that are now refused. They are all this caller's, and this one need not be among them."""
        if not (flow := self._flows.get(key := _Key(share.caller, share.kind, share.size > LARGE_BYTES))):
            flow = self._flows[key] = _Flow(key, share, self._turn + share.size * _SECONDS_A_BYTE)
        (jobs := flow.waiting.setdefault(share.game, deque())).append(job)
        self._waiting[flow] = None
        is_over = self._count_waiting(flow, 1) > MOST_WAITING
        # Only a repeat makes the backlog longer.
        is_repeat = len(jobs) > 1 or share.game in flow.started
        refused = list(self._beyond_the_backlog(flow, now)) if is_repeat else []
        if is_over and not refused:
            own = (each for each in self._waiting if each.key.caller == share.caller and each.share.may_be_refused)
            busy = Busy(f"You have {MOST_WAITING} requests waiting already.", 1)
            return [(self._drop_newest(max(own, key=attrgetter("count"))), busy)]
        return refused

    def refuse(self, now: float) -> list[tuple[T, Busy]]:
        """The jobs that were let in before it was known how long they would wait."""
        long = [flow for flow in self._waiting if flow.count > REPEATS]
        return [each for flow in long for each in self._beyond_the_backlog(flow, now)]

    def take(self, now: float) -> Started[T] | None:
        """Call `ran` when the job has run, and `release` when the next at its game may follow it."""
        for flow in sorted(self._waiting, key=attrgetter("turn")):
            is_costly = not flow.share.is_stranger and (flow.key.is_large or flow.cost > COSTLY_SECONDS)
            if not self._are_free(slots := self._slots(flow, is_costly)):
                continue
            for game in flow.waiting:
                if game not in flow.started and self._are_free(more := _slots_at(game, flow.share, is_costly)):
                    return self._start(flow, game, slots + more, now)
        return None

    def ran(self, started: Started[T], seconds: float) -> None:
        for slot in started.slots:
            self._count(slot, -1)
        flow, started.slots = started.flow, []
        flow.turn = max(flow.turn, self._turn) + seconds
        flow.cost = (3 * flow.cost + seconds) / 4 if flow.cost else seconds
        self._running -= 1

    def release(self, started: Started[T]) -> None:
        del started.flow.started[started.game]
        self._tidy(started.flow, started.game)

    def _slots(self, flow: _Flow[T], is_costly: bool) -> list[_Slot]:
        caller = flow.share.caller
        slots: list[_Slot] = [("of a caller", caller), ("of a caller and a kind", flow)]
        if flow.share.is_stranger:
            return [("of a stranger", caller), ("of strangers", None)]
        if slots[0] in self._counts:
            slots.append(("beyond their callers' first", None))
        if is_costly:
            slots += [("costly", None), ("costly, of a caller", caller)]
        return [*slots, ("of a kind", (flow.key.kind, flow.key.is_large))]

    def _are_free(self, slots: list[_Slot]) -> bool:
        return all(self._counts.get(slot, 0) < CAPS[slot[0]] for slot in slots)

    def _count(self, slot: _Slot, change: int) -> int:
        if count := self._counts.pop(slot, 0) + change:
            self._counts[slot] = count
        return count

    def _count_waiting(self, flow: _Flow[T], change: int) -> int:
        """Returns how many its caller has."""
        flow.count += change
        return self._count(("waiting", flow.share.caller), change) if flow.share.may_be_refused else 0

    def _start(self, flow: _Flow[T], game: str, slots: list[_Slot], now: float) -> Started[T]:
        # To the back, so that the caller's games take turns.
        jobs = flow.waiting[game] = flow.waiting.pop(game)
        started = flow.started[game] = Started(jobs.popleft(), flow, game, now, slots)
        for slot in slots:
            self._count(slot, 1)
        self._count_waiting(flow, -1)
        self._turn, self._running = max(self._turn, flow.turn), self._running + 1
        self._tidy(flow, game)
        return started

    def _beyond_the_backlog(self, flow: _Flow[T], now: float) -> Iterator[tuple[T, Busy]]:
        allowed = REPEATS if flow.share.game else REPEATS_ELSEWHERE
        if flow.count <= allowed or not flow.share.may_be_refused:
            return
        # Divided, so that nobody is refused because others slow them down.
        longest = max(((now - job.at) / self._running for job in flow.started.values() if job.slots), default=0)
        cost = max(flow.cost, longest if longest > SLOW_SECONDS else 0)
        repeats = flow.count - len(flow.waiting.keys() - flow.started.keys())
        while repeats > allowed and repeats * cost > BACKLOG_SECONDS:
            reason = f"You have {repeats - 1} slow requests like this one waiting already."
            yield self._drop_newest(flow), Busy(reason, min(math.ceil(cost), 60))
            repeats -= 1

    def _drop_newest(self, flow: _Flow[T]) -> T:
        """At the game where the flow has most in hand."""
        game = max(reversed(flow.waiting), key=lambda game: len(flow.waiting[game]) + (game in flow.started))
        job = flow.waiting[game].pop()
        self._count_waiting(flow, -1)
        self._tidy(flow, game)
        return job

    def _tidy(self, flow: _Flow[T], game: str) -> None:
        if not flow.waiting.get(game):
            flow.waiting.pop(game, None)
        if not flow.waiting:
            self._waiting.pop(flow, None)
            if not flow.started:
                del self._flows[flow.key]


def _slots_at(game: str, share: Share, is_costly: bool) -> list[_Slot]:
    own: _Slot = ("of a caller at a game", (share.caller, game))
    return [] if not game else [own, ("costly, at a game", game)] if is_costly else [own]
