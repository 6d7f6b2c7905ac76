import pytest

from pbem.games.warlords.model import facts
from pbem.games.warlords.rules.undoing import Undoable
from tests.games.warlords.scenarios import WARLORDS, given, side


def test_redirect():
    game = given(
        ada=side("Scout f7", hand=["Kill"], mind_points=4), ben=side("Behemoth k3", hand=["Redirect"], mind_points=4)
    )
    game.when("ben", "if enemy casts Kill then cast Redirect on Kill, Scout").when("ada", "cast Kill on Behemoth")
    assert (game.discard("ada"), game.discard("ben")) == (["Scout", "Kill"], ["Redirect"])
    assert (game["Behemoth 1"].life, game.points("ben")) == (18, 0)


def test_redirect_needs_a_legal_new_target_and_keeps_x():
    game = given(
        pace="full",
        ada=side("Behemoth f7", "Imp f8", hand=["Hurt"], mind_points=7),
        ben=side("Archer k3", hand=["Redirect"], mind_points=4),
    )
    game.when("ada", "cast Hurt on Archer for 5")
    assert game.refuses("ben", "cast Redirect on Hurt").code == "card.forbidden"
    assert game.refuses("ben", "cast Redirect on Hurt, Imp").code == "target.illegal"
    game.when("ben", "cast Redirect on Hurt, Behemoth").when("ada", "pass")
    assert (game["Behemoth 1"].life, game["Archer 1"].life) == (13, 4)


def test_redirect_needs_a_spell_being_cast():
    game = given(ada=side("Scout f7", hand=["Redirect"], mind_points=4), ben=side())
    assert game.refuses("ada", "cast Redirect on Kill, Scout").code == "target.missing"


def hacking(**ada):
    game = given(ada=side("Behemoth f7", **ada), ben=side("Scout g7", hand=["Spellhack", "Kill"], mind_points=5))
    return game.when("ben", "if enemy attacks then cast Spellhack with Kill on Behemoth")


def test_spellhack():
    game = hacking().when("ada", "attack Scout with Behemoth")
    assert (game.discard("ada"), game.discard("ben")) == (["Behemoth"], ["Spellhack", "Kill"])
    assert (game["Scout 1"].life, game.points("ben")) == (2, 0)


def test_a_countered_spellhack_takes_its_slow_spell_with_it():
    game = hacking(hand=["Counterspell"], mind_points=2)
    game.when("ada", "if enemy casts Spellhack then cast Counterspell on Spellhack; attack Scout with Behemoth")
    assert (game.discard("ben"), game["Behemoth 1"].life) == (["Spellhack", "Kill", "Scout"], 18)


@pytest.mark.parametrize("rest", ["", "with Wrath on Ben", "with Scout"])
def test_spellhack_goes_only_with_a_slow_spell(rest):
    game = given(ada=side(hand=["Spellhack", "Wrath", "Scout"], mind_points=9), ben=side())
    assert game.refuses("ada", f"cast Spellhack {rest}").code == "card.partner"


def test_shalmehr():
    game = given(ada=side("Scout f7", hand=["Kill"], mind_points=4), ben=side("Shalmehr k3", "Behemoth k4"))
    game.when("ben", "if enemy has acted then use Shalmehr repeat").when("ada", "cast Kill on Behemoth")
    assert (game["Behemoth 1"].life, game.hand("ada"), game.points("ada")) == (18, ["Kill"], 4)
    assert game.discard("ada") == game.discard("ben") == []
    assert game.when("ada", "cast Kill on Behemoth").discard("ben") == ["Behemoth"]


def test_shalmehr_gives_an_attack_fresh_dice_and_waits_for_the_next_round():
    game = given(ada=side("Shalmehr a9", "Mummy f7"), ben=side("Behemoth g7"))
    assert game.refuses("ada", "use Shalmehr").code == "card.forbidden"
    game.when("ada", "attack Behemoth with Mummy; use Shalmehr; attack Behemoth with Mummy", dice=[2, 9])
    assert game["Behemoth 1"].life == 9
    assert game.refuses("ada", "use Shalmehr").code == "ability.spent"
    game.when("ada", "end").when("ben", "end").when("ada", "move Mummy to f8; use Shalmehr")
    assert (game["Mummy 1"].square, game["Mummy 1"].moved) == ("f7", 0)


