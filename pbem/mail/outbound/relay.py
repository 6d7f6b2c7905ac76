"""Where letters are handed over: a relay, or a Maildir when there is none."""

import asyncio
import mailbox
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, Self

import aiosmtplib

from pbem.mail.addresses import Mailbox
from pbem.mail.outbound.failures import Failure, Fault, failure_of
from pbem.mail.servers import Server, words_of
from pbem.storage.rows import Letter

# Seconds. RFC 5321 allows five minutes for a recipient, and ten after the final dot.
CONNECTING, RECIPIENT, DELIVERY = 60, 300, 600
# Providers end a connection after about a hundred.
LETTERS_A_CONNECTION = 90
_NO_UTF8 = "The address is not ASCII, and the relay does not offer SMTPUTF8."


class NotSent(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.reason)
        self.failure = failure


class RecipientRefused(NotSent):
    """The relay says that this address will never take mail."""


class Transport(Protocol):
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
        """One letter, on a connection of its own. Raises NotSent."""
        connections = Connections(self, sender)
        try:
            await connections.send(letter)
        finally:
            await connections.close_idle()

    def __str__(self) -> str:
        return f"the relay {self.host}:{self.port}"


@dataclass
class _Connection:
    client: aiosmtplib.SMTP
    letters: int = 0
    idle_since: float = 0


class Connections:
    """A connection is used again, since providers throttle logins. Another opens only while all are busy."""

    def __init__(self, transport: Transport, sender: Mailbox) -> None:
        self.transport, self.sender = transport, sender
        self._idle: list[_Connection] = []

    async def send(self, letter: Letter) -> None:
        """Raises NotSent."""
        try:
            if not isinstance(transport := self.transport, Relay):
                await transport.send(self.sender, letter)
                return
            connection = await self._begun(transport, letter)
        except NotSent:
            raise
        except Exception as error:
            failure = failure_of(reason := _answer(error))
            advice = self.transport.advice(error) if isinstance(self.transport, Relay) else ""
            raise NotSent(Failure("relay", reason, advice or failure.remedy, is_temporary=True)) from error
        try:
            await _deliver(connection.client, letter)
        except NotSent as error:
            # After an answer it is still good for other letters.
            if isinstance(error.__cause__, aiosmtplib.SMTPResponseException):
                with suppress(aiosmtplib.SMTPException):
                    await connection.client.rset()
                    self._keep(connection)
                    raise
            connection.client.close()
            raise
        except BaseException:
            connection.client.close()
            raise
        self._keep(connection)

    def _keep(self, connection: _Connection) -> None:
        connection.letters, connection.idle_since = connection.letters + 1, time.monotonic()
        self._idle.append(connection)

    async def _begun(self, relay: Relay, letter: Letter) -> _Connection:
        """With the sender named. A connection that has waited may have been dropped meanwhile."""
        while True:
            connection = self._idle.pop() if self._idle else _Connection(self._client(relay))
            client = connection.client
            if connection.letters >= LETTERS_A_CONNECTION:
                await _quit(client)
                continue
            try:
                if not connection.letters:
                    await client.connect()
                if not letter.recipient.isascii() and client.is_ehlo_or_helo_needed:
                    await client.ehlo()
                if not (letter.recipient.isascii() or client.supports_extension("smtputf8")):
                    raise NotSent(Failure("content", _NO_UTF8, "Use a relay that does, or have the player change it."))
                await client.mail(self.sender.address, options=[] if letter.recipient.isascii() else ["SMTPUTF8"])
                return connection
            except BaseException as error:
                client.close()
                if not (connection.letters and isinstance(error, aiosmtplib.SMTPException)):
                    raise

    def _client(self, relay: Relay) -> aiosmtplib.SMTP:
        async def token() -> str:
            assert relay.token
            return await asyncio.to_thread(relay.token)

        return aiosmtplib.SMTP(
            hostname=relay.host,
            port=relay.port,
            username=relay.user,
            password=None if relay.token else relay.password,
            oauth_token_generator=token if relay.token else None,
            local_hostname=self.sender.domain,
            use_tls=relay.is_tls,
            # Never left to the library's default, which falls back to plain text.
            start_tls=relay.is_starttls,
            timeout=CONNECTING,
        )

    async def close_idle(self, after: float = 0) -> None:
        """Those that have had no letter for so many seconds."""
        old = [connection for connection in self._idle if time.monotonic() - connection.idle_since >= after]
        self._idle = [connection for connection in self._idle if connection not in old]
        for connection in old:
            await _quit(connection.client)


async def _quit(client: aiosmtplib.SMTP) -> None:
    try:
        with suppress(aiosmtplib.SMTPException):
            await client.quit(timeout=2)
    finally:
        client.close()


async def _deliver(client: aiosmtplib.SMTP, letter: Letter) -> None:
    is_named = False
    try:
        await client.rcpt(letter.recipient, encoding="utf-8", timeout=RECIPIENT)
        is_named = True
        await client.data(letter.raw, timeout=DELIVERY)
    except aiosmtplib.SMTPResponseException as error:
        # What a relay puts off after the text is more often its own trouble than the letter's.
        usual: Fault = "content" if is_named and error.code >= 500 else "host" if is_named else "mailbox"
        failure = failure_of(_answer(error), unless_known=usual)
        failure = replace(failure, fault="relay") if error.code == 421 else failure
        raise (RecipientRefused if failure.fault == "address" else NotSent)(failure) from error
    except (aiosmtplib.SMTPException, OSError) as error:
        raise NotSent(Failure("host" if is_named else "mailbox", words_of(error), is_temporary=True)) from error


def _answer(error: Exception) -> str:
    if isinstance(error, aiosmtplib.SMTPResponseException):
        return words_of(Exception(f"{error.code} {error.message}"))
    return words_of(error)
