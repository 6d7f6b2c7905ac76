"""Read a whole text, sentence by sentence. doubts/weighing.py then weighs what it found."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

from pbem.engine.desk import Desk
from pbem.engine.orders import End, Problem, Resign, UnreadableOrder
from pbem.engine.parsing import shared, verbs
from pbem.engine.parsing.declarations import Declarations
from pbem.engine.parsing.doubts import questions
from pbem.engine.parsing.doubts.findings import Findings
from pbem.engine.parsing.doubts.talk import Talk
from pbem.engine.parsing.doubts.weighing import weighed
from pbem.engine.parsing.english import phrases
from pbem.engine.parsing.forms import Clause, Form
from pbem.engine.parsing.reading import Entry, Reading
from pbem.engine.parsing.requests import requests_in
from pbem.engine.parsing.scope import ABSENT, LIKELY, NUMBER, PLAYER, Sense
from pbem.engine.parsing.sentences.clauses import TooTangled
from pbem.engine.parsing.sentences.context import Context
from pbem.engine.parsing.sentences.entries import entries_of, name_of
from pbem.engine.parsing.sentences.guesses import Guesser
from pbem.engine.parsing.sentences.parser import LeftOver, Parse, Parser, Placed, is_plain_order
from pbem.engine.parsing.text import echo, plain
from pbem.engine.parsing.tokens import Text
from pbem.engine.parsing.words import remarks, smalltalk
from pbem.engine.parsing.words.nouns import Nouns
from pbem.engine.parsing.words.slips import is_english
from pbem.engine.parsing.words.terms import Terms, vocabulary
from pbem.engine.records import Order

MAX_ORDERS = 500
MAX_TEXT_LENGTH = 200_000
# No sentence that somebody typed has more tokens, and the longest list of squares has fewer.
_LONGEST_SENTENCE, _LONG = 800, 10
# In a longer one than this, no orders are looked for among other words.
_LONGEST_LOOSE = 150
_SIGNED = re.compile(r"\s*[A-Z][a-z]* x+\s*")
_COPIED = "It is copied from a letter, and cannot be taken back."
_MOST_UNREAD, _MOST_TRIED = 60, 40
# A clause that costs more than this may be talk that happens to fit.
_STRAINED = 4.5


@dataclass(frozen=True)
class Taken:
    """The service's words, from some token up to `stop`. If they `give_way`, an order of the game's comes first."""

    entries: Sequence[Entry]
    stop: int
    gives_way: bool = True


class Probe(Protocol):
    """What the game would make of some tokens, if they stood alone."""

    def is_orders(self, start: int, stop: int) -> bool: ...

    def resembles_order(self, start: int, stop: int) -> bool: ...


# Finds the service's words at a token.
Words = Callable[[Text, int, Probe], Taken | None]


def read(
    grammar: Declarations,
    source: Iterable[str],
    *,
    chat: bool = False,
    desk: Desk[Any] | None = None,
    words: Words | None = None,
    earlier: Sequence[Order] = (),
) -> Reading:
    """With `chat` the text is a mail, which may be wrapped and signed. It may name what `earlier` orders bring."""
    lines = list(source)
    if sum(map(len, lines)) > MAX_TEXT_LENGTH:
        reason = f"The text is longer than {MAX_TEXT_LENGTH:,} characters. Please send the orders alone."
        return Reading(doubts=[Problem(1, echo(" ".join(lines[0][:1000].split())), "too_long", reason)])
    reader = _Reader(grammar, lines, desk, words, chat)
    for order in earlier:
        reader.scope.note(order)
    if problem := reader.read():
        return Reading(doubts=[problem])
    reading = weighed(reader.found, chat=chat, turn=desk.ruleset.turn(desk.view) if desk else None)
    ordered = [entry for entry in reading.entries if entry.order]
    arranged = (ordered[place] for place in reader.scope.sequence([entry.order for entry in ordered if entry.order]))
    reading.entries = [next(arranged) if entry.order else entry for entry in reading.entries]
    return reading


def read_one(grammar: Declarations, text: str) -> Any:
    """Exactly one order, or else UnreadableOrder."""
    reading = read(grammar, [text])
    if reading.problems:
        problem, guess = reading.problems[0], next((entry.order for entry in reading.entries if entry.problem), None)
        raise UnreadableOrder(problem.code, problem.reason, guess)
    if len(reading.lines) != 1:
        raise UnreadableOrder("usage", "That is not one order.")
    return reading.lines[0].order


class _Reader:
    def __init__(
        self, grammar: Declarations, lines: list[str], desk: Desk[Any] | None, words: Words | None, chat: bool
    ) -> None:
        self.grammar, self.scope, self.words, self.chat = grammar, grammar.scope(desk), words, chat
        # A blank line ends what stands under a heading, unless one also follows the heading.
        self.desk, self.footer_end, self.is_spaced = desk, 0, False
        self.items = 0
        if desk and not self.scope.kinds:
            # A game with no scope of its own still has players, whose names greet and sign.
            for seat, name in enumerate(desk.setup.names):
                sense = Sense(PLAYER, seat, "own" if seat == desk.seat else "enemy")
                self.scope.catalog.name([name, name.split()[0]], sense, plurals=False)
        self.text = Text(self._gathered(lines))
        is_response = bool(desk.question and desk.question.pace == "response") if desk else bool(grammar.forms)
        self.forms: tuple[Form, ...] = (*grammar.forms, *[shared.NO_ANSWER] * is_response, *self.scope.forms)
        self.vocabulary = vocabulary(tuple(grammar.forms), (*self.forms[len(grammar.forms) :], *grammar.tests))
        self.context, self.guesser = Context(), Guesser(self._terms, self.forms, desk)
        self.found = Findings(self.text, grammar.mentions, grammar.reads, self.guesser)
        self.headings = {phrase: name for name, words in grammar.headings.items() for phrase in phrases(words)}

    def _gathered(self, lines: list[str]) -> list[str]:
        try:
            return self.grammar.gather(lines) if self.scope.takes_lists else lines
        except UnreadableOrder:
            return lines

    def read(self) -> Problem | None:
        """Returns the limit that was passed, if one was."""
        text, at, found = self.text, 0, self.found
        while at < len(text.tokens):
            line = text.tokens[at].line
            if (
                text.opens_line(at)
                and line
                and text.lines[line - 1].is_blank
                and self.context.previous
                and not self.is_spaced
            ):
                self.context = self.context._replace(verb=None, topic=())
            try:
                at = self._sentence(at)
            except TooTangled:
                reason = (
                    f"It is over {_LONGEST_SENTENCE} words long, or can be read in too many ways. Please split it up."
                )
                return Problem(line + 1, echo(text.lines[line].text.strip()), "too_long", reason)
            if len(found.entries) > MAX_ORDERS + 40 or found.misses > _MOST_UNREAD:
                reason = f"The limit is {MAX_ORDERS} orders, and {_MOST_UNREAD} sentences that are nearly orders."
                return Problem(line + 1, echo(text.lines[line].text.strip()), "too_many", reason)
        if len(orders := [entry for entry in found.entries if entry.order]) > MAX_ORDERS:
            extra = orders[MAX_ORDERS]
            return Problem(extra.line, echo(extra.typed), "too_many", f"The limit is {MAX_ORDERS} orders.")
        return None

    def _terms(self, stop: int, *, guessing: bool = False) -> Terms:
        return Terms(self.text, stop, self.scope, self.vocabulary, guessing=guessing)

    def _parser(self, terms: Terms, *, partly: bool = False) -> Parser:
        return Parser(terms, self.forms, self.grammar.tests, partly=partly)

    def is_orders(self, start: int, stop: int) -> bool:
        if not 0 < stop - start < _LONGEST_SENTENCE:
            return False
        terms = self._terms(stop)
        if verbs.opens(self.grammar, terms, start) is not None and self.grammar.reads(plain(self.text, start, stop)):
            return True
        parse = self._parser(terms).parse(start, Context())
        parts = [part for part in parse.parts if isinstance(part, Placed)] if parse else []
        clauses = [part.clause for part in parts if not part.is_condition]
        return any(clause.built and (clause.fills or not clause.is_faint) for clause in clauses)

    def resembles_order(self, start: int, stop: int) -> bool:
        """Whether it opens with one of the game's verbs or names, or has a place or a slip for one."""
        if not 0 < stop - start < _LONGEST_SENTENCE:
            return False
        terms = self._terms(stop, guessing=True)
        names = [(at, named[1]) for at in range(start, stop) if (named := terms.named(at))]
        is_named = any(at == start or name.kind in self.scope.places for at, name in names if name.mark != "player")
        return self._opens_with_verb(start) or is_named or self.grammar.mentions(self.text.typed(start, stop))

    def _opens_with_verb(self, start: int) -> bool:
        word = self.text.tokens[start].key
        is_verb = any(word in form.words for form in self.vocabulary.verbs.get(word, ()))
        return is_verb or word in self.grammar.text_verbs

    def _stands_alone(self, first: int, start: int) -> bool:
        """Whether the line at `start` is no part of the sentence that began at `first`."""
        line = self.text.line_of(start)
        if (
            self.text.tokens[start - 1].key == "on"
            and self.is_orders(first, start)
            and self.is_orders(start, line.stop)
        ):
            return True
        keys = [token.key for token in self.text.tokens[first : start + 1]]
        is_listed = self._opens_with_verb(start) or keys[-1] in self.grammar.phases
        if keys[-2] == "," and is_listed and not {"if", "when", "whenever", "should"}.intersection(keys):
            return True
        if keys[-1] in self.grammar.phases and start + 1 < line.stop and self.text.tokens[start + 1].key == ":":
            return True
        if keys[-1] == "if":
            return not (self.chat and self._is_bare_condition(start) and self.is_orders(first, start))
        if not self.text.is_open(start):
            is_listed = is_listed and self.is_orders(start, line.stop)
            if not self.chat or (is_listed and self.is_orders(first, start)):
                return True
        if self.text.tokens[start].key in self.grammar.text_verbs or self._guard(start) > start:
            return True
        is_request = requests_in(self.text, start, line.stop, None)
        return bool(is_request or (self.words and self.words(self.text, start, self)))

    def _is_bare_condition(self, start: int) -> bool:
        """Whether an `if` line has no order of its own, in it or below it, and so belongs to the one above."""
        text, stop = self.text, self.text.line_of(start).stop
        keys = [token.key for token in text.tokens[start : stop + 1]]
        return not (
            "then" in keys
            or "," in keys
            or (stop < len(text.tokens) and text.is_open(stop))
            or self.is_orders(start, stop)
        )

    def _guard(self, start: int) -> int:
        """Past the "Try:" of an order that was copied from a letter."""
        keys = [token.key for token in self.text.tokens[start : start + 2]]
        return start + 2 * (keys == ["try", ":"] and not self.text.opens_line(start + 2))

    def _is_item_number(self, at: int) -> bool:
        """Whether it is the 2 of "2 move Scout", in a list that is numbered with no full stops."""
        text, number = self.text, self.items + 1
        stop = text.line_of(at).stop
        if not (text.tokens[at].key == str(number) and text.opens_line(at) and at + 1 < stop):
            return False
        is_listed = number > 1 or (stop < len(text.tokens) and text.tokens[stop].key == "2")
        is_verb = not self._terms(stop).named(at + 1) and self._opens_with_verb(at + 1)
        self.items += is_listed and is_verb
        return is_listed and is_verb

    def _sentence(self, start: int) -> int:
        """Returns where the next begins."""
        text, found = self.text, self.found
        is_copied, start = self._guard(start) > start, self._guard(start)
        start += self._is_item_number(start)
        stop, after = text.sentence(start, partial(self._stands_alone, start))
        taken = self.words(text, start, self) if self.words else None
        requests = requests_in(text, start, stop, self.grammar.lookup)
        if taken and not (taken.gives_way and (requests or self.is_orders(start, stop))):
            for entry in taken.entries if is_copied else ():
                if entry.is_final:
                    entry.doubt("report", _COPIED)
            found.entries += taken.entries
            return taken.stop
        if requests:
            found.requests += [(start, request) for request in requests]
        elif start < stop:
            is_question = questions.is_question(text, start, stop, after)
            is_near = text.tokens[start].key in ("then", "and")
            self.context = self.context._replace(is_near=is_near, is_crowded=False, conditions=())
            first, self.guesser.contexts[start] = len(found.entries), self.context
            self._words_of(start, stop, is_question)
            for entry in found.entries[first:]:
                if is_copied and entry.order == Resign():
                    entry.doubt("report", _COPIED)
            if is_question and not questions.is_polite(text, start, stop):
                is_whole = not found.talk or found.talk[-1].stop <= start
                is_manners = is_whole and questions.may_ask_for(self._terms(stop), start)
                found.asked += [(entry, is_manners) for entry in found.entries[first:]]
        return after

    def _words_of(self, start: int, stop: int, is_question: bool) -> None:
        terms, found = self._terms(stop), self.found
        while start < stop and (opening := verbs.opens(self.grammar, terms, start)) is not None:
            if not (end := self._by_verb(opening, stop, lambda: verbs.read(self.grammar, terms, opening))):
                break
            start = end
        if (
            start == stop
            or self._is_signed(terms, start)
            or self._heading(terms, start)
            or self._is_footer(terms, start)
        ):
            return
        is_enquiry = is_question and questions.is_enquiry(self.text, start, stop)
        if stop - start > _LONGEST_SENTENCE or is_enquiry or self._is_prose(terms, start):
            found.talk.append(Talk(terms, start, stop, is_question))
            if stop - start > _LONGEST_SENTENCE and (found.talk[-1].names or self._opens_with_verb(start)):
                raise TooTangled
            return
        phase, start = self._phase(terms, start)
        start = self._topic(terms, start)
        first = start
        while start < stop:
            parse = self._settled(self._parse(terms, start))
            clauses = [part.clause for part in parse.parts if isinstance(part, Placed)]
            if self._is_talk(clauses, terms, start):
                if not (self.grammar.text_verbs and self._by_verb(start, stop, lambda: self._reworded(start, stop))):  # noqa: B023
                    found.talk.append(Talk(terms, start, stop, is_question, is_attached=start > first))
                    found.misses += bool(found.talk[-1].names)
                    self._mention(terms, start, stop)
                return
            if self.chat and start == first and not (self.context.heading or is_plain_order(parse.parts)):
                found.loose.append(Talk(terms, start, stop, is_question))
            start, terms = self._take(parse, terms, start, phase), self._terms(stop)

    def _is_signed(self, terms: Terms, start: int) -> bool:
        """With words that could pass for an order: a telephone number, or "Tom x" on the last line."""
        text = self.text
        if text.tokens[start].key in ("tel", "fax"):
            return Talk(terms, start, terms.stop).is_device
        is_piece = len(text.word(start)) > 1 and terms.named(start) and not terms.ends(start, PLAYER)
        is_last = self.chat and terms.stop == len(text.tokens)
        return is_last and not is_piece and bool(_SIGNED.fullmatch(text.line_of(start).text))

    def _is_footer(self, terms: Terms, start: int) -> bool:
        """A legal notice goes on to the end of its paragraph, in sentences that name nothing of the game."""
        lines, number = self.text.lines, self.text.tokens[start].line
        if not self.chat or terms.stop - start < 2:
            return False
        if number >= self.footer_end:
            if not any(smalltalk.is_legal(token.key) for token in self.text.tokens[start : terms.stop]):
                return False
            end = self.text.paragraph_end(number)
            stop = min(lines[end - 1].stop, start + _LONGEST_LOOSE)
            words = {token.key for token in self.text.tokens[start:stop]}
            if not smalltalk.is_notice(words, is_below=bool(self.found.entries or self.found.requests)):
                return False
            self.footer_end = end
        talk = Talk(terms, start, terms.stop)
        is_own = talk.names or self.grammar.mentions(talk.typed) or talk.classes.keys() >= {"correction", "orders"}
        return not (is_own or self.text.tokens[start].key == "i" or self.is_orders(start, terms.stop))

    def _is_talk(self, clauses: Sequence[Clause], terms: Terms, start: int) -> bool:
        """A faulty order is none at all if it is a stock phrase, or a slogan in a signature."""
        if not all(clause.error or clause.doubt for clause in clauses):
            return False
        talk = Talk(terms, start, terms.stop)
        return not (clauses and talk.words) or (
            self.text.tokens[start].line > self.text.signature_mark and not talk.names
        )

    def _is_prose(self, terms: Terms, start: int) -> bool:
        """A long sentence with no name and no verb of the game is not worth a search for orders."""
        if terms.stop - start < _LONG or not self.scope.kinds:
            return False
        senses = [sense for at in range(start, terms.stop) for _, sense in terms.at(at)]
        words = (sense.value for sense in senses if sense.kind == "word")
        has_verb = any(" " in word or word in form.words for word in words for form in terms.words.verbs.get(word, ()))
        return not (has_verb or any(sense.kind in self.scope.kinds and sense.cost < ABSENT + 1 for sense in senses))

    def _mention(self, terms: Terms, start: int, stop: int) -> None:
        self.context = self.context.mentioning(Nouns(terms).within(start, stop), self.scope)

    def _reworded(self, start: int, stop: int) -> tuple[list[Any], int] | None:
        orders = verbs.reworded(self.grammar, plain(self.text, start, stop)) if stop - start < 60 else None
        return (orders, stop) if orders else None

    def _by_verb(self, start: int, stop: int, reads: Callable[[], tuple[list[Any], int] | None]) -> int:
        """Enter what a verb makes of its own text, and return where that stops, or 0."""
        line, entries = self.text.tokens[start].line + 1, self.found.entries
        try:
            orders, stop = reads() or ([], 0)
        except UnreadableOrder as error:
            typed, guess = self.text.typed(start, stop), error.suggestion
            order = guess if isinstance(guess, Order) else None
            entries.append(Entry(line, typed, order, None, error.problem(line, echo(typed)), start, stop))
            return stop
        entries += [Entry(line, self.text.typed(start, stop), order, start=start, stop=stop) for order in orders]
        return stop

    def _heading(self, terms: Terms, start: int) -> bool:
        """Take a line such as "Battle phase:", "Summon:" or "Home:", which bears on those below it."""
        text, stop = self.text, terms.stop
        if not (text.opens_line(start) and text.opens_line(stop)) or stop - start > 8:
            return False
        words = [token.key for token in text.tokens[start:stop] if token.key.isalnum()]
        has_colon, plain_context = text.tokens[stop - 1].key == ":", self.context._replace(verb=None, topic=())
        if name := self.headings.get(" ".join(words)):
            self.context = plain_context._replace(heading=name)
            return True
        if not has_colon:
            return False
        forms = [form for form in self.vocabulary.verbs.get(" ".join(words), ()) if " ".join(words) in form.words]
        nouns = [noun for end, noun in Nouns(terms).at(start) if end == stop - 1 and noun.side == "own"]
        topic = min(nouns, key=lambda noun: noun.cost, default=None)
        self.context = plain_context._replace(previous=None, heading="")
        self.is_spaced = stop < len(text.tokens) and text.tokens[stop].line > text.tokens[start].line + 1
        if forms and forms[0].roles:
            self.context = self.context._replace(verb=(forms[0], " ".join(words)))
        elif topic and topic.cost < 1:
            self.context = self.context._replace(topic=[topic], own=[topic])
        return bool(self.context.verb or self.context.topic)

    def _topic(self, terms: Terms, start: int) -> int:
        """Take in the "idle Citizens:" of a sentence that goes on to share them out. Returns where the rest begins."""
        for end, noun in sorted(Nouns(terms).at(start), key=lambda phrase: phrase[1].cost):
            is_label = end + 2 < terms.stop and self.text.tokens[end].key == ":" and noun.kind in self.scope.pieces
            is_counted = is_label and noun.plural and terms.ends(end + 1, NUMBER) and not terms.named(end + 1)
            if is_counted and noun.side == "own" and self.text.tokens[end + 2].key in ("to", "->"):
                self.context = self.context._replace(own=[noun], previous=None)
                return end + 1
        return start

    def _phase(self, terms: Terms, start: int) -> tuple[str, int]:
        """The phase that "battle:" or "in the main phase," holds a sentence for, and where the rest begins."""
        tokens, at = self.text.tokens, start
        while at < terms.stop and tokens[at].key in ("in", "during", "the"):
            at += 1
        if at < terms.stop and (phase := tokens[at].key.replace("defence", "defense")) in self.grammar.phases:
            is_named = at + 1 < terms.stop and tokens[at + 1].key == "phase"
            rest = at + 1 + is_named
            if rest + 1 < terms.stop and tokens[rest].key in (":,-" if is_named else ":"):
                # A phase may be named like a verb, as in "discard: Archer".
                parse = self._parser(terms).parse(rest + 1, Context()) if phase in self.vocabulary.verbs else None
                if phase not in self.vocabulary.verbs or is_named or (parse and _has_verbs(parse)):
                    return phase, rest + 1
        return "", start

    def _parse(self, terms: Terms, start: int) -> Parse:
        whole = self._parser(terms).parse(start, self.context)
        clauses = [part.clause for part in whole.parts if isinstance(part, Placed)] if whole else []
        if whole and not any(clause.error for clause in clauses):
            is_plain = is_plain_order(whole.parts) and not terms.has_guesses
            if is_plain or all(clause.cost <= (ABSENT if terms.has_guesses else _STRAINED) for clause in clauses):
                return whole
        is_whole = whole and is_plain_order(whole.parts) and self._opens_with_verb(start)
        if terms.stop - start > _LONGEST_LOOSE:
            if not whole and self._opens_with_verb(start):
                raise TooTangled
            return whole or Parse((), 0, self.context)
        options = [whole, None if is_whole else self._parser(terms, partly=True).parse(start, self.context)]
        spans = remarks.parts(terms, start, terms.stop)
        if terms.has_guesses and not all(remarks.remark(terms, *span) for span in spans):
            guessed = self._parser(self._terms(terms.stop, guessing=True)).parse(start, self.context)
            if (
                guessed
                and guessed.parts
                and _is_lone_slip(guessed)
                and (guessed.meaning != (End(),) or self._may_be_for_end(start))
            ):
                return guessed
            options += [guessed] if guessed and _is_credible(guessed) else []
        parses = (parse for parse in options if parse)
        return min(parses, key=lambda parse: parse.cost, default=Parse((), 0, self.context))

    def _may_be_for_end(self, at: int) -> bool:
        """An English word may be a slip for "end" only where that would stand."""
        is_last = at + 1 == len(self.text.tokens) and self.text.opens_line(at) and bool(self.found.entries)
        word = self.text.tokens[at].key
        return not is_english(word) or (is_last and word.startswith("en"))

    def _settled(self, parse: Parse) -> Parse:
        """Of two readings that are as likely, one that alone can be carried out is meant."""
        if not (parse.rival and self.desk) or len(self.found.entries) > _MOST_TRIED:
            return parse
        earlier, readings = [entry.order for entry in self.found.entries if entry.order], (parse, parse.rival)
        if not all(isinstance(each, Order) for reading in readings for each in reading.meaning):
            return parse
        legal = [reading for reading in readings if self.desk.allows(*earlier, *reading.meaning)]
        return replace(legal[0], rival=None) if len(legal) == 1 else parse

    def _take(self, parse: Parse, terms: Terms, start: int, phase: str) -> int:
        """Enter a sentence's parts, or those up to one that brings a new name. Returns where they stop."""
        found, parts, stop, context = self.found, list(parse.parts), terms.stop, self.context
        for place, part in enumerate(parts):
            self.guesser.contexts[part.clause.start if isinstance(part, Placed) else max(part.start, start)] = context
            if isinstance(part, LeftOver) and not part.is_reason:
                context = context.mentioning(Nouns(terms).within(max(part.start, start), part.stop), self.scope)
            if isinstance(part, Placed) and not part.is_condition:
                context = context.after(part.clause, self.scope)
                brings = [self.scope.note(order) for order in part.clause.built if isinstance(order, Order)]
                has_if = any(isinstance(each, Placed) and each.is_condition for each in parts)
                if any(brings) and not has_if and place + 1 < len(parts) and _may_part(parts[place + 1]):
                    parts, stop = parts[: place + 1], part.clause.stop
                    break
        self.context = context
        placed = [part for part in parts if isinstance(part, Placed)]
        entries = entries_of(self.grammar, self.text, placed, phase)
        if parse.rival and stop == terms.stop:
            other = parse.rival.meaning
            rivals = [each for each in other if isinstance(each, Order) and all(e.order != each for e in entries)]
            for entry in [entry for entry in entries if entry.order not in other][:1] or entries[-1:]:
                entry.doubt("ambiguous", f'It could also mean "{rivals[0]}".' if rivals else "It can be read two ways.")
        for part in placed:
            is_first = "first" in part.leads or (
                "<first>" in part.clause.noise and "first" not in part.clause.form.uses
            )
            for entry in (entry for entry in entries if entry.start == part.clause.start and is_first):
                if any(earlier.order and earlier.start < entry.start for earlier in (*found.entries, *entries)):
                    entry.doubt("sequence", 'It says "first", but stands below other orders.')
            for entry in (entry for entry in entries if entry.start == part.clause.start):
                if "<instead>" in part.clause.noise and _may_replace(entry, [*found.entries, *entries]):
                    entry.doubt("correction", 'It says "instead", so it may take the place of an order above.')
            span = part.clause.start, part.clause.stop
            found.spared += [(*span, name_of(noun), noun.side == "own") for noun in part.clause.spared]
        # In "you put the Spears at 1I7, the Lancers at 1I15", the second half is as past as the first.
        told = [
            part
            for part in parts
            if isinstance(part, LeftOver) and remarks.has_past_action(terms, max(part.start, start), part.stop)
        ]
        for part in (part for part in placed if told and not part.clause.verb and part.clause.start >= told[0].stop):
            for entry in (entry for entry in entries if entry.start == part.clause.start and "so" not in part.leads):
                entry.doubt("report", "It may only go on telling what was done.")
        found.entries += entries
        for part in (part for part in parts if isinstance(part, LeftOver)):
            found.left_over(terms, part._replace(start=max(part.start, start)), entries)
        return stop


