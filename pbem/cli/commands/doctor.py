"""`pbem doctor`: send a mail out through the relay and wait for it in the inbox, as a player's reply would come."""

import asyncio
import logging
import secrets
import time
from contextlib import AsyncExitStack, closing
from dataclasses import replace

import click

from pbem.cli import settings as configuration
from pbem.cli.commands.operating import stuck
from pbem.cli.listeners import open_mail_listeners
from pbem.cli.serve_lock import is_served
from pbem.cli.settings import BadSettings, Settings
from pbem.engine.render.report import Paragraph, Section, counted
from pbem.mail.inbound.imap import Fetcher
from pbem.mail.inbound.unfetched import REMEDY
from pbem.mail.letters.compose import compose
from pbem.mail.outbound.relay import NotSent, RecipientRefused, Relay
from pbem.mail.outbound.signing import Signer
from pbem.mail.reading import read_bounce, read_heading
from pbem.mail.servers import LoginFailed, words_of
from pbem.service.core import Service
from pbem.service.people.tokens import base32
from pbem.storage.rows import Arrival, Commit, Filed

_NO_PLUS = "If the mail system has no plus addressing, set plus_addressing = false."


@click.command()
@click.option("--wait", default=60.0, type=click.FloatRange(0), show_default=True, help="Seconds to wait for the mail.")
def doctor(wait: float) -> None:
    """Send a mail round the whole loop, and say what to fix."""
    logging.basicConfig(level=logging.ERROR)
    settings = configuration.load()
    service = settings.open(create=True)
    with closing(service.store):
        checkup = _Checkup(settings, service, wait)
        asyncio.run(checkup.run())
    if checkup.faults:
        raise click.ClickException(f"{counted(checkup.faults, 'thing')} to fix.")
    click.echo("Mail goes out and comes back in.")


