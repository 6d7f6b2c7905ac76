import pytest

from pbem.engine.boards import HexGrid, SquareGrid, numbers
from pbem.engine.render import text_map
from pbem.engine.render.report import WIDTH


def lines(grid, marks, **options):
    [diagram] = text_map(grid, marks, **options)
    assert diagram.sketch
    return [line.rstrip() for line in diagram.lines]


def test_squares_stand_under_their_columns():
    assert lines(SquareGrid(2, 2), {"b1": "K"}) == ["    a  b", " 1  .  K", " 2  .  .", "    a  b"]
    assert lines(SquareGrid(2, 2, upward=True), {"b1": "K"}, footer=False) == ["    a  b", " 2  .  .", " 1  .  K"]


def test_every_second_column_of_hexes_lies_a_line_lower():
    assert lines(HexGrid(3, 1), {"b1": "K"}, footer=False) == ["     a  b  c", " 1   .     .   1", " 1      K      1"]
    assert lines(HexGrid(3, 1), {"b1": "K"}, columns=range(1, 3))[:3] == ["     b  c", " 1      .   1", " 1   K      1"]


def test_a_long_mark_widens_the_columns():
    assert lines(SquareGrid(2, 1), {"b1": "King"}, footer=False) == ["      a    b", " 1    . King"]


def test_labels_that_would_run_together_are_written_downward():
    drawn = lines(SquareGrid(11, 1, naming=numbers), {}, width=2, columns=range(8, 11), footer=False)
    assert drawn == ["     1 1", "   9 0 1", " 1 . . ."]


@pytest.mark.parametrize("kind", [SquareGrid, HexGrid])
@pytest.mark.parametrize("columns", [1, 20, 21, 22, 32, 63, 99])
@pytest.mark.parametrize("width", [2, 3, 4])
def test_a_wide_map_comes_in_parts_that_fit_a_mail(kind, columns, width):
    drawn = [line for part in text_map(kind(columns, 12), {}, width=width) for line in part.lines]
    assert max(map(len, drawn)) <= WIDTH
    assert "".join(drawn).count(".") == columns * 12


def test_a_mark_off_the_grid_is_refused():
    with pytest.raises(KeyError, match="'c3' is not a place"):
        text_map(SquareGrid(2, 2), {"c3": "K"})
