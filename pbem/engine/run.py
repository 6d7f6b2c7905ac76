"""Decide a move: run a step, fold its facts, and repeat until someone must be asked.

The same loop runs real games and imagined ones, so legality is written once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from msgspec.structs import replace

from pbem.engine.context import Context, RulesError, Waiting
from pbem.engine.dice import Dice, Roll
from pbem.engine.orders import End, IllegalOrder, Line, Problem, Queued, Resign
from pbem.engine.pending import Outcome, Pending, Prompt, Result, result_of
from pbem.engine.records import Condition, Ending, Fact, Out, Question, Seat, Setup, Told, seat_letter, working_copy
from pbem.engine.rules import Rules, RulesT
from pbem.engine.steps import Consequences, Step

# Far beyond any real move; a ruleset that gets here is going round in circles.
MAX_STEPS = 1_000_000


@dataclass(frozen=True)
class Play(Generic[RulesT]):
    """A game between moves. Nothing may change its state: a move works on a copy."""

    ruleset: RulesT
    setup: Setup
    state: Any
    pending: Pending


@dataclass(frozen=True)
class Decision:
    play: Play
    facts: tuple[Told, ...]
    rolls: tuple[Roll, ...]
    results: tuple[Result, ...]


def begin(ruleset: Rules[Any, Any], setup: Setup, dice: Dice, position: int, first: Step | None = None) -> Decision:
    """Run a new game up to its first question."""
    run = Run(Play(ruleset, setup, ruleset.initial(setup), Pending((first or ruleset.opening(),))), dice, position)
    run.proceed()
    return run.decision()


def decide(play: Play, seat: Seat, lines: Sequence[Line], dice: Dice, position: int) -> Decision:
    """Carry out a submission that has passed its check."""
    run = Run(replace_state(play, working_copy(play.state)), dice, position)
    run.submit(seat, lines)
    return run.decision()


def replace_state(play: Play, state: Any) -> Play:
    return Play(play.ruleset, play.setup, state, play.pending)


class Run:
    """Works on the state it is given. With `imagined_by`, illegal orders become problems instead of being skipped."""

    def __init__(self, play: Play, dice: Dice, position: int, imagined_by: Seat | None = None) -> None:
        self.ruleset: Rules[Any, Any] = play.ruleset
        self.setup, self.state = play.setup, play.state
        self.dice, self.position, self.imagined_by = dice, position, imagined_by
        self.steps = list(play.pending.steps)
        self.queue = list(play.pending.queue)
        self.prompts = list(play.pending.prompts)
        self.answered = list(play.pending.answered)
        self.out = list(play.pending.out)
        self.ending = play.pending.ending
        self.facts: list[Told] = []
        self.rolls: list[Roll] = []
        self.results: list[Result] = []
        self.problems: list[Problem] = []
        # How deep the step that asked the open prompts lies; interruptions run above it.
        self._asker = len(self.steps)
        self._shortened: dict[tuple[int, int], str] = {}

    def submit(self, seat: Seat, lines: Sequence[Line]) -> None:
        prompt = next((p for p in self.prompts if p.question.seat == seat), None)
        kind = prompt.question.kind if prompt else ""
        sent = [Queued(seat, kind, self.position, i, line.line, line.text, line.order) for i, line in enumerate(lines)]
        self.queue += sent
        answers = any(not queued.order.anytime for queued in sent)
        if prompt and answers:
            self.prompts.remove(prompt)
            self.answered.append(seat)
        for queued in sent:
            if queued.order.anytime and not (answers and queued.order.keeps_place) and queued in self.queue:
                self._interrupt(queued)
        self.proceed()

    def intervene(self, act: Callable[[Context[Any]], Consequences]) -> None:
        """Change the game from outside, as a ruling does. `proceed` must follow, to ask the open questions again."""
        floor, context = len(self.steps), self._context(0)
        consequences = act(context)
        self.rolls += context.rolls
        self._apply(consequences)
        self.proceed(floor)

    def retract(self, seat: Seat) -> None:
        """Take back a sealed answer, so that `proceed` asks for it again."""
        self._skip([(queued, "You took it back.") for queued in self.queue if queued.seat == seat])
        self.answered.remove(seat)

    def unseat(self, seat: Seat) -> None:
        """Drop all that a seat's last player left behind, so that the next one is asked afresh."""
        self.queue = [queued for queued in self.queue if queued.seat != seat]
        self.answered = [other for other in self.answered if other != seat]
        self.prompts = [prompt for prompt in self.prompts if prompt.question.seat != seat]
        self.intervene(lambda context: self.ruleset.forget(context.state, seat))

    def proceed(self, floor: int = 0) -> None:
        for count in range(MAX_STEPS):
            if self.ending or (floor and len(self.steps) <= floor):
                return
            if not self.steps:
                raise RulesError("the rules ran out of steps without ending the game")
            context = self._context(count)
            try:
                consequences = self.steps[-1].run(context)
            except Waiting as waiting:
                if context.rolls or floor:
                    raise RulesError(f"{self.steps[-1]} asked after rolling, or during an interruption") from None
                self._skip(context.skipped)
                if not self._answer_for_others(waiting.questions):
                    self.prompts = [self._prompt(question) for question in waiting.questions]
                    return
            except IllegalOrder as error:
                if context.rolls or not context.taken:
                    raise RulesError(f"{self.steps[-1]} refused after rolling, or with no order taken") from error
                self._skip(context.skipped)
                self._reject(context.taken[-1], error)
            else:
                self._complete(context, consequences)
        raise RulesError(f"one move ran more than {MAX_STEPS} steps")

    def decision(self) -> Decision:
        waiting = [result_of(queued, "waiting") for queued in self.queue if queued.move == self.position]
        pending = Pending(
            tuple(self.steps),
            tuple(self.queue),
            tuple(self.prompts),
            tuple(self.answered),
            tuple(self.out),
            self.ending,
        )
        return Decision(
            Play(self.ruleset, self.setup, self.state, pending),
            tuple(self.facts),
            tuple(self.rolls),
            tuple(sorted([*self.results, *waiting], key=lambda result: (result.move, result.index))),
        )

    @property
    def _is_imagined(self) -> bool:
        return self.imagined_by is not None

    def _context(self, steps_run: int) -> Context[Any]:
        return Context(self.state, self.dice, self.queue, self.answered, self._holds, self._is_imagined, steps_run)

    def _holds(self, seat: Seat, condition: Condition) -> bool:
        # Judged on what the seat can see, so that an `if` cannot probe for secrets.
        seen = self.ruleset.imagine(self.setup, self.ruleset.view(self.state, seat))
        return self.ruleset.holds(seen, seat, condition)

    def _interrupt(self, queued: Queued) -> None:
        floor = len(self.steps)
        try:
            consequences = self.ruleset.interrupt(self.state, queued.seat, queued.order)
        except IllegalOrder as error:
            self._reject(queued, error)
            return
        self._settle(queued, "done")
        self._apply(self._resignation(queued) if consequences is None else consequences)
        self.proceed(floor)

    def _resignation(self, queued: Queued) -> Consequences:
        """It ends the game, since only the rules could know how to play on without a seat."""
        if not isinstance(queued.order, Resign):
            raise RulesError(f'"{queued.order}" may be sent at any time, so `interrupt` must carry it out')
        others = tuple(seat for seat in self.setup.seats if seat != queued.seat and seat not in self.out)
        return [Out(queued.seat), Ending(others, f"{self.setup.names[queued.seat]} resigned.")]

    def _complete(self, context: Context[Any], consequences: Consequences) -> None:
        if len(self.steps) == self._asker:
            self.prompts, self.answered, self._asker = [], [], 0
        self.steps.pop()
        self.rolls += context.rolls
        for queued in context.taken:
            self._settle(queued, "done", self._shortened.get((queued.move, queued.index), ""))
        self._skip(context.skipped)
        self._apply(consequences)

    def _apply(self, consequences: Consequences) -> None:
        """Facts count at once; then the steps run, in the order given."""
        self.steps += reversed([item for item in consequences if isinstance(item, Step)])
        for item in consequences:
            if isinstance(item, Fact | Told):
                told = item if isinstance(item, Told) else Told(item)
                self.ruleset.evolve(self.state, told.fact)
                self.facts.append(told)
            elif isinstance(item, Out):
                self.out.append(item.seat)
                self._skip([(q, "You were out of the game by then.") for q in self.queue if q.seat == item.seat])
            elif isinstance(item, Ending):
                self.ending, self.steps, self.prompts, self.answered = item, [], [], []
                self._skip([(queued, "The game was over by then.") for queued in self.queue])

    def _reject(self, queued: Queued, error: IllegalOrder) -> None:
        key = queued.move, queued.index
        if self._is_imagined and queued.move == self.position:
            self.problems.append(error.problem(queued.line, queued.text))
            self.queue.remove(queued)
        elif error.instead and not error.halt and key not in self._shortened:
            self._shortened[key] = f'{error.reason} It was cut short to "{error.instead}".'
            self.queue[self.queue.index(queued)] = replace(queued, order=error.instead)
        else:
            self._settle(queued, "skipped", error.reason)
            if error.halt:
                rest = [q for q in self.queue if (q.seat, q.kind) == (queued.seat, queued.kind)]
                self._skip([(q, "Not run, so that you can think again.") for q in rest])

    def _settle(self, queued: Queued, outcome: Outcome, note: str = "") -> None:
        self.queue.remove(queued)
        self.results.append(result_of(queued, outcome, note))

    def _skip(self, skipped: Sequence[tuple[Queued, str]]) -> None:
        for queued, reason in skipped:
            self._settle(queued, "skipped", reason)

    def _prompt(self, question: Question) -> Prompt:
        """A question that is still open keeps its id, so that replies to it stay good."""
        self._asker = len(self.steps)
        still_open = (prompt for prompt in self.prompts if prompt.question == question)
        return next(still_open, Prompt(f"{self.position}{seat_letter(question.seat)}", question))

    def _answer_for_others(self, questions: Sequence[Question]) -> bool:
        """In an imagined game the others do nothing, for as long as that lets our own orders go on."""
        if not self._is_imagined or any(question.seat == self.imagined_by for question in questions):
            return False
        unfinished = any(queued.seat == self.imagined_by for queued in self.queue)
        if not unfinished and any(question.pace == "turn" for question in questions):
            return False
        self._asker = len(self.steps)
        for question in questions:
            self.answered.append(question.seat)
            self.queue.append(Queued(question.seat, question.kind, 0, 0, 0, "end", End()))
        return True
