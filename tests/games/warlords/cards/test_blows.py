import pytest

from tests.games.warlords.scenarios import given, side


def test_brain_leech():
    game = given(ada=side("Brain Leech f7", mind_points=3), ben=side(at="g7", mind_points=9))
    game.when("ada", "attack Ben with Brain Leech")
    assert (game["Green Warlord"].life, game.points("ben"), game.points("ada")) == (34, 0, 3)


def test_a_brain_leech_drains_nothing_through_a_creature():
    game = given(ada=side("Brain Leech f7"), ben=side("Behemoth g7", mind_points=9)).when("ada", "attack Behemoth")
    assert (game["Behemoth 1"].life, game.points("ben")) == (17, 9)


def test_shade():
    game = given(ada=side(("Shade f7", {"life": 2})), ben=side("Behemoth g7")).when("ada", "attack Behemoth")
    assert (game["Shade 1"].life, game["Behemoth 1"].life) == (5, 15)


def test_a_shade_gains_nothing_from_a_blow_that_does_no_damage():
    game = given(ada=side(("Shade f7", {"life": 2})), ben=side("Ice Beast g7")).when("ada", "attack Ice Beast")
    assert (game["Shade 1"].life, game["Ice Beast 1"].life) == (2, 1)


def test_kain():
    game = given(ada=side("Kain f7", "Kain m2"), ben=side("The Ancient g7"))
    game.when("ada", "attack The Ancient with Kain 1; attack Ben with Kain 2")
    assert (game.discard("ben"), game["Kain 1"].life, game["Green Warlord"].life) == (["The Ancient"], 10, 34)


@pytest.mark.parametrize("victim", ["Ice Beast", "Imp"])
def test_neither_protection_stops_kain(victim):
    game = given(ada=side("Kain f7"), ben=side(f"{victim} g7")).when("ada", "attack g7")
    assert game.discard("ben") == [victim]


def test_minotaur():
    game = given(ada=side("Minotaur f7", "Minotaur m2"), ben=side(("Behemoth g7", {"life": 15})))
    game.when("ada", "attack Behemoth with Minotaur 1; attack Ben with Minotaur 2")
    assert (game["Behemoth 1"].life, game["Green Warlord"].life) == (7, 18)


@pytest.mark.parametrize(("victim", "left"), [("Behemoth", 9), ("Ice Beast", 1)])
def test_a_minotaurs_blow_is_battle_damage_that_no_bonus_raises(victim, left):
    game = given(ada=side("Minotaur f7", hand=["Sword"], mind_points=1), ben=side(f"{victim} g7"))
    assert game.when("ada", "cast Sword on Minotaur; attack g7")[f"{victim} 1"].life == left


def test_tholar():
    game = given(ada=side("Behemoth f7"), ben=side("Tholar g7")).when("ada", "attack Tholar")
    assert (game["Tholar 1"].life, game.discard("ada")) == (5, ["Behemoth"])


def test_tholars_own_attack_is_a_plain_one():
    game = given(ada=side("Tholar f7"), ben=side("Behemoth g7")).when("ada", "attack Behemoth")
    assert game["Behemoth 1"].life == 13


def test_tholars_counter_attack_kills_a_warlord():
    game = given(ada=side(at="f7"), ben=side("Tholar g7")).when("ada", "attack Tholar")
    assert game.winners == ["ben"]


def test_tholar_kills_nothing_that_he_cannot_wound():
    game = given(ada=side("Ice Beast f7"), ben=side("Tholar g7")).when("ada", "attack Tholar")
    assert (game["Tholar 1"].life, game["Ice Beast 1"].life) == (14, 1)


def test_vampire():
    game = given(ada=side("Vampire f7"), ben=side())
    for counters in (1, 2):
        game.when("ada", "end").when("ben", "end")
        assert game["Vampire 1"].parts[0].counters == counters
    assert game.when("ada", "end").when("ben", "end").discard("ada") == ["Vampire"]


@pytest.mark.parametrize(("victim", "counters"), [("Scout", 0), ("Behemoth", 2)])
def test_only_a_kill_clears_a_vampires_counters(victim, counters):
    game = given(ada=side(("Vampire f7", {"counters": 2})), ben=side(f"{victim} g7")).when("ada", "attack g7")
    assert game["Vampire 1"].parts[0].counters == counters


def test_a_vampire_gets_nothing_from_a_kill_that_a_spell_finished():
    ada = side(("Vampire f7", {"counters": 2}), hand=["Wrath"], mind_points=1)
    game = given(ada=ada, ben=side("Walking Dead g7")).when("ada", "attack g7; cast Wrath on Walking Dead")
    assert (game.discard("ben"), game["Vampire 1"].parts[0].counters) == (["Walking Dead"], 2)


@pytest.mark.parametrize(("first", "counters"), [("", 0), ("cast Tholar's Bane; ", 2)])
def test_a_warlord_feeds_a_vampire_only_by_falling(first, counters):
    ada = side(("Vampire f7", {"counters": 2}), hand=["Tholar's Bane"], mind_points=4)
    game = given(ada=ada, ben=side(at="g7", life=5), cy=side()).when("ada", first + "attack Ben with Vampire")
    assert game["Vampire 1"].parts[0].counters == counters


def test_the_grim_reaper():
    game = given(ada=side("The Grim Reaper f7"), ben=side("Scout g7", at="f8"))
    assert game.refuses("ada", "attack Ben with The Grim Reaper").code == "piece.held"
    game.when("ada", "prefer The Grim Reaper: my Warlord, Hand").when("ada", "attack Scout with f7", dice=[2])
    assert (game.hand("ada"), game.discard("ben")) == (["Scout"], [])


def test_the_grim_reapers_victim_goes_to_its_owners_discard_pile_by_default():
    game = given(ada=side("The Grim Reaper f7"), ben=side("Scout g7")).when("ada", "attack Scout", dice=[2])
    assert (game.discard("ada"), game.discard("ben")) == ([], ["Scout"])


def test_the_grim_reapers_victim_goes_on_top_of_a_chosen_deck():
    game = given(ada=side("The Grim Reaper f7"), ben=side("Scout g7", deck=["Kill", "Heal"]))
    game.when("ada", "prefer The Grim Reaper: Ben, Deck").when("ada", "attack Scout", dice=[2])
    assert game.deck("ben") == ["Scout", "Kill", "Heal"]
