"""What a step costs, and the cheapest way across a map."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from pbem.engine.boards import Route, search
from pbem.games.lshtg.model.board import IMPASSABLE, TERRAINS, Square, Terrain, distance, grid_of, xy

# What a route will pay to stay out of a square that it should shun.
DETOUR = 12


class Gait(NamedTuple):
    flying: bool = False
    swims: bool = False
    sure_footed: bool = False
    goes_anywhere: bool = False


@cache
def step_cost(gait: Gait, leaving: Terrain, entering: Terrain) -> int | None:
    """None if the step cannot be taken, or would be death."""
    if gait.flying or gait.goes_anywhere:
        return 1
    if entering in IMPASSABLE:
        return None
    if gait.sure_footed:
        return 1
    hard_in = entering in ("hill", "forest") or (entering == "water" and not gait.swims)
    hard_out = leaving == "valley" or (leaving == "water" and not gait.swims)
    return 1 + hard_in + hard_out


@cache
def _costs(gait: Gait) -> dict[str, dict[str, int | None]]:
    def cost(leaving: Terrain, entering: Terrain) -> int | None:
        # A flier has to rest, and cannot on lava.
        return 2 if gait.flying and entering == "lava" else step_cost(gait, leaving, entering)

    return {a: {b: cost(leaving, entering) for b, entering in TERRAINS.items()} for a, leaving in TERRAINS.items()}


@lru_cache(maxsize=16)
def _exits(rows: tuple[str, ...], gait: Gait) -> Callable[[Square], list[tuple[Square, int]]]:
    """The steps that can be taken from a square, with their costs."""
    grid, costs = grid_of(len(rows[0]), len(rows)), _costs(gait)
    letters = dict(zip(grid, "".join(rows), strict=True))

    @cache
    def exits(square: Square) -> list[tuple[Square, int]]:
        onward = costs[letters[square]]
        return [(near, cost) for near in grid.neighbours(square).values() if (cost := onward[letters[near]])]

    return exits


@lru_cache(maxsize=8192)
def cheapest(
    rows: tuple[str, ...], gait: Gait, start: Square, goal: Square, shunned: frozenset[Square] = frozenset()
) -> tuple[Square, ...] | None:
    """The squares after `start`, by A*. Of equal ways it takes the straightest."""
    exits, (goal_x, goal_y) = _exits(rows, gait), xy(goal)

    def steps(route: Route[Square]) -> list[tuple[Square, int]]:
        plain = exits(route.end)
        return [(near, cost + DETOUR * (near in shunned)) for near, cost in plain] if shunned else plain

    def order(cost: int, square: Square, _: object) -> tuple[int, ...]:
        x, y = xy(square)
        across, along = abs(goal_x - x), abs(goal_y - y)
        return cost + max(across, along), across + along, cost, x, y

    return next((route.path for route in search(start, steps, order=order) if route.end == goal), None)


@lru_cache(maxsize=64)
def reachable(rows: tuple[str, ...], gait: Gait, start: Square) -> frozenset[Square]:
    """The squares to which there is a way, however long."""
    exits, found, edge = _exits(rows, gait), {start}, {start}
    while edge := {near for square in edge for near, _ in exits(square)} - found:
        found |= edge
    return frozenset(found)


def within(rows: tuple[str, ...], gait: Gait, start: Square, points: int) -> frozenset[Square]:
    """The squares that so many points of movement pay the way to."""
    exits = _exits(rows, gait)
    routes = search(start, lambda route: exits(route.end))
    return frozenset(route.end for route in takewhile(lambda route: route.cost <= points, routes))


def nearest(
    rows: tuple[str, ...], gait: Gait, start: Square, is_wanted: Callable[[Square], bool], toward: Square
) -> Route[Square] | None:
    """The cheapest way to a wanted square. Of equals it takes the one nearest to `toward`."""
    exits = _exits(rows, gait)
    routes = search(start, lambda route: exits(route.end), order=lambda cost, end, _: (cost, distance(end, toward)))
    return next((route for route in routes if route.path and is_wanted(route.end)), None)


def walking_cost(rows: tuple[str, ...], start: Square, goal: Square) -> int | None:
    if (path := cheapest(rows, Gait(), start, goal)) is None:
        return None
    terrains = [TERRAINS[rows[y - 1][x - 1]] for x, y in map(xy, (start, *path))]
    return sum(step_cost(Gait(), terrains[step], terrains[step + 1]) or 0 for step in range(len(path)))
