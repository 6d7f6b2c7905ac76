"""Read a whole submission: lines, `;`, comments, `end`, and the service's own verbs.

A mail holds chat as well as orders. Chat is passed over, but a near miss of an
order is an error: skipping it quietly could cost its sender the turn.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from pbem.engine.chat import Part, is_musing, is_near_miss, weigh
from pbem.engine.clauses import Clause, clauses
from pbem.engine.grammar import MAX_ORDER_LENGTH as MAX_ORDER_LENGTH
from pbem.engine.grammar import Grammar
from pbem.engine.manners import bare, without_opening
from pbem.engine.orders import End, Line, Problem, Resign, UnreadableOrder
from pbem.engine.report import GUARD
from pbem.engine.wrapping import Joiner, TooTangled, is_wrapped_prose

MAX_ORDERS = 500
MAX_TEXT_LENGTH = 200_000
# How much of a player's line is kept and quoted back.
ECHO = 120

REQUESTS = {
    "help": "List the orders of this game.",
    "status": "Send the current report.",
    "hint": "Show what the bot would do in your place.",
    "check": "Put it above your orders to have them checked but not played.",
    "card": "With a name after it, look that card up.",
    "hold": "Stop reading here and keep the turn open.",
}

_STAND_INS = {
    "'": "‘’‚`´′ʼ",
    '"': "“”„«»″",
    "-": "‐‑‒–—−",
    ".": "。",
    " -> ": "→➔\uf0e0",
    ">=": "≥",
    "<=": "≤",
    "!=": "≠",
}
_PLAIN = {ord(fancy): plain for plain, others in _STAND_INS.items() for fancy in others}
_BULLETS = re.compile(r"^(?:(?:->|[-*+•·‣⁃]|\[[ xX]?\]|\(?\d{1,3}[.)]\)?) ?|\(?(?:[a-zA-Z]|[ivx]{2,4})[.)] )+")
# Word draws its bullets with letters of a symbol font.
_WORD_BULLET = re.compile(r"^\s*[o§Øü](?:\t|\s{2})")
_LINK_OR_SMILEY = re.compile(r" ?<(?:mailto|tel):[^<>]{0,300}>| [:;]-?[()DP]$")
_LOOKUP = re.compile(r"(?:card|unit|look ?up|help(?: on| with)?):? (.{1,200}?)\??", re.I)
_QUESTION = re.compile(
    r"(?:what(?:'?s| is| are)(?: in)?|(?:tell me|what) about|show me|explain|describe) (.{1,120}?)\??"
    r"|(?:what|how) do(?:es)? (.{1,120}?) (?:do|mean|work)\??",
    re.I,
)
_MOST_LOOKUPS = 10
_SIGNATURE_MARK = re.compile(r"\s*(?:--|—)\s*")


@dataclass
class Reading:
    lines: list[Line] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # Text that mentions the game or looks like an order but was not taken as one, and why.
    unread: list[tuple[str, str]] = field(default_factory=list)


def tidy(text: str) -> str:
    """Undo what phones and word processors do to a line, and drop its comment."""
    text = unicodedata.normalize("NFKC", _WORD_BULLET.sub("", text).translate(_PLAIN))
    text = " ".join("".join(c for c in " ".join(text.split()) if _is_wording(c)).split())
    text = "" if text.startswith("#") else re.sub(r"(?<!:)//.*", "", text)
    text = re.sub(r"(?<!\S)\*{1,2}(\w[^*]{0,200})\*{1,2}(?!\w)", r"\1", _LINK_OR_SMILEY.sub("", text))
    return bare(_BULLETS.sub("", text.strip()))


def _is_wording(character: str) -> bool:
    """Emoji are not, and neither are their skin tones and selectors."""
    if character.isascii():
        return character.isprintable()
    return character.isprintable() and unicodedata.category(character) not in ("So", "Sk") and character != "\ufe0f"


def echo(text: str) -> str:
    return text if len(text) <= ECHO else text[: ECHO - 3] + "..."


def read(grammar: Grammar, source: Iterable[str], *, chat: bool = False) -> Reading:
    """Read every line. Without `chat`, whatever is not an order is a problem."""
    lines = list(source)
    if sum(map(len, lines)) > MAX_TEXT_LENGTH:
        reason = f"The text is longer than {MAX_TEXT_LENGTH:,} characters. Please send the orders alone."
        return Reading(problems=[Problem(1, echo(tidy(lines[0][:1000])), "too_long", reason)])
    try:
        parts = _parts(grammar, lines)
    except TooTangled as error:
        reason = "Too many lines up to here look like orders and cannot be read."
        return Reading(problems=[Problem(error.number, echo(tidy(lines[error.number - 1])), "too_many", reason)])
    return _Reader(grammar, chat).read(parts)


class _Reader:
    def __init__(self, grammar: Grammar, chat: bool) -> None:
        self.grammar, self.chat, self.reading = grammar, chat, Reading()
        self.taken: list[Part] = []
        self.passed_over: list[tuple[Part, Problem]] = []

    def read(self, parts: list[Part]) -> Reading:
        reading, rest = self.reading, iter(parts)
        deeds = (part for part in reversed(parts) if self._is_deed(part))
        last_deed = next(deeds, None) if any(part.text == "end" for part in parts) else None
        stop = None
        for part in rest:
            # "I'm ready" above the orders is a greeting.
            if part.text == "end" and part.clause.manner != "plain" and last_deed and last_deed.number > part.number:
                continue
            if self._take(part):
                stop = part
                break
            if len(reading.lines) + len(reading.problems) > MAX_ORDERS:
                reason = f"The limit is {MAX_ORDERS} orders."
                reading.problems.append(Problem(part.number, echo(part.text), "too_many", reason))
                return reading
        order_lines = {line.line for line in reading.lines} | {problem.line for problem in reading.problems}
        for part, problem in self.passed_over:
            self._weigh(part, problem, order_lines)
        is_chatty = any(self.grammar.mentions(text) for text, _ in reading.unread)
        if stop:
            self._account_for(rest, stop)
        if self.chat:
            is_chatty = is_chatty or self._muses_beside_an_order(parts)
            self._doubt(is_chatty or bool(reading.unread and stop and stop.clause.manner != "plain"))
        return reading

    def _is_deed(self, part: Part) -> bool:
        return len(part.text) <= MAX_ORDER_LENGTH and self.grammar.reads(part.text) not in (None, End())

    def _muses_beside_an_order(self, parts: list[Part]) -> bool:
        taken = set(self.taken)
        near = {part.number + step for part in taken if part.clause.manner != "plain" for step in (-1, 0, 1)}
        return any(part.number in near and part not in taken and is_musing(part) for part in parts)

    def _take(self, part: Part) -> bool:
        """Whether the reading stops here."""
        reading = self.reading
        if requests := _requests(self.grammar, part.text):
            reading.requests += requests
            return requests == ["hold"]
        try:
            reading.lines.append(_line(self.grammar, part, self.chat))
        except UnreadableOrder as error:
            problem = error.problem(part.number, echo(part.text))
            if not self.chat or is_near_miss(self.grammar, part, error):
                reading.problems.append(problem)
            else:
                self.passed_over.append((part, problem))
            return False
        self.taken.append(part)
        return reading.lines[-1].order == End()

    def _weigh(self, part: Part, problem: Problem, order_lines: set[int]) -> None:
        reading = self.reading
        # "Ned" under some orders is a signature; with no orders, it may be a slip for "end".
        if problem.suggestion and not reading.lines and not reading.requests:
            reading.problems.append(problem)
        elif (verdict := weigh(self.grammar, part, order_lines)) == "refuse":
            reason = f'{problem.reason} For chat, put "say" before it.'
            reading.problems.append(Problem(problem.line, problem.text, problem.code, reason, problem.suggestion))
        elif verdict == "note":
            reading.unread.append((problem.text, "It does not read as one, and no other player sees it."))

    def _account_for(self, rest: Iterable[Part], stop: Part) -> None:
        reading = self.reading
        for part in rest:
            order = self.grammar.reads(part.text) if self._is_deed(part) else None
            if part.text.lower() == "check":
                # As in a mail's body, which is read after its attached orders.
                reading.requests.append("check")
            elif (
                order
                and order.anytime
                and order != Resign()
                and part.number == stop.number
                and len(reading.lines) < MAX_ORDERS
            ):
                # "Pass, and never ask me" is said in one breath.
                reading.lines.insert(-1, Line(part.number, echo(part.text), order))
                self.taken.insert(-1, part)
            elif order or self.grammar.mentions(part.text):
                reading.unread.append((echo(part.text), f'It came after "{stop.text}".'))

    def _doubt(self, is_chatty: bool) -> None:
        """An order with no verb first could be a piece of chat or of a letter, so it counts only where none is."""
        if is_chatty:
            doubted = {"personal", "short"}
            reason = "Your mail also talks about the game, so each order in it has to start with its verb."
        else:
            is_alone = len({part.clause.typed for part in self.taken}) == 1 and not self.reading.requests
            doubted = {"short"} if is_alone else set()
            reason = "In a mail with no other order, it has to start with its verb."
        lines = list(zip(self.reading.lines, self.taken, strict=True))
        self.reading.lines = [line for line, part in lines if part.clause.manner not in doubted]
        for line, part in lines:
            if part.clause.manner in doubted:
                self.reading.problems.append(
                    Problem(line.line, echo(part.clause.typed), "unsure", reason, str(line.order))
                )


def _requests(grammar: Grammar, text: str) -> list[str]:
    text = without_opening(text)
    if (word := text.lower().rstrip(":?")) in REQUESTS and word != "card":
        return [word]
    if word in ("help me", "rules"):
        return ["help"]
    if grammar.lookup and (asked := _LOOKUP.fullmatch(text)):
        names = _names(grammar, asked[1])
        # "Help me, I'm losing" asks for nothing.
        if not text.lower().startswith("help") or all(_is_known(grammar, name) for name in names):
            return [f"card {name}" for name in names]
    names = _names(grammar, asked[1] or asked[2]) if (asked := _QUESTION.fullmatch(text)) else []
    return [f"card {name}" for name in names] if all(_is_known(grammar, name) for name in names) else []


def _names(grammar: Grammar, text: str) -> list[str]:
    names = [text] if _is_known(grammar, text) else re.split(r", ?(?:and )?| and ", text)
    return [name[:60] for name in names[:_MOST_LOOKUPS] if name]


def _is_known(grammar: Grammar, name: str) -> bool:
    try:
        return bool(grammar.lookup and grammar.lookup(name[:60]))
    except UnreadableOrder:
        return False


def _line(grammar: Grammar, part: Part, chat: bool) -> Line:
    text = part.text
    if len(text) > MAX_ORDER_LENGTH:
        raise UnreadableOrder("too_long", f"An order may be {MAX_ORDER_LENGTH} characters long at most.")
    if text.lower().startswith(GUARD.lower()):
        raise UnreadableOrder("guard", f'Leave out the "{GUARD}" before it.', grammar.reads(text[len(GUARD) :].strip()))
    order = grammar.parse(text)
    if chat and part.trails:
        reason = "It may be the end of the sentence above it. If it is an order, leave a blank line before it."
        raise UnreadableOrder("after_chat", reason, order)
    if chat and not part.leads:
        raise UnreadableOrder("after_chat", "It follows other words. Give it a line of its own.", order)
    return Line(part.number, echo(text), order)


def _parts(grammar: Grammar, source: list[str]) -> list[Part]:
    @cache
    def split(line: str) -> list[Clause]:
        return clauses(grammar, line)

    @cache
    def is_read(text: str) -> bool:
        return len(text) <= MAX_ORDER_LENGTH and bool(grammar.reads(text) or text.lower().rstrip(":?") in REQUESTS)

    def is_meant(text: str) -> bool:
        return is_read(text) or (grammar.starts_order(text) and grammar.mentions(text))

    lines = Joiner(grammar, cache(lambda line: split(tidy(line))), is_read).rejoin(source)
    found: list[Part] = []
    any_order = in_signature = False
    for number, line in _joined(grammar, lines):
        parts, above = [clause.text for clause in split(line)], lines[number - 2] if number > 1 else ""
        leads = bool(parts) and (grammar.starts_order(parts[0]) or is_read(parts[0]))
        trails = is_wrapped_prose(above, lines[number - 1]) and not re.search(r"^\s*#|(?<!:)//", above)
        trails = trails and not any(is_meant(clause.text) for clause in split(tidy(above)))
        found += [Part(number, clause, leads, trails, in_signature) for clause in split(line)]
        if any(map(is_read, parts)):
            any_order, in_signature = True, False
        elif _SIGNATURE_MARK.fullmatch(lines[number - 1]) or (any_order and parts and not leads and not above.strip()):
            in_signature = True
    return found


def _joined(grammar: Grammar, source: Iterable[str]) -> Iterator[tuple[int, str]]:
    """An order that ends in a comma goes on in the next line, unless that starts an order of its own."""
    start, held = 0, ""
    for number, line in enumerate(map(tidy, grammar.gather(list(source))), 1):
        if held and line and grammar.mentions(line) and not grammar.starts_order(line):
            number, line = start, f"{held} {line}"
        elif held:
            yield start, held.rstrip(",")
        start, held = number, line if line.endswith(",") and grammar.starts_order(line) else ""
        if not held:
            yield number, line
    if held:
        yield start, held.rstrip(",")
