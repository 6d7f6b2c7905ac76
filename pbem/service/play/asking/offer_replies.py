"""The answer to an offer: `yes` plays it, `no` drops it, `3: ORDER` and `drop 3` mend it, and new orders replace it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pbem.engine.orders import End, Problem
from pbem.engine.parsing.english import ORDINALS, phrases
from pbem.engine.parsing.reader import Probe, Taken, Words
from pbem.engine.parsing.reading import Entry, Reading
from pbem.engine.parsing.scope import Lexicon, Sense
from pbem.engine.parsing.text import echo
from pbem.engine.parsing.tokens import Text, keys_of
from pbem.engine.render.report import GUARD

_PHRASES = {
    "yes": """yes | y | yep | yeah | yup | yea | aye | correct | exactly | confirm | confirmed | agreed
        | that's/thats right/correct/fine/perfect/it | that is right/correct/fine/perfect | all good/correct
        | looks good/right/fine | go ahead | do it/that | play it/them/that/those/these | send it/them | as understood
        | spot on | please do | [that's/thats] what i meant/wanted | that is what i meant""",
    # These may only show that the letter was read.
    "ok": "ok | okay | sure | good | right | fine | perfect",
    "no": "no | nope | nah | no thanks | forget it | never mind | don't play it/them/that",
    "drop": "drop | remove | delete | skip | scrap | omit | without | leave out",
    "mend": "change | replace | make",
    "number": "number | no. | # | order | orders | line | item",
    "aside": """, | . | ! | - | and | but | also | just | please | pls | plz | thx | ta | thanks | thank you | cheers
        | sorry [about that] | hi | oh | ah | ugh | mate | x | [the] rest/others is/are fine/good/ok/right""",
}
_BECOMES = ":", "to", "with", "=", "->"
_REPLY_WORDS = frozenset(
    keys_of(phrase)[0] for kind in ("yes", "ok", "no", "drop", "mend") for phrase in phrases(_PHRASES[kind])
)
_NUMBERED = re.compile(r"^\W*[0-9]|[0-9] ?[:=]")


@cache
def _lexicon() -> Lexicon:
    lexicon = Lexicon()
    for kind, words in _PHRASES.items():
        lexicon.add(phrases(words), Sense(kind))
    return lexicon


@dataclass(frozen=True)
class Reply:
    """With `mend`, the orders that follow on its line take the place of its one number."""

    kind: Literal["yes", "no", "drop", "mend"]
    numbers: tuple[int, ...] = ()
    is_faint: bool = False


@dataclass
class Replies:
    """Finds these before any of the service's other words."""

    others: Words

    def __call__(self, text: Text, start: int, probe: Probe) -> Taken | None:
        stop = text.line_of(start).stop
        if text.signature_mark < text.tokens[start].line:
            return self.others(text, start, probe)

        def phrase(at: int) -> tuple[int, str]:
            found = max(_lexicon().find(text.tokens, at, stop), key=lambda term: term[0], default=None)
            return (found[0], found[1].kind) if found else (at, "")

        def past(at: int, *kinds: str) -> int:
            while phrase(at)[1] in kinds:
                at = phrase(at)[0]
            return at

        def number(at: int) -> int | None:
            key = text.tokens[at].key if at < stop else ""
            return int(key) if key.isascii() and key.isdigit() and len(key) < 4 else ORDINALS.get(key)

        end, kind = phrase(at := past(start, "aside"))
        reply, said = None, [token.key for token in text.tokens[end:stop] if token.key != ","]
        is_above_mending = stop < len(text.tokens) and text.line_of(stop).number is not None
        if kind == "no" and said[:2] == ["i", "meant"] and len(said) < 7 and is_above_mending:
            # "No, I meant H15" only leads up to the lines that mend the list.
            return Taken([], stop, gives_way=False)
        if kind in ("yes", "ok", "no"):
            after = past(end, "aside", *(["no"] if kind == "no" else ["yes", "ok"]))
            if (
                after == stop
                or not text.tokens[after - 1].key.isalpha()
                or text.tokens[after - 1].key in ("and", "but")
            ):
                is_faint = kind == "ok" and past(end, "aside", "ok") == after
                reply, end = Reply("no" if kind == "no" else "yes", is_faint=is_faint), after
        elif kind == "drop":
            numbers: list[int] = []
            while (found := number(at := past(end, "aside", "number") if numbers else past(end, "number"))) is not None:
                last = number(at + 2) if at + 2 < stop and text.tokens[at + 1].key in ("-", "to") else None
                numbers += range(min(found, last), max(found, last) + 1) if last else [found]
                end = at + (3 if last else 1)
            if numbers and (end == stop or past(end, "aside") > end or text.ends_sentence(end)):
                reply = Reply("drop", tuple(numbers))
        else:
            found = number(at := past(end if kind == "mend" else at, "number"))
            if found and at + 2 < stop and text.tokens[at + 1].key in (_BECOMES if kind == "mend" else (":", "=")):
                reply, end = Reply("mend", (found,)), at + 2
        if not reply:
            return self.others(text, start, probe)
        entry = Entry(
            text.tokens[start].line + 1, text.typed(start, end), None, reply, None, start, end, may_trail=True
        )
        if end < stop and text.tokens[end].key == "?":
            entry.doubt("question", "It is a question, so it may not be meant as the answer.")
        return Taken([entry], end, gives_way=False)


