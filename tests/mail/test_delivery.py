import mailbox

import aiosmtplib
import pytest

from pbem.mail import outbox
from pbem.mail.listener import listen
from pbem.mail.relay import Maildir, Relay
from pbem.storage import StorageError
from tests.service import MAILBOX, OPERATOR


async def deliver(service, postbox):
    service.work()
    postbox = Relay.at(postbox) if isinstance(postbox, str) else postbox
    while await outbox.Outbox(service.campaign, MAILBOX, postbox).send_due():
        pass


async def test_letters_outlast_an_outage_and_a_restart_with_growing_waits(service, relay):
    relay.stop()
    service.create("warlords", "Ada", "Bot")
    waits = []
    for _ in range(12):
        await deliver(service, relay.url)
        [stuck] = service.store.troubled_letters()
        waits.append(stuck.next_try - service.time)
        service.time = stuck.next_try
    assert waits == [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 900, 900]
    service.send(0, "ready")
    service.start()
    relay.start()
    await deliver(service, relay.url)
    first, second = relay.taken()
    assert str(first.message["Message-ID"]).encode() in stuck.raw
    assert ("The game begins" in first.subject, "is yours" in second.subject) == (True, True)
    assert service.store.troubled_letters() == []


@pytest.mark.parametrize(
    ("answer", "recipients", "retried"),
    [
        ("450 Greylisted", ["ben@example.org"], True),
        ("550 No such user", ["ben@example.org", OPERATOR, OPERATOR], False),
    ],
)
async def test_one_refused_recipient_holds_up_no_other_and_its_letter_is_kept(
    service, relay, answer, recipients, retried
):
    relay.rcpt_answer = answer
    service.create()
    await deliver(service, relay.url)
    await deliver(service, relay.url)
    assert [letter.to for letter in relay.taken()] == recipients
    assert (service.store.troubled_letters()[0].next_try is not None) == retried
    relay.rcpt_answer = None
    service.store.retry_mail()
    await deliver(service, relay.url)
    assert [letter.to for letter in relay.taken()] == ["ada@example.org"]


async def test_starttls_never_falls_back_to_plain_text(service, relay):
    service.create("warlords", "Ada", "Bot")
    await deliver(service, relay.url.replace("smtp:", "smtp+starttls:"))
    assert relay.taken() == []
    assert "STARTTLS" in service.store.troubled_letters()[0].error


async def test_with_no_relay_letters_go_to_a_maildir(service, tmp_path):
    service.create()
    await deliver(service, Maildir(tmp_path / "Maildir"))
    assert sorted(letter["To"] for letter in mailbox.Maildir(tmp_path / "Maildir")) == [
        "ada@example.org",
        "ben@example.org",
    ]


@pytest.fixture
async def post(service):
    server = await listen(service.campaign, MAILBOX, "127.0.0.1", 0)
    port = server.sockets[0].getsockname()[1]
    yield lambda to, raw: aiosmtplib.send(
        raw, sender="ada@example.org", recipients=[to], hostname="127.0.0.1", port=port, local_hostname="localhost"
    )
    server.close()


async def test_a_mail_is_on_disk_when_it_is_acknowledged(service, post):
    raw = b"Subject: long\r\n\r\n" + b"x" * 20_000 + b"\r\n"
    await post("PBEM+anything@example.org", raw)
    service.start()
    assert service.store.next_arrival().raw == raw


async def test_a_mail_that_cannot_be_stored_is_deferred(service, post, monkeypatch):
    def full(*arguments):
        raise StorageError("disk full")

    monkeypatch.setattr(service.store, "receive", full)
    with pytest.raises(aiosmtplib.SMTPDataError) as refused:
        await post(MAILBOX.address, b"ready")
    assert refused.value.code == 451


@pytest.mark.parametrize("to", ["ben@example.org", "pbem@example.com", "pbemx@example.org"])
async def test_the_listener_relays_nothing(service, post, to):
    with pytest.raises(aiosmtplib.SMTPRecipientsRefused):
        await post(to, b"hello")
    assert service.store.next_arrival() is None
