"""The chance of winning, in the last Game Turn (H12)."""

from math import erf, sqrt
from typing import Final

from pbem.games.warleader.bot.hard.stacks import BROKEN, Army
from pbem.games.warleader.model.state import State
from pbem.games.warleader.rules import victory

# The variance of the lead that the forecast does not account for: with no turn to come, and with the enemy's.
_DOUBT: Final = (0.3, 1.5)
# A draw is worth less than half a win.
_DRAW: Final = 0.25


class Ending:
    def __init__(self, state: State, seat: int) -> None:
        self.seat, self.is_last = seat, seat == 1
        roster = state.data.roster
        gone = [[roster[id].figures for id in state.eliminated if roster[id].seat == side] for side in (0, 1)]
        self.points_gone = [sum(map(victory.points_for, units)) for units in gone]
        self.groups_gone = [sum(figures.is_group for figures in units) for units in gone]
        self.groups = [victory.groups_lost(state, side)[1] for side in (0, 1)]
        self.is_unheld = [holder is None for holder in state.objectives.values()]

    def chance(self, ours: Army, theirs: Army, held: list[float]) -> float:
        """`held` has our chance of each objective. The lead in points is taken to be normally distributed."""
        (given, ours_vary), (won, theirs_vary) = self._points(ours, self.seat), self._points(theirs, 1 - self.seat)
        lead, variance = won - given, _DOUBT[not self.is_last] + ours_vary + theirs_vary
        for chance, is_unheld in zip(held, self.is_unheld, strict=True):
            swing = victory.PER_OBJECTIVE * (1 if is_unheld and self.is_last else 2)
            lead += victory.PER_OBJECTIVE - swing * (1 - chance)
            variance += swing * swing * chance * (1 - chance)
        we, they = self._collapse(ours, self.seat), self._collapse(theirs, 1 - self.seat)
        on_points = (1 + erf((lead - _DRAW) / sqrt(2 * variance))) / 2
        return they * (1 - we) + (we * they + (1 - we) * (1 - they)) * on_points

    def _points(self, army: Army, seat: int) -> tuple[float, float]:
        """The mean and the variance of what it gives away."""
        total, variance = float(self.points_gone[seat]), 0.0
        for stack in army.stacks:
            if points := stack.piece.points:
                broken, lost = stack.broken + stack.withdrawn, stack.lost()
                mean = broken + points * lost
                total, variance = total + mean, variance + broken + points * points * lost - mean * mean
            for rider in stack.riders:
                total += rider.points if rider.status > BROKEN else int(rider.status == BROKEN)
        return total, variance

    def _collapse(self, army: Army, seat: int) -> float:
        # The chance of each number of lost GCs.
        counts = [0.0] * self.groups_gone[seat] + [1.0]
        for stack in army.stacks:
            if stack.piece.takes:
                lost, pairs = stack.lost(), zip([*counts, 0.0], [0.0, *counts], strict=True)
                counts = [same * (1 - lost) + fewer * lost for same, fewer in pairs]
        return sum(counts[(self.groups[seat] + 1) // 2 :], 0.0) if self.groups[seat] else 0.0
