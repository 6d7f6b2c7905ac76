"""Guess at words that are no order as they stand, by leaving out some or putting one right. A guess is only offered."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, Literal, NamedTuple

from pbem.engine.desk import Desk
from pbem.engine.orders import End, Resign
from pbem.engine.parsing.forms import Form
from pbem.engine.parsing.reading import Entry
from pbem.engine.parsing.scope import ABSENT, NUMBER, UNNAMED, Noun
from pbem.engine.parsing.sentences.clauses import TooTangled
from pbem.engine.parsing.sentences.context import Context
from pbem.engine.parsing.sentences.parser import Parse, Parser, Placed
from pbem.engine.parsing.tokens import Text
from pbem.engine.parsing.words.nouns import Nouns
from pbem.engine.parsing.words.terms import Terms
from pbem.engine.records import Order

# Limits on the work: for each text, and for each guess.
_MOST_GUESSES, _LONGEST, _MOST_TRIED, _MOST_CHECKED = 6, 40, 30, 4
# The cost of leaving a word out, and the most that a reading may cost.
_LEFT_OUT = {"name": 6.0, "noun": 2.0, "choice": 2.5, "verb": 2.0, "marker": 0.3}
_FAR_FETCHED = 13.0
# Without these words the rest would say something else.
_CONTRARY = re.compile(r"\b(?:(?:off|from|out of|except) (?!to|with)|i (?:have|could|might) |i've )")


class _Word(NamedTuple):
    kind: Literal["name", "noun", "choice", "verb", "marker"]
    start: int
    stop: int


class Guesser:
    """`terms` gives those of the text up to a token."""

    def __init__(self, terms: Callable[[int], Terms], forms: Sequence[Form], desk: Desk[Any] | None) -> None:
        self.terms, self.forms, self.desk, self.guesses_left = terms, forms, desk, _MOST_GUESSES
        # By the token that each sentence, and each part of one, begins at.
        self.contexts = {0: Context()}

    def nearest(self, start: int, stop: int, entries: Sequence[Entry]) -> list[Order]:
        """The likeliest that are legal after those above, unless the text gives them already."""
        terms, desk, self.guesses_left = self.terms(stop), self.desk, self.guesses_left - 1
        if not desk or self.guesses_left < 0 or max(stop - start, len(entries)) > _LONGEST:
            return []
        if _CONTRARY.search(" ".join(token.key for token in terms.text.tokens[start:stop])):
            return []
        context, readings = self._context_at(start), dict[tuple[Order, ...], float]()
        for lost, kept in sorted(_selections(list(_words(terms, start, self.forms))))[:_MOST_TRIED]:
            parse = self._parsed(terms, (word[1:] for word in kept), context)
            if parse and (orders := _orders(parse)) and lost + parse.cost < readings.get(orders, _FAR_FETCHED):
                readings[orders] = lost + parse.cost
        above = [entry.order for entry in entries if entry.order and entry.order != End() and entry.start < start]
        likeliest = sorted(readings, key=readings.__getitem__)[:_MOST_CHECKED]
        legal = next((orders for orders in likeliest if desk.allows(*above, *orders)), ())
        given = [entry.order for entry in entries if not start <= entry.start < stop]
        return [order for order in legal if order not in given]

    def corrected(self, entry: Entry, start: int, stop: int) -> Sequence[Order]:
        """An entry's words, with the one noun of "no, make that 3" in place of their last of its kind."""
        terms = self.terms(stop)
        new = [each for each in _nouns(terms, start, stop) if each[2] == NUMBER or terms.named(each[0])]
        old = [each for each in _nouns(terms, entry.start, entry.stop) if len(new) == 1 and each[2] == new[0][2]]
        if not old:
            return ()
        spans = (entry.start, old[-1][0]), new[0][:2], (old[-1][1], entry.stop)
        parse = self._parsed(terms, spans, self._context_at(entry.start))
        return _orders(parse) if parse else ()

    def _context_at(self, start: int) -> Context:
        last, terms = max(at for at in self.contexts if at <= start), self.terms(start)
        return self.contexts[last].mentioning(Nouns(terms).within(last, start), terms.scope)

    def _parsed(self, terms: Terms, spans: Iterable[tuple[int, int]], context: Context) -> Parse | None:
        text = Text([" ".join(terms.text.typed(*span) for span in spans)])
        shorter = Terms(text, len(text.tokens), terms.scope, terms.words, guessing=True)
        try:
            parse = Parser(shorter, self.forms, (), partly=False).parse(0, context)
        except TooTangled:
            return None
        return parse if parse and len(parse.parts) == 1 and isinstance(parse.parts[0], Placed) else None


