"""How others fare under a flood: `python -m tools.benchmarks.floods [CASE...]`.

Each case starts a real server on loopback with its default limits. Every connection of the flood sends its next
request as soon as the last is answered, and ignores Retry-After. Meanwhile the flooder's opponent looks at the game,
a player of another game looks and moves, a bot answers a move, and /healthz is asked.
"""

import asyncio
import itertools
import os
import re
import statistics
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import aiohttp
import click

from pbem.cli.settings import Settings
from tools.benchmarks.live import Client, subject

# It takes seconds to read, and is then refused.
LARGE = "move Scout to c4 and then attack the Archer with Warrior please\n" * 499
# What is not answered this long after the flood's time is up counts as that slow.
GRACE = 10


class Player(Client):
    async def start(self, ruleset, *seats):
        created = await self.call("/games", "operator", {"ruleset": ruleset, "seats": seats})
        self.id, self.tokens = created["id"], [seat["token"] for seat in created["seats"]]
        return self

    def request(self, method, path, **more):
        headers = {"Authorization": f"Bearer {self.tokens[0]}"}
        return lambda: self.session.request(method, f"{self.url}/games/{self.id}{path}", headers=headers, **more)

    def dry_run(self):
        return self.request("POST", "/orders?dry_run=true", json={"orders": LARGE})


def person(name):
    return {"name": name, "email": f"{name.lower()}@example.org"}


async def dry_runs(game, new):
    return [game.dry_run()] * 24


async def connections(game, new):
    return [game.dry_run()] * 300


async def orders(game, new):
    return [game.request("POST", "/orders", json={"prompt": "2a", "orders": LARGE})] * 24


async def hints(game, new):
    return [game.request("GET", "/hint")] * 100


async def live_checks(game, new):
    root = game.url.removesuffix("/api/v1")
    async with game.session.get(f"{root}/open/{game.tokens[0]}", allow_redirects=False) as opened:
        cookies = {name: cookie.value for name, cookie in opened.cookies.items()}
    async with game.session.get(f"{root}/games/{game.id}", cookies=cookies) as page:
        form = {"seal": re.search(r'name="seal" value="(\w+)"', await page.text())[1], "orders": LARGE}
    return [lambda: game.session.post(f"{root}/games/{game.id}/check", data=form, cookies=cookies)] * 24


async def own_games(game, new):
    games = [game, *[await new(person("Eve"), person("Ben")) for _ in range(19)]]
    return [each.dry_run() for each in games] * 3


async def many_callers(game, new):
    games = [game, *[await new({"name": "Eve"}, {"name": "Ben"}) for _ in range(23)]]
    return [each.dry_run() for each in games]


async def strangers(game, new):
    root, count = game.url.removesuffix("/api/v1"), itertools.count()

    def forged():
        token = f"{game.id}-a-{''.join('abcdefghij'[int(digit)] for digit in f'{next(count):032}')}"
        return game.session.get(f"{game.url}/games/{game.id}", headers={"Authorization": f"Bearer {token}"})

    paths = "/openapi.json", "/rules/warlords/reference", "/api/v1/rulesets/lshtg"
    return [forged, *(lambda path=path: game.session.get(root + path) for path in paths)] * 25


async def forms(game, new):
    """With no cookie, and as slow to parse as a form can be."""
    url, kind = game.url.replace("/api/v1", "/sign-in"), "multipart/form-data; boundary=x"
    parts = b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\nb\r\n' * 999 + b"--x--\r\n"
    bodies = {kind: parts, "application/x-www-form-urlencoded": b"a=" + b"%C3%A9" * 42_000}.items()
    return [partial(game.session.post, url, data=data, headers={"Content-Type": kind}) for kind, data in bodies] * 12


async def nothing(game, new):
    return []


CASES = {
    case.__name__: case
    for case in (nothing, dry_runs, connections, orders, hints, live_checks, own_games, many_callers, strangers, forms)
}


def watch(url, games, seconds):
    """In a process of its own, so that the flood's client does not slow it down."""
    return asyncio.run(watched(url, games, seconds))


async def watched(url, games, seconds):
    waits = defaultdict(list)

    async def keep_asking(name, ask):
        while (start := time.perf_counter()) < until:
            try:
                await asyncio.wait_for(ask(), until + GRACE - start)
            except TimeoutError:
                name += " (gave up)"
            except AssertionError:
                name += " (refused)"
            waits[name].append(time.perf_counter() - start)
            name = name.partition(" (")[0]
            await asyncio.sleep(0.1)

    async def against_the_bot():
        await solo.move()
        await solo.call(f"/games/{solo.id}?after={solo.position}&wait=60", solo.tokens[0])
        solo.position += 1

    async def health():
        async with session.get(url.replace("/api/v1", "/healthz")) as answer:
            assert answer.ok

    async with aiohttp.ClientSession() as session:
        game, other, tally, solo = players = [Player(session, url) for _ in games]
        for player, ours in zip(players, games, strict=True):
            player.id, player.tokens = ours
        until = time.perf_counter() + seconds
        asks = {
            "another game's view": lambda: other.call(f"/games/{other.id}", other.tokens[0]),
            "another game's move": tally.move,
            "the opponent's view": lambda: game.call(f"/games/{game.id}", game.tokens[1]),
            "a move and the bot's answer": against_the_bot,
            "/healthz": health,
        }
        await asyncio.gather(*itertools.starmap(keep_asking, asks.items()))
    return waits


async def measure(url, case, seconds, watcher):
    statuses, refusals = Counter(), []

    async def flood(request):
        while True:
            start = time.perf_counter()
            async with request() as answer:
                await answer.read()
            statuses[answer.status] += 1
            if answer.status == 429:
                refusals.append(time.perf_counter() - start)

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        games = [
            await Player(session, url).start("warlords", person("Eve"), person("Ben")),
            await Player(session, url).start("warlords", person("Cy"), person("Di")),
            await Player(session, url).start("tally", person("Cy"), person("Di")),
            await Player(session, url).start("tally", person("Flo"), {"name": "Bot", "bot": True}),
        ]
        requests = await case(games[0], lambda *seats: Player(session, url).start("warlords", *seats))
        floods = [asyncio.create_task(flood(request)) for request in requests]
        await asyncio.sleep(0.3)
        waits = await asyncio.wrap_future(watcher.submit(watch, url, [(g.id, g.tokens) for g in games], seconds))
        for task in floods:
            task.cancel()
        await asyncio.gather(*floods, return_exceptions=True)
    yield f"the flood of {len(requests)} connections got {dict(statuses) or 'no answer'}"
    for name, times in sorted({**waits, **({"a refusal": refusals} if refusals else {})}.items()):
        yield f"{name}: median {statistics.median(times):.3f} s, worst {max(times):.3f} s, of {len(times)}"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--seconds", default=5, help="How long each flood lasts.")
def main(names, seconds):
    async def report(server, case):
        async for line in measure(server.url, case, seconds, watcher):
            click.echo(f"  {line}")

    for name in names or CASES:
        click.echo(f"{name} (load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)")
        with (
            subject("quiet", requests_a_minute=Settings.requests_a_minute) as server,
            ProcessPoolExecutor(1) as watcher,
        ):
            # Started before the flood, and before there is an event loop to inherit.
            watcher.submit(int).result()
            asyncio.run(report(server, CASES[name]))


if __name__ == "__main__":
    main()
