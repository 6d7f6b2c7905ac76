"""Open the ways in that the settings ask for."""

from collections.abc import Awaitable, Iterator
from contextlib import AsyncExitStack, contextmanager
from typing import TypeVar

from pbem.cli.settings import BadSettings, Settings
from pbem.mail.inbound.imap import Fetcher
from pbem.mail.inbound.listener import listen
from pbem.service.core import Service
from pbem.storage.locks import locked

T = TypeVar("T")
_LOCK = "serve.lock"


async def open_mail_listeners(stack: AsyncExitStack, settings: Settings, service: Service) -> list[str]:
    """They close with the stack. Returns where each one is."""
    places = []
    for kind, wanted in (("SMTP", settings.smtp_listen), ("LMTP", settings.lmtp_listen)):
        if wanted:
            starting = listen(service, settings.address, *wanted, lmtp=kind == "LMTP")
            server = await bind(f"PBEM_{kind}_LISTEN", wanted, starting)
            stack.callback(server.close)
            places.append(f"{place(server.sockets[0].getsockname())} ({kind})")
    if settings.imap:
        stack.enter_context(Fetcher(service, settings.address, settings.imap).running())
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
    """Let other commands see that a server runs."""
    # A lock that goes within a second was another command's, looking for a server.
    with locked(settings.data_dir / _LOCK, 1, shared=bool(settings.database_url)) as is_ours:
        if not is_ours:
            raise BadSettings(f"A server is running on {settings.data_dir} already. Only PostgreSQL can be shared.")
        yield


def is_served(settings: Settings) -> bool:
    if not (file := settings.data_dir / _LOCK).exists():
        return False
    with locked(file, 0.1) as is_free:
        return not is_free
