"""Bytes as text."""

import codecs
from contextlib import suppress

import webencodings

# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


def decode_text(data: bytes, label: str = "") -> str:
    """By its byte-order mark, or else the first that fits of UTF-8, its label and Windows's default. It has no NUL."""
    # Mail programs use the labels of the web, which name a standard and mean its vendor's superset.
    labelled = [encoding.codec_info.name] if (encoding := webencodings.lookup(label)) else []
    # This one is written in ASCII's bytes, and so would pass for UTF-8.
    certain = labelled if labelled == ["iso2022_jp"] else []
    mark = next(filter(data.startswith, _MARKS), b"")
    data = data.removeprefix(mark)
    for name in (*certain, *([_MARKS[mark]] if mark else []), "utf-8", *labelled, "cp1252"):
        with suppress(UnicodeError, LookupError):
            return data.decode(name).replace("\0", "")
    return data.decode("latin-1").replace("\0", "")