class _Checkup:
    def __init__(self, settings: Settings, service: Service, wait: float) -> None:
        self.settings, self.service, self.wait = settings, service, wait
        self.faults, self.served = 0, is_served(settings)
        # Shaped like a reply token, so that it meets whatever a real one would.
        self.mark = base32(secrets.token_bytes(10), 16)
        self.token = f"checking-0a-{self.mark}"

    def _good(self, words: str) -> None:
        click.echo(f"ok    {words}")

    def _fault(self, words: str, advice: str) -> None:
        self.faults += 1
        click.echo(f"FIX   {words}\n      {advice}".rstrip())

    async def run(self) -> None:
        settings = self.settings
        self._good(f"The settings can be read, and the data is in {settings.data_dir}.")
        if lines := stuck(self.service.store):
            self._fault(f"{counted(len(lines), 'thing')} stuck from before.", '"pbem trouble" lists them.')
        signer = settings.signer()
        published = self._check_record(signer) if signer else ""
        if not self._check_grant():
            return
        reachable = self._check_mailbox()
        if not settings.smtp_relay:
            self._fault(
                f"There is no relay, so letters go to {settings.transport} and nobody gets them.",
                'Set smtp_relay. "pbem init" writes the settings.',
            )
            return
        async with AsyncExitStack() as stack:
            if not await self._open_listeners(stack):
                return
            started = self.service.clock()
            if await self._send(settings.smtp_relay, signer) and reachable:
                arrival = await self._await_return(started)
                if arrival and self._inspect(arrival) and signer and published:
                    self._check_signature(signer, arrival, published)

    def _check_record(self, signer: Signer) -> str:
        published = signer.published()
        if signer.record.rpartition("p=")[2] in "".join(published.split()):
            self._good(f"The DKIM key is published at {signer.record_name}.")
            return published
        found = "another key" if published else "no key"
        self._fault(f"The DNS has {found} at {signer.record_name}.", f"Publish this TXT record: {signer.record}")
        return ""

    def _check_grant(self) -> bool:
        if self.settings.uses_oauth and (grant := self.settings.grant):
            try:
                grant.access_token(fresh=True)
            except LoginFailed as error:
                self._fault(error.words, error.remedy)
                return False
            self._good("The provider renews the OAuth2 token.")
        return True

    def _check_mailbox(self) -> bool:
        if account := self.settings.imap:
            fetcher = Fetcher(self.service, self.settings.address, account)
            try:
                fetcher.fetch_once()
            except Exception as error:
                self._fault(f"Mail cannot be fetched from {account}: {words_of(error)}", account.advice(error))
                return False
            self._good(f"Mail can be fetched from {account}.")
            if lines := fetcher.unfetched.lines():
                self._fault("\n      ".join(lines[:20]), REMEDY)
        return True

    async def _open_listeners(self, stack: AsyncExitStack) -> bool:
        if self.served:
            self._good("The server is running.")
            return True
        try:
            await open_mail_listeners(stack, self.settings, self.service)
        except BadSettings as error:
            self._fault("Mail has no way in.", str(error))
            return False
        click.echo('note  The server is not running, so this check takes the mail in itself. "pbem serve" starts it.')
        return True

    async def _send(self, relay: Relay, signer: Signer | None) -> bool:
        mailbox = self.settings.address
        to, sections = mailbox.reply_address(self.token), [Section("", [Paragraph("This tests the way in and out.")])]
        letter = compose(mailbox, self.service.now(), to, "[pbem] Test mail", sections, self.token)
        try:
            await relay.send(mailbox, replace(letter, raw=signer.sign(letter.raw)) if signer else letter)
        except RecipientRefused as error:
            self._fault(f"The relay refuses mail for {to}: {words_of(error)}", self._routing_advice())
            return False
        except Exception as error:
            advice = error.failure.remedy if isinstance(error, NotSent) else ""
            advice = advice or f"It must let this machine send as {mailbox.address}, perhaps with a login."
            self._fault(f"Mail cannot be sent through {relay}: {words_of(error)}", advice)
            return False
        self._good(f"A test mail to {to} was taken by {relay}.")
        return True

    def _find(self, since: float, *states: str) -> Arrival | None:
        # A mailbox stamps mail by its own clock.
        arrivals = (arrival for state in states for arrival in self.service.store.inbox.arrivals(state, since - 3600))
        return next((arrival for arrival in arrivals if self.mark.encode() in arrival.raw), None)

    async def _await_return(self, started: float) -> Arrival | None:
        wanted = ("robot", "handled", "failed") if self.served else ("new", "robot")
        until = time.monotonic() + self.wait
        while not (arrival := self._find(started, *wanted)) and time.monotonic() < until:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        if arrival and not self.served:
            self.service.store.commit(Commit(refiled=[Filed(arrival.id, "robot")]))
        elif not arrival and self._find(started, "new"):
            self._fault("The test mail is in the inbox, but the server has not read it.", "The server's log says why.")
        elif not arrival:
            self._fault(f"The test mail did not come back in {self.wait:g} s.", self._routing_advice())
        return arrival

    def _routing_advice(self) -> str:
        settings = self.settings
        if settings.imap:
            advice = f"Mail for {settings.address.address} must land in {settings.imap}. Look in its spam folder."
        else:
            advice = (
                f"Your mail server must hand mail for {settings.address.address} to smtp_listen, lmtp_listen or "
                '"pbem deliver", and its log says what it did. To use an ordinary mailbox instead, set imap.'
            )
        restart = " Restart the server if the settings have changed." if self.served else ""
        return f"{advice} {_NO_PLUS if settings.address.plus else ''}".rstrip() + restart

    def _inspect(self, arrival: Arrival) -> bool:
        if bounce := read_bounce(arrival.raw, arrival.sender):
            self._fault(f"The test mail bounced: {bounce.reason}", self._routing_advice())
            return False
        self._good("It came back" + (", and the server read it." if self.served else "."))
        if self.mark not in read_heading(arrival.raw).message_id:
            click.echo("note  The relay replaces Message-ID. Replies are still matched, but letters may not thread.")
        return True

    def _check_signature(self, signer: Signer, arrival: Arrival, published: str) -> None:
        if signer.verifies(arrival.raw, published):
            self._good("Its DKIM signature holds.")
        else:
            self._fault(
                "The relay changes letters, which breaks their signature.", "Unset dkim_key; let the relay sign."
            )