@pytest.mark.parametrize(("use", "square"), [("use Shalmehr", "g7"), ("use Shalmehr for 2", "f7")])
def test_shalmehr_takes_back_a_fast_spell_or_the_deed_before_it_too(use, square):
    game = given(ada=side("Shalmehr a9", "Scout f8", hand=["Wrath"], mind_points=1), ben=side())
    game.when("ada", "move Scout to f7; move Scout to g7; cast Wrath on Ben")
    assert "can go back 2 actions" in game.refuses("ada", "use Shalmehr for 3").reason
    game.when("ada", use)
    assert (game["Scout 1"].square, game["Green Warlord"].life) == (square, 35)
    assert (game.hand("ada"), game.points("ada")) == (["Wrath"], 1)


def test_shalmehr_takes_back_a_lone_wrath():
    game = given(ada=side(hand=["Wrath"], mind_points=1), ben=side("Shalmehr k3"))
    game.when("ben", "if enemy has acted then use Shalmehr").when("ada", "cast Wrath on Ben")
    assert (game["Green Warlord"].life, game.hand("ada"), game.points("ada")) == (35, ["Wrath"], 1)


def test_shalmehr_takes_back_a_wrath_cast_out_of_turn():
    game = given(ada=side("Shalmehr a9"), ben=side(hand=["Wrath"], mind_points=1))
    game.when("ben", "if enemy turn ends then cast Wrath on Ada")
    game.when("ada", "if enemy has acted then use Shalmehr; end")
    assert (game["Red Warlord"].life, game.hand("ben")[:1], game.discard("ben")) == (35, ["Wrath"], [])


@pytest.mark.parametrize("spell", ["Kill on Shalmehr", "Wrath on Ben"])
def test_shalmehr_takes_back_a_deadly_spell_as_it_is_cast(spell):
    game = given(ada=side(hand=[spell.split()[0]], mind_points=4), ben=side("Shalmehr k3", life=3))
    game.when("ben", "if enemy casts spell then use Shalmehr").when("ada", f"cast {spell}")
    assert ("Shalmehr 1" in game, game["Green Warlord"].life, game.state.stack) == (True, 3, [])
    assert (game.hand("ada"), game.points("ada")) == ([spell.split()[0]], 4)


def test_two_shalmehrs_take_back_two_actions():
    game = given(ada=side("Shalmehr a9", "Shalmehr b9", hand=["Wrath"] * 2, mind_points=2), ben=side())
    game.when("ada", "cast Wrath on Ben; cast Wrath on Ben; use Shalmehr 1").when("ada", "use Shalmehr 2")
    assert (game["Green Warlord"].life, game.hand("ada")) == (35, ["Wrath"] * 2)


def test_shalmehr_takes_back_a_draw_and_the_deck_is_shuffled():
    game = given(ada=side(hand=["Brain Growth"], deck=["Kill", "Kain"], mind_points=1), ben=side("Shalmehr k3"))
    game.when("ben", "if enemy has acted then use Shalmehr").when("ada", "cast Brain Growth for 1")
    assert (game.hand("ada"), sorted(game.deck("ada")), game.points("ada")) == (["Brain Growth"], ["Kain", "Kill"], 1)
    assert [fact.deck for fact in game.facts(facts.DeckShuffled)] == [0]
    assert "Kill" not in game.knowledge("ben")


def test_shalmehr_takes_back_a_theft_and_a_hidden_summons():
    game = given(
        ada=side("Shalmehr a9", hand=["Lore Strike", "Wolf-In-Sheeps-Clothing"], mind_points=6), ben=side(hand=["Kain"])
    )
    game.when("ada", "cast Lore Strike on Ben").when("ada", "use Shalmehr")
    assert (game.hand("ada")[0], game.hand("ben")) == ("Lore Strike", ["Kain"])
    game.when("ada", "end").when("ben", "end").when("ada", "summon WISC at f7").when("ada", "use Shalmehr")
    assert [piece.id for piece in game.state.creatures] == ["Shalmehr 1"]
    assert "f7" not in game.report("ben")


def test_shalmehr_cannot_take_back_an_elimination():
    game = given(ada=side("Shalmehr a9", "Scout f7"), ben=side(at="g7", life=1), cy=side())
    game.when("ada", "attack Ben with Scout")
    assert game.refuses("ada", "use Shalmehr").code == "card.forbidden"


