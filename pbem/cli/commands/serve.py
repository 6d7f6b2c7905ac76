"""The whole service in one process."""

import asyncio
import gc
import logging
import signal
import sys
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

import click
from aiohttp import web

from pbem.cli import data_folder, heap, logs
from pbem.cli import settings as configuration
from pbem.cli.listeners import bind, open_mail_listeners, place
from pbem.cli.private_files import write_privately
from pbem.cli.program import program
from pbem.cli.serve_lock import serving
from pbem.cli.settings import TOKEN_DELAY, Settings
from pbem.history.chain import DamagedHistory
from pbem.history.formats import installed
from pbem.mail.inbound.intake import Intake
from pbem.mail.letters.writer import LetterWriter
from pbem.mail.outbound.outbox import Outbox
from pbem.mail.outbound.relay import Maildir
from pbem.service.core import Service
from pbem.service.pictures.png import rasterised
from pbem.service.recovery import integrity, retries
from pbem.service.scheduling import sweep
from pbem.service.transactions.notifier import Notifier, notified
from pbem.service.webhooks.sending import WebhookSender
from pbem.storage import StorageError, Store
from pbem.web.app import application
from pbem.web.metrics import measure
from pbem.web.pages import Site
from pbem.web.throttle import throttle

log = logging.getLogger(__name__)

THREADS = 16
# How long requests and work in hand get to finish, after a signal to stop.
GRACE = 5
MAIL_READERS, SLOW_MAIL = 3, 0.2
# Seconds between two checks of all the games.
CHECK_EVERY = 600
# Letters come in bursts, and each login counts against a provider's limit.
LINGER = 60
# Under load every write rings, and workers with nothing to do would look without pause. So each look in vain adds
# to the pause before the next, until there is work or nothing rings.
PAUSE, LONGEST_PAUSE = 0.02, 0.1


@click.command()
def serve() -> None:
    """Run the service: the pages, the HTTP API, incoming mail, letters, bots and deadlines."""
    settings = configuration.load()
    heap.share()
    service = settings.open(create=True)
    share_the_interpreter()
    try:
        with serving(settings):
            asyncio.run(_serve(settings, service, _OperatorToken(settings, service.store)))
    finally:
        service.store.close()
    log.info("Stopped.")


class _OperatorToken:
    """Another command may replace it while the server runs."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store, self._token = settings, store, ""
        self._refresh()

    def __call__(self) -> str:
        return self._token

    def _refresh(self) -> None:
        settings = self._settings
        if (token := settings.token(self._store)) != self._token:
            logs.start([token, *(server.password for server in (settings.smtp_relay, settings.imap) if server)])
            self._token = token

    async def follow(self) -> bool:
        await asyncio.sleep(TOKEN_DELAY / 2)
        await asyncio.to_thread(self._refresh)
        return True


def share_the_interpreter() -> None:
    """So that one long turn does not hold up other games' requests."""
    # They wait this long for the interpreter after each query.
    sys.setswitchinterval(0.0005)
    # A full collection stops every thread, so it is made rare, and spared the rulesets.
    installed()
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 10, 100)


async def _serve(settings: Settings, service: Service, token: _OperatorToken) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS))
    notifier, stop = Notifier(), asyncio.Event()
    service.store.on_write = notifier.notify
    intake = Intake(service, settings.address)
    writer = LetterWriter(service, settings.address, settings.operator)
    rasteriser = rasterised if settings.pictures else None
    outbox = Outbox(
        service, settings.address, settings.transport, settings.signer(), rasteriser, settings.letters_a_day, LINGER
    )

    def clerk() -> bool:
        sweep.beat(service)
        return sweep.sweep(service)

    async with AsyncExitStack() as stack:
        stack.push_async_callback(outbox.close, GRACE)
        maildir = transport.folder if isinstance(transport := settings.transport, Maildir) else None
        app = application(service, token, notifier, settings.operator, maildir)
        throttle(app, settings.requests_a_minute, time.monotonic)
        measure(app, service)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=GRACE)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await bind("PBEM_HTTP_LISTEN", settings.http_listen, web.TCPSite(runner, *settings.http_listen).start())
        url = _local_url(runner.addresses[0])
        service.config = replace(service.config, local_url=url if maildir else None)
        mail_listeners = await stack.enter_async_context(AsyncExitStack())
        channels = await open_mail_listeners(mail_listeners, settings, service)
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            # The loop's own handlers are not on Windows.
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        # A restart is usually an upgrade, and may have brought the fix.
        await asyncio.to_thread(retries.retry_all, service, refused_letters=False)
        webhooks = await stack.enter_async_context(WebhookSender(service))
        readers: set[asyncio.Task[bool]] = set()
        # Letters have a worker of their own, so that drawing a picture keeps no mail waiting.
        jobs = (
            lambda: asyncio.to_thread(clerk),
            lambda: _read_mail(intake, readers),
            lambda: asyncio.to_thread(writer.write_all),
            lambda: outbox.send_due(stop.is_set),
            webhooks.send_due,
            token.follow,
        )
        workers = [asyncio.create_task(_work(notifier, job)) for job in jobs]
        stack.callback(asyncio.create_task(heap.keep_trimmed()).cancel)
        stack.callback(asyncio.create_task(_check_games(settings, service)).cancel)
        _announce(settings, settings.public_url or url, channels, Site(service, token).operator_pass)
        log.info("Started, on %s.", service.store)
        await stop.wait()
        notifier.close()
        await mail_listeners.aclose()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*workers, *readers), GRACE)


