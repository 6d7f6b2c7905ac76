"""Bytes as text."""

import webencodings


def decode_text(data: bytes, label: str = "") -> str:
    """By its byte-order mark, or else the first that fits of UTF-8, its label and Windows's default. It has no NUL."""
    # Mail programs use the labels of the web, which name a standard and mean its vendor's superset.
    labelled = [encoding.codec_info.name] if (encoding := webencodings.lookup(label)) else []
    # This one is written in ASCII's bytes, and so would pass for UTF-8.
    certain = labelled if labelled == ["iso2022_jp"] else []
    # It takes a fifth of a command's time to import.
    from bs4.dammit import UnicodeDammit

    likely = ["utf-8", *labelled, "cp1252", "latin-1"]
    # The library logs a warning for an empty text.
    text = UnicodeDammit(data, certain, user_encodings=likely).unicode_markup if data else ""
    return (text or "").replace("\0", "")
