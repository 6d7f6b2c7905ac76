"""Orders as people put them in a mail: the unit first, several at once, and places that the position settles."""

import pytest

from pbem.engine.parsing.reader import read
from pbem.games.warleader.model import facts
from tests.games.warleader.scenarios import MISS, given, new_game
from tests.support.readings import outcome


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Put the reeve on H10", "move Reeve to 1H10"),
        ("Reeve to H10", "move Reeve to 1H10"),
        ("RE1: move H10", "move Reeve to 1H10"),
        ("send the reeve to H10", "move Reeve to 1H10"),
        ("pull the Reeve back to H10", "move Reeve to 1H10"),
        ("fall back with the reeve to H10", "move Reeve to 1H10"),
        ("move Reeve up to H10", "move Reeve to 1H10"),
        ("The reeve retreats to H10", "move Reeve to 1H10"),
        ("I'll bring the Reeve over to H10", "move Reeve to 1H10"),
        ("have the reeve go to H10", "move Reeve to 1H10"),
        ("sp2 march toward f15", "move Spears 2 toward 1F15"),
        ("Spears 2 towards F15", "move Spears 2 toward 1F15"),
        ("move SP2 to F15 as far as possible", "move Spears 2 toward 1F15"),
        ("retake F15 with spears 2", "move Spears 2 to 1F15"),
        ("move Reeve to join Spears 2", "move Reeve to Spears 2"),
        ("move lancers north as far as they can go", "move Lancers toward N"),
        ("Lancers ride north at full speed", "move Lancers toward N"),
        ("move the lancers toward the nearest objective", "move Lancers toward nearest objective"),
        ("CR2 to H14 facing north", "move Crossbows 2 to 1H14 face N"),
        ("CR2 to H14 and turn to face north", "move Crossbows 2 to 1H14 face N"),
        ("Turn crossbows 2 to face south", "face Crossbows 2 S"),
        ("crossbows 2 wheel south", "face Crossbows 2 S"),
        ("Crossbows 2 target the chief", "fire Crossbows 2 at Chief"),
        ("Crossbows 2: fire at Chief", "fire Crossbows 2 at Chief"),
        ("cr2 shoots the Chief", "fire Crossbows 2 at Chief"),
        ("fire cr1 at nearest enemy", "fire Crossbows 1 at nearest"),
        ("shoot the closest target with cr1", "fire Crossbows 1 at nearest"),
        ("fire cr2 at the axes on C14", "fire Crossbows 2 at Axes 2"),
        ("spears 2 attack axes 1", "attack Axes 1 with Spears 2"),
        ("Spears 2 turn and attack axes 1", "attack Axes 1 with Spears 2"),
        ("SP2 will engage AX1", "attack Axes 1 with Spears 2"),
        ("Lancers charge Axes 1!", "charge Lancers at Axes 1"),
        ("Spears 2 dig in", "build with Spears 2"),
        ("SP2 build", "build with Spears 2"),
        ("fortify with spears 2", "build with Spears 2"),
        ("Lancers advance into H15", "advance Lancers to 1H15"),
        ("Spears 1 hold", "halt Spears 1"),
        ("spears 1 stay put", "halt Spears 1"),
        ("Spears 1 keep fighting", "halt Spears 1"),
        ("SP1 hold position", "halt Spears 1"),
        ("Everyone else stays put", "halt the rest"),
        ("the rest hold", "halt the rest"),
        ("Crossbows 1 shoot anyone who comes within 3", "standing Crossbows 1 fire any within 3"),
        ("cancel reeves standing order", "cancel Reeve"),
        ("Lancers take the ford at F15", "move Lancers to 1F15"),
        ("LA1 -> F15", "move Lancers to 1F15"),
        ("move lancers onto the objective in F15", "move Lancers to 1F15"),
        ("Spears 2 march up the road to G10", "move Spears 2 to 1G10"),
        ("put the second spears on G10", "move Spears 2 to 1G10"),
        ("Spears 1 head for the west ford at F6", "move Spears 1 toward 1F6"),
        ("Spears 1 north 2", "move Spears 1 N N"),
        ("Send the Reeve over to Spears 1 to rally them", "move Reeve to Spears 1"),
        ("Reeve join Spears 1", "move Reeve to Spears 1"),
        ("CR1 concentrate fire on C7 again", "fire Crossbows 1 at 1C7"),
        ("lancers rest", "halt Lancers"),
        ("don't move the lancers", "halt Lancers"),
        ("Lancers do nothing", "halt Lancers"),
        ("Lancers stand by", "halt Lancers"),
        ("Spears wait", "halt Spears 1; halt Spears 2"),
        ("everyone hold", "halt the rest"),
        ("If Levy 1 breaks, advance the lancers", "if Levy 1 is not unbroken then advance Lancers"),
        ("if levy 1 dies then advance LA1", "if Levy 1 is gone then advance Lancers"),
        ("if LE1 is destroyed, advance LA1", "if Levy 1 is gone then advance Lancers"),
        ("Crossbows 2 hold fire until they get within 2", "standing Crossbows 2 fire any within 2"),
        ("if anyone charges, crossbows 2 fire", "standing Crossbows 2 fire chargers"),
        ("if the outriders come in range then fire crossbows 2 at them", "standing Crossbows 2 fire Outriders"),
        ("Both crossbows move up to G11 and G13", "move Crossbows 1 to 1G11; move Crossbows 2 to 1G13"),
        ("I want the Lancers to attack the Outriders", "attack Outriders with Lancers"),
        ("Lancers go for the Outriders", "attack Outriders with Lancers"),
        ("Send Spears 2 against Axes 1", "attack Axes 1 with Spears 2"),
        ("Lancers try to take F15", "move Lancers to 1F15"),
        ("Lancers need to get to F15", "move Lancers to 1F15"),
        ("Crossbows 1 and 2 both shoot at Axes 2", "fire Crossbows 1 at Axes 2; fire Crossbows 2 at Axes 2"),
        ("Lancers gallop to G15", "move Lancers to 1G15"),
        ("Lancers push on to G15", "move Lancers to 1G15"),
        ("Crossbows 1 take a shot at the Slingers", "fire Crossbows 1 at Slingers"),
        ("Move the lancers in to attack Levy 2", "attack Levy 2 with Lancers"),
        ("Spears 2 stand and fight", "halt Spears 2"),
        ("Let me know if they charge me", "ask contact"),
        ("stop asking me", "ask never"),
        ("Don't wake me", "ask never"),
        ("Shoot Axes 2 with both crossbows", "fire Crossbows 1 at Axes 2; fire Crossbows 2 at Axes 2"),
        ("Crossbows 1 and 2 fire at Axes 2", "fire Crossbows 1 at Axes 2; fire Crossbows 2 at Axes 2"),
        ("move Spears 1 and 2 north 1", "move Spears 1 N; move Spears 2 N"),
        ("move Spears 1 2 north", "move Spears 1 N N"),
        ("move spears 1 two steps north", "move Spears 1 N N"),
        ("advance Spears 1 to H7 and the Lancers to H15", "advance Spears 1 to 1H7; advance Lancers to 1H15"),
        ("fire cr1 at the chief and cr2 at levy 1", "fire Crossbows 1 at Chief; fire Crossbows 2 at Levy 1"),
        ("move cr1 to G9 and fire at the chief", "move Crossbows 1 to 1G9; fire Crossbows 1 at Chief"),
        ("move cr1 to G9 and fire cr2 at F9", "move Crossbows 1 to 1G9; fire Crossbows 2 at 1F9"),
        ("Lancers attack levy 1, then advance", "attack Levy 1 with Lancers; advance Lancers"),
        ("battle: fire CR1 and CR2 at Chief", "battle: fire Crossbows 1 at Chief; battle: fire Crossbows 2 at Chief"),
    ],
)
def test_an_order_is_read_as_meant(typed, meant):
    assert outcome("ford", f"{typed}\nend") == f"{meant}; end"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("deploy Reeve with Crossbows 1", "deploy Reeve at Crossbows 1"),
        ("stakes in front of Spears 1", "stakes at Spears 1"),
        ("deploy Spears 2 to I15, spears 1 at I6", "deploy Spears 2 at 1I15; deploy Spears 1 at 1I6"),
        ("place stakes at I17 and I13", "stakes at 1I17; stakes at 1I13"),
    ],
)
def test_a_deployment_is_read_as_meant(typed, meant):
    assert outcome("ford opening", f"{typed}\nend") == f"{meant}; end"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("summon at 3H20", "cast Summon on 3H20"),
        ("have the lampthief cast dread on hammers 2", "cast Dread on Hammers 2 with Lampthief"),
        ("Lampthief, dread the clay walker again", "cast Dread on Clay Walker with Lampthief"),
        ("Lampthief cast fog on himself", "cast Fog on Lampthief with Lampthief"),
        ("standing Lampthief cast Dread on anyone in range", "standing Lampthief cast Dread on nearest"),
        (
            "move veils 1, 2 and nd1 toward 3C18",
            "move Veils 1 toward 3C18; move Veils 2 toward 3C18; move Needlers 1 toward 3C18",
        ),
        ("standing all needlers fire never", "standing Needlers 1 fire never; standing Needlers 2 fire never"),
    ],
)
def test_spells_and_lists_are_read_as_meant(typed, meant):
    assert outcome("kilns", f"{typed}\nend") == f"{meant}; end"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Lancers march north", "move Lancers toward N"),
        ("Lancers chase the outriders", "charge Lancers at Outriders"),
        ("Crossbows 1 on Slingers", "fire Crossbows 1 at Slingers"),
        ("Lancers take the ford at G15", "move Lancers to 1G15"),
        ("move Spears 1, 2 north", "move Spears 1 N N"),
        ("move Spears 3 to H8", ""),
    ],
)
def test_what_is_in_doubt_is_offered(typed, offered):
    assert outcome("ford", f"{typed}\nend") == "? " + "; ".join(filter(None, (offered, "end")))


