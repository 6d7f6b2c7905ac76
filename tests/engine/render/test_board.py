import pytest

from pbem.engine.boards import HexGrid, SquareGrid
from pbem.engine.render import WATER, Panel, Token, board_picture
from tests.support.drawn import Drawn, texts

each_grid = pytest.mark.parametrize("grid", [SquareGrid(4, 3), SquareGrid(4, 3, upward=True), HexGrid(4, 3)])


@each_grid
def test_every_place_can_be_clicked_but_only_the_readers_pieces_write_orders(grid):
    tokens = [Token("Fox", "a1", 0, on_place="move Fox to {place}"), Token("Hen", "d3", 1, on_place="run to {place}")]
    drawn = Drawn(board_picture(grid, tokens, players=["Ada", "Ben"], reader=0))
    assert drawn.places == set(grid)
    orders = {name: piece.get("data-on-place") for name, piece in drawn.pieces.items()}
    assert orders == {"Fox": "move Fox to {place}", "Hen": None}
    assert drawn.legend == ["Ada (you)", "Ben"]
    assert drawn.alt == "The board, 4 by 3: Fox on a1, Hen on d3."


@each_grid
def test_terrain_and_moves_are_drawn_and_explained(grid):
    drawn = Drawn(board_picture(grid, terrain={"b2": WATER}, moves=[["a1", "a2"], ["c1"], []]))
    assert len(drawn.lines()) == 1
    assert drawn.legend == ["water", "moved"]


def test_pieces_that_share_a_place_stand_apart():
    drawn = Drawn(board_picture(SquareGrid(2, 2), [Token(f"Hen {n}", "a1", n) for n in range(10)]))
    assert len({piece.get("transform") for piece in drawn.pieces.values()}) == 10


def test_names_stay_text():
    name = '<a href="x">&'
    drawn = Drawn(board_picture(HexGrid(2, 2), [Token(name, "a1", 0, text=name, title=name)], players=[name]))
    assert (drawn.title(name), drawn.legend) == (name, [name])


def test_a_piece_off_the_grid_is_refused():
    with pytest.raises(KeyError, match="'c3' is not a place"):
        board_picture(SquareGrid(2, 2), [Token("Fox", "c3", 0)])


@pytest.mark.parametrize(("upward", "first_is_higher"), [(False, True), (True, False)])
def test_rows_run_as_the_grid_says(upward, first_is_higher):
    panel = Panel(SquareGrid(2, 2, upward=upward), range(2), range(2))
    assert (panel.centre("a1")[1] < panel.centre("a2")[1]) == first_is_higher


@each_grid
def test_a_panel_shows_and_labels_only_its_part(grid):
    panel = Panel(grid, range(1, 3), range(1, 2))
    assert list(panel) == [place for place in grid if place in panel] == ["b2", "c2"]
    assert [label.text for label in (*panel.column_labels(), *panel.row_labels())] == [*"bcbc22"]


def test_a_large_board_labels_every_fifth_column():
    assert texts(Drawn(board_picture(SquareGrid(60, 1))).root)[:3] == ["e", "j", "o"]
