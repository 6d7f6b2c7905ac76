"""Lay out a position in the middle of a battle, for `pbem scenario` and for tests."""

from pbem.engine import Consequence, Consequences, Context, Count, Seat, Shape, Step, listed
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.figures import Turns
from pbem.games.warleader.model.hexes import Direction, Hex
from pbem.games.warleader.model.orders import Status, UnitId
from pbem.games.warleader.model.state import Marker, State, Unit, Works
from pbem.games.warleader.rules import magic, opening, victory
from pbem.games.warleader.rules.queries import has_room
from pbem.games.warleader.rules.turn import Proceed


class Placed(Shape, frozen=True):
    """It faces the enemy's edge, and has the spell points it starts with, unless told otherwise."""

    unit: UnitId
    at: Hex
    facing: Direction | None = None
    status: Status = "fit"
    markers: tuple[Marker, ...] = ()
    spell_points: Count | None = None


class Position(Shape, frozen=True):
    """The Attacker's Order Phase, after rallies and spell points. Units not listed take no part."""

    units: tuple[Placed, ...] = ()
    works: tuple[Works, ...] = ()
    turn: Turns = 1
    attacker: Seat = 0


class Stage(Step, frozen=True):
    position: Position

    def run(self, context: Context[State]) -> Consequences:
        state, position, trial = context.state, self.position, State(context.state.setup)
        if position.attacker > 1:
            raise ValueError("the attacker is seat 0 or seat 1")
        laid: list[Consequence] = [facts.TurnBegan(position.turn, position.attacker)]
        for placed in position.units:
            if not (entry := state.data.roster.get(placed.unit)) or placed.unit in trial.units:
                raise ValueError(f'"{placed.unit}" must be one of {listed(state.data.roster, "or")}, and come once')
            points = magic.starting_points(state, entry.id) if placed.spell_points is None else placed.spell_points
            facing = placed.facing or opening.forward(entry.seat)
            unit = Unit(entry.id, entry.seat, placed.at, facing, placed.status, placed.markers, points)
            on_land = unit.hex in state.board.place and state.board.can_stand(unit.hex, entry.figures.is_mounted)
            if not on_land or not has_room(trial, unit.hex, [unit]):
                raise ValueError(f"{unit.id} cannot stand at {unit.hex}")
            trial.units[unit.id] = unit
            laid += [facts.UnitEntered(unit, "mustered"), *victory.claims(state, [unit], unit.hex)]
        if outside := [works.hex for works in position.works if works.hex not in state.board.place]:
            raise ValueError(f"{outside[0]} is not on the map")
        return [*laid, *map(facts.Built, position.works), Proceed("order prayers")]
