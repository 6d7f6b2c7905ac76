"""A game at one position, as bytes. Snapshots only save time: delete them all and every game loads the same."""

import hashlib
import sys
import zlib
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from pbem.engine.run import Play
from pbem.history.admin_state import AdminState
from pbem.history.formats import Format
from pbem.history.game import Game

_PACKAGE = Path(__file__).parent.parent


@cache
def code_of(format: Format) -> str:
    """Sums up the code that folds this ruleset's events, since a snapshot made by any other may be wrong."""
    own = Path(sys.modules[type(format.ruleset).__module__].__file__ or "")
    package = getattr(sys.modules[type(format.ruleset).__module__], "__package__", "")
    folders = [_PACKAGE / "engine", _PACKAGE / "history", *([own.parent] if package else [])]
    files = sorted({own, *(file for folder in folders for file in folder.rglob("*.py"))})
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


@cache
def _decoder(format: Format, state: Any) -> msgspec.json.Decoder[Any]:
    generic: Any = tuple
    return msgspec.json.Decoder(
        generic[state, format.pending, AdminState, int, str, int], dec_hook=lambda kind, pair: kind(*pair)
    )


def _as_pair(value: object) -> tuple[int, int]:
    if not isinstance(value, Fraction):
        raise TypeError(type(value).__name__)
    return value.as_integer_ratio()


def frozen(game: Game) -> bytes | None:
    """None if it would not come back the same, as when a ruleset's state is more than plain data."""
    parts = game.play.state, game.play.pending, game.admin, game.position, game.head, game.size
    try:
        data = msgspec.json.encode(parts, enc_hook=_as_pair)
        return zlib.compress(data, 1) if _decoder(game.format, parts[0].__class__).decode(data) == parts else None
    except (TypeError, NameError, msgspec.MsgspecError):
        return None


def thawed(start: Game, data: bytes) -> Game | None:
    """`start` is the game before its first event. None if the snapshot is damaged."""
    play = start.play
    try:
        state, pending, admin, position, head, size = _decoder(start.format, play.state.__class__).decode(
            zlib.decompress(data)
        )
    except (zlib.error, msgspec.MsgspecError):
        return None
    play = Play(play.ruleset, play.setup, state, pending)
    return replace(start, play=play, admin=admin, position=position, head=head, size=size)
