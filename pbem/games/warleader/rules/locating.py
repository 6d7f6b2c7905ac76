"""Settle what an order leaves to the position: a hex with no sheet, and "nearest"."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Order
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.hexes import Hex, is_hex, which_sheet
from pbem.games.warleader.model.orders import NEAREST, NEAREST_OBJECTIVE
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import fire


def located(state: State, units: Sequence[Unit], order: Order) -> Order:
    """`units` are those of its actors that are on the map. With none, the order fails for that reason."""
    if not units:
        return order
    places = {name: place for name in ("goal", "target", "hex") if (place := getattr(order, name, None))}
    settled: dict[str, object] = {name: _place(state, units[0], order, place) for name, place in places.items()}
    if via := getattr(order, "via", ()):
        settled["via"] = tuple(_place(state, units[0], order, hex) for hex in via)
    return replace(order, **settled)


def _place(state: State, unit: Unit, order: Order, place: str) -> str:
    def away(hex: Hex) -> int:
        return state.board.distance(unit.hex, hex)

    if place == NEAREST:
        shots = fire.targets(state, unit) if isinstance(order, orders.Fire) else []
        if enemies := shots or state.army(1 - unit.seat):
            return min(enemies, key=lambda enemy: away(enemy.hex)).id
        raise IllegalOrder("target.empty", "No enemy is left on the map.")
    if place == NEAREST_OBJECTIVE:
        if wanted := [hex for hex, holder in state.objectives.items() if holder != unit.seat]:
            return min(wanted, key=away)
        raise IllegalOrder("target.empty", "There is no objective that you do not hold.")
    if not is_hex(place):
        return place
    nearest, *others = sorted(state.board.labelled(place), key=away)
    # A far one may well be meant if it is an objective, or if the unit is only to head that way.
    aimless = getattr(order, "toward", False) and nearest not in state.objectives
    if any(aimless or away(other) < 2 * away(nearest) or other in state.objectives for other in others):
        raise IllegalOrder("which_sheet", which_sheet(state.board.labelled(place)))
    return nearest
