"""The whole service in one process."""

import asyncio
import logging
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from shutil import which

import click
from aiohttp import web

from pbem.campaign import due, retries
from pbem.campaign.bell import Bell, rung
from pbem.campaign.campaign import Campaign
from pbem.cli import settings as configuration
from pbem.cli.doors import bind, open_mail_doors, place, serving
from pbem.cli.settings import Settings
from pbem.mail.intake import Intake
from pbem.mail.letters import LetterWriter
from pbem.mail.outbox import Outbox
from pbem.mail.pictures import RASTERISER, Darkroom
from pbem.web.app import application

log = logging.getLogger(__name__)


def program() -> str:
    """How to run this program again from the same shell."""
    path = Path(sys.argv[0])
    if path.name != "pbem" or which("pbem") == str(path):
        return "pbem"
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@click.command()
def serve() -> None:
    """Run the service: the HTTP API, incoming mail, letters, bots and deadlines."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    settings = configuration.load()
    campaign = settings.open(create=True)
    try:
        with serving(settings):
            asyncio.run(_serve(settings, campaign))
    finally:
        campaign.store.close()


async def _serve(settings: Settings, campaign: Campaign) -> None:
    bell, stop = Bell(), asyncio.Event()
    campaign.store.on_write = bell.ring
    intake = Intake(campaign, settings.address)
    writer = LetterWriter(campaign, settings.address, settings.operator)
    finishing = settings.signer(), Darkroom(RASTERISER if settings.pictures else None)
    outbox = Outbox(campaign, settings.address, settings.postbox, settings.operator, intake.refused, *finishing)

    def clerk() -> bool:
        campaign.store.beat(campaign.clock())
        return any([intake.handle_next(), due.sweep(campaign), writer.write_all()])

    async with AsyncExitStack() as stack:
        runner = web.AppRunner(application(campaign, settings.token(), bell), access_log=None, shutdown_timeout=5)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await bind("PBEM_HTTP_LISTEN", settings.http_listen, web.TCPSite(runner, *settings.http_listen).start())
        doors = await open_mail_doors(stack, settings, campaign)
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        # A restart is usually an upgrade, and may have brought the fix.
        await asyncio.to_thread(retries.retry_all, campaign)
        workers = [asyncio.create_task(_work(bell, job)) for job in (lambda: asyncio.to_thread(clerk), outbox.send_due)]
        _announce(settings, place(runner.addresses[0]), doors)
        await stop.wait()
        bell.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*workers), 5)


async def _work(bell: Bell, job: Callable[[], Awaitable[bool]]) -> None:
    """Run a job until it finds nothing to do, then sleep until something is stored."""
    with bell.listening() as event:
        while not bell.closing:
            try:
                if not await job():
                    await rung(event)
            except Exception:
                log.exception("Background work failed, and will be tried again.")
                await asyncio.sleep(1)


def _announce(settings: Settings, http: str, doors: list[str]) -> None:
    pbem = program()
    token = "as set" if settings.operator_token else f"in {settings.token_file}"
    click.echo(
        f"pbem is running. Ctrl-C stops it.\n"
        f"  HTTP API   {settings.public_url or f'http://{http}'}/api/v1 (operator token {token})\n"
        f"  Mail in    {', '.join(doors) or 'by pbem deliver'}, for {settings.address.address}\n"
        f"  Mail out   {settings.postbox}\n"
        f"\nTo play a first game against the bot, in another terminal in this folder:\n"
        f'  {pbem} new warlords "Ada <ada@example.org>" bot\n'
        f"  {pbem} order last ready\n"
    )
