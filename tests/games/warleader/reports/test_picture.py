from tests.games.warleader.scenarios import MISS, given, new_game
from tests.support.drawn import SVG, drawn, texts


def body(piece):
    return piece.find(f"{SVG}g")


def test_a_counter_is_turned_the_way_it_faces_and_the_sides_differ_in_shape():
    picture = drawn(given("Spears 1 J10 NE", "Axes 1 B10 S"), "ada")
    spears, axes = body(picture.pieces["Spears 1"]), body(picture.pieces["Axes 1"])
    assert (spears.get("transform"), axes.get("transform")) == ("rotate(60)", "rotate(180)")
    assert spears[-1].get("d") != axes[-1].get("d")
    assert len(picture.places) == 20 * 11


def test_morale_is_marked_by_letter():
    picture = drawn(given("Spears 1 J10", "Axes 1 B10 shaken pinned", "Axes 2 B12 broken"), "ada")
    assert {"S+P", "B"} <= set(texts(picture.root[1]))
    assert [word in picture.legend for word in ("Shaken", "Pinned", "Broken", "Fleeing")] == [True, True, True, False]


def test_every_unit_of_a_stack_can_be_clicked_and_its_order_works():
    game = given("Spears 1 J10", "Reeve J10", "Axes 1 B10")
    game.when("ada", drawn(game, "ada").pieces["Reeve"].get("data-on-place").format(place="5H10"))
    picture = drawn(game, "ben")
    assert [picture.pieces[id].get("data-place") for id in ("Spears 1", "Reeve")] == ["5J10", "5H10"]
    assert (len(picture.lines()), "data-on-place" in picture.pieces["Reeve"].attrib) == (1, False)


def test_a_shot_is_drawn_and_a_close_up_follows_once_the_armies_meet():
    assert "Close-up" not in drawn(given("Crossbows J10", "Axes 1 B10"), "ada").svg
    game = given("Crossbows H10", "Axes 1 F10")
    game.when("ada", "fire Crossbows at Axes 1", [MISS])
    picture = drawn(game, "ben")
    assert ("attacked" in picture.legend, "Close-up" in picture.svg, len(picture.lines())) == (True, True, 2)


def test_before_the_battle_a_click_deploys_and_the_whole_zone_is_shown():
    game = new_game(scenario="cold-kilns")
    picture, data = drawn(game, "ben"), game.state.data
    assert set(data.board.zone(data.scenario.north, "north")) <= picture.places
    orders = [piece.get("data-on-place") for piece in picture.pieces.values() if piece.get("data-on-place")]
    assert {order.split()[0] for order in orders} == {"deploy"}
