"""What one seat has in front of it.

Checks, dry runs, reports and bots all start from a Desk and never see the real
state. They run the real rules on a game imagined from the view, so they cannot leak.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from pbem.engine.dice import Dice, LowestDice, MiddlingDice, NoDice, Uncertain
from pbem.engine.orders import IllegalOrder, Line, Problem, Refused, plain_orders
from pbem.engine.pending import Pending, Result
from pbem.engine.records import Fact, Order, Question, Seat, Setup, working_copy
from pbem.engine.render.report import Block, Example
from pbem.engine.rules import RulesT
from pbem.engine.run import Play, Run, replace_state

ViewT = TypeVar("ViewT")

# The position that imagined orders carry; no real move has it.
IMAGINED = 999_999_999


@dataclass(frozen=True)
class DryRun:
    """As much of a submission as can be foreseen. Lines beyond chance or a secret are `waiting`."""

    results: tuple[Result, ...]
    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Preview:
    """The imagined game as a draft of `orders` would leave it, and the `facts` that the seat would learn on the way.

    It is not `certain` if it has had to assume how dice fall, or has stopped short at a secret.
    """

    orders: Sequence[Order]
    state: Any
    facts: Sequence[Fact] = ()
    certain: bool = True


@dataclass(frozen=True)
class Desk(Generic[ViewT, RulesT]):
    ruleset: RulesT
    setup: Setup
    seat: Seat | None
    view: ViewT
    pending: Pending

    @classmethod
    def of(cls, play: Play, seat: Seat | None) -> "Desk[Any]":
        """The desk of one seat, or of the public when `seat` is None."""
        whole = play.pending
        pending = Pending(
            steps=whole.steps,
            queue=tuple(queued for queued in whole.queue if queued.seat == seat),
            prompts=tuple(prompt for prompt in whole.prompts if prompt.question.seat == seat),
            answered=tuple(other for other in whole.answered if other == seat),
            out=whole.out,
            ending=whole.ending,
        )
        return cls(play.ruleset, play.setup, seat, play.ruleset.view(play.state, seat), pending)

    @property
    def question(self) -> Question | None:
        return self.pending.prompts[0].question if self.pending.prompts else None

    def imagine(self) -> Any:
        return self.ruleset.imagine(self.setup, self.view)

    def check(self, lines: Sequence[Line]) -> DryRun:
        """Foresee a submission, or raise Refused naming every line that is plainly wrong."""
        assert self.seat is not None
        if not self.question and (idle := [line for line in lines if not line.order.anytime]):
            reason = "Nothing is being asked of you just now."
            raise Refused([Problem(line.line, line.text, "no_prompt", reason) for line in idle])
        run = self._run(NoDice())
        with suppress(Uncertain):
            run.submit(self.seat, lines)
        problems, unrun = run.problems, {queued.index: queued for queued in run.queue if queued.move == IMAGINED}
        start = self.imagine() if unrun else None
        for queued in unrun.values():
            try:
                earlier = [order for line in lines[: queued.index] for order in plain_orders(line.order)]
                for order in plain_orders(queued.order):
                    self.ruleset.check_names(start, self.seat, order, earlier)
            except IllegalOrder as error:
                problems.append(error.problem(queued.line, queued.text))
        if unrun:
            faults = self.ruleset.foresee(start, self.seat, [line.order for line in lines])
            problems += [error.problem(unrun[i].line, unrun[i].text) for i, error in faults.items() if i in unrun]
        if problems:
            raise Refused(problems)
        decision = run.decision()
        return DryRun(
            tuple(result for result in decision.results if result.move == IMAGINED),
            tuple(told.fact for told in decision.facts if told.reaches(self.seat)),
        )

    def allows(self, *orders: Order) -> bool:
        try:
            self.check(as_lines(orders))
        except Refused:
            return False
        return True

    def examples(self, candidates: Iterable[Order], note: str = "", most: int = 1) -> list[Block]:
        """The first of these orders that the rules allow, for a report to suggest."""
        return [Example(str(order), note) for order in islice(filter(self.allows, candidates), most)]

    def preview(self, orders: Sequence[Order]) -> Preview:
        """Every die shows 1, so that a move which fits the preview fits whatever is rolled."""
        run, is_lost = self._run(dice := LowestDice()), False
        try:
            if orders and self.seat is not None:
                run.submit(self.seat, as_lines(orders))
        except Uncertain:
            is_lost = True
        facts = [told.fact for told in run.facts if told.reaches(self.seat)]
        return Preview(orders, run.state, facts, not (is_lost or dice.touched))

    def rehearse(self) -> "Rehearsal":
        return Rehearsal(self._run(MiddlingDice()), self.question)

    def _run(self, dice: Dice) -> Run:
        return Run(Play(self.ruleset, self.setup, self.imagine(), self.pending), dice, IMAGINED, self.seat)


class Rehearsal:
    """Plans a turn one order at a time, on an imagined game with middling dice."""

    def __init__(self, run: Run, question: Question | None) -> None:
        self._run, self._question = run, question
        # Whether it has come to something hidden, beyond which it can tell nothing.
        self.lost = False
        self.orders: list[Order] = []

    @property
    def state(self) -> Any:
        return self._run.state

    @property
    def goes_on(self) -> bool:
        """Whether the question it began with is open again, for another order."""
        return not self.lost and any(prompt.question == self._question for prompt in self._run.prompts)

    def fork(self) -> "Rehearsal":
        """A copy, to try something on."""
        run = self._run
        play = replace_state(run.decision().play, working_copy(run.state))
        fork = Rehearsal(Run(play, run.dice, IMAGINED, run.imagined_by), self._question)
        fork.lost, fork.orders = self.lost, list(self.orders)
        return fork

    def attempt(self, order: Order) -> bool:
        """Play the order and add it to `orders` if the rules allow it."""
        run = self._run
        if not self.goes_on or run.imagined_by is None:
            return False
        run.problems, run.facts, run.results, run.dice = [], [], [], MiddlingDice()
        try:
            run.submit(run.imagined_by, as_lines([order]))
        except Uncertain:
            self.lost = True
        if not run.problems:
            self.orders.append(order)
        return not run.problems


def as_lines(orders: Sequence[Order]) -> list[Line]:
    return [Line(number, str(order), order) for number, order in enumerate(orders, 1)]
