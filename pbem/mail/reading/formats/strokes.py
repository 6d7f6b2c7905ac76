"""Struck-out characters, each of which is followed by a combining stroke."""

import re

_STROKES = "\u0335-\u0338"
# An equals sign with a slash through it is a "not equal".
_STROKE = re.compile(f"[\u0335-\u0337]|(?<![=<>])\u0338|(?<=[{_STROKES}].)\u0338")
_STRUCK = re.compile(
    # Some tools put the stroke before each character instead.
    rf"(?<!\S)(?<![{_STROKES}]\s)[{_STROKES}](?:.[{_STROKES}])*+\w\b(?![{_STROKES}])"
    rf"|(?:\S[\u0300-\u0333]{{0,3}})?(?:{_STROKE.pattern})+"
)


def strike(text: str) -> str:
    return re.sub(r"\S+", lambda word: "\u0336".join(word[0]) + "\u0336", text)


def unstruck(text: str) -> str:
    """As it was before the striking."""
    return text if text.isascii() else _STROKE.sub("", text)


def without_struck(text: str) -> str:
    return _STRUCK.sub("", text)