def test_shalmehr_does_not_reach_into_an_earlier_turn():
    game = given(ada=side("Scout f7"), ben=side("Shalmehr k3")).when("ada", "move Scout to g7; end")
    assert game.refuses("ben", "use Shalmehr").code == "card.forbidden"


def test_an_undo_shows_nobody_a_hand():
    game = given(ada=side("Scout f7", hand=["Dragon"]), ben=side("Shalmehr k3", hand=["Kain"]))
    game.when("ben", "if enemy has acted then use Shalmehr").when("ada", "move Scout to g7")
    assert game["Scout 1"].square == "f7"
    assert "Dragon" not in game.knowledge("ben")
    assert "Kain" not in game.knowledge("ada")


def test_a_spent_ability_stays_spent_after_an_undo():
    game = given(ada=side("Shalmehr a9", "Scout f7", "Angel of Faith a10"), ben=side())
    game.when("ada", "move Scout to g7; use Angel of Faith; use Shalmehr")
    assert game["Red Warlord"].life == 35
    assert game.refuses("ada", "use Angel of Faith").code == "ability.spent"


@pytest.mark.parametrize(("rules", "square"), [("printed", "f7"), ("balanced", "f9")])
def test_shalmehr_works_in_each_turn_as_printed_and_once_a_round_balanced(rules, square):
    game = given(options={"rules": rules}, ada=side("Shalmehr a9", "Scout f8"), ben=side("Claw f7"))
    game.when("ada", "if enemy has acted then use Shalmehr; move Scout to g8; use Shalmehr").when("ada", "end")
    assert game.when("ben", "move Claw to f9")["Claw 1"].square == square


def test_a_slow_ability_is_a_deed_of_its_own_to_take_back():
    game = given(ada=side("Shalmehr f7", "Demon of Gluttony f8", "Scout f9"), ben=side())
    game.when("ada", "move Scout to f10; use Demon of Gluttony on Scout; use Shalmehr")
    assert (game["Scout 1"].square, game["Red Warlord"].life) == ("f10", 35)


def test_a_new_shalmehr_cannot_reach_back_to_the_time_of_the_last():
    game = given(ada=side("Shalmehr f7", "Scout f9", hand=["Kill", "Shalmehr"], mind_points=16), ben=side())
    game.when("ada", "cast Kill on Shalmehr; move Scout to f10; summon Shalmehr; use Shalmehr")
    assert (game["Scout 1"].square, game.hand("ada")) == ("f10", ["Shalmehr"])


def test_a_move_taken_back_is_not_winters_one():
    game = given(ada=side("Shalmehr a9", "Scout f7", "Claw f8", hand=["Winter"], mind_points=6), ben=side())
    game.when("ada", "cast Winter; move Scout to g7; use Shalmehr")
    assert game.when("ada", "move Claw to g8")["Claw 1"].square == "g8"


def test_a_card_taken_back_is_not_the_wizards_blocks_one():
    game = given(ada=side("Shalmehr a9", hand=["Wizard's Block", "Scout", "Peasant"], mind_points=4), ben=side())
    game.when("ada", "cast Wizard's Block; end").when("ben", "end").when("ada", "summon Scout; use Shalmehr")
    assert game.when("ada", "summon Peasant").hand("ada") == ["Scout"]


def test_a_standing_order_for_a_shalmehr_in_hand_is_not_mistaken_for_a_summons():
    game = given(ada=side("Scout f7", hand=["Shalmehr"], mind_points=12), ben=side("Shalmehr k3"))
    game.when("ada", "if enemy has acted then use Shalmehr; summon Shalmehr; end")
    assert game.when("ben", "move Shalmehr 1 to k4")["Shalmehr 1"].square == "k3"


def test_shalmehr_takes_back_an_answer_and_leaves_what_it_answered():
    ada = side("Shalmehr a9", hand=["Kill"], mind_points=4)
    game = given(ada=ada, ben=side("Claw k3", hand=["Counterspell"], mind_points=2))
    game.when("ben", "if enemy casts Kill then cast Counterspell")
    game.when("ada", "if enemy casts Counterspell then use Shalmehr; cast Kill on Claw")
    assert ("Claw 1" in game, game.hand("ben"), game.points("ben")) == (False, ["Counterspell"], 2)


