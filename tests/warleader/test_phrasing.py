"""Orders as people put them in a mail: the unit first, several at once, and places that the position settles."""

import pytest

from pbem.engine.parsing.reader import read
from pbem.games.warleader import facts
from tests.warleader.table import MISS, WARLEADER, given, new_game

FORD = WARLEADER.ruleset.grammar(new_game().state.setup)
KILNS = WARLEADER.ruleset.grammar(new_game(scenario="cold-kilns").state.setup)


def mailed(text, grammar=FORD):
    return read(grammar, [*text.splitlines(), "end"], chat=True)


def orders_in(text, grammar=FORD):
    reading = mailed(text, grammar)
    assert (reading.problems, reading.unread) == ([], []), text
    return "; ".join(str(line.order) for line in reading.lines[:-1])


@pytest.mark.parametrize(
    ("meant", "typed"),
    [
        ("move Reeve to 1H10", "Put the reeve on H10|Reeve to H10|RE1: move H10|send the reeve to H10"),
        ("move Reeve to 1H10", "pull the Reeve back to H10|fall back with the reeve to H10|move Reeve up to H10"),
        ("move Reeve to 1H10", "The reeve retreats to H10|I'll bring the Reeve over to H10|have the reeve go to H10"),
        ("move Spears 2 toward 1F15", "sp2 march toward f15|Spears 2 towards F15|move SP2 to F15 as far as possible"),
        ("move Spears 2 to 1F15", "retake F15 with spears 2"),
        ("move Reeve to Spears 2", "move Reeve to join Spears 2"),
        ("move Lancers toward N", "move lancers north as far as they can go|Lancers ride north at full speed"),
        ("move Lancers toward nearest objective", "move the lancers toward the nearest objective"),
        ("move Crossbows 2 to 1H14 face N", "CR2 to H14 facing north|CR2 to H14 and turn to face north"),
        ("face Crossbows 2 S", "Turn crossbows 2 to face south|crossbows 2 wheel south"),
        ("fire Crossbows 2 at Chief", "Crossbows 2 target the chief|Crossbows 2: fire at Chief|cr2 shoots the Chief"),
        ("fire Crossbows 1 at nearest", "fire cr1 at nearest enemy|shoot the closest target with cr1"),
        ("fire Crossbows 2 at 1F15", "fire cr2 at the axes on F15"),
        ("attack Axes 1 with Spears 2", "spears 2 attack axes 1|Spears 2 turn and attack axes 1|SP2 will engage AX1"),
        ("charge Lancers at Axes 1", "Lancers charge Axes 1!"),
        ("build with Spears 2", "Spears 2 dig in|SP2 build|fortify with spears 2"),
        ("advance Lancers to 1F10", "advance lancers back to F10|Lancers advance into F10"),
        ("halt Spears 1", "Spears 1 hold|spears 1 stay put|Rally spears 1|Spears 1 keep fighting|SP1 hold position"),
        ("halt the rest", "Everyone else stays put|the rest hold"),
        ("deploy Reeve at Crossbows 1", "deploy Reeve with Crossbows 1"),
        ("stakes at Spears 1", "stakes in front of Spears 1"),
        ("standing Crossbows 1 fire any within 3", "Crossbows 1 shoot anyone who comes within 3"),
        ("cancel Reeve", "cancel reeves standing order"),
        ("move Lancers to 1F15", "Lancers take the ford at F15|LA1 -> F15|move lancers onto the objective in F15"),
        ("move Spears 2 to 1G10", "Spears 2 march up the road to G10|put the second spears on G10"),
        ("move Spears 2 to 1G10 face N", "Spears 2 fall back to G10 but keep facing north"),
        ("move Spears 1 toward 1F6", "Spears 1 head for the west ford at F6"),
        ("move Spears 1 N N", "Spears 1 north 2"),
        ("move Reeve to Spears 1", "Send the Reeve over to Spears 1 to rally them|Reeve join Spears 1"),
        ("attack Slingers with Spears 2 and Reeve", "Spears 2 attack the slingers, Reeve too"),
        ("fire Crossbows 1 at 1C7", "fire cr1 at the enemy on the hill at C7|CR1 concentrate fire on C7 again"),
        ("halt Lancers", "lancers rest|don't move the lancers|Lancers do nothing|Lancers stand by"),
        ("halt Spears 1; halt Spears 2", "Spears wait"),
        ("halt the rest", "nobody else moves|everyone hold"),
        ("if Levy 1 is not unbroken then advance Lancers", "If Levy 1 breaks, advance the lancers"),
        ("if Levy 1 is gone then advance Lancers", "if levy 1 dies then advance LA1|if LE1 is destroyed, advance LA1"),
        ("standing Crossbows 2 fire any within 2", "Crossbows 2 hold fire until they get within 2"),
        ("standing Crossbows 2 fire any within 2", "when the enemy comes within 2 hexes, CR2 shoot them"),
        ("standing Crossbows 2 fire chargers", "if anyone charges, crossbows 2 fire"),
        ("standing Crossbows 2 fire Outriders", "if the outriders come in range then fire crossbows 2 at them"),
        ("move Crossbows 1 to 1G11; move Crossbows 2 to 1G13", "Both crossbows move up to G11 and G13"),
        ("attack Outriders with Lancers", "I want the Lancers to attack the Outriders|Lancers go for the Outriders"),
        ("attack Axes 1 with Spears 2", "Send Spears 2 against Axes 1"),
        ("move Lancers to 1F15", "Lancers try to take F15|Lancers need to get to F15"),
        ("fire Crossbows 1 at Axes 2; fire Crossbows 2 at Axes 2", "Crossbows 1 and 2 both shoot at Axes 2"),
        ("move Lancers to 1G15", "Lancers gallop to G15|Lancers push on to G15"),
        ("fire Crossbows 1 at Slingers", "Crossbows 1 take a shot at the Slingers"),
        ("attack Levy 2 with Lancers", "Move the lancers in to attack Levy 2"),
        ("halt Spears 2", "Spears 2 keep attacking|Spears 2 stand and fight"),
        ("ask contact", "Let me know if they charge me"),
        ("ask never", "stop asking me|Don't wake me"),
        ("fire Crossbows 1 at Axes 2; fire Crossbows 2 at Axes 2", "Shoot Axes 2 with both crossbows"),
        ("fire Crossbows 1 at Axes 2; fire Crossbows 2 at Axes 2", "Crossbows 1 and 2 fire at Axes 2"),
        ("move Spears 1 N; move Spears 2 N", "move Spears 1 and 2 north 1|move spears 1-2 N"),
        ("move Spears 1 N N", "move Spears 1 2 north|move spears 1 two steps north"),
        ("deploy Spears 2 at 1I15; deploy Spears 1 at 1I6", "deploy Spears 2 to I15, spears 1 at I6"),
        ("advance Spears 1 to 1E6; advance Lancers to 1E10", "advance Spears 1 to E6 and the Lancers to E10"),
        ("fire Crossbows 1 at Chief; fire Crossbows 2 at Levy 1", "fire cr1 at the chief and cr2 at levy 1"),
        ("stakes at 1I17; stakes at 1I13", "place stakes at I17 and I13"),
        ("move Crossbows 1 to 1G9; fire Crossbows 1 at Chief", "move cr1 to G9 and fire at the chief"),
        ("move Crossbows 1 to 1G9; fire Crossbows 2 at 1F9", "move cr1 to G9 and fire cr2 at F9"),
        ("attack Levy 1 with Lancers; advance Lancers", "Lancers attack levy 1, then advance"),
        ("battle: fire Crossbows 1 at Chief; battle: fire Crossbows 2 at Chief", "battle: fire CR1 and CR2 at Chief"),
    ],
)
def test_these_all_mean_the_same(meant, typed):
    assert [orders_in(text) for text in typed.split("|")] == [meant] * len(typed.split("|"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("summon at 3H20", "cast Summon on 3H20"),
        ("have the lampthief cast dread on hammers 2", "cast Dread on Hammers 2 with Lampthief"),
        ("Lampthief summon a swarm at 3J19", "cast Summon on 3J19 with Lampthief"),
        ("Lampthief, dread the clay walker again", "cast Dread on Clay Walker with Lampthief"),
        ("Lampthief cast fog on himself", "cast Fog on Lampthief with Lampthief"),
        ("riders 2 toward the village at C3", "move Beetle Riders 2 toward C3"),
        ("Whenever an enemy comes in range, Lampthief casts Dread on it", "standing Lampthief cast Dread on nearest"),
        ("standing Lampthief cast Dread on anyone in range", "standing Lampthief cast Dread on nearest"),
        ("Glasswright, drop Harden", "release Harden"),
        (
            "move veils 1, 2 and nd1 toward 3C18",
            "; ".join(f"move {u} toward 3C18" for u in ("Veils 1", "Veils 2", "Needlers 1")),
        ),
        ("standing all needlers fire never", "standing Needlers 1 fire never; standing Needlers 2 fire never"),
    ],
)
def test_spells_and_lists(typed, meant):
    assert orders_in(typed, KILNS) == meant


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
    assert orders_in(mail).split("; ") == [
        "charge Lancers at Axes 1 via 1H10 1G10 1F10",
        "move Spears 1 to 1G8 via 1H8 face N",
        "build with Spears 2",
        "battle: fire Crossbows 1 at Axes 2",
        "strike Axes 2 with Spears 1",
        "advance Lancers to 1E10",
        "standing Crossbows 1 fire any within 4 in defense",
        "ask never",
    ]


