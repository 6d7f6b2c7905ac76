"""Out-of-turn play: standing orders, asking, paces and policies."""

import pytest

from pbem.games.warlords.model import facts
from pbem.games.warlords.rules import casting, definitions, responses, turn
from tests.games.warlords.scenarios import given, new_game, side


def duel(ben_hand=("Counterspell",), pace="default", ada_hand=("Kill", "Kill", "Wrath", "Archer")):
    return given(
        pace=pace,
        ada=side("Scout d7", hand=list(ada_hand), mind_points=20),
        ben=side("Dragon h7", "Blob k3", hand=list(ben_hand), mind_points=6),
    )


def test_a_standing_order_answers_with_no_prompt_and_only_what_it_names():
    game = duel(pace="express").when("ben", "if enemy casts Kill on my Dragon then cast Counterspell")
    assert "Counterspell" not in game.knowledge("ada")
    game.when("ada", "cast Kill on Blob; cast Kill on Dragon")
    assert ("Blob 1" in game, "Dragon 1" in game, game.asked) == (False, True, [("ada", "turn")])
    assert "Your standing order acted" in game.report("ben")
    assert "standing" not in game.report("ada").split("== What you can do")[0]


@pytest.mark.parametrize(("suffix", "survivors"), [("", ["Dragon 1"]), (" repeat", ["Dragon 1", "Blob 1"])])
def test_a_standing_order_acts_once_unless_it_repeats(suffix, survivors):
    game = duel(["Counterspell"] * 2, "express").when("ben", f"if enemy casts a spell then cast Counterspell{suffix}")
    game.when("ada", "cast Kill on Dragon; cast Kill on Blob")
    assert [piece.id for piece in game.state.controlled_by(1)[1:]] == survivors


def test_the_first_legal_match_acts_and_the_rest_stay():
    game = duel(["Wrath", "Counterspell"], "express")
    game.when(
        "ben",
        "if enemy casts Kill then cast Redirect on Kill, Scout\n"
        "if enemy casts Kill and mp > 6 then cast Wrath on Scout\n"
        "if enemy casts Kill then cast Counterspell\n"
        "if enemy casts then cast Wrath on Scout",
    )
    game.when("ada", "cast Kill on Dragon")
    assert (game.hand("ben"), len(game.state.players[1].choices.standing)) == (["Wrath"], 3)


def test_a_standing_order_that_acts_saves_its_player_the_letter():
    game = duel(["Counterspell", "Blob"], ada_hand=["Kill"]).when("ben", "if enemy casts Kill then cast Counterspell")
    assert game.when("ada", "cast Kill on Dragon").asked == [("ada", "turn")]


def test_standing_orders_can_be_cancelled():
    game = duel().when("ben", "if enemy summons then cast Counterspell; if enemy moves then cast Wrath on it")
    assert game.refuses("ben", "cancel 3").code == "standing.missing"
    assert 'Number 1: "if enemy moves then cast Wrath on it"' in game.when("ben", "cancel 1").report("ben")
    assert game.when("ben", "cancel all").state.players[1].choices.standing == ()


@pytest.mark.parametrize(
    ("orders", "code"),
    [
        ("if enemy moves then cast Kill on it", "standing.slow"),
        ("if enemy moves then move Blob to k4", "standing.order"),
        ("if enemy casts Xyzzy then cast Counterspell", "unknown_verb"),
        ("ask when enemy rolls", "ask.never_waits"),
        ("ask when enemy moves", "ask.never_waits"),
    ],
)
def test_a_standing_order_that_could_never_act_is_refused(orders, code):
    assert duel().refuses("ben", orders).code == code


@pytest.mark.parametrize(
    ("cue", "orders"),
    [
        ("enemy summons Archer", "summon Archer"),
        ("my Dragon is attacked", "attack Dragon with Scout"),
        ("enemy Scout attacks", "attack Dragon with Scout"),
        ("enemy moves", "move Scout to e7"),
        ("Ada is about to enter e7", "move Scout to f7"),
        ("my Blob is dying", "cast Kill on Blob"),
        ("enemy turn ends", "end"),
        ("my turn starts", "end"),
        ("I roll mind points <= 2", "end"),
    ],
)
def test_each_kind_of_cue_can_be_answered(cue, orders):
    game = duel(["Wrath"], "express").when("ben", f"if {cue} then cast Wrath on Ada")
    assert game.when("ada", "cast Wrath on Dragon")["Red Warlord"].life == 35
    assert game.when("ada", orders)["Red Warlord"].life == 32


def test_at_the_full_pace_a_declared_move_can_be_blocked():
    game = duel(["Roadblock"], "full").when("ada", "attack Dragon with Scout; end")
    assert (game.asked, game["Scout 1"].square) == ([("ben", "response")], "d7")
    assert "by way of e7 f7" in game.pending.prompts[0].question.text
    life = game["Dragon 1"].life
    game.when("ben", "cast Roadblock f7").when("ada", "pass")
    assert (game["Scout 1"].square, game["Dragon 1"].life) == ("e7", life)


