"""Open the ways in that the settings ask for."""

import time
from collections.abc import Awaitable, Iterator
from contextlib import AsyncExitStack, contextmanager
from typing import TypeVar

from pbem.campaign.campaign import Campaign
from pbem.cli.settings import BadSettings, Settings
from pbem.mail.imap import Fetcher
from pbem.mail.listener import listen

T = TypeVar("T")
_LOCK = "serve.lock"


async def open_mail_doors(stack: AsyncExitStack, settings: Settings, campaign: Campaign) -> list[str]:
    """They close with the stack. Returns where each one is."""
    places = []
    for kind, wanted in (("SMTP", settings.smtp_listen), ("LMTP", settings.lmtp_listen)):
        if wanted:
            starting = listen(campaign, settings.address, *wanted, lmtp=kind == "LMTP")
            server = await bind(f"PBEM_{kind}_LISTEN", wanted, starting)
            stack.callback(server.close)
            places.append(f"{place(server.sockets[0].getsockname())} ({kind})")
    if settings.imap:
        stack.enter_context(Fetcher(campaign, settings.address, settings.imap).running())
        places.append(f"{settings.imap} (IMAP)")
    return places


async def bind(setting: str, wanted: tuple[str, int], starting: Awaitable[T]) -> T:
    try:
        return await starting
    except OSError as error:
        raise BadSettings(
            f"Cannot listen on {place(wanted)}: {error.strerror}. {setting} chooses another place."
        ) from None


def place(address: tuple[str, int]) -> str:
    return f"[{address[0]}]:{address[1]}" if ":" in address[0] else f"{address[0]}:{address[1]}"


@contextmanager
def serving(settings: Settings) -> Iterator[None]:
    """Let other commands see that a server runs. The system drops the lock however the process ends."""
    import fcntl  # Not at the top: Windows has none, and its users can still run the offline commands.

    with (settings.data_dir / _LOCK).open("a") as lock:
        # Only PostgreSQL can be shared. A lock that goes at once was another command's, looking for a server.
        for tries_left in reversed(range(20)):
            try:
                fcntl.flock(lock, (fcntl.LOCK_SH if settings.database_url else fcntl.LOCK_EX) | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if not tries_left:
                    raise BadSettings(
                        f"A server is running on {settings.data_dir} already. Only PostgreSQL can be shared."
                    ) from None
                time.sleep(0.05)
        yield


def is_served(settings: Settings) -> bool:
    import fcntl

    try:
        with (settings.data_dir / _LOCK).open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False
