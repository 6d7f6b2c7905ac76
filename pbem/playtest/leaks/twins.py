"""Run a move, or one step of it, again in a twin: the same game but for something that a reader does not know.

A twin has other secrets (the ruleset's `scramble`), other dice, or another order from another seat. Single steps are
run because in a large game the twin of a whole move soon goes its own way, and then nothing can be compared.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import Any, Literal, TypeAlias, TypeVar

from msgspec import Struct, structs

from pbem.engine.context import Context
from pbem.engine.desk import Desk
from pbem.engine.dice import Dice
from pbem.engine.orders import End, Line, Queued
from pbem.engine.pending import Pending
from pbem.engine.records import Order, Seat, working_copy
from pbem.engine.run import Decision, Play, Run, replace_state
from pbem.engine.steps import Consequences

T = TypeVar("T")
# The last is one order, by its seat, move and index.
Change: TypeAlias = Literal["secrets", "dice"] | tuple[Seat, int, int]


@dataclass(frozen=True)
class Action:
    """Something to run from `play`: a seat's `lines`, an `act` from outside, or else the pending steps.

    With `alone` it stops after one step, or after the `interrupt` if there is one.
    """

    play: Play
    dice: Dice
    position: int
    seat: Seat | None = None
    lines: Sequence[Line] = ()
    act: Callable[[Context[Any]], Consequences] | None = None
    alone: bool = False
    interrupt: Queued | None = None

    def run(self) -> Decision:
        return _Run(self).carried_out()

    def traced(self) -> tuple[Decision, Iterator[tuple["Action", Decision]]]:
        """What it comes to, and each of its steps with what that came to. A step is good only until the next."""
        run = _Run(self)
        run.marks = []
        return run.carried_out(), run.steps_taken()

    def with_orders(self, change: Callable[[Queued], Order]) -> "Action":
        def changed(queued: Queued) -> Queued:
            return structs.replace(queued, order=change(queued))

        pending = structs.replace(self.play.pending, queue=tuple(map(changed, self.play.pending.queue)))
        sent = (Queued(self.seat or 0, "", self.position, i, n.line, n.text, n.order) for i, n in enumerate(self.lines))
        return replace(
            self,
            play=replace(self.play, pending=pending),
            lines=[Line(queued.line, queued.text, change(queued)) for queued in sent],
            interrupt=self.interrupt and changed(self.interrupt),
        )

    def without_orders_of(self, seats: Sequence[Seat | None]) -> "Action":
        return self.with_orders(lambda queued: End() if queued.seat in seats else queued.order)


class _Stop(Exception):
    pass


@dataclass(frozen=True)
class _Mark:
    """Where a run stood as a step began."""

    pending: Pending
    dice: Dice
    interrupt: Queued | None
    facts: int
    results: int
    rolls: int


class _Run(Run):
    def __init__(self, action: Action) -> None:
        play = replace_state(action.play, working_copy(action.play.state))
        super().__init__(play, copy(action.dice), action.position)
        self.action, self.begun = action, bool(action.interrupt)
        self.marks: list[_Mark] | None = None

    def carried_out(self) -> Decision:
        action = self.action
        with suppress(_Stop):
            if action.interrupt:
                self._interrupt(action.interrupt)
            elif action.seat is not None:
                self.submit(action.seat, action.lines)
            else:
                if action.act:
                    self.intervene(action.act)
                self.proceed()
        self._mark()
        return self.decision()

    def steps_taken(self) -> Iterator[tuple[Action, Decision]]:
        """The decisions lack a state, which would cost a copy for each."""
        marks, state = self.marks or [], working_copy(self.action.play.state)
        for number, (mark, end) in enumerate(pairwise(marks)):
            play, facts = Play(self.ruleset, self.setup, state, mark.pending), self.facts[mark.facts : end.facts]
            act = None if number else self.action.act
            rolls, results = self.rolls[mark.rolls : end.rolls], self.results[mark.results : end.results]
            yield (
                Action(play, mark.dice, self.position, act=act, alone=True, interrupt=mark.interrupt),
                Decision(Play(self.ruleset, self.setup, None, end.pending), (*facts,), (*rolls,), (*results,)),
            )
            for told in facts:
                self.ruleset.evolve(state, told.fact)

    def _mark(self, interrupt: Queued | None = None) -> None:
        if self.marks is not None:
            waiting = (*self.steps,), (*self.queue,), (*self.prompts,), (*self.answered,), (*self.out,)
            counts = len(self.facts), len(self.results), len(self.rolls)
            self.marks.append(_Mark(Pending(*waiting, self.ending), copy(self.dice), interrupt, *counts))

    def _context(self, steps_run: int) -> Context[Any]:
        if self.action.alone and self.begun:
            raise _Stop
        self.begun = True
        self._mark()
        return super()._context(steps_run)

    def _interrupt(self, queued: Queued) -> None:
        self._mark(queued)
        super()._interrupt(queued)


@dataclass
class OtherDice:
    """Only a `share` of them fall otherwise, so that a secret roll can change while a public one stays."""

    dice: Dice
    random: Random
    share: float = 1

    def __copy__(self) -> "OtherDice":
        return replace(self, dice=copy(self.dice))

    def throw(self, sides: int) -> int:
        face = self.dice.throw(sides)
        return self.random.randint(1, sides) if self.random.random() < self.share else face

    def shuffle(self, size: int) -> Sequence[int]:
        order = self.dice.shuffle(size)
        return self.random.sample(order, size) if self.random.random() < self.share else order


def playing(play: Play) -> list[Seat]:
    return [seat for seat in play.setup.seats if seat not in play.pending.out]


def _nudged(value: T, random: Random) -> T:
    """With one of its numbers or flags changed, if it has any."""
    new: Any = value
    if isinstance(value, bool):
        new = not value
    elif isinstance(value, int):
        new = value + random.randint(1, 3)
    elif isinstance(value, Struct):
        fields = [(name, getattr(value, name)) for name in value.__struct_fields__]
        if changed := [{name: other} for name, old in fields if (other := _nudged(old, random)) != old]:
            new = structs.replace(value, **random.choice(changed))
    result: T = new
    return result


class Twins:
    def __init__(self, random: Random) -> None:
        self.random = random
        # Orders that each seat might have sent, by class.
        self._orders = defaultdict[tuple[Seat, type], list[Order]](list)
        self._desks: dict[Seat, Desk[Any]] = {}

    def note(self, desk: Desk[Any], orders: Sequence[Order]) -> None:
        assert desk.seat is not None
        if desk.question:
            self._desks[desk.seat] = desk
        for order in orders:
            if order not in (known := self._orders[desk.seat, type(order)]):
                known.append(order)

    def scrambled(self, play: Play, reader: Seat | None) -> Play:
        """What is hidden from any seat is hidden from the public, whom `scramble` does not know."""
        state, seats = working_copy(play.state), playing(play)
        for seat in [reader] if reader is not None else self.random.choices(seats, k=2):
            play.ruleset.scramble(state, seat, self.random)
        return replace_state(play, state)

    def changes(self, real: Decision, reader: Seat | None) -> dict[str, Change]:
        """One of each kind that could make a difference."""
        changes: dict[str, Change] = {"secrets": "secrets"}
        if real.rolls:
            changes["dice"] = "dice"
        if done := [r for r in real.results if r.seat != reader and r.outcome == "done" and r.text != str(End())]:
            result = self.random.choice(done)
            changes["order"] = result.seat, result.move, result.index
        return changes

    def of(self, action: Action, reader: Seat | None, change: Change) -> Action:
        if change == "secrets":
            return replace(action, play=self.scrambled(action.play, reader))
        if change == "dice":
            return replace(action, dice=OtherDice(action.dice, self.random, self.random.choice([1, 1, 0.5, 0.1])))
        return action.with_orders(lambda q: self._another(q) if (q.seat, q.move, q.index) == change else q.order)

    def _another(self, queued: Queued) -> Order:
        """One of the same class, or this one with a field of that, or with a number nudged."""
        order, known = queued.order, self._orders[queued.seat, type(queued.order)]
        if not order.__struct_fields__:
            return order
        if len(known) < 30 and (desk := self._desks.get(queued.seat)):
            self.note(desk, desk.ruleset.random_orders(desk, self.random))
        other = self.random.choice([other for other in known if other != order] or [order])
        fields = [name for name in order.__struct_fields__ if getattr(order, name) != getattr(other, name)]
        if not fields or self.random.random() < 0.15:
            return _nudged(order, self.random)
        if self.random.random() < 0.3:
            return other
        name = self.random.choice(fields)
        return structs.replace(order, **{name: getattr(other, name)})
