import pytest

from pbem.games.warleader.model import facts
from tests.games.warleader.scenarios import MISS, PASS, given

FAR = "Levy A1 S"


def a_turn_later(game, orders="end"):
    return game.when("ben", "end").when("ada", orders)


def test_a_march_goes_on_until_it_arrives_and_a_leader_follows():
    game = given("Spears 1 K5", "Reeve K6", FAR)
    game.when("ada", "move Reeve toward Spears 1 every turn; move Spears 1 to E5 every turn; end")
    assert (game["Spears 1"].hex, game["Reeve"].hex) == ("5G5", "5G5")
    assert a_turn_later(game)["Reeve"].hex == "5E5"
    assert not a_turn_later(game).facts(facts.MoveEnded)


def test_another_order_takes_its_place_for_a_turn_and_halt_ends_it():
    game = given("Spears 1 K5", FAR).when("ada", "move Spears 1 toward A5 every turn; build with Spears 1; end")
    assert game["Spears 1"].hex == "5K5"
    assert a_turn_later(game)["Spears 1"].hex == "5G5"
    assert a_turn_later(a_turn_later(game, "halt Spears 1; end"))["Spears 1"].hex == "5G5"


def test_an_attack_closes_in_and_a_march_never_leaves_a_melee():
    game = given("Spears 1 K5", "Levy C5 S").when("ada", "attack Levy with Spears 1 every turn; end")
    assert game["Spears 1"].hex == "5G5"
    game = given("Spears 1 D5", "Levy C5 S").when("ada", "move Spears 1 toward K5 every turn; end", [MISS, PASS, MISS])
    assert game["Spears 1"].hex == "5D5"


@pytest.mark.parametrize(("also", "phase"), [("", "skirmish"), ("move Crossbows toward E5 every turn; ", "battle")])
def test_a_shot_waits_for_the_units_move(also, phase):
    game = given("Crossbows F5", "Levy B5 S").when(
        "ada", f"{also}fire Crossbows at nearest every turn; pause after battle", [MISS]
    )
    assert list(game["Crossbows"].done.fired) == [phase]


def test_building_and_praying_go_on():
    game = given("Spears 1 K5", FAR).when("ada", "build with Spears 1 every turn; end")
    assert a_turn_later(game).facts(facts.Built)
    game = given("Spears 1 K5", "Chief A2 S", FAR, attacker=1).when("ben", "pray Shelter on A1 every turn; end", [1])
    assert game.when("ada", "end").when("ben", "end", [1]).facts(facts.PrayerGranted)


@pytest.mark.parametrize(
    ("order", "code"),
    [
        ("fire Spears 1 at nearest", "fire.unable"),
        ("build with Reeve", "build.unable"),
        ("move Spears 1 N N", "move.route"),
        ("cast Whet on Spears 1", "spell.unknown"),
    ],
)
def test_an_order_that_could_never_be_played_is_refused(order, code):
    assert given("Spears 1 K5", "Reeve K6", FAR).refuses("ada", f"{order} every turn").code == code


def test_the_enemy_learns_nothing_of_it():
    game = given("Spears 1 K5", FAR).when("ada", "move Spears 1 toward A17 every turn; end")
    assert "A17" not in game.knowledge("ben") and "A17 every turn" in game.report("ada")


def test_an_ic_sent_toward_a_place_with_troops_keeps_to_them():
    game = given("Spears 1 K5", "Reeve K6", FAR).when("ada", "move Reeve and Spears 1 toward A5; end")
    assert game["Reeve"].hex == game["Spears 1"].hex == "5G5"
    assert a_turn_later(game, "move Spears 1 to E5; move Reeve with Spears 1; end")["Reeve"].hex == "5E5"


@pytest.mark.parametrize(("spears", "warned"), [("K5", True), ("F5", False)])
def test_the_letter_warns_of_an_ic_alone_near_the_enemy(spears, warned):
    report = " ".join(given(f"Spears 1 {spears}", "Reeve F5", "Levy B5 S").report("ada").split())
    assert ("Reeve has no troops in its hex" in report) == warned


def test_a_shelter_for_every_turn_names_a_hex_since_it_would_not_follow_a_unit():
    game = given("Spears 1 K5", "Chief A2 S", FAR, attacker=1)
    assert game.refuses("ben", "pray Shelter on Levy every turn").suggestion == "pray Shelter on 5A1 every turn"
