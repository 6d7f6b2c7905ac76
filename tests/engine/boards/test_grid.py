import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine import UnreadableOrder
from pbem.engine.boards import HexGrid, SquareGrid, numbers

GRIDS = [SquareGrid(9, 7), SquareGrid(9, 7, diagonals=True, upward=True), HexGrid(9, 7)]
PLACES = st.sampled_from(list(GRIDS[0]))
each_grid = pytest.mark.parametrize("grid", GRIDS, ids=["squares", "diagonals", "hexes"])
quick = settings(max_examples=40, deadline=None)


def on_paper(grid, cell):
    column, row = cell
    return (column * math.sqrt(3) / 2, row + column % 2 / 2) if isinstance(grid, HexGrid) else cell


def test_places_are_named_row_by_row():
    assert list(SquareGrid(2, 2)) == ["a1", "b1", "a2", "b2"]
    assert list(HexGrid(2, 2, naming=numbers)) == ["1,1", "2,1", "1,2", "2,2"]
    assert [SquareGrid(60, 1).at(column, 0) for column in (-1, 25, 26, 52, 60)] == [None, "z1", "aa1", "ba1", None]


@pytest.mark.parametrize(
    "typed", ["c7", "C7", " c 7 ", "c-7", "C07", "(c7).", "\uff43\uff17", "c\u00a07", "\ufeffc7\r\n", "\u201cc7\u201d"]
)
def test_a_place_is_read_as_people_type_it(typed):
    assert SquareGrid(8, 8).parse(typed) == "c7"


def test_numbered_places_keep_their_two_numbers_apart():
    grid = SquareGrid(12, 12, naming=numbers)
    assert [grid.parse(typed) for typed in ("(1, 11)", "11 1", "10-01")] == ["1,11", "11,1", "10,1"]
    for typed in ("111", "-1,2", "1,-2", "0,1"):
        with pytest.raises(UnreadableOrder):
            grid.parse(typed)


@pytest.mark.parametrize("typed", ["z9", "c0", "c70", "c7 c6", ""])
def test_what_is_no_place_is_refused_with_the_size_of_the_board(typed):
    with pytest.raises(UnreadableOrder, match="not on the board, which runs from a1 to h8"):
        SquareGrid(8, 8).parse(typed)


def test_an_authors_mistakes_are_named():
    grid = SquareGrid(2, 2)
    for call in (grid.distance, grid.route, grid.line):
        with pytest.raises(KeyError, match="'c3' is not a place"):
            call("a1", "c3")
    with pytest.raises(ValueError, match="at least one column"):
        HexGrid(0, 3)
    with pytest.raises(ValueError, match="same name"):
        list(SquareGrid(11, 11, naming=lambda x, y: (f"{x + 1}{y + 1}", "", "")))


def test_north_is_up_whichever_way_the_rows_run():
    assert SquareGrid(3, 3).neighbours("a1") == {"E": "b1", "S": "a2"}
    assert SquareGrid(3, 3, upward=True, diagonals=True).neighbours("a1") == {"N": "a2", "E": "b1", "NE": "b2"}
    assert HexGrid(3, 3).neighbours("b1") == {"NE": "c1", "SE": "c2", "S": "b2", "SW": "a2", "NW": "a1"}
    assert list(SquareGrid(3, 3).ray("a1", "SE")) == ["b2", "c3"]


def test_cells_go_on_beyond_the_edge():
    grid = HexGrid(3, 3)
    assert grid.beside((0, 0), "NW") == (-1, -1)
    assert grid.cell_distance((-1, -1), (2, 1)) == 3


@each_grid
@quick
@given(PLACES)
def test_distance_and_range_count_steps_between_neighbours(grid, start):
    reached = {start}
    for steps in range(16):
        assert reached == {place for place in grid if grid.distance(start, place) <= steps}
        assert grid.within(start, steps) == [place for place in grid if place in reached]
        reached |= {near for place in reached for near in grid.neighbours(place).values()}


@each_grid
@quick
@given(PLACES, PLACES)
def test_a_line_crosses_what_a_ruler_would(grid, one, other):
    """Walk the line on paper, and note which centres are nearest at each point."""
    centres = {place: on_paper(grid, cell) for place, cell in grid.cells.items()}
    (x, y), (u, v), found = centres[one], centres[other], {}
    for step in range(1, 401):
        gaps = {p: math.dist((x + (u - x) * step / 401, y + (v - y) * step / 401), at) for p, at in centres.items()}
        least = min(gaps.values())
        found[frozenset(place for place, gap in gaps.items() if gap < least + 1e-9)] = None
    crossed = [places for places in found if places not in ({one}, {other})]
    assert [set(places) for places in grid.line(one, other)] == crossed


@each_grid
@quick
@given(PLACES, PLACES, st.sets(PLACES, max_size=20))
def test_sight_is_mutual_and_the_ends_never_block(grid, one, other, blocked):
    assert grid.sees(one, other, blocked) == grid.sees(other, one, blocked | {one, other})


def test_a_line_along_a_side_is_blocked_only_by_both_places():
    grid = HexGrid(3, 3)
    assert [grid.sees("a2", "c2", blocked) for blocked in ({"b1"}, {"b2"}, {"b1", "b2"})] == [True, True, False]
    assert grid.sees("a1", "c1", {"b1"})


def test_a_line_through_a_corner_passes_between_the_squares_there():
    assert SquareGrid(3, 3).sees("a1", "c3", {"a2", "b1"})
    assert not SquareGrid(3, 3).sees("a1", "c3", {"b2"})


@quick
@given(PLACES, PLACES)
def test_what_is_ahead_and_toward_goes_by_the_angle_on_paper(origin, place):
    grid, products = GRIDS[2], {}
    (x, y), (u, v) = on_paper(grid, grid.cells[origin]), on_paper(grid, grid.cells[place])
    for way in grid.directions:
        a, b = on_paper(grid, grid.beside(grid.cells[origin], way))
        products[way] = (a - x) * (u - x) + (b - y) * (v - y)
        assert grid.ahead(origin, way, place) == (products[way] > -1e-9)
    assert grid.toward(origin, place) == tuple(way for way in products if products[way] > max(products.values()) - 1e-9)
