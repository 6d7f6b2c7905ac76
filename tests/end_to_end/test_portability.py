"""The host's commands without Unix's own calls, and with output in a code page. This is no run on Windows."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from pbem.storage.locks import locked
from pbem.storage.sqlite import Sqlite
from tests.end_to_end.real_mail import PBEM
from tests.end_to_end.server import PATIENCE, Server
from tests.support.mail_servers import eventually, reserve_port
from tests.support.token_server import USER, TokenServer


@pytest.fixture
def pbem(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("without_unix")), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("PYTHONWARNDEFAULTENCODING", "1")
    check = "import os, sys; assert not (hasattr(os, 'nice') or sys.modules['fcntl'])"
    subprocess.run([sys.executable, "-c", check], check=True)

    def run(*arguments, code=0, input=b""):
        result = subprocess.run([PBEM, *arguments], cwd=tmp_path, input=input, capture_output=True, timeout=PATIENCE)
        assert result.returncode == code, result.stderr.decode()
        return (result.stdout + result.stderr).decode()

    return run


def test_a_site_is_set_up_served_and_restored(pbem, tmp_path, monkeypatch, relay):
    monkeypatch.setenv("PBEM_DATA_DIR", "игры")
    pbem("init", "--address=games@example.org", "--data-dir=игры")
    with ExitStack() as stack, monkeypatch.context() as loop:
        # The listener is its own relay.
        loop.setenv("PBEM_SMTP_LISTEN", place := f"127.0.0.1:{reserve_port(stack)}")
        loop.setenv("PBEM_SMTP_RELAY", f"smtp://{place}")
        assert re.search(r"data is in игры(.|\n)*comes back in", pbem("doctor"))
    pbem("new", "warlords", "Борис <boris@example.org>", "bot")
    assert "Борис" in pbem("report", "last")
    assert "Жанна" in pbem("report", "last", "--as", "Жанна", code=1)
    pbem("deliver", code=65)
    pbem("deliver", input="From: ada@example.org\n\nПривет".encode())
    pbem("backup", "копия.sqlite")

    server = Server(tmp_path, relay)
    del server.settings["PBEM_PICTURES"]
    with server:
        letters = {letter.to: letter for letter in (relay.letters.get(timeout=PATIENCE) for _ in range(2))}
        assert "ada@example.org" in letters
        assert "image/png" in [part.get_content_type() for part in letters["boris@example.org"].message.walk()]
        assert "running on игры already" in pbem("serve", code=1)
        assert "Stop the server first" in pbem("restore", "копия.sqlite", code=1)
        eventually((tmp_path / "игры/operator-link").exists, "the link")
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
    (tmp_path / "игры").rename(tmp_path / "old")
    assert "Restored 1 game" in pbem("restore", "копия.sqlite")


def test_a_mailbox_is_signed_in_to(pbem):
    with TokenServer() as provider:
        pbem("init", f"--address={USER}", f"--imap=imap://{USER}@127.0.0.1:1", *provider.options)
        assert "Permission is given" in pbem("authorise")


def test_a_lock_is_shared_only_by_those_who_share(tmp_path):
    def can_follow(first, second):
        with locked(tmp_path / "lock", 0, shared=first) as one, locked(tmp_path / "lock", 0, shared=second) as other:
            assert one
            return other

    assert [can_follow(first, second) for first in (True, False) for second in (True, False)] == [True] + [False] * 3


def test_sqlite_is_asked_for_the_fsync_that_macos_needs(tmp_path):
    with closing(Sqlite(tmp_path / "pbem.sqlite")) as database:
        assert database.read("PRAGMA fullfsync") == [(1,)]
