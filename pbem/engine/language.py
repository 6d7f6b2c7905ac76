"""Read a whole submission: lines, `;`, comments, `end`, and the service's own verbs.

A mail holds chat as well as orders. Chat is passed over, but a near miss of an
order is an error: skipping it quietly could cost its sender the turn.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from pbem.engine.grammar import Grammar
from pbem.engine.orders import End, Line, Problem, UnreadableOrder
from pbem.engine.report import GUARD
from pbem.engine.wrapping import Joiner, TooTangled, is_wrapped_prose

MAX_ORDERS = 500
MAX_ORDER_LENGTH = 8000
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

# Words that open a wish to do something, though they are nobody's verbs.
_ACTION = re.compile(
    r"(?:I(?:'ll| will|'d like to| want to)? |let's )?"
    r"(?:advance|bring|charge|choose|drop|kill|march|pick|place|put|retreat|run|send|take|teleport|use)\b",
    re.I,
)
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
_SIGNATURE_MARK = re.compile(r"\s*(?:--|—)\s*")


@dataclass
class Reading:
    lines: list[Line] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # Text that mentions the game or looks like an order but was not taken as one, and why.
    unread: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class _Part:
    """A would-be order, and where it stands."""

    number: int
    text: str
    # Whether its line opens as an order does.
    leads: bool
    # Whether it seems to be the wrapped end of a sentence of chat.
    trails: bool
    # Whether it is below "--", or in a paragraph of chat below the orders.
    in_signature: bool


def tidy(text: str) -> str:
    """Undo what phones and word processors do to a line, and drop its comment."""
    text = unicodedata.normalize("NFKC", _WORD_BULLET.sub("", text).translate(_PLAIN))
    text = " ".join("".join(c for c in " ".join(text.split()) if _is_wording(c)).split())
    text = "" if text.startswith("#") else re.sub(r"(?<!:)//.*", "", text)
    text = re.sub(r"(?<!\S)\*{1,2}(\w[^*]{0,200})\*{1,2}(?!\w)", r"\1", _LINK_OR_SMILEY.sub("", text))
    return _bare(_BULLETS.sub("", text.strip()))


def _is_wording(character: str) -> bool:
    """Emoji are not, and neither are their skin tones and selectors."""
    if character.isascii():
        return character.isprintable()
    return character.isprintable() and unicodedata.category(character) not in ("So", "Sk") and character != "\ufe0f"


def _bare(text: str) -> str:
    text = text.strip(" *_").rstrip(".!… ")
    text = re.sub(r"^(?:(?:please|then|and|now|also|first|next|finally),? )+|,? please$", "", text, flags=re.I)
    return text[1:-1].rstrip(".! ") if re.fullmatch("\"[^\"]+\"|'[^']+'", text) else text


def echo(text: str) -> str:
    return text if len(text) <= ECHO else text[: ECHO - 3] + "..."


def read(grammar: Grammar, source: Iterable[str], *, chat: bool = False) -> Reading:
    """Read every line. Without `chat`, whatever is not an order is a problem."""
    reading = Reading()
    stopped_by = None
    passed_over: list[tuple[Problem, str]] = []
    lines = list(source)
    if sum(map(len, lines)) > MAX_TEXT_LENGTH:
        reason = f"The text is longer than {MAX_TEXT_LENGTH:,} characters. Please send the orders alone."
        return Reading(problems=[Problem(1, echo(tidy(lines[0][:1000])), "too_long", reason)])
    try:
        parts = _parts(grammar, lines)
    except TooTangled as error:
        reason = "Too many lines up to here look like orders and cannot be read."
        return Reading(problems=[Problem(error.number, echo(tidy(lines[error.number - 1])), "too_many", reason)])
    for part in parts:
        number, text = part.number, part.text
        if stopped_by and text.lower() == "check":
            # As in a mail's body, which is read after its attached orders.
            reading.requests.append("check")
        elif stopped_by:
            if grammar.reads(text) not in (None, End()) or grammar.mentions(text):
                reading.unread.append((echo(text), f'It came after "{stopped_by}".'))
        elif grammar.lookup and (asked := re.fullmatch(r"(?:card|unit|look ?up):? (.{1,60}?)\??", text, re.I)):
            reading.requests.append(f"card {asked[1]}")
        elif (request := text.lower().rstrip(":?")) in REQUESTS and request != "card":
            reading.requests.append(request)
            stopped_by = "hold" if request == "hold" else None
        else:
            try:
                reading.lines.append(_line(grammar, part, chat))
                stopped_by = text if reading.lines[-1].order == End() else None
            except UnreadableOrder as error:
                if not chat or (_near_miss(grammar, text, error) and not _is_aside(grammar, part, error)):
                    reading.problems.append(error.problem(number, echo(text)))
                else:
                    passed_over.append((error.problem(number, echo(text)), text))
        if len(reading.lines) + len(reading.problems) > MAX_ORDERS:
            reading.problems.append(Problem(number, echo(text), "too_many", f"The limit is {MAX_ORDERS} orders."))
            break
    for problem, text in passed_over:
        _weigh(grammar, reading, problem, text)
    return reading


def _weigh(grammar: Grammar, reading: Reading, problem: Problem, text: str) -> None:
    """Greetings come before the orders and signatures after, so where a line stands says what it is."""
    acts, mentions = grammar.starts_order(text) or bool(_ACTION.match(text)), grammar.mentions(text)
    before_an_order = any(line.line >= problem.line for line in reading.lines)
    after_an_order = any(line.line <= problem.line for line in reading.lines)
    # "Ned" under some orders is a signature; with no orders, it may be a slip for "end".
    slip = problem.suggestion and not reading.lines and not reading.requests
    if slip or (acts and (mentions or before_an_order)) or (mentions and before_an_order and after_an_order):
        reading.problems.append(problem)
    elif acts or mentions:
        reading.unread.append((problem.text, "It does not read as one, and no other player sees it."))


def _line(grammar: Grammar, part: _Part, chat: bool) -> Line:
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


def _parts(grammar: Grammar, source: list[str]) -> list[_Part]:
    @cache
    def split(line: str) -> list[str]:
        return [order for part in map(_bare, line.split(";")) if part for order in _run_on(grammar, part)]

    @cache
    def is_read(text: str) -> bool:
        return len(text) <= MAX_ORDER_LENGTH and bool(grammar.reads(text) or text.lower().rstrip(":?") in REQUESTS)

    def is_meant(text: str) -> bool:
        return is_read(text) or (grammar.starts_order(text) and grammar.mentions(text))

    lines = Joiner(grammar, cache(lambda line: split(tidy(line))), is_read).rejoin(source)
    found: list[_Part] = []
    any_order = in_signature = False
    for number, line in _joined(grammar, lines):
        parts, above = split(line), lines[number - 2] if number > 1 else ""
        leads = bool(parts) and (grammar.starts_order(parts[0]) or parts[0].lower().rstrip(":") in REQUESTS)
        trails = is_wrapped_prose(above, lines[number - 1]) and not re.search(r"^\s*#|(?<!:)//", above)
        trails = trails and not any(is_meant(part) for part in split(tidy(above)))
        found += [_Part(number, part, leads, trails, in_signature) for part in parts]
        if any(map(is_read, parts)):
            any_order, in_signature = True, False
        elif _SIGNATURE_MARK.fullmatch(lines[number - 1]) or (any_order and parts and not leads and not above.strip()):
            in_signature = True
    return found


def _run_on(grammar: Grammar, text: str) -> list[str]:
    """Part "summon Archer, then move it to c9. End turn. Thanks" before each verb and after each sentence."""
    if len(text) > MAX_ORDER_LENGTH or not grammar.starts_order(text) or grammar.reads(text):
        return [text]
    first, *others = re.split(r"((?:[,.!] | (?=and |then ))(?:and )?(?:then )?)", text, flags=re.I)
    parts = [first]
    for joint, words in zip(others[::2], others[1::2], strict=True):
        if joint[0] in ".!" or (grammar.starts_order(words) and not parts[-1].lower().startswith("if ")):
            parts.append(words)
        else:
            parts[-1] += joint + words
    return [order for part in map(_bare, parts) for order in ([part] if grammar.reads(part) else grammar.expand(part))]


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


def _is_aside(grammar: Grammar, part: _Part, error: UnreadableOrder) -> bool:
    """Mottoes and legal footers start with verbs too."""
    if grammar.mentions(part.text):
        return False
    return (part.trails and error.code == "after_chat") or ((part.trails or part.in_signature) and not error.suggestion)


def _near_miss(grammar: Grammar, text: str, error: UnreadableOrder) -> bool:
    if error.code == "too_long":
        return grammar.starts_order(text)
    if grammar.starts_order(text):
        # Any other error means that the verb made sense of its words, and found fault with them.
        understood = error.code != "usage" and not error.code.startswith("unknown")
        return understood or bool(error.suggestion) or grammar.mentions(text) or len(text.split()) <= 3
    if error.code == "guard":
        return bool(error.suggestion)
    if error.code != "unknown_verb":
        # An `if` with no order after `then`: usually a legal footer.
        return grammar.mentions(text)
    return bool(error.suggestion) and (grammar.mentions(text) or len(text.split()) > 1)
