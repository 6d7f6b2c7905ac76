"""init, deliver, doctor, and looking after stuck mail."""

import contextlib
import re
import stat
from pathlib import Path

import aiosmtplib
import pytest

from pbem.cli import settings
from pbem.cli.commands import init
from pbem.mail.outbound.signing import Signer
from pbem.mail.reading import MAX_MAIL_BYTES
from pbem.storage.rows import Commit, Filed, Letter
from tests.support.mail_servers import reserve_port

MAIL = b"Return-Path: <ada@example.org>\nFrom: Ada <other@example.org>\n\nready\xff\n"


@pytest.fixture
def store(pbem):
    pbem("init", "--address", "games@example.org")
    with contextlib.closing(settings.load().open().store) as store:
        yield store


@pytest.fixture
def port():
    with contextlib.ExitStack() as stack:
        yield reserve_port(stack)


def test_init_asks_a_terminal_and_keeps_the_password_private_and_exact(pbem, monkeypatch):
    monkeypatch.setattr(init, "is_interactive", lambda: True)
    password = 'a "b" 100%25\\ @#/ü'
    answers = ["games", "games@example.org", "y", "", "", password, "", "mail.example.org:587", "me@example.org"]
    said = pbem("init", input="\n".join(answers) + "\n")
    assert ("should be a bare mail address" in said, password in said) == (True, False)
    chosen = settings.load()
    assert [(s.scheme, s.host, s.port, s.user, s.password) for s in (chosen.imap, chosen.smtp_relay)] == [
        ("imaps", "imap.example.org", 993, "games@example.org", password),
        ("smtp+starttls", "mail.example.org", 587, "games@example.org", password),
    ]
    assert (chosen.address.plus, chosen.operator) == (False, "me@example.org")
    assert stat.S_IMODE(Path("pbem.toml").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("way_in", "smtp"),
    [([], ("127.0.0.1", 2525)), (["--lmtp=127.0.0.1:2424"], None), (["--imap=imaps://a:b@example.org"], None)],
)
def test_init_leaves_the_smtp_listener_on_only_if_mail_has_no_other_way_in(pbem, way_in, smtp):
    pbem("init", "--address", "games@example.org", *way_in)
    assert settings.load().smtp_listen == smtp


def test_init_writes_nothing_wrong_and_replaces_nothing_unasked(pbem):
    assert "imap is wrong" in pbem("init", "--imap", "imap.example.org", code=1)
    assert list(Path().iterdir()) == []
    pbem("init", "--address", "a@example.org")
    assert "--force" in pbem("init", "--address", "b@example.org", code=1)
    assert settings.load().address.address == "a@example.org"
    pbem("init", "--address", "b@example.org", "--force")
    assert settings.load().address.address == "b@example.org"


@pytest.mark.parametrize(
    ("arguments", "envelope"),
    [
        ([], ("ada@example.org", "games@example.org")),
        (["--sender=", "--", "Games+x@example.org", "ben@example.org"], ("", "Games+x@example.org")),
    ],
)
def test_deliver_stores_a_mail_with_no_server_running(pbem, store, arguments, envelope):
    assert pbem("deliver", *arguments, input=MAIL) == ""
    [mail] = store.inbox.arrivals("new")
    assert (mail.sender, mail.recipients, mail.raw) == (*envelope, MAIL)


@pytest.mark.parametrize(
    ("arguments", "mail", "code", "status"),
    [
        (["--wrong"], MAIL, 64, "4.3.5"),
        ([], b"\n", 65, "5.6.0"),
        ([], b"x" * (MAX_MAIL_BYTES + 1), 65, "5.3.4"),
        (["ben@example.org"], MAIL, 67, "5.1.1"),
    ],
    ids=["usage", "empty", "too large", "not ours"],
)
def test_deliver_refuses_with_the_codes_of_sysexits(pbem, store, arguments, mail, code, status):
    assert pbem("deliver", *arguments, input=mail, code=code).startswith(status)
    assert store.inbox.arrivals("new") == []


