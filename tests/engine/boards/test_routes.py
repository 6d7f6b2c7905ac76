from itertools import islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.boards import HexGrid, Route, SquareGrid, search

NODES = st.integers(0, 5)
GRAPHS = st.dictionaries(st.tuples(NODES, NODES), st.integers(0, 3), min_size=8)
quick = settings(max_examples=60, deadline=None)


def steps_in(graph):
    return lambda route: [(end, cost) for (start, end), cost in graph.items() if start == route.end]


def every_way(graph, path=(0,), cost=0):
    """Brute force: each way from 0 that visits no node twice."""
    yield cost, path
    for (start, end), price in graph.items():
        if start == path[-1] and end not in path:
            yield from every_way(graph, (*path, end), cost + price)


@quick
@given(GRAPHS, st.none() | st.integers(0, 6))
def test_each_place_within_the_budget_comes_once_by_its_cheapest_route(graph, budget):
    ways = [(cost, path) for cost, path in every_way(graph) if budget is None or cost <= budget]
    least = {path[-1]: cost for cost, path in sorted(ways, reverse=True)}
    found = list(search(0, steps_in(graph), budget=budget))
    assert sorted((route.end, route.cost) for route in found) == sorted(least.items())
    assert all((route.cost, (0, *route.path)) in ways for route in found)
    assert all(one.cost <= other.cost for one, other in pairwise(found))


@quick
@given(GRAPHS)
def test_an_order_settles_every_tie(graph):
    best = {}
    for cost, path in sorted(every_way(graph), key=lambda way: (way[0], len(way[1]), way[1])):
        best.setdefault(path[-1], Route(path[-1], cost, path[1:]))
    assert list(search(0, steps_in(graph), order=lambda cost, _, path: (cost, len(path), path))) == list(best.values())


def test_a_search_carries_on_from_routes_within_one_budget():
    starts = [Route("b", 2, ("b",)), Route("c", 4, ("c",)), Route("far", 9, ("far",))]
    found = search(starts, steps_in({("b", "c"): 1, ("c", "d"): 3}), budget=5)
    assert list(found) == [starts[0], Route("c", 3, ("b", "c"))]


def test_a_search_goes_only_as_far_as_it_is_read():
    endless = search(0, lambda route: [(route.end + 1, 1)])
    assert [route.path for route in islice(endless, 3)] == [(), (1,), (1, 2)]


def test_a_negative_cost_is_refused():
    with pytest.raises(ValueError, match="from 0 to 1 costs -1"):
        list(search(0, steps_in({(0, 1): -1})))


@pytest.mark.parametrize("grid", [SquareGrid(4, 4), SquareGrid(4, 4, diagonals=True), HexGrid(4, 4)])
@quick
@given(st.lists(st.none() | st.integers(1, 4), min_size=16, max_size=16), st.data())
def test_a_grid_finds_the_nearest_goal_around_what_is_blocked(grid, prices, data):
    entry = dict(zip(grid, prices, strict=True))
    blocked, goals = (data.draw(st.sets(st.sampled_from(list(grid)), max_size=3)) for _ in range(2))
    least = {"a1": 0}
    for _ in grid:
        for place, cost in list(least.items()):
            for near in grid.neighbours(place).values():
                if entry[near] and near not in blocked:
                    least[near] = min(least.get(near, 99), cost + entry[near])
    ground = {"blocked": blocked, "cost": lambda _, near: entry[near]}
    reach, route = grid.reach("a1", 5, **ground), grid.route("a1", goals, **ground)
    assert {place: way.cost for place, way in reach.items()} == {p: cost for p, cost in least.items() if cost <= 5}
    assert (route and route.cost) == min((least[goal] for goal in goals if goal in least), default=None)
    assert not route or (route.end in goals and sum(entry[place] for place in route.path) == route.cost)


def test_of_equal_routes_the_first_direction_wins():
    assert SquareGrid(3, 3).route("a1", "c3").path == ("b1", "c1", "c2", "c3")
