"""Undo the line breaks that a mail program puts into long lines.

Either half of a broken order may be an order too, as "attack Scout" is without "with Archer". So lines are joined
when they make sense together and not apart, and a signature directly below an order is left alone.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pbem.engine.clauses import Clause
from pbem.engine.grammar import Grammar
from pbem.engine.orders import End, UnreadableOrder

# Mail programs break lines between these widths.
_NARROWEST, _USUAL, _WIDEST = 60, 72, 80
_MOST_LINES = 30
# Characters read in joins that came to nothing.
_MOST_WASTED = 150_000
_LINK = r"(?:and|as|at|by|else|for|from|in|into|of|on|onto|or|otherwise|then|to|towards?|using|via|with)"
_GOES_ON = re.compile(rf"\s*{_LINK}\b")
_UNFINISHED = re.compile(
    rf"(?:\b(?:{_LINK}|I|a|an|can|could|may|might|must|my|never|not|shall|should|the|will|would|you|your)"
    r"|['’](?:ll|d|t))$"
)
_ORDER_FOLLOWS = re.compile(r"(?:\b(?:then|else|otherwise|and)|[:,])$", re.I)
_COMMENT = re.compile(r"^\s*#|(?<!:)//")
_BULLET = re.compile(r"\s*(?:[-*+•·◦▪–—](?!>)|\(?\d{1,3}[.)]\s)")


def is_wrapped_prose(above: str, below: str) -> bool:
    """Whether a line seems to be the rest of the sentence above it."""
    above, words = above.rstrip(), below.split()
    if not words or not len(above) + 1 + len(words[0]) >= _NARROWEST or len(above) > _WIDEST:
        return False
    is_full = len(above) + 1 + len(words[0]) > _USUAL and above[-1:].isalnum()
    return below[0].islower() and (is_full or bool(_UNFINISHED.search(above)))


class TooTangled(Exception):
    """So many lines may be parts of orders, and are not, that trying them all would hold up every other game."""

    def __init__(self, number: int) -> None:
        self.number = number


@dataclass
class Joiner:
    grammar: Grammar
    # The would-be orders in a line as it was typed, and whether one of them is understood.
    clauses: Callable[[str], list[Clause]]
    is_read: Callable[[str], bool]
    _wasted: int = 0

    def rejoin(self, lines: list[str]) -> list[str]:
        """Each order stays on the line where it began, and the lines it ran on to are left blank."""
        joined: list[str] = []
        while (at := len(joined)) < len(lines):
            text, end = lines[at].rstrip(), at + 1
            while count := self._continuation(text, lines[end - 1], lines[end : at + _MOST_LINES]):
                text = " ".join([text, *map(str.strip, lines[end : end + count])])
                end += count
            if self._wasted > _MOST_WASTED:
                raise TooTangled(at + 1)
            joined += [text, *[""] * (end - at - 1)]
        return joined

    def parts(self, line: str) -> list[str]:
        return [clause.text for clause in self.clauses(line)]

    def _opening(self, above: str, line: str) -> list[str]:
        """Its first would-be order, unless that has no verb and may end the line above, as "Scout to f7" may."""
        is_broken = _is_broken(above, line)
        return [clause.text for clause in self.clauses(line)[:1] if not (clause.manner == "short" and is_broken)]

    def _is_end(self, above: str, line: str) -> bool:
        return [*map(self.grammar.reads, self.parts(line))] == [End()] and not _ORDER_FOLLOWS.search(above.rstrip())

    def _opens(self, part: str) -> bool:
        return self.grammar.starts_order(part) or bool(re.match(r"(?:[\w ]{1,30}: ?)?if\b", part, re.I))

    def _continuation(self, text: str, last: str, below: list[str]) -> int:
        """How many of the lines below belong to the order that the text ends with."""
        if not below or not _may_join(last, below[0]) or not any(map(self._opens, before := self.parts(text))):
            return 0
        after = self.parts(below[0])
        is_whole, next_is_whole = self.is_read(before[-1]), any(map(self.is_read, self._opening(last, below[0])))
        if self._is_end(last, below[0]) or (is_whole and (next_is_whole or self._may_be_signature(last, below))):
            return 0
        if is_whole and after and re.match(r"if\b", after[0], re.I) and _is_its_own_if(last, below):
            return 0
        longer, apart = text, {*before, *after}
        for count, line in enumerate(below, 1):
            if count > 1 and not self._may_reach(below[count - 2], line, count):
                break
            longer = f"{longer} {line.strip()}"
            new = [part for part in self.parts(longer) if part not in apart]
            # A join that leaves less of a whole order than there was has spoilt it.
            is_better = new and self.is_read(new[0]) and not (is_whole and before[-1].startswith(new[0]))
            # A later part may be broken again, at the end of this line.
            if is_better or (not new and not is_whole and before[-1] not in self.parts(longer)):
                return count
            self._wasted += len(longer)
        # Joined so that the mistake is refused, where the first half alone would run. But not "with love,".
        is_linked = _GOES_ON.match(below[0]) or (
            not is_whole and self._opens(before[-1]) and _is_broken(last, below[0])
        )
        if is_linked and not next_is_whole and not below[0].rstrip().endswith(","):
            new = [part for part in self.parts(f"{text} {below[0].strip()}") if part not in apart]
            is_branch = before[-1].lower().startswith("if ") and re.match(r"\s*(?:else|otherwise)\b", below[0])
            return int(bool(is_branch or (new and self._is_slip(new[0]))))
        return 0

    def _may_be_signature(self, last: str, below: list[str]) -> bool:
        """A name can be a target too, as in "cast Kill" above "Ben"."""
        if _GOES_ON.match(below[0].lower()) or last.rstrip().endswith(",") or _is_full(last, below[0]):
            return False
        if len(below[0].split()) > 3 or (below[0].lstrip()[0].islower() and self.grammar.mentions(below[0])):
            return False
        later = [*self.parts(below[0])[1:], *(part for line in below[1:3] for part in self.parts(line))]
        return not any(map(self.is_read, later))

    def _may_reach(self, above: str, line: str, count: int) -> bool:
        if not _may_join(above, line) or self._is_end(above, line) or (count > 4 and not _is_full(above, line)):
            return False
        if _ORDER_FOLLOWS.search(above.rstrip()) or _GOES_ON.match(line):
            return True
        # A word of a long name may happen to be a verb.
        return not any(map(self.is_read if _is_full(above, line) else self._opens, self._opening(above, line)))

    def _is_slip(self, part: str) -> bool:
        try:
            self.grammar.parse(part)
        except UnreadableOrder as error:
            return bool(error.suggestion)
        return False


def _may_join(above: str, below: str) -> bool:
    if not below.strip() or above.rstrip().endswith((".", "!", "?", ";")) or max(len(above), len(below)) > 1000:
        return False
    return not (_COMMENT.search(above) or _BULLET.match(below) or below.lstrip().startswith(("#", "//")))


def _is_its_own_if(above: str, below: list[str]) -> bool:
    """Joined to the order above, its condition would be read as that order's: "summon Archer if ..."."""
    return not _is_full(above, below[0]) or bool(re.search(r"\bthen\b|, ", " ".join(below[:3]), re.I))


def _is_broken(above: str, below: str) -> bool:
    return _is_full(above, below) or bool(_UNFINISHED.search(above.rstrip()))


def _is_full(above: str, below: str) -> bool:
    return len(above) <= _WIDEST and len(above) + 1 + len(below.split()[0]) >= _NARROWEST
