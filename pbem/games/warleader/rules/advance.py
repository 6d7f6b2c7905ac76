"""The Advance Phase: a step into an open Front hex, and a turn of one hexside (3.17, H11)."""

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, During, IllegalOrder, Order, Seat, listed
from pbem.games.warleader.model import facts, orders
from pbem.games.warleader.model.hexes import FRONT, TURNS, Direction, Hex
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import naming, victory
from pbem.games.warleader.rules.movement import why_no_move
from pbem.games.warleader.rules.queries import facing_of, is_engaged

# The code of a refusal that the Battle and Retreat Phases may yet remove.
NOT_YET_OPEN = "advance.not_yet_open"


def unpinning(state: State) -> list[Consequence]:
    return [facts.Unmarked(unit.id, "pinned") for unit in state.units.values() if "pinned" in unit.markers]


def open_hexes(state: State, stack: list[Unit]) -> list[Hex]:
    origin, mounted = stack[0].hex, any(state.figures(unit).is_mounted for unit in stack)
    front = FRONT[facing_of(state, origin)]
    return [hex for side, hex, _ in state.board.exits[mounted][origin] if side in front and not state.at(hex)]


def advance(state: State, seat: Seat, order: orders.Advance) -> Consequences:
    stack = naming.stack(state, seat, order.units)
    for unit in stack:
        if unit.status != "fit":
            raise IllegalOrder("advance.unable", f"{unit.id} is Shaken, and only Fit units advance (rule 3.17).")
        if unit.done.advanced or unit.done.rotated:
            raise IllegalOrder("advance.twice", f"{unit.id} may step once and then turn once, and no more (rule 3.17).")
    first, ids, origin = stack[0], tuple(unit.id for unit in stack), stack[0].hex
    facing, neighbours = facing_of(state, origin), state.board.neighbours[origin]
    hex = order.hex or neighbours.get(order.direction or facing)
    turning = _turning(stack, order.facing, replace(order, facing=None)) if order.facing else []
    if hex and hex in open_hexes(state, stack):
        return [facts.Stepped(ids, origin, hex, "advance"), *victory.claims(state, stack, hex), *turning]
    open, code = open_hexes(state, stack), "advance.no_way"
    if not hex:
        why = "That step leads off the map"
    elif hex not in [neighbours.get(side) for side in FRONT[facing]]:
        why = f"{first.id} is at {origin} by then, facing {facing}, so {hex} is not one of its three Front hexes"
    elif holders := state.at(hex):
        why = f"{hex} is not open: it holds {listed(unit.id for unit in holders)}"
        why += ". A stack advances by one order that names all its units" * any(u.done.advanced for u in holders)
        if all(is_engaged(state, unit) or not unit.stands or "fading" in unit.markers for unit in holders):
            code = NOT_YET_OPEN
    else:
        why = f"{hex} is {state.board.ground(hex)}, which {first.id} cannot enter"
    instead: Order | None = orders.Advance(order.units, open[0], facing=order.facing) if open else None
    if hex and state.board.distance(origin, hex) > 1 and not any(why_no_move(unit) for unit in stack):
        # Probably the everyday word, and not the phase.
        why, instead = (
            f"An advance is one hex, at the end of the turn. {why}",
            orders.Move(order.units, hex, toward=True),
        )
    raise IllegalOrder(code, f"{why} (rule 3.17).", instead)


def _turning(stack: list[Unit], facing: Direction, instead: orders.Advance | None) -> list[Consequence]:
    for unit in stack:
        if unit.done.rotated:
            raise IllegalOrder("advance.twice", f"{unit.id} has turned in this Advance Phase already (rule 3.17).")
    first = stack[0]
    if TURNS[first.facing, facing] > 1:
        ids = tuple(unit.id for unit in stack)
        nearest = min(FRONT[first.facing], key=lambda side: TURNS[side, facing])
        reason = f"{first.id} faces {first.facing}, and may turn one hexside in the Advance Phase (rule 3.17)."
        other = replace(instead, facing=nearest) if instead else During("advance", orders.Face(ids, nearest))
        raise IllegalOrder("advance.turn", reason, other)
    # An IC that looks another way than its stack turns its one hexside too, and no more.
    turns = {unit.id: min(FRONT[unit.facing], key=lambda side: TURNS[side, facing]) for unit in stack}
    sides = dict.fromkeys(turns.values())
    return [facts.Turned(tuple(id for id in turns if turns[id] == side), side) for side in sides]


def rotate(state: State, seat: Seat, order: orders.Face) -> Consequences:
    return _turning(naming.stack(state, seat, order.units), order.facing, None)
