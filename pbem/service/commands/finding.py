"""The service's words as forms that read their own text. The engine's reader asks for them at each sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from pbem.engine.orders import Problem
from pbem.engine.parsing.reader import Probe, Taken
from pbem.engine.parsing.reading import Entry
from pbem.engine.parsing.text import echo, plain
from pbem.engine.parsing.tokens import Text, is_full, keys_of
from pbem.engine.parsing.verbs import MAX_ORDER_LENGTH
from pbem.service.commands import addressees, answers
from pbem.service.commands.command import Command, Word
from pbem.service.commands.topics import WORDS
from pbem.service.commands.words.starting import DETAILS

_OPENERS = frozenset(opener.split()[0] for word in WORDS for opener in word.openers)
_LEAD_INS = "oops", "fyi", "btw", "please", "then", "and", "now", "also", "first", "next", "finally", "of"
# All that one of these words can begin with.
_FIRST_KEYS = frozenset(keys_of(word)[0] for word in (*_OPENERS, *answers.FIRST_WORDS, *_LEAD_INS))
_PLAIN_ANSWERS = {"yes": "yes", "no": "no", "in": "count me in", "out": "count me out"}
_COURTESY = re.compile(
    r"(?:[,.!]? (?:please\??|thanks|thank you|sorry|no problem|cheers|of course|fine by me))+$", re.I
)
_PREAMBLE = re.compile(
    r"^(?:sorry|oops|fyi|btw|hi|hello)(?:[,.!:]| -)? (?=(?:i|im|away|undo|can|could|may|let's|new)\b)", re.I
)
_EXCLAMATIONS = frozenset(("ha", "haha", "gg", "ok", "right", "wow", "argh", "ugh", "yes", "well", "played"))
_LEADING_LINES = 2
_FIRST_END = re.compile("[ :,]")


@cache
def _patterns(first: str) -> list[tuple[Word, re.Pattern[str]]]:
    """Of the words that may begin with this one."""

    def opening(word: Word) -> str:
        return "|".join(sorted(map(re.escape, word.openers), key=len, reverse=True))

    words = (word for word in WORDS if not word.is_message and first in (each.split()[0] for each in word.openers))
    return [(word, re.compile(rf"(?:{opening(word)})(?:$| ?: ?| |(?=,))", re.I)) for word in words]


def _candidates(text: str) -> Iterator[tuple[Word, str]]:
    if (first := _FIRST_END.split(text.lower(), 1)[0]) in _OPENERS and len(text) <= MAX_ORDER_LENGTH:
        for word, opening in _patterns(first):
            if (opened := opening.match(text)) and not (word.may_head and ":" in text):
                yield word, text[opened.end() :]


def recognise(text: str, line: int = 0) -> Command | Problem | None:
    """`text` is tidy. A Problem is a near miss."""
    named = addressees.IN_GAME.search(text)
    # "cancel game ID" and "resend game ID" both end in it.
    shortened = [text[: named.start()], f"{text[: named.start()]} game"] if named else []
    answer = [_PLAIN_ANSWERS[meaning]] if (meaning := answers.meaning(text)) else []
    for attempt in dict.fromkeys((*shortened, *answer, _PREAMBLE.sub("", _COURTESY.sub("", text)), text)):
        for word, rest in _candidates(attempt):
            if word.is_title and named and attempt in shortened and " in game " not in named[0].lower():
                continue
            if word.verbatim and attempt not in (text, *shortened):
                continue
            if (found := re.fullmatch(word.rest, rest, re.I)) and word.only_if(found):
                game = named[1].lower() if named and attempt in shortened else None
                return Command(line, text, word, found.groupdict(""), game, is_bare=not found[0])
    for word, rest in _candidates(text):
        if word.near is not None and re.match(word.near, rest, re.I):
            return Problem(line, echo(text), "usage", f'The form is "{word.usage}".')
    return None


@dataclass
class Finder:
    chat: bool
    # The game's players, the one who writes, and the others who can be written to. Outside a game there are none.
    names: Sequence[str] = ()
    writer: str = ""
    readers: Sequence[str] = ()
    # Whether a yes or a no would answer anything, and whether that would be a vote.
    is_asked: bool = True
    is_voting: bool = False
    remarks: list[str] = field(default_factory=list)
    # What `recognise` has made nothing of.
    _others: set[str] = field(default_factory=set)

    def recognised(self, text: str, line: int = 0) -> Command | Problem | None:
        if text in self._others or not (found := recognise(text, line)):
            self._others.add(text)
            return None
        return found

    def __call__(self, text: Text, start: int, probe: Probe) -> Taken | None:
        if taken := addressees.Reader(text, probe, self, self._opens).take(start):
            return taken
        if text.tokens[start].key not in _FIRST_KEYS:
            return None
        line, number = text.line_of(start), text.tokens[start].line + 1
        part = next((at for at in range(start, line.stop) if text.tokens[at].key == ";"), line.stop)
        is_whole = text.opens_line(start) or text.tokens[start - 1].key == ";"
        sentence, after = text.sentence(start, lambda at: False)
        miss = None
        for stop, following in dict.fromkeys(((part, min(part + 1, line.stop)), (after, after), (sentence, after))):
            found = self.recognised(plain(text, start, stop), number) if start < stop else None
            if isinstance(found, Command) and self._counts(found, text, start, stop, is_whole and stop == part):
                return self._taken(found, text, start, following, probe)
            if isinstance(found, Problem) and is_whole and stop == part and not _in_signature(text, start):
                miss = Taken([Entry(number, found.text, problem=found, start=start, stop=stop)], following)
        return miss

    def _opens(self, text: Text, start: int) -> bool:
        words = plain(text, start, text.line_of(start).stop)
        return isinstance(found := recognise(words), Command) and (not found.word.soft or found.word in DETAILS)

    def _counts(self, command: Command, text: Text, start: int, stop: int, is_alone: bool) -> bool:
        word = command.word
        if word.decisive and self.names and (typed := command.args.get("names")) and "@" not in typed:
            # "Remove a counter" is about no seat, and must not be passed over as a word that came too late.
            return any(key in keys_of(name) for key in keys_of(typed) for name in (*self.names, "bot seat"))
        if word.leading and self.chat:
            return is_alone and sum(not line.is_blank for line in text.lines[: command.line - 1]) < _LEADING_LINES
        if word.soft and command.is_bare:
            # After chat, a "please" shows that it is asked for. A mere "Ha!" is no chat.
            before = {token.key for token in text.tokens[text.line_of(start).first : start] if token.key.isalnum()}
            is_exclaimed = bool(before) and before <= _EXCLAMATIONS and text.opens_line(stop)
            is_alone |= not word.decisive and (is_exclaimed or "please" in (t.key for t in text.tokens[start:stop]))
            return is_alone and not _in_signature(text, start) and (self.is_asked or not word.decisive)
        return not (word.is_title and _in_signature(text, start))

    def _taken(self, command: Command, text: Text, start: int, stop: int, probe: Probe) -> Taken:
        word, problem = command.word, None
        if word.free and (end := self._free_end(text, start, probe, word.verbatim)) != stop:
            whole = recognise(plain(text, start, end), command.line)
            if isinstance(whole, Command):
                command, stop = whole, end
            elif text.tokens[stop - 1].key not in ".!?":
                reason = f'The form is "{word.usage}", on a line of its own.'
                problem, stop = Problem(command.line, echo(text.typed(start, end)), "usage", reason), end
        if command.args.get("so"):
            # What follows from it may be orders.
            stop = next((at for at in range(start, stop) if text.tokens[at].key == "so"), stop)
        is_final = word.decisive and (self.is_voting or not word.soft)
        entry = Entry(command.line, command.text, None, None if problem else command, problem, start, stop)
        entry.is_final, entry.is_faint, entry.may_trail = is_final, is_final and word.soft, word.trailing
        if is_final and not word.free and not problem and text.tokens[stop - 1].key == "?":
            entry.doubt("question", "It is a question, and what it would do cannot be taken back.")
        return Taken([entry], stop, gives_way=bool(self.names))

    def _free_end(self, text: Text, start: int, probe: Probe, is_paragraph: bool) -> int:
        """A person's own words take the rest of their line, and the lines that they go on in."""
        number = text.tokens[start].line
        while self.chat and number + 1 < len(text.lines):
            above, below = text.lines[number], text.lines[number + 1]
            if below.first == below.stop or below.is_signature_mark or above.comment is not None:
                break
            is_listed = text.tokens[above.stop - 1].key in (",", "and") or text.tokens[below.first].key == "and"
            stands_alone = self._opens(text, below.first) or probe.is_orders(below.first, below.stop)
            if (
                stands_alone
                or addressees.opens(text, below.first)
                or not (is_paragraph or is_listed or is_full(above.text, below.text))
            ):
                break
            number += 1
        return text.lines[number].stop


def _in_signature(text: Text, start: int) -> bool:
    return text.signature_mark < text.tokens[start].line
