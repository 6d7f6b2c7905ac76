"""What a step costs, and the cheapest way across a map."""

import heapq
from functools import cache, lru_cache
from typing import NamedTuple

from pbem.games.lshtg.model.board import IMPASSABLE, TERRAINS, Square, Terrain, at, xy

# What a route will pay to stay out of a square that it should shun.
DETOUR = 12
_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1))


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


@lru_cache(maxsize=8192)
def cheapest(
    rows: tuple[str, ...], gait: Gait, start: Square, goal: Square, shunned: frozenset[Square] = frozenset()
) -> tuple[Square, ...] | None:
    """The squares after `start`, by A*. Of equal ways it takes the straightest."""
    costs, avoid, (goal_x, goal_y) = _costs(gait), {xy(square) for square in shunned}, xy(goal)
    width, height = len(rows[0]), len(rows)
    best = {xy(start): 0}
    before: dict[tuple[int, int], tuple[int, int]] = {}
    edge = [(0, 0, 0, xy(start))]
    while edge:
        _, _, paid, here = heapq.heappop(edge)
        if here == (goal_x, goal_y):
            path = []
            while here in before:
                path.append(at(*here))
                here = before[here]
            return tuple(reversed(path))
        if paid > best[here]:
            continue
        onward = costs[rows[here[1] - 1][here[0] - 1]]
        for right, down in _STEPS:
            there = x, y = here[0] + right, here[1] + down
            if 0 < x <= width and 0 < y <= height and (cost := onward[rows[y - 1][x - 1]]):
                total = paid + cost + (DETOUR if there in avoid else 0)
                if total < best.get(there, total + 1):
                    best[there], before[there] = total, here
                    across, along = abs(goal_x - x), abs(goal_y - y)
                    heapq.heappush(edge, (total + max(across, along), across + along, total, there))
    return None


def walking_cost(rows: tuple[str, ...], start: Square, goal: Square) -> int | None:
    if (path := cheapest(rows, Gait(), start, goal)) is None:
        return None
    terrains = [TERRAINS[rows[y - 1][x - 1]] for x, y in map(xy, (start, *path))]
    return sum(step_cost(Gait(), terrains[step], terrains[step + 1]) or 0 for step in range(len(path)))
