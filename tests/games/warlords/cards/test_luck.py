import pytest

from tests.games.warlords.scenarios import given, side


def test_sword_of_destruction():
    game = given(ada=side(hand=["Sword of Destruction"] * 2), ben=side("Behemoth k3"))
    assert game.when("ada", "cast Sword of Destruction on Behemoth", dice=[11]).discard("ben") == []
    assert game.when("ada", "cast Sword of Destruction on Behemoth", dice=[10]).discard("ben") == ["Behemoth"]


def test_demonic_storm():
    game = given(ada=side(hand=["Demonic Storm", "Imp", "Scout"], mind_points=16), ben=side("Blob k3"))
    game.when("ada", "cast Demonic Storm; summon Imp; summon Scout", dice=[25, 26])
    assert (game.discard("ada"), game.points("ada")) == (["Imp"], 0)
    assert [piece.id for piece in game.state.creatures] == ["Blob 1", "Scout 1"]


@pytest.mark.parametrize(("second", "arrives"), [(25, False), (26, True)])
def test_each_demonic_storm_rolls_once(second, arrives):
    game = given(ada=side(hand=["Demonic Storm", "Demonic Storm", "Scout"], mind_points=21), ben=side())
    game.when("ada", "cast Demonic Storm; cast Demonic Storm; summon Scout", dice=[90, second])
    assert ("Scout 1" in game) is arrives


def gamblers(pace):
    ada = side("Scout f7", "Behemoth f8", "Archer f6", hand=["Chance"], mind_points=7)
    return given(pace=pace, ada=ada, ben=side("Blob k3", "Pirate k4", "Soldier k5"))


def test_chance():
    game = gamblers("express").when("ada", "cast Chance on Blob, Pirate", dice=[1])
    assert (game.discard("ben"), game.discard("ada"), game.points("ada")) == (["Blob", "Pirate"], ["Chance"], 1)


def test_on_tails_chance_takes_the_casters_dearest_by_default():
    game = gamblers("express").when("ada", "cast Chance on Blob, Pirate", dice=[2])
    assert (game.discard("ben"), game.discard("ada")) == ([], ["Behemoth", "Archer", "Chance"])


def test_on_tails_the_opponent_picks_up_to_as_many():
    game = gamblers("default").when("ada", "cast Chance on Blob, Pirate", dice=[2])
    assert game.refuses("ben", "choose Scout, Behemoth, Archer").code == "choice.too_many"
    assert game.when("ben", "choose Scout").discard("ada") == ["Scout", "Chance"]


def test_priests_blessing():
    game = given(ada=side(hand=["Priest's Blessing", "Blob"], mind_points=6), ben=side(at="c13"))
    game.when("ada", "cast Priest's Blessing; summon Blob at b13; attack Ben with Blob", dice=[2, 3, 4])
    assert (game["Blob 1"].life, game["Blob 1"].speed, game["Green Warlord"].life) == (3, 4, 30)
    # The die shows 3 and the Mind Die X2.
    assert game.when("ada", "end", dice=[3, 5]).points("ben") == 8


def test_priests_blessing_leaves_percentages_and_fixed_figures_alone():
    ada = side("Scout f7", hand=["Priest's Blessing", "Sword of Destruction"], mind_points=4)
    game = given(ada=ada, ben=side("Behemoth g7")).when("ada", "cast Priest's Blessing; attack Behemoth")
    assert game["Behemoth 1"].life == 16
    assert game.when("ada", "cast Sword of Destruction on Behemoth", dice=[10]).discard("ben") == ["Behemoth"]


def test_fortune():
    game = given(ada=side("Blob f7", hand=["Fortune"], mind_points=4), ben=side("Behemoth g7"))
    game.when("ada", "if I roll strength <= 3 then cast Fortune for 5").when("ada", "attack Behemoth", dice=[2])
    assert (game["Behemoth 1"].life, game.discard("ada"), game.points("ada")) == (13, ["Fortune"], 0)


