"""Stamp an order template, so that it is known if it comes back unedited.

The stamp is a comment on the first line, with the length and digest of what follows. White space is left out of
both, since clients and editors change line ends, wrapping and encoding without being asked.
"""

import hashlib
import re

from pbem.mail.reading.formats.plain import tidy

_STAMP = re.compile(r"\s*# pbem template (\d{1,7})-([0-9a-f]{12})")
_ADVICE = "# Edit this file and attach it to your reply. Unedited, it is not run."


def stamped(template: str, advice: str = _ADVICE) -> str:
    text = f"{advice}\n{template.rstrip()}\n"
    letters = _letters(text)
    return f"# pbem template {len(letters)}-{_digest(letters)}\n{text}"


def unedited_length(lines: list[str], at: int) -> int:
    """How many lines, from this one, are a template as we sent it; 0 if they are not."""
    if not (stamp := _STAMP.match(lines[at])):
        return 0
    letters, end = _letters(lines[at][stamp.end() :]), at + 1
    while len(letters) < int(stamp[1]) and end < len(lines) and not _STAMP.match(lines[end]):
        letters += _letters(lines[end])
        end += 1
    return end - at if _digest(letters) == stamp[2] else 0


def is_unedited(file: list[str]) -> bool:
    lines = [line for line in file if line.strip()]
    return bool(lines) and unedited_length(lines, 0) == len(lines)


def _letters(text: str) -> str:
    return "".join(tidy(text).split())


def _digest(letters: str) -> str:
    return hashlib.sha256(letters.encode()).hexdigest()[:12]