def _may_replace(entry: Entry, others: Sequence[Entry]) -> bool:
    above = [other for other in others if other.start < entry.start]
    is_alike = any(type(entry.order) is type(other.order) for other in above[-2:])
    return is_alike or any(name in other.names for other in above for name in entry.names)


def _has_verbs(parse: Parse) -> bool:
    return all(isinstance(part, Placed) and (part.clause.verb or part.is_condition) for part in parse.parts)


def _is_credible(parse: Parse) -> bool:
    """A guess at a word counts only where the rest is plainly an order."""
    clauses = [part.clause for part in parse.parts if isinstance(part, Placed) and part.guessed]
    return all(
        clause.built
        and (bool(clause.verb) + len(clause.fills) > 1 or _is_lone_slip(parse) or _is_short_name(clause))
        and clause.cost < 9
        for clause in clauses
    )


def _is_lone_slip(parse: Parse) -> bool:
    """Such as "ebd" on a line of its own, or "flux" for the card Fluxuation."""
    part, *others = parse.parts
    if others or not isinstance(part, Placed):
        return False
    return part.clause.verb == "end" or _is_short_name(part.clause)


def _is_short_name(clause: Clause) -> bool:
    is_name = any(LIKELY in noun.marks for nouns in clause.fills.values() for noun in nouns)
    return is_name and clause.stop == clause.start + 1


def _may_part(following: Placed | LeftOver) -> bool:
    return isinstance(following, Placed) or not (following.is_reason or following.touches_before)
