"""What a letter tells a player who has no rulebook: the upshot, each unit's choices, and the words it uses."""

import pytest

from pbem.engine.render.report import Section, as_text
from pbem.games.warleader.model import facts
from pbem.games.warleader.reports import unit_options
from tests.games.warleader.scenarios import MISS, PASS, WARLEADER, given, new_game

GRAMMAR = WARLEADER.ruleset.grammar(new_game().state.setup)


@pytest.mark.parametrize(
    ("units", "line"),
    [
        (["Crossbows G10", "Levy E10"], "Crossbows can shoot at Levy."),
        (["Crossbows G10", "Pikes F10", "Levy D10"], "Crossbows has no shot from where it stands."),
        (["Lancers I18", "Levy E18", "Chief A1"], "Lancers can charge Levy; it can reach Levy."),
        (
            ["Pikes G10", "Levy F10"],
            "Pikes fights Levy with no order; it can only turn or withdraw to 5H11, 5H10 or 5H9.",
        ),
        (["Pikes G10 broken", "Levy A1"], "Pikes is Broken, and takes no orders."),
        (["Pikes G3", "Levy A20"], "Pikes can take the objective at 5E3."),
        (["Pikes K3", "Levy A20"], None),
    ],
)
def test_each_unit_is_told_what_it_can_and_cannot_do(units, line):
    state = given(*units, objectives=[{"hex": "5E3"}]).state
    assert unit_options.of(state, state.units[units[0].split()[0]]) == line


def test_after_a_pause_the_letter_says_who_may_advance_and_where():
    report = given("Pikes G10", "Spears 1 G3 shaken", "Levy A1").when("ada", "pause after retreat").report("ada")
    assert "Moves are over" in report
    assert "Pikes can advance to 5F10, 5G11 or 5G9." in report
    assert "Spears 1 can advance" not in report


def test_what_to_do_comes_before_the_map_and_never_leads_off_an_objective():
    report = given("Pikes G10", "Spears 1 K3", "Levy A1", objectives=[{"hex": "5G10"}, {"hex": "5C10"}]).report("ada")
    assert report.index("The score") < report.index("Try: move Spears 1 toward 5C10") < report.index("The map")


def test_only_the_states_that_are_on_the_map_are_explained():
    report = given("Pikes G10 shaken", "Levy A1 spent").report("ada")
    assert [f"- {word}: " in report for word in ("Shaken", "Spent", "Broken", "Pinned")] == [True, True, False, False]


@pytest.mark.parametrize(
    ("word", "start"),
    [("shaken", "Shaken: -3 AF"), ("GCs", "GC: Group"), ("flank", "Front:"), ("charge", 'The form is "charge UNIT')],
)
def test_terms_and_verbs_can_be_looked_up(word, start):
    assert GRAMMAR.lookup(word).startswith(start)


def test_a_long_story_opens_with_what_came_of_it():
    happened = [
        facts.StatusChanged("Spears 2", "shaken"),
        facts.StatusChanged("Spears 2", "broken"),
        facts.UnitLeft("Levy 1", "eliminated", True),
        facts.ObjectiveTaken("1F6", 0),
        *[facts.ObjectiveTaken("1F6", 1)] * 10,
    ]
    setup = new_game().state.setup
    assert as_text([Section("", WARLEADER.ruleset.narrate(setup, 0, happened))]).startswith(
        "In short:\n\n- Your side: Spears 2 now Broken.\n- Ben's side: Levy 1 lost; took the objective at 1F6.\n"
    )
    assert "In short" not in as_text([Section("", WARLEADER.ruleset.narrate(setup, 0, happened[:4]))])


@pytest.mark.parametrize(("roll", "dice", "told"), [(30, [PASS], True), (31, [PASS, PASS], False), (MISS, [], False)])
def test_an_ic_that_is_hurt_with_no_check_is_told_why(roll, dice, told):
    game = given("Crossbows G10", "Levy E10", "Chief E10").when("ada", "fire Crossbows at Levy", [roll, *dice])
    assert ("Bone 0: a Casualty for an IC" in game.story("ben")) == told


def test_the_upshot_tells_a_rally_from_a_fall():
    rally = facts.Checked("Spears 1", "rally", facts.Trial(1, (), 35), "passed")
    happened = [
        *[facts.Stepped(("Lancers",), "1I15", "1H15", "move"), facts.Marked("Lancers", "pinned")] * 7,
        facts.StatusChanged("Reeve", "shaken", True),
        facts.StatusChanged("Reeve", "fit"),
        facts.StatusChanged("Spears 2", "shaken", True),
        rally,
        facts.StatusChanged("Spears 1", "shaken"),
    ]
    _, sides, *_ = WARLEADER.ruleset.narrate(new_game().state.setup, 0, happened)
    assert sides.lines == ["Your side: Reeve hurt but Fit again; Spears 2 now Shaken; Spears 1 back up to Shaken."]
