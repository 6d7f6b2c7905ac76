"""What the reader finds in a text, sentence by sentence. weighing.py then judges it all together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from pbem.engine.parsing.doubts.relevance import PUTS_OFF, Doubt, Setting, doubt_about
from pbem.engine.parsing.doubts.talk import Talk
from pbem.engine.parsing.reading import Entry
from pbem.engine.parsing.sentences.context import A_PART_MISSING
from pbem.engine.parsing.sentences.guesses import Guesser
from pbem.engine.parsing.sentences.parser import LeftOver
from pbem.engine.parsing.tokens import Text
from pbem.engine.parsing.words.terms import Terms


@dataclass
class Findings:
    text: Text
    mentions: Callable[[str], bool]
    reads: Callable[[str], object]
    guesser: Guesser
    entries: list[Entry] = field(default_factory=list)
    talk: list[Talk] = field(default_factory=list)
    # The sentences whose orders are not in the form that `help` gives.
    loose: list[Talk] = field(default_factory=list)
    # By where an entry starts, its tokens with the words that run into it. None if those put it off.
    spans: dict[int, tuple[int, int] | None] = field(default_factory=dict)
    # Each with the token that it stands at.
    requests: list[tuple[int, str]] = field(default_factory=list)
    # Each with its tokens, its name, and whether it is the writer's own.
    spared: list[tuple[int, int, Any, bool]] = field(default_factory=list)
    # The entries that are put as questions, each with whether that may be only good manners.
    asked: list[tuple[Entry, bool]] = field(default_factory=list)
    # How many sentences name something of the game and are no order.
    misses: int = 0

    def left_over(self, terms: Terms, part: LeftOver, entries: Sequence[Entry]) -> None:
        """Words in a sentence that also has orders. If no comma parts them from one, they are part of that order."""
        text = self.text
        # The "please" or "too" that closes an order is no part of the talk after it.
        if any(entry.stop == part.start for entry in entries) and text.tokens[part.start].key in ("please", "too"):
            is_parted = part.start + 1 < part.stop and text.tokens[part.start + 1].key == ","
            part = part._replace(start=part.start + 1, touches_before=False) if is_parted else part
        is_apart = text.opens_line(part.start) and text.opens_line(part.stop)
        talk = Talk(terms, part.start, part.stop, is_attached=bool(entries) and not is_apart, lead=part.lead)
        self.misses += bool(talk.names)
        touched = [entry for entry in entries if part.touches_before and entry.stop == part.start]
        later = [entry for entry in entries if entry.start >= part.stop]
        touched += [entry for entry in later if part.touches_after and entry.start == later[0].start]
        # What the enemy does is news, and no order.
        is_news = part.touches_after and talk.is_enemy
        if not (touched and (talk.words or is_news)):
            self.talk.append(talk)
            return
        if not part.touches_before and touched[0].start == part.stop and not is_news and talk.is_preamble:
            self.talk.append(talk)
            return
        doubt = doubt_about(talk, Setting("between"))
        if not doubt or doubt.code == "unsure":
            doubt = Doubt("unread", f'"{talk.typed}" was not understood.')
        is_put_off = doubt.code in PUTS_OFF or is_news or talk.has("time", "negation", "report")
        is_put_off |= part.touches_after and talk.last in ("could", "might", "would")
        for entry in touched:
            if entry.problem and entry.problem.code == "usage" and (word := talk.unknown):
                reason = entry.problem.reason.replace(A_PART_MISSING, f'"{word}" is not a name in this game.')
                entry.problem = replace(entry.problem, reason=reason)
        for entry in (*touched, *later * is_put_off):
            entry.order = None if is_put_off else entry.order
            entry.typed = text.typed(min(entry.start, part.start), max(entry.stop, part.stop))
            entry.doubt(*doubt)
            span = min(entry.start, part.start), max(entry.stop, part.stop)
            self.spans[entry.start] = None if is_put_off else span if talk.names else self.spans.get(entry.start, span)
