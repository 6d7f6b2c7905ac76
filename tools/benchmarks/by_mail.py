"""Real games by mail, with pictures: `pbem serve` of this tree and of the release, each driven from outside."""

import json
import os
import smtplib
import sqlite3
import struct
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from tests.support.mail_servers import reserve_port
from tests.support.matches import SHIPPED
from tests.support.paths import ROOT
from tests.support.relay import Relay
from tools.benchmarks.release import release_python

OPERATOR = "operator-of-the-benchmark"
MOVES, DUE_TOGETHER, AT_REST = 30, 300, 6
NAMES = "Ada", "Ben", "Cy", "Di", "Ed", "Flo"
# The ruleset, seats, options, and the most moves that are played.
SIZES = [
    ("warlords", 2, {}, 40),
    ("warlords", 4, {}, 60),
    ("warleader", 2, {"scenario": "drovers-ford"}, 30),
    ("warleader", 2, {"scenario": "cold-kilns"}, 30),
    ("lshtg", 2, {"map": "small"}, 40),
    ("lshtg", 6, {"map": "full"}, 120),
]
# A longer step of the clock would count as an outage, whose time is given back.
STEP = 290
# Into a turn of an hour.
REMINDER = 2400
# The server's clock stands still, but for the steps that are written to a file.
SERVE = """
import mmap, struct, time
with open("clock", "r+b") as file:
    clock = mmap.mmap(file.fileno(), 8)
time.time = lambda: struct.unpack_from("d", clock)[0]
from pbem.cli import main
main(["serve"])
"""


