"""Retreat and flight, which nobody orders (3.16, H11)."""

from itertools import pairwise

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context, Step
from pbem.games.warleader.model import facts, hexes
from pbem.games.warleader.model.hexes import DIRECTIONS, Hex
from pbem.games.warleader.model.orders import UnitId
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import morale, victory
from pbem.games.warleader.rules.queries import enemy_fronts, has_room, is_engaged

_OFF_THE_EDGE = "off the edge"


def hexes_due(state: State, unit: Unit) -> int:
    """The longest that applies."""
    broken = (2 if is_engaged(state, unit) else 1) if unit.status == "broken" else 0
    return max("retreat" in unit.markers, broken, state.figures(unit).mf * (unit.status == "fleeing"))


def retreats(state: State) -> list[Step]:
    """The Attacker's first, and GCs before the ICs that may go with them."""
    due = [unit for unit in state.units.values() if "retreat" in unit.markers or not unit.stands]
    due.sort(key=lambda unit: (unit.seat != state.turn.attacker, not state.figures(unit).is_group))
    return [Retreat(unit.id) for unit in due]


def _next_hex(state: State, unit: Unit, origin: Hex) -> str | None:
    """Every step gains ground toward the home edge, so no hex is visited twice."""
    board, homeward = state.board, -1 if unit.seat else 1
    enemies, fronts = state.army(1 - unit.seat), enemy_fronts(state, unit.seat)
    choices = []
    for clockwise, side in enumerate(DIRECTIONS):
        place = board.grid.beside(board.place[origin], side)
        gain = homeward * (hexes.southing(place) - hexes.southing(board.place[origin]))
        hex = board.grid.at(*place)
        if hex is None:
            open = 0 <= place[0] < board.columns
        else:
            passable = board.cost(origin, hex, state.figures(unit).is_mounted)
            open = bool(passable) and hex not in fronts and all(enemy.hex != hex for enemy in enemies)
        if gain > 0 and open:
            nearest = min((board.grid.cell_distance(place, board.place[enemy.hex]) for enemy in enemies), default=0)
            choices.append((-gain, -nearest, clockwise, hex or _OFF_THE_EDGE))
    return min(choices)[-1] if choices else None


def phases_left(state: State, unit: Unit, most: int) -> int | None:
    """In which of the next `most` Retreat Phases it would leave the map, if it never rallied and nobody else moved."""
    for phase in range(1, most + 1):
        due, steps = hexes_due(state, unit), 0
        while steps < due or not has_room(state, unit.hex, [unit]):
            if (ahead := _next_hex(state, unit, unit.hex)) is None:
                return None
            if ahead == _OFF_THE_EDGE:
                return phase
            unit, steps = replace(unit, hex=ahead, markers=()), steps + 1
    return None


class Retreat(Step, frozen=True):
    unit: UnitId

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (unit := state.units.get(self.unit)) or not (due := hexes_due(state, unit)):
            return []
        party = [unit]
        if state.figures(unit).is_group and unit.status != "fleeing":
            party += [other for other in state.at(unit.hex) if other.stands and not state.figures(other).is_group]
        trail, ahead = [unit.hex], None
        while len(trail) <= due or not has_room(state, trail[-1], party):
            if (ahead := _next_hex(state, unit, trail[-1])) in (None, _OFF_THE_EDGE):
                break
            assert ahead
            trail.append(ahead)
        while ahead is None and len(trail) > 1 and not has_room(state, trail[-1], party):
            trail.pop()
        happened: list[Consequence] = [facts.Unmarked(u.id, "retreat") for u in party if "retreat" in u.markers]
        happened += self._stepping(state, party, trail)
        if ahead == _OFF_THE_EDGE:
            return [*happened, *(LeaveField(each.id) for each in party)]
        return happened if ahead else [*happened, facts.RetreatBlocked(unit.id), morale.Casualty(unit.id)]

    def _stepping(self, state: State, party: list[Unit], trail: list[Hex]) -> list[Consequence]:
        ids, fleeing = tuple(unit.id for unit in party), party[0].status == "fleeing"
        steps: list[Consequence] = []
        for origin, hex in pairwise(trail):
            steps += [
                facts.Stepped(ids, origin, hex, "flee" if fleeing else "retreat"),
                *victory.claims(state, party, hex),
            ]
        return steps


class LeaveField(Step, frozen=True):
    unit: UnitId

    def run(self, context: Context[State]) -> Consequences:
        return morale.leaving(context.state, context.state.units[self.unit], "off the edge")
