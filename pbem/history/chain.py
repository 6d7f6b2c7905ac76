"""The hash chain. The salt keeps a quoted hash from confirming a guess at a secret event."""

from binascii import unhexlify
from hashlib import sha256

from msgspec import Struct

GENESIS = "0" * 64


class DamagedHistory(Exception):
    """Stored events do not form the chain they claim to."""


class Link(Struct, frozen=True, gc=False):
    """An event as it is stored: `body` is its RFC 8785 JSON, kept byte for byte."""

    position: int
    type: str
    salt: str
    body: bytes
    hash: str


def chained(previous: str, salt: str, body: bytes) -> str:
    return sha256(unhexlify(previous) + sha256(unhexlify(salt) + body).digest()).hexdigest()
