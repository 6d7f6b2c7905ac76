"""Benchmarks of real servers, on loopback. The clients share the machine with them."""

import asyncio
import os
import shutil
import smtplib
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import aiohttp

from tests.support.matches import SHIPPED
from tests.support.paths import ROOT
from tests.support.postgres import Postgres, free_port
from tests.support.relay import Relay
from tools.benchmarks.lshtg_scale import realm
from tools.benchmarks.release import SOURCE, release_python

CLIENTS = 50
SEATS = [{"name": name, "email": f"{name.lower()}@example.org"} for name in ("Ada", "Ben")]
PEER = ["boardgame.io@0.50.2", "node-persist@3"]


@contextmanager
def running(command, **environment):
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=subprocess.PIPE)
        try:
            assert process.stdout.readline(), f"{command} did not start"
            yield process
        finally:
            process.kill()
            process.wait()


@contextmanager
def subject(*words, released=False, **settings):
    """Yields the process, with its `url`."""
    listen = f"127.0.0.1:{free_port()}"
    usual = {"http_listen": listen, "smtp_listen": "off", "operator_token": "operator"}
    usual |= {} if released else {"requests_a_minute": "0"}
    environment = {f"PBEM_{name.upper()}": str(value) for name, value in (usual | settings).items()}
    python, tools, root = (release_python(), "tests", SOURCE) if released else (sys.executable, "tools", ROOT)
    with running([python, "-m", f"{tools}.benchmarks.subject", *words], PYTHONPATH=str(root), **environment) as process:
        process.url = f"http://{listen}/api/v1"
        yield process


def cpu_of(process):
    """In seconds, by the clock that Linux keeps for each process. /proc counts only hundredths."""
    return time.clock_gettime(~process.pid << 3 | 2)


class Client:
    def __init__(self, session, url):
        self.session, self.url, self.position, self.id, self.tokens = session, url, 2, "none", ["a", "b"]

    async def call(self, path, token, body=None):
        headers = {"Authorization": f"Bearer {token}"}
        async with self.session.request("POST" if body else "GET", self.url + path, json=body, headers=headers) as got:
            assert got.ok, await got.text()
            return await got.json()

    async def create(self, ruleset="tally"):
        created = await self.call("/games", "operator", {"ruleset": ruleset, "seats": SEATS})
        if "id" in created:
            self.id, self.tokens = created["id"], [seat["token"] for seat in created["seats"]]
        return self

    async def move(self):
        seat = self.position % 2
        orders = {"prompt": f"{self.position}{'ab'[seat]}", "orders": "add"}
        await self.call(f"/games/{self.id}/orders", self.tokens[seat], orders)
        self.position += 1


async def clients_of(session, servers):
    return [await Client(session, servers[n % len(servers)].url).create() for n in range(CLIENTS)]


async def keep_moving(clients, servers, seconds):
    """Moves a second, and the servers' CPU milliseconds a move."""

    async def move_on(client):
        while time.perf_counter() < start + seconds:
            await client.move()

    before, start, cpu = sum(client.position for client in clients), time.perf_counter(), sum(map(cpu_of, servers))
    await asyncio.gather(*map(move_on, clients))
    moves = sum(client.position for client in clients) - before
    return moves / (time.perf_counter() - start), 1000 * (sum(map(cpu_of, servers)) - cpu) / moves


async def play(servers, seconds):
    async with aiohttp.ClientSession() as session:
        return await keep_moving(await clients_of(session, servers), servers, seconds)


@contextmanager
def peer():
    """Yields what `keep_moving` is for boardgame.io, whose clients are a process of Node.js."""

    async def move_for(seconds):
        cpu = cpu_of(server)
        print(seconds, file=clients.stdin, flush=True)
        moves, spent = map(float, (await asyncio.to_thread(clients.stdout.readline)).split())
        return moves / spent, 1000 * (cpu_of(server) - cpu) / moves

    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *PEER], check=True)
        script, port = shutil.copy(Path(__file__).with_name("peer.js"), folder), str(free_port())
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with (
            running(["node", script, "serve", port], NODE_ENV="production") as server,
            subprocess.Popen(["node", script, "play", port], **pipes) as clients,
        ):
            yield move_for


