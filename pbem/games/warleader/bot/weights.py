"""What the bot gives for each thing. Whole values are in hundredths of a Casualty, and the rest are factors."""

from typing import NamedTuple


class Weights(NamedTuple):
    # An objective in the last turn, in the one before, and earlier: only the last holder scores.
    last_prize: float = 500
    late_prize: float = 180
    early_prize: float = 80
    # As parts of that: standing on one that the enemy could take, and facing one to advance on.
    guarding: float = 0.667
    facing_prize: float = 0.75
    # A movement point toward the goal: when ahead on points, when not, and when not in the last three turns.
    pull_ahead: float = 8
    pull_behind: float = 10
    pull_late: float = 18
    # In the same cases, the percentage of what the enemy could do in its next turn that is held against a place.
    caution_ahead: float = 40
    caution_behind: float = 30
    caution_late: float = 15
    # In that: each assailant after the worst, the unit's answer, shots, and the AF that a charge adds.
    gang: float = 1
    answer: float = 1
    enemy_shots: float = 1
    enemy_charges: float = 0
    # As a percentage of one round, since a melee goes on in the enemy's turn. The second is for the Advance Phase.
    rounds: float = 150
    advance_rounds: float = 50
    # The enemy's blow in a melee, and how much less it counts for each friend that can join in.
    retaliation: float = 1
    helper: float = 0.25
    shots: float = 1
    # Closing in on an even fight, a chance to rally, keeping a shooter busy, a turn's digging, and barring a retreat.
    boldness: float = 10
    rally: float = 50
    silencing: float = 15
    digging: float = 12
    cutting_off: float = 40
    # With the enemy near: each hex beyond a Leader's reach, and each of two friends alongside.
    straying: float = 0
    company: float = 0
    # How much a hex's distance from the middle of the army counts in choosing it as a goal.
    massing: float = 0
    # A GC sets out for an objective when it has fewer turns than this to spare.
    head_start: float = 99
    # A Casualty to a unit that is already Shaken or Broken, to an enemy IC, and to a Fit unit in the last turn.
    shaken: float = 1
    broken: float = 1
    enemy_individual: float = 1
    last_fit: float = 1
    # The danger to an IC of its own.
    fear: float = 1
    # How many of the likeliest hexes are weighed in full.
    shortlist: int = 10


NORMAL = Weights()
HARD = Weights()
