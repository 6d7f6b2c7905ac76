"""Where letters are handed over: a relay, or a Maildir when there is none."""

import asyncio
import mailbox
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

import aiosmtplib

from pbem.mail.addresses import Mailbox
from pbem.mail.servers import Server
from pbem.storage.rows import Letter

# Relays keep their objections to us, the sender, until a recipient is named.
_OUR_FAULT = re.compile(
    r"^53[08]|relay(ing)? (access )?(is )?(denied|not|prohibited)|(unable|permitted) to relay|not relay|authenticat"
    r"|sender (address|verify)|client host|helo command|(sending|rate) limit",
    re.I,
)


class RecipientRefused(Exception):
    """The relay says that this address will never take mail."""


class Postbox(Protocol):
    async def send(self, sender: Mailbox, letter: Letter) -> None: ...


@dataclass(frozen=True)
class Maildir:
    folder: Path

    async def send(self, sender: Mailbox, letter: Letter) -> None:
        await asyncio.to_thread(lambda: mailbox.Maildir(self.folder).add(letter.raw.replace(b"\r\n", b"\n")))

    def __str__(self) -> str:
        return f"the Maildir {self.folder}"


class Relay(Server):
    PORTS = {"smtps": 465, "smtp+starttls": 587, "smtp": 25}  # noqa: RUF012

    @classmethod
    def at(cls, url: str) -> Self:
        if (relay := super().at(url)).folder:
            raise ValueError("nothing may follow the host and port")
        return relay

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
                use_tls=self.is_tls,
                # Never left to the library's default, which falls back to plain text.
                start_tls=self.is_starttls,
                timeout=30,
            )
        except aiosmtplib.SMTPRecipientsRefused as error:
            code, answer = error.recipients[0].code, f"{error.recipients[0].code} {error.recipients[0].message}"
            is_final = code >= 500 and not _OUR_FAULT.search(answer.replace(letter.recipient, ""))
            raise (RecipientRefused if is_final else aiosmtplib.SMTPException)(answer) from None
        except aiosmtplib.SMTPResponseException as error:
            raise aiosmtplib.SMTPException(f"{error.code} {error.message}") from error

    def __str__(self) -> str:
        return f"the relay {self.host}:{self.port}"
