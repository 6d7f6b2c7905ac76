"""How long each list takes on a small site and on a large one: `python -m tools.benchmarks.lists`.

A few real games are played, and their rows are then copied under other ids. The figures are milliseconds on the clock,
the least of several runs, since PostgreSQL's share is spent in another process.
"""

import itertools
import json
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from random import Random

import click
from click.testing import CliRunner

from pbem.cli import main as pbem
from pbem.service.people.tokens import base32
from pbem.storage import own_games
from pbem.storage.copying import TABLES
from tests.support import club
from tests.support.postgres import Postgres
from tests.support.system import System
from tests.web.pages.hosting import TOKEN, Host

_OF_A_GAME = {"games": "id", "stored_events": "originator_id", "seats": "game", "listings": "game", "results": "game"}


def fill(system, count):
    """A third of the games are open, a third running and a third public. There is a player for each ten games."""
    open_game = club.create(system, "Ada", "new warlords with an open seat\ntitle Friday night")
    running = system.create("warlords")
    system.create("warlords")
    club.resign(system, "Ben")
    for name in ("Ada", "Ben"):
        club.send(system, name, "publish")
    samples, tournament = [open_game, running, system.id], club.hold(system, ["Ada", "Ben"])
    system.letters()
    database, random = system.store.database, Random(1)

    def copy(table, key, sample, changes):
        columns = TABLES[table].split()
        rows = database.read(f"SELECT {','.join(columns)} FROM {table} WHERE {key} = ?", sample)
        # Only the newest games and Eve's most urgent are ever loaded, and all events would make the database 10 GB.
        changes = (
            {each["id"]: each for each in changes[-count // 20 :][:120] + changes[-300:]}.values()
            if table == "stored_events"
            else changes
        )
        copies = (
            [each.get(column, value) if value is not None else None for column, value in zip(columns, row, strict=True)]
            for each in changes
            for row in rows
        )
        database.write(lambda transaction: transaction.fill(table, columns, copies))

    def new(number):
        id, player = base32(random.randbytes(5), 8), f"player{number % (count // 10)}@example.org"
        at = system.time - count + number
        named = dict.fromkeys(("id", "game", "originator_id"), id) | dict.fromkeys(
            ("email", "organiser", "player"), player
        )
        return named | {"at": at, "created": at, "ended": at, "rating": int(random.gauss(1500, 200))}

    changes = list(map(new, range(count)))
    for (table, key), (kind, sample) in itertools.product(
        _OF_A_GAME.items(), enumerate([samples[0], samples[2], samples[1]])
    ):
        copy(table, key, sample, changes[kind::3])
    # Ada has played every public game.
    database.run("UPDATE seats SET email = 'ada@example.org' WHERE seat = 0 AND game IN (SELECT game FROM results)")
    # Eve plays a twentieth as many games as the site has, and half of them wait for her.
    for number, each in enumerate(changes[2::3][-count // 20 :]):
        database.run("UPDATE seats SET email = 'eve@example.org' WHERE game = ? AND seat = ?", each["id"], number % 2)
    database.write(own_games.fill)
    copy("ratings", "player", "ada@example.org", changes[: count // 10])
    copy("tournaments", "id", tournament, changes[: count // 8])
    if isinstance(system.place, str):
        # As PostgreSQL soon would by itself.
        database.run("ANALYZE")
    return changes[count // 2]


def timed(work, runs=7):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return 1000 * min(once() for _ in range(runs))


def measured(count, postgres):
    with tempfile.TemporaryDirectory() as folder:
        system = System(Path(folder), url := postgres and postgres.fresh_url())
        middle = fill(system, count)
        with Host(system) as host:
            ada, browser = club.token(system, "Ada"), host.signed_in("ada@example.org").visitor
            busy = host.signed_in("eve@example.org").visitor
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def api(path, token=ada):
                request = urllib.request.Request(
                    f"{host.url}/api/v1{path}", headers={"Authorization": f"Bearer {token}"}
                )
                return lambda: json.load(opener.open(request))

            def page(path, browser=browser):
                def work():
                    assert browser.get(path).status == 200

                return work

            def command(*words):
                def work():
                    result = CliRunner().invoke(pbem, words, env={"PBEM_DATA_DIR": folder, "PBEM_DATABASE_URL": url})
                    assert result.exit_code == 0, result.output

                return work

            halfway = f"after={int(middle['at'])}-{middle['id']}"
            lists = {
                "GET /open-games": api("/open-games"),
                "GET /open-games, halfway": api(f"/open-games?{halfway}"),
                "GET /open-games, of a ruleset with none": api("/open-games?ruleset=lshtg"),
                "GET /archive": api("/archive"),
                "GET /archive, halfway": api(f"/archive?ruleset=warlords&{halfway}"),
                "GET /ratings": api("/ratings?ruleset=warlords"),
                "GET /ratings, halfway": api("/ratings?ruleset=warlords&after=1500-aaaaaaaa"),
                "GET /players/me": api("/players/me"),
                "GET /tournaments, the operator's": api("/tournaments", TOKEN),
                "GET /tournaments, a player's": api("/tournaments"),
                "GET /games, the operator's": api("/games", TOKEN),
                "GET /games, a player's": api("/games"),
                "GET /games, a player's, halfway": api(f"/games?after={middle['id']}"),
                "GET /games, a busy player's": api("/games", club.token(system, "Eve")),
                "The page /, a busy player's": page("/", busy),
                "The page /settings, a busy player's": page("/settings", busy),
                '"my games", a busy player\'s': lambda: club.ask(system, "Eve", "my games"),
                **{
                    f"The page {path}": page(path)
                    for path in ("/", "/open-games", "/archive", "/ratings?ruleset=warlords")
                },
                **{
                    f'The words "{words}"': lambda words=words: club.ask(system, "Ada", words)
                    for words in ("my games", "open games", "archive", "ratings warlords", "record of Ben")
                },
                **{
                    f"pbem {name}": command(name)
                    for name in ("games", "open-games", "archive", "ratings", "tournaments")
                },
                "Ending a game and rating it": lambda: (club.beats(system, "Cy", "Di"), club.rated(system)),
            }
            figures = {name: timed(work) for name, work in lists.items()}
        system.store.close()
        return figures


@click.command()
@click.option("--database", type=click.Choice(["sqlite", "postgres"]), default="sqlite")
def main(database):
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres()) if database == "postgres" else None
        small, large = measured(1_000, postgres), measured(100_000, postgres)
    click.echo(f"{'':44}{'1,000':>8}{'100,000':>9}")
    for name in small:
        click.echo(f"{name:44}{small[name]:8.1f}{large[name]:9.1f}")


if __name__ == "__main__":
    main()