def test_express_never_waits_whatever_is_asked_for():
    assert duel(pace="express").when("ben", "ask always").when("ada", "cast Kill on Blob").asked == [("ada", "turn")]


@pytest.mark.parametrize(("names", "pace"), [("AB", "default"), ("ABC", "express"), ("ABCD", "express")])
def test_larger_tables_default_to_express(names, pace):
    assert new_game(*names).state.pace == pace


@pytest.mark.parametrize(("pace", "waits"), [("default", 2), ("full", responses.WAITS["full"])])
def test_waiting_is_capped_each_turn(pace, waits):
    game = duel(pace=pace, ada_hand=["Advantage"] * 30).when("ben", "ask always").when("ada", "cast Advantage\n" * 30)
    for _ in range(waits):
        assert game.asked == [("ben", "response")]
        game.when("ben", "pass")
    assert (game.asked, game.hand("ada")) == ([("ada", "turn")], [])


@pytest.mark.parametrize(("life", "asked"), [(35, ("ada", "turn")), (2, ("ben", "response"))])
def test_by_default_only_an_attack_that_could_kill_the_warlord_waits(life, asked):
    game = given(pace="default", ada=side("Scout l1"), ben=side(life=life, hand=["Blob"]))
    assert game.when("ada", "attack Ben").asked == [asked]


def test_ask_when_adds_a_cue_and_a_death_can_be_answered():
    game = (
        duel(["Revive"]).when("ben", "ask never; ask when my Blob is dying").when("ada", "ask never; cast Kill on Blob")
    )
    assert game.asked == [("ben", "response")]
    assert "Blob 1" in game.when("ben", "cast Revive")


def test_pass_until_my_turn_closes_the_question_and_lasts_until_then():
    game = duel().when("ben", "ask always").when("ada", "cast Wrath on Dragon; summon Archer; end")
    assert game.when("ben", "pass until my turn").asked == [("ben", "turn")]
    assert game.when("ben", "end").when("ada", "cast Kill on Blob").asked == [("ben", "response")]


def test_an_ability_is_reason_enough_to_ask_a_player_with_no_cards():
    assert duel([]).when("ada", "cast Kill on Blob").asked == [("ben", "response")]


@pytest.mark.parametrize(
    ("policy", "archers", "asked"), [("careful", 1, "ada"), ("press", 1, "ben"), ("stop", 0, "ada")]
)
def test_the_policy_says_what_follows_an_enemys_answer(policy, archers, asked):
    game = duel(pace="express").when("ben", "if enemy casts Kill then cast Counterspell")
    game.when("ada", f"policy {policy}; cast Kill on Dragon; summon Archer; move Scout to h7; end")
    assert (game.state.summoned.get("Archer", 0), game.asked) == (archers, [(asked, "turn")])


def test_two_standing_orders_that_feed_each_other_stop(monkeypatch):
    monkeypatch.setattr(casting, "ACTIONS_A_TURN", 20)
    game = given(ada=side("Dragon d7", mind_points=999), ben=side("Dragon k3", mind_points=999))
    for name in ("ada", "ben"):
        game.when(name, "if enemy uses then use my Dragon repeat")
    game.when("ada", "use my Dragon")
    assert (game.points("ada"), game.points("ben"), game.asked) == (979, 979, [("ada", "turn")])


def test_past_the_backstop_triggers_are_dropped_and_the_report_says_so(monkeypatch):
    for module in (definitions, turn):
        monkeypatch.setattr(module, "BACKSTOP", 3)
    game = given(ada=side("Shade f7"), ben=side("Behemoth g7"))
    life = game["Shade 1"].life
    game.when("ada", "attack Behemoth with Shade")
    assert (game["Shade 1"].life, len(game.facts(facts.TriggersDropped))) == (life, 1)
    assert "were dropped" in game.report("ben")


def test_a_copy_of_redirect_that_names_no_new_target_does_no_harm():
    game = given(
        ada=side("Scout d7", hand=["Kill"], mind_points=4),
        ben=side("Blob k3", hand=["Redirect", "Duplicate"], mind_points=8),
    )
    game.when(
        "ben", "if enemy casts then cast Redirect on Kill, Scout; if I cast then cast Duplicate on Redirect, Kill"
    )
    game.when("ada", "cast Kill on Blob")
    assert ("Blob 1" in game, game.discard("ada")) == (True, ["Scout", "Kill"])


def test_an_attack_to_be_answered_names_the_attacker_as_the_story_does():
    game = given(pace="full", ada=side(at="f7"), ben=side(at="g7", hand=["Darkness"])).when("ada", "attack Ben")
    assert game.pending.prompts[0].question.text == "Ada's Warlord attacks your Warlord. You may answer it."
