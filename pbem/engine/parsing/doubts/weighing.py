"""Weigh all that was found in a text together: what the talk may govern, and what follows the end."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pbem.engine.orders import End, Problem, Resign
from pbem.engine.parsing.doubts.findings import Findings
from pbem.engine.parsing.doubts.holding import guess_at_gaps, hold_up
from pbem.engine.parsing.doubts.layout import (
    is_choice,
    is_wrapped,
    mind_asterisks,
    mind_comments,
    mind_last_line,
    mind_numbers,
)
from pbem.engine.parsing.doubts.relevance import (
    HARMLESS,
    Doubt,
    Place,
    Setting,
    doubt_about,
    may_be_afterthought,
    risk_of,
)
from pbem.engine.parsing.doubts.talk import Talk
from pbem.engine.parsing.reading import Entry, Reading
from pbem.engine.parsing.scope import PLAYER
from pbem.engine.parsing.shared import HOLD
from pbem.engine.parsing.text import echo

# A sentence with fewer words, beyond three for each name, is too short to be told from shorthand.
_FEW = 4
_FIRST_PERSON = frozenset(("i", "i'd", "i'll", "i'm", "i've"))


def weighed(found: Findings, *, chat: bool, turn: int | None) -> Reading:
    reading = Reading(found.entries, [request for _, request in found.requests])
    reading.numbers = {place + 1: line.number for place, line in enumerate(found.text.lines) if line.number}
    _mind_lookalikes(found)
    _mind_questions(found)
    reading.entries = [
        entry for place, entry in enumerate(found.entries) if not _is_outline(entry, found.entries, place)
    ]
    guess_at_gaps(found, reading.entries)
    _mind_the_end(found, reading, chat)
    entries = reading.entries
    starts, targets = [entry.start for entry in entries], _targets(entries)
    is_chatty = is_retold = False
    has_group = any(entry.is_for_group and entry.order for entry in entries)
    for talk, place in _placed(found, entries, chat):
        setting = Setting(place, turn, targets, chat)
        doubt = doubt_about(talk, setting) or _unread_mention(found, talk, place)
        if not doubt and (_is_listed_with(talk, entries) or (place != "signature" and _qualifies(talk, entries))):
            doubt = Doubt("unread", f'"{talk.typed}" was not understood.')
        below = entries[bisect_left(starts, talk.stop) :]
        if not doubt and chat and below and talk.words and is_wrapped(found.text, talk.stop - 1, below[0]):
            doubt = Doubt("unfinished", f'"{talk.typed}" may go on in the next line.')
        if doubt and talk.words:
            hold_up(reading, found, talk, doubt, below, setting)
        if talk.words and not talk.is_device:
            reading.talk.append((found.text.tokens[talk.words[0]].line + 1, talk.typed))
        if (
            talk.names
            and not doubt
            and has_group
            and any(name.side == "own" and not setting.has(name) for name in talk.names)
            and not talk.is_reason
            and "copula" in talk.classes
            and "been" not in talk.keys
        ):
            reason = f'"{talk.typed}" may make an exception to an order for several.'
            reading.doubts.append(Problem(found.text.tokens[talk.words[0]].line + 1, talk.typed, "exception", reason))
        is_aside = place == "signature" or talk.is_device or talk.is_reason or talk.introduces(turn)
        is_chatty |= bool(talk.words) and not is_aside
        is_retold |= talk.is_retelling and not is_aside
        if place == "closing" and entries and entries[-1].typed.lower() in ("done", "ready"):
            # "Done! With my exams. I'll look tonight."
            goes_on = found.text.word(talk.start).islower() and len(talk.words) > 4
            entries[-1].is_faint |= goes_on or talk.has("time") or talk.keys[:1] in (["with"], ["for"])
    if chat:
        like, below_all = found.guesser.terms(0), Setting("closing", turn, targets)
        mind_comments(found.text, entries, found.reads, lambda comment: may_be_afterthought(comment, like, below_all))
        mind_numbers(found.text, entries)
        mind_asterisks(found.text, entries)
        mind_last_line(found.text, entries)
    _mind_spared(found, reading)
    _mind_sequence(found, entries)
    if is_chatty and len(entries) == 1 and entries[0].is_faint and (is_retold or not entries[0].is_full):
        entries[0].doubt("unsure", "Among other talk, it may not be meant as an order.")
    quoted = [entry for entry in entries if entry.order and found.text.lines[entry.line - 1].is_set_off]
    for entry in quoted if is_chatty else ():
        entry.doubt("report", "It is in quotation marks, so it may be somebody else's words.")
    return reading


def _mind_lookalikes(found: Findings) -> None:
    """A sentence of small talk may happen to fit a form, as "I'm beginning to see why people buy a Scout" does."""
    entries, mere_talk = found.entries, list[Talk]()
    starts, counts = (
        [entry.start for entry in entries],
        Counter(name for entry in entries for name in _targets([entry])),
    )
    for whole in (whole for whole in found.loose if whole.stop - whole.start - 3 * len(whole.names) >= _FEW):
        inside = entries[bisect_left(starts, whole.start) : bisect_left(starts, whole.stop)]
        if not inside or any(entry.command or entry.order == End() for entry in inside):
            continue
        own = Counter(name for entry in inside for name in _targets([entry]))
        named = {name for name in _values(each.value for each in whole.names) if counts[name] > own[name]}
        setting = Setting("closing" if starts[0] < whole.start else "opening", None, named)
        if risk_of(whole, setting) >= HARMLESS:
            continue
        harmless = [entry for entry in inside if risk_of(whole.round(entry.start, entry.stop), setting) < HARMLESS]
        if len(harmless) == len(inside) and all(entry.problem and not entry.is_full for entry in inside):
            mere_talk.append(whole)
        for entry in (entry for entry in harmless if len(entry.typed.split()) > 1):
            entry.doubt("unsure", "It may be only a remark.")
    covered = {at for whole in mere_talk for at in range(whole.start, whole.stop)}
    found.entries[:] = [entry for entry in entries if entry.start not in covered]
    found.talk = [*(talk for talk in found.talk if talk.start not in covered), *mere_talk]


def _mind_sequence(found: Findings, entries: Sequence[Entry]) -> None:
    """Words that place an order after something: "at the end", "in that case", "after that"."""
    text, orders = found.text, [entry for entry in entries if entry.order and entry.order != End()]
    for entry in orders[:-1]:
        words = " ".join(token.key for token in text.tokens[entry.start : entry.stop + 3])
        if "at the end" in words and "end of" not in words:
            entry.doubt("sequence", 'It says "at the end", but stands above other orders.')
    talk_at = min((talk.start for talk in found.talk if talk.words), default=len(text.tokens))
    for entry in (entry for entry in orders if entry.start > talk_at):
        lead = " ".join(token.key for token in text.tokens[max(0, entry.start - 5) : entry.start])
        if "in that case" in lead or ("after that" in lead and entry is entries[0]):
            entry.doubt("condition", "It may depend on what is said before it.")


def _targets(entries: Sequence[Entry]) -> set[object]:
    return _values(name for entry in entries for name, _ in entry.names)


def _values(names: Iterable[object]) -> set[object]:
    """A name that may mean several things has them as a tuple."""
    return {each for name in names for each in (name if isinstance(name, tuple) else [name])}


def _is_outline(entry: Entry, entries: Sequence[Entry], place: int) -> bool:
    """Whether it only leads up to the next order, which is of the same form and has all its names."""
    following = entries[place + 1 : place + 2] if entry.outlines else ()
    return any(
        later.order
        and not later.problem
        and later.form is entry.form
        and all(any(_overlap(name, other) for other, _ in later.names) for name in entry.outlines)
        for later in following
    )


def _mind_questions(found: Findings) -> None:
    """Whoever gives other orders beside a polite question is not waiting for its answer."""
    asked = {id(entry) for entry, _ in found.asked}
    has_orders = any(e.order and not (e.problem or id(e) in asked) for e in found.entries)
    for entry, is_polite in found.asked:
        if not (is_polite and has_orders):
            entry.doubt("question", "It is a question, so it may not be meant as an order.")


def _mind_the_end(found: Findings, reading: Reading, chat: bool) -> None:
    """An order below "end" is a doubt, since it may be an afterthought or only a note."""
    text, entries = found.text, reading.entries
    last_order = max((entry.start for entry in entries if entry.order and entry.order != End()), default=-1)
    # "I'm ready" above the orders is a greeting.
    first = entries[0] if entries else None
    if first and first.order == End() and first.is_faint and first.start < last_order:
        del entries[0]
    if entries and entries[0].is_aim and entries[0].start < last_order:
        del entries[0]
    stops = [entry for entry in entries if entry.order == End() or entry.command == HOLD]
    if not stops:
        return
    stop = stops[0]
    # A program may keep notes below its "end".
    is_firm = not (chat or stop.is_faint) and text.opens_line(stop.start) and text.opens_line(stop.stop)
    found.talk = [talk for talk in found.talk if not is_firm or talk.start < stop.start]
    reading.requests += ["hold"] * (stop.command == HOLD)
    kept = [entry for entry in entries if entry.start <= stop.start and entry is not stop]
    for entry in (entry for entry in entries if entry.start > stop.start):
        is_setting = bool(entry.order and entry.order.anytime and entry.order != Resign())
        if entry.order == End() or entry.command == HOLD:
            # Whoever says it twice means it.
            stop.is_faint &= entry.command == HOLD
            if stop.order == entry.order and not entry.problem and stop.problem and stop.problem.code == "unsure":
                stop.problem = None
            if stop.is_faint and entry.command == HOLD:
                # "That's it for now, more later"
                stop, reading.requests = entry, [*reading.requests, "hold"]
            elif entry.order != stop.order:
                problem = Problem(entry.line, echo(entry.typed), "ambiguous", "The turn is both ended and kept open.")
                reading.doubts.append(problem)
        elif entry.may_trail or (is_setting and entry.line == stop.line):
            kept.append(entry)
        elif is_firm and entry.line > stop.line:
            reading.unread.append((echo(entry.typed), f'It came after "{stop.typed}".'))
        else:
            entry.doubt("after_end", f'It comes after "{echo(stop.typed)}", so it may not be meant for now.')
            kept.append(entry)
    reading.entries = [*kept, stop] if stop.order else kept
    reading.entries.sort(key=lambda entry: entry.start)


def _placed(found: Findings, entries: Sequence[Entry], chat: bool) -> Iterator[tuple[Talk, Place]]:
    text = found.text
    first, last = (entries[0].start, entries[-1].start) if entries else (len(text.tokens), 0)
    marks = (line.first for line in text.lines if line.is_signature_mark and line.first > last)
    signature = next(marks, len(text.tokens))
    for talk in sorted((talk for talk in found.talk if talk.start < talk.stop), key=lambda talk: talk.start):
        if talk.start < first:
            yield talk, "opening"
        elif talk.start < last:
            yield talk, "between"
        else:
            is_postscript = text.tokens[talk.start].key.replace(".", "") in ("ps", "pps", "oh", "btw", "also", "and")
            # No signature says "I have decided", unless a mark has set it off.
            is_personal = len(talk.words) > 4 and not _FIRST_PERSON.isdisjoint(talk.keys)
            is_postscript |= is_personal and text.tokens[talk.start].line < text.signature_mark
            # Nor does a new paragraph of one begin in lower case.
            line = text.tokens[talk.start].line
            is_apart = text.lines[line - 1].is_blank and text.opens_line(talk.start) and line < text.signature_mark
            is_postscript |= is_apart and text.word(talk.start).islower() and len(talk.words) > 2
            signature = len(text.tokens) if is_postscript else signature
            is_writer = any(sense.kind == PLAYER and sense.side == "own" for _, sense in talk.terms.at(talk.start))
            if is_writer and text.opens_line(talk.start) and not any(map(str.islower, map(text.word, talk.words))):
                signature = min(signature, talk.start)
            yield talk, "signature" if talk.start >= signature else "closing"
            if talk.is_sign_off or (chat and (talk.is_device or (talk.words and talk.is_title))):
                signature = min(signature, talk.start)


def _is_listed_with(talk: Talk, entries: Sequence[Entry]) -> bool:
    """Whether it is a whole item in a list of orders, and so is likely to be one too."""
    text = talk.terms.text
    if talk.is_attached or not (talk.words and text.opens_line(talk.start) and text.line_of(talk.start).is_item):
        return False
    line = text.tokens[talk.start].line + 1
    has_neighbour = any(abs(entry.line - line) == 1 and text.lines[entry.line - 1].is_item for entry in entries)
    is_whole = all(entry.line != line for entry in entries)
    return has_neighbour and is_whole and bool(talk.names or not talk.has("social", "phrase")) and len(talk.words) > 1


def _qualifies(talk: Talk, entries: Sequence[Entry]) -> bool:
    """Whether it has a word that the order above it could take, as "Repeat." and "where he hides" do."""
    above = next((entry for entry in reversed(entries) if entry.stop <= talk.start), None)
    if not (above and above.form and above.order != End()) or len(talk.words) > 6:
        return False
    has_option = any(talk.terms.ends(at, *talk.terms.scope.options) for at in talk.words[:1])
    return has_option or any(is_choice(above, phrase) for phrase in talk.phrases)


def _unread_mention(found: Findings, talk: Talk, place: Place) -> Doubt | None:
    """A game whose verbs read their own text has no scope, and says itself what touches it."""
    if place != "signature" and talk.words and found.mentions(talk.typed):
        return Doubt("unread", f'"{talk.typed}" was not understood.')
    return None


def _overlap(name: object, other: object) -> bool:
    return bool(set(name) & set(other)) if isinstance(name, tuple) and isinstance(other, tuple) else name == other


def _mind_spared(found: Findings, reading: Reading) -> None:
    """A piece that is to stay as it is may be caught up in another order."""
    for start, stop, (name, number), is_own in found.spared:
        is_rest = name == "the rest"
        for entry in reading.entries:
            names = entry.own_names if is_own else entry.names
            is_named = any(_overlap(name, other) and (number == n or None in (number, n)) for other, n in names)
            if not is_rest and entry.start != start and (entry.is_for_group or is_named):
                entry.order = None
                entry.doubt("exception", f'It may clash with "{echo(found.text.typed(start, stop))}".')
