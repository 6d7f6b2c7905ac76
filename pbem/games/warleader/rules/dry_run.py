"""Play a turn's orders through with no dice: no shot or blow lands, and every spell works.

The engine's check stops at the first roll, which here is usually the first line of a
mail. This goes on to the last, by the same rules, so a slip anywhere refuses the mail
while nothing is lost. The bot plans on it too.
"""

from collections.abc import Sequence
from typing import Any

from pbem.engine import Consequences, During, Fact, If, IllegalOrder, Order, Seat, plain_orders
from pbem.games.warleader.model.evolve import evolve
from pbem.games.warleader.model.orders import UnitIs
from pbem.games.warleader.model.state import Activity, State
from pbem.games.warleader.rules import naming, sequence
from pbem.games.warleader.rules.advance import NOT_YET_OPEN
from pbem.games.warleader.rules.sequence import ACTIVITIES, SEQUENCE
from pbem.games.warleader.rules.steps import Foreseeable


class DryRun:
    """Changes the state it is given."""

    def __init__(self, state: State, seat: Seat) -> None:
        self.state, self.seat, self.now = state, seat, state.turn.awaiting
        self._follow([sequence.beginning(self.state, self.now)])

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
        for step in consequences:
            if isinstance(step, Foreseeable):
                self._follow(step.follows(self.state))


def _is_roll_call(order: If[Any, Any], units: set[str]) -> bool:
    """Whether it only asks if its own unit can take orders, as each part of an order to "all" does."""
    return not order.otherwise and any(order.condition == UnitIs(id, "unbroken") for id in units)


def faults(state: State, seat: Seat, sent: Sequence[Order]) -> dict[int, IllegalOrder]:
    waiting = {index: order for index, order in enumerate(sent) if not order.anytime}
    if not state.turn.number:
        return {}
    dry_run, found = DryRun(state, seat), {}
    # Units whose whereabouts hang on an `if` or a faulty line. What else they are told cannot be judged.
    unsure: set[str] = set()
    for now in ACTIVITIES[ACTIVITIES.index(dry_run.now) :]:
        dry_run.reach(now)
        while sequence.actor(state, now) == seat:
            if (due := sequence.next_due(state, seat, now, list(waiting.values()))) is None:
                break
            above = list(waiting.values())[:due]
            order = waiting.pop(index := list(waiting)[due])
            units = sequence.actors(state, seat, order)
            try:
                sequence.activity_for(state, seat, now, order, above)
                for id in sorted(units):
                    naming.check_own(state, seat, id)
                choice = order.order if isinstance(order, During) else order
                if units & unsure or (isinstance(choice, If) and not _is_roll_call(choice, units)):
                    unsure |= units
                elif not isinstance(choice, If) or naming.holds(state, choice.condition):
                    dry_run.obey(next(plain_orders(order)))
            except IllegalOrder as error:
                unsure |= units
                if error.code != NOT_YET_OPEN:
                    found[index] = error
        if sequence.pause_due(now, list(waiting.values())) is not None:
            break
    return found
