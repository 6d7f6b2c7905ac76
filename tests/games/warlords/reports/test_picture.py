from tests.games.warlords.scenarios import given, new_game, side
from tests.support.drawn import drawn, texts


def skirmish():
    return given(ada=side("Soldier f7"), ben=side(("Pirate h7", {"life": 1}), "Pirate h5"))


def test_each_square_in_play_can_be_clicked_and_each_piece_shows_its_life():
    picture = drawn(skirmish(), "ada")
    assert (len(picture.places), "m13" in picture.places) == (169 - 2 * 25, False)
    assert texts(picture.pieces["Pirate 1"]) == ["Pi1", "1"]
    assert texts(picture.pieces["Red Warlord"]) == ["35"]
    assert picture.title("Pirate 1").startswith("Pirate 1 on h7")
    assert {"Red: Ada (you)", "Green: Ben", "Pirate"} <= set(picture.legend)


def test_only_ones_own_pieces_carry_orders_and_they_work():
    game = skirmish()
    soldier = drawn(game, "ada").pieces["Soldier 1"]
    assert "data-on-place" not in drawn(game, "ben").pieces["Soldier 1"].attrib
    assert "data-on-" not in drawn(game, None).svg
    game.when("ada", soldier.get("data-on-place").format(place="g7"))
    game.when("ada", soldier.get("data-on-piece").format(piece="Pirate 1"))
    assert (game["Soldier 1"].square, "Pirate 1" in game) == ("g7", False)


def test_a_walk_an_attack_and_a_death_are_drawn_where_they_happened():
    game = skirmish()
    assert drawn(game, "ben").lines() == []
    picture = drawn(game.when("ada", "attack Pirate 1 with Soldier"), "ben")
    # From the centre of f7, and from g7 toward h7.
    assert [line.split()[0] for line in picture.lines()] == ["M252", "M294"]
    assert {"moved", "attacked", "died"} <= set(picture.legend)


def test_blockades_are_drawn_once_all_have_chosen():
    game = new_game("Ada", "Ben")
    before = drawn(game, "ben").svg
    game.when("ada", "block c11-e11")
    assert drawn(game, "ben").svg == before
    assert "blockade" in drawn(game.when("ben", "ready", [6, 1]), "ben").legend


def test_creatures_whose_names_begin_alike_get_different_letters():
    picture = drawn(given(ada=side("Shade f7", "Shapeshifter f8"), ben=side()), "ada")
    assert texts(picture.pieces["Shade 1"])[0] != texts(picture.pieces["Shapeshifter 1"])[0]


def test_a_spell_shows_on_its_piece_and_a_marked_square_is_named():
    game = given(ada=side("Scout f7", hand=["Sword"], mind_points=4), ben=side())
    assert "under a spell" not in drawn(game, "ben").legend
    picture = drawn(game.when("ada", "cast Sword on Scout"), "ben")
    assert (picture.title("Scout 1").endswith("Under Sword."), "under a spell" in picture.legend) == (True, True)
    assert picture.about("g7") == "g7: centre."
