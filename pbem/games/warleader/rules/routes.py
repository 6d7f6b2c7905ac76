"""Where a unit or a stack can get to, and how (2.34, H5)."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import TypeAlias

from msgspec import Struct

from pbem.engine.boards import Route, search
from pbem.games.warleader.model.board import Board
from pbem.games.warleader.model.hexes import DIRECTIONS, TURNS, Direction, Hex
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules.queries import enemy_fronts, has_room

# A step into a Front hex turns the unit for nothing.
_PAID_TURNS = {facing: {side: max(0, TURNS[facing, side] - 1) for side in DIRECTIONS} for facing in DIRECTIONS}
# Where the search stands: a hex and a facing, such as "1F10 NE", or only the hex for a unit that turns freely.
_Stance: TypeAlias = str


class Way(Struct, frozen=True, order=True, gc=False):
    """The cheapest way to arrive in a hex with one facing. Ways sort by cost, and then by length."""

    cost: int
    length: int
    path: tuple[Hex, ...]
    hex: Hex
    facing: Direction


@cache
def _hex(stance: _Stance) -> Hex:
    return stance.partition(" ")[0]


@cache
def _facing(stance: _Stance) -> Direction | None:
    return next((side for side in DIRECTIONS if stance.endswith(f" {side}")), None)


@lru_cache(maxsize=32)
def _steps(board: Board, mounted: bool, charging: bool) -> Callable[[_Stance], list[tuple[Hex, _Stance, int]]]:
    """The steps that the ground allows, with their costs."""

    @cache
    def onward(stance: _Stance) -> list[tuple[Hex, _Stance, int]]:
        origin, facing, found = _hex(stance), _facing(stance), []
        for side, hex, entry in board.exits[mounted][origin]:
            turns = _PAID_TURNS[facing][side] if facing else 0
            if not charging or (not turns and (board.terrain[hex].charge_through or board.along_road(origin, hex))):
                found.append((hex, f"{hex} {side}" if facing else hex, turns + entry))
        return found

    return onward


class Routes:
    """For a stack with its lead unit first. A charge keeps to open ground and pays for no turn."""

    def __init__(self, state: State, stack: Sequence[Unit], *, charging: bool = False) -> None:
        figures = [state.figures(unit) for unit in stack]
        self.state, self.stack, self.charging = state, stack, charging
        self.points = min(each.mf for each in figures)
        self.mounted = any(each.is_mounted for each in figures)
        self.turns_freely = not figures[0].is_group
        self.start = Way(0, 0, (), stack[0].hex, stack[0].facing)
        self.fronts = enemy_fronts(state, stack[0].seat)
        self.enemies = {enemy.hex for enemy in state.army(1 - stack[0].seat)}
        self._occupied = {unit.hex for unit in state.units.values()}
        # Starting in an enemy's Front, it may only turn or withdraw.
        self.held = self.start.hex in self.fronts

    def ways(self, via: Sequence[Hex] = (), goal: Hex | None = None, near: int = 0) -> list[Way]:
        """Every legal end of a move through `via`, cheapest first; given a goal, only those `near` enough to it."""
        found = self.passing(via, goal, near)
        return [way for way in found if way.hex not in self._occupied or has_room(self.state, way.hex, self.stack)]

    def passing(self, via: Sequence[Hex] = (), goal: Hex | None = None, near: int = 0) -> list[Way]:
        """As `ways`, with those that end overstacked."""
        if self.held:
            found = [way for way in self._withdrawals() if set(via) <= {way.hex}]
            return [way for way in found if goal is None or self.state.board.distance(way.hex, goal) <= near]
        routes = [Route(self.start.hex if self.turns_freely else f"{self.start.hex} {self.start.facing}")]
        for hex in via:
            routes = self._spread(routes, hex, 0)
        return [self._way(route) if route.path else self.start for route in self._spread(routes, goal, near)]

    def _way(self, route: Route[_Stance]) -> Way:
        if facing := _facing(route.end):
            path = tuple(map(_hex, route.path))
        else:
            path = route.path
            facing = self.state.board.hexside(path[-2] if len(path) > 1 else self.start.hex, route.end)
        return Way(route.cost, len(path), path, path[-1], facing)

    def _withdrawals(self) -> list[Way]:
        exits = self.state.board.exits[self.mounted][self.start.hex]
        free = [hex for _, hex, cost in exits if cost <= self.points and hex not in {*self.fronts, *self.enemies}]
        return [self.start, *(Way(self.points, 1, (hex,), hex, self.start.facing) for hex in free)]

    def _spread(self, starts: list[Route[_Stance]], goal: Hex | None, near: int) -> list[Route[_Stance]]:
        distance, onward = self.state.board.distance, _steps(self.state.board, self.mounted, self.charging)
        points, fronts, enemies = self.points, self.fronts, self.enemies

        def steps(route: Route[_Stance]) -> Sequence[tuple[_Stance, int]]:
            if not (left := points - route.cost) or _hex(route.end) in fronts:
                return ()
            return [
                (stance, cost)
                for hex, stance, cost in onward(route.end)
                if cost <= left and hex not in enemies and not (goal and cost + distance(hex, goal) - near > left)
            ]

        found = search(starts, steps, order=lambda cost, _, path: (cost, len(path), path))
        return [route for route in found if goal is None or distance(_hex(route.end), goal) <= near]

    def turns_left(self, way: Way) -> int:
        """The hexsides it may turn at the end of this way: one for free, and one for each point left."""
        if self.held and way.path:
            return 0
        if self.turns_freely:
            return 3
        return 1 if self.charging or (way.path and way.hex in self.fronts) else 1 + self.points - way.cost
