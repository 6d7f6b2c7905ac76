"""What a doubt about some talk does to the offer: the orders that it puts off, puts right or may itself be."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.orders import End, Problem
from pbem.engine.parsing.doubts.findings import Findings
from pbem.engine.parsing.doubts.relevance import PUTS_OFF, Doubt, Setting
from pbem.engine.parsing.doubts.talk import Talk
from pbem.engine.parsing.reading import Entry, Reading
from pbem.engine.parsing.tokens import Text

_GUESSED = "Only some of its words were understood."


def hold_up(
    reading: Reading, found: Findings, talk: Talk, doubt: Doubt, below: Sequence[Entry], setting: Setting
) -> None:
    text, chat = found.text, setting.chat
    line, entries = text.tokens[talk.words[0]].line + 1, reading.entries
    problem = Problem(line, talk.typed, doubt.code, doubt.reason)
    governed = _governed(text, talk, below) if doubt.code in PUTS_OFF | {"unfinished"} else []
    # The writer sees the list before saying yes, so only what is surely put off is kept from it.
    is_sure = talk.last == ":" or talk.is_unfinished or doubt.code in ("condition", "time") or len(talk.words) < 4
    above = [entry for entry in entries if entry.stop <= talk.start]
    is_order = doubt.code == "unread" and not talk.is_reason
    guessed = (found.guesser.nearest(part.start, part.stop, entries) for part in _may_be_orders(talk, doubt, setting))
    if orders := next(filter(None, guessed), None):
        guesses = [Entry(line, talk.typed, order, start=talk.start, stop=talk.stop) for order in orders]
        for guess in guesses:
            guess.doubt("unsure", _GUESSED)
        entries[len(above) : len(above)] = guesses
        return
    if (chat or entries or reading.requests) and not any(entry.is_final for entry in entries) and not governed:
        # Nothing hangs on it, unless it was itself meant as an order.
        if doubt.code == "unread" and talk.verbs and talk.verbs[0][0] == talk.words[0]:
            reading.doubts.append(_with_form(talk, problem))
        elif talk.names or talk.verbs:
            reading.unread.append((talk.typed, "It does not read as one, and no other player sees it."))
        return
    if talk.keys == ["instead"] and above and "cancel" in above[-1].typed.lower():
        return
    if doubt.code == "correction" and above and above[-1].order != End() and not talk.may_only_compare:
        governed = [entry for entry in above if entry.start == above[-1].start]
        if (
            len(governed) == 1
            and governed[0].order
            and len(right := found.guesser.corrected(governed[0], talk.start, talk.stop)) == 1
        ):
            governed[0].order, governed[0].problem = right[0], replace(problem, suggestion=str(right[0]))
            return
    if is_order:
        gap = Entry(line, talk.typed, problem=_with_form(talk, problem), start=talk.start, stop=talk.stop)
        entries.insert(len(above), gap)
        return
    reading.doubts.append(problem)
    for entry in governed if is_sure or doubt.code == "correction" else ():
        entry.order, entry.command, entry.problem = None, None, problem


def _may_be_orders(talk: Talk, doubt: Doubt, setting: Setting) -> list[Talk]:
    """The whole of some talk and its parts, but for any that it puts off or denies."""
    is_unread = doubt.code in ("unread", "negation", "modal") or (
        doubt.code in ("question", "unsure") and not setting.targets
    )
    if not is_unread or talk.is_reason or talk.is_label or talk.has("deferral", "report", "condition", "time"):
        return []
    parts = talk.parts()
    stretches = [talk, *reversed(parts)] if len(parts) > 1 else [talk]
    return [
        part
        for part in stretches
        if not all(map(setting.has, part.names)) and not (part.has("negation") or part.is_past)
    ]


def _with_form(talk: Talk, problem: Problem) -> Problem:
    verb = talk.verbs[0][1] if talk.verbs else ""
    form = next((form for form in talk.terms.words.verbs.get(verb, ()) if verb in form.words), None)
    reason = f'"{talk.unknown}" is not a name or a word of this game.' if talk.unknown else "It was not understood."
    reason += f' The form is "{form.usage}".' if form else ' A reply of "help" lists the orders.'
    return Problem(problem.line, problem.text, "usage" if form else "unknown_verb", reason)


def _governed(text: Text, talk: Talk, below: Sequence[Entry]) -> list[Entry]:
    """The orders that it puts off: the rest of its sentence or, under a heading, of the paragraph."""
    is_heading = text.opens_line(talk.stop) and not talk.is_attached and (talk.last == ":" or len(talk.words) < 8)
    at, governed = talk.stop, list[Entry]()
    for entry in below:
        if is_heading:
            lines = text.lines[text.tokens[at - 1].line + 1 : entry.line - 1]
            is_parted = any(line.is_blank or line.text.rstrip().endswith(":") for line in lines)
            is_parted &= bool(governed) or talk.last != ":"
        else:
            is_parted = any(map(text.ends_sentence, range(at, entry.start))) or (
                text.opens_line(entry.start) and (bool(governed) or not talk.is_unfinished)
            )
        if (is_parted and entry.start >= at) or entry.order == End():
            break
        governed.append(entry)
        at = entry.stop
    return governed


def guess_at_gaps(found: Findings, entries: Sequence[Entry]) -> None:
    for entry in (entry for entry in entries if not (entry.order or entry.command or entry.is_aim)):
        span = found.spans.get(entry.start, (entry.start, entry.stop))
        is_garbled = entry.problem and entry.problem.code in ("usage", "unnamed", "pronoun", "unread")
        if span and entry.problem and is_garbled and len(orders := found.guesser.nearest(*span, entries)) == 1:
            entry.order, entry.problem = orders[0], replace(entry.problem, suggestion=str(orders[0]))
