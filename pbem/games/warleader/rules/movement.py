"""Moves, charges and field defenses (3.12, 3.13, H5)."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Count, IllegalOrder, Order, Seat, counted, listed
from pbem.games.warleader.model import facts, orders
from pbem.games.warleader.model.hexes import DIRECTIONS, FRONT, TURNS, Direction, Hex, is_hex
from pbem.games.warleader.model.orders import UnitId
from pbem.games.warleader.model.state import Charging, Gait, State, Unit, Works
from pbem.games.warleader.rules import combat, fire, melee, naming, victory
from pbem.games.warleader.rules.queries import has_room, in_front_arc, is_engaged, lead, obstruction
from pbem.games.warleader.rules.routes import Routes, Way
from pbem.games.warleader.rules.standing import DefensiveFire, halting
from pbem.games.warleader.rules.steps import Foreseeable

SHORTEST_CHARGE = 3


def why_no_move(unit: Unit) -> str | None:
    if "pinned" in unit.markers:
        return "is Pinned until the Advance Phase (rule H8)"
    if unit.done.charge:
        return "has declared a charge, which cannot be recalled (rule H5)"
    if unit.done.fired:
        return (
            "fires in the Skirmish Phase, which forfeits its move (rule H7). To move first, put the move above the shot"
        )
    return "has had its move for this turn (rule H5)" if unit.done.moved else None


def _movers(state: State, seat: Seat, ids: tuple[UnitId, ...]) -> list[Unit]:
    for unit in (naming.able(state, seat, id) for id in ids):
        if why := why_no_move(unit):
            raise IllegalOrder("move.unable", f"{unit.id} {why}.")
    return naming.stack(state, seat, ids)


def _walking(routes: Routes, way: Way, facing: Direction | None) -> Consequences:
    ids, turns = tuple(unit.id for unit in routes.stack), routes.turns_left(way)
    gait: Gait = "withdraw" if routes.held else "move"
    return [Walk(ids, gait, (routes.start.hex,), way.path, facing, 0 if facing else turns)]


def contacts(
    routes: Routes, ways: Iterable[Way], target: Unit, facing: Direction | None = None
) -> Iterator[tuple[Way, Direction]]:
    """The ways that can end with the target in Front, each with the facing that puts it there."""
    board = routes.state.board
    for way in (way for way in ways if board.distance(way.hex, target.hex) == 1):
        side, turns = board.hexside(way.hex, target.hex), routes.turns_left(way)
        if facings := [f for f in FRONT[side] if TURNS[way.facing, f] <= turns and facing in (None, f)]:
            yield way, min(facings, key=lambda f: TURNS[f, side])


def best_contact(
    routes: Routes, ways: Sequence[Way], target: Unit, facing: Direction | None = None
) -> tuple[Way, Direction] | None:
    """Of the contacts, the one that strikes hardest."""
    state, options = routes.state, []
    for way, final in contacts(routes, ways, target, facing):
        stack = [replace(unit, hex=way.hex, facing=final) for unit in routes.stack]
        charging = routes.charging and not melee.charge_broken_by(state, way.hex, target.hex)
        options.append((combat.shift(melee.blow(state, stack, target.hex, charging=charging)), way, final))
    return min(options)[1:] if options else None


def move(state: State, seat: Seat, order: orders.Move) -> Consequences:
    routes = Routes(state, _movers(state, seat, order.units))
    goal = naming.hex_of(state, order.goal)
    if goal in routes.enemies and (order.toward or not is_hex(order.goal)):
        target = lead(state, state.at(goal))
        if contact := best_contact(routes, routes.ways(order.via, goal, 1), target, order.facing):
            return _walking(routes, *contact)
    ways = routes.ways(order.via, None if order.toward else goal)
    if order.facing:
        ways = [way for way in ways if TURNS[way.facing, order.facing] <= routes.turns_left(way)]
    if not ways:
        raise _no_way(routes, order, goal)
    costs = state.board.costs_to(goal, routes.mounted) if order.toward else {goal: 0}
    ahead: Direction = "S" if seat else "N"
    way = min(ways, key=lambda way: (costs[way.hex], way.cost, TURNS[way.facing, order.facing or ahead]))
    return _walking(routes, way, order.facing)


def _no_way(routes: Routes, order: orders.Move, goal: Hex) -> IllegalOrder:
    """Say what stands in the way, and offer the most of the move that can be made."""
    state, name = routes.state, listed(order.units)
    instead = orders.Move(order.units, order.goal, toward=True)
    stuck = next((hex for n, hex in enumerate(order.via, 1) if not routes.passing(order.via[:n])), goal)
    if routes.ways(order.via, None if order.toward else goal):
        why = f"{name} would have too few movement points left to turn to {order.facing}"
        instead = replace(order, facing=None)
    elif routes.held:
        ends = listed((way.hex for way in routes.ways() if way.path), "or")
        why = f"{name} starts in the Front of {routes.fronts[routes.start.hex].id}, so it may only turn"
        why += f", or withdraw to {ends}" if ends else ": there is nowhere to withdraw to"
    elif stuck in routes.enemies and (stuck != goal or is_hex(order.goal)):
        why = f"{stuck} is held by the enemy"
    elif not state.board.can_stand(stuck, routes.mounted):
        why = f"{stuck} is {state.board.ground(stuck)}, which {name} cannot enter"
    elif stuck == goal and routes.passing(order.via, goal):
        why = f"{goal} holds {listed(u.id for u in state.at(goal))} by then, and has room for one GC and two ICs"
    else:
        needed = state.board.costs_to(stuck, routes.mounted)[routes.start.hex]
        why = f"{name} has {counted(routes.points, 'movement point')}, "
        if stuck in routes.enemies:
            why += f"and cannot get next to {order.goal} and face it"
        elif routes.points < needed < 1000:
            why += f"and the way to {stuck} costs at least {needed}"
        else:
            why += f"and cannot reach {stuck}: turns cost points, and an enemy's Front ends a move"
    return IllegalOrder("move.no_way", f"{why} (rule H5).", instead, shorten=True)


def march(state: State, seat: Seat, order: orders.March) -> Consequences:
    first = _movers(state, seat, order.units)[0]
    path = [first.hex]
    for side in order.steps * (state.figures(first).mf if order.far else 1):
        if side in state.board.neighbours[path[-1]]:
            path.append(state.board.neighbours[path[-1]][side])
        elif not order.far or len(path) == 1:
            raise IllegalOrder("move.off_map", f"{side} of {path[-1]} is off the map.")
    via = () if order.far else tuple(path[1:-1])
    return move(state, seat, orders.Move(order.units, path[-1], via, order.far, order.facing))


def halt(state: State, seat: Seat, order: orders.Halt) -> Consequences:
    for id in order.units:
        naming.check_own(state, seat, id)
    return halting(state, seat, order.units or [unit.id for unit in state.army(seat) if not unit.done.moved])


def attack(state: State, seat: Seat, order: orders.Attack) -> Consequences:
    stack, target = naming.stack(state, seat, order.units), naming.enemy(state, seat, order.target)
    first, aimed = stack[0], [facts.Aimed(unit.id, target.id) for unit in stack]
    if state.board.distance(first.hex, target.hex) == 1:
        if (side := state.board.hexside(first.hex, target.hex)) in FRONT[first.facing]:
            return aimed
        if first.done.turns_left:
            facing = min(FRONT[side], key=lambda each: TURNS[first.facing, each])
            return [*aimed, *turn(state, seat, orders.Face(order.units, facing))]
    elif state.figures(first).fire and not is_engaged(state, target):
        reason = f'{first.id} can shoot. Say "fire" for that, or "move {first.id} to {target.id}" for melee.'
        closing = orders.Move(order.units, target.id, toward=True)
        instead = orders.Fire(first.id, target.id) if target in fire.targets(state, first) else closing
        raise IllegalOrder("attack.which", reason, instead)
    return [*aimed, *move(state, seat, orders.Move(order.units, target.id))]


def can_turn(state: State, seat: Seat, order: orders.Face) -> bool:
    """Whether the Movement Phase still has a turn to offer these units."""
    units = [unit for unit in state.present(order.units) if unit.seat == seat]
    return all(unit.done.turns_left or not why_no_move(unit) for unit in units)


def turn(state: State, seat: Seat, order: orders.Face) -> Consequences:
    stack = naming.stack(state, seat, order.units)
    first, ids = stack[0], tuple(unit.id for unit in stack)
    if all(unit.done.turns_left for unit in stack):
        allowed = first.done.turns_left
    else:
        routes = Routes(state, _movers(state, seat, order.units))
        allowed = routes.turns_left(routes.start)
    if TURNS[first.facing, order.facing] > allowed:
        nearest = min(
            (f for f in DIRECTIONS if TURNS[first.facing, f] <= allowed), key=lambda f: TURNS[f, order.facing]
        )
        reason = f"{first.id} faces {first.facing}, and has the points to turn {counted(allowed, 'hexside')} (rule H5)."
        raise IllegalOrder("move.turn", reason, orders.Face(order.units, nearest), shorten=True)
    return [facts.Turned(ids, order.facing), facts.MoveEnded(ids)]


def why_not_fresh(state: State, unit: Unit, class_: str) -> str | None:
    """Charging and building both need a Fit, unengaged unit that has not fired or moved."""
    if state.figures(unit).class_ != class_:
        return f"is not {class_.title()} (rule H5)"
    if unit.status != "fit":
        return f"is {unit.status.title()}, and must be Fit (rule H5)"
    return "is engaged (rule H5)" if is_engaged(state, unit) else why_no_move(unit)


def charge_at(state: State, unit: Unit, target: Unit, via: Sequence[Hex] = ()) -> Charging | str:
    """The best charge, or why there is none."""
    away, routes = state.board.distance(unit.hex, target.hex), Routes(state, [unit], charging=True)
    if away < SHORTEST_CHARGE:
        return f"{target.id} is {away} hexes away, and a charge needs at least {SHORTEST_CHARGE}"
    if away > routes.points + 1:
        return f"{target.id} is {away} hexes away, and {unit.id} has {routes.points} movement points"
    if not in_front_arc(state, unit, target.hex):
        return f"{target.id} is outside the Front arc of {unit.id}"
    if hidden := obstruction(state, unit.hex, target.hex):
        return f"{unit.id} cannot see {target.id}: {hidden}"
    booked = {other.done.charge.path[-1] for other in state.units.values() if other.done.charge}
    ways = [way for way in routes.ways(via, target.hex, 1) if way.hex not in booked]
    # A path that is given in full is kept to.
    ways = [way for way in ways if via and way.hex == via[-1]] or ways
    if not (contact := best_contact(routes, ways, target)):
        return f"No path to {target.id} keeps to clear, road or hill within {routes.points} points, with no paid turn"
    return Charging(target.hex, contact[0].path, contact[1])


def chargeable(state: State, unit: Unit) -> list[tuple[Unit, Charging]]:
    if why_not_fresh(state, unit, "cavalry"):
        return []
    leads = [enemy for enemy in state.army(1 - unit.seat) if enemy == lead(state, state.at(enemy.hex))]
    return [(enemy, found) for enemy in leads if isinstance(found := charge_at(state, unit, enemy), Charging)]


def declare_charge(state: State, seat: Seat, order: orders.Charge) -> Consequences:
    unit = naming.able(state, seat, order.unit)
    if why := why_not_fresh(state, unit, "cavalry"):
        moves = not why_no_move(unit) and not is_engaged(state, unit)
        closing = orders.Move((unit.id,), order.target, toward=True) if moves else None
        raise IllegalOrder("charge.unable", f"{unit.id} cannot charge: it {why}.", closing)
    target = naming.enemy(state, seat, order.target)
    if isinstance(found := charge_at(state, unit, target, order.via), str):
        others = sorted((enemy.id for enemy, _ in chargeable(state, unit)), key=lambda id: id != target.id)
        instead: Order = (
            orders.Charge(unit.id, others[0]) if others else orders.Move((unit.id,), target.id, toward=True)
        )
        raise IllegalOrder("charge.no_way", f"{found} (rule H5).", instead)
    return [facts.ChargeDeclared(unit.id, target.id, found)]


def charges(state: State) -> list[Consequence]:
    return [
        Walk((unit.id,), "charge", (unit.hex,), charge.path, charge.facing)
        for unit in state.units.values()
        if (charge := unit.done.charge)
    ]


class Walk(Foreseeable, frozen=True):
    """One hex at a time, each of which may draw fire. `trail` runs from the start to where the units stand."""

    units: tuple[UnitId, ...]
    gait: Gait
    trail: tuple[Hex, ...]
    path: tuple[Hex, ...]
    facing: Direction | None = None
    turns_left: Count = 0

    def follows(self, state: State) -> Consequences:
        units = state.present(self.units)
        going = [unit for unit in units if unit.stands and "pinned" not in unit.markers]
        if self.gait == "charge":
            going = [unit for unit in going if unit.done.charge]
        # The others stay with a lead unit that is stopped, but it does not wait for them.
        if not going or going[0].id != self.units[0]:
            return self._stopping(state, units)
        if stopped := [unit for unit in units if unit not in going]:
            return [*self._stopping(state, stopped), replace(self, units=tuple(unit.id for unit in going))]
        ids = tuple(unit.id for unit in going)
        if not self.path:
            if not has_room(state, self.trail[-1], going):
                return self._stopping(state, going)
            turned = [facts.Turned(ids, self.facing)] if self.facing and self.facing != going[0].facing else []
            return [*turned, facts.MoveEnded(ids, self.turns_left)]
        origin, hex = self.trail[-1], self.path[0]
        # A ruling may have put an enemy in the way of a declared charge.
        if any(other.seat != going[0].seat for other in state.at(hex)):
            return self._stopping(state, going)
        facing = None if self.gait == "withdraw" else state.board.hexside(origin, hex)
        onward = replace(self, trail=(*self.trail, hex), path=self.path[1:])
        stepped = facts.Stepped(ids, origin, hex, self.gait, facing)
        return [stepped, *victory.claims(state, going, hex), DefensiveFire(ids), onward]

    def _stopping(self, state: State, units: list[Unit]) -> list[Consequence]:
        """Units stopped among friends fall back to the last hex with room."""
        if not units:
            return []
        stopped: list[Consequence] = [facts.MoveEnded(tuple(unit.id for unit in units), halted=True)]
        if not has_room(state, self.trail[-1], units):
            hexes = (*reversed(self.trail), *state.board.within(self.trail[0], 3))
            mounted = any(state.figures(unit).is_mounted for unit in units)
            back = next(hex for hex in hexes if has_room(state, hex, units) and state.board.can_stand(hex, mounted))
            stopped += [facts.UnitPlaced(unit.id, back, unit.facing, "no room") for unit in units]
        return [*stopped, *(facts.ChargeEnded(unit.id, "it found no room") for unit in units if unit.done.charge)]


def raised(works: Works, facing: Direction) -> Works:
    """Each Front hexside goes up one stage."""
    front = FRONT[facing]
    earthwork = tuple(d for d in DIRECTIONS if d in works.earthwork or (d in front and d in works.stakes))
    stakes = tuple(d for d in DIRECTIONS if d not in earthwork and (d in front or d in works.stakes))
    return Works(works.hex, stakes, earthwork)


def build(state: State, seat: Seat, order: orders.Build) -> Consequences:
    unit = naming.able(state, seat, order.unit)
    if why := why_not_fresh(state, unit, "infantry"):
        raise IllegalOrder("build.unable", f"{unit.id} cannot build: it {why}.")
    before = state.works.get(unit.hex, Works(unit.hex))
    if (after := raised(before, unit.facing)) == before:
        raise IllegalOrder("build.finished", f"The Front of {unit.id} has its earthwork already (rule H5).")
    return [facts.Built(after, unit.id), facts.MoveEnded((unit.id,))]