async def _read_mail(intake: Intake, readers: set[asyncio.Task[bool]]) -> bool:
    """One mail at a time, but a slow one goes on by itself."""
    if len(readers) < MAIL_READERS:
        readers.add(task := asyncio.create_task(asyncio.to_thread(intake.handle_next)))
        await asyncio.wait([task], timeout=SLOW_MAIL)
    else:
        await asyncio.wait(readers, return_when=asyncio.FIRST_COMPLETED)
    over = {task for task in readers if task.done()}
    readers -= over
    return any([task.result() for task in over]) or not over  # noqa: C419


async def _check_games(settings: Settings, service: Service) -> None:
    """A game in memory would play on over damage. This takes a fiftieth of the time at most."""
    after = None
    while True:
        began, rows = time.monotonic(), []
        try:
            rows = await asyncio.to_thread(service.store.games.newest, after, 1)
            after = rows[0].id if rows else None
            if after:
                await asyncio.to_thread(service.check, after)
            else:
                await asyncio.to_thread(data_folder.note_games, settings.data_dir, service.store)
                for id in await asyncio.to_thread(service.store.games.without_rows):
                    await asyncio.to_thread(service.note_damage, id, integrity.NO_ROW)
        except DamagedHistory as error:
            log.error("%s", error)
        except StorageError:
            log.exception("The games could not be checked.")
        await asyncio.sleep(50 * (time.monotonic() - began) if rows else CHECK_EVERY)


async def _work(notifier: Notifier, job: Callable[[], Awaitable[bool]]) -> None:
    """Run a job until it finds nothing to do, then sleep until something is stored."""
    pause = PAUSE
    with notifier.listening() as event:
        while not notifier.closing:
            try:
                if await job():
                    pause = PAUSE
                else:
                    await asyncio.sleep(pause)
                    pause = min(pause + PAUSE, LONGEST_PAUSE) if event.is_set() else PAUSE
                    await notified(event)
            except Exception:
                log.exception("Background work failed, and will be tried again.")
                await asyncio.sleep(1)


def _local_url(address: tuple[str, int]) -> str:
    return f"http://{place(({'0.0.0.0': '127.0.0.1', '::': '::1'}.get(address[0], address[0]), address[1]))}"


def _way_in(settings: Settings, link: str) -> str:
    """The link signs the operator in, so it is shown only on a terminal. Any other output is somebody's log."""
    if sys.stdout.isatty():
        return f"open this link, which signs you in as the operator:\n  {link}"
    write_privately(settings.link_file, [f"{link}\n".encode()])
    return f"open the link in {settings.link_file}, which signs you in as the operator."


def _announce(settings: Settings, url: str, channels: list[str], operator_pass: str) -> None:
    pbem = program()
    token = "as set" if settings.operator_token else f"in {settings.token_file}"
    click.echo(
        f"pbem is running. Ctrl-C stops it.\n"
        f"  HTTP API   {url}/api/v1 (operator token {token})\n"
        f"  Mail in    {', '.join(channels) or 'by pbem deliver'}, for {settings.address.address}\n"
        f"  Mail out   {settings.transport}\n"
        f"  Pages      {url}/\n"
        f"\nTo play a first game against the bot, {_way_in(settings, f'{url}/open/{operator_pass}')}\n"
        f'\nOr play from another terminal in this folder: "{pbem} new --help" shows how.\n'
    )