@pytest.mark.parametrize(
    "talk",
    [
        "Should the Lancers charge Axes 1?",
        "Send my regards to the Reeve",
        "The Lancers take a beating",
        "Lancers north of the river look strong",
        "Everyone stay safe",
        "Stay safe",
    ],
)
def test_talk_gives_no_order(talk):
    assert outcome("ford", f"{talk}\nend") in ("end", "? end")


def test_h15_a_mail_may_put_each_unit_first_under_headings():
    mail = """SKIRMISH
      LA1 charge AX1 via 1H10 1G10 1F10
    MOVEMENT
      SP1 move 1H8 1G8 face N
      SP2 build
    BATTLE
      CR1 fire AX2
      SP1 strike AX2 else any
    ADVANCE
      LA1 advance 1E10
    STANDING
      CR1 fire any within 4 in defense
      ask never"""
    assert outcome("ford", mail).split("; ") == [
        "charge Lancers at Axes 1 via 1H10 1G10 1F10",
        "move Spears 1 to 1G8 via 1H8 face N",
        "build with Spears 2",
        "battle: fire Crossbows 1 at Axes 2",
        "strike Axes 2 with Spears 1",
        "advance Lancers to 1E10",
        "standing Crossbows 1 fire any within 4 in defense",
        "ask never",
    ]


