"""Tell what a gateway, a virus scanner or a mailing list added to a mail from what its sender typed.

Their wordings are endless but their vocabulary is small. A sentence that is full of it is a banner's, and takes along
the sentences next to it that have some. Each sentence needs signs of its own, so an order beside a banner stays typed.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise

from pbem.mail.reading.automatic.banner_words import (
    DANGLING,
    EXCLAMATION,
    HALF_PHRASES,
    HEADING,
    OF_PLAY,
    PERSONAL,
    PHRASES,
    THIS_MAIL,
    look_up,
)
from pbem.mail.reading.quotes import BodyLine

_CERTAIN = 4
# No banner is longer, and more typed text than this is refused in any case.
_LONGEST_LINE = 5000
_LONGEST_TEXT = 300_000
_WRAP_WIDTHS = range(45, 101)

_LINK = re.compile(r"<?(?:https?://|www\.|mailto:)[^\s>]*[^\s.]|(?<![\w.+-])[\w.+-]+@[\w.-]*\w")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[Nn]o\.)\s+(?=[^\s<(])|(?<=[A-Z]\])\s+")
_ENDS = re.compile(r"[.!?。！][\W_]{0,5}$")
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_ELISION = re.compile(r"\b(?:[cdjlns]|qu)'")
_CLAUSE_END = re.compile(r"[,;:] | [-–—] ")
_MESSAGE = re.compile(r"\W*(?:say|tell)\b", re.I)
_PROOFPOINT = re.compile(r"ZjQcmQRYFpfptBanner(Start|End)")
_LONGEST_BLOCK = 30


@dataclass(frozen=True)
class _Words:
    """What a piece of text has of a banner's vocabulary."""

    count: int
    weight: int
    has_any: bool
    # It has a strong word or a phrase.
    telling: bool
    all_known: bool
    mostly_known: bool
    personal: bool


@dataclass
class _Sentence:
    # Its line numbers, and its text on each.
    pieces: list[tuple[int, str]] = field(default_factory=list)
    added: bool = False

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self.pieces)


def without_proofpoint(lines: list[str]) -> list[str]:
    """Blank its marked block, and the preview above that: the mail's first words again, run together on one line."""
    lines, start = lines.copy(), None
    for at, line in enumerate(lines):
        for mark in [] if line.lstrip().startswith(">") else _PROOFPOINT.finditer(line):
            if mark[1] == "Start":
                start = at, line[: mark.start()]
            elif start and at - start[0] < _LONGEST_BLOCK:
                (first, before), start = start, None
                lines[first : at + 1] = [*[""] * (at - first), line[mark.end() :].strip()]
                preview = _letters([*lines[:first], before]) if first < _LONGEST_BLOCK else ""
                if preview and _letters(lines[at : at + _LONGEST_BLOCK]).startswith(preview[:40]):
                    lines[:first] = [""] * first
                else:
                    lines[first] = f"{before} {lines[first]}".strip()
                break
    return lines


def _letters(lines: list[str]) -> str:
    return re.sub(r"[\W_]", "", "".join(line[:200] for line in lines))


def mark_banners(lines: list[BodyLine]) -> list[BodyLine]:
    """A line that is partly a banner's keeps the rest as its typed text."""
    if sum(len(line.text) for line in lines if line.kind == "typed") > _LONGEST_TEXT:
        return lines
    result = lines.copy()
    for is_typed, numbers in groupby(range(len(lines)), key=lambda at: lines[at].kind == "typed"):
        run = [(at, lines[at].text) for at in numbers]
        if not (is_typed and _may_have_banner(" ".join(text for _, text in run))):
            continue
        sentences = _sentences(run)
        _judge(sentences)
        pieces = [(at, text, sentence.added) for sentence in sentences for at, text in sentence.pieces]
        for at, on_line in groupby(pieces, key=lambda piece: piece[0]):
            kept = ["" if added else text for _, text, added in on_line]
            if not any(kept):
                result[at] = BodyLine(lines[at].text, "added")
            elif not all(kept):
                result[at] = BodyLine(" ".join(filter(None, kept)), "typed", lines[at].remark)
    return result


def _may_have_banner(text: str) -> bool:
    """One quick pass, which most mail fails."""
    lower = text.lower().replace("’", "'")
    words = set(_WORD.findall(_ELISION.sub("", lower)))
    if any(look_up(word).weight > 1 for word in words):
        return True
    return any(phrases.search(lower) for phrases in (THIS_MAIL, HALF_PHRASES, PHRASES))


def _sentences(lines: list[tuple[int, str]]) -> list[_Sentence]:
    """Blank lines and rules have none. Neither has a player's message, which may be about anything."""
    sentences: list[_Sentence] = []
    above, in_message = "", False
    for at, line in lines:
        wrapped = len(above) in _WRAP_WIDTHS and 0 < len(_LINK.sub("@", line[:_LONGEST_LINE])) < _WRAP_WIDTHS.stop
        in_message = bool(_MESSAGE.match(line)) or (in_message and wrapped and len(above) > 60)
        if in_message or len(line) > _LONGEST_LINE or line.lstrip().startswith(("# ", "//")):
            sentences.append(_Sentence())
        elif re.search(r"[^\W_]", line):
            first, *rest = _SENTENCE_END.split(line.strip())
            last = sentences[-1].pieces if sentences else []
            if wrapped and last and last[-1][0] == at - 1 and _goes_on(last[-1][1], first):
                last.append((at, first))
            else:
                rest.insert(0, first)
            sentences += [_Sentence([(at, text)]) for text in rest]
        above = line
    return sentences


