"""What the bot expects of a blow or a shot. Values are in hundredths of a Fit spearman's first Casualty."""

from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from pbem.games.warleader.model.facts import Odds
from pbem.games.warleader.model.hexes import OPPOSITE, TURNS, Direction, Hex, aspect
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import combat, melee, victory
from pbem.games.warleader.rules.queries import attack_terms, defense, led, quality, support, total

# What the next step down the ladder costs its side. The third is the one that counts toward a collapse.
STEPS = {"fit": 100, "shaken": 140, "broken": 190, "fleeing": 20}
_MORALE_CHECKS = "Shock", "2MC", "1MC", "MC"


class Fighter(Struct, frozen=True):
    """A stack, reduced to the figures of melee, so that thousands of blows can be weighed in a turn."""

    lead: Unit
    hex: Hex
    facing: Direction
    strikes: bool
    af: int
    df: int
    quality: int
    # Its Morale, with a Leader's support.
    nerve: int
    stake: int


@cache
def casualties(shift: int, nerve: int) -> int:
    """How many a hundred attacks inflict on a lead unit."""
    hundredths = 100 * combat.CASUALTIES["00"]
    for result in (combat.result_of(roll + shift) for roll in range(1, 100)):
        failures = max(0, min(99, 99 - nerve + combat.CHECK_MODIFIERS.get(result, 0)))
        hundredths += 100 * combat.CASUALTIES.get(result, 0) + failures * (result in _MORALE_CHECKS)
    return hundredths // 100


def stake(state: State, unit: Unit) -> int:
    figures = state.figures(unit)
    if figures.is_being:
        return STEPS[unit.status] // 2 * unit.stands
    if not figures.is_group:
        return STEPS[unit.status] * (5 if figures.role == "leader" else 3) // 4
    if unit.status == "broken":
        lost, started = victory.groups_lost(state, unit.seat)
        return STEPS["broken"] * (2 if 2 * (lost + 1) >= started else 1)
    return STEPS[unit.status] * (6 + figures.af + figures.df + (figures.fire.strength if figures.fire else 0)) // 16


def fighter(state: State, units: Sequence[Unit]) -> Fighter:
    first, *others = stack = led(state, units)
    return Fighter(
        first,
        first.hex,
        first.facing,
        strikes=any(unit.stands for unit in stack),
        af=sum(total(attack_terms(state, unit)) for unit in stack if unit.stands),
        df=sum(defense(state, unit) for unit in stack),
        quality=quality(state, first)[1],
        nerve=state.figures(first).morale - total(support(state, first)),
        # Those behind the lead unit only take checks.
        stake=stake(state, first) + sum(stake(state, unit) for unit in others) // 3,
    )


def melee_shift(af: int, quality: int, target: Fighter, side: Direction, cover: int) -> int:
    """As `combat.shift` of `melee.blow`, for a blow struck toward `side`."""
    exposure = melee.EXPOSURE[aspect(target.facing, OPPOSITE[side])]
    return quality + cover + combat.PER_EDGE * combat.edge_of(af, target.df + exposure)


def strength(striker: Fighter, side: Direction) -> int:
    return striker.af if TURNS[striker.facing, side] <= 1 else (striker.af + 1) // 2


def harm(shift: int, target: Fighter) -> int:
    return casualties(shift, target.nerve) * target.stake // 100


def worth(state: State, attack: Odds) -> int:
    return harm(combat.shift(attack), fighter(state, state.at(attack.hex)))
