"""The counters, the dice and the ladder (2.2 to 2.41), and the shipped figures (H13, H14)."""

import pytest
from msgspec.structs import replace

from pbem.games.warleader.content import modules
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.options import Options
from tests.games.warleader.scenarios import MISS, PASS, WARLEADER, given

UNITS = {unit.name: unit for unit in WARLEADER.ruleset.catalog()}
# Name, quality, AF-DF-MF, Morale, Leadership.
PRINTED = """Spears veteran 7-3-4 60 35; Pikes veteran 6-4-3 60 35; Crossbows green 4-2-4 50 25;
Lancers elite 8-4-8 70 45; Springald veteran 2-1-2 50 25; Reeve 3 1-0-8 75 None; Rainwright 3 0-0-6 65 None;
Axes veteran 9-2-4 60 30; Levy conscript 5-1-4 40 15; Slingers green 3-1-5 50 25; Outriders veteran 6-2-9 55 30;
Chief 4 1-0-8 75 None; Champion 5 3-1-6 80 None; Hammers elite 8-4-3 70 45; Stokers green 6-2-4 50 25;
Clay Walker veteran 9-6-3 80 50; Overseer 3 1-0-8 75 None; Glasswright 4 0-0-6 65 None; Ember Saint 5 4-2-6 80 None;
Veils veteran 7-3-5 60 35; Needlers veteran 4-1-5 55 30; Beetle Riders veteran 7-4-7 60 35;
Chamberlain 4 1-0-8 70 None; Lampthief 4 0-0-6 60 None; Pale Swarm veteran 8-3-8 70 40"""


def test_h13_both_worlds_have_their_figures():
    shipped = {f"{u.name} {u.quality} {u.af}-{u.df}-{u.mf} {u.morale} {u.leadership}" for u in UNITS.values()}
    assert shipped == {row.strip() for row in PRINTED.split(";")}


def test_2_2_a_marker_is_no_unit_and_takes_no_room():
    game = given("Spears 1 G10", "Axes 1 A1", works=[{"hex": "5F10", "stakes": ["N"]}])
    assert game.when("ada", "move Spears 1 to F10").where("Spears 1") == "F10 N"


def test_2_21_there_are_five_classes_and_each_type_has_an_allegiance():
    assert {unit.class_ for unit in UNITS.values()} == {"infantry", "cavalry", "artillery", "individual", "creature"}
    assert len({unit.allegiance for unit in UNITS.values()}) == 4


def test_2_22_individuals_are_ics_troops_are_gcs_and_creatures_either():
    counters = {(unit.role or unit.class_, unit.counter) for unit in UNITS.values()}
    individuals = {(role, "IC") for role in ("leader", "hero", "magic-user", "creature")}
    assert counters == individuals | {(name, "GC") for name in ("infantry", "cavalry", "artillery", "creature")}


@pytest.mark.parametrize(("number", "grade"), [(1, "green"), (3, "green"), (4, "veteran"), (9, "veteran")])
def test_2_31_a_number_above_three_is_veteran_and_any_other_green(number, grade):
    assert replace(UNITS["Reeve"], quality=number).grade == grade


@pytest.mark.parametrize(
    ("unit", "attacker", "score"),
    [("Lancers", 0, -10), ("Spears 1", 0, 0), ("Crossbows", 0, 5), ("Reeve", 0, 5), ("Levy", 1, 10)],
)
def test_2_31_quality_modifies_a_units_attacks(unit, attacker, score):
    units = (f"{unit} G10 spent", "Champion F10") if attacker == 0 else (f"{unit} F10", "Reeve G10")
    game = given(*units, attacker=attacker)
    game.scenario.send(("ada", "ben")[attacker], "pause after battle", [9, 8])
    assert sum(term.value for term in game.attacks[0].odds.modifiers) == score


def test_2_32_and_2_33_attack_is_set_against_defense():
    game = given("Spears 1 G10", "Axes 1 F10").when("ada", "pause after battle", [MISS, MISS, PASS])
    assert [attack.odds.edge for attack in game.attacks] == [7 - 2, 9 - 3]


def test_2_34_the_movement_factor_limits_a_move():
    game = given("Spears 1 J10", "Axes 1 A1")
    assert "has 4 movement points" in game.refuses("ada", "move Spears 1 to E10").reason
    assert game.when("ada", "move Spears 1 to F10").where("Spears 1") == "F10 N"


@pytest.mark.parametrize(
    ("before", "roll", "after"),
    [("", 59, "fit"), ("", 60, "fit"), ("", 61, "shaken"), ("shaken", 61, "broken"), ("broken", 61, "fleeing")],
)
def test_2_35_a_roll_above_morale_is_one_step_down(before, roll, after):
    game = given("Crossbows G10", f"Axes 1 E10 {before}").when("ada", "fire Crossbows at Axes 1", [41, roll])
    assert (game.attacks[0].result, game["Axes 1"].status) == ("MC", after)


def test_2_36_only_a_unit_with_a_ranged_ability_fires():
    assert "no ranged attack" in given("Spears 1 G10", "Levy E10").refuses("ada", "fire Spears 1 at Levy").reason


@pytest.mark.parametrize(("roll", "status"), [(30, "fit"), (31, "shaken")])
def test_2_37_a_unit_with_no_leader_rallies_on_its_leadership(roll, status):
    assert given("Spears 1 K1", "Axes 1 B10 shaken").when("ada", "end", [roll])["Axes 1"].status == status


def test_2_38_only_a_unit_with_the_magic_casts():
    game = given("Spears 1 G10", "Rainwright G10", "Levy A1")
    assert "does not know Whet" in game.refuses("ada", "cast Whet on Rainwright with Spears 1").reason


@pytest.mark.parametrize(
    ("faces", "roll"), [([1, 9], 19), ([9, 1], 91), ([9, 9], 99), ([10, 7], 7), ([7, 10], 70), ([10, 10], 0)]
)
def test_2_4_blood_is_the_tens_bone_the_units_and_two_zeros_are_zero(faces, roll):
    game = given("Crossbows G10", "Levy E10")
    game.scenario.send("ada", "fire Crossbows at Levy", faces)
    assert game.facts(facts.AttackMade)[0].roll == roll
    assert (game.scenario.last.rolls[0].sides, len(game.scenario.last.rolls[0].faces)) == (10, 2)
    assert f"Blood {roll // 10}, Bone {roll % 10}" in game.story("ben")


@pytest.mark.parametrize(
    ("id", "sheets", "turns", "objectives", "sides"),
    [
        ("drovers-ford", [1], 6, ["ford"] * 3, ["Weir League", "Heath Clans"]),
        ("toll-hill", [1, 3], 8, ["hill", "hill", "village"], ["Heath Clans", "Weir League"]),
        ("cold-kilns", [1, 2, 3, 4], 10, ["village"] * 5, ["Moth Court", "Kiln Guilds"]),
    ],
)
def test_h14_the_three_scenarios(id, sheets, turns, objectives, sides):
    data = modules.data(Options(id), {})
    assert (data.board.sheets, data.scenario.turns, data.sides) == (sheets, turns, sides)
    assert [data.board.terrain[objective.hex].id for objective in data.scenario.objectives] == objectives
    assert bool(data.spells) == (id != "drovers-ford")
