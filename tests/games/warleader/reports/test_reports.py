"""What the players read, and rulings."""

import re
from random import Random

import pytest

from pbem.engine import Attachment, Diagram, IllegalOrder
from pbem.engine.parsing.reader import read
from pbem.engine.records import working_copy
from pbem.engine.render.report import WIDTH, Section, as_text
from pbem.engine.run import Run, replace_state
from pbem.games.warleader.model import facts
from pbem.games.warleader.reports import text_map
from pbem.playtest.match import Match
from pbem.playtest.scenario import LoadedDice
from tests.games.warleader.scenarios import MISS, PASS, WARLEADER, given, new_game

RULES = WARLEADER.ruleset


def test_the_map_shows_terrain_roads_objectives_and_each_lead_unit_with_its_facing():
    ground = {"woods": "B2", "water": "B4", "roads": ["B4"]}
    game = given("Spears 1 B3 NE", "Reeve B3", "Levy A2", ground=ground, objectives=[{"hex": "5B5"}])
    [diagram] = text_map.draw(game.state, 0)
    assert [line[:20] for line in diagram.lines[:5]] == [
        "     1  2  3  4  5  ",
        "5A   .     .     .  ",
        "5A    le1S    .     ",
        "5B   .   SP1ne * . *",
        "5B     &&&   ~=~    ",
    ]
    assert "LE1s" in text_map.draw(game.state, 1)[0].lines[2]


def test_a_large_map_is_cut_down_to_the_fighting_and_attached_whole():
    game = new_game(scenario="cold-kilns").when("ben", "deploy Overseer at 1A1").when("ada", "ready")
    *diagrams, attached = text_map.draw(game.state, 0)
    shown = "\n".join(line for diagram in diagrams for line in diagram.lines).upper()
    assert (type(attached), {type(diagram) for diagram in diagrams}) == (Attachment, {Diagram})
    assert max(map(len, shown.splitlines())) <= WIDTH < max(map(len, attached.text.splitlines()))
    assert all(game.state.data.roster[id].code in shown for id in game.state.units)


def test_a_report_gives_each_combats_factors_modifiers_and_dice_to_both_players():
    game = given("Crossbows G10", "Levy E10").when("ada", "fire Crossbows at Levy", [19, 31])
    assert game.story("ben") == (
        "Turn 1, Ada's Skirmish Phase: - Crossbows shot at your Levy at 5E10. Strength 5 against DF 1: Edge 4. "
        "Blood 1, Bone 9: 19 +20 fire +5 Green -20 Edge = 24. 1MC: Morale Checks at +10. "
        "- Crossbows is now Spent, from Bone 9. "
        "- Your Levy took a Morale Check: rolled 31 +10 1MC = 41 against 40, failed. Now Shaken."
    )
    assert "Levy (LE1) at 5E10 facing S, SHAKEN. Conscript Infantry, 2-1-4 (printed 5-1-4)" in game.report("ada")


def test_a_shaken_leader_does_not_seem_to_weaken_its_troops():
    game = given("Spears 1 G10", "Reeve G10 shaken", "Levy F10")
    game.when("ada", "pause after battle", [MISS, PASS, MISS])
    assert "AF 7 against DF 1" in game.story("ada")


def test_a_unit_that_has_to_rally_shows_the_roll_it_needs():
    report = given("Spears 1 G10 shaken", "Pikes G12", "Levy A1").report("ada")
    assert report.count("rallies on 35 with no Leader near") == 1


def test_the_view_holds_what_moved_and_fought_since_the_seats_last_turn():
    game = given("Spears 1 I10", "Slingers E10").when("ada", "move Spears 1 N N; end", [MISS, MISS])
    deeds = [(deed.kind, deed.phase, deed.hexes) for deed in game.scenario.desk(1).view.deeds]
    shot = "5E10", "5G10"
    assert deeds == [
        ("move", "movement", ("5I10", "5H10", "5G10")),
        ("fire", "movement", shot),
        ("fire", "defense", shot),
    ]


