"""Sort lines into what the sender typed, what is marked as a quote, and what could be either.

Some clients quote without marks. From where they start, an answer typed inside the
quote looks just like the quote, so those lines are uncertain. Signatures are typed lines.
"""

import re
from dataclasses import dataclass
from typing import Literal

from pbem.mail.reading.attributions import (
    attribution_length,
    header_block_length,
    is_bare_attribution,
    is_separator,
    unglue,
)
from pbem.mail.reading.formats.strokes import unstruck
from pbem.mail.reading.stamps import unedited_length

_MARKS = re.compile(r"[ \t]*>(?: ?>)* ?")
_LONGEST_HEADER_BLOCK = 10
_OUR_LAST_LINE = re.compile(r"\s*Reference [a-z0-9-]{1,40}-[a-z2-7]{16}")


@dataclass(frozen=True)
class BodyLine:
    text: str  # Without quote marks.
    # An added line is a machine's, such as a gateway's banner.
    kind: Literal["typed", "quoted", "uncertain", "added"]
    # Something that the sender should be told, such as why an attached file was not read.
    remark: str = ""


def classify_marks(lines: list[str]) -> list[BodyLine]:
    """Every line is typed unless it starts with `>`."""
    return _with_strokes([_by_marks(unstruck(line)) for line in lines], lines)


def classify(lines: list[str]) -> list[BodyLine]:
    written = [piece for line in lines for piece in ([line] if _MARKS.match(line) else unglue(line))]
    lines = [unstruck(line) for line in written]
    result: list[BodyLine] = []
    in_unmarked_quote = False
    while (at := len(result)) < len(lines):
        length, unmarked = _introduction(lines, at)
        in_unmarked_quote = in_unmarked_quote or unmarked
        if length:
            result += [BodyLine(line, "quoted") for line in lines[at : at + length]]
        elif (in_unmarked_quote or _lost_its_mark(lines, at)) and not _MARKS.match(lines[at]):
            result.append(BodyLine(lines[at], "uncertain"))
        elif length := unedited_length(lines, at):
            result += [BodyLine(line, "uncertain") for line in lines[at : at + length]]
        else:
            result.append(_by_marks(lines[at]))
    return _with_strokes(_typed_below_our_letter(result), written)


def _with_strokes(lines: list[BodyLine], written: list[str]) -> list[BodyLine]:
    """Striking changes no line's kind, and matters only where it is typed."""
    pairs = zip(lines, written, strict=True)
    return [BodyLine(text, "typed") if line.kind == "typed" and line.text != text else line for line, text in pairs]


def _typed_below_our_letter(lines: list[BodyLine]) -> list[BodyLine]:
    """An unmarked quote has a known end if it is our letter and nothing else."""
    unsure = [at for at, line in enumerate(lines) if line.kind == "uncertain" and line.text]
    ends = [at for at in unsure if _OUR_LAST_LINE.fullmatch(lines[at].text)]
    if not ends or any(line.kind == "quoted" for line in lines[unsure[0] :]):
        return lines
    below = [line.text for line in lines[ends[-1] + 1 :]]
    # Our attached template may follow, shown in the body.
    if any(unedited_length(below, at) for at in range(len(below))):
        return lines
    return lines[: ends[-1] + 1] + classify_marks(below)


def _by_marks(line: str) -> BodyLine:
    marks = _MARKS.match(line)
    return BodyLine(line[marks.end() :], "quoted") if marks else BodyLine(line, "typed")


def _lost_its_mark(lines: list[str], at: int) -> bool:
    """The end of a quoted line that was wrapped. Our own lines are never that long, even with their mark."""
    if not (0 < at < len(lines) - 1 and _MARKS.match(lines[at - 1]) and _MARKS.match(lines[at + 1])):
        return False
    return 72 <= len(lines[at - 1]) <= 80 and lines[at - 1][-1] not in ".!?:)" and lines[at][:1].islower()


def _introduction(lines: list[str], at: int) -> tuple[int, bool]:
    """How many lines here introduce a quote, and whether that quote is unmarked."""
    line = lines[at]
    if not line or _MARKS.match(line):
        return 0, False
    if length := _attribution(lines, at):
        return length, not _marks_follow(lines, at + length)
    if is_separator(line):
        # Proton Mail puts a separator above an ordinary attribution and a marked quote.
        return 1, not _attribution(lines, at + 1)
    if length := _header_block(lines, at):
        return length, True
    is_rule = len(line) > 3 and not line.strip("_-= ")
    if is_rule and (_header_block(lines, at + 1) or _header_block(lines, at + 2)):
        return 1, False
    if is_bare_attribution(line) and _MARKS.match(next(filter(None, lines[at + 1 : at + 4]), "")):
        return 1, False
    return 0, False


def _attribution(lines: list[str], at: int) -> int:
    # A wrapped address can leave its closing bracket at the start of a line, where it is no quote mark.
    unmarked: list[str] = []
    for line in lines[at : at + 3]:
        above = "".join(unmarked)
        if _MARKS.match(line) and above.count("<") <= above.count(">"):
            break
        unmarked.append(line)
    return attribution_length(unmarked) if unmarked else 0


def _header_block(lines: list[str], at: int) -> int:
    return header_block_length(lines[at : at + _LONGEST_HEADER_BLOCK]) if at < len(lines) else 0


def _marks_follow(lines: list[str], start: int) -> bool:
    """Whether an attribution's own quote is marked, rather than an older quote inside it."""
    text_between = False
    for at in range(start, len(lines)):
        if _MARKS.match(lines[at]):
            quote = [line.text for line in classify_marks(lines[at : at + 3])]
            return not (text_between and attribution_length(quote))
        if _attribution(lines, at) or is_separator(lines[at]) or _header_block(lines, at):
            return False
        text_between = text_between or bool(lines[at])
    return False
