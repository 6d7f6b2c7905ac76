"""The hard bot's search: try each of a few plans in many guessed games, and keep the one that fares best.

It starts from a desk, so it knows only what the seat does. Its dice come from the view, and its budget is counted in
work and not in seconds, so the same desk always gets the same answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, log2, sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any, Protocol

import msgspec

from pbem.engine.context import Context
from pbem.engine.desk import IMAGINED, Desk, as_lines
from pbem.engine.dice import QuickDice
from pbem.engine.records import Order, Seat
from pbem.engine.run import Play, Run

# With fewer trials than this, chance would choose the plan.
_FEWEST_TRIALS = 3
# Each costs a unit of work, and another for every so many bytes of the view, since a larger game is slower to play.
# An answer is to imagine a game, or to answer from it.
_BYTES_A_STEP, _BYTES_AN_ANSWER = 500, 40


@dataclass(frozen=True)
class Effort:
    """How hard the search tries. A unit of `work` is one step of a small game. The default takes about a second.

    A plan is tried in at most `trials` games. In each, `bot` finishes the turn and plays `lookahead` more, of any seat.
    Another plan must beat the first by `margin` standard errors.
    """

    work: int = 48_000
    trials: int = 300
    lookahead: int = 100
    margin: float = 1


class Searchable(Protocol):
    """The hooks of Ruleset that the search calls."""

    def bot(self, desk: Desk[Any]) -> Sequence[Order]: ...

    def guess(self, desk: Desk[Any], random: Random, /) -> Any | None: ...

    def worth(self, state: Any, seat: Seat, /) -> float: ...


def best_plan(desk: Desk[Any], plans: Sequence[Sequence[Order]], effort: Effort, random: Random) -> Sequence[Order]:
    """The first of these legal answers, unless another does clearly better.

    All are tried in the same guessed games. The worse half of the others is dropped each round, to spare their trials.
    """
    search, scores = _Search(desk, effort), [list[float]() for _ in plans]
    rivals = list(range(1, len(plans)))
    rounds = ceil(log2(len(plans)))
    try:
        for number in range(1, rounds + 1):
            while len(scores[0]) < effort.trials * number / rounds and search.work < effort.work * number / rounds:
                seed = random.getrandbits(64)
                results = {index: search.trial(plans[index], seed) for index in (0, *rivals)}
                for index, result in results.items():
                    scores[index].append(result)
            rivals = sorted(rivals, key=lambda index: -sum(scores[index]))[: ceil(len(rivals) / 2)]
    except _Exhausted:
        pass
    if not rivals or len(scores[0]) < _FEWEST_TRIALS:
        return plans[0]
    best = max(rivals, key=lambda index: sum(scores[index]))
    gains = [its - first for its, first in zip(scores[best], scores[0], strict=True)]
    return plans[best] if fmean(gains) > effort.margin * stdev(gains) / sqrt(len(gains)) else plans[0]


class _Exhausted(Exception):
    """The search can go no further."""


class _Search:
    def __init__(self, desk: Desk[Any], effort: Effort) -> None:
        assert desk.seat is not None
        self.desk, self.seat, self.effort, self.work = desk, desk.seat, effort, 0
        self.rules: Searchable = desk.ruleset
        size = len(msgspec.json.encode(desk.view))
        self.step_cost, self.view_cost = 1 + size // _BYTES_A_STEP, 1 + size // _BYTES_AN_ANSWER

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.effort.work * 5 // 4:
            raise _Exhausted

    def trial(self, plan: Sequence[Order], seed: int) -> float:
        """From 0 for a lost game to 1 for a won one."""
        desk, random = self.desk, Random(seed)
        self.spend(self.view_cost)
        guessed = self.rules.guess(desk, random)
        state = desk.imagine() if guessed is None else guessed
        run = _Trial(Play(desk.ruleset, desk.setup, state, desk.pending), QuickDice(random), self)
        try:
            if guessed is None:
                run.intervene(desk.ruleset.reshuffle)
            return self._played_on(run, plan)
        except Exception as error:
            # The rules never promised to work on the blanks that `imagine` leaves.
            if guessed is None and run.has_met_secret:
                raise _Exhausted from error
            raise

    def _played_on(self, run: "_Trial", plan: Sequence[Order]) -> float:
        play = run.answer(self.seat, plan)
        mover, passes = self.seat, 0
        while run.prompts and self.seat not in run.out:
            seat, pace = run.prompts[0].question.seat, run.prompts[0].question.pace
            if pace == "turn" and seat != mover:
                mover, passes = seat, passes + 1
            if passes > self.effort.lookahead:
                break
            self.spend(self.view_cost)
            play = run.answer(seat, self.rules.bot(_MeteredDesk(**vars(Desk.of(play, seat)), search=self)))
        if run.ending:
            winners = run.ending.winners or tuple(run.setup.seats)
            return (self.seat in winners) / len(winners)
        return 0 if self.seat in run.out else self.rules.worth(run.state, self.seat)


@dataclass(frozen=True)
class _MeteredDesk(Desk[Any]):
    """Every check and preview that a bot makes begins by imagining the game."""

    search: _Search

    def imagine(self) -> Any:
        self.search.spend(self.search.view_cost)
        return super().imagine()


class _Trial(Run):
    """A guessed game, which runs as a real one does."""

    def __init__(self, play: Play, dice: QuickDice, search: _Search) -> None:
        super().__init__(play, dice, IMAGINED // 2)
        self.search, self.has_met_secret = search, False

    def answer(self, seat: Seat, orders: Sequence[Order]) -> Play:
        self.position += 1
        self.facts, self.rolls, self.results = [], [], []
        self.submit(seat, as_lines(orders))
        return self.decision().play

    def _context(self, steps_run: int) -> Context[Any]:
        self.search.spend(self.search.step_cost)
        return _TrialContext(self, steps_run)


class _TrialContext(Context[Any]):
    def __init__(self, run: _Trial, steps_run: int) -> None:
        super().__init__(run.state, run.dice, run.queue, run.answered, run._holds, False, steps_run)
        self._run = run

    def consult_hidden(self) -> None:
        self._run.has_met_secret = True
