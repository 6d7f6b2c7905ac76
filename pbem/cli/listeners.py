"""Open the ways in that the settings ask for."""

from collections.abc import Awaitable
from contextlib import AsyncExitStack
from typing import TypeVar

from pbem.cli.settings import BadSettings, Settings
from pbem.mail.inbound.listener import listen
from pbem.service.core import Service

T = TypeVar("T")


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
        from pbem.mail.inbound.imap import Fetcher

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
