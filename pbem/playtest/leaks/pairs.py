"""Tell, from many twins, whether something that is told gives away a hidden value or only goes with it by chance."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import Any

from pbem.playtest.leaks.paths import MISSING, Path, at
from pbem.playtest.leaks.twins import Change

MOST_PAIRS = 1000


class Pair:
    """The guess that what is told at the path `said` gives away the state's value at `kept`."""

    def __init__(self, said: Path, kept: Path) -> None:
        self.said, self.kept = said, kept
        # Either it spells the value out, or each value has a telling of its own, as a die's face has a square.
        self.is_copy = self.is_code = True
        self._seen, self._count = Counter[tuple[str, str]](), 0

    def holds(self, worlds: Sequence[tuple[Any, Any]], change: Change) -> bool:
        """`worlds` are all so far, each as what was told and the state."""
        # There are too few orders to try for a code to be told from chance.
        self.is_code &= not isinstance(change, tuple)
        for told, state in worlds[self._count :]:
            said, kept = at(told, self.said), at(state, self.kept)
            if said is MISSING or kept is MISSING:
                continue
            said, kept = str(said), str(kept)
            if (said, kept) not in self._seen:
                self.is_copy = self.is_copy and _mentions(said, kept)
                self.is_code = self.is_code and all(said != s and kept != k for s, k in self._seen)
            self._seen[said, kept] += 1
        self._count = len(worlds)
        return self.is_copy or self.is_code

    @property
    def values(self) -> set[str]:
        return {kept for _, kept in self._seen}

    @property
    def is_proved(self) -> bool:
        values = self.values
        if self.is_copy:
            # Words that list every value give none away.
            telling = sum(_mentions(said, value) for said, _ in self._seen for value in values)
            if len(values) > 1 and telling <= len(self._seen) * (len(values) + 1) / 2:
                return len(values) > 2 or sorted(self._seen.values())[-2] > 8
        # The commonest pair would recur even if the two had nothing to do with each other.
        return self.is_code and sum(count - 1 for count in sorted(self._seen.values())[:-1]) >= 16


def guesses(world: tuple[Any, Any], told: Sequence[Path], hidden: Sequence[Path]) -> list[Pair]:
    """Every pairing or, where a large fact meets a large state, the equal values and then the first of the rest."""
    routes, state = world
    holding = defaultdict[str, list[Path]](list)
    for kept in hidden:
        holding[str(at(state, kept))].append(kept)
    equal = ((said, kept) for said in told for kept in holding[str(at(routes, said))])
    rest = ((said, kept) for kept in hidden for said in told)
    return [Pair(*paths) for paths in dict.fromkeys([*islice(equal, MOST_PAIRS), *islice(rest, MOST_PAIRS)])]


def _mentions(words: str, value: str) -> bool:
    if words == value or not value or value.lower() not in words.lower():
        return words == value
    return bool(re.search(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", words, re.I))
