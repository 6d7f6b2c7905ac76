"""Split plain text into lines as its reader sees them."""

import re

# Editors leave these in text, where nobody can see them to take them out.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffc]")


def split_lines(text: str) -> list[str]:
    lines = re.split("\r\n|[\r\n\u2028\u2029]", text)
    return lines if lines[-1] else lines[:-1]


def unescape_from(lines: list[str]) -> list[str]:
    """Mailboxes and some senders make ">From now on" of "From now on". Quotes have a space, unless all lack one."""
    if any(re.match(r">(?!From )[^>\s]", line) for line in lines):
        return lines
    return [line[1:] if line.startswith(">From ") else line for line in lines]


def tidy(line: str) -> str:
    return re.sub("[\u00a0\u202f]", " ", _INVISIBLE.sub("", line)).rstrip()


def unflow(lines: list[str], delsp: bool) -> list[str]:
    """Join the soft-wrapped lines of format=flowed (RFC 3676), keeping their quote marks."""
    paragraphs: list[list[str]] = []
    open_at: str | None = None  # The quote marks of a paragraph that has more to come.
    for line in lines:
        text = line.lstrip(">")
        marks = line[: len(line) - len(text)]
        text = text.removeprefix(" ")
        if marks != open_at or text in ("", "-- "):
            paragraphs.append([marks + " " if marks else ""])
        soft = text.endswith(" ") and text != "-- "
        paragraphs[-1].append(text[:-1] if soft and delsp else text)
        open_at = marks if soft else None
    return ["".join(paragraph) for paragraph in paragraphs]


def shortened(text: str, most: int = 100) -> str:
    """For quoting back in a remark."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 3] + "..."
