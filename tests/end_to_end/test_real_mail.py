"""Games played through real Postfix and Dovecot."""

import os
import re
from contextlib import closing
from email.message import EmailMessage

import pytest

from pbem.mail.reading import read_bounce
from pbem.storage import Store
from tests.end_to_end.real_mail import PEOPLE, assert_played_out, pbem, play
from tests.end_to_end.server import Server
from tests.support.mail_servers import Dovecot, Postfix, eventually


@pytest.fixture
def dovecot(monkeypatch):
    with Dovecot() as dovecot:
        monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.authority))
        yield dovecot.start()


@pytest.fixture
def postfix(dovecot):
    with Postfix(dovecot) as postfix:
        yield postfix.start()


def stored(folder, state):
    with closing(Store(folder / "pbem-data/pbem.sqlite")) as store:
        return store.inbox.arrivals(state)


def test_a_game_is_played_behind_postfix_by_lmtp(tmp_path, postfix, dovecot):
    relay, lmtp = f"--relay=smtp://127.0.0.1:{postfix.port}", f"--lmtp={postfix.pbem_port}"
    pbem(tmp_path, "init", "--address=pbem@games.example.org", relay, lmtp, check=True)
    with Server(tmp_path) as server:
        assert b"It came back, and the server read it." in pbem(tmp_path, "doctor", check=True).stdout
        server.create(*PEOPLE, turn_limit=3)
        assert_played_out(server, *play(postfix, dovecot))

        server.create({"name": "Cy", "email": "nobody@example.net"}, {"name": "Bot", "bot": True})
        arrival = eventually(lambda: [mail for mail in stored(tmp_path, "robot") if mail.sender == "<>"], "a bounce")[0]
        bounce = read_bounce(arrival.raw, arrival.sender)
        assert (bounce.permanent, bounce.reason[:9]) == (True, "550 5.1.1")
        assert re.search(rf"Message-ID: <{server.game[-8:]}-", bounce.returned)


def test_a_game_is_hosted_from_an_ordinary_mailbox(tmp_path, postfix, dovecot):
    def bare_reply(letter, typed):
        """Nothing is quoted, and the Message-ID is as good as replaced, so only the subject names the game."""
        assert letter.reply_to == "host@example.net"
        message = letter.reply(typed, In_Reply_To=None)
        message.set_content(typed)
        return message

    relay, imap = f"--relay={postfix.submission_url}", f"--imap={dovecot.url()}"
    pbem(tmp_path, "init", "--address=host@example.net", relay, imap, check=True)
    assert b"It came back." in pbem(tmp_path, "doctor", check=True).stdout
    with Server(tmp_path) as server:
        server.create(*PEOPLE, turn_limit=2)
        assert_played_out(server, *play(postfix, dovecot, bare_reply))


def test_the_doctor_finds_that_a_mailbox_has_no_plus_addressing(tmp_path, postfix, dovecot, monkeypatch):
    monkeypatch.setenv("PBEM_ADDRESS", "host@example.net")
    monkeypatch.setenv("PBEM_SMTP_RELAY", postfix.submission_url)
    monkeypatch.setenv("PBEM_IMAP", dovecot.url("imap+starttls"))
    monkeypatch.setenv("PBEM_PLUS_ADDRESSING", "true")
    result = pbem(tmp_path, "doctor", text=True)
    assert result.returncode == 1
    assert re.search(r"bounced: 550 5.1.1 .*\n.*set plus_addressing = false", result.stdout)


# Postfix runs commands as a user who may not be able to read this checkout or its Python. So the command that it
# runs passes on its input and arguments, and waits to be told how the real one exited.
GO_BETWEEN = """#!/bin/sh
cat > mail
printf '%s\\n' "$@" > arguments.part && mv arguments.part arguments
exit "$(cat exit)"
"""


def test_postfix_pipes_mail_to_deliver_and_keeps_it_while_it_cannot_be_stored(tmp_path, dovecot):
    with Postfix(dovecot, by_command=True) as postfix:
        folder = postfix.folder / "pbem"
        folder.chmod(0o777)
        (folder / "pbem").write_text(GO_BETWEEN)
        (folder / "pbem").chmod(0o755)
        os.mkfifo(folder / "exit")
        (folder / "exit").chmod(0o644)
        postfix.start()

        def pipe(sender, status):
            message = EmailMessage()
            message["From"], message["To"] = "ada@example.net", "pbem+token@games.example.org"
            message.set_content("Hello\n.\nend")
            postfix.send(message, sender)
            eventually((folder / "arguments").exists, "the command")
            arguments = (folder / "arguments").read_text().splitlines()
            (folder / "arguments").unlink()
            code = pbem(tmp_path, *arguments, input=(folder / "mail").read_bytes()).returncode
            (folder / "exit").write_text(str(code))
            eventually(lambda: f"status={status}" in postfix.log.read_text(), status)

        pipe("ada@example.net", "deferred")
        pbem(tmp_path, "init", "--address=pbem@games.example.org", check=True)
        pipe("<>", "sent")
    [arrival] = stored(tmp_path, "new")
    assert (arrival.sender, arrival.recipients) == ("", "pbem+token@games.example.org")
    assert arrival.raw.endswith(b"\nHello\n.\nend\n")
