"""Cut typed lines into tokens. Each keeps its place, so that whatever is quoted back is what was typed."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

# The key of an address or a link.
LINK = "<link>"
_STAND_INS = {
    "'": "‘’‚`´′ʼ",
    '"': "“”„«»″",
    "-": "‐‑‒–—−",
    ".": "。",
    "->": "→➔➡⇒⟶➜\uf0e0",
    ">=": "≥",
    "<=": "≤",
    "!=": "≠",
    "x": "×⚔",
}
PLAIN = {ord(fancy): plain for plain, others in _STAND_INS.items() for fancy in others}
# Most emoji only decorate, but these change what a line says.
_SIGNS = {
    **dict.fromkeys("❌❎🚫⛔✗✘✖🛑👎🙅☐🗑", "not"),
    **dict.fromkeys("🔁🔄♾", "repeat"),
    **dict.fromkeys("❓❔🤔", "?"),
    "←": "<-",
    "⬅": "<-",
}
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_COMMENT = re.compile(r"^\s*#(?![0-9])|(?<!:)//")
_BULLET = re.compile(
    r"\s*(?:(?:-+>|[-–—*•·‣⁃◦▪➢➔→\uf0b7✓✔✅]|\+\s|\[[xX]\]|[o§Øü](?=\t|\s\s)|\(?(?:[a-zA-Z]|[ivx]{2,4})[.)](?=\s+\w\w)"
    r"|[(#]?(?P<number>[0-9]{1,3})(?:[.):](?![0-9])\)?|\ufe0f?\u20e3| [-–](?= )))\s*){0,3}"
)
_TOKEN = re.compile(
    r"(?P<link>(?:https?://|www\.)\S+|[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w)"
    r"|(?P<struck>(?<![\w~])~{1,2}(?=[^\W\d]\w+ )|\[ ?\](?= ?\w)|(?<!\S)s/(?=[^/]+/))"
    r"|(?P<nothing><(?:mailto|tel):[^<>]{0,300}>|(?<!\S)[:;]-?[()DP](?!\S)|[*_]+)"
    r"|(?i:p\.s\b\.?|vs\.|no\.(?= ?[0-9])|w/o\b|w/|(?<=[0-9])x(?=[a-z][0-9])|['’]s\b)"
    r"|[0-9]+|[^\W\d_]+(?:['’](?![sS]\b)[^\W\d_]+)*|[-–—=]+>+|<-+|[<>=]=|\.{2,}|-{2,}|\S"
)
# Plain text strikes a line out with tildes or corrects it by "s/old/new/", and a list leaves its box unticked.
_GROUPS: dict[str | None, str] = {"link": LINK, "struck": "not"}
_SENTENCE_ENDS = frozenset(".!?;|")
# Mail programs break lines between these widths.
_NARROWEST, _WIDEST = 60, 80
_LINKS = "and as at by else for from in into of on onto or otherwise to toward towards using via with"
_GOES_ON = frozenset(f"{_LINKS} if unless except but not instead facing within".split())
UNFINISHED = frozenset(
    f"""{_LINKS} i we a an the my your their if unless not never can could may might must shall should will would
    i'll i'd we'll we'd don't won't can't shouldn't wouldn't than then well just also probably""".split()
)


_Found = tuple[re.Match[str], str]


class Token(NamedTuple):
    key: str
    line: int
    start: int
    end: int
    # Whether it follows the last token with no space between.
    glued: bool
    quoted: bool


@dataclass(frozen=True)
class TypedLine:
    """Its tokens run from `first` up to `stop`. `number` is that of a list item."""

    text: str
    first: int
    stop: int
    comment: str | None
    is_item: bool
    number: int | None
    # Whether it is all in quotation marks.
    is_set_off: bool

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    @property
    def is_signature_mark(self) -> bool:
        return self.text.strip() in ("--", "—")


@lru_cache(maxsize=4096)
def key_of(word: str) -> str:
    """Without the case and accents that people vary. An emoji is a pause, like a comma."""
    word = _SIGNS.get(word, word).translate(PLAIN)
    if not word.isascii():
        if len(word) == 1 and not word.isalnum() and word != "…":
            return "," if unicodedata.category(word) == "So" else ""
        word = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    word = word.casefold()
    if len(word) > 1 and not word[0].isalnum() and word not in ("'s", "<=", ">=", "==", "!="):
        return "->" if word[-1] == ">" else "<-" if word[0] == "<" else "..." if word[0] == "." else "-"
    return word if word.isprintable() else ""


@lru_cache(maxsize=4096)
def keys_of(phrase: str) -> tuple[str, ...]:
    return tuple(key for found in _TOKEN.finditer(phrase) if (key := key_of(found[0])))


def is_full(above: str, below: str) -> bool:
    """Whether a mail program could have broken the line here for want of room."""
    above = above.rstrip()
    return len(above) <= _WIDEST and len(above) + 1 + len(below.split(maxsplit=1)[0]) >= _NARROWEST


def _with_items_parted(text: str, found: list[_Found], number: int) -> list[_Found]:
    """A list may run on in one line: "1) Imp to a12 2) end". With full stops it takes three items to show that."""
    places: list[int] = []
    for at, ((match, key), (_, mark), _) in enumerate(zip(found, found[1:], found[2:], strict=False)):
        is_apart = text[match.start() - 1] == " " and "(" not in text[max(0, match.start() - 30) : match.start()]
        if is_apart and key == str(number + len(places) + 1) and mark in ".)":
            places.append(at)
    items = {at for at in places if len(places) > 1 or found[at + 1][1] == ")"}
    return [(match, ";" if at - 1 in items else key) for at, (match, key) in enumerate(found) if at not in items]


