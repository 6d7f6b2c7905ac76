"""What a seat may know: everything but the other's standing orders. A picture needs nothing else."""

from pbem.engine import Count, Seat, Setup, Shape
from pbem.games.warleader.model.figures import Id, Module
from pbem.games.warleader.model.hexes import Hex
from pbem.games.warleader.model.orders import UnitId
from pbem.games.warleader.model.state import Deed, Lasting, Standing, State, Turn, Unit, Works


class CounterView(Shape, frozen=True):
    """A unit of the order of battle, on the map or not. `type` is the id of its figures in the module."""

    id: UnitId
    code: str
    seat: Seat
    type: Id


class ObjectiveView(Shape, frozen=True):
    hex: Hex
    seat: Seat | None


class SideView(Shape, frozen=True):
    name: str
    allegiance: str
    points: Count
    prayers_granted: Count


class View(Shape, frozen=True):
    """`module` holds the scenario, with its sheets, terrain, figures and spells."""

    seat: Seat | None
    module: Module
    sides: tuple[SideView, ...]
    counters: tuple[CounterView, ...]
    turn: Turn
    units: tuple[Unit, ...]
    eliminated: tuple[UnitId, ...]
    works: tuple[Works, ...]
    lasting: tuple[Lasting, ...]
    objectives: tuple[ObjectiveView, ...]
    deeds: tuple[Deed, ...]
    standing: Standing | None


def imagine(setup: Setup, seen: View) -> State:
    return State(
        setup,
        units={unit.id: unit for unit in seen.units},
        eliminated=list(seen.eliminated),
        works={works.hex: works for works in seen.works},
        lasting=list(seen.lasting),
        objectives={objective.hex: objective.seat for objective in seen.objectives},
        prayers_granted=[side.prayers_granted for side in seen.sides],
        turn=seen.turn,
        deeds=list(seen.deeds),
        standing=[seen.standing if seat == seen.seat else None for seat in (0, 1)],
    )
