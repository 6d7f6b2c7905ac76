"""Hand letters to the relay, or to a Maildir when there is none.

A letter leaves the outbox only after it has been taken. A crash in between sends
it again with the same Message-ID, which mail systems show once.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from pbem.campaign.campaign import Campaign
from pbem.mail.addresses import Mailbox
from pbem.mail.pictures import Darkroom
from pbem.mail.relay import Postbox, RecipientRefused
from pbem.mail.servers import words_of
from pbem.mail.signing import Signer
from pbem.storage.rows import Alert, Commit, Letter

log = logging.getLogger(__name__)

LONGEST_WAIT = 900
# A letter that has queued for so many seconds goes without its picture, so that a backlog clears.
BACKLOG = 120
# About an hour of trying.
ATTEMPTS_BEFORE_ALERT = 14


class Outbox:
    """`on_refused` hears of each letter whose recipient the relay refuses for good, with the relay's words.

    It is called off the event loop, before the letter is set aside, so a crash repeats the call and never loses it.
    """

    def __init__(
        self,
        campaign: Campaign,
        sender: Mailbox,
        postbox: Postbox,
        operator: str,
        on_refused: Callable[[Letter, str], object] = lambda letter, reason: None,
        signer: Signer | None = None,
        darkroom: Darkroom | None = None,
    ) -> None:
        self.store, self.clock = campaign.store, campaign.clock
        self.sender, self.postbox, self.operator = sender, postbox, operator
        self.on_refused, self.signer, self.darkroom = on_refused, signer, darkroom or Darkroom(None)
        self._sent: tuple[int, float] | None = None

    async def send_due(self, stopping: Callable[[], bool] = lambda: False) -> bool:
        """Say whether any letter was tried, here or by another process since it was read."""
        tried = False
        # With a full disk a letter can be sent but not struck off, and must not go again each second.
        if self._sent:
            await asyncio.to_thread(self._strike_off)
        for letter in await asyncio.to_thread(self.store.sendable, self.clock()):
            if stopping():
                break
            claims = ExitStack()
            try:
                if await asyncio.to_thread(claims.enter_context, self.store.claim(f"letter {letter.id}")):
                    tried = True
                    if await asyncio.to_thread(self.store.is_unchanged, letter):
                        await self._send(letter)
            finally:
                await asyncio.to_thread(claims.close)
        return tried

    async def _send(self, letter: Letter) -> None:
        try:
            is_behind = not letter.attempts and self.clock() - letter.written > BACKLOG
            raw = await self.darkroom.developed(letter.raw, hurried=is_behind)
            raw = await asyncio.to_thread(self.signer.sign, raw) if self.signer else raw
            await self.postbox.send(self.sender, replace(letter, raw=raw))
        except RecipientRefused as error:
            await asyncio.to_thread(self._refused, letter, words_of(error))
        except Exception as error:
            await asyncio.to_thread(self._defer, letter, words_of(error))
        else:
            self._sent = letter.id, self.clock()
            await asyncio.to_thread(self._strike_off)

    def _strike_off(self) -> None:
        if self._sent:
            self.store.letter_sent(*self._sent)
            self._sent = None

    def _defer(self, letter: Letter, reason: str) -> None:
        """Whatever is not the recipient's fault keeps the letter waiting, and so keeps its deadline from passing."""
        wait = min(LONGEST_WAIT, 2**letter.attempts)
        log.warning("Letter %d was not sent, and will be tried again in %d s: %s", letter.id, wait, reason)
        self.store.letter_failed(letter.id, reason, self.clock() + wait)
        # One alert at a time: in an outage, the first is stuck with all the rest.
        if letter.attempts + 1 == ATTEMPTS_BEFORE_ALERT and not self._is_alerting():
            text = f'A letter to {letter.recipient} has been failing for an hour: {reason}. "pbem trouble" lists all.'
            self.store.commit(Commit(alerts=[Alert("Letters are not getting out", text)]))

    def _is_alerting(self) -> bool:
        return bool(self.store.alerts()) or self.store.is_waiting_to_send(self.operator)

    def _refused(self, letter: Letter, reason: str) -> None:
        try:
            self.on_refused(letter, reason)
        except Exception:
            log.exception("The refusal of letter %d could not be acted on.", letter.id)
            self._defer(letter, reason)
            return
        log.error("Letter %d was refused for good: %s", letter.id, reason)
        self.store.letter_failed(letter.id, reason, None)
        if letter.recipient != self.operator:
            text = (
                f'The relay refused a letter to {letter.recipient}: {reason}. It is kept, and "pbem retry" resends it.'
            )
            self.store.commit(Commit(alerts=[Alert("A letter could not be delivered", text)]))
