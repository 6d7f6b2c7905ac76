import pytest

from tests.games.warleader.scenarios import given, new_game
from tests.support.choices import Choosing


def choosing(game, draft="", seat=0):
    return Choosing(game.scenario.desk(seat), draft)


def test_crossbows_fire_and_spears_attack():
    ada = choosing(given("Crossbows F12", "Spears 1 G11", "Axes 1 F9"))
    aimed = {str(choice.order) for choice in ada.of() if choice.target and not choice.unlikely}
    assert aimed == {"fire Crossbows at Axes 1", "attack Axes 1 with Spears 1"}
    assert ada.refused() == []


@pytest.mark.parametrize("draft", ["", "move Spears 1 to 5F11", "advance Spears 1 to 5G10"])
def test_a_unit_has_exactly_the_moves_that_pass(draft):
    game = given("Crossbows F12", "Spears 1 G11", "Axes 1 F8", ground={"woods": "E11 E12", "water": "G13"})
    ada, near = choosing(game, draft), set(game.state.board.within("5F12", 5)) - {"5F12"}
    assert ada.places("Crossbows", "move") == {hex for hex in near if ada.passes(f"move Crossbows to {hex}")}


def test_a_shot_can_be_added_below_another_units_move_and_follows_its_own():
    game = given("Crossbows F15", "Spears 1 C12", "Axes 1 F8", "Axes 2 H12")
    before = choosing(game).likely("Crossbows", "fire")
    assert choosing(game, "move Spears 1 to 5C11").likely("Crossbows", "fire") == before
    moved = choosing(game, "move Crossbows to 5F12")
    assert "fire Crossbows at Axes 1" in set(moved.likely("Crossbows", "fire")) - set(before)
    assert (moved.of("Crossbows", "move"), moved.preview.state.units["Crossbows"].hex) == ([], "5F12")


def test_a_charge_is_not_offered_to_cavalry_that_the_draft_moves():
    game = given("Lancers F13", "Axes 1 F9")
    assert choosing(game).likely("Lancers", "charge") == ["charge Lancers at Axes 1"]
    assert choosing(game, "move Lancers to 5F12").of("Lancers", "charge") == []
    assert choosing(game, "charge Lancers at Axes 1").preview.state.units["Lancers"].hex != "5F13"


def test_a_leader_can_go_with_its_troops():
    ada = choosing(given("Spears 1 F12", "Reeve F12", "Axes 1 F3"))
    assert "move Spears 1 and Reeve to 5F11" in ada.likely("Spears 1")


def test_a_deployment_shows_its_draft_and_keeps_hexes_from_being_overstacked():
    game = new_game()
    first, second = [unit.id for unit in game.state.army(1) if game.state.figures(unit).is_group][:2]
    hex = min(choosing(game, seat=1).places(first, "deploy") & choosing(game, seat=1).places(second, "deploy"))
    ben = choosing(game, f"deploy {first} at {hex}", seat=1)
    assert ben.preview.state.units[first].hex == hex
    assert hex not in ben.places(second, "deploy")
