"""Hand letters to the relay, or to a Maildir when there is none.

A letter leaves the outbox only after it has been taken. A crash in between sends
it again with the same Message-ID, which mail systems show once.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pbem.mail.addresses import Mailbox
from pbem.mail.letters.compose import addressed
from pbem.mail.letters.pictures import Rasteriser, rendered
from pbem.mail.outbound import undelivered
from pbem.mail.outbound.failures import Failure
from pbem.mail.outbound.relay import Connections, NotSent, Transport
from pbem.mail.servers import words_of
from pbem.service.core import Service
from pbem.service.errors import TooOften
from pbem.service.people import reachability
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.actor import SERVICE
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage.rows import TURN, Letter

if TYPE_CHECKING:
    from pbem.mail.outbound.signing import Signer

log = logging.getLogger(__name__)

# A letter that has queued for so many seconds goes without its picture, so that a backlog clears.
BACKLOG = 120
# After so many seconds a letter goes on by itself, and the next takes another connection.
PATIENCE = 2.0
MOST_CONNECTIONS = 8
# The part of a daily quota that other letters than a turn's may use.
_SHARE_OF_OTHERS = 0.8


class Outbox:
    """A connection with nothing to send stays open for `linger` seconds."""

    def __init__(
        self,
        service: Service,
        sender: Mailbox,
        transport: Transport,
        signer: "Signer | None" = None,
        rasteriser: Rasteriser | None = None,
        letters_a_day: int = 0,
        linger: float = 0,
    ) -> None:
        self.service, self.store, self.clock = service, service.store, service.clock
        self.signer, self.rasteriser, self.quota, self.linger = signer, rasteriser, letters_a_day, linger
        self._connections = Connections(transport, sender)
        self._under_way: dict[int, asyncio.Task[bool]] = {}
        # Taken by the relay, and when, but not yet struck off.
        self._sent: dict[int, float] = {}
        # The relay's failures since it last took a letter, and from when to when it is left alone.
        self._failures: set[object] = set()
        self._closed = 0.0, 0.0

    async def send_due(self, stopping: Callable[[], bool] = lambda: False) -> bool:
        """Say whether any letter was tried. A slow one may still be under way."""
        # With a full disk a letter can be sent but not struck off, and must not go again each second.
        for id in list(self._sent):
            await asyncio.to_thread(self._strike_off, id)
        tried = False
        for letter in await asyncio.to_thread(self.store.outbox.sendable, self.clock(), by_priority=True):
            self._collect()
            if stopping() or self._closed[0] <= self.clock() < self._closed[1]:
                break
            if len(self._under_way) < MOST_CONNECTIONS and letter.id not in (*self._under_way, *self._sent):
                if self.quota and not await asyncio.to_thread(self._is_within_quota, letter):
                    continue
                self._under_way[letter.id] = task = asyncio.create_task(self._attempt(letter))
                await asyncio.wait([task], timeout=PATIENCE)
                tried |= not task.done() or bool(task.exception()) or task.result()
        self._collect()
        await self._connections.close_idle(self.linger)
        return tried

    def _collect(self) -> None:
        """Raises what stopped any that are over."""
        for id in [id for id, task in self._under_way.items() if task.done()]:
            self._under_way.pop(id).result()

    async def finish(self) -> None:
        """Wait for the letters that are under way. Cancelling this gives them up."""
        await asyncio.gather(*self._under_way.values(), return_exceptions=True)
        await self._connections.close_idle(self.linger)

    async def close(self, grace: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.finish(), grace)
        await self._connections.close_idle()

    def _is_within_quota(self, letter: Letter) -> bool:
        def warn(uow: UnitOfWork) -> None:
            uow.ration("alert of the quota", 1, "")
            text = (
                f"{used} of the {self.quota} letters that PBEM_LETTERS_A_DAY allows have gone in 24 hours. The rest is "
                "kept for turns. Letters that have to wait hold their players' clocks."
            )
            uow.alert("The daily quota is nearly used up", text)

        used = self.store.outbox.count_sent(self.clock() - DAY) + len(self._under_way)
        if used < self.quota * _SHARE_OF_OTHERS:
            return True
        with suppress(TooOften):
            transact(self.service, SERVICE, warn)
        return letter.priority == TURN and used < self.quota

    async def _attempt(self, letter: Letter) -> bool:
        """Say whether it was this process's to try."""
        claims = ExitStack()

        def claim() -> tuple[bool, bool]:
            is_mine = claims.enter_context(self.store.claim(f"letter {letter.id}"))
            return is_mine, is_mine and self.store.outbox.is_unchanged(letter)

        try:
            is_mine, is_unsent = await asyncio.to_thread(claim)
            if is_unsent:
                await self._send(letter)
            return is_mine
        finally:
            await asyncio.to_thread(claims.close)

    async def _send(self, letter: Letter) -> None:
        try:
            await self._connections.send(await asyncio.to_thread(self._made_ready, letter))
        except NotSent as error:
            await self._failed(letter, error.failure)
        except Exception as error:
            log.exception("Letter %d could not be made ready.", letter.id)
            await self._failed(letter, Failure("content", words_of(error), "The log has more.", is_temporary=True))
        else:
            self._failures.clear()
            self._sent[letter.id] = self.clock()
            await asyncio.to_thread(self._strike_off, letter.id)
            if letter.fault == "address":
                await asyncio.to_thread(
                    transact, self.service, SERVICE, partial(reachability.reached, letter.recipient)
                )

    def _made_ready(self, letter: Letter) -> Letter:
        is_behind = not letter.attempts and self.clock() - letter.written > BACKLOG
        raw = rendered(letter.raw, None if is_behind or letter.is_plain else self.rasteriser)
        raw = addressed(raw, letter.recipient)
        return replace(letter, raw=self.signer.sign(raw) if self.signer else raw)

    def _strike_off(self, id: int) -> None:
        if (at := self._sent.get(id)) is not None:
            self.store.outbox.letter_sent(id, at)
            self._sent.pop(id, None)

    async def _failed(self, letter: Letter, failure: Failure) -> None:
        def work(uow: UnitOfWork) -> None:
            uow.changes.failed += filter(None, [undelivered.handle(uow, letter, failure)])

        log.warning("Letter %d was not sent: %s", letter.id, failure.reason)
        # An objection to us may hold for one receiver alone, so it closes the relay only once a second has made it.
        if failure.fault in ("relay", "host"):
            self._failures.add(object() if failure.fault == "relay" else letter.recipient)
            if failure.fault == "relay" or len(self._failures) > 1:
                self._closed = self.clock(), self.clock() + undelivered.wait_after(len(self._failures) - 1)
        await asyncio.to_thread(transact, self.service, SERVICE, work)