class Server(ExitStack):
    def __init__(self, python):
        super().__init__()
        self.python, self.relay, self.now = python, Relay(), 1_900_000_000
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        (self.folder / "clock").write_bytes(struct.pack("d", self.now))
        self.http, self.smtp = reserve_port(self), reserve_port(self)
        self.relay.start()
        self.callback(self.relay.close)

    def start(self, pictures="on"):
        settings = {
            "PBEM_DATA_DIR": str(self.folder),
            "PBEM_HTTP_LISTEN": f"127.0.0.1:{self.http}",
            "PBEM_SMTP_LISTEN": f"127.0.0.1:{self.smtp}",
            "PBEM_SMTP_RELAY": self.relay.url,
            "PBEM_OPERATOR_TOKEN": OPERATOR,
            "PBEM_REQUESTS_A_MINUTE": "0",
            "PBEM_PICTURES": pictures,
            "PYTHONPATH": str(ROOT) if self.python == sys.executable else "",
        }
        with (log := self.folder / "log").open("a") as errors:
            self.process = subprocess.Popen(
                [self.python, "-c", SERVE],
                cwd=self.folder,
                env=os.environ | settings,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        self.callback(self.stop)
        assert self.process.stdout.readline(), log.read_text()[-2000:]

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.communicate()

    def call(self, path, token=OPERATOR, body=None):
        url, headers = f"http://127.0.0.1:{self.http}/api/v1{path}", {"Authorization": f"Bearer {token}"}
        request = urllib.request.Request(url, body and json.dumps(body).encode(), headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as answer:
            return json.load(answer)

    def create(self, ruleset, names, **more):
        """The game's id, and each address's token."""
        seats = [{"name": name, "email": f"{name.lower()}@example.org"} for name in names]
        game = self.call("/games", body={"ruleset": ruleset, "seats": seats, **more})
        return game["id"], {seat["email"]: made["token"] for seat, made in zip(seats, game["seats"], strict=True)}

    def letters(self):
        """The next, and all others that are owed."""
        first = self.relay.letters.get(timeout=120)
        while not self._is_idle():
            time.sleep(0.05)
        return [first, *self.relay.taken()]

    def _is_idle(self):
        return not self._count("SELECT (SELECT count(*) FROM notices) + (SELECT count(*) FROM letters)")

    def _count(self, query):
        with closing(sqlite3.connect(f"file:{self.folder / 'pbem.sqlite'}?mode=ro", uri=True)) as database:
            return database.execute(query).fetchone()[0]

    def set_clock(self, now):
        with (self.folder / "clock").open("r+b") as file:
            file.write(struct.pack("d", now))
        self.now = now

    def wait_until(self, then):
        while self.now < then:
            self.set_clock(min(self.now + STEP, then))
            while self._count("SELECT at FROM pulse") < self.now - 60:
                time.sleep(0.05)

    def _processes(self):
        """The fields of /proc/PID/stat after the name, for the server and its children."""
        for file in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                fields = file.read_text().rpartition(")")[2].split()
                if str(self.process.pid) in (file.parent.name, fields[1]):
                    yield fields

    def cpu(self):
        """Seconds, with those of children that have ended."""
        return sum(int(ticks) for fields in self._processes() for ticks in fields[11:15]) / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        return sum(int(fields[21]) for fields in self._processes()) * os.sysconf("SC_PAGE_SIZE") / 1e6


def has_picture(letter):
    return any(part.get_content_type() == "image/png" for part in letter.message.walk())


def play(server, ruleset, moves, names=NAMES[:2], **options):
    """People answer their letters with what "hint" offers. Yields each move's CPU, and the letters that followed."""
    id, tokens = server.create(ruleset, names, options=options)
    latest = {letter.to: letter for letter in server.letters()}
    for _ in range(moves):
        if not (asked := [to for to, token in tokens.items() if server.call(f"/games/{id}", token)["prompts"]]):
            return
        reply = latest[asked[0]].reply(server.call(f"/games/{id}/hint", tokens[asked[0]])["orders"])
        before = server.cpu()
        with smtplib.SMTP("127.0.0.1", server.smtp, "localhost") as smtp:
            smtp.send_message(reply)
        letters = server.letters()
        latest |= {letter.to: letter for letter in letters}
        yield server.cpu() - before, letters


def _games(python):
    """Each game's mean CPU for a move, in milliseconds, and then the memory."""
    with Server(python) as server:
        server.start()
        means = {}
        for ruleset in SHIPPED:
            moves = []
            while len(moves) < MOVES:
                played = play(server, ruleset, MOVES - len(moves))
                moves += [cpu for cpu, letters in played if any(map(has_picture, letters))]
            means[ruleset] = 1000 * sum(moves) / len(moves)
        busy = server.megabytes()
        time.sleep(AT_REST)
        return means, (busy, server.megabytes())


def mail_moves(seconds):
    (ours, our_memory), (theirs, their_memory) = _games(sys.executable), _games(release_python())
    for ruleset, cpu in ours.items():
        share = cpu / theirs[ruleset]
        yield f"{ruleset}: {cpu:.0f} ms of CPU a move, {share:.2f} of the release's {theirs[ruleset]:.0f}"
    for when, own, its in zip(("at the last letter", f"{AT_REST} s later"), our_memory, their_memory, strict=True):
        yield f"Memory of all processes {when}: {own:.0f} MB, {own / its:.2f} of the release's {its:.0f}"


def mail_sizes(seconds):
    def figures(moves):
        total, letters = 1000 * sum(cpu for cpu, _ in moves), sum(len(letters) for _, letters in moves)
        return f"{total / len(moves):.0f} ms a move, {total / letters:.0f} a letter"

    with Server(sys.executable) as server:
        server.start()
        for ruleset, seats, options, most in SIZES:
            moves = list(play(server, ruleset, most, NAMES[:seats], **options))
            quarter, name = max(1, len(moves) // 4), " ".join([ruleset, *options.values()])
            early, late = figures(moves[:quarter]), figures(moves[-quarter:])
            yield f"{name}, {seats} seats, {len(moves)} moves: early {early}; late {late}"


def reminders(python, count=DUE_TOGETHER):
    """The seconds, and the CPU seconds, from when they fall due until the relay has them all."""
    with Server(python) as server:
        server.start(pictures="off")
        began, waiting, number = server.now, 0, 0
        while waiting < count:
            ruleset, number = SHIPPED[number % len(SHIPPED)], number + 1
            id, tokens = server.create(ruleset, (f"Ada{number}", f"Ben{number}"), timing={"turn_hours": 1})
            waiting += sum(bool(server.call(f"/games/{id}", token)["prompts"]) for token in tokens.values())
        server.letters()
        server.wait_until(began + REMINDER - 100)
        # Games that wait for a reminder are seldom in memory.
        server.stop()
        server.start()
        time.sleep(2)
        start, cpu = time.perf_counter(), server.cpu()
        server.set_clock(began + REMINDER + 1)
        letters = [server.relay.letters.get(timeout=120) for _ in range(count)]
        assert all("Reminder" in letter.subject and has_picture(letter) for letter in letters)
        return time.perf_counter() - start, server.cpu() - cpu


def due_together(seconds):
    (ours, our_cpu), (theirs, their_cpu) = reminders(sys.executable), reminders(release_python())
    yield f"{DUE_TOGETHER} reminders: {ours:.1f} s, {ours / theirs:.2f} of the release's {theirs:.1f}"
    yield f"Their CPU: {our_cpu:.1f} s, {our_cpu / their_cpu:.2f} of the release's {their_cpu:.1f}"