def test_a_standing_fortune_looks_at_the_roll_first():
    game = given(ada=side("Blob f7", hand=["Fortune"], mind_points=4), ben=side("Behemoth g7"))
    game.when("ada", "if I roll strength <= 3 then cast Fortune").when("ada", "attack Behemoth", dice=[4])
    assert (game["Behemoth 1"].life, game.hand("ada")) == (14, ["Fortune"])


def test_a_fortune_can_be_booked_with_the_face_of_the_ability_die():
    game = given(ada=side(at="f7", hand=["Fortune"], mind_points=4), ben=side("Behemoth g7"))
    game.when("ada", "cast Fortune on my Warlord for 8 as Strength, Kill; attack Behemoth")
    assert (game.discard("ben"), game.effects) == (["Behemoth"], [])


def test_a_fortune_gives_no_more_than_the_dice_can_show():
    game = given(ada=side("Blob f7", hand=["Fortune"], mind_points=4), ben=side("Behemoth g7"))
    assert game.when("ada", "cast Fortune on Blob as Strength; attack Behemoth")["Behemoth 1"].life == 12


def test_a_fortune_decides_mind_points():
    game = given(ada=side(), ben=side(hand=["Fortune"], mind_points=4))
    game.when("ben", "if I roll mind points <= 3 then cast Fortune as X2")
    assert game.when("ada", "end").points("ben") == 8


@pytest.mark.parametrize("order", ["if I roll chance then cast Fortune for 10", "cast Fortune for 10 as Chance"])
def test_a_fortune_decides_a_percentage(order):
    game = given(ada=side(hand=["Fortune", "Sword of Destruction"], mind_points=4), ben=side("Behemoth g7"))
    game.when("ada", order).when("ada", "cast Sword of Destruction on Behemoth", dice=[90])
    assert game.discard("ben") == ["Behemoth"]


def test_a_fortune_does_not_decide_a_coin():
    game = given(ada=side(hand=["Fortune", "Chance"], mind_points=7), ben=side("Behemoth g7"))
    game.when("ada", "if I roll then cast Fortune for 1").when("ada", "cast Chance on Behemoth", dice=[2])
    assert (game.discard("ben"), game.hand("ada")) == ([], ["Fortune"])


def test_the_last_fortune_to_resolve_wins():
    game = given(
        ada=side("Blob f7", hand=["Fortune"], mind_points=4), ben=side("Behemoth g7", hand=["Fortune"], mind_points=4)
    )
    game.when("ben", "if enemy rolls strength then cast Fortune for 2")
    game.when("ada", "cast Fortune on Blob for 6 as Strength; attack Behemoth")
    assert game["Behemoth 1"].life == 16


def test_priests_blessing_adds_to_a_roll_for_cards():
    game = given(ada=side(hand=["Priest's Blessing", "Intelligence"], mind_points=10), ben=side(deck=["Kill"] * 4))
    game.when("ada", "cast Priest's Blessing; cast Intelligence; end", dice=[1, 1, 2])
    assert game.hand("ben") == ["Kill"] * 3


def test_priests_blessing_leaves_the_roll_for_chaos_alone():
    game = given(ada=side(hand=["Priest's Blessing", "Chaos"], mind_points=6), ben=side())
    game.when("ada", "cast Priest's Blessing; cast Chaos; end", dice=[1])
    assert game.asked == [("ada", "turn")]


def test_on_tails_the_opponent_may_spare_everyone():
    game = gamblers("default").when("ada", "cast Chance on Blob, Pirate", dice=[2]).when("ben", "choose nobody")
    assert (game.discard("ben"), game.discard("ada")) == ([], ["Chance"])


def test_no_blessing_reaches_a_creature_with_protection_from_magic():
    game = given(ada=side("The Grim Reaper f7", hand=["Priest's Blessing"], mind_points=4), ben=side("Behemoth g7"))
    assert game.when("ada", "cast Priest's Blessing; attack Behemoth with Reaper", dice=[4])["Behemoth 1"].life == 14
