"""Helpers for a verb that reads its own text."""

import re
import unicodedata

from pbem.engine.parsing.english import NUMBERS
from pbem.engine.parsing.tokens import PLAIN, Text

# How much of a player's line is kept and quoted back.
ECHO = 120
_NUMBER = re.compile(rf"\b(?:{'|'.join(sorted(NUMBERS, key=len, reverse=True))})\b", re.I | re.A)
_OPENERS = frozenset(("please", "then", "and", "now", "also", "first", "next", "finally", ","))
_CLOSERS = frozenset((".", "!", "...", ",", "please"))


def echo(text: str) -> str:
    return text if len(text) <= ECHO else text[: ECHO - 3] + "..."


def plain(text: Text, start: int, stop: int) -> str:
    """These tokens as a program would have written them, without the "please" and the full stop round them."""
    while start < stop - 1 and text.tokens[start].key in _OPENERS:
        start += 1
    while start < stop - 1 and text.tokens[stop - 1].key in _CLOSERS:
        stop -= 1
    typed = text.typed(start, stop).replace("*", "")
    if not typed.isascii():
        typed = unicodedata.normalize("NFKC", typed.translate(PLAIN))
        typed = "".join(c for c in typed if unicodedata.category(c) not in ("So", "Sk", "Mn") or c.isascii())
    return " ".join("".join(filter(str.isprintable, typed + '"' * (typed.count('"') % 2))).split())


def tidy(text: str) -> str:
    """Undo what phones and word processors do to a line, and drop its comment."""
    line = Text([text])
    return plain(line, 0, len(line.tokens))


def with_digits(text: str) -> str:
    """With "twenty-five" as 25."""
    return _NUMBER.sub(lambda word: str(NUMBERS[word[0].lower()]), text)