def test_an_order_to_all_of_a_type_passes_over_those_that_take_no_orders():
    game = given("Spears 1 G10 broken", "Spears 2 G12", "Pikes I12", "Levy A1")
    game.when("ada", "move all spears N; move Pikes to G12")
    assert [game.where(id) for id in ("Spears 1", "Spears 2", "Pikes")] == ["G10 N", "F12 N", "G12 N"]


def test_a_fault_in_an_order_to_all_is_still_refused_after_a_roll():
    game = given("Crossbows G10", "Spears 1 K1", "Spears 2 K3", "Levy E10")
    assert "off the map" in game.refuses("ada", "fire Crossbows at Levy; move all Spears S").reason


def test_as_far_as_it_can_stops_at_the_edge_of_the_map():
    game = given("Spears 1 I3", "Lancers D5", "Levy A20").when("ada", "move Spears 1 toward N; move Lancers toward N")
    assert (game.where("Spears 1"), game.where("Lancers")) == ("E3 N", "A5 N")


def test_nearest_is_the_nearest_legal_shot_or_objective_not_held():
    objectives = [{"hex": "5J3", "held_by": "south"}, {"hex": "5F3"}, {"hex": "5A3"}]
    game = given("Crossbows G10", "Spears 1 I3", "Chief I10", "Levy D10", objectives=objectives)
    game.when("ada", "fire Crossbows at nearest; move Spears 1 to the nearest objective", [MISS])
    assert (game.attacks[0].odds.targets, game.where("Spears 1")) == (("Levy",), "F3 N")


def test_an_attack_below_a_move_uses_the_last_turn_of_that_move():
    game = given("Spears 1 I10", "Chief H11").when("ada", "move Spears 1 to G10 and attack the Chief")
    assert (game.where("Spears 1"), game.facts(facts.Aimed)) == ("G10 NE", [facts.Aimed("Spears 1", "Chief")])


def test_a_shooter_told_to_attack_an_engaged_enemy_closes_in():
    game = given("Crossbows H12", "Spears 1 G10", "Levy F10").when("ada", "attack Levy with Crossbows")
    assert game.state.board.distance(game["Crossbows"].hex, "5F10") == 1


