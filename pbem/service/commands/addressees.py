"""Find whom a message is for and where it ends. If either is in doubt, it is not sent until its writer says so."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pbem.engine.orders import Problem
from pbem.engine.parsing.english import SIGN_OFF, phrases
from pbem.engine.parsing.reader import Probe, Taken
from pbem.engine.parsing.reading import Entry
from pbem.engine.parsing.text import echo
from pbem.engine.parsing.tokens import LINK, UNFINISHED, Text, is_full, keys_of
from pbem.engine.render.report import listed
from pbem.service.commands.command import Command
from pbem.service.commands.words.seat import SAY, TELL

IN_GAME = re.compile(r",? (?:(?:in|for|of) )?game ([a-z2-7]{8})$", re.I)
_LEAD_INS = frozenset(("please", "also", "and", "ps", "p.s.", "p.s", "then", ",", ":"))
_VERBS = frozenset(("say", "tell", "message", "whisper"))
_EVERYONE = {keys_of(phrase) for phrase in phrases("all | everyone | everybody | the table/others | all players")}
_EXCEPT = frozenset(("but", "except", "apart"))
_PRIVATELY = frozenset(("only", "alone", "privately"))
_SECRET = frozenset((*_PRIVATELY, "private", "secret", "secretly", "psst", "whisper", "between", "confidence", "dm"))
_SIGN_OFFS = [keys_of(phrase) for phrase in phrases(f"{SIGN_OFF} | sent from/with | get outlook")]
_DEVICES = {keys_of(phrase) for phrase in phrases("sent from/with/via | get outlook")}
_INDIRECT = frozenset(phrases("nothing | anything | none | about | later | tomorrow | whether | whatever | no more"))
_POINTING_DOWN = frozenset(phrases("which | these | following | below | either | options | choose | pick | guess"))
_NUMBER_LABELS = frozenset(("tel", "phone", "mobile", "mob", "cell", "fax"))
# What follows "say" in a sentence that is meant for its reader: a greeting to pass on, an idiom, or a supposition.
_PROSE = re.compile(
    r"(?:(?:a )?(?:big )?(?:hi|hello|hey|(?:good-?)?bye|good \w+|thanks|thank you|sorry|cheers|yes|no|well done"
    r"|congrat\w+|happy \w+|merry \w+)(?: there)? (?:to|from me|for me)\b"
    r"|(?:what|when|where|which|who|how|if|whether|so|it|that|this|something|anything|nothing|cheese)(?![\w'])"
    r"|(?:no more|yes or no|(?:a|the) (?:word|prayer)|your \w+$)|(?:i|we|you|he|she|they)\b.*\?$)",
    re.I,
)


class Seating(Protocol):
    chat: bool
    names: Sequence[str]
    writer: str
    readers: Sequence[str]
    remarks: list[str]


def _verb(text: Text, start: int) -> int | None:
    stop = min(text.line_of(start).stop, start + 4)
    at = next((at for at in range(start, stop) if text.tokens[at].key not in _LEAD_INS), start)
    return at if text.tokens[at].key in _VERBS else None


def _is_sign_off(keys: tuple[str, ...]) -> bool:
    return any(keys[: len(own)] == own for own in _SIGN_OFFS)


def opens(text: Text, start: int) -> bool:
    return _verb(text, start) is not None


def command(line: int, to: str, words: str, game: str | None = None) -> Command:
    """To a player by name, or with none to all."""
    text = f"tell {to}: {words}" if to else f"say to all: {words}"
    return Command(line, text, TELL if to else SAY, {"to": to, "text": words}, game)


@dataclass
class Reader:
    text: Text
    probe: Probe
    seating: Seating
    # Whether one of the service's other words begins at a token.
    is_command: Callable[[Text, int], bool]
    doubt: str = ""

    def take(self, start: int) -> Taken | None:
        text = self.text
        if (verb := _verb(text, start)) is None or text.signature_mark < text.tokens[start].line:
            return None
        line, number, word = text.line_of(verb), text.tokens[verb].line + 1, text.tokens[verb].key
        at = verb + 1 + (self._key(verb + 1, line.stop) == "to")
        is_addressed = word != "say" or at > verb + 1
        audience, at = self._audience(at, line.stop) if is_addressed else ([""], at)
        if not audience:
            return self._to_nobody(start, at, word) if word == "say" or self._key(at, line.stop) != "the" else None
        has_colon = self._key(at, line.stop) in (":", "-") or (is_addressed and self._key(at, line.stop) == ",")
        column = text.tokens[at - 1 + has_colon].end
        if word != "tell" and not has_colon and self._is_prose(line.text[column:].strip(), word, is_addressed):
            return None
        if is_addressed and not has_colon and text.typed(at, line.stop).rstrip().endswith(":"):
            return None
        if self.seating.chat and not (has_colon or text.opens_line(start) or text.tokens[start - 1].key == ";"):
            self.doubt = "After other words on its line, it may be chat and no message."
        is_supposed = not (is_addressed or has_colon) and self._key(at, line.stop) in ("i", "we", "he", "she")
        if self.seating.chat and is_supposed and self.probe.resembles_order(at + 1, line.stop):
            self.doubt = '"Say" may mean "suppose". A message is safest after "say:".'
        if is_addressed and not has_colon and self._key(at, line.stop) in _INDIRECT:
            self.doubt = "It may say what to tell, and not be the message itself. A colon after the name settles that."
        words, stop = self._words(verb, at + has_colon, column)
        game = IN_GAME.search(words)
        words = words[: game.start()] if game else words
        audience = self._meant(audience, words) if not is_addressed else audience
        if (
            is_addressed
            and len(self.seating.readers) > 1
            and self._key(at + has_colon, stop) in ("but", "not", "or", "&")
        ):
            self.doubt = "It is not clear whom the message is for."
        entries = []
        for to in audience:
            call = command(number, to, words, game and game[1].lower())
            entries.append(Entry(number, text.typed(start, stop), command=call, start=start, stop=stop, may_trail=True))
            if self.doubt:
                entries[-1].doubt("message", self.doubt)
        return Taken(entries, stop, gives_way=False)

    def _key(self, at: int, stop: int) -> str:
        return self.text.tokens[at].key if at < stop else ""

    def _is_prose(self, rest: str, word: str, is_addressed: bool) -> bool:
        if word == "say" and not is_addressed and (rest.startswith(",") or (self.seating.chat and _PROSE.match(rest))):
            remark = f'Not sent, since it may be chat: "say {echo(rest)}". A message is safest after "say:".'
            self.seating.remarks += [remark] * (remark not in self.seating.remarks and not rest.startswith(","))
            return True
        return False

    def _named(self, keys: Sequence[str]) -> tuple[str, int] | None:
        """The player whose name these words begin with, and its length. "Bot 2" comes before "Bot"."""
        spelt = [(name, keys_of(name)) for name in self.seating.names]
        firsts = [(name, own[:1]) for name, own in spelt if sum(other[:1] == own[:1] for _, other in spelt) == 1]
        fitting = [(name, len(own)) for name, own in (*spelt, *firsts) if own and tuple(keys[: len(own)]) == own]
        return max(fitting, key=lambda found: found[1], default=None)

    def _audience(self, at: int, stop: int) -> tuple[list[str], int]:
        """Those named from here, where "" is everyone, and where the names stop."""
        keys, found = [token.key for token in self.text.tokens[at : min(stop, at + 40)]], list[str]()
        if everyone := next((own for own in _EVERYONE if tuple(keys[: len(own)]) == own), None):
            at += len(everyone)
            return self._all_but(at + 1, stop) if self._key(at, stop) in _EXCEPT else ([""], at)
        if not self.seating.names and keys and keys[0] not in ("me", "us", "you", "your"):
            # Outside a game, its players are known only once the message has said which game.
            return [self.text.word(at)], at + 1
        used = int(keys[:1] == ["@"])
        while named := self._named(keys[used:]):
            if keys[used + named[1] :][:1] == ["'s"]:
                break
            found.append(named[0])
            used += named[1]
            rest = keys[used + 1 :]
            following = self._named(rest) if keys[used:][:1] in (["and"], ["&"], [","]) else None
            if not following:
                break
            if ":" not in rest[following[1] :][:3] and keys[used] == ",":
                # In "tell Ben, Cy is weak", Cy is what the message is about.
                break
            if ":" not in rest[following[1] :][:6]:
                self.doubt = "It is not clear whom the message is for. A colon after the names settles that."
            used += 1
        return found, at + used + (bool(found) and keys[used:][:1] in [[word] for word in _PRIVATELY])

    def _all_but(self, at: int, stop: int) -> tuple[list[str], int]:
        spared, after = self._audience(at + (self._key(at, stop) in ("for", "from")), stop)
        self.doubt = "A message goes to everyone, or to those who are named."
        rest = [name for name in self.seating.readers if name not in spared]
        return (rest, after) if spared else ([], at)

    def _to_nobody(self, start: int, at: int, verb: str) -> Taken | None:
        text, line = self.text, self.text.line_of(start)
        name = text.word(at) if at < line.stop else ""
        near = process.extractOne(name.title(), self.seating.readers, scorer=OSA.distance, score_cutoff=1)
        is_meant = near or verb == "say" or self._key(at + 1, line.stop) == ":" or not self.seating.chat
        if not (name and is_meant) or self.probe.is_orders(start, line.stop):
            return None
        reason = f'There is no one seat "{name[:60]}". There are {listed(self.seating.names)}.'
        problem = Problem(text.tokens[start].line + 1, echo(text.typed(start, line.stop)), "unknown_seat", reason)
        words = line.text[text.tokens[at].end :].strip(" :,")
        guess = command(problem.line, near[0], words) if near and words else None
        return Taken([Entry(problem.line, problem.text, None, guess, problem, start, line.stop)], line.stop, False)

    def _meant(self, audience: list[str], words: str) -> list[str]:
        """A message to all that opens with one player's name, or talks of secrecy, may be for that player alone."""
        keys = [key for key in keys_of(words[:2000]) if key.isalnum()]
        if len(self.seating.readers) < 2:
            return audience
        places = [at for at, key in enumerate(keys) if self._named(keys[at : at + 5])]
        named = [name for at in places if (found := self._named(keys[at : at + 5])) and (name := found[0])]
        first = next((name for name in named if name in self.seating.readers), None)
        is_opening = first and places[0] < 3 and not words.lower().startswith(("good", "well", "nice", "thank", "hi"))
        if is_opening or _SECRET.intersection(keys) or "don't tell" in words.lower().replace("’", "'"):
            self.doubt = 'It may be meant for one player. "say to all:" sends it to everyone.'
            return [first] if first else audience
        return audience

    def _words(self, verb: int, at: int, column: int) -> tuple[str, int]:
        """The message as it was typed, and the token at which it stops."""
        text, number = self.text, self.text.tokens[verb].line
        line, tokens = text.lines[number], text.tokens
        if at < line.stop and tokens[at].quoted:
            stop = next((each for each in range(at, len(tokens)) if not tokens[each].quoted), len(tokens))
            if text.opens_line(stop) or text.ends_sentence(stop):
                quoted = self._verbatim(number, column, stop)
                if found := re.fullmatch(r"[\"“„«'‘](.+)[\"”“»'’][.;]?", quoted):
                    return found[1], stop
        for each in range(at + 1, line.stop - 1):
            is_led = tokens[each].key == "then" and self.probe.is_orders(each + 1, line.stop)
            if is_led or (text.ends_sentence(each - 1) and self._may_be_orders(each, line.stop)):
                self.doubt = f'"{echo(text.typed(each, line.stop))}" may be part of the message, or an order.'
                return self._verbatim(number, column, each).rstrip(";, "), each
        if line.stop - at > 1 and text.ends_sentence(line.stop - 2) and self.probe.is_orders(line.stop - 1, line.stop):
            self.doubt = f'"{text.word(line.stop - 1)}" may be part of the message, or an order.'
            return self._verbatim(number, column, line.stop - 1).rstrip("; "), line.stop - 1
        if self.seating.chat and (signed := self._signature(at, line.stop)):
            self.doubt = f'"{echo(text.typed(signed, line.stop))}" may be a signature, and no part of the message.'
            return self._verbatim(number, column, signed).rstrip("-–—|, "), line.stop
        last = number
        while (self.seating.chat or at == line.stop) and self._goes_on(last, is_empty=at == text.lines[last].stop):
            last += 1
        stop = text.lines[last].stop
        return self._verbatim(number, column, stop), stop

    def _signature(self, start: int, stop: int) -> int | None:
        """Where one begins in a message's own line, if it would tell more than the writer's name."""
        text, keys = self.text, [token.key for token in self.text.tokens[start:stop]]
        last_figure = max(
            (at for at, key in enumerate(keys) if key == LINK or (key.isdigit() and len(key) > 2)), default=0
        )
        for at in range(1, len(keys)):
            ahead = tuple(keys[at : at + 8])
            own_name = named[1] if (named := self._named(ahead)) and named[0] == self.seating.writer else 0
            is_apart = not keys[at - 1].isalnum()
            is_closing = own_name or keys[at] in _NUMBER_LABELS or (is_apart and _is_sign_off(ahead))
            is_closing = is_closing or text.word(start + at) == "--"
            words = [text.word(start + at + place) for place, key in enumerate(ahead) if key.isalnum()][own_name:]
            is_titled = own_name and len(words) > 1 and not any(map(str.islower, words[:2]))
            if (is_closing and last_figure > at) or (is_apart and (is_titled or ahead[:2] in _DEVICES)):
                return start + at
        return None

    def _may_be_orders(self, start: int, stop: int) -> bool:
        end = next((at for at in range(start, stop) if self.text.ends_sentence(at)), stop)
        if self.text.tokens[start - 1].key == ";" and self.probe.resembles_order(start, end):
            return True
        return self.probe.is_orders(start, end) or (start < end and self.is_command(self.text, start))

    def _verbatim(self, number: int, column: int, stop: int) -> str:
        """With its punctuation and emoji, and without any comment."""
        text, parts = self.text, list[str]()
        last = max(number, text.tokens[stop - 1].line)
        for line in text.lines[number : last + 1]:
            end = len(line.text) - (0 if line.comment is None else len(line.comment) + 2)
            end = text.tokens[stop].start if line.first < stop < line.stop else end
            parts.append(line.text[0 if parts else column : end])
        return " ".join(" ".join(parts).split())

    def _goes_on(self, number: int, *, is_empty: bool) -> bool:
        """Whether the next line is part of the message."""
        text = self.text
        above, below = text.lines[number], text.lines[min(number + 1, len(text.lines) - 1)]
        if above is below or below.first == below.stop or below.is_signature_mark or above.comment is not None:
            return False
        keys, last = tuple(token.key for token in text.tokens[below.first : below.stop]), text.tokens[above.stop - 1]
        is_open = is_empty or last.key in UNFINISHED or (last.key == "," and below.text[0].islower())
        is_wrapped = not text.ends_sentence(above.stop - 1) and (is_open or is_full(above.text, below.text))
        is_tail = is_wrapped and (is_open or below.text[0].islower())
        if opens(text, below.first) or self.is_command(text, below.first):
            return False
        if self._may_be_orders(below.first, below.stop) or self.probe.resembles_order(below.first, below.stop):
            # "Guess which one I'm doing", above a list.
            is_tail |= not _POINTING_DOWN.isdisjoint(token.key for token in text.tokens[above.first : above.stop]) and (
                below.is_item or last.key == ":"
            )
            if is_tail or is_empty or not text.word(below.first).isalpha() or keys[0] in ("i", "i'll", "we", "we'll"):
                self.doubt = f'"{echo(below.text.strip())}" may be the end of the message, or an order.'
            return False
        named = self._named(keys)
        own_name = named[1] if named and named[0] == self.seating.writer else 0
        is_sign_off = _is_sign_off(keys) and len(keys) < 6
        if not is_open and (is_sign_off or (own_name and len(keys) < own_name + 3)):
            return False
        has_figures = sum(len(key) for key in keys if key.isdigit()) > 4 or LINK in keys
        may_be_signature = has_figures or bool(own_name)
        if not is_tail or may_be_signature:
            self.doubt = f'"{echo(below.text.strip())}" may or may not be part of the message.'
        return is_open or not (own_name or (has_figures and not is_tail))
