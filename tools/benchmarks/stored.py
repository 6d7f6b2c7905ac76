"""Benchmarks of loading and of size, in this process, on SQLite files."""

import asyncio
import io
import json
import re
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.history.game import replay as replayed
from pbem.service.core import Service
from pbem.service.scheduling import sweep
from pbem.storage.rows import Commit, GameRow
from tests.support.matches import SHIPPED, played
from tests.support.system import DAY, System
from tools.benchmarks import live, tally


def cpu(work, runs=3):
    """The least of several runs, in CPU seconds."""

    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(runs))


@contextmanager
def fresh_service():
    tally.install()
    with tempfile.TemporaryDirectory() as folder:
        system = System(Path(folder))
        with closing(system.store):
            yield system


def keep(system, id, match, length=None):
    row = GameRow(id, match.game.created.ruleset, match.seed, b"", 0)
    system.store.commit(Commit(games=[(row, tuple(match.links[:length]))]))


class Stock(Aggregate):
    @event("Moved")
    def move(self, body):
        self.last = body


def replay(seconds):
    with fresh_service() as system:
        keep(system, "long", match := played("tally", 9998))
        keep(system, "short", match, 1000)
        settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{system.place}.stock"}
        stock, aggregate = Application(settings), Stock()
        for link in match.links[1:]:
            aggregate.move(json.loads(link.body))
        stock.save(aggregate)
        sides = lambda: replayed(system.store.events.links("long")), lambda: stock.repository.get(aggregate.id)
        # In turns, so that whatever else the machine does falls on both.
        ours, theirs = map(min, zip(*([cpu(side, 1) for side in sides] for _ in range(9)), strict=True))
        size = statistics.mean(len(link.body) for link in match.links)
        yield f"10,000 events of {size:.0f} B: {ours:.3f} s, stock Aggregate {theirs:.3f} s; {theirs / ours:.1f} times"

        def opening(id, length):
            # The first load leaves the snapshots.
            system.service.game(id)
            positions = Random(1).sample(range(1, length + 1), 200)
            return cpu(lambda: [Service(system.store, time.time).game(id, at) for at in positions]) / 200

        short, long = opening("short", 1000), opening("long", 10_000)
        yield f"Any position: {1000 * short:.1f} ms of 1,000, {1000 * long:.1f} ms of 10,000; {long / short:.2f} times"


def loading(seconds):
    def compare(ruleset):
        keep(system, ruleset, match := played(ruleset, 10**9))
        exported = export.read(io.BytesIO(b"".join(export.write(match.game, match.links, match.seed))))
        load, check = cpu(lambda: replayed(system.store.events.links(ruleset))), cpu(lambda: audit(exported), 2)
        return f"{ruleset}, {len(match.links)} events: load {load:.3f} s, audit {check:.2f} s; {check / load:.0f} times"

    with fresh_service() as system:
        yield from map(compare, SHIPPED)


def _crowd(system, games):
    """Copies of one game's rows, with its 20 events, that are not due for a year."""
    system.create("tally")
    system.play_on(18)
    system.letters()
    with closing(sqlite3.connect(system.place)) as database, database:
        database.execute("CREATE TEMP TABLE ids (new)")
        database.executemany("INSERT INTO ids VALUES (?)", [(Random(n).randbytes(5).hex(),) for n in range(games)])
        for table in ("games", "seats", "stored_events"):
            first, *rest = (row[1] for row in database.execute(f"PRAGMA table_info({table})"))
            copies = f"SELECT new, {','.join(rest)} FROM ids, {table} WHERE {first} = ? ORDER BY new"
            database.execute(f"INSERT OR IGNORE INTO {table} {copies}", [system.id])
        database.execute("UPDATE games SET due = ? + rowid", [system.time + 365 * DAY])
        database.execute("UPDATE seats SET email = game || '@example.org'")


def _move_and_sweep(system):
    def timed(work):
        start = time.perf_counter()
        assert work()
        return 1000 * (time.perf_counter() - start)

    system.create("tally")
    return timed(lambda: system.send(0, "add")), timed(lambda: _expire(system))


def _expire(system):
    system.time += 10 * DAY
    progress = sweep.sweep(system.service)
    system.time -= 10 * DAY
    system.store.games.postpone(system.id, system.time + 365 * DAY)
    return progress


def crowd(seconds):
    with fresh_service() as few, fresh_service() as many:
        _crowd(few, 1000)
        _crowd(many, 100_000)
        # In turns, so that whatever else the machine does falls on both.
        rounds = [(*_move_and_sweep(few), *_move_and_sweep(many)) for _ in range(200)]
        medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
        for name, small, large in zip(("A move", "A sweep"), medians[:2], medians[2:], strict=True):
            yield f"{name}: {small:.2f} ms among 1,000 games, {large:.2f} ms among 100,000; {large / small:.2f} times"
        with live.subject("quiet", data_dir=many.place.parent) as server:
            asyncio.run(live.play([server], seconds))
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]
        yield f"A server of 100,000 games, with 50 clients: at most {int(peak) // 1000} MB resident"
