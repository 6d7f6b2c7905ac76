"""One order at a time: a verb and its words, `if ... then ... else`, and phase qualifiers."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Generic

from typing_extensions import TypeVar

from pbem.engine.manners import OPENERS, own_deed
from pbem.engine.orders import During, End, If, Resign, UnknownName, UnreadableOrder, plain_orders
from pbem.engine.records import Condition, Correction, Order

MAX_ORDER_LENGTH = 8000
# No sentence that somebody typed is longer, and trying each way to say it takes time.
LONGEST_SENTENCE = 300

ReadT = TypeVar("ReadT", default=Order, covariant=True)


@dataclass(frozen=True)
class Verb(Generic[ReadT]):
    """`read` gets the words after the verb, and returns None if they are not in the form of `usage`."""

    words: tuple[str, ...]
    usage: str
    summary: str
    read: Callable[[str], ReadT | None]


def _end(rest: str) -> Order | None:
    return End() if re.fullmatch(r"(?:(?:of )?(?:my |the )?(?:turn|orders))?", rest, re.I) else None


def _resign(rest: str) -> Order | None:
    if re.fullmatch(r"(?:the )?(?:game)?", rest, re.I):
        raise UnreadableOrder("confirm", "Resigning cannot be undone, so it has to be confirmed.", Resign())
    return Resign() if rest.lower() in ("confirm", "confirmed") else None


SHARED_VERBS = (
    Verb(("end", "done", "pass", "ready"), "end", "Finish your turn, or answer by doing nothing more.", _end),
    Verb(("resign",), "resign confirm", "Leave the game for good.", _resign),
)


@dataclass(frozen=True)
class Grammar:
    own_verbs: Sequence[Verb]
    # Whether a text names something in the game, which tells a botched order from chat.
    mentions: Callable[[str], bool]
    condition: Callable[[str], Condition | None] | None = None
    condition_usage: str = ""
    phases: Sequence[str] = ()
    # What a text with no verb first surely means, as "Archer to f7" means "move Archer to f7". It gets no "I'll".
    rephrase: Callable[[str], str | None] = lambda text: None
    # Ways to reword a text that is no order, tried only to suggest one.
    rewordings: Callable[[str], Iterator[str]] | None = None
    # The orders that one text stands for, as "summon Archer and Blob" stands for two.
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
    corrections: Sequence[Verb[Correction]] = ()

    def __post_init__(self) -> None:
        # These share code with a game's readers, which raise. What they give up on is left for `parse` to refuse.
        object.__setattr__(self, "rephrase", _or_else(self.rephrase, lambda text: None))
        object.__setattr__(self, "expand", _or_else(self.expand, lambda text: [text]))
        object.__setattr__(self, "gather", _or_else(self.gather, lambda lines: lines))

    @property
    def verbs(self) -> list[Verb]:
        return [*self.own_verbs, *SHARED_VERBS]

    @cached_property
    def _by_word(self) -> dict[str, Verb]:
        return {word: verb for verb in self.verbs for word in verb.words}

    def starts_order(self, text: str) -> bool:
        """Whether the text opens as an order does, whatever comes after."""
        if qualified := self._qualified(text):
            text = qualified[1]
        if branches := re.match(r"if .+?(?: then|,(?! then)) (.+)", text, re.I):
            text = self._verb_first(branches[1])
        return _verb_of(text)[0] in self._by_word

    def parse(self, text: str) -> Order:
        """Read one tidied order, or raise UnreadableOrder with the nearest text that can be read."""
        try:
            return self._parse(text)
        except UnreadableOrder as error:
            error.suggestion = error.suggestion or self._repair(text, error)
            raise

    def reads(self, text: str) -> Order | None:
        try:
            return self._parse(text)
        except UnreadableOrder:
            return None

    def correction(self, text: str) -> Correction:
        """Read what follows the word "ruling", or raise UnreadableOrder."""
        word, rest = _verb_of(text)
        verbs = [verb for verb in self.corrections if word in verb.words]
        if correction := next(filter(None, (verb.read(rest) for verb in verbs)), None):
            return correction
        forms = "; ".join(f'"{verb.usage}"' for verb in verbs or self.corrections)
        raise UnreadableOrder("usage", f"A correction takes one of these forms: {forms}.")

    def _qualified(self, text: str) -> tuple[str, str] | None:
        found = re.fullmatch(r"(?:(?:in|during) (?:the )?)?(\w+)(?: phase)? ?: ?(.+)", text, re.I)
        if not found or (phase := found[1].lower()) not in self.phases:
            return None
        # A phase may be named like a verb, as in "discard: Archer".
        return (phase, found[2]) if phase not in self._by_word or self.starts_order(found[2]) else None

    def _parse(self, text: str) -> Order:
        qualified = self._qualified(text)
        order: Order = During(qualified[0], self._branching(qualified[1])) if qualified else self._branching(text)
        if isinstance(order, During | If) and (fixed := [o for o in plain_orders(order) if o.anytime]):
            raise UnreadableOrder("unconditional", f'"{fixed[0]}" acts at once, so it must stand alone.', fixed[0])
        return order

    def _branching(self, text: str) -> Order:
        if _verb_of(text)[0] != "if":
            return self._plain(text)
        if not self.condition:
            raise UnreadableOrder("no_conditions", "This game has no conditional orders.")
        found = re.fullmatch(r"if (.+?)(?:,? then|,) (.+?)(?:,? (?:else|otherwise) (.+))?", text, re.I)
        if not found:
            raise UnreadableOrder("usage", 'The form is "if CONDITION then ORDER", with "else ORDER" if you like.')
        then = self._verb_first(found[2])
        if self.standing and not found[3] and (standing := self.standing(found[1], then)):
            return standing
        condition = self.condition(found[1])
        if condition is None:
            raise UnreadableOrder("condition", f"A condition has one of these forms: {self.condition_usage}.")
        return If(condition, self._plain(then), self._plain(self._verb_first(found[3])) if found[3] else None)

    def _verb_first(self, branch: str) -> str:
        """After "if", there is no doubt that an order is meant."""
        branch = own_deed(branch) or branch
        is_plain = _verb_of(branch)[0] in self._by_word or len(branch) > LONGEST_SENTENCE
        return branch if is_plain else self.rephrase(branch) or branch

    def _plain(self, text: str) -> Order:
        word, rest = _verb_of(text)
        verb = self._by_word.get(word)
        if verb is None:
            reason = 'An order starts with its verb, which must be one of those that "help" lists.'
            raise UnreadableOrder("unknown_verb", reason)
        order = verb.read(rest)
        if order is None:
            raise UnreadableOrder("usage", f'The form is "{verb.usage}".')
        return order

    def _repair(self, text: str, error: UnreadableOrder) -> Order | None:
        return next(filter(None, map(self._respelled, self._candidates(text, error))), None)

    def _candidates(self, text: str, error: UnreadableOrder) -> Iterator[str]:
        yield text
        word, rest = _verb_of(text)
        if error.code == "unknown_verb" and word not in OPENERS:
            # A slip of the finger keeps the first letter, or only swaps some: "curse" is none for "use".
            verbs = [verb for verb in self._by_word if verb[0] == word[:1] or sorted(verb) == sorted(word)]
            verbs += [verb for verb in self._by_word if verb[1:] in (word, word[1:]) and len(verb) > 3]
            yield from (f"{near} {rest}".strip() for near in get_close_matches(word, verbs, 2, 0.66))
        if error.code == "unknown_verb":
            yield self._verb_first(text)
        if word == "if" and len(text) <= LONGEST_SENTENCE:
            words = text.split()
            verbs_at = (at for at in range(2, len(words)) if words[at].lower() in self._by_word)
            yield from (" ".join([*words[:at], "then", *words[at:]]) for at in verbs_at)
        if self.rewordings:
            with suppress(UnreadableOrder):
                yield from self.rewordings(text)
        if error.code == "unknown_verb":
            words = text.split()
            # "I will summon Archer". One word is too little to go on: "all done" is chat.
            starts = range(1, min(5, len(words) - 1))
            # Without the piece that was named, it would be another order.
            yield from (" ".join(words[start:]) for start in starts if not self.mentions(" ".join(words[:start])))
            if own := re.match(r"I(?:'m| am|'ll| will)? (\w+)(?:[.,!]|$)", text, re.I):
                yield own[1]

    def _respelled(self, text: str) -> Order | None:
        for _ in range(3):
            try:
                return self._parse(text)
            except UnknownName as error:
                if not error.nearest:
                    break
                text = text.replace(error.typed, error.nearest, 1)
            except UnreadableOrder as error:
                return error.suggestion if isinstance(error.suggestion, Order) else None
        return None


def _or_else(hook: Callable[[Any], Any], fallback: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def guarded(given: Any) -> Any:
        try:
            return hook(given)
        except UnreadableOrder:
            return fallback(given)

    return guarded


def _verb_of(text: str) -> tuple[str, str]:
    found = re.match(r"([^\s:,]*)[\s:,]*(.*)", text, re.S)
    assert found
    return found[1].lower(), found[2]
