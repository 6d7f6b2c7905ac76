"""All that a game tells the reader. Games make a Grammar, which adds the methods that call the reader."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pbem.engine.desk import Desk
from pbem.engine.orders import During, If, UnreadableOrder
from pbem.engine.parsing import shared
from pbem.engine.parsing.forms import Clause, Form, Verb
from pbem.engine.parsing.scope import Scope
from pbem.engine.parsing.tokens import keys_of
from pbem.engine.records import Condition, Correction, Order


def _if(tests: Sequence[Any], clause: Clause, order: Order, otherwise: Order | None) -> Order:
    if len(tests) > 1:
        raise UnreadableOrder("condition", "An order may have one condition.")
    return If(tests[0], order, otherwise)


@dataclass(frozen=True)
class Declarations(ABC):
    own_verbs: Sequence[Verb | Form]

    # These serve verbs that read their own text.
    # Whether a text names something in the game, which tells a botched order from chat.
    mentions: Callable[[str], bool] = lambda text: False
    condition: Callable[[str], Condition | None] | None = None
    condition_usage: str = ""
    phases: Sequence[str] = ()
    # What a text with no verb first surely means, as "b2 please" may mean "dig b2".
    rephrase: Callable[[str], str | None] = lambda text: None
    # What it may mean, to be offered back.
    rewordings: Callable[[str], Iterator[str]] | None = None
    # The orders that one text stands for, as "dig a1 and b2" may stand for two.
    expand: Callable[[str], Sequence[str]] = lambda text: [text]
    # Reads "if WHEN then ORDER" as a standing order, or returns None to leave it an ordinary condition.
    standing: Callable[[str, str], Order | None] | None = None
    # Rewrites a submission's lines, keeping their number, so that a pasted list becomes one order.
    gather: Callable[[list[str]], list[str]] = lambda lines: lines

    # Describes the card or unit that `card NAME` asks about, or raises UnreadableOrder.
    lookup: Callable[[str], str] | None = None
    # The word that `help` offers for that: "card" or "unit". Either is read.
    lookup_word: str = "card"
    # What may follow the word "ruling".
    corrections: Sequence[Verb[Correction] | Form] = ()

    # These serve forms.
    # The names that a seat can use. With no desk, all that the game knows.
    scope: Callable[[Desk[Any] | None], Scope] = lambda desk: Scope()
    # What may follow "if", and the order that such tests make of a clause's order and its "else".
    tests: Sequence[Form] = ()
    conditional: Callable[[Sequence[Any], Clause, Any, Order | None], Order] = _if
    # What "PHASE: ORDER" makes of an order.
    during: Callable[[str, Order], Order] = During
    # Headings that bear on the orders below them, each with its wordings. A form finds it in `Clause.heading`.
    headings: Mapping[str, str] = field(default_factory=dict)

    @property
    def verbs(self) -> list[Verb | Form]:
        """Those that `help` lists."""
        return [verb for verb in (*self.own_verbs, shared.END, shared.RESIGN) if verb.summary]

    @cached_property
    def forms(self) -> tuple[Form, ...]:
        own = (verb for verb in self.own_verbs if isinstance(verb, Form))
        return (
            *own,
            shared.END,
            shared.RESIGN,
            shared.KEEP_OPEN,
            shared.HAND_OVER,
            shared.READY_WHEN,
            shared.SUMMING_UP,
        )

    @cached_property
    def text_verbs(self) -> dict[str, list[Verb[Any]]]:
        verbs = [verb for verb in self.own_verbs if isinstance(verb, Verb)]
        return {word: [each for each in verbs if word in each.words] for verb in verbs for word in verb.words}

    def starts_order(self, text: str) -> bool:
        """Whether the text opens as an order does, whatever comes after."""
        first = next(iter(keys_of(text[:100])), "")
        is_verb = any(first in verb.words for verb in self.verbs)
        return is_verb or (first in ("if", *self.phases) and bool(self.reads(text)))

    @abstractmethod
    def parse(self, text: str) -> Order: ...

    def reads(self, text: str) -> Order | None:
        try:
            return self.parse(text)
        except UnreadableOrder:
            return None
