"""The path search. It knows nothing of grids, so a place may be anything hashable, such as a hex and a facing."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heapify, heappop, heappush
from sys import maxsize
from typing import Any, Generic, TypeVar

from msgspec import Struct

P = TypeVar("P", bound=Hashable)


class Route(Struct, Generic[P], frozen=True, gc=False):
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
    beyond = maxsize if budget is None else budget + 1
    starts = start if isinstance(start, list) else [Route(start)]
    starts = [route for route in starts if route.cost < beyond]
    queue = [(order(r.cost, r.end, r.path) if order else r.cost, count, r) for count, r in enumerate(starts)]
    heapify(queue)
    count = len(queue)
    # The least that each place is known to cost, or -1 once its route is given.
    least: dict[P, int] = {}
    while queue:
        route = heappop(queue)[2]
        if least.get(route.end) == -1:
            continue
        least[route.end], spent = -1, route.cost
        yield route
        for place, cost in steps(route):
            if cost < 0:
                raise ValueError(f"The step from {route.end} to {place} costs {cost}, but no cost may be below 0.")
            total, known = spent + cost, least.get(place, beyond)
            if total < known or (order and total == known < beyond):
                least[place], path, count = total, route.path + (place,), count + 1  # noqa: RUF005 (faster)
                heappush(queue, (order(total, place, path) if order else total, count, Route(place, total, path)))
