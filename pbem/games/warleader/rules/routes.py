"""Where a unit or a stack can get to, and how (2.34, H5)."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from pbem.games.warleader.model.hexes import DIRECTIONS, TURNS, Direction, Hex
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules.queries import enemy_fronts, has_room

# A step into a Front hex turns the unit for nothing.
_PAID_TURNS = {facing: {side: max(0, TURNS[facing, side] - 1) for side in DIRECTIONS} for facing in DIRECTIONS}


class Way(NamedTuple):
    """The cheapest way to arrive in a hex with one facing. Ways sort by cost, and then by length."""

    cost: int
    length: int
    path: tuple[Hex, ...]
    hex: Hex
    facing: Direction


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
        else:
            found = [self.start]
            for hex in via:
                found = [way for way in self._spread(found, hex, 0) if way.hex == hex]
            found = self._spread(found, goal, near)
        return [way for way in found if goal is None or self.state.board.distance(way.hex, goal) <= near]

    def _withdrawals(self) -> list[Way]:
        exits = self.state.board.exits[self.mounted][self.start.hex]
        free = [hex for _, hex, cost in exits if cost <= self.points and hex not in {*self.fronts, *self.enemies}]
        return [self.start, *(Way(self.points, 1, (hex,), hex, self.start.facing) for hex in free)]

    def _spread(self, starts: list[Way], goal: Hex | None, near: int) -> list[Way]:
        board, exits = self.state.board, self.state.board.exits[self.mounted]
        points, free = self.points, self.turns_freely
        frontier, found = sorted(starts), {}
        # The least that each arrival is known to cost, so that dearer ways are never queued.
        least: dict[tuple[Hex, Direction | None], int] = {}
        while frontier:
            way = heapq.heappop(frontier)
            spent, length, path, origin, facing = way
            if (key := (origin, None if free else facing)) in found:
                continue
            found[key] = way
            if origin in self.fronts or spent == points:
                continue
            for side, hex, entry in exits[origin]:
                turns = 0 if free else _PAID_TURNS[facing][side]
                cost, key = spent + turns + entry, (hex, None if free else side)
                if cost > least.get(key, points) or hex in self.enemies:
                    continue
                if goal and cost + board.distance(hex, goal) - near > points:
                    continue
                if self.charging and (
                    turns or not (board.terrain[hex].charge_through or board.along_road(origin, hex))
                ):
                    continue
                least[key] = cost
                heapq.heappush(frontier, Way(cost, length + 1, (*path, hex), hex, side))
        return list(found.values())

    def turns_left(self, way: Way) -> int:
        """The hexsides it may turn at the end of this way: one for free, and one for each point left."""
        if self.held and way.path:
            return 0
        if self.turns_freely:
            return 3
        return 1 if self.charging or (way.path and way.hex in self.fronts) else 1 + self.points - way.cost