def _goes_on(above: str, below: str) -> bool:
    """Whether a banner's sentence may be wrapped here. One with no full stop may have an order right below it."""
    if _ENDS.search(above) or above.endswith(("]", "*")):
        return False
    before, words = _words(above), _words(below)
    if words.personal or before.personal or (before.count > 2 and before.weight < 1 and not before.mostly_known):
        return False
    has_capital = below.lstrip("[(*#_ ")[:1].isupper()
    if DANGLING.search(above[-20:]):
        return not has_capital or before.telling or not words.telling
    if _is_certain(above) and words.weight > 1 and not _is_all_of_a_piece(below):
        return False
    if has_capital:
        is_opening = HEADING.match(below) or (words.telling and words.count > 3)
        is_rest = below.endswith(".") and words.weight > 0 and words.count < 12 and not is_opening
        return is_rest and before.weight > 1 and _is_all_of_a_piece(above)
    if _LINK.search(below):
        return words.all_known or words.weight > 1
    if below.endswith(".") or (_ENDS.search(below) and words.weight > 1):
        return words.all_known or words.weight > 0 or (words.mostly_known and words.count > 2)
    if words.count > 7:
        return words.weight > 1 or words.mostly_known
    return words.count > 1 and words.weight > (0 if words.all_known else 1)


def _judge(sentences: list[_Sentence]) -> None:
    pairs = list(pairwise(sentences))
    for sentence in sentences:
        sentence.added = _is_certain(sentence.text)
    # Short sentences add up.
    for above, below in pairs:
        if _gap(above, below) == 0 and not (above.added or below.added) and _is_certain(f"{above.text} {below.text}"):
            above.added = below.added = _is_all_of_a_piece(above.text) and _is_all_of_a_piece(below.text)
    for above, below in pairs:
        below.added = below.added or (above.added and _follows(above, below))
    for above, below in reversed(pairs):
        above.added = above.added or (below.added and _leads(above, below))
    for (above, between), (_, below) in pairwise(pairs):
        if above.added and below.added and _gap(above, between) == 0 == _gap(between, below):
            between.added = between.added or not (_words(between.text).personal or HEADING.fullmatch(above.text))


def _is_certain(text: str) -> bool:
    words = _words(text)
    if words.personal or not words.telling:
        return False
    # A mere "[EXTERNAL]" or "External email".
    if (words.all_known and words.weight >= _CERTAIN - 1 and words.count < 4) or HEADING.fullmatch(text):
        return True
    return words.weight >= max(_CERTAIN, words.count / 6) and _is_all_of_a_piece(text)


def _follows(banner: _Sentence, sentence: _Sentence) -> bool:
    text, gap = sentence.text, _gap(banner, sentence)
    if (words := _words(text)).personal or not text:
        return False
    if HEADING.fullmatch(text) or (not words.count and _LINK.search(text)):
        return True
    if gap == 0 and not HEADING.fullmatch(banner.text):
        enough = words.weight > 0 or (words.all_known and words.count > 1)
    else:
        is_close = gap <= 1 and words.weight > 1 and words.count > 1 and words.all_known
        enough = is_close or (words.weight > 2 and (words.telling or words.mostly_known))
    return enough and _is_all_of_a_piece(text)


def _leads(sentence: _Sentence, banner: _Sentence) -> bool:
    text, gap = sentence.text, _gap(sentence, banner)
    if (words := _words(text)).personal or not text:
        return False
    if HEADING.fullmatch(text) or (gap == 0 and EXCLAMATION.fullmatch(text)):
        return True
    return (words.weight > 0 if gap == 0 else words.weight > 2 and words.telling) and _is_all_of_a_piece(text)


def _gap(first: _Sentence, second: _Sentence) -> int:
    """In lines."""
    return second.pieces[0][0] - first.pieces[-1][0] if first.pieces and second.pieces else _LONGEST_BLOCK


def _is_all_of_a_piece(text: str) -> bool:
    """Not so "pass, and mind that this mail is confidential", nor "This mail is confidential: pass"."""
    first, *rest = _CLAUSE_END.split(text)
    is_label = HEADING.fullmatch(first) or (text.startswith(f"{first}:") and first.isupper())
    ends = [] if is_label else [first]
    ends += rest[-1:] if rest and not text.endswith(f", {rest[-1]}") else []
    return all(words.has_any or words.all_known for words in map(_words, ends))


@lru_cache(maxsize=256)
def _words(text: str) -> _Words:
    text = _LINK.sub(" ", text.replace("’", "'"))
    lower = text.lower()
    found = [look_up(word) for word in dict.fromkeys(_WORD.findall(_ELISION.sub("", lower)))]
    phrases = _CERTAIN * bool(PHRASES.search(lower)) + 2 * bool(HALF_PHRASES.search(lower))
    phrases += bool(THIS_MAIL.search(lower))
    unknown = sum(not word.known for word in found)
    return _Words(
        count=len(found),
        weight=phrases + sum(word.weight for word in found) - 2 * len(set(OF_PLAY.findall(lower))),
        has_any=bool(phrases) or any(word.weight for word in found),
        telling=bool(phrases) or any(word.weight > 1 for word in found),
        all_known=not unknown,
        mostly_known=unknown <= len(found) / 3,
        personal=bool(PERSONAL.search(text)),
    )
