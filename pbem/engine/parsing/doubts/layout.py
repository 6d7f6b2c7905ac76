"""Doubts from how lines are laid out: comments, asterisks, and lines that a mail program may have wrapped."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from pbem.engine.orders import End
from pbem.engine.parsing.reading import Entry
from pbem.engine.parsing.tokens import UNFINISHED, Text, is_full, keys_of
from pbem.engine.parsing.words import smalltalk
from pbem.engine.render.report import WHY

_CHANGING = frozenset(("facing", "via", "no", "nope", "nah", "not", "only", "if", "every", "each"))


def is_wrapped(text: Text, last: int, entry: Entry) -> bool:
    """Whether an entry may be the tail of the words that end at token `last`."""
    above = text.line_of(last)
    is_next = entry.start == last + 1 and text.opens_line(entry.start) and entry.line == text.tokens[last].line + 2
    return is_next and _is_tail(above.text, text.lines[entry.line - 1].text)


def _is_tail(above: str, below: str) -> bool:
    return below[:1].islower() and above.rstrip()[-1:] not in ".!?)" and is_full(above, below)


def mind_comments(
    text: Text, entries: Sequence[Entry], reads: Callable[[str], object], is_afterthought: Callable[[str], bool]
) -> None:
    """A mail program wraps a comment like any line, and a player may use one as a heading."""
    # Many comments are a letter's template, whose lines are whole.
    is_file = sum(line.comment is not None and line.first == line.stop for line in text.lines) > 3
    heading, by_line = "", dict[int, list[Entry]]()
    for entry in entries:
        by_line.setdefault(entry.line - 1, []).append(entry)
    for number, line in enumerate(text.lines):
        above = text.lines[number - 1] if number else line
        words = keys_of((above.comment or "")[-200:]) if number else ()
        is_tail = bool(words and line.text.strip() and not line.is_item) and (
            (words[-1] in UNFINISHED and line.text[:1].islower()) or _is_tail(above.text, line.text)
        )
        # A hint's reasons are whole lines, and say nothing of the orders below them.
        is_tail = is_tail and not is_file and not above.text.lstrip().startswith(WHY)
        for entry in by_line.get(number, ()):
            if entry.order and line.comment and reads(line.comment.strip().removeprefix("and ")[:200]):
                entry.doubt("unread", 'What follows "//" is a comment, though it looks like an order.')
            if entry.order and line.comment and _may_change(entry, line.comment, is_afterthought):
                entry.doubt("correction", 'What follows "//" is a comment, though it may change the order.')
            if entry.order != End() and (is_tail or heading):
                entry.order = entry.order if is_tail and words[-1] not in UNFINISHED else None
                entry.doubt("unfinished", "It may be part of the comment above it.")
        if line.comment is not None and line.first == line.stop and not line.text.lstrip().startswith(WHY):
            is_short = 1 < len(keys_of(line.comment[:200])) < 7 or line.comment.rstrip().endswith(":")
            heading = (
                line.comment
                if is_short and _kinds(line.comment) & {"deferral", "time", "negation", "condition"} and not is_file
                else ""
            )
        elif line.is_blank:
            heading = ""


def _may_change(entry: Entry, comment: str, is_afterthought: Callable[[str], bool]) -> bool:
    first = next(iter(keys_of(comment[:40])), "")
    is_marked = first in _CHANGING or is_choice(entry, first) or _kinds(comment) & {"correction", "deferral", "time"}
    return bool(is_marked) or is_afterthought(comment)


def mind_numbers(text: Text, entries: Sequence[Entry]) -> None:
    """A list may be numbered in another sequence than it is written in. With colons, the numbers are an offer's."""
    listed = [(line.number, e) for e in entries if (line := text.lines[e.line - 1]).number and ":" not in line.text[:5]]
    for (before, _), (number, entry) in pairwise(listed):
        if number < before and sorted(dict(listed)) == [*range(1, len({e.line for _, e in listed}) + 1)]:
            entry.doubt("sequence", f"It is number {number}, but stands below number {before}.")


def mind_last_line(text: Text, entries: list[Entry]) -> None:
    """A keyboard makes "And" of "End"."""
    last = len(text.tokens) - 1
    if entries and text.opens_line(last) and text.tokens[last].key == "and" and entries[-1].order != End():
        entries.append(Entry(text.tokens[last].line + 1, text.word(last), End(), start=last, stop=last + 1))
        entries[-1].doubt("unsure", 'It may be a slip for "end", or the mail may have been cut short.')


def mind_asterisks(text: Text, entries: Sequence[Entry]) -> None:
    """In chat, "*Archer to a9" corrects the line above. Several asterisks are bullets, or bold type."""
    starred = [number + 1 for number, line in enumerate(text.lines) for _ in range(line.text.count("*"))]
    if len(starred) == 1 and not text.lines[starred[0] - 1].text.lstrip().startswith("* "):
        for entry in (entry for entry in entries if entries[0].line < entry.line == starred[0]):
            if "*" in (line := text.lines[entry.line - 1].text.strip())[0] + line[-1]:
                entry.doubt("correction", "Its asterisk may mean that it corrects the order above it.")


def _kinds(comment: str) -> set[str]:
    tokens = Text([comment[:200]]).tokens
    return {sense.kind for at in range(len(tokens)) for _, sense in smalltalk.lexicon().find(tokens, at, len(tokens))}


def is_choice(entry: Entry, phrase: str) -> bool:
    uses = entry.form.uses.get(phrase, ()) if entry.form and len(phrase) > 3 and phrase != "a turn" else ()
    return any(use.kind == "choice" for use in uses)