class Text:
    """Lines are numbered from 0."""

    def __init__(self, source: Sequence[str]) -> None:
        self.lines: list[TypedLine] = []
        self.tokens: list[Token] = []
        self._quoted = False
        for line in source:
            self._add(_INVISIBLE.sub("", line))
        self._blanks = [*(n for n, line in enumerate(self.lines) if line.is_blank), len(self.lines)]
        self.signature_mark = next((n for n, line in enumerate(self.lines) if line.is_signature_mark), len(self.lines))

    def _add(self, text: str) -> None:
        first, comment, bullet = len(self.tokens), _COMMENT.search(text), _BULLET.match(text)
        assert bullet
        stop = comment.start() if comment else len(text)
        start, last = min(bullet.end(), stop), -1
        found = [
            (match, key)
            for match in _TOKEN.finditer(text, start, stop)
            if match.lastgroup != "nothing" and (key := _GROUPS.get(match.lastgroup) or key_of(match[0]))
        ]
        if bullet["number"]:
            found = _with_items_parted(text, found, int(bullet["number"]))
        while found and found[0][1] == ",":
            del found[0]
        while found and found[-1][1] == "," and found[-1][0][0] != ",":
            del found[-1]
        marks = [index for index, (_, key) in enumerate(found) if key in "\"'"]
        # Quotation marks round a whole line only set it off.
        is_set_off = len(marks) == 2 and not marks[0] and all(key in ".!" for _, key in found[marks[1] + 1 :])
        self._quoted = self._quoted and bool(text.strip())
        for match, key in found:
            if key == '"' or (key == "'" and (self._quoted or match.start() != last)):
                self._quoted = not (self._quoted or is_set_off)
            elif key != "'":
                self.tokens.append(Token(key, len(self.lines), *match.span(), match.start() == last, self._quoted))
                last = match.end()
        number = int(bullet["number"]) if bullet["number"] else None
        said = text[comment.end() :] if comment else None
        self.lines.append(TypedLine(text, first, len(self.tokens), said, bool(bullet[0].strip()), number, is_set_off))

    def line_of(self, index: int) -> TypedLine:
        return self.lines[self.tokens[index].line]

    def paragraph_end(self, number: int) -> int:
        """The first blank line below this one."""
        return self._blanks[bisect_right(self._blanks, number)]

    def opens_line(self, index: int) -> bool:
        return index == len(self.tokens) or self.line_of(index).first == index

    def word(self, index: int) -> str:
        token = self.tokens[index]
        return self.lines[token.line].text[token.start : token.end]

    def typed(self, start: int, stop: int) -> str:
        """What was typed from one token up to another, on one line."""
        parts = []
        while start < stop:
            line = self.line_of(start)
            last = min(stop, line.stop) - 1
            parts.append(line.text[self.tokens[start].start : self.tokens[last].end])
            start = last + 1
        return " ".join(" ".join(parts).split())

    def ends_sentence(self, index: int) -> bool:
        token = self.tokens[index]
        after = self.tokens[index + 1] if index + 1 < len(self.tokens) else None
        if token.key == "/":
            return not token.glued and not (after and after.glued)
        # The full stop of "18.17" is a slip for a comma.
        in_number = token.key == "." and token.glued and after is not None and after.glued and after.key.isdigit()
        # A name in a list may end in "!".
        in_list = token.key == "!" and after is not None and after.glued and self.word(index + 1) == ","
        return token.key in _SENTENCE_ENDS and not (in_number or in_list)

    def is_open(self, index: int) -> bool:
        """Whether the words on both sides of a line break, just before this token, show that they belong together."""
        last = self.tokens[index - 1].key
        # "Armor of Will" and "as well" are complete.
        is_complete = last in ("will", "may", "well") and self.word(index - 1).istitle()
        is_complete |= last == "well" and self.tokens[index - 2].key == "as"
        is_new = [token.key for token in self.tokens[index : index + 2]] in (["from", "now"], ["from", "here"])
        is_new &= not self.opens_line(min(index + 3, len(self.tokens)))
        return (last in UNFINISHED and not is_complete) or last == "," or (self.word(index) in _GOES_ON and not is_new)

    def runs_on(self, number: int) -> bool:
        """Whether a line may go on in the next."""
        above, below = self.lines[number], self.lines[min(number + 1, len(self.lines) - 1)]
        if above is below or above.comment is not None or below.is_item:
            return False
        if above.first == above.stop or below.first == below.stop or self.ends_sentence(above.stop - 1):
            return False
        return self.is_open(below.first) or (self.tokens[above.stop - 1].key != ":" and is_full(above.text, below.text))

    def _goes_on(self, start: int, stop: int, stands_alone: Callable[[int], bool]) -> bool:
        keys = [token.key for token in self.tokens[start : stop + 1]] if self.tokens[start].key == "if" else []
        if keys[stop - start :] == ["then"] and keys.count("then") == 1 and "," not in keys:
            return True
        return self.runs_on(self.tokens[stop - 1].line) and not stands_alone(stop)

    def sentence(self, start: int, stands_alone: Callable[[int], bool]) -> tuple[int, int]:
        """Where the words of the sentence stop, and where the next begins. It takes in no line that `stands_alone`."""
        stop, count = start, len(self.tokens)
        while stop < count and not self.ends_sentence(stop):
            stop += 1
            if self.opens_line(stop) and not self._goes_on(start, stop, stands_alone):
                return stop, stop
        after = min(stop + 1, count)
        while not self.opens_line(after) and (self.ends_sentence(after) or self.tokens[after].key in ",)"):
            after += 1
        return stop, after
