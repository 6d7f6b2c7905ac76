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
    # As a percentage of one round, since a melee goes on in the enemy's turn.
    rounds: float = 150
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
    # With the enemy near, each hex beyond a Leader's reach.
    straying: float = 0
    # How much a hex's distance from the middle of the army counts in choosing it as a goal.
    massing: float = 0
    # A GC sets out for an objective when it has fewer turns than this to spare.
    head_start: float = 99
    # A Casualty to a unit that is already Broken, to an enemy IC, and to a Fit unit in the last turn.
    broken: float = 1
    enemy_individual: float = 1
    last_fit: float = 1
    # The danger to an IC of its own.
    fear: float = 1
    # What a Leader does for a GC that must rally, and what an escort does for an IC.
    rallying: float = 1
    escort: float = 8
    # It goes for an enemy within this many hexes more than its move.
    hunting: float = 1
    # How many of the likeliest hexes are weighed in full.
    shortlist: int = 10


NORMAL = Weights()
# Found by playing the normal bot and a rush some thousands of times, with every weight varied at random.
HARD = Weights(
    last_prize=248,
    late_prize=179,
    early_prize=46,
    guarding=0.7,
    facing_prize=0.7,
    pull_ahead=6,
    pull_behind=9,
    pull_late=14,
    caution_ahead=34,
    caution_behind=21,
    caution_late=11,
    gang=0.9,
    answer=1.4,
    enemy_shots=1.1,
    enemy_charges=0.6,
    rounds=231,
    retaliation=1.2,
    helper=0.23,
    shots=1.7,
    boldness=3,
    rally=53,
    silencing=26,
    digging=11,
    cutting_off=58,
    straying=9,
    massing=1.6,
    head_start=1.6,
    broken=0.5,
    enemy_individual=1.2,
    last_fit=0.5,
    fear=0.8,
    rallying=0.7,
    escort=8,
    hunting=0.5,
    shortlist=12,
)
