"""Find the service's words among the lines of a text, and leave the rest for the game's own language."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from pbem.campaign.words import answers, away
from pbem.campaign.words.topics import WORDS
from pbem.campaign.words.word import Word
from pbem.engine.clauses import clauses
from pbem.engine.grammar import MAX_ORDER_LENGTH, Grammar
from pbem.engine.language import REQUESTS, echo, read, tidy
from pbem.engine.orders import Problem
from pbem.engine.wrapping import is_wrapped_prose

_OPENERS = frozenset(opener.split()[0] for word in WORDS for opener in word.openers)
# All that a line which is one of these words can begin with: a word or, where that is too common, a pair.
FIRST_WORDS = _OPENERS - {"on"} | answers.FIRST_WORDS | {"oops", "fyi", "btw"}
FIRST_PAIRS = "on holiday", "on vacation", "of course"
_PLAIN_ANSWERS = {"yes": "yes", "no": "no", "in": "count me in", "out": "count me out"}
# Mail programs break lines at about 72 characters, so one that had room for the next word was ended by hand.
_ROOMY = 64
_GAME = re.compile(r",? (?:(?:in|for|of) )?game ([a-z2-7]{8})$", re.I)
_COURTESY = re.compile(
    r"(?:[,.!]? (?:please\??|thanks|thank you|sorry|no problem|cheers|of course|fine by me))+$", re.I
)
_PREAMBLE = re.compile(
    r"^(?:sorry|oops|fyi|btw|hi|hello)(?:[,.!:]| -)? (?=(?:i|im|away|undo|can|could|may|let's|new)\b)", re.I
)
_LEADING_LINES = 2


@dataclass(frozen=True)
class Command:
    line: int
    text: str
    word: Word
    found: re.Match[str]
    # The game that it names.
    game: str | None = None


@dataclass
class Findings:
    commands: list[Command] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # The text with those taken out, and every line where it was.
    rest: list[str] = field(default_factory=list)


@cache
def _patterns() -> list[tuple[Word, re.Pattern[str]]]:
    def opening(word: Word) -> str:
        return "|".join(sorted(map(re.escape, word.openers), key=len, reverse=True))

    return [(word, re.compile(rf"(?:{opening(word)})(?:$| ?: ?| |(?=,))", re.I)) for word in WORDS]


def _candidates(text: str) -> Iterator[tuple[Word, str]]:
    if re.split(r"[ :,]", text.lower(), maxsplit=1)[0] in _OPENERS and len(text) <= MAX_ORDER_LENGTH:
        for word, opening in _patterns():
            if opened := opening.match(text):
                yield word, text[opened.end() :]


def recognise(text: str, line: int = 0) -> Command | Problem | None:
    """`text` is tidy. A Problem is a near miss."""
    named = _GAME.search(text)
    # "cancel game ID" and "resend game ID" both end in it.
    shortened = [text[: named.start()], f"{text[: named.start()]} game"] if named else []
    plain = [_PLAIN_ANSWERS[meaning]] if (meaning := answers.meaning(text)) else []
    for attempt in (*shortened, *plain, _PREAMBLE.sub("", _COURTESY.sub("", text)), text):
        for word, rest in _candidates(attempt):
            if (found := re.fullmatch(word.rest, rest, re.I)) and word.only_if(found):
                game = named[1].lower() if named and attempt in shortened else None
                return Command(line, echo(text), word, found, game)
    for word, rest in _candidates(text):
        if word.near is not None and re.match(word.near, rest, re.I):
            return Problem(line, echo(text), "usage", f'The form is "{word.usage}".')
    return None


def find(grammar: Grammar | None, source: Sequence[str], *, chat: bool) -> Findings:
    findings = Findings(rest=list(source))
    for index in range(len(source)):
        parts, kept = findings.rest[index].split(";"), list[str]()
        while parts:
            text = tidy(parts[0])
            is_order = bool(grammar and text and (grammar.starts_order(text) or text.lower() in REQUESTS))
            # A game's own verbs come first, and what follows chat on a line is chat.
            found = recognise(text, index + 1)
            if found and grammar and _is_the_games(grammar, text):
                found, is_order = None, True
            if chat and isinstance(found, Command) and found.word.leading:
                found = found if sum(bool(line.strip()) for line in source[:index]) < _LEADING_LINES else None
            if found and chat and not kept and _ends_a_sentence(grammar, findings, index):
                findings.remarks.append(f'Not acted on: "{echo(text)}". It seems to end the sentence above it.')
                parts = []
            elif chat and isinstance(found, Command) and (doubt := found.word.doubt(text)):
                findings.remarks.append(doubt)
                kept, parts = [*kept, *parts], []
            elif isinstance(found, Command):
                findings.commands.append(_whole(grammar, findings, found, parts, chat) if found.word.free else found)
                parts = [] if found.word.free else parts[1:]
            elif found and not is_order:
                findings.problems.append(found)
                parts = parts[1:]
            else:
                taken = 1 if is_order or not chat else len(parts)
                kept, parts = [*kept, *parts[:taken]], parts[taken:]
                if remark := away.remark_on(text) or (not is_order and _remark_on_last_sentence(text)):
                    findings.remarks.append(remark)
                elif not grammar and findings.commands and source[index - 1].strip() and re.search(r"[@\d]", text):
                    findings.remarks.append(f'Not understood, and so not acted on: "{echo(text)}".')
        findings.rest[index] = ";".join(kept)
    return findings


def in_force(commands: Sequence[Command], source: Sequence[str], last: int) -> list[Command]:
    """Those down to the line that ends the orders and, above any signature, the few that may follow it."""
    signature = next((n for n, line in enumerate(source, 1) if line.strip() in ("--", "—")), len(source) + 1)
    return [c for c in commands if c.line <= last or (c.word.trailing and c.line < signature)]


def _remark_on_last_sentence(text: str) -> str | None:
    """ "So close! Undo my last move" is chat, but its writer must not think it done."""
    *earlier, last = re.split(r"(?<=[.!?]) ", text)
    found = recognise(last := tidy(last)) if earlier and not answers.meaning(last) else None
    # Remarks are kept, and a message must be erasable.
    if isinstance(found, Command) and "text" not in found.found.re.groupindex:
        return f'Not acted on: "{echo(last)}". It follows other words, so give it a line of its own.'
    return None


def _is_the_games(grammar: Grammar, text: str) -> bool:
    if text.lower() in REQUESTS or grammar.reads(text):
        return True
    reading = read(grammar, [text], chat=True)
    return bool(reading.lines) or any(request.startswith("card ") for request in reading.requests)


def _ends_a_sentence(grammar: Grammar | None, findings: Findings, index: int) -> bool:
    above = findings.rest[index - 1] if index else ""
    return is_wrapped_prose(above, findings.rest[index]) and not (grammar and grammar.starts_order(tidy(above)))


def _whole(grammar: Grammar | None, findings: Findings, start: Command, parts: list[str], chat: bool) -> Command:
    """A command that ends in free words takes the rest of its line, and the lines it goes on in.

    A message goes on to the end of its paragraph, but never into what may be an order, which would give that away.
    """
    lines, index, is_message = [";".join(parts).strip()], start.line, "text" in start.found.re.groupindex
    while chat and index < len(findings.rest) and (following := findings.rest[index].strip()):
        is_wrapped = len(lines[-1]) + 1 + len(following.split()[0]) > _ROOMY
        alone = read(grammar, [following], chat=True) if grammar else None
        stands_alone = isinstance(recognise(tidy(following)), Command) or bool(
            alone and (alone.lines or alone.requests)
        )
        runs_on = is_wrapped and not lines[-1].endswith((".", "!", "?", '"', ")", ">"))
        # "I'll attack Ben" is as likely a threat as an order.
        is_spoken = grammar is not None and any(c.manner != "plain" for c in clauses(grammar, tidy(following)))
        if stands_alone and is_message and (runs_on or is_spoken):
            reason = "It may be the end of the message above it, or an order. Put an empty line before an order."
            findings.problems.append(Problem(index + 1, echo(following), "ambiguous", reason))
        is_listed = lines[-1].endswith((",", " and")) or following.lower().startswith("and ")
        is_botched = bool(alone and (alone.problems or (grammar and grammar.starts_order(tidy(following)))))
        if stands_alone or not (is_wrapped or is_listed or (is_message and not is_botched)):
            break
        lines.append(following)
        findings.rest[index], index = "", index + 1
    typed = " ".join(lines)
    if is_message:
        # Tidying would take the punctuation from a message, and cut a link short.
        verbatim = re.split(r"\b(?:say|tell)\b ?:? ?", " ".join(typed.split()), maxsplit=1, flags=re.I)[-1]
        named = _GAME.search(verbatim) if start.game else None
        found = re.fullmatch(start.word.rest, verbatim[: named.start()] if named else verbatim, re.I)
        return Command(start.line, echo(typed), start.word, found or start.found, start.game if named else None)
    whole = recognise(tidy(typed), start.line)
    if isinstance(whole, Command):
        return whole
    findings.problems.append(
        Problem(start.line, echo(typed), "usage", f'The form is "{start.word.usage}", on a line of its own.')
    )
    return start
