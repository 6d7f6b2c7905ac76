"""A PostgreSQL server of the tests' own, on loopback."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg

from tests.support.needs import need


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, *, durable=False, within=None):
        found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
        self.programs = Path(need(next(filter(None, found), None), "PostgreSQL is not installed")).parent
        self.port, self.durable, self._numbers = free_port(), durable, itertools.count()
        self._within = within
        self.url = f"postgresql://pbem:s3cret-word@127.0.0.1:{self.port}/postgres"
        # It will not run as root.
        self._user = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="pbem-postgres-", dir=self._within))
        (self.folder / "password").write_text("s3cret-word")
        if self._user:
            shutil.chown(self.folder, "nobody")
        options = ["-U", "pbem", "-A", "password", "--pwfile", self.folder / "password", "-E", "UTF8", "--no-locale"]
        initdb = [self.programs / "initdb", "-N", *options, self.folder / "data"]
        subprocess.run(initdb, check=True, capture_output=True, **self._user)
        self.start()
        return self

    def __exit__(self, *details):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", "jit=off", *["-F"] * (not self.durable)]
        with (self.folder / "log").open("a") as log:
            command = [self.programs / "postgres", "-D", self.folder / "data", *options]
            self.process = subprocess.Popen(command, stderr=log, **self._user)
        for _ in range(1200):
            try:
                return self.run("SELECT 1")
            except psycopg.OperationalError:
                assert self.process.poll() is None, (self.folder / "log").read_text()
                time.sleep(0.05)
        raise AssertionError("PostgreSQL did not start")

    def revive(self):
        """A full disk may have stopped it."""
        try:
            self.run("SELECT 1")
        except psycopg.OperationalError:
            self.crash()
            self.start()

    def crash(self):
        """With no checkpoint, so the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def run(self, statement):
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(statement)

    def fresh_url(self):
        """A schema of its own, which costs much less than a database."""
        self.run(f"CREATE SCHEMA {(schema := f'test{next(self._numbers)}')}")
        return f"{self.url}?options=-csearch_path%3D{schema}"
