"""The path search. It knows nothing of grids, so a place may be anything hashable, such as a hex and a facing."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heapify, heappop, heappush
from sys import maxsize
from typing import Any, Generic, TypeVar

from msgspec import Struct

P = TypeVar("P", bound=Hashable)


class Route(Struct, Generic[P], frozen=True):
    """A way to `end`. `path` has the places stepped on, without the start."""

    end: P
    cost: int = 0
    path: tuple[P, ...] = ()


def search(
    start: P | list[Route[P]],
    steps: Callable[[Route[P]], Iterable[tuple[P, int]]],
    *,
    budget: int | None = None,
    order: Callable[[int, P, tuple[P, ...]], Any] | None = None,
) -> Iterator[Route[P]]:
    """The cheapest route to each place that can be reached, cheapest first. It works only as far as it is read.

    `start` is a place, or a list of routes to carry on from. `steps` gives the places one step beyond a route, each
    with that step's cost. Of equal routes the first found wins, unless `order(cost, end, path)` gives a key to sort
    them by. That key begins with the cost, to which it may add a lower bound of what remains, as A* does.
    """
    limit = maxsize if budget is None else budget
    starts = start if isinstance(start, list) else [Route(start)]
    starts = [route for route in starts if route.cost <= limit]
    queue = [(order(r.cost, r.end, r.path) if order else r.cost, count, r) for count, r in enumerate(starts)]
    heapify(queue)
    count, done = len(queue), set[P]()
    least: dict[P, int] = {}
    while queue:
        route = heappop(queue)[2]
        if route.end in done:
            continue
        done.add(route.end)
        yield route
        for place, cost in steps(route):
            if cost < 0:
                raise ValueError(f"The step from {route.end} to {place} costs {cost}, but no cost may be below 0.")
            if place in done or (cost := cost + route.cost) > limit:
                continue
            if place not in least or cost < least[place] or (order and cost == least[place]):
                least[place], path, count = cost, route.path + (place,), count + 1  # noqa: RUF005 (faster)
                heappush(queue, (order(cost, place, path) if order else cost, count, Route(place, cost, path)))
