"""Real servers on a fake clock, which can be killed, and a client that tries again until one answers."""

import http.client
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from pbem.storage import Store
from tests.support.mail_servers import reserve_port
from tests.support.postgres import Postgres
from tests.support.relay import Relay
from tools.tournament.server import Clock

OPERATOR = "operator-of-the-tournament"
PATIENCE = 120
# A longer step would count as an outage, whose time is given back.
STEP = 280


class Server:
    def __init__(self, site, folder):
        self.port, self._site = reserve_port(site), site
        self._settings = {
            "PBEM_DATA_DIR": str(folder),
            "PBEM_DATABASE_URL": site.postgres.url if site.postgres else "",
            "PBEM_HTTP_LISTEN": f"127.0.0.1:{self.port}",
            "PBEM_SMTP_LISTEN": f"127.0.0.1:{reserve_port(site)}",
            "PBEM_SMTP_RELAY": site.relay.url,
            "PBEM_OPERATOR_TOKEN": OPERATOR,
        }
        self.start()
        site.callback(self.kill)

    def start(self):
        command = [sys.executable, "-m", "tools.tournament.server", self._site.folder / "clock"]
        with (log := self._site.folder / "log").open("a") as errors:
            self.process = subprocess.Popen(
                command, env=os.environ | self._settings, stdout=subprocess.PIPE, stderr=errors
            )
        assert self.process.stdout.readline(), log.read_text()[-2000:]

    def kill(self):
        self.process.kill()
        self.process.communicate()


class Site(ExitStack):
    def open(self, database):
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="pbem-tournament-")))
        (self.folder / "clock").write_bytes(bytes(8))
        self.clock, self.relay, self.kills, self.calls = Clock(self.folder / "clock"), Relay(), 0, 0
        self.clock.set(1_900_000_000)
        self.relay.start()
        self.callback(self.relay.close)
        self.postgres = self.enter_context(Postgres(durable=True)) if database == "postgres" else None
        self.servers = [Server(self, self.folder / name) for name in ["one", "two"][: 1 + bool(self.postgres)]]
        place = self.postgres.url if self.postgres else self.folder / "one" / "pbem.sqlite"
        self.store = self.enter_context(closing(Store(place)))
        return self

    def kill(self):
        """Every server, with SIGKILL, and each third time the database too."""
        self.kills += 1
        for server in self.servers:
            server.kill()
        if self.postgres and self.kills % 3 == 0:
            self.postgres.crash()
            self.postgres.start()
        for server in self.servers:
            server.start()

    def tick(self):
        """The servers must see each step."""
        self.clock.set(self.clock() + STEP)
        until(lambda: self.store.heartbeat.last_beat() >= self.clock())

    def call(self, path, token=OPERATOR, body=None):
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": secrets.token_hex(8)}

        def attempt():
            self.calls += 1
            port = self.servers[self.calls % len(self.servers)].port
            with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
                connection.request("POST" if body else "GET", f"/api/v1{path}", body and json.dumps(body), headers)
                response = connection.getresponse()
                answer = json.load(response)
                assert response.status in (200, 201, 202, 503), (path, answer)
                return response.status != 503 and answer

        return until(attempt)


def until(found):
    end = time.monotonic() + PATIENCE
    while not (value := found()):
        assert time.monotonic() < end, "The servers stopped making progress."
        time.sleep(0.02)
    return value
