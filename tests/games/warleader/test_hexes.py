"""The mapsheets and their geometry (2.1, 2.11, H2 to H4), mostly as properties."""

import math
from itertools import permutations

import pytest
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st

from pbem.engine import Setup
from pbem.games.warleader.content import modules
from pbem.games.warleader.model import hexes
from pbem.games.warleader.model.board import board_of, labels
from pbem.games.warleader.model.figures import Laid
from pbem.games.warleader.model.hexes import DIRECTIONS
from pbem.games.warleader.model.options import Options
from pbem.games.warleader.model.state import Lasting, State, Unit
from pbem.games.warleader.rules.queries import sees
from tests.games.warleader.scenarios import given

SHEETS, CHART = tuple(modules.shipped().own("sheets")), tuple(modules.shipped().own("terrain"))
OPPOSITE = dict(zip(DIRECTIONS, DIRECTIONS[3:] + DIRECTIONS[:3], strict=True))


def laid(*rows):
    """A negative number is that sheet half-turned."""
    return board_of(tuple(tuple(Laid(abs(number), number < 0) for number in row) for row in rows), SHEETS, CHART)


def centre(place):
    """On paper, with neighbours one apart."""
    return place[0] * math.sqrt(3) / 2, place[1] + place[0] % 2 / 2


def test_2_1_there_are_four_sheets_each_with_terrain_of_its_own():
    assert [sheet.number for sheet in SHEETS] == [1, 2, 3, 4]
    assert len({sheet.rows for sheet in SHEETS}) == 4
    assert all(len(set("".join(sheet.rows))) >= 4 for sheet in SHEETS)


def test_2_11_labels_run_from_a1_at_top_left_to_k20_at_bottom_right():
    board = laid([1])
    assert sorted(board.place) == sorted(f"1{row}{column}" for row in "ABCDEFGHIJK" for column in range(1, 21))
    by_corner = sorted(board.place, key=lambda hex: sum(centre(board.place[hex])))
    assert (by_corner[0], by_corner[-1]) == ("1A1", "1K20")


def test_h2_even_columns_sit_lower():
    near = laid([1]).neighbours
    assert near["1F10"] == {"N": "1E10", "NE": "1F11", "SE": "1G11", "S": "1G10", "SW": "1G9", "NW": "1F9"}
    assert near["1F11"] == {"N": "1E11", "NE": "1E12", "SE": "1F12", "S": "1G11", "SW": "1F10", "NW": "1E10"}


def test_h2_sheets_join_as_stated():
    board = laid([1, 2], [3, 4])
    assert (board.neighbours["1F20"]["NE"], board.neighbours["1F20"]["SE"]) == ("2F1", "2G1")
    assert board.neighbours["1K5"]["S"] == "3A5"
    assert laid([-1]).place["1K20"] == board.place["1A1"]


@settings(max_examples=25, deadline=None)
@for_all(
    st.sampled_from(list(permutations([1, 2, 3, 4]))),
    st.tuples(*[st.sampled_from([1, -1])] * 4),
    st.sampled_from([1, 2, 4]),
)
def test_2_1_any_sheets_join_any_way_round_with_no_gap_and_their_roads_meet(order, signs, across):
    numbers = [number * sign for number, sign in zip(order, signs, strict=True)]
    board = laid(*(numbers[start : start + across] for start in range(0, 4, across)))
    assert len(set(board.place.values())) == 880
    for hex, near in board.neighbours.items():
        column, row = board.place[hex]
        assert len(near) == 6 or column in (0, board.columns - 1) or row in (0, board.rows - 1)
        assert all(board.neighbours[other][OPPOSITE[side]] == hex for side, other in near.items())
        abroad = [other for other in near.values() if other[0] != hex[0]]
        assert all(board.terrain[other].id == "clear" for other in abroad)
        assert not (abroad and hex in board.roads) or any(other in board.roads for other in abroad)


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_h2_a_half_turn_keeps_neighbours_and_reverses_directions(number):
    upright, turned = laid([number]), laid([-number])
    for hex, near in upright.neighbours.items():
        assert turned.neighbours[hex] == {OPPOSITE[side]: other for side, other in near.items()}


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_each_sheets_roads_are_one_network(number):
    board, reached = laid([number]), {f"{number}F1"}
    while more := {h for hex in reached for h in board.neighbours[hex].values() if h in board.roads} - reached:
        reached |= more
    assert reached == board.roads


def test_h3_three_hexsides_are_front_two_flank_and_one_rear():
    assert [hexes.aspect("NE", side) for side in DIRECTIONS] == ["Front", "Front", "Front", "Flank", "Rear", "Flank"]


NIGHT = modules.data(Options("cold-kilns"), {})
MIDDLE = st.sampled_from(NIGHT.board.within("2I1", 7))


@settings(max_examples=60, deadline=None)
@for_all(MIDDLE, st.lists(MIDDLE, max_size=6, unique=True), MIDDLE)
def test_h4_sight_is_symmetric_among_terrain_troops_and_fog(origin, crowd, fog):
    units = {id: Unit(id, 0, hex, "N") for id, hex in zip(NIGHT.roster, crowd, strict=False)}
    state = State(Setup(("a", "b"), Options(), NIGHT), units, lasting=[Lasting("Fog", "Lampthief", 0, fog)])
    assert all(sees(state, origin, hex) == sees(state, hex, origin) for hex in NIGHT.board.within(origin, 5))


@pytest.mark.parametrize(
    ("ground", "between", "seen"),
    [
        ({}, None, True),
        ({"woods": "F10"}, None, False),
        ({"village": "F10"}, None, False),
        ({"hill": "F10"}, None, False),
        ({"marsh": "F10", "water": "E10"}, None, True),
        ({"woods": "G10 D10"}, None, True),
        ({"hill": "G10", "woods": "F10"}, None, True),
        ({}, "Pikes F10", False),
        ({}, "Reeve F10", True),
        ({"hill": "G10"}, "Pikes F10", True),
        ({"hill": "G10 F10"}, "Pikes F10", False),
    ],
)
def test_h4_sight_is_blocked_by_what_stands_higher_than_both_ends(ground, between, seen):
    assert sees(given(*filter(None, [between]), ground=ground).state, "5G10", "5D10") == seen


@pytest.mark.parametrize(("woods", "seen"), [("F11", True), ("G11", True), ("F11 G11", False)])
def test_h4_a_line_along_a_hexside_is_blocked_only_by_both_hexes(woods, seen):
    assert sees(given(ground={"woods": woods}).state, "5F10", "5F12") == seen


def test_h14_night_limits_sight():
    state = given(sight=4).state
    assert (sees(state, "5G10", "5C10"), sees(state, "5G10", "5B10")) == (True, False)


def test_a_span_is_the_block_between_its_corners_in_either_order():
    assert list(labels("B3-A2")) == ["A2", "A3", "B2", "B3"]
