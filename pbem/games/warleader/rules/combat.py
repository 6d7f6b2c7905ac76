"""The attack table, which fire, melee and spells share (H6)."""

from collections.abc import Sequence
from typing import Literal

from pbem.engine import Consequence, Consequences, Context, Step
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.facts import Odds, Result, Term
from pbem.games.warleader.model.hexes import Hex
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import explanations
from pbem.games.warleader.rules.morale import BONE_NINE, DOUBLE_ZERO, Casualty, Check, best_leader_first, roll
from pbem.games.warleader.rules.queries import defense_terms, led, total
from pbem.games.warleader.rules.steps import Foreseeable

LEAST_EDGE, MOST_EDGE, PER_EDGE = -2, 14, -5
PINNED = 10
# The highest score that gives each result.
TABLE: tuple[tuple[int, Result], ...] = ((-21, "Shock"), (-1, "CAS"), (19, "2MC"), (39, "1MC"), (54, "MC"), (69, "PR"))
CASUALTIES = {"00": 2, "Shock": 1, "CAS": 1}
CHECK_MODIFIERS = {"2MC": 20, "1MC": 10}


def result_of(score: int) -> Result:
    return next((result for highest, result in TABLE if score <= highest), "none")


def is_bone_zero(dice: int, result: Result) -> bool:
    return dice % 10 == 0 and result not in ("00", "none")


def edge_of(strength: int, defense: int) -> int:
    return max(LEAST_EDGE, min(MOST_EDGE, strength - defense))


def odds(
    state: State,
    kind: Literal["fire", "melee", "charge", "spell"],
    units: Sequence[Unit],
    hex: Hex,
    strength: Sequence[Term],
    modifiers: Sequence[Term],
    exposure: Sequence[Term] = (),
) -> Odds:
    targets = led(state, state.at(hex))
    defense = (*(term for target in targets for term in defense_terms(state, target)), *exposure)
    edge = edge_of(total(strength), total(defense))
    ids, target_ids = tuple(unit.id for unit in units), tuple(target.id for target in targets)
    return Odds(kind, ids, target_ids, units[0].hex, hex, tuple(strength), defense, edge, tuple(modifiers))


def shift(attack: Odds) -> int:
    """What is added to the dice: the lower, the better for the attack."""
    return total(attack.modifiers) + PER_EDGE * attack.edge


class RollAttack(Foreseeable, frozen=True):
    odds: Odds

    def follows(self, state: State) -> Consequences:
        return [facts.AttackMade(self.odds, 99, 99, "none")]

    def run(self, context: Context[State]) -> Consequences:
        state, attack = context.state, self.odds
        if not (targets := state.present(attack.targets)):
            return []
        dice = roll(context, state.data.roster[attack.units[0]].seat)
        score = dice + shift(attack)
        result: Result = "00" if dice == DOUBLE_ZERO else result_of(score)
        made = facts.AttackMade(attack, dice, score, result)
        context.explain(lambda: explanations.attack(made, PER_EDGE))
        happened: list[Consequence] = [made]
        if result != "none":
            happened += self._harm(state, targets, result, bone_zero=is_bone_zero(dice, result))
        if dice % 10 == 9 and attack.kind != "spell":
            striker = attack.units[0]
            happened.append(
                facts.Marked(striker, "spent") if attack.kind == "fire" else Check(striker, "pin", True, BONE_NINE)
            )
        return happened

    def _harm(self, state: State, targets: list[Unit], result: Result, *, bone_zero: bool) -> list[Step]:
        melee = self.odds.kind in ("melee", "charge")
        first, *others = led(state, targets)
        individuals = [unit for unit in others if not state.figures(unit).is_group]
        unlucky = max(individuals, key=lambda unit: state.figures(unit).rating) if bone_zero and individuals else None
        casualties = CASUALTIES.get(result, 0)
        test = "1MC" if casualties else result
        steps: list[Step] = [Casualty(first.id)] * casualties
        for unit in best_leader_first(state, others if casualties else [first, *others]):
            if unit == unlucky:
                steps.append(Casualty(unit.id))
            elif test == "PR":
                steps.append(Check(unit.id, "pin", melee))
            else:
                steps.append(Check(unit.id, "morale", melee, test, CHECK_MODIFIERS.get(test, 0)))
        return [*steps, *[Check(first.id, "morale", melee)] * (result == "Shock")]