def may_answer(lines: Sequence[str]) -> bool:
    """Whether a text could be a reply to an offer. It errs towards yes."""
    return any(not _REPLY_WORDS.isdisjoint(keys_of(line[:200])) or _NUMBERED.search(line) for line in lines)


def replies_in(reading: Reading) -> list[Reply]:
    return [entry.command for entry in reading.entries if isinstance(entry.command, Reply)]


def _doubts_of_replies(reading: Reading, text: Sequence[str]) -> Iterator[Problem]:
    signature = next((number for number, line in enumerate(text, 1) if line.strip() in ("--", "—")), len(text) + 1)
    talk = [line for line, _ in reading.talk if line < signature]
    for entry in reading.entries:
        if not isinstance(reply := entry.command, Reply):
            continue
        is_amid_talk = bool(talk) and (reply.is_faint or (talk[0] < entry.line and entry.line in talk))
        if reply.kind == "yes" and is_amid_talk:
            entry.doubt("unsure", "Among other words, it may not mean that the orders are to be played.")
        # The letter itself offers "Try: yes".
        is_copied = len(reading.entries) == 1 and not talk and text[entry.line - 1].strip() == f"{GUARD} yes"
        if entry.problem and not is_copied:
            yield entry.problem


def asked_again(reading: Reading, offered: Sequence[Entry], text: Sequence[str]) -> Reading | None:
    """The offer as it was, if the text neither answers it clearly nor tries anything else."""
    only = reading.entries[0] if len(reading.entries) == 1 < len(offered) else None
    is_listed = only and only.order and any(entry.order == only.order for entry in offered)
    if only and is_listed and text[only.line - 1].lstrip().startswith(GUARD):
        reason = 'That is only one of the list. To play it alone, send it without "Try:".'
        return Reading([*offered], doubts=[Problem(only.line, echo(only.typed), "mending", reason)])
    has_others = any(entry.order or entry.command or not entry.may_trail for entry in reading.entries)
    if has_others or reading.requests or any(problem.code in ("usage", "too_long") for problem in reading.doubts):
        return None
    unclear = Problem(0, "", "mending", "Your answer was not understood.")
    return Reading([*offered], doubts=reading.problems or [unclear])


def mended(reading: Reading, offered: Sequence[Entry], text: Sequence[str]) -> Reading | None:
    """The offer as the text leaves it, or None if the text brings new orders in its place."""
    replies, new = replies_in(reading), defaultdict[int | None, list[Entry]](list)
    number = line = None
    for entry in reading.entries:
        if isinstance(entry.command, Reply):
            number, line = (entry.command.numbers[0], entry.line) if entry.command.kind == "mend" else (None, None)
        else:
            new[number if entry.line == line else reading.numbers.get(entry.line)].append(entry)
    added, kinds = new.pop(None, []), {reply.kind for reply in replies}
    # "1: ORDER" alone is the form that mends, but "1. ORDER" may be a list of one.
    is_list = len(new) >= max(2, len(offered)) or any(
        ":" not in text[line - 1].lstrip()[:3] for line in reading.numbers
    )
    is_own_list = is_list and sorted(n or 0 for n in new) == [*range(1, len(new) + 1)] and not kinds
    if not (kinds or new) or (kinds == {"no"} and not new) or (is_own_list and (len(new) >= len(offered) or added)):
        return None
    dropped = {number for reply in replies if reply.kind == "drop" for number in reply.numbers}
    doubts = list(reading.doubts)

    def doubt(reason: str) -> None:
        doubts.append(Problem(0, "", "mending", reason))

    kept = {n: entry.order for n, entry in enumerate(offered, 1) if entry.order and n not in dropped and n not in new}
    for entry in (entry for own in new.values() for entry in own if entry.order != End()):
        if same := next((n for n, order in kept.items() if order == entry.order), None):
            doubt(f'"{echo(entry.typed)}" was number {same} already, so it would be played twice.')
    entries = [
        each
        for number, entry in enumerate(offered, 1)
        for each in new.pop(number, [] if number in dropped else [entry])
    ]
    if strange := sorted(n for n in (*dropped, *new) if n is not None and not 0 < n <= len(offered) + (n in new)):
        doubt(f"There is no number {strange[0]}: the list had {len(offered)}.")
    added += [entry for own in new.values() for entry in own]
    if is_own_list:
        doubt("Your numbered lines may mend the list, or replace it. They are taken to mend it.")
    if kinds >= {"yes", "no"}:
        doubt("It says both yes and no.")
    if any(entry.order not in (None, End()) for entry in added):
        doubt("Your further orders are taken to come after those of the list.")
    gaps = [entry for entry in entries if not (entry.order or entry.command or entry.problem)]
    if "yes" in kinds:
        entries = [entry for entry in entries if all(entry is not gap for gap in gaps)]
    elif gaps:
        doubt(f'"{gaps[0].typed}" is still not understood.')
    doubts += _doubts_of_replies(reading, text)
    ends = [entry for entry in (*entries, *added) if entry.order == End() and "hold" not in reading.requests]
    entries = [entry for entry in (*entries, *added) if entry.order != End()] + ends[:1]
    return Reading(entries, reading.requests, doubts, reading.unread)
