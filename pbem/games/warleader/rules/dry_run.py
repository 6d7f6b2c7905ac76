"""Play a turn's orders through with no dice: no shot or blow lands, and every spell works.

The engine's check stops at the first roll, which here is usually the first line of a
mail. This goes on to the last, by the same rules, so a slip anywhere refuses the mail
while nothing is lost. The bot plans on it too.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

from pbem.engine import Consequences, During, Fact, If, IllegalOrder, Order, Seat, plain_orders, working_copy
from pbem.games.warleader.model.evolve import evolve
from pbem.games.warleader.model.orders import UnitIs
from pbem.games.warleader.model.state import Activity, State
from pbem.games.warleader.rules import naming, sequence
from pbem.games.warleader.rules.advance import NOT_YET_OPEN
from pbem.games.warleader.rules.sequence import ACTIVITIES, SEQUENCE
from pbem.games.warleader.rules.steps import Foreseeable


class DryRun:
    """Changes the state it is given."""

    def __init__(self, state: State, seat: Seat, sent: Sequence[Order] = ()) -> None:
        self.state, self.seat, self.now = state, seat, state.turn.awaiting
        self.waiting = {index: order for index, order in enumerate(sent) if not order.anytime}
        self.facts: list[Fact] = []
        self.faults: dict[int, IllegalOrder] = {}
        # Units whose whereabouts hang on an `if` or a faulty line. What else they are told cannot be judged.
        self.unsure: set[str] = set()
        self._follow([sequence.beginning(self.state, self.now)])

    def fork(self) -> "DryRun":
        fork = copy(self)
        fork.state, fork.waiting, fork.unsure = working_copy(self.state), dict(self.waiting), set(self.unsure)
        fork.facts, fork.faults = [], {}
        return fork

    def activities(self) -> Iterator[Activity]:
        """Go through the rest of the turn, up to any pause. Each activity is given once its orders have run."""
        for now in ACTIVITIES[ACTIVITIES.index(self.now) :]:
            self.reach(now)
            while sequence.actor(self.state, now) == self.seat and self._obey_next():
                pass
            yield now
            if sequence.pause_due(now, list(self.waiting.values())) is not None:
                return

    def finish(self) -> None:
        """Run the orders that wait, and the charges among them."""
        for now in self.activities():
            if not self.waiting and now not in ("skirmish charges", "movement spells"):
                return

    def _obey_next(self) -> bool:
        state, seat, waiting = self.state, self.seat, list(self.waiting.values())
        if (due := sequence.next_due(state, seat, self.now, waiting)) is None:
            return False
        order = self.waiting.pop(index := list(self.waiting)[due])
        units = sequence.actors(state, seat, order)
        try:
            sequence.activity_for(state, seat, self.now, order, waiting[:due])
            for id in sorted(units):
                naming.check_own(state, seat, id)
            choice = order.order if isinstance(order, During) else order
            if units & self.unsure or (isinstance(choice, If) and not _is_roll_call(choice, units)):
                self.unsure |= units
            elif not isinstance(choice, If) or naming.holds(state, choice.condition):
                self.obey(next(plain_orders(order)))
        except IllegalOrder as error:
            self.unsure |= units
            if error.code != NOT_YET_OPEN:
                self.faults[index] = error
        return True

    def reach(self, activity: Activity) -> bool:
        """Go on to an activity, unless it is past."""
        while ACTIVITIES.index(self.now) < ACTIVITIES.index(activity):
            self._follow(SEQUENCE[self.now].then(self.state))
            self.now = ACTIVITIES[ACTIVITIES.index(self.now) + 1]
            self._follow([sequence.beginning(self.state, self.now)])
        return self.now == activity

    def obey(self, order: Order) -> None:
        self._follow(sequence.carry_out(self.state, self.seat, self.now, order))

    def _follow(self, consequences: Consequences) -> None:
        for fact in consequences:
            if isinstance(fact, Fact):
                evolve(self.state, fact)
                self.facts.append(fact)
        for step in consequences:
            if isinstance(step, Foreseeable):
                self._follow(step.follows(self.state))


def _is_roll_call(order: If[Any, Any], units: set[str]) -> bool:
    """Whether it only asks if its own unit can take orders, as each part of an order to "all" does."""
    return not order.otherwise and any(order.condition == UnitIs(id, "unbroken") for id in units)


def faults(state: State, seat: Seat, sent: Sequence[Order]) -> dict[int, IllegalOrder]:
    if not state.turn.number:
        return {}
    dry_run = DryRun(state, seat, sent)
    dry_run.finish()
    return dry_run.faults
