"""A history as JSON Lines: a header, then one line an event. docs/players/history.md describes the format."""

import codecs
import gzip
import io
import json
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import IO, Annotated, Any, Literal

import msgspec
import rfc8785
from msgspec import Meta

from pbem.engine.records import Count, Shape
from pbem.history.audit import receipts
from pbem.history.canonical import canonical
from pbem.history.chain import Link
from pbem.history.events import GameId, Hex256
from pbem.history.game import Game
from pbem.history.schemas import PART

FORMAT, VERSION = "pbem-export", 1
MEDIA_TYPE = "application/jsonl"
MEGABYTE = 1_000_000
DEFAULT_MEGABYTES = 500
_LONGEST_HEADER = 10_000


class ExportHeader(Shape, frozen=True, omit_defaults=True):
    """`seed` is the one in use at the last event, `head` is that event's hash, and `receipt` signs it."""

    format: Literal["pbem-export"]
    version: Literal[1]
    game: GameId
    ruleset: str
    events: Count
    head: Hex256
    seed: Hex256
    receipt: str | None = None


class ExportLine(Shape, frozen=True):
    """`event` fits the schema of the header's ruleset."""

    position: Count
    type: str
    salt: Annotated[str, Meta(pattern="^[0-9a-f]{32}$")]
    hash: Hex256
    event: Annotated[Any, Meta(extra_json_schema={PART: "event"})]


class BadExport(Exception):
    """The file is no export that this version can read."""


class BadPosition(BadExport):
    def __init__(self, position: int, cause: str) -> None:
        super().__init__(f"The first bad position is {position}: {cause}")
        self.position = position


def write(
    game: Game, links: Sequence[Link], seed: bytes, key: bytes | None = None, at: datetime | None = None
) -> Iterator[bytes]:
    """With the server's `key` it is signed, as made `at` that time or else now."""
    id, position, head = game.id, game.position, game.head
    receipt = receipts.signed(key, id, position, head, at or datetime.now(UTC), of_export=True) if key else None
    header = ExportHeader("pbem-export", 1, id, game.created.ruleset, position, head, seed.hex(), receipt)
    yield msgspec.json.encode(header) + b"\n"
    for link in links:
        yield msgspec.json.encode(ExportLine(link.position, link.type, link.salt, link.hash, msgspec.Raw(link.body)))
        yield b"\n"


def signature_of(header: ExportHeader) -> receipts.Receipt | None:
    """None if it is not signed. Raises BadExport if the signature is not this header's."""
    if header.receipt is None:
        return None
    match receipts.read(header.receipt):
        case [receipts.Receipt(of_export=True) as found] if header.head.startswith(found.head):
            if (found.game, found.position) == (header.game, header.events):
                return found
    raise BadExport("The header's receipt does not sign this export: the file was changed after it was made.")


@dataclass(frozen=True)
class Export:
    """A file as far as it could be read. `fault` is what stopped the reading."""

    header: ExportHeader
    links: list[Link]
    fault: BadPosition | None


def read(file: IO[bytes], megabytes: int = DEFAULT_MEGABYTES) -> Export:
    """Also when it has been gzipped, or saved again by an editor or a shell."""
    lines, links = _lines(file, megabytes), list[Link]()
    try:
        header = _header(next(lines, ""))
    except _Broken as error:
        raise BadExport(f"This is not a pbem export: {error}") from None
    try:
        for line in lines:
            links.append(_link(line))
    except _Broken as error:
        return Export(header, links, BadPosition(len(links) + 1, str(error)))
    return Export(header, links, None)


class _Broken(Exception):
    pass


def _lines(file: IO[bytes], megabytes: int) -> Iterator[str]:
    left, limit = megabytes * MEGABYTE, _LONGEST_HEADER
    try:
        stream: Any = io.BufferedReader(file)
        if stream.peek(2)[:2] == b"\x1f\x8b":
            stream = gzip.GzipFile(fileobj=stream)
        wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        # Bad bytes are kept until their line is read, so that the fault is laid at the right position.
        text = io.TextIOWrapper(stream, *(("utf-16", "replace") if wide else ("utf-8-sig", "surrogateescape")))
        while line := text.readline(min(limit, left + 1)):
            if (left := left - len(line)) < 0:
                raise BadExport(f"The file holds more than {megabytes} MB, which is the limit.")
            if line.strip():
                limit = left + 1
                yield line
    except (OSError, EOFError, zlib.error) as error:
        raise _Broken(f"the file is cut short or damaged ({error}).") from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Two readers could take different values for a repeated name."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same name twice")
    return found


def _finite(text: str) -> float:
    """Any other would be hashed as null."""
    if not math.isfinite(number := float(text)):
        raise ValueError("a number is not finite")
    return number


def _json(line: str) -> Any:
    try:
        return json.loads(line, object_pairs_hook=_once_each, parse_float=_finite, parse_constant=_finite)
    except json.JSONDecodeError as error:
        raise _Broken(f"the line is cut short or is not JSON ({error.msg}, column {error.colno}).") from None
    except (ValueError, RecursionError) as error:
        raise _Broken(f"the line is not sound JSON ({str(error)[:100]}).") from None


def _refuse_line_ends(data: dict[str, Any]) -> None:
    """The "$" of a pattern lets one through."""
    if odd := [name for name, value in data.items() if isinstance(value, str) and not value.isprintable()]:
        raise msgspec.ValidationError(f"{odd[0]!a} holds a character that cannot be printed")


def _header(line: str) -> ExportHeader:
    if not line:
        raise _Broken("the file is empty.")
    data = _json(line)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise _Broken(f'its first line should be a header, with "format": "{FORMAT}".')
    if isinstance(version := data.get("version"), int) and version > VERSION:
        raise BadExport(f"This export was written by a later pbem (format {version}). Please upgrade.")
    try:
        _refuse_line_ends(data)
        return msgspec.convert(data, ExportHeader)
    except msgspec.ValidationError as error:
        raise _Broken(f"its header is wrong ({error}).") from None


def _link(text: str) -> Link:
    try:
        line = msgspec.convert(data := _json(text), ExportLine)
        _refuse_line_ends(data)
        return Link(line.position, line.type, line.salt, canonical(line.event), line.hash)
    except (msgspec.ValidationError, rfc8785.CanonicalizationError, UnicodeError, RecursionError) as error:
        raise _Broken(f"the line is not an event ({str(error)[:200]}).") from None
