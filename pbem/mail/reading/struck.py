"""Leave out what the writer struck out, and say so.

Until then a struck character is followed by a combining stroke, whether it came that way or by HTML or RTF.
"""

import re
from itertools import groupby

from pbem.mail.reading.formats.plain import shortened
from pbem.mail.reading.formats.strokes import strike, unstruck, without_struck
from pbem.mail.reading.quotes import BodyLine

_TILDES = re.compile(
    # On one line; over several, where a "hi~~" or a "~~ Ada" opens nothing; and the single tildes of chat programs.
    r"(?<!~)(?!(?<=\w)~~\s)~~([^~\n]+)~~(?!~)|(?<![\w~])~~([^~\s][^~]*)(?<!\s)~~(?!~)"
    r"|(?<!\S)~(\w[^~\n]*)(?<!\s)~(?![\w~])"
)
_BULLET_ALONE = re.compile(r"[\W_]*+(?:\w{1,2}[.)]\s[\W_]*+)?")
_MOST_REMARKS = 10


def leave_out_struck(lines: list[BodyLine]) -> list[BodyLine]:
    result: list[BodyLine] = []
    for kind, run in groupby(lines, key=lambda line: line.kind):
        if kind == "typed":
            text = _TILDES.sub(lambda pair: strike(pair[pair.lastindex or 0]), "\n".join(line.text for line in run))
            result += map(_as_seen, text.split("\n"))
        else:
            result += run
    remarked = [at for at, line in enumerate(result) if line.remark and line.kind == "typed"][_MOST_REMARKS:]
    for at in remarked:
        more = f"Struck-out text was left out of {len(remarked)} more lines." if at == remarked[0] else ""
        result[at] = BodyLine(result[at].text, "typed", more)
    return result


def _as_seen(line: str) -> BodyLine:
    whole = unstruck(line)
    if whole == line:
        return BodyLine(line, "typed")
    left = without_struck(line)
    if left.split() == whole.split():
        return BodyLine(whole, "typed")
    if _BULLET_ALONE.fullmatch(left):
        return BodyLine("", "typed", f'Struck out, and so not run: "{shortened(whole)}".')
    left = " ".join(left.split())
    return BodyLine(left, "typed", f'Part of a line was struck out, so it was read as "{shortened(left)}".')