@pytest.mark.parametrize(
    "prose",
    [
        "Your Lancers charge Axes 1 every game",
        "Should the Lancers charge Axes 1?",
        "Lancers charge Axes 1?",
        "Your Lancers charge Axes 1",
        "Send my regards to the Reeve",
        "Spears 1 held up well",
        "Hold on",
        "The Chief does nothing",
        "The Lancers take a beating",
        "Lancers north of the river look strong",
        "Everyone stay safe",
        "Stay safe",
        "Lancers at 1I10",
        "Crossbows 1 can shoot at Axes 2",
        "Crossbows 1 hold fire",
    ],
)
def test_talk_about_the_game_never_runs(prose):
    assert [str(line.order) for line in mailed(f"{prose}\n").lines] == ["end"]


@pytest.mark.parametrize(
    ("typed", "reason", "suggestion"),
    [
        ("attack levy 2 with lancers from the front", '"from the front" was not', "attack Levy 2 with Lancers"),
        ("move the reeve next to the lancers", '"next to the lancers" was not understood', None),
        ("Spears 1 attack Axes 1 from behind", '"from behind" was not', "attack Axes 1 with Spears 1"),
        ("Lancers, charge Axes 2 in the flank", '"in the flank" was not', "charge Lancers at Axes 2"),
        ("Lancers charge the fleeing axes", '"the fleeing axes" was not', None),
        ("Lancers charge!", "Only Lancers is named", None),
        ("charge the lancers", "Only Lancers is named", None),
        ("Spears 1 head for the west ford", "Do you mean 1F6, 1F10 or 1F15?", None),
        ("Lancers take the ford at G15", '"ford at G15" is not on the map', None),
        ("CR1 forward 2", "Say where", "move Crossbows 1 N N"),
        ("Outriders forward", "Say where", "move Outriders S"),
        ("lancers retreat", "Say where", "move Lancers S"),
        ("Reeve stays with Spears 1", "below that of Spears 1", "move Reeve to Spears 1"),
        ("move Reeve with Spears 1", "below that of Spears 1", "move Reeve to Spears 1"),
        ("Spears 1 follow the lancers", "below that of Lancers", "move Spears 1 toward Lancers"),
        ("Reeve rally Spears 1", "needs no order", "move Reeve to Spears 1"),
        ("rally Spears 1 with the Reeve", "needs no order", "move Reeve to Spears 1"),
        ("advance lancers toward F15", "An advance is one hex", "move Lancers toward 1F15"),
        ("turn spears 2 around", "which way", None),
        ("Crossbows 2 hold fire until they are close", "Give a range", None),
        ("if anyone comes within 2, charge Axes 1 with Lancers", "Only a standing order", None),
        ("Lancers chase the outriders", "verb", "attack Outriders with Lancers"),
        ("Lancers march north", "Say how far", "move Lancers toward N"),
        ("move everyone north", "Name the units", None),
        ("move the spears north", '"both Spears" orders each', None),
        ("move Spears 1, 2 north", "a unit or a distance", "move Spears 1 N N"),
    ],
)
def test_a_refusal_names_the_words_at_fault(typed, reason, suggestion):
    [problem] = mailed(typed).problems
    assert reason in problem.reason
    assert problem.suggestion == suggestion


@pytest.mark.parametrize("typed", ["Everyone advance north", "Cavalry charge", "The rest of the spears move north"])
def test_an_order_to_unnamed_troops_is_never_passed_over(typed):
    [problem] = mailed(f"{typed}\nfingers crossed, wish me good luck").problems
    assert "Name the units" in problem.reason


@pytest.mark.parametrize(
    "lines",
    [
        ("Axes 2 attack Spears 2 from the flank", "Axes 1 focus on the spears"),
        ("Chief go with Axes 2", "Outriders head for the village"),
        ("Levy 1 and 2 advance toward 1C18", "Axes 1 and 2 advance toward 1C17"),
    ],
)
def test_faulty_orders_on_short_lines_are_refused_each_by_itself(lines):
    apart = [(problem.text, problem.reason) for line in lines for problem in mailed(line).problems]
    assert [(problem.text, problem.reason) for problem in mailed("\n".join(lines)).problems] == apart != []


def test_a_spell_with_no_target_is_told_what_it_needs():
    [problem] = mailed("Lampthief summon", KILNS).problems
    assert problem.reason == 'Name its target, as "cast Summon on HEX". Its range is 1.'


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
