"""Keep a letter from ever reading as orders, however a mail client quotes or re-wraps it.

An order starts its line with a verb. So each verb in a letter, players' own words
included, is tied to the word before it by a no-break space, where no line can begin.
"""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from pbem.campaign.asking import NO, YES
from pbem.campaign.words.finding import FIRST_PAIRS, FIRST_WORDS, recognise
from pbem.engine.parsing.grammar import Grammar
from pbem.engine.language import REQUESTS, read, tidy
from pbem.engine.manners import OPENERS
from pbem.engine.report import Block, Example, Items, Link, Paragraph, Row, Section, Table

TIE = "\N{NO-BREAK SPACE}"
# Stands before a verb that has no word before it.
PROP = "~"
_SHORTEST_LINE = 10


def _first_word(words: str) -> str:
    first = re.match(r"\W*(\w+)", tidy(words).lower())
    return first[1] if first else ""


class Guard:
    def __init__(self, grammar: Grammar | None = None) -> None:
        self._grammar = grammar
        self._verbs = (
            {"if", *REQUESTS, *(word for verb in grammar.verbs for word in verb.words)} if grammar else {"help"}
        )
        self._openers = self._verbs | FIRST_WORDS | OPENERS | YES | NO | {pair.split()[1] for pair in FIRST_PAIRS}

    def _opens(self, words: str) -> bool:
        first = _first_word(words)
        return first in self._openers or (first in ("on", "of") and tidy(words).lower().startswith(FIRST_PAIRS))

    def _needs_prop(self, text: str) -> bool:
        """The service's words are common ones, so a text that only begins with one is left as it is."""
        if not self._opens(text):
            return False
        first = _first_word(text)
        ends = [found.end() for found in re.finditer(r"\S(?= |$)", text)][:20]
        lines = [tidy(text[:end]) for end in ends if end == len(text) or text[:end].count(" ") or end > _SHORTEST_LINE]
        if first in self._verbs or any(recognise(line) or line.lower() in YES | NO for line in lines):
            return True
        return bool(self._grammar and first in OPENERS and read(self._grammar, [text], chat=True).lines)

    def _tied(self, text: str) -> list[str]:
        chunks: list[str] = []
        for word in reversed(text.split()):
            if chunks and self._opens(chunks[-1]):
                chunks[-1] = word + TIE + chunks[-1]
            else:
                chunks.append(word)
        return chunks[::-1]

    def text(self, text: str) -> str:
        tied = " ".join(self._tied(text))
        return PROP + TIE + tied if self._needs_prop(tied) else tied

    def _cell(self, text: str) -> str:
        """A quoted table may come back with any cell opening a line, and with the next cells after it."""
        tied = " ".join(self._tied(text))
        return PROP + TIE + tied if self._opens(tied) else tied

    def _block(self, block: Block) -> Block:
        match block:
            case Paragraph(text):
                return replace(block, text=self.text(text))
            case Items(lines):
                return Items([self.text(line) for line in lines])
            case Table(headers, rows):
                guarded = [Row(self.text(r.line), [*map(self._cell, r.cells)], self.text(r.note)) for r in rows]
                return Table([*map(self._cell, headers)], guarded)
            case Link(text, url):
                return Link(self.text(text), url)
            case Example(order, note):
                # Both already follow something: the guard, and a bracket.
                return Example(" ".join(self._tied(order)), " ".join(self._tied(note)))
        return block

    def sections(self, sections: Iterable[Section]) -> list[Section]:
        return [
            replace(s, title=self.text(s.title), blocks=[self._block(block) for block in s.blocks]) for s in sections
        ]
