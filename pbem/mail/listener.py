"""The SMTP door. It answers 250 only once the mail is on disk, and relays nothing."""

import asyncio
import logging

from aiosmtpd.smtp import SMTP, Envelope, Session

from pbem.campaign.campaign import Campaign
from pbem.mail.addresses import Mailbox

log = logging.getLogger(__name__)

# Room for a photo in a signature.
MAX_MAIL_BYTES = 5_000_000


class _Protocol(SMTP):
    # Real clients send HTML in lines far longer than the standard's 1,000 bytes.
    line_length_limit = MAX_MAIL_BYTES


class _Handler:
    def __init__(self, campaign: Campaign, mailbox: Mailbox) -> None:
        self.campaign, self.mailbox = campaign, mailbox

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if not self.mailbox.receives(address):
            return f"550 5.1.1 No such mailbox: this server takes mail for {self.mailbox.address} only"
        if len(envelope.rcpt_tos) >= 20:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        sender, recipients = (
            text.encode(errors="replace").decode() for text in (envelope.mail_from or "", " ".join(envelope.rcpt_tos))
        )
        raw = envelope.original_content or b""
        try:
            await asyncio.to_thread(self.campaign.store.receive, self.campaign.clock, sender, recipients, raw)
        except Exception:
            log.exception("A mail could not be stored.")
            return "451 4.3.0 The mail could not be stored; please try again later"
        return "250 OK"


async def listen(campaign: Campaign, mailbox: Mailbox, host: str, port: int) -> asyncio.Server:
    handler = _Handler(campaign, mailbox)

    def protocol() -> SMTP:
        return _Protocol(
            handler, hostname=mailbox.domain, ident="pbem", data_size_limit=MAX_MAIL_BYTES, enable_SMTPUTF8=True
        )

    return await asyncio.get_running_loop().create_server(protocol, host, port)
