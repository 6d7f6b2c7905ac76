"""What the faults are done to: real servers, their database on a small disk of its own, and a relay."""

import asyncio
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from pbem.storage import Store
from tests.support.mail_servers import reserve_port
from tests.support.needs import need
from tests.support.postgres import Postgres
from tests.support.relay import Relay
from tests.support.system import Letter

OPERATOR = "operator-of-the-harness"
# The database notes each letter that is ever written, so that the relay's can be checked against them.
_SQLITE_LEDGER = """CREATE TABLE ledger (raw BLOB);
CREATE TRIGGER noted AFTER INSERT ON letters BEGIN INSERT INTO ledger VALUES (new.raw); END"""
_POSTGRES_LEDGER = """CREATE TABLE ledger (raw BYTEA);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO ledger VALUES (new.raw); RETURN new; END';
CREATE TRIGGER noted AFTER INSERT ON letters FOR EACH ROW EXECUTE FUNCTION note()"""


class FaultyRelay(Relay):
    """`fault` is None, "refuse", "hang" or "drop". A drop loses every other letter, and the answer to the rest."""

    def __init__(self):
        super().__init__()
        self.fault, self.hits, self.arrived = None, 0, []

    async def handle_DATA(self, server, session, envelope):
        fault = self.fault
        self.hits += bool(fault)
        if fault == "refuse":
            return "451 4.3.0 Not now"
        while self.fault == "hang":  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        if not fault or (fault == "drop" and self.hits % 2):
            self.arrived.append(Letter(envelope.original_content))
        if fault:
            server.transport.abort()
        return "250 OK"


class Worker:
    def __init__(self, world, folder):
        self.http, self.smtp, self._log = reserve_port(world), reserve_port(world), world.log
        self._settings = {
            "PBEM_DATA_DIR": str(folder),
            "PBEM_DATABASE_URL": world.postgres.url if world.postgres else "",
            "PBEM_HTTP_LISTEN": f"127.0.0.1:{self.http}",
            "PBEM_SMTP_LISTEN": f"127.0.0.1:{self.smtp}",
            "PBEM_SMTP_RELAY": world.relay.url,
            "PBEM_OPERATOR_TOKEN": OPERATOR,
            "PBEM_REQUESTS_A_MINUTE": "0",
        }
        self.start()
        world.callback(self.kill)

    def start(self):
        command, environment = [Path(sys.executable).with_name("pbem"), "serve"], os.environ | self._settings
        with self._log.open("a") as log:
            self.process = subprocess.Popen(command, cwd="/", env=environment, stdout=subprocess.PIPE, stderr=log)
        assert self.process.stdout.readline(), self._log.read_text()[-2000:]

    def kill(self):
        self.process.kill()
        self.process.communicate()


class World(ExitStack):
    def open(self, database, megabytes):
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="pbem-faults-")))
        folder.chmod(0o755)
        self.disk, self.log, self.postgres = folder / "disk", folder / "log", None
        self.disk.mkdir()
        mount = subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "pbem", self.disk])
        need(not mount.returncode, "A disk to fill must be mounted by root")
        self.callback(subprocess.run, ["umount", "--lazy", self.disk], check=True)
        self.relay = FaultyRelay()
        self.relay.start()
        self.callback(self.relay.close)
        if database == "postgres":
            self.postgres = self.enter_context(Postgres(durable=True, within=self.disk))
            self.place, homes = self.postgres.url, [folder / "one", folder / "two"]
            Store(self.place).close()
            self.postgres.run(_POSTGRES_LEDGER)
        else:
            self.place, homes = self.disk / "pbem.sqlite", [self.disk]
            Store(self.place).close()
            with closing(sqlite3.connect(self.place)) as connection:
                connection.executescript(_SQLITE_LEDGER)
        self.workers = [Worker(self, home) for home in homes]
        return self

    def fill_disk(self):
        if not self.postgres:
            # Or the space that SQLite's journal already has would hide a full disk for a long time.
            with closing(sqlite3.connect(self.place, 1)) as connection, suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with (self.disk / "ballast").open("wb", buffering=0) as ballast, suppress(OSError):
            while ballast.write(bytes(1 << 20)):
                pass

    def free_disk(self):
        (self.disk / "ballast").unlink()
        if self.postgres:
            self.postgres.revive()
