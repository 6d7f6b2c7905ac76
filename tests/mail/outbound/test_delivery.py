import mailbox

import aiosmtplib
import pytest

from pbem.mail.inbound.listener import listen
from pbem.mail.outbound import outbox
from pbem.mail.outbound.relay import Maildir, Relay
from pbem.storage import StorageError
from tests.support.system import MAILBOX, OPERATOR


async def deliver(system, transport):
    system.work()
    transport = Relay.at(transport) if isinstance(transport, str) else transport
    while await outbox.Outbox(system.service, MAILBOX, transport).send_due():
        pass


async def test_letters_outlast_an_outage_and_a_restart_with_growing_waits(system, relay):
    relay.stop()
    system.create("warlords", "Ada", "Bot")
    waits = []
    for _ in range(12):
        await deliver(system, relay.url)
        [stuck] = system.store.outbox.troubled_letters()
        waits.append(stuck.next_try - system.time)
        system.time = stuck.next_try
    assert waits == [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 900, 900]
    system.send(0, "ready")
    system.start()
    relay.start()
    await deliver(system, relay.url)
    first, second = relay.taken()
    assert str(first.message["Message-ID"]).encode() in stuck.raw
    assert ("The game begins" in first.subject, "is yours" in second.subject) == (True, True)
    assert system.store.outbox.troubled_letters() == []


@pytest.mark.parametrize(
    ("answer", "recipients", "retried"),
    [
        ("450 Greylisted", ["ben@example.org"], True),
        ("550 No such user", ["ben@example.org", OPERATOR, OPERATOR], False),
    ],
)
async def test_one_refused_recipient_holds_up_no_other_and_its_letter_is_kept(
    system, relay, answer, recipients, retried
):
    relay.rcpt_answer = answer
    system.create()
    await deliver(system, relay.url)
    await deliver(system, relay.url)
    assert [letter.to for letter in relay.taken()] == recipients
    assert (system.store.outbox.troubled_letters()[0].next_try is not None) == retried
    relay.rcpt_answer = None
    system.store.retry_mail()
    await deliver(system, relay.url)
    assert [letter.to for letter in relay.taken()] == ["ada@example.org"]


async def test_starttls_never_falls_back_to_plain_text(system, relay):
    system.create("warlords", "Ada", "Bot")
    await deliver(system, relay.url.replace("smtp:", "smtp+starttls:"))
    assert relay.taken() == []
    assert "STARTTLS" in system.store.outbox.troubled_letters()[0].error


async def test_with_no_relay_letters_go_to_a_maildir(system, tmp_path):
    system.create()
    await deliver(system, Maildir(tmp_path / "Maildir"))
    assert sorted(letter["To"] for letter in mailbox.Maildir(tmp_path / "Maildir")) == [
        "ada@example.org",
        "ben@example.org",
    ]


@pytest.fixture
async def post(system):
    server = await listen(system.service, MAILBOX, "127.0.0.1", 0)
    port = server.sockets[0].getsockname()[1]
    yield lambda to, raw: aiosmtplib.send(
        raw, sender="ada@example.org", recipients=[to], hostname="127.0.0.1", port=port, local_hostname="localhost"
    )
    server.close()


async def test_a_mail_is_on_disk_when_it_is_acknowledged(system, post):
    raw = b"Subject: long\r\n\r\n" + b"x" * 20_000 + b"\r\n"
    await post("PBEM+anything@example.org", raw)
    system.start()
    assert system.store.inbox.next_arrival().raw == raw


async def test_a_mail_that_cannot_be_stored_is_deferred(system, post, monkeypatch):
    def full(*arguments):
        raise StorageError("disk full")

    monkeypatch.setattr(system.store.inbox, "receive", full)
    with pytest.raises(aiosmtplib.SMTPDataError) as refused:
        await post(MAILBOX.address, b"ready")
    assert refused.value.code == 451


@pytest.mark.parametrize("to", ["ben@example.org", "pbem@example.com", "pbemx@example.org"])
async def test_the_listener_relays_nothing(system, post, to):
    with pytest.raises(aiosmtplib.SMTPRecipientsRefused):
        await post(to, b"hello")
    assert system.store.inbox.next_arrival() is None
