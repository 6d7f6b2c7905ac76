"""Find the units and hexes that an order names, or say why they will not do."""

from pbem.engine import Condition, IllegalOrder, Seat, listed
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.hexes import Hex, is_hex
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules.queries import is_engaged, lead, led


def on_board(state: State, id: str) -> Unit:
    if id not in state.units:
        where = "has been eliminated" if id in state.eliminated else "is not on the map"
        raise IllegalOrder("unit.gone", f"{id} {where}.")
    return state.units[id]


def check_own(state: State, seat: Seat, id: str) -> None:
    if state.data.roster[id].seat != seat:
        raise IllegalOrder("unit.not_yours", f"{id} is the enemy's, and that place in the order is for one of yours.")


def own(state: State, seat: Seat, id: str) -> Unit:
    check_own(state, seat, id)
    return on_board(state, id)


def able(state: State, seat: Seat, id: str) -> Unit:
    unit = own(state, seat, id)
    if not unit.stands:
        raise IllegalOrder("unit.broken", f"{id} is {unit.status.title()}, so it takes no orders (rule H8).")
    return unit


def stack(state: State, seat: Seat, ids: tuple[str, ...]) -> list[Unit]:
    """Units that are to go together, with their lead unit first."""
    units = [able(state, seat, id) for id in dict.fromkeys(ids)]
    if len({unit.hex for unit in units}) > 1:
        raise IllegalOrder("stack.apart", f"{listed(ids)} are not in one hex, so each needs an order of its own.")
    return led(state, units)


def hex_of(state: State, target: str) -> Hex:
    return target if is_hex(target) else on_board(state, target).hex


def enemy(state: State, seat: Seat, target: str) -> Unit:
    """The enemy so named, or the lead unit of an enemy's hex."""
    if is_hex(target) and not state.at(target):
        raise IllegalOrder("target.empty", f"There is no enemy at {target}.")
    unit = lead(state, state.at(target)) if is_hex(target) else on_board(state, target)
    if unit.seat == seat:
        raise IllegalOrder("target.friend", f"{unit.id} is on your own side.")
    return unit


def holds(state: State, condition: Condition) -> bool:
    if isinstance(condition, orders.HexIsEmpty):
        return bool(state.at(condition.hex)) == condition.negated
    assert isinstance(condition, orders.UnitIs)
    unit = state.units.get(condition.unit)
    states = (
        [unit.status, *unit.markers, *["engaged"] * is_engaged(state, unit), *["unbroken"] * unit.stands]
        if unit
        else ["gone"]
    )
    return (condition.state in states) != condition.negated
