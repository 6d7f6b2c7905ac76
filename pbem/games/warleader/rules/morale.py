"""The dice, the ladder from Fit to Fleeing, checks and rallies (2.35, 2.4, H8)."""

from typing import Literal

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context, Seat, Step
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.facts import Number, Trial
from pbem.games.warleader.model.orders import LADDER, Status, UnitId
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import explanations, victory
from pbem.games.warleader.rules.queries import is_engaged, quality, support, terms

DOUBLE_ZERO = 0
BONE_NINE = "Bone 9"


def roll(context: Context[State], seat: Seat) -> int:
    """Blood is the tens and Bone the units. A die's tenth face is its 0, so two of them make 0 and not 100."""
    blood, bone = context.roll(10, 2, seat=seat)
    return blood % 10 * 10 + bone % 10


def _losing_charge(unit: Unit, why: str) -> list[Consequence]:
    return [facts.ChargeEnded(unit.id, why)] if unit.done.charge else []


def _ending_spells(state: State, unit: Unit, why: str) -> list[Consequence]:
    cast = [each for each in state.lasting if each.caster == unit.id and state.data.spells[each.spell].kind == "spell"]
    return [facts.SpellEnded(each, why) for each in cast]


def becoming(state: State, unit: Unit, status: Status, *, casualty: bool = False) -> list[Consequence]:
    after = replace(unit, status=status)
    happened: list[Consequence] = [facts.StatusChanged(unit.id, status, casualty)]
    if casualty or not after.stands:
        happened += _losing_charge(unit, "it suffered a Casualty")
    if not after.stands:
        happened += _ending_spells(state, unit, "its caster broke")
        if state.figures(unit).is_being and "fading" not in unit.markers:
            happened.append(facts.Marked(unit.id, "fading"))
    return [*happened, *victory.claims(state, [after], unit.hex)]


def leaving(state: State, unit: Unit, how: Literal["eliminated", "off the edge", "vanished"]) -> list[Consequence]:
    borne = [each for each in state.lasting if each.target == unit.id and each.caster != unit.id]
    own = [each for each in state.lasting if each.caster == unit.id]
    own = [each for each in own if each.target == unit.id or state.data.spells[each.spell].kind == "spell"]
    ended = [facts.SpellEnded(each, f"{unit.id} is gone") for each in (*borne, *own)]
    return [facts.UnitLeft(unit.id, how, not state.figures(unit).is_being), *ended]


def climbing(state: State, unit: Unit) -> list[Consequence]:
    return [] if unit.status == "fit" else becoming(state, unit, LADDER[LADDER.index(unit.status) - 1])


class Casualty(Step, frozen=True):
    """One step down, or off the bottom of the ladder."""

    unit: UnitId

    def run(self, context: Context[State]) -> Consequences:
        if not (unit := context.state.units.get(self.unit)):
            return []
        if unit.status == "fleeing":
            return leaving(context.state, unit, "eliminated")
        return becoming(context.state, unit, LADDER[LADDER.index(unit.status) + 1], casualty=True)


class Check(Step, frozen=True):
    """A Morale Check, or a Pin/Retreat Check. `modifier` comes from its `cause`."""

    unit: UnitId
    kind: Literal["morale", "pin"]
    melee: bool = False
    cause: str = ""
    modifier: Number = 0

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (unit := state.units.get(self.unit)):
            return []
        modifiers = (*terms((self.cause, self.modifier)), *support(state, unit))
        trial = Trial(roll(context, unit.seat), modifiers, state.figures(unit).morale)
        check = "Morale Check" if self.kind == "morale" else "Pin/Retreat Check"
        context.explain(lambda: explanations.trial(f"the {check} of {unit.id}", trial))
        checked = facts.Checked(unit.id, self.kind, trial, "passed", self.cause)
        if trial.roll == DOUBLE_ZERO:
            return [checked, *climbing(state, unit)]
        if self.kind == "morale" and not trial.passed:
            return [replace(checked, outcome="failed"), Casualty(unit.id)]
        if not trial.passed or (self.kind == "morale" and trial.total == trial.needed):
            return [replace(checked, outcome="setback"), *self._setback(unit)]
        return [checked]

    def _setback(self, unit: Unit) -> list[Consequence]:
        if self.melee:
            return [facts.Marked(unit.id, "retreat")]
        return [facts.Marked(unit.id, "pinned"), *_losing_charge(unit, "it was Pinned")]


def best_leader_first(state: State, units: list[Unit]) -> list[Unit]:
    return sorted(units, key=lambda unit: -state.figures(unit).rating * (state.figures(unit).role == "leader"))


def rallies(state: State) -> list[Step]:
    army = best_leader_first(state, state.army(state.turn.attacker))
    return [Rally(unit.id) for unit in army if unit.status in ("shaken", "broken") and not is_engaged(state, unit)]


class Rally(Step, frozen=True):
    unit: UnitId

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        unit = state.units[self.unit]
        figures, leader = state.figures(unit), support(state, unit)
        needed = figures.morale if leader or figures.leadership is None else figures.leadership
        trial = Trial(roll(context, unit.seat), (*leader, *terms(quality(state, unit))), needed)
        context.explain(lambda: explanations.trial(f"the rally of {unit.id}", trial))
        if not trial.passed:
            return [facts.Checked(unit.id, "rally", trial, "failed")]
        rise = becoming(state, unit, "fit") if trial.roll == DOUBLE_ZERO else climbing(state, unit)
        return [facts.Checked(unit.id, "rally", trial, "passed"), *rise]
