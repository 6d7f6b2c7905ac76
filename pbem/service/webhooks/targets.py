"""Where a webhook may lead. Anyone can register one, so it must be no way into the server's own network."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Any, TypeAlias

from yarl import URL

from pbem.service.errors import Denied

Network: TypeAlias = IPv4Network | IPv6Network
LONGEST_URL = 1000
NOT_PUBLIC = "leads to a loopback, private or link-local address, which this server does not call"
_UNICAST, _TRANSLATED = IPv6Network("2000::/3"), IPv6Network("64:ff9b::/96")
# Some releases of Python take these for global.
_SPECIAL = IPv4Network("192.0.0.0/24"), IPv4Network("192.88.99.0/24"), IPv6Network("2002::/16")


class NotPublic(OSError):
    pass


def is_allowed(text: str, allowed: Sequence[Network] = ()) -> bool:
    """Whether an IP address is public, or in a network that the operator allows."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or (IPv4Address(address.packed[-4:]) if address in _TRANSLATED else address)
    if any(address in network for network in allowed):
        return True
    is_special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not is_special and (address.version == 4 or address in _UNICAST)


def guarded_socket(allowed: Sequence[Network], target: tuple[Any, ...]) -> socket.socket:
    """For the very address that is about to be connected to, so a name that changes its answer gains nothing."""
    family, kind, protocol, _, (address, *_) = target
    with suppress(ValueError):
        if is_allowed(address, allowed):
            return socket.socket(family, kind, protocol)
    raise NotPublic(NOT_PUBLIC)


def checked_url(text: str, allowed: Sequence[Network]) -> URL:
    """It looks no name up, and so only spares its sender a wait. `guarded_socket` is the guard."""
    try:
        url = URL(text) if len(text) <= LONGEST_URL and text.isprintable() and " " not in text else URL()
        host = url.host
    except ValueError:
        url, host = URL(), None
    if url.scheme not in ("http", "https") or not host:
        reason = f"A webhook is a web address of {LONGEST_URL} characters at most, such as https://example.org/hook."
        raise Denied("bad_url", reason)
    with suppress(ValueError):
        if not is_allowed("127.0.0.1" if f".{host.rstrip('.')}".endswith(".localhost") else host, allowed):
            raise Denied("not_public", f"That webhook {NOT_PUBLIC}.")
    return url