@pytest.fixture(scope="module")
def battle():
    match, random, told = Match(WARLEADER, 2, 3, {"scenario": "cold-kilns", "turns": 4}), Random(1), []
    while match.asked:
        desk = match.game.desk(match.asked[0])
        told += [each.fact for each in match.play(desk.seat, RULES.spar(desk, random)).events[0].outcome.facts]
    return match.game, desk, told


def test_no_paragraph_of_a_letter_plays_if_it_comes_back_unquoted(battle):
    game, desk, told = battle
    sections = [Section("", RULES.narrate(desk.setup, 0, told)), *RULES.report(desk)]
    paragraphs = [part for part in as_text(sections).split("\n\n") if "Try:" not in part]
    readings = {part: read(game.grammar, part.splitlines(), chat=True, desk=desk) for part in paragraphs}
    assert len(paragraphs) > 20
    assert [part for part, reading in readings.items() if reading.lines and not reading.problems] == []


def test_any_selection_of_facts_can_be_told_and_each_line_names_its_subject(battle):
    _, desk, told = battle
    random, names = Random(1), "|".join(["objective", "Hex", *desk.setup.data.roster, *desk.setup.data.spells])
    for share in (0.02, 0.2, 0.5):
        blocks = RULES.narrate(desk.setup, None, [fact for fact in told if random.random() < share])
        lines = [line for block in blocks for line in getattr(block, "lines", ())]
        assert lines
        assert [line for line in lines if not re.search(names, line)] == []


def rule(game, text):
    play = game.scenario.last.play
    correction = RULES.grammar(play.setup).correction(text)
    assert RULES.grammar(play.setup).correction(str(correction)) == correction
    run = Run(replace_state(play, working_copy(play.state)), LoadedDice(), 99)
    run.intervene(lambda context: RULES.correct(context, correction))
    run.proceed()
    game.scenario.last = run.decision()
    game.reload()
    return game


def test_rulings_put_units_points_and_objectives_right_and_leave_the_question_open():
    game = given("Pikes G10 pinned", "Rainwright H10", "Levy C10", objectives=[{"hex": "5F10"}])
    assert rule(game, "move Pikes to F10 facing NE").state.objectives == {"5F10": 0}
    assert rule(game, "set objective F10 to Ben").state.objectives == {"5F10": 1}
    assert rule(game, "clear Pikes")["Pikes"].markers == ()
    assert rule(game, "set spell points of Rainwright to 5")["Rainwright"].spell_points == 5
    game.when("ada", "cast Whet on Pikes", [PASS])
    assert rule(game, "set Rainwright to broken").spells == []
    assert rule(game, "remove Levy").state.eliminated == ["Levy"]
    assert (rule(game, "restore Levy at B2").where("Levy"), game.state.eliminated) == ("B2 S", [])
    assert (game.where("Pikes"), game.asked) == ("F10 NE", [("ada", "turn")])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("move Pikes to C10", "cannot stand"),
        ("restore Pikes at B2", "on the map already"),
        ("remove Lancers", "not on the map"),
        ("set spell points of Pikes to 2", "casts no spells"),
        ("set objective B2 to Ada", "no objective"),
        ("clear B2", "nothing to clear"),
    ],
)
def test_a_ruling_that_cannot_be_made_is_refused(text, reason):
    with pytest.raises(IllegalOrder, match=reason):
        rule(given("Pikes G10", "Levy C10"), text)


def test_a_declared_charge_stops_at_an_enemy_that_a_ruling_puts_in_its_way():
    game = given("Lancers I10", "Axes 1 E10", "Chief A1").when("ada", "charge Lancers at Axes 1 via H10 G10 F10")
    rule(game, "move Chief to G10").when("ada", "pause after movement")
    assert (game.where("Lancers"), len(game.facts(facts.ChargeEnded))) == ("H10 N", 1)


def test_a_new_player_inherits_no_standing_orders():
    game = given("Crossbows G10", "Levy A1").when("ada", "standing Crossbows fire never; ask contact")
    run = Run(game.scenario.last.play, LoadedDice(), 99)
    run.unseat(0)
    assert (run.state.standing[0].clauses, run.state.standing[0].ask_contact) == ((), False)
