"""A letter's short form of the story and the position."""

import pytest

from pbem.engine import Story
from pbem.games.warleader.model import facts
from pbem.games.warleader.reports.summary import by_side
from tests.games.warleader.scenarios import MISS, given
from tests.support.briefs import after


def hurt(status):
    return [facts.StatusChanged("Pikes", status, casualty=True)]


def rallied(status):
    return [facts.Checked("Pikes", "rally", facts.Trial(1, (), 60), "passed"), facts.StatusChanged("Pikes", status)]


@pytest.mark.parametrize(
    ("happened", "fate"),
    [
        (hurt("shaken") + hurt("broken") + rallied("shaken"), "now Shaken"),
        (hurt("broken") + rallied("shaken"), "still Shaken"),
        (rallied("shaken"), "back up to Shaken"),
        (rallied("shaken") + hurt("broken"), "still Broken"),
        (rallied("fit") + hurt("shaken"), "now Shaken"),
        (hurt("shaken") + rallied("fit"), "hurt but Fit again"),
        (hurt("broken") + rallied("fit"), "Fit again"),
        ([facts.StatusChanged("Pikes", "shaken")], "now Shaken"),
    ],
)
def test_a_summary_compares_with_how_the_unit_was_before(happened, fate):
    setup = given("Pikes G10", "Levy A1").state.setup
    assert by_side(Story(setup, 0), setup.data, happened) == [f"Your side: Pikes {fate}."]


def test_an_attack_is_told_by_its_result_and_a_state_is_explained_once():
    game = given("Crossbows G10", "Levy E10")
    letter = after(game, "ben", ("ada", "fire Crossbows at Levy", [19, 31]))
    assert "Your side: Levy now Shaken." in letter and "- Crossbows shot at your Levy: now Shaken." in letter
    assert "- Levy (LE1) 5E10 S: 2-1-4, Morale 40, SHAKEN" in letter and "Shaken: -3 AF" in letter
    assert "Edge" not in letter and "North is up" not in letter
    assert "Shaken: -3 AF" not in after(game, "ben")


def test_attacks_without_effect_are_counted():
    letter = after(given("Crossbows G10", "Levy E10"), "ben", ("ada", "fire Crossbows at Levy", [MISS]))
    assert "Nobody was hurt" in letter and "- Without effect: 1 shot." in letter


def test_standing_orders_are_listed_only_when_they_change():
    game = given("Crossbows G10", "Levy A1")
    assert "standing Crossbows fire never" in after(game, "ada", ("ada", "standing Crossbows fire never"))
    assert "In force" not in after(game, "ada", ("ada", "move Crossbows N"))


def test_an_objective_under_a_unit_is_named():
    game = given("Pikes G10", "Levy A1", objectives=[{"hex": "5F10"}, {"hex": "5C4"}])
    assert "Objectives: yours 5F10; free 5C4." in after(game, "ada", ("ada", "move Pikes N"))
