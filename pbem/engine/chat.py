"""Tell a botched order from chat. Refusing chat costs its sender a minute; passing over an order may cost the turn."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from pbem.engine import manners
from pbem.engine.clauses import Clause
from pbem.engine.grammar import Grammar
from pbem.engine.orders import UnreadableOrder

# Words that open a wish to do something, though they may be nobody's verbs.
_ACTION = re.compile(
    r"(?:activate|add|advance|bring|cancel|charge|chase|choose|defend|drop|follow|give|heal|join|kill|march|pick|place"
    r"|put|retreat|run|send|take|teleport|use)\b",
    re.I,
)
_REMARK = re.compile(
    r"\?$|,$|\b(?:your?|is|isn't|was|are|were|has|had|been|did|sorry|thanks|cheers|regards|hi|hello|dear|here|nice|good"
    r"|great|best|well|poor|wow|ouch|argh|oh|ha(?:ha)*|lol|hm+|ok|okay|hope|love|hate|what|how|damn)\b|\w's a\b",
    re.I,
)
_GREETING = re.compile(r"^(?:hi|hello|dear|ok|okay|good (?:morning|afternoon|evening))\b", re.I)
# Beside these, "I'll attack Ben" is a quotation or a plan, and "I'm done" may be a lament.
_MUSING = re.compile(
    r"\b(?:said|wrote|typed|think|thinking|thought|wonder(?:ing)?|what if|suppose|maybe|perhaps|(?:should|shall|can) I"
    r"|beat(?:en)? me|you(?:'ve| have)? w[io]n|give up|this game)\b",
    re.I,
)
_NOUN_FOLLOWS = frozenset(("a", "an", "the", "my", "your", "that", "this", "nice", "good", "great", "bad", "last"))
# An item of a list of orders is no longer than this, and a legal footer is.
_ITEM_WORDS = 10


@dataclass(frozen=True)
class Part:
    """A would-be order, and where it stands."""

    number: int
    clause: Clause
    # Whether its line opens as an order does.
    leads: bool
    # Whether it seems to be the wrapped end of a sentence of chat.
    trails: bool
    # Whether it is below "--", or in a paragraph of chat below the orders.
    in_signature: bool

    @property
    def text(self) -> str:
        return self.clause.text


def is_near_miss(grammar: Grammar, part: Part, error: UnreadableOrder) -> bool:
    """Whether its words alone show that it was meant as an order."""
    text = part.text
    if _is_aside(grammar, part, error):
        return False
    if error.code == "too_long":
        return grammar.starts_order(text)
    if grammar.starts_order(text):
        return error.is_understood or bool(error.suggestion) or grammar.mentions(text) or len(text.split()) <= 3
    if error.code == "guard":
        return bool(error.suggestion)
    if error.code != "unknown_verb":
        # An `if` with no order after `then`: usually a legal footer.
        return grammar.mentions(text)
    return bool(error.suggestion) and (grammar.mentions(text) or len(text.split()) > 1)


def _is_aside(grammar: Grammar, part: Part, error: UnreadableOrder) -> bool:
    """Mottoes and legal footers start with verbs too."""
    if grammar.mentions(part.text):
        return False
    return (part.trails and error.code == "after_chat") or ((part.trails or part.in_signature) and not error.suggestion)


def weigh(grammar: Grammar, part: Part, order_lines: set[int]) -> Literal["refuse", "note", "pass over"]:
    """Greetings come before the orders and signatures after, so where a line stands says what it is."""
    text, places = part.text, {line - part.number for line in order_lines}
    acts = grammar.starts_order(text) or bool(_ACTION.match(manners.own_deed(text) or text))
    mentions, has_verb = grammar.mentions(text), _has_verb(grammar, text)
    # A greeting says nothing of the sentence after it.
    is_remark = bool(_REMARK.search(_GREETING.sub("", text) if mentions else text))
    above_an_order = any(place >= 0 for place in places)
    is_item = not is_remark and len(text.split()) <= _ITEM_WORDS and not text.endswith(":")
    if acts and (mentions or above_an_order):
        return "refuse"
    if is_item and 1 in places and 0 not in places and (has_verb or -1 in places):
        return "refuse"
    if mentions and (has_verb or not is_remark) and (above_an_order or (-1 in places and len(text.split()) > 2)):
        return "refuse"
    return "note" if acts or mentions or (has_verb and is_item and -1 in places) else "pass over"


def is_musing(part: Part) -> bool:
    return bool(_MUSING.search(part.text))


def _has_verb(grammar: Grammar, text: str) -> bool:
    words = ["", *re.findall(r"[\w']+", text.lower())]
    verbs = {word for verb in grammar.own_verbs for word in verb.words}
    return any(
        (verbs.intersection(manners.stems(word)) or _ACTION.fullmatch(word)) and before not in _NOUN_FOLLOWS
        for before, word in pairwise(words)
    )
