"""Empty the webhooks' outbox. Each delivery is made at least once, and no receiver holds up another."""

import asyncio
import logging
from dataclasses import replace
from functools import partial
from types import TracebackType

import aiohttp
import standardwebhooks
from aiohttp.abc import AbstractResolver
from yarl import URL

from pbem.engine.render.report import Paragraph
from pbem.service.core import Service
from pbem.service.transactions.actor import SERVICE
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.service.webhooks import payloads, targets
from pbem.storage.client_rows import Delivery, Webhook

log = logging.getLogger(__name__)

TIMEOUT, AT_ONCE = 15, 50
# Seconds before each further attempt: about two days in all.
RETRIES = (5, 60, 300, 1800, 7200, 18_000, 36_000, 50_000, 60_000)
_CLAIM = 4 * TIMEOUT
_GONE = "answered 410"


class WebhookSender:
    def __init__(self, service: Service, resolver: AbstractResolver | None = None) -> None:
        self._service, self._sending = service, dict[str, asyncio.Task[None]]()
        guard = partial(targets.guarded_socket, service.config.webhook_networks)
        # The system's resolver would let slow names hold the threads that play bots and write letters.
        self._resolver = resolver or aiohttp.AsyncResolver()
        # It takes no proxy from the environment, which would connect in the guard's place.
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self._resolver, socket_factory=guard, force_close=True),
            timeout=aiohttp.ClientTimeout(TIMEOUT),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": "pbem", "Content-Type": "application/json"},
            auto_decompress=False,
        )

    async def __aenter__(self) -> "WebhookSender":
        return self

    async def __aexit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        for task in self._sending.values():
            task.cancel()
        await self.finish()
        await self._session.close()
        await self._resolver.close()

    async def send_due(self) -> bool:
        """Starts what is due, without waiting for it. Says whether there was any."""
        busy = set(self._sending)
        due = await asyncio.to_thread(self._service.store.webhooks.due, self._service.clock(), AT_ONCE)
        due = [delivery for delivery in due if delivery.webhook not in busy][: AT_ONCE - len(busy)]
        for delivery in due:
            self._sending[delivery.webhook] = asyncio.create_task(self._deliver(delivery))
        return bool(due)

    async def finish(self) -> None:
        """Waits for what has been started."""
        await asyncio.gather(*self._sending.values(), return_exceptions=True)

    async def _deliver(self, delivery: Delivery) -> None:
        service = self._service
        try:
            if await asyncio.to_thread(service.store.webhooks.claim, delivery, service.clock() + _CLAIM):
                hook = await asyncio.to_thread(service.store.webhooks.named, delivery.webhook)
                error = await self._post(hook, delivery) if hook else ""
                await asyncio.to_thread(transact, service, SERVICE, partial(_note, delivery, error))
        except Exception:
            log.exception("A webhook's delivery failed, and will be tried again.")
            await asyncio.sleep(1)
        finally:
            del self._sending[delivery.webhook]
        service.store.on_write([])

    async def _post(self, hook: Webhook, delivery: Delivery) -> str:
        """Returns what went wrong, in words to follow "it", and with nothing of the receiver's own."""
        body, now = payloads.body(self._service.config, delivery, hook.format), self._service.now()
        id = f"msg_{hook.name}_{delivery.id}"
        signature = standardwebhooks.Webhook(hook.secret).sign(id, now, body.decode())
        headers = {"webhook-id": id, "webhook-timestamp": str(int(now.timestamp())), "webhook-signature": signature}
        try:
            async with self._session.post(hook.url, data=body, headers=headers, allow_redirects=False) as response:
                redirect = ", a redirect, which is not followed" * (300 <= response.status < 400)
                return "" if 200 <= response.status < 300 else f"answered {response.status}{redirect}"
        except TimeoutError:
            return f"did not answer within {TIMEOUT} seconds"
        except aiohttp.ClientSSLError:
            return "has no valid certificate"
        except (aiohttp.ClientError, OSError, ValueError) as error:
            is_refused = targets.NOT_PUBLIC in str(getattr(error, "os_error", ""))
            return targets.NOT_PUBLIC if is_refused else "could not be reached"


def _note(delivery: Delivery, error: str, uow: UnitOfWork) -> None:
    commit, now, hook = uow.changes, uow.service.clock(), uow.service.store.webhooks.named(delivery.webhook)
    is_last = delivery.attempts >= len(RETRIES) or error == _GONE
    if hook and error and not is_last:
        retry = replace(delivery, attempts=delivery.attempts + 1, next_try=now + RETRIES[delivery.attempts])
        commit.deliveries_failed.append(retry)
    else:
        commit.deliveries_done.append(delivery.id)
    if not hook:
        return
    stops = bool(error) and is_last and (error == _GONE or hook.delivered < delivery.at)
    commit.webhooks_tried.append(
        replace(hook, delivered=hook.delivered if error else now, error=error, is_stopped=stops)
    )
    if stops:
        text = (
            f"Your webhook at {URL(hook.url).host} is stopped, since it {error}. Add it again once that is put right."
        )
        uow.write_to(hook.email, "A webhook of yours is stopped", [Paragraph(text)])