def _nouns(terms: Terms, at: int, stop: int) -> Iterator[tuple[int, int, str]]:
    """Where each name or number starts and stops, and its kind."""
    while at < stop:
        senses = ((end, each.kind) for end, each in terms.at(at) if each.kind in (NUMBER, *terms.scope.kinds))
        end, kind = max(senses, default=(0, ""))
        if 0 < end <= stop and terms.text.tokens[at].key != "one":
            yield at, end, kind
        at = max(end, terms.after(at))


def _orders(parse: Parse) -> tuple[Order, ...]:
    return tuple(each for each in parse.meaning if isinstance(each, Order) and each not in (End(), Resign()))


def _words(terms: Terms, at: int, forms: Sequence[Form]) -> Iterator[_Word]:
    """Those that mean something in the game, taking the longest each time."""
    nouns, guesses = Nouns(terms), Nouns(Terms(terms.text, terms.stop, terms.scope, terms.words, guessing=True))
    while at < terms.stop:
        found = [_Word(kind, at, end) for end, noun in nouns.at(at) if (kind := _kind_of(noun, terms))]
        for end, sense in terms.at(at):
            uses = (use for form in forms for use in form.uses.get(sense.value, ())) if sense.kind == "word" else ()
            found += [_Word(use.kind, at, end) for use in uses if use.kind != "noise" and not use.guessed]
        if not found:
            found += [_Word("noun", at, end) for end, noun in guesses.at(at) if noun.kind in terms.scope.kinds]
        ranks = ("name", "marker", "verb", "choice", "noun")
        word = max(found, key=lambda word: (word.stop, -ranks.index(word.kind)), default=None)
        if word:
            yield word
        at = word.stop if word else terms.after(at)


def _kind_of(noun: Noun, terms: Terms) -> Literal["name", "noun"] | None:
    if noun.kind == UNNAMED or "described" in noun.marks:
        return None
    return "name" if noun.kind in terms.scope.kinds and noun.cost < ABSENT else "noun"


def _selections(words: Sequence[_Word]) -> Iterator[tuple[float, list[_Word]]]:
    """Each has one verb at most, and one preposition at most before each noun. It lacks one name at most."""
    verbs, names = ([word for word in words if word.kind == kind] for kind in ("verb", "name"))
    lesser = [word for word in words if word.kind in ("noun", "choice")][:6]
    omissions = [[], lesser, *([word] for word in lesser), *([w for w in lesser if w != kept] for kept in lesser)]
    seen = set[tuple[_Word, ...]]()
    for verb, name, omitted, marker in product([*verbs[:4], None], [None, *names[:5]], omissions, (0, -1, None)):
        kept, waiting = list[_Word](), list[_Word]()
        for word in words:
            if word.kind == "marker":
                waiting.append(word)
            elif word == verb or not (word.kind == "verb" or word == name or word in omitted):
                is_marked = waiting and marker is not None and word.kind in ("name", "noun")
                kept += [waiting[marker or 0], word] if is_marked else [word]
                waiting = []
        is_enough = (name is None or len(names) > 1) and sum(word.stop - word.start for word in kept) > 1
        if is_enough and tuple(kept) not in seen:
            seen.add(tuple(kept))
            yield sum(_LEFT_OUT[word.kind] for word in words if word not in kept), kept
