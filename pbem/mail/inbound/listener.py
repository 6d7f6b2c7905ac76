"""The SMTP and LMTP listeners. They answer 250 only once the mail is on disk, and relay nothing."""

import asyncio
import logging
from typing import AnyStr

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session

from pbem.mail.addresses import Mailbox
from pbem.mail.reading import MAX_MAIL_BYTES
from pbem.service.core import Service

log = logging.getLogger(__name__)

MAX_RECIPIENTS = 20


def take(service: Service, sender: str, recipients: list[str], raw: bytes) -> None:
    """Put a mail in the inbox, once however many of our addresses it names."""
    sender, addresses = (text.encode(errors="replace").decode() for text in (sender, " ".join(recipients)))
    service.store.inbox.receive(service.clock, sender, addresses, raw)


class _Smtp(SMTP):
    # Real clients send HTML in lines far longer than the standard's 1,000 bytes.
    line_length_limit = MAX_MAIL_BYTES


class _Lmtp(_Smtp, LMTP):
    """LMTP answers a mail once for each recipient (RFC 2033), refusals included. aiosmtpd answers once in all."""

    _answers_owed = 1

    async def push(self, status: AnyStr) -> None:
        owed, self._answers_owed = self._answers_owed, 1
        if self.envelope and str(status).startswith("354"):
            self._answers_owed = len(self.envelope.rcpt_tos)
        for _ in range(owed):
            await super().push(status)


class _Handler:
    def __init__(self, service: Service, mailbox: Mailbox) -> None:
        self.service, self.mailbox = service, mailbox

    async def handle_EHLO(
        self, server: SMTP, session: Session, envelope: Envelope, hostname: str, answers: list[str]
    ) -> list[str]:
        session.host_name = hostname
        return [answers[0], "250-PIPELINING", *answers[1:]]

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if not self.mailbox.accepts(address):
            return f"550 5.1.1 No such mailbox: this server takes mail for {self.mailbox.address} only"
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        try:
            raw = envelope.original_content or b""
            await asyncio.to_thread(take, self.service, envelope.mail_from or "", envelope.rcpt_tos, raw)
        except Exception:
            log.exception("A mail could not be stored.")
            return "451 4.3.0 The mail could not be stored; please try again later"
        return "250 2.0.0 OK"


async def listen(service: Service, mailbox: Mailbox, host: str, port: int, *, lmtp: bool = False) -> asyncio.Server:
    handler = _Handler(service, mailbox)

    def protocol() -> SMTP:
        return (_Lmtp if lmtp else _Smtp)(
            handler, hostname=mailbox.domain, ident="pbem", data_size_limit=MAX_MAIL_BYTES, enable_SMTPUTF8=True
        )

    return await asyncio.get_running_loop().create_server(protocol, host, port)