def test_shalmehr_takes_back_an_answer_to_a_step():
    game = given(ada=side("Shalmehr a9", "Scout f7"), ben=side(hand=["Roadblock"], mind_points=1))
    game.when("ben", "if enemy is about to enter h7 then cast Roadblock on h7")
    game.when("ada", "if enemy casts Roadblock then use Shalmehr; move Scout to i7")
    assert (game["Scout 1"].square, game.hand("ben")) == ("i7", ["Roadblock"])


def test_shalmehr_takes_back_a_deadly_attack_as_it_is_declared():
    game = given(pace="default", ada=side("Behemoth e7"), ben=side("Shalmehr k3", at="g7", life=3))
    game.when("ada", "attack Ben with Behemoth").when("ben", "use Shalmehr")
    assert (game["Green Warlord"].life, game["Behemoth 1"].square, game.state.stack) == (3, "e7", [])


@pytest.mark.parametrize("cue", ["moves", "is about to enter g7", "is about to enter h7"])
def test_shalmehr_takes_back_a_move_as_it_is_declared_or_halfway(cue):
    game = given(ada=side("Scout f7"), ben=side("Shalmehr k3")).when("ben", f"if enemy {cue} then use Shalmehr")
    game.when("ada", "move Scout to i7")
    assert (game["Scout 1"].square, game["Scout 1"].moved, game.state.stack) == ("f7", 0, [])
    assert game.when("ada", "move Scout to i7")["Scout 1"].square == "i7"


@pytest.mark.parametrize("cue", ["is about to enter f7", "rolls strength >= 6"])
def test_shalmehr_takes_back_an_attack_on_the_way_or_as_it_is_rolled(cue):
    game = given(ada=side(("Mummy e7", {"speed": 3})), ben=side("Shalmehr k3", "Nobleman g7"))
    game.when("ben", f"if enemy {cue} then use Shalmehr")
    game.when("ada", "attack Nobleman with Mummy", dice=[7] * ("rolls" in cue))
    mummy = game["Mummy 1"]
    assert (mummy.square, mummy.attacks, mummy.life, game["Nobleman 1"].life) == ("e7", 0, mummy.entry_life, 8)


def test_shalmehr_takes_back_the_spell_that_it_is_dying_of():
    game = given(
        pace="default", ada=side(hand=["Flames From Below"], mind_points=15), ben=side("Shalmehr k3", "Claw k4")
    )
    game.when("ben", "ask never; ask when my Shalmehr is dying").when("ada", "cast Flames From Below")
    game.when("ben", "use Shalmehr")
    assert (len(game.state.creatures), game.hand("ada"), game.points("ada")) == (2, ["Flames From Below"], 15)


def test_shalmehr_takes_back_an_answer_as_it_is_rolled_and_the_move_goes_on():
    game = given(ada=side("Shalmehr a9", "Scout f7"), ben=side(hand=["Psi-Attack"], mind_points=2))
    game.when("ben", "if enemy is about to enter h7 then cast Psi-Attack on it")
    game.when("ada", "if enemy rolls strength then use Shalmehr; move Scout to i7")
    assert (game["Scout 1"].square, game["Scout 1"].life, game.hand("ben")) == ("i7", 2, ["Psi-Attack"])


def test_a_roll_that_the_turn_makes_is_no_action_to_take_back():
    game = given(ada=side(), ben=side("Shalmehr k3")).when("ben", "if I roll mind points then use Shalmehr")
    game.when("ada", "move my Warlord to b13; end")
    assert (game["Red Warlord"].square, len(game.state.players[1].choices.standing)) == ("b13", 1)


def test_every_step_of_a_card_is_called_off_with_its_action():
    steps = [step for step in WARLORDS.ruleset.types.steps if ".cards." in step.__module__]
    assert [step.__name__ for step in steps if not issubclass(step, Undoable)] == ["Lot"]


def test_shalmehr_takes_back_one_attack_of_a_groups():
    game = given(ada=side("Scout f7", "Claw h7"), ben=side("Shalmehr k3", at="g7"))
    game.when("ben", "if enemy has acted then use Shalmehr").when("ada", "attack Ben with everyone")
    assert game["Green Warlord"].life == 35 - 3


def test_redirect_moves_a_spell_in_play():
    game = given(ada=side("Scout f7", hand=["Soulless Armor", "Redirect"], mind_points=8), ben=side("Claw k3"))
    game.when("ada", "cast Soulless Armor on Scout; cast Redirect on Soulless Armor, Claw")
    assert ("Scout 1" in game, game["Claw 1"].life, game.traits("Claw 1").undying) == (False, 0, True)
