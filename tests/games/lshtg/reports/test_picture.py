import math
import re

from pbem.engine.render import SIDE_STYLES
from pbem.games.lshtg.reports.symbols import owner, places, short
from tests.games.lshtg.scenarios import RULES, given, new_game, side, u
from tests.support.drawn import Drawn, texts


def drawn(game, name):
    return Drawn(RULES.picture(game.desk(name), []))


def test_an_enemy_out_of_sight_leaves_no_trace():
    near, far = (given(side("Scout 5,5"), side(f"9 Warrior {square}")) for square in ("5,6", "9,9"))
    assert drawn(near, "ada").svg == drawn(far, "ada").svg


def test_an_enemy_once_seen_is_drawn_with_its_date():
    game = given(side("Scout 5,5"), side("9 Citizen 5,5"))
    assert (texts(drawn(game, "ada").pieces["5,5"]), "as last seen" in drawn(game, "ada").legend) == (["9"], False)
    game.when("ada", "move Scout to 3,3")
    picture = drawn(game, "ada")
    assert picture.title("5,5") == "5,5, in round 1: Ben's 9 Citizen."
    assert "r1" in texts(picture.root[1])
    assert "as last seen" in picture.legend


def test_a_click_moves_all_that_its_token_counts():
    game = given(side(u("3 Warrior 5,5", army="North"), "2 Scout 5,5", u("4 Warrior 2,2", army="South")))
    pieces = drawn(game, "ada").pieces
    assert {name: texts(piece) for name, piece in pieces.items()} == {"all at 5,5": ["5"], "South": ["4"], "Home": []}
    game.when("ada", pieces["all at 5,5"].get("data-on-place").format(place="5,6"))
    assert [texts(piece) for piece in drawn(game, "ada").pieces.values() if piece.get("data-place") == "5,6"] == [["5"]]


def test_thousands_of_units_take_no_more_room_than_a_few():
    few, many = (drawn(given(side(*(f"{count} Warrior {x},6" for x in (2, 3, 4)))), "ada") for count in (30, 1250))
    assert [texts(piece) for name, piece in many.pieces.items() if name != "Home"] == [["1.2k"]] * 3
    assert len(many.svg) < len(few.svg) + 200
    assert list(map(short, (999, 1000, 9999, 25_400))) == ["999", "1k", "9.9k", "25k"]


def test_the_owners_badge_on_a_contested_city_is_clear_of_both_numbers():
    x, y = map(float, re.findall(r"-?[\d.]+", owner(SIDE_STYLES[0], 2).get("transform"))[:2])
    assert all(math.dist((x, y), centre) > 20 for centre, _ in places(2, in_city=True))


def test_a_large_map_has_a_close_up_of_ones_own_land():
    game = new_game("Ada", "Ben", "Cy", "Di")
    picture, (x, y) = drawn(game, "ada"), map(int, game.state.board.capitals[0].split(","))
    [caption] = [text for text in texts(picture.root) if text.startswith("Close-up")]
    left, top, right, bottom = map(int, caption.removeprefix("Close-up: ").replace(" to ", ",").split(","))
    assert (left <= x <= right, top <= y <= bottom, len(picture.places)) == (True, True, 28 * 28)


def test_a_square_is_named_by_its_terrain():
    assert drawn(given(side("Scout 5,5"), side()), "ada").about("5,6") == "plain"
