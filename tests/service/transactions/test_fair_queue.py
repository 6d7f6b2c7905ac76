"""The order in which jobs run, and which are refused. The tests say what time it is."""

from random import Random

import pytest

from pbem.service.transactions import fair_queue
from pbem.service.transactions.fair_queue import LARGE_BYTES, MOST_WAITING, REPEATS, FairQueue, Share

LARGE = LARGE_BYTES + 1


def add(queue, *shares, now=0):
    """Each job is its share. Returns those that were refused."""
    return [job for share in shares for job, _ in queue.add(share, share, now)]


def start_all(queue):
    return list(iter(lambda: queue.take(0), None))


def finish(queue, started, seconds):
    queue.ran(started, seconds)
    queue.release(started)


FLOODS = {
    "at one game": ([Share("eve", "g", "orders", LARGE)] * 24, 1),
    "of every kind": ([Share("eve", "g", kind) for kind in range(24)], 2),
    "over many games": ([Share("eve", game, "audit") for game in range(1, 25)], 2),
    "over many games and kinds": ([Share("eve", n, n) for n in range(1, 25)], 3),
    "of many seats at one game": ([Share(seat, "g", "orders", LARGE) for seat in range(24)], 2),
    "of many callers": ([Share(n, n, "audit") for n in range(1, 25)], 6),
    "of many callers with long texts": ([Share(n, n, "orders", LARGE) for n in range(1, 25)], 3),
    "of strangers": ([Share(n, "", "orders", LARGE, is_stranger=True) for n in range(24)], 3),
}


@pytest.mark.parametrize("name", FLOODS)
def test_a_flood_gets_few_threads_and_others_start_at_once(name):
    queue, (flood, threads) = FairQueue(), FLOODS[name]
    add(queue, *flood)
    assert len(start_all(queue)) == threads
    others = [Share("ben", "g", "orders"), Share("cy", "h", "view")]
    add(queue, *others)
    assert [started.job for started in start_all(queue)] == others


def test_the_opponents_long_text_runs_beside_the_flooders():
    queue = FairQueue()
    add(queue, *[Share("eve", game, kind, LARGE) for game in "ghi" for kind in ("orders", "check")])
    start_all(queue)
    add(queue, own := Share("ben", "g", "orders", LARGE))
    assert [started.job for started in start_all(queue)] == [own]


def test_callers_who_compete_for_a_thread_get_equal_time(monkeypatch):
    monkeypatch.setitem(fair_queue.CAPS, "of a kind", 1)
    queue, costs, spent = FairQueue(), {"eve": 4, "bot": 0.1}, {"eve": 0, "bot": 0}
    add(queue, *[Share(caller, game, "hint") for caller in costs for game in range(1, 300)])
    for _ in range(200):
        started = queue.take(0)
        spent[started.job.caller] += costs[started.job.caller]
        finish(queue, started, costs[started.job.caller])
    assert abs(spent["eve"] - spent["bot"]) <= 4


def test_repeats_are_refused_as_soon_as_the_first_proves_slow_and_at_the_flooded_game():
    queue, flood = FairQueue(), Share("eve", "g", "orders")
    assert add(queue, *[flood] * 30, *[double_click := Share("eve", "h", "orders")] * 2) == []
    start_all(queue)
    assert queue.refuse(0.1) == []
    assert [job for job, _ in queue.refuse(2)] == [flood] * (30 - REPEATS)
    assert add(queue, flood, now=2) == [flood]
    assert add(queue, double_click, now=2) == [flood]


def test_nobody_is_refused_for_being_slowed_down_by_others():
    queue = FairQueue()
    add(queue, *[Share(n, n, n) for n in range(1, 10)], *[Share("ben", "g", "view")] * 50)
    start_all(queue)
    assert queue.refuse(2) == []


@pytest.mark.parametrize(
    ("shares", "seconds"),
    [
        ([Share("ada", "g", "orders", LARGE)] * 10, 60),
        ([Share("bot", game, "orders", LARGE) for game in range(1, 201)], 60),
        ([Share("operator", "", "new game")] * 50, 60),
        ([Share("ada", "g", "view")] * 200, 0.01),
        ([Share("ada", "g", "poll", may_be_refused=False)] * 2 * MOST_WAITING, 60),
    ],
)
def test_ordinary_use_is_never_refused(shares, seconds):
    queue, done = FairQueue(), 0
    assert add(queue, *shares) == []
    while started := queue.take(0):
        assert queue.refuse(seconds) == []
        finish(queue, started, seconds)
        done += 1
    assert done == len(shares)


def test_past_the_most_that_may_wait_a_callers_longest_queue_gives_way():
    queue, flood = FairQueue(), Share("eve", "g", "view")
    assert add(queue, *[flood] * MOST_WAITING, Share("ben", "g", "view")) == []
    assert add(queue, flood, Share("eve", "h", "orders")) == [flood, flood]


@pytest.mark.parametrize("seed", range(20))
def test_every_job_runs_or_is_refused_once_and_nothing_is_kept(seed, monkeypatch):
    monkeypatch.setattr(fair_queue, "MOST_WAITING", 60)
    queue, random, running, ended = FairQueue(), Random(seed), [], []
    for job in range(2000):
        kind = random.choice(["orders", "view", "poll"])
        game, size = random.choice(["", "g", "h"]), random.choice([0, LARGE])
        share = Share(random.randrange(3), game, kind, size, may_be_refused=kind != "poll")
        ended += [refused for refused, _ in (*queue.add(share, job, job / 100), *queue.refuse(job / 100))]
        running += start_all(queue)
        if random.random() < 0.5:
            finish(queue, started := running.pop(random.randrange(len(running))), random.choice([0.001, 1]))
            ended.append(started.job)
    while running := running + start_all(queue):
        finish(queue, started := running.pop(), 0.001)
        ended.append(started.job)
    assert sorted(ended) == list(range(2000))
    # It keeps nothing of those whom it has served.
    assert not any(isinstance(kept, dict) and kept for kept in vars(queue).values())
