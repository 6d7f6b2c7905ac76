"""What the hard bot gives for each outcome, in hundredths of a Casualty, and how it expects the enemy to act.

They were tuned by playing the normal bot and the plain plans with every value varied at random.
"""

from typing import NamedTuple

from pbem.games.warleader.bot.strategy import Aims


class Values(NamedTuple):
    # A unit that is lost: each point that it gives away, and the use of an average GC with `horizon` turns to come.
    point: float = 65
    troops: float = 280
    horizon: float = 2.5
    # The power to which a GC's strength, against the average, is raised to give its use.
    elitism: float = 0.8
    # The use of a Leader, and of any other IC, as parts of an average GC's.
    leader: float = 0.8
    individual: float = 0.5
    # More, for a GC whose loss would make its army collapse.
    collapse: float = 330
    # As parts of a unit's use: being Shaken, and the time that a Broken one takes to come back.
    shaken: float = 0.32
    recovery: float = 0.49
    # The chance that a Broken unit is left in peace to rally.
    escape: float = 0.74
    # The chances that an enemy closes in as expected, stays in a good melee, and stays in a bad one.
    closes: float = 0.53
    stays: float = 0.9
    lingers: float = 0.4
    # How much of our answer an enemy counts against an attack.
    deterrence: float = 0.63
    # The chance that an enemy shoots as expected in its turn, and that it takes an open objective within its reach.
    shoots: float = 0.6
    seizes: float = 0.6
    # With the enemy near, each hex that a GC is beyond a Leader's reach.
    straying: float = 5
    # The most hexes from its Leader that a GC is deployed.
    ranks: int = 3
    aims: Aims = Aims(prizes=(250, 180, 42), pulls=(5, 8.5, 9.5), massing=0.9, head_start=1.6, hunting=0)


VALUES = Values()