def test_in_a_deployment_moves_and_turns_deploy_and_the_zone_settles_the_sheet():
    game = new_game(scenario="toll-hill")
    game.when("ben", "move CR3 to I16; face CR3 SE; deploy Reeve with CR3; stakes in front of CR3; stakes at I17")
    assert (game["Crossbows 3"].hex, game["Crossbows 3"].facing, game["Reeve"].hex) == ("1I16", "SE", "1I16")
    assert list(game.state.works) == ["1I16", "1I17"]


def test_a_hex_with_no_sheet_is_the_one_near_the_unit_unless_another_could_be_meant():
    game = new_game(scenario="cold-kilns").when("ben", "ready").when("ada", "ready")
    assert "1I17, 2I17, 3I17 or 4I17" in game.refuses("ada", "move BR1 toward I17").reason
    assert "Say which" in game.refuses("ada", "move VE1 toward K18").reason
    assert game.when("ada", "move VE1 to G18 via H18")["Veils 1"].hex == "3G18"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("SP1 v AX1", "attack Axes 1 with Spears 1"),
        ("Spears 1 into Axes 1", "attack Axes 1 with Spears 1"),
        ("Battle: Spears 1 attack Axes 1", "attack Axes 1 with Spears 1"),
        ("Battle: Crossbows 1 shoot Axes 1", "battle: fire Crossbows 1 at Axes 1"),
        ("Spears 1 take the left ford and the second the middle one", "move Spears 1 to 1F6; move Spears 2 to 1F10"),
        ("Spears 1 to 1G10, Spears 2 next to them at 1G11", "move Spears 1 to 1G10; move Spears 2 to 1G11"),
        ("Spears 1 to 1G10, Reeve with them", "move Spears 1 to 1G10; move Reeve to 1G10"),
        ("Spears 1 to 1G10 with the Reeve", "move Spears 1 to 1G10; move Reeve to 1G10"),
        ("Crossbows 1 stay put and shoot Axes 1", "halt Crossbows 1; fire Crossbows 1 at Axes 1"),
        ("Let Crossbows 1 shoot anyone who comes within 3", "standing Crossbows 1 fire any within 3"),
        ("Keep the Reeve behind Spears 1", "? halt Reeve"),
        ("Send Spears 1 after Axes 1", "? attack Axes 1 with Spears 1"),
        ("Spears 1 move north to 1G7", "move Spears 1 to 1G7"),
        ("sp1 1g7 ne", "move Spears 1 to 1G7 face NE"),
        ("The crossbows should both move up one hex", "move Crossbows 1 N; move Crossbows 2 N"),
        ("Time to take a ford back. Move Spears 1 to 1G7", "move Spears 1 to 1G7"),
        ("Let's take the middle ford. End", "? end"),
        ("Let's move the Lancers. Move Spears 1 to 1G7", "? move Spears 1 to 1G7"),
        ("Lancers attack Axes 1 from 1D10", "? attack Axes 1 with Lancers"),
        ("Spears 2 move up and take the middle ford", "move Spears 2 to 1F10"),
        ("Lancers to 1G15, Reeve except the Reeve to 1H10", "? move Lancers to 1G15"),
        ("Get Spears 1 out of there, withdraw them to 1J7", "move Spears 1 to 1J7"),
        ("C1 to 1H11", "? move Crossbows 1 to 1H11"),
    ],
)
def test_each_part_of_a_sentence_goes_to_its_own_role(typed, meant):
    assert outcome("ford", typed) == meant


def test_they_are_not_one_man():
    assert outcome("kilns", "Chamberlain prays Courage on Veils 1, and they move to 3G18").endswith(
        "move Veils 1 to 3G18"
    )


def test_attackers_go_in_the_sequence_that_lets_each_reach_the_enemy():
    game = given("Spears 1 I10", "Spears 2 K10", "Levy F10")
    desk, typed = game.scenario.desk(0), ["attack Levy with Spears 1", "attack Levy with Spears 2"]
    grammar = desk.ruleset.grammar(desk.setup)
    assert not desk.allows(*map(grammar.parse, typed))
    assert [line.text for line in read(grammar, typed, desk=desk).lines] == typed[::-1]


def test_one_who_joins_troops_at_their_hex_does_not_move_them():
    game = given("Spears 1 H10", "Reeve J10", "Levy A10")
    desk = game.scenario.desk(0)
    found = read(desk.ruleset.grammar(desk.setup), ["move the Reeve in with Spears 1 at 5H10"], desk=desk)
    assert [line.text for line in found.lines] == ["move Reeve to 5H10"]
