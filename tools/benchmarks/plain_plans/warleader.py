"""Plain plans for Warleader, which has no economy. All keep the default deployment and standing orders."""

from pbem.engine import End
from pbem.games.warleader.model import orders
from pbem.games.warleader.rules import fire
from pbem.games.warleader.rules.queries import enemy_distance, is_engaged, led
from pbem.games.warleader.rules.turn import TURN
from pbem.playtest.match import legal_part

SCENARIOS = {name: {"scenario": name} for name in ("drovers-ford", "toll-hill", "cold-kilns")}


def rush(state, unit, taken):
    """Every GC makes for the nearest enemy."""
    return nearest(state, unit, [enemy.hex for enemy in state.army(1 - unit.seat)])


def turtle(state, unit, taken):
    """Every GC stays where it is, and digs in."""


def objectives(state, unit, taken):
    """A GC keeps an objective that it stands on. The others spread out over the rest."""
    if unit.hex in state.objectives:
        return None
    free = [hex for hex in state.objectives if not any(other.seat == unit.seat for other in state.at(hex))]
    goal = nearest(state, unit, [hex for hex in free if hex not in taken] or free or [*state.objectives])
    taken.add(goal)
    return goal


def nearest(state, unit, hexes):
    return min(hexes, key=lambda hex: state.board.distance(unit.hex, hex), default=None)


def turn(state, seat, goal_of):
    """Each free unit shoots if it can, or else makes for its goal with its stack. A lone IC looks for an escort."""
    taken, army = set(), state.army(seat)
    escorts = [unit for unit in army if state.figures(unit).is_group and unit.stands]
    for unit in sorted(army, key=lambda unit: enemy_distance(state, unit)):
        stack = led(state, state.at(unit.hex))
        if not unit.stands or is_engaged(state, unit) or unit != stack[0]:
            continue
        ids = tuple(each.id for each in stack if each.stands)
        if targets := fire.targets(state, unit):
            yield orders.Fire(unit.id, targets[0].id)
        elif escorts and unit not in escorts:
            escort = min(escorts, key=lambda other: state.board.distance(unit.hex, other.hex))
            yield orders.Move(ids, escort.id, toward=True)
        elif goal := goal_of(state, unit, taken):
            yield orders.Move(ids, goal, toward=True)
        else:
            yield orders.Build(unit.id)


def player(goal_of):
    def answer(desk):
        given = turn(desk.imagine(), desk.seat, goal_of) if desk.question.kind == TURN else ()
        return legal_part(desk, [*given, End()])[0]

    return answer


PLANS = {plan.__name__: player(plan) for plan in (rush, turtle, objectives)}
