"""Hand letters to the relay, or to a Maildir when there is none.

A letter leaves the outbox only after it has been taken. A crash in between sends
it again with the same Message-ID, which mail systems show once.
"""

import asyncio
import logging
import mailbox
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote, urlsplit

import aiosmtplib

from pbem.campaign.campaign import Campaign
from pbem.mail.addresses import Mailbox
from pbem.storage.rows import Alert, Commit, Letter

log = logging.getLogger(__name__)

LONGEST_WAIT = 900
_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


class Undeliverable(Exception):
    """Trying this letter again would not help."""


class Postbox(Protocol):
    async def send(self, sender: Mailbox, letter: Letter) -> None: ...


@dataclass(frozen=True)
class Maildir:
    folder: Path

    async def send(self, sender: Mailbox, letter: Letter) -> None:
        await asyncio.to_thread(lambda: mailbox.Maildir(self.folder).add(letter.raw.replace(b"\r\n", b"\n")))

    def __str__(self) -> str:
        return f"the Maildir {self.folder}"


@dataclass(frozen=True)
class Relay:
    scheme: str
    host: str
    port: int
    user: str | None
    password: str | None = field(repr=False)

    @classmethod
    def at(cls, url: str) -> "Relay":
        parts = urlsplit(url)
        if parts.scheme not in _PORTS or not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment:
            raise ValueError("it should look like smtp://HOST:PORT, smtp+starttls://USER:PASSWORD@HOST or smtps://...")
        user, password = (unquote(part) if part else None for part in (parts.username, parts.password))
        return cls(parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme], user, password)

    async def send(self, sender: Mailbox, letter: Letter) -> None:
        try:
            await aiosmtplib.send(
                letter.raw,
                sender=sender.address,
                recipients=[letter.recipient],
                hostname=self.host,
                port=self.port,
                username=self.user,
                password=self.password,
                local_hostname=sender.domain,
                use_tls=self.scheme == "smtps",
                # Never left to the library's default, which falls back to plain text.
                start_tls=self.scheme == "smtp+starttls",
                timeout=30,
            )
        except aiosmtplib.SMTPRecipientsRefused as error:
            if error.recipients[0].code >= 500:
                raise Undeliverable(str(error.recipients[0])) from None
            raise
        except aiosmtplib.SMTPDataError as error:
            if error.code >= 500:
                raise Undeliverable(str(error)) from None
            raise

    def __str__(self) -> str:
        return f"the relay {self.host}:{self.port}"


class Outbox:
    def __init__(self, campaign: Campaign, sender: Mailbox, postbox: Postbox, operator: str) -> None:
        self.store, self.clock = campaign.store, campaign.clock
        self.sender, self.postbox, self.operator = sender, postbox, operator

    async def send_due(self) -> bool:
        """Say whether any letter was tried."""
        letters = await asyncio.to_thread(self.store.sendable, self.clock())
        for letter in letters:
            try:
                await self.postbox.send(self.sender, letter)
            except Exception as error:
                await asyncio.to_thread(self._failed, letter, error)
            else:
                await asyncio.to_thread(self.store.letter_sent, letter.id)
        return bool(letters)

    def _failed(self, letter: Letter, error: Exception) -> None:
        reason = (str(error) or type(error).__name__).encode(errors="replace").decode()
        if not isinstance(error, Undeliverable):
            wait = min(LONGEST_WAIT, 2**letter.attempts)
            log.warning("Letter %d was not sent, and will be tried again in %d s: %s", letter.id, wait, reason)
            self.store.letter_failed(letter.id, reason, self.clock() + wait)
            return
        log.error("Letter %d was refused for good: %s", letter.id, reason)
        self.store.letter_failed(letter.id, reason, None)
        if letter.recipient != self.operator:
            text = (
                f'The relay refused a letter to {letter.recipient}: {reason}. It is kept, and "pbem retry" resends it.'
            )
            self.store.commit(Commit(alerts=[Alert("A letter could not be delivered", text)]))
