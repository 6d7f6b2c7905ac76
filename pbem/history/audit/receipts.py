"""A receipt is the server's signed word that, at some time, a game's latest position had some hash.

docs/players/history.md gives the format. It has no hyphen, so it is never taken for a token.
"""

import base64
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

# An export's is marked apart, or a player could cut the file and pass off a letter's receipt as its signature.
_OF_A_MOVE, _OF_AN_EXPORT = "pbem1", "pbem1x"
# The operator chooses the salts, so the hash must withstand a search for collisions: 2^80 tries.
_HEAD_BYTES = 20
_FORM = re.compile(r"(?i:(pbem1x?))/(?:([a-z2-7]{8})/([0-9]{1,9})/([A-Za-z0-9+/]{160}))?")
_ADDED_BY_MAIL = re.compile(r"[^A-Za-z0-9+/]")


@dataclass(frozen=True)
class Receipt:
    """One whose signature fits. `head` is the start of the hash, and `key` is the signer's public key."""

    game: str
    position: int
    head: str
    at: datetime
    key: str
    of_export: bool


@lru_cache(maxsize=8)
def _pair(key: bytes) -> tuple[Ed25519PrivateKey, bytes]:
    private = Ed25519PrivateKey.from_private_bytes(key)
    return private, private.public_key().public_bytes_raw()


def public_key(key: bytes) -> str:
    """In hexadecimal. `key` is the server's secret: an Ed25519 seed of 32 bytes."""
    return _pair(key)[1].hex()


def fingerprint(public: str) -> str:
    return public[:32]


def signed(key: bytes, game: str, position: int, head: str, at: datetime, *, of_export: bool = False) -> str:
    """`at` must be a time when `position` was the game's latest."""
    private, public = _pair(key)
    label = f"{_OF_AN_EXPORT if of_export else _OF_A_MOVE}/{game}/{position}/"
    claim = int(at.timestamp()).to_bytes(4) + bytes.fromhex(head)[:_HEAD_BYTES] + public
    return label + base64.b64encode(claim + private.sign(label.encode() + claim)).decode()


def read(text: str) -> list[Receipt | None]:
    """Each receipt in a text, however mail has wrapped or quoted it. None stands for a forged or mistyped one."""
    return [_checked(found) for found in _FORM.finditer(_ADDED_BY_MAIL.sub("", text))]


def _checked(found: re.Match[str]) -> Receipt | None:
    kind, game, position, encoded = found[1].lower(), found[2], found[3], found[4]
    if not encoded:
        return None
    data = base64.b64decode(encoded)
    claim, signature = data[:-64], data[-64:]
    seconds, head, public = claim[:4], claim[4:-32], claim[-32:]
    try:
        Ed25519PublicKey.from_public_bytes(public).verify(signature, f"{kind}/{game}/{position}/".encode() + claim)
    except InvalidSignature:
        return None
    at = datetime.fromtimestamp(int.from_bytes(seconds), UTC)
    return Receipt(game, int(position), head.hex(), at, public.hex(), kind == _OF_AN_EXPORT)
