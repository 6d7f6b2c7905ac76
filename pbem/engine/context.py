"""What a step may do besides read the state: roll, ask, and take the next order."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from pbem.engine.dice import Dice, RecordedDice, Roll, Shuffle, Throw, Uncertain
from pbem.engine.orders import During, If, Queued, phase_of
from pbem.engine.records import Condition, Order, Question, Seat

StateT = TypeVar("StateT")
T = TypeVar("T")
UNMET = "Its condition was not met."


class RulesError(Exception):
    """A ruleset broke its contract with the engine."""


class Waiting(Exception):
    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = questions


class Context(Generic[StateT]):
    """One attempt at one step. Nothing it notes takes effect unless the step returns."""

    def __init__(
        self,
        state: StateT,
        dice: Dice,
        queue: Sequence[Queued],
        answered: Sequence[Seat],
        holds: Callable[[Seat, Condition], bool],
        imagined: bool,
        steps_run: int,
    ) -> None:
        self.state = state
        # In this move so far, for a ruleset that must cut off a chain of effects.
        self.steps_run = steps_run
        self._dice = dice
        self._queue = queue
        self._answered = answered
        self._holds = holds
        self._imagined = imagined
        self.rolls: list[Roll] = []
        self._explained = 0
        self.taken: list[Queued] = []
        self.skipped: list[tuple[Queued, str]] = []

    def roll(self, sides: int, count: int = 1, *, seat: Seat | None = None) -> tuple[int, ...]:
        """Throw dice for a seat. Nobody sees them unless a fact tells."""
        faces = tuple(self._dice.throw(sides) for _ in range(count))
        self.rolls.append(Throw(sides, faces, seat))
        return faces

    def explain(self, words: Callable[[], str]) -> None:
        """Say what the dice were for that this step has rolled since it last did so, in words to follow "Ada rolled 4".

        With no such dice, give a sentence on what changed a roll's result, or "". `words` is called only when somebody
        reads the history, so it costs play nothing, and nothing of it is stored.
        """
        if isinstance(self._dice, RecordedDice):
            count = sum(isinstance(roll, Throw) and bool(roll.faces) for roll in self.rolls[self._explained :])
            self._explained = len(self.rolls)
            self._dice.explain(count, words())

    def shuffled(self, items: Sequence[T], what: str = "") -> list[T]:
        """`what` names the items for the history, as in "the cards of deck 1"."""
        if len(items) < 2:
            return list(items)
        order = tuple(self._dice.shuffle(len(items)))
        self.rolls.append(Shuffle(order))
        self._explained = len(self.rolls)
        if isinstance(self._dice, RecordedDice):
            self._dice.explain(1, what)
        return [items[index] for index in order]

    def consult_hidden(self) -> None:
        """Call before reading anything that `imagine` had to make up. Checks and dry runs stop here."""
        if self._imagined:
            raise Uncertain

    def ask(self, *questions: Question) -> None:
        """Pause until every one of these seats has answered. Their orders are then there to `take`."""
        if unanswered := [question for question in questions if question.seat not in self._answered]:
            raise Waiting(unanswered)

    def take(self, seat: Seat, kind: str, phase: str | None = None, *, unqualified: bool = True) -> Order | None:
        """The seat's next order for questions of this kind, or None.

        It is one held for `phase` or, unless `unqualified` is false, for no phase.
        If the step then raises IllegalOrder, the order taken last is to blame.
        """
        for queued in self._remaining(seat, kind):
            held_for = phase_of(queued.order)
            if held_for != phase and not (held_for is None and unqualified):
                continue
            if order := self._open(queued):
                return order
        return None

    def waiting(self, seat: Seat, kind: str) -> list[Order]:
        """The seat's orders still to be taken, as sent, for rules that put them in a sequence of their own."""
        return [queued.order for queued in self._remaining(seat, kind)]

    def take_at(self, seat: Seat, kind: str, index: int) -> Order | None:
        """Take one of those that are `waiting`. None means that its `if` was not met, and it is skipped."""
        return self._open(self._remaining(seat, kind)[index])

    def _open(self, queued: Queued) -> Order | None:
        order = queued.order.order if isinstance(queued.order, During) else queued.order
        if isinstance(order, If):
            chosen = order.then if self._holds(queued.seat, order.condition) else order.otherwise
            if chosen is None:
                self.skipped.append((queued, UNMET))
                return None
            order = chosen
        self.taken.append(queued)
        return order

    def drop(self, seat: Seat, kind: str, reason: str) -> None:
        """Skip what is left of the seat's orders of this kind."""
        self.skipped += [(queued, reason) for queued in self._remaining(seat, kind)]

    def _remaining(self, seat: Seat, kind: str) -> list[Queued]:
        used = {*self.taken, *(queued for queued, _ in self.skipped)}
        return [q for q in self._queue if q.seat == seat and q.kind == kind and q not in used]
