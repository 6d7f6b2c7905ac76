"""Change one order in the order box, and leave all else as it was typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from pbem.engine.orders import End
from pbem.engine.parsing.reading import Entry, Reading
from pbem.engine.records import Seat
from pbem.history.game import Game
from pbem.service.play.asking import offer_making, offer_replies
from pbem.service.play.asking.offers import Offer
from pbem.service.play.reading import read_text


@dataclass(frozen=True)
class OrderText:
    game: Game
    seat: Seat
    text: str

    @cached_property
    def reading(self) -> Reading:
        # With an empty offer, a "no" or a "drop 3" is set aside as the answer that it is.
        return read_text(self.game, self.seat, self.text.splitlines(), chat=False, offer=Offer("", None, "http", 0))[0]

    def adding(self, order: str) -> str:
        """Nothing is read after the word that ends a turn, so the order goes above that."""
        entries = self.reading.entries
        ending = next((index for index, entry in enumerate(entries) if entry.order == End()), None)
        if ending is not None:
            return self.replacing(ending, f"{order}\n{entries[ending].typed}")
        return f"{self.text.rstrip()}\n{order}\n".lstrip("\n")

    def mending(self, line: int, suggestion: str) -> str:
        """With a suggestion in place of the order on that line for which it was made."""
        entries = self.reading.entries
        if self.game.status == "playing":
            entries = offer_making.checked(self.game, self.game.desk(self.seat), entries, ())
        for index, entry in enumerate(entries):
            if entry.problem and (entry.line, entry.problem.suggestion) == (line, suggestion):
                return self.replacing(index, suggestion)
        lines = self.text.splitlines(keepends=True)
        for doubt in self.reading.doubts:
            if (doubt.line, doubt.suggestion) == (line, suggestion) and doubt.text and doubt.text in lines[line - 1]:
                return "".join([*lines[: line - 1], lines[line - 1].replace(doubt.text, suggestion, 1), *lines[line:]])
        if not entries and offer_replies.may_answer(lines):
            return f"{self.text.rstrip()}\n{line}: {suggestion}\n"
        # The service's own words are found wanting only as they are run.
        words = [index for index, entry in enumerate(entries) if entry.line == line and entry.command]
        alike = [index for index in words if entries[index].typed.split()[:1] == suggestion.split()[:1]] or words
        return self.replacing(alike[0], suggestion) if len(alike) == 1 else self.adding(suggestion)

    def replacing(self, index: int, order: str) -> str:
        """With `order` in place of that entry of the reading. An empty one removes it.

        In "move the Archer to c3, then attack the Scout" the second order leans on the first. So if the others would
        no longer be read as they were, they are written out in full.
        """
        entries = self.reading.entries
        line = [place for place, entry in enumerate(entries) if entry.line == entries[index].line]
        clause = [place for place in line if entries[place].start == entries[index].start]
        tries = [(clause, False)] * bool(order and "\n" not in order) + [(line, False), (line, True)]
        for places, is_whole_line in tries:
            text = self._rewritten(places, index, order, is_whole_line)
            now = OrderText(self.game, self.seat, text).reading.entries
            stop = len(now) - len(entries[index + 1 :])
            others = [*map(_meaning, now[:index] + now[stop:])] == [
                *map(_meaning, entries[:index] + entries[index + 1 :])
            ]
            if others and bool(now[index:stop]) == bool(order) and not any(new.problem for new in now[index:stop]):
                return text
        is_alone = line == clause == [index] and entries[index].problem
        return self._rewritten(line if is_alone else range(line[0], len(entries)), index, order, False)

    def _rewritten(self, places: Sequence[int], index: int, order: str, is_whole_line: bool) -> str:
        entries, spans = self.reading.entries, self._spans
        written = [order if place == index else _in_full(entries[place]) for place in places]
        above, below = self.text[: spans[places[0]][0]], self.text[spans[places[-1]][1] :]
        if is_whole_line:
            above, below = above[: above.rfind("\n") + 1], re.sub(r"\A.*?(?= //|\n|\Z)", "", below)
        if middle := "\n".join(filter(None, written)):
            return above + middle + below
        head, (tail, _, rest) = above.rpartition("\n")[2], below.partition("\n")
        # A bullet or a full stop goes with its order, but a comment stays.
        return above + below if any(map(str.isalpha, head + tail)) else above.removesuffix(head) + rest

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        """Where each entry stands in the text. Those of one clause share a span."""
        lines, entries = self.text.splitlines(keepends=True), self.reading.entries
        starts = [0, *accumulate(map(len, lines))]
        spans: list[tuple[int, int]] = []
        for earlier, entry in zip([None, *entries], entries, strict=False):
            if earlier and (earlier.line, earlier.start) == (entry.line, entry.start):
                spans.append(spans[-1])
                continue
            first, last = starts[entry.line - 1], starts[entry.line - 1] + len(lines[entry.line - 1].rstrip())
            words = re.compile(r"\W*".join(map(re.escape, entry.typed.split())) + r"\?*")
            found = words.search(self.text, max(first, spans[-1][1] if spans else 0))
            spans.append(found.span() if found and found.start() < last else (first, last))
        return spans


def _meaning(entry: Entry) -> object:
    return entry.order if entry.order and not entry.problem else entry.typed


def _in_full(entry: Entry) -> str:
    """One that is in doubt stays as typed, or its doubt would be settled by a guess."""
    return entry.understood if entry.order and not entry.problem else entry.typed