def moves(seconds):
    """The servers take turns of a second, so that whatever else the machine does falls on all of them."""

    async def turn(load):
        # A server that has stood idle is slow at first, and the last one may still be writing.
        await load(0.5)
        return await load(1)

    async def rounds(stack):
        servers = {
            "pbem": stack.enter_context(subject("quiet")),
            "The release": stack.enter_context(subject("quiet", released=True)),
            "A bare aiohttp handler": stack.enter_context(subject("bare")),
        }
        loads = {"boardgame.io on files": stack.enter_context(peer())} if shutil.which("npm") else {}
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
            for name, server in servers.items():
                loads[name] = partial(keep_moving, await clients_of(session, [server]), [server])
            return [{name: await turn(load) for name, load in loads.items()} for _ in range(3 * seconds)]

    with ExitStack() as stack:
        found = asyncio.run(rounds(stack))
    for name in found[0]:
        rate, cpu = map(statistics.median, zip(*(each[name] for each in found), strict=True))
        yield f"{name}: {rate:.0f} moves/s; {cpu:.2f} ms of CPU a move"
        if name != "pbem":
            low, middle, high = statistics.quantiles(each["pbem"][0] / each[name][0] for each in found)
            yield f"  pbem makes {middle:.2f} times as many ({low:.2f} to {high:.2f} in half of the rounds)"
    if not shutil.which("npm"):
        yield "boardgame.io was not measured: npm is not installed"
    with subject() as server:
        rate, cpu = asyncio.run(play([server], seconds))
    yield f"pbem, also writing and delivering the letters: {rate:.0f} moves/s; {cpu:.2f} ms of CPU a move"


def workers(seconds):
    rates = []
    with Postgres(durable=True) as postgres:
        for count in (1, 2):
            with ExitStack() as stack:
                url = postgres.fresh_url()
                servers = [stack.enter_context(subject("quiet", database_url=url)) for _ in range(count)]
                rate, cpu = asyncio.run(play(servers, seconds))
            rates.append(rate)
            yield f"{count} on PostgreSQL: {rate:.0f} moves/s, {rate / rates[0]:.2f} of one; {cpu:.2f} ms of CPU a move"


def huge_turn(seconds):
    async def measure(server):
        async def bystander(client):
            while not turns.done():
                start = time.perf_counter()
                await client.move()
                waits.append(time.perf_counter() - start)
                await asyncio.sleep(0.05)

        async def take_turns():
            for giant in giants:
                state, start = await giant.call(f"/games/{giant.id}/hint", giant.tokens[0]), time.perf_counter()
                orders = {"prompt": state["prompt"], "orders": "\n".join(realm(20_000)[2])}
                await giant.call(f"/games/{giant.id}/orders", giant.tokens[0], orders)
                lengths.append(time.perf_counter() - start)

        async with aiohttp.ClientSession() as session:
            giants = [await Client(session, server.url).create("lshtg") for _ in range(5)]
            others = [await Client(session, server.url).create() for _ in range(4)]
            turns = asyncio.create_task(take_turns())
            await asyncio.gather(turns, *map(bystander, others))

    waits, lengths = [], []
    with subject("quiet", "huge") as server:
        asyncio.run(measure(server))
    median, worst = (1000 * statistics.quantiles(waits, n=100, method="inclusive")[n] for n in (49, 98))
    yield (
        f"Beside lshtg turns of {statistics.median(lengths):.1f} s with 20,000 units, "
        f"{len(waits)} moves in other games: median {median:.0f} ms, 99th percentile {worst:.0f} ms"
    )


def reply(seconds):
    async def create(server, ruleset):
        async with aiohttp.ClientSession() as session:
            client = Client(session, server.url)
            await client.create(ruleset)
            return client

    async def next_move(client):
        async with aiohttp.ClientSession() as client.session:
            for seat, token in enumerate(client.tokens):
                if (await client.call(f"/games/{client.id}", token))["prompts"]:
                    return SEATS[seat]["email"], (await client.call(f"/games/{client.id}/hint", token))["orders"]
        return None

    def settle():
        time.sleep(1)
        latest.update((letter.to, letter) for letter in relay.taken())

    relay, port, latest = Relay(), free_port(), {}
    relay.start()
    try:
        with subject(smtp_listen=port, smtp_relay=relay.url) as server:
            for ruleset in SHIPPED:
                client, waits = asyncio.run(create(server, ruleset)), []
                latest.update((letter.to, letter) for letter in [relay.letters.get(timeout=60)])
                for _ in range(9):
                    settle()
                    if not (move := asyncio.run(next_move(client))):
                        break
                    email, orders = move
                    with smtplib.SMTP("127.0.0.1", port, "localhost") as smtp:
                        start = time.perf_counter()
                        smtp.send_message(latest[email].reply(orders))
                    letter = relay.letters.get(timeout=60)
                    if any(part.get_content_maintype() == "image" for part in letter.message.walk()):
                        waits.append(time.perf_counter() - start)
                    latest[letter.to] = letter
                settle()
                yield f"{ruleset}: median {statistics.median(waits):.2f} s, of {len(waits)} letters with pictures"
    finally:
        relay.close()
