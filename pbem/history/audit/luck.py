"""Each seat's dice against expectation."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from pbem.engine.dice import Throw
from pbem.engine.records import Seat
from pbem.engine.render.report import Items, Paragraph, Section

# With fewer dice the normal curve is no guide.
_ENOUGH = 10
_SIZES_SHOWN = 6


class Luck:
    def __init__(self) -> None:
        self._counts: defaultdict[Seat | None, Counter[int]] = defaultdict(Counter)
        self._sums: defaultdict[Seat | None, Counter[int]] = defaultdict(Counter)

    def add(self, throw: Throw) -> None:
        if throw.sides > 1 and throw.faces:
            self._counts[throw.seat][throw.sides] += len(throw.faces)
            self._sums[throw.seat][throw.sides] += sum(throw.faces)

    def deviation(self, seat: Seat | None) -> float:
        """In standard deviations above the average, with each die counting the same whatever its size."""
        counts, sums = self._counts[seat], self._sums[seat]
        above = sum((sums[s] - n * (s + 1) / 2) / math.sqrt((s * s - 1) / 12) for s, n in counts.items())
        return above / math.sqrt(counts.total())

    def section(self, names: Sequence[str]) -> Section:
        lines = [self._line(name, seat) for seat, name in enumerate(names)]
        lines += [self._line("Nobody's", None)] if self._counts[None] else []
        return Section(
            "Dice against expectation", [Items(lines), Paragraph("Undone and secret rolls are counted too.")]
        )

    def _line(self, name: str, seat: Seat | None) -> str:
        counts, sums = self._counts[seat], self._sums[seat]
        if not counts:
            return f"{name}: no dice."
        sizes = [
            f"{count} d{sides} averaged {sums[sides] / count:.2f} ({(sides + 1) / 2:g} expected)"
            for sides, count in counts.most_common(_SIZES_SHOWN)
        ]
        line = f"{name}: {'; '.join(sizes)}{'; and others' * (len(counts) > _SIZES_SHOWN)}."
        if counts.total() < _ENOUGH:
            return line
        deviation = self.deviation(seat)
        chance = math.erfc(abs(deviation) / math.sqrt(2))
        share = f"{chance:.0%}" if chance >= 0.01 else "under 1%"
        return f"{line} In all {deviation:+.1f} standard deviations; fair dice stray that far in {share} of games."
