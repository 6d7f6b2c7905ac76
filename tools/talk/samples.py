"""Read the samples of talk. docs/developing/reading.md describes their files."""

import re
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from pbem.engine.parsing.doubts.risk import features
from pbem.engine.parsing.doubts.talk import Talk
from pbem.engine.parsing.tokens import Text
from pbem.engine.parsing.words.terms import Terms, vocabulary
from tests.support.readings import POSITIONS

FOLDER = Path(__file__).with_name("samples")
# Samples take turns at these positions, so that no one game's words are learnt.
TABLES = (
    ("duel", "move Archer to f7", {"A": "Archer", "B": "Scout", "E": "Blob", "P": "g7"}),
    ("realm", "move Blaster to 5,4", {"A": "Blaster", "B": "Looker", "E": "Port", "P": "6,6"}),
    ("ford", "move Lancers to 1F15", {"A": "Lancers", "B": "Reeve", "E": "Slingers", "P": "1F10"}),
    ("duel", "attack Blob with Archer", {"A": "Archer", "B": "Mummy", "E": "Blob", "P": "e9"}),
    ("realm", "move Blaster to 3,4", {"A": "Blaster", "B": "Midway", "E": "Port", "P": "7,2"}),
    ("ford", "move Lancers to 1G15", {"A": "Lancers", "B": "Spears 2", "E": "Axes 1", "P": "1G10"}),
)


class Sample(NamedTuple):
    """`text` has the word ORDER in place of the `order`."""

    must_ask: bool
    text: str
    position: str
    order: str
    ordered: str


def read(path):
    for line, (position, order, names) in zip(path.read_text("utf-8").splitlines(), cycle(TABLES), strict=False):
        label, text = line.split("\t")
        assert label in ("ask", "pass"), line
        text = re.sub(r"\{([ABEP])}", lambda found, names=names: names[found[1]], text.replace("\\n", "\n"))
        text = re.sub(r"(?i)\bsam\b", "Ada", re.sub("(?i)robin", "Ben", text))
        yield Sample(label == "ask", text, position, order, names["A"])


@cache
def _words_at(position):
    desk = POSITIONS[position]()
    grammar = desk.ruleset.grammar(desk.setup)
    return grammar.scope(desk), vocabulary(tuple(grammar.forms), tuple(grammar.tests))


def stretches(sample):
    """The features of each sentence but the order, and of the words on each side of it in its own."""
    text, start, found = Text(sample.text.splitlines()), 0, []
    order = next((at for at in range(len(text.tokens)) if text.word(at) == "ORDER"), None)
    while order is not None and start < len(text.tokens):
        stop, after = text.sentence(start, lambda _: True)
        terms, is_attached = Terms(text, stop, *_words_at(sample.position)), start <= order < stop
        for first, last in ((start, order), (order + 1, stop)) if is_attached else ((start, stop),):
            talk = Talk(terms, first, last, is_attached=is_attached)
            if talk.words and not talk.is_device:
                found.append(features(talk, lambda name: sample.ordered in str(name.value), is_below=first > order))
        start = after
    return found
