"""Decode text whatever its label says: the bytes are believed first, because labels are often wrong."""

import codecs
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ALIASES = {"windows-874": "cp874", "windows-31j": "cp932", "iso-8859-8-i": "iso8859-8"}
# Clients name the standard and send its vendor's superset.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}
# Labels that the fallback reads better, and Python codecs that are not charsets.
_IGNORED = re.compile(r"ascii|iso8859-1|cp1252|utf-(8|16|32).*|idna|punycode|.*escape")
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
_ENCODED_WORDS = re.compile(r"(?:=\?[!->@-~]+\?[bqBQ]\?[ ->@-~]*\?=(?:\s+(?==\?))?)+")


def decode_text(data: bytes, charset: str | None = None) -> str:
    """Never fails, and leaves no byte-order mark, NUL or lone surrogate in the result."""
    text = _decode(data, charset or "").replace("\0", "").replace("\ufeff", "")
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def decode_words(header: str) -> str:
    """Decode a header's RFC 2047 words, leaving broken ones as written."""

    def decode(words: re.Match[str]) -> str:
        try:
            chunks = decode_header(words[0])
        except HeaderParseError:
            return words[0]
        return "".join(chunk if isinstance(chunk, str) else decode_text(chunk, label) for chunk, label in chunks)

    return _ENCODED_WORDS.sub(decode, header)


def _decode(data: bytes, label: str) -> str:
    if wide := _wide_codec(data):
        return data.decode(wide, "replace")
    if not data.isascii():  # Pure ASCII bytes may still be ISO-2022-JP or UTF-7.
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8")
    with suppress(LookupError, ValueError):
        label = label.strip("\"' ").lower().removeprefix("x-")
        codec = codecs.lookup(_ALIASES.get(label, label)).name
        if not _IGNORED.fullmatch(codec):
            return data.decode(_SUPERSETS.get(codec, codec), "replace")
    # Byte by byte, so that a cp1252 footer does not spoil the UTF-8 above it.
    return data.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)


def _wide_codec(data: bytes) -> str | None:
    for bom, codec in _BOMS.items():
        if data.startswith(bom):
            return codec
    # Unmarked UTF-16 shows as NULs on one side of its byte pairs; padding falls on both.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if abs(even - odd) > max(1, len(data) // 16):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None
