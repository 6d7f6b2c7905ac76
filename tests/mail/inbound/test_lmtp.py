"""LMTP as it goes over the wire."""

import asyncio
import re

from pbem.mail.inbound.listener import listen
from pbem.mail.reading import MAX_MAIL_BYTES
from pbem.storage import StorageError
from tests.support.system import MAILBOX

ENVELOPE = (
    b"MAIL FROM:<ada@example.org>\r\nRCPT TO:<pbem+a@example.org>\r\nRCPT TO:<ben@example.org>\r\n"
    b"RCPT TO:<pbem+b@example.org>\r\nDATA\r\n"
)
OPENING = [250, 250, 550, 250, 354]


async def codes(system, *mails):
    """The answers to these mails, all sent at once down one connection."""
    server = await listen(system.service, MAILBOX, "127.0.0.1", 0, lmtp=True)
    reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
    writer.write(b"LHLO localhost\r\n" + b"".join(ENVELOPE + mail + b".\r\n" for mail in mails) + b"QUIT\r\n")
    answers = await asyncio.wait_for(reader.read(), 60)
    writer.close()
    server.close()
    return [int(code) for code in re.findall(rb"^(\d+) ", answers, re.M)][2:-1]


async def test_each_accepted_recipient_gets_a_status_and_the_mail_is_stored_once(system):
    assert await codes(system, b"one\r\n", b"two\r\n") == [*OPENING, 250, 250] * 2
    assert [(mail.recipients, mail.raw) for mail in system.store.inbox.arrivals("new")] == [
        ("pbem+a@example.org pbem+b@example.org", raw) for raw in (b"one\r\n", b"two\r\n")
    ]


async def test_a_mail_that_is_too_large_is_refused_for_each_recipient(system):
    large = (b"x" * 9998 + b"\r\n") * (MAX_MAIL_BYTES // 9000)
    assert await codes(system, large, b"small\r\n") == [*OPENING, 552, 552, *OPENING, 250, 250]


async def test_a_mail_that_cannot_be_stored_is_deferred_for_each_recipient(system, monkeypatch):
    def full(*arguments):
        raise StorageError("disk full")

    monkeypatch.setattr(system.store.inbox, "receive", full)
    assert await codes(system, b"one\r\n") == [*OPENING, 451, 451]
