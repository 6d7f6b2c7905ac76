"""The hash chain. The salt keeps a quoted hash from confirming a guess at a secret event."""

import hashlib
from dataclasses import dataclass

GENESIS = "0" * 64


class DamagedHistory(Exception):
    """Stored events do not form the chain they claim to."""


@dataclass(frozen=True)
class Link:
    """An event as it is stored: `body` is its RFC 8785 JSON, kept byte for byte."""

    position: int
    type: str
    salt: str
    body: bytes
    hash: str


def chained(previous: str, salt: str, body: bytes) -> str:
    return hashlib.sha256(bytes.fromhex(previous) + hashlib.sha256(bytes.fromhex(salt) + body).digest()).hexdigest()
