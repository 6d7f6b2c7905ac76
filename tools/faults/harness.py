"""Play by mail and HTTP while things break, then check that nothing was lost or done twice.

The seed chooses the faults, their lengths and the players' orders. Where each lands is up to the scheduler.
"""

import io
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.history.events import MovePlayed
from pbem.service.core import Service
from pbem.storage import Store
from tests.support.system import Letter
from tools.faults.players import PATIENCE, Table
from tools.faults.world import World

FAULTS = ("kill", "restart the database", "fill the disk", "refuse", "hang", "drop")


def run(database, faults, seed, tables=4):
    """Returns what was done. Raises AssertionError if a promise was broken."""
    random, closing_time = Random(seed), threading.Event()
    # SQLite lives in the server, and restarts with it.
    kinds = [kind for kind in FAULTS if database == "postgres" or kind != "restart the database"]
    plan = [kind for _ in range(faults) for kind in random.sample(kinds, len(kinds))][:faults]
    with World() as world, ThreadPoolExecutor(tables) as pool:
        world.open(database, 150 + 3 * faults)
        players = [Table(world, number, Random(f"{seed}.{number}")) for number in range(tables)]
        playing = [pool.submit(table.play, closing_time) for table in players]
        try:
            for kind in plan:
                _await_a_move(players, playing)
                time.sleep(random.uniform(0, 0.2))
                _inflict(world, kind, Random(random.random()))
            closing_time.set()
            for future in playing:
                future.result()
        finally:
            closing_time.set()
            for table in players:
                table.abandoned = True
        with closing(Store(world.place)) as store:
            _await_quiet(store)
            return {"faults": dict(Counter(plan)), **_check(world, store, players)}


def _await_a_move(players, playing):
    """So that each fault falls on a service that has got over the last."""
    before = sum(len(table.moves) for table in players)
    while sum(len(table.moves) for table in players) == before:
        for future in playing:
            if future.done():
                future.result()
        time.sleep(0.02)


def _inflict(world, kind, random):
    length = random.uniform(0.2, 1)
    if kind == "kill":
        worker = random.choice(world.workers)
        worker.kill()
        worker.start()
    elif kind == "restart the database":
        world.postgres.crash()
        time.sleep(length)
        world.postgres.start()
    elif kind == "fill the disk":
        world.fill_disk()
        time.sleep(length)
        world.free_disk()
    else:
        hits, world.relay.fault, end = world.relay.hits, kind, time.monotonic() + 5
        while world.relay.hits == hits and time.monotonic() < end:
            time.sleep(0.02)
        time.sleep(length / 2)
        world.relay.fault = None


def _await_quiet(store):
    end = time.monotonic() + PATIENCE
    while any((backlog := store.backlog(time.time())).values()):
        assert time.monotonic() < end, f"Work was left undone: {backlog}"
        time.sleep(0.1)


def _check(world, store, players):
    service, acknowledged = Service(store, time.time), [move for table in players for move in table.moves]
    assert sorted(row.id for row in store.games.newest()) == sorted(id for table in players for id in table.games)
    played, said = [], []
    for row in store.games.newest():
        game, links = service.game(row.id), store.events.links(row.id)
        assert audit(export.read(io.BytesIO(b"".join(export.write(game, links, row.seed))))).game.status == "finished"
        events = (game.format.decode(link.body) for link in links)
        played += [(row.id, e.prompt, e.lines[0].text) for e in events if isinstance(e, MovePlayed)]
        said += [(row.id, message.text) for message in store.directory.messages(row.id)]
    assert sorted(played) == sorted(move[:3] for move in acknowledged)
    assert sorted(said) == sorted((move[0], move[3]) for move in acknowledged)
    written = [Letter(row[0]).message["Message-ID"] for row in store.database.read("SELECT raw FROM ledger")]
    arrived = [letter.message["Message-ID"] for letter in world.relay.arrived]
    assert sorted(written) == sorted(set(arrived))
    return {
        "games": store.games.count(),
        "moves": len(played),
        "retries by players": sum(table.retries for table in players),
        "letters": len(written),
        "letters that the relay failed": world.relay.hits,
        "letters sent again under their Message-ID": len(arrived) - len(written),
        "complaints of a full disk": sum(map(world.log.read_text().count, ("disk is full", "No space left"))),
    }
