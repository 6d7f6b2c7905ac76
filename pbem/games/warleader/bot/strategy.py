"""What the bot wants of a turn: where each GC is bound, and how much it will risk to get there."""

from dataclasses import dataclass
from typing import NamedTuple

from pbem.engine import Seat
from pbem.games.warleader.model.hexes import Hex
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import victory
from pbem.games.warleader.rules.queries import LEADER_REACH

# An enemy this near an objective could take it in a turn or two.
THREAT = 8
GUARD_REACH = 3
# In the same cases as `Aims.pulls`.
CAUTIONS = 40, 30, 15


class Aims(NamedTuple):
    """Values are in hundredths of a Casualty."""

    # An objective in the last turn, in the one before, and earlier: only the last holder scores.
    prizes: tuple[int, int, int] = (500, 180, 80)
    # A movement point toward the goal: when ahead on points, when not, and when not in the last three turns.
    pulls: tuple[float, float, float] = (8, 10, 18)
    # How much a hex's distance from the middle of the army counts in choosing it as a goal.
    massing: float = 0
    # A GC sets out for an objective when it has fewer turns than this to spare.
    head_start: float = 99
    # It goes for an enemy within this many hexes more than its move.
    hunting: int = 1


NORMAL = Aims()


class Goal(NamedTuple):
    """Within `slack` movement points of the hex is as good as on it."""

    hex: Hex
    slack: int = 0


@dataclass(frozen=True)
class Strategy:
    goals: dict[str, Goal]
    prize: int
    # The value of a movement point toward the goal.
    pull: float
    # The percentage of what the enemy could do in its next turn that is held against a place.
    caution: int
    # Whether the game ends with this Player Turn.
    last_word: bool


def strategy_of(state: State, seat: Seat, aims: Aims = NORMAL) -> Strategy:
    """The side that leads lets the enemy come. The other presses, and harder as time runs out."""
    left = state.data.scenario.turns - state.turn.number
    leads = victory.points(state, seat) > victory.points(state, 1 - seat)
    case, last_word = 0 if leads else 1 if left > 2 else 2, not left and seat == 1
    goals = _goals(state, seat, left, aims, leads=leads)
    return Strategy(goals, aims.prizes[min(left, 2)], aims.pulls[case], 0 if last_word else CAUTIONS[case], last_word)


def _goals(state: State, seat: Seat, left: int, aims: Aims, *, leads: bool) -> dict[str, Goal]:
    board, enemies = state.board, state.army(1 - seat)
    troops = [unit for unit in state.army(seat) if unit.stands and state.figures(unit).is_group]
    threats = [enemy.hex for enemy in enemies if enemy.stands and state.figures(enemy).is_group]
    wanted = [
        hex
        for hex, holder in state.objectives.items()
        if holder != seat or any(board.distance(hex, threat) <= THREAT for threat in threats)
    ]
    found = _takers(state, troops, wanted, left, aims.head_start)

    def remoteness(unit: Unit, hex: Hex) -> float:
        from_army = sum(board.distance(each.hex, hex) for each in troops) / len(troops) if aims.massing else 0
        return board.distance(unit.hex, hex) + aims.massing * from_army

    leaders = [unit.hex for unit in state.army(seat) if unit.stands and state.figures(unit).role == "leader"]
    for unit in (unit for unit in troops if unit.id not in found):
        figures = state.figures(unit)
        near = [hex for hex in threats if board.distance(unit.hex, hex) <= figures.mf + aims.hunting]
        if unit.status != "fit" and leaders and left:
            choices, slack = leaders, LEADER_REACH
        elif leads and state.objectives and not figures.is_being:
            choices, slack = wanted or [*state.objectives], GUARD_REACH
        else:
            theirs = [hex for hex in wanted if state.objectives[hex] != seat and not figures.is_being]
            choices = near or theirs or threats or [enemy.hex for enemy in enemies] or [unit.hex]
            slack = figures.fire.range - 1 if figures.fire else 0
        found[unit.id] = Goal(min(choices, key=lambda hex: remoteness(unit, hex)), slack)
    return found


def _takers(state: State, troops: list[Unit], wanted: list[Hex], left: int, head_start: float) -> dict[str, Goal]:
    """One GC for each objective, of those that can be there in time."""
    bids, marches = [], {}
    for unit in troops:
        figures = state.figures(unit)
        if figures.class_ != "artillery" and not figures.is_being:
            reluctance = 15 * bool(figures.fire) + 5 * figures.is_mounted + 10 * (unit.status != "fit")
            for hex in wanted:
                tenths = 10 * state.board.costs_to(hex, figures.is_mounted)[unit.hex] // (figures.mf + 1)
                marches[unit.id, hex] = tenths
                bids += [(tenths + reluctance, unit.id, hex)] * (tenths <= 10 * left + 15)
    found: dict[str, Goal] = {}
    for _, id, hex in sorted(bids):
        if id not in found and Goal(hex) not in found.values():
            found[id] = Goal(hex)
    return {id: goal for id, goal in found.items() if left - marches[id, goal.hex] / 10 < head_start}
