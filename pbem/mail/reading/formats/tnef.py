"""Unpack Outlook's winmail.dat (TNEF) into ordinary parts: its body as HTML, and its files.

tnefparse's own `TNEF` class trusts every count in a file, so a few bytes could keep it busy for hours. Its readers of
one record and of one list of properties are used instead, with a limit on each.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from html import escape
from typing import Any

from compressed_rtf import decompress
from tnefparse import properties
from tnefparse.codepage import Codepage
from tnefparse.mapi import decode_mapi
from tnefparse.tnef import TNEF, TNEFObject

from pbem.mail.reading.formats.parts import new_part
from pbem.mail.reading.formats.rtf import rtf_as_html
from pbem.service.text import decode_text

SIGNATURE = b"\x78\x9f\x3e\x22"
_MOST_RECORDS = 1000
_MOST_PROPERTIES = 20_000
# Compressed. It grows up to eightfold.
_LONGEST_RTF = 200_000
_SHORTEST_RECORD = 11


@dataclass
class _Item:
    """The message, or one of its files."""

    records: dict[int, bytes] = field(default_factory=dict)
    properties: dict[int, Any] = field(default_factory=dict)


class _PropertyList(bytes):
    """Raises when it is read too often or past its end, which is all that stops `decode_mapi`."""

    allowance: Iterator[int]

    def __len__(self) -> int:
        return sys.maxsize

    def __getitem__(self, key: Any) -> Any:
        next(self.allowance)
        return super().__getitem__(key)


def unpack(data: bytes) -> list[Message] | None:
    """None if it is damaged or too large, since a part of someone's orders must not run."""
    try:
        charset, (message, *files) = _items(data)
        return [*_body(message, charset), *(_file(file, charset) for file in files)]
    except Exception:  # The libraries raise the bare class.
        return None


def _items(data: bytes) -> tuple[str, list[_Item]]:
    items, charset, allowance = [_Item()], "cp1252", iter(range(_MOST_PROPERTIES))
    for record in _records(data):
        if record.name == TNEF.ATTATTACHRENDDATA:
            items.append(_Item())
        item = items[-1] if record.level == TNEF.LVL_ATTACHMENT else items[0]
        item.records[record.name] = bytes(record.data)
        if record.name == TNEF.ATTOEMCODEPAGE:
            charset = Codepage(int.from_bytes(record.data[:4], "little")).codepage()
        elif record.name in (TNEF.ATTMAPIPROPS, TNEF.ATTATTACHMENT):
            listed = _PropertyList(record.data)
            listed.allowance = allowance
            found = decode_mapi(listed, charset)
            if len(found) < int.from_bytes(record.data[:4], "little") or next(allowance, None) is None:
                raise ValueError("Some properties cannot be read.")
            # `data` would take the zeros off the end of a binary value.
            item.properties |= {one.name: one.raw_data[0] for one in found if isinstance(one.raw_data, list)}
            item.properties |= {one.name: one.data for one in found if one.name == properties.MAPI_INTERNET_CODEPAGE}
    return charset, items


def _records(data: bytes) -> Iterator[Any]:
    rest = memoryview(data)[len(SIGNATURE) + 2 :]
    for _ in range(_MOST_RECORDS):
        if len(rest) < _SHORTEST_RECORD:
            return
        record = TNEFObject(rest)
        if len(record.data) != int.from_bytes(rest[5:9], "little"):
            raise ValueError("It is cut short.")
        yield record
        rest = rest[record.length :]
    raise ValueError("It has too many records.")


def _body(message: _Item, charset: str) -> list[Message]:
    values = message.properties
    if html := values.get(properties.MAPI_BODY_HTML):
        codepage = values.get(properties.MAPI_INTERNET_CODEPAGE)
        html = _text(html, Codepage(codepage).codepage() if codepage else charset)
    elif rtf := values.get(properties.MAPI_RTF_COMPRESSED):
        if len(rtf) > _LONGEST_RTF:
            raise ValueError("Its text is too long.")
        html = rtf_as_html(decompress(rtf))
    elif text := values.get(properties.MAPI_BODY) or message.records.get(TNEF.ATTBODY):
        html = f"<pre>{escape(_text(text, charset))}"
    return [new_part("text/html; charset=utf-8", html.encode())] if html else []


def _file(file: _Item, charset: str) -> Message:
    values = file.properties
    name = values.get(properties.MAPI_ATTACH_LONG_FILENAME) or file.records.get(TNEF.ATTATTACHTITLE, "")
    data = file.records.get(TNEF.ATTATTACHDATA) or values.get(properties.MAPI_ATTACH_DATA_OBJ, b"")
    part = new_part("application/octet-stream", data, _text(name, charset))
    if values.get(properties.MAPI_ATTACH_CONTENT_ID):
        part["Content-ID"] = "<shown-in-the-body>"
        part.replace_header("Content-Disposition", part["Content-Disposition"].replace("attachment", "inline", 1))
    return part


def _text(value: str | bytes, charset: str) -> str:
    return (value if isinstance(value, str) else decode_text(value, charset)).replace("\0", "")