@pytest.mark.parametrize("file", ["other", "pbem.toml", "pbem-data/pbem.sqlite"])
def test_deliver_leaves_the_mail_with_the_mail_server_when_the_fault_is_the_operators(pbem, file):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("nonsense " * 100)
    assert pbem("deliver", input=MAIL, code=75).startswith("4.3.0")


def test_stuck_mail_is_listed_and_retried_or_discarded_one_by_one(pbem, store):
    store.commit(Commit(letters=[Letter(f"{name}@example.org", b"") for name in ("ada", "ben")]))
    for id in (1, 2):
        store.inbox.receive(lambda: 1e9, "cy@example.org", "", b"Subject: \x1b[2Jsecret\n\n")
        store.commit(Commit(filed=Filed(id, "failed")))
        store.commit(Commit(failed=[Letter("", b"", 1, None, "550 Gone", id=id)]))
    listed = pbem("trouble")
    assert "Mail 2 from 'cy@example.org', 2001-09-09 01:46 UTC: set aside" in listed
    assert "Letter 1 to ada@example.org: refused for good. 550 Gone" in listed
    assert ("secret" in listed, "Subject: [2Jsecret" in pbem("trouble", "--details")) == (False, True)
    assert "Not stuck: letter 9" in pbem("discard", "--mail", 1, "--letter", 9, code=1)
    pbem("retry", "--mail", 1, "--letter", 2)
    assert ([mail.id for mail in store.inbox.arrivals("new")], [letter.id for letter in store.outbox.sendable(1)]) == (
        [1],
        [2],
    )
    pbem("discard", "--mail", 2, "--letter", 1)
    assert re.findall(r"(?:Mail|Letter) \d", pbem("trouble")) == ["Mail 1", "Letter 2"]
    assert "is the server running?" in pbem("trouble")


def test_the_doctor_says_what_to_fix(pbem, monkeypatch, relay, port):
    monkeypatch.setenv("PBEM_SMTP_LISTEN", "127.0.0.1:0")
    assert "FIX There is no relay" in pbem("doctor", code=1)
    monkeypatch.setenv("PBEM_SMTP_RELAY", f"smtp://127.0.0.1:{port}")
    assert f"Nothing listens on port {port}" in pbem("doctor", code=1)
    monkeypatch.setenv("PBEM_SMTP_RELAY", relay.url)
    assert "did not come back in 0 s. Your mail server must hand" in pbem("doctor", "--wait", 0, code=1)
    monkeypatch.setenv("PBEM_SMTP_LISTEN", f"127.0.0.1:{relay.port}")
    assert "PBEM_SMTP_LISTEN chooses another place" in pbem("doctor", code=1)


def test_the_doctor_checks_the_key_that_init_made(pbem, monkeypatch, port):
    # The listener is its own relay, which is the shortest loop there is.
    monkeypatch.setenv("PBEM_SMTP_LISTEN", f"127.0.0.1:{port}")
    said = pbem("init", "--address", "games@example.org", "--relay", f"smtp://127.0.0.1:{port}", "--dkim")
    record = re.search(r"at pbem._domainkey.example.org: (v=DKIM1; k=rsa; p=\S+)", said)[1]
    monkeypatch.setattr(Signer, "published", lambda signer: "")
    assert f"Publish this TXT record: {record}" in pbem("doctor", code=1)
    monkeypatch.setattr(Signer, "published", lambda signer: record)
    assert "signature holds" in pbem("doctor")
    assert settings.load().open().store.inbox.arrivals("new") == []
    data = aiosmtplib.SMTP.data
    monkeypatch.setattr(aiosmtplib.SMTP, "data", lambda self, raw, **more: data(self, raw + b"A footer\r\n", **more))
    assert "breaks their signature" in pbem("doctor", code=1)


def test_settings_copied_from_a_web_page_load(tmp_path):
    (tmp_path / "pbem.toml").write_text('smtp_listen\u00a0=\u00a0"off"\nplus_addressing = false\n', "utf-8")
    chosen = settings.load({}, tmp_path / "pbem.toml")
    assert (chosen.smtp_listen, chosen.address.plus) == (None, False)
