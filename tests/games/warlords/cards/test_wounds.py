import pytest

from tests.games.warlords.scenarios import given, side


def test_wrath():
    game = given(ada=side(hand=["Wrath", "Wrath"], mind_points=2), ben=side("Behemoth k3"))
    game.when("ada", "cast Wrath on Behemoth; cast Wrath on Ben")
    assert (game["Behemoth 1"].life, game["Green Warlord"].life, game.points("ada")) == (15, 32, 0)


def test_blast_of_doom():
    game = given(ada=side(hand=["Blast of Doom"], mind_points=9), ben=side("Behemoth k3", "Scout k4", "Archer k5"))
    assert game.refuses("ada", "cast Blast of Doom on Ben for 1").code == "target.illegal"
    game.when("ada", "cast Blast of Doom on Behemoth, Scout for 5")
    assert (game["Behemoth 1"].life, game["Archer 1"].life) == (13, 4)
    assert (game.discard("ben"), game.points("ada")) == (["Scout"], 2)


def test_magic_mace():
    game = given(ada=side(hand=["Magic Mace"], mind_points=11), ben=side("Behemoth k3", "Imp k4"))
    game.when("ada", "cast Magic Mace on my Warlord")
    assert game.refuses("ada", "use Magic Mace on Ben").code == "target.illegal"
    assert game.refuses("ada", "use Magic Mace on Imp").code == "target.illegal"
    game.when("ada", "use Magic Mace on Behemoth; use Magic Mace on Behemoth for 3")
    assert (game["Behemoth 1"].life, game.points("ada")) == (14, 1)


def test_gore():
    game = given(ada=side("Gore g7"), ben=side("Imp g3", "Scout h3")).when("ada", "end").when("ben", "end")
    assert game.refuses("ada", "use Gore on Scout").code == "target.illegal"
    game.when("ada", "use Gore on Imp; use Gore on Imp")
    assert (game["Imp 1"].life, game["Gore 1"].parts[0].counters) == (13, 0)
    assert game.refuses("ada", "use Gore on Imp").code == "ability.counters"


def test_madman():
    game = given(ada=side("Scout f7"), ben=side("Madman g7"))
    assert game.when("ada", "attack Madman")["Madman 1"].life == 2
    assert game.when("ada", "end")["Madman 1"].life == 4


def test_a_madman_keeps_life_beyond_his_own():
    game = given(ada=side("Madman f7", hand=["Heal"], mind_points=5), ben=side())
    assert game.when("ada", "cast Heal on Madman for 3; end")["Madman 1"].life == 7


def test_revive():
    game = given(ada=side("Behemoth f7"), ben=side("Archer g7", hand=["Revive"], mind_points=2))
    game.when("ben", "if my creature is dying then cast Revive").when("ada", "attack Archer")
    assert (game["Archer 1"].life, game.discard("ben"), game.points("ben")) == (4, ["Revive"], 0)


def test_revive_undoes_a_kill_and_gives_the_life_rolled_on_entry():
    game = given(ada=side(hand=["Blob", "Heal", "Kill", "Revive"], mind_points=13), ben=side())
    game.when("ada", "summon Blob", dice=[5]).when("ada", "if my creature is dying then cast Revive")
    assert game.when("ada", "cast Heal on Blob for 3; cast Kill on Blob")["Blob 1"].life == 5


def test_revive_saves_a_creature_that_is_sacrificed():
    game = given(ada=side("Rot Grub f7", hand=["Revive"], mind_points=2), ben=side("Scout g7"))
    game.when("ada", "if my creature is dying then cast Revive").when("ada", "use Rot Grub on Scout")
    assert ([piece.id for piece in game.state.creatures], game.discard("ada")) == (["Rot Grub 1"], ["Revive"])


def test_viscious_dreams():
    game = given(ada=side("Behemoth f7", "Behemoth h7"), ben=side("Viscious Dreams g7", mind_points=1))
    game.when("ben", "if my Viscious Dreams is dying then use it repeat").when("ada", "attack g7 with f7")
    assert (game["Viscious Dreams 1"].life, game.points("ben")) == (1, 0)
    assert game.when("ada", "attack g7 with h7").discard("ben") == ["Viscious Dreams"]


def test_viscious_dreams_cannot_outlive_a_kill():
    game = given(ada=side(hand=["Kill"], mind_points=4), ben=side("Viscious Dreams g7", mind_points=1))
    game.when("ben", "if my Viscious Dreams is dying then use it").when("ada", "cast Kill on g7")
    assert game.discard("ben") == ["Viscious Dreams"]


def test_soulless_armor():
    game = given(ada=side("Scout f7", hand=["Soulless Armor", "Kill"], mind_points=8), ben=side())
    game.when("ada", "cast Soulless Armor on Scout; cast Kill on Scout")
    for _ in range(3):
        assert game["Scout 1"].life == 0
        game.when("ada", "end").when("ben", "end")
    assert game.discard("ada") == ["Kill", "Soulless Armor", "Scout"]


@pytest.mark.parametrize(("healing", "lives"), [("", False), ("cast Heal on Scout for 1; ", True)])
def test_when_soulless_armor_goes_its_bearer_dies_unless_healed(healing, lives):
    game = given(ada=side("Scout f7", hand=["Soulless Armor", "Heal", "Dispell"], mind_points=9), ben=side())
    game.when("ada", f"cast Soulless Armor on Scout; {healing}cast Dispell on Soulless Armor")
    assert ("Scout 1" in game) is lives


def test_a_creature_in_soulless_armor_cannot_be_sacrificed():
    game = given(ada=side("Rot Grub f7", hand=["Soulless Armor"], mind_points=4), ben=side("Scout g7"))
    game.when("ada", "cast Soulless Armor on Rot Grub")
    assert game.refuses("ada", "use Rot Grub on Scout").code == "ability.sacrifice"


def test_tholars_bane():
    ada = side("Behemoth f7", "Brain Leech h7", "Behemoth g8", hand=["Tholar's Bane"], mind_points=4)
    game = given(ada=ada, ben=side("Scout g9", at="g7", life=4))
    game.when("ada", "cast Tholar's Bane; attack Ben with f7; attack Scout with g8")
    assert (game["Green Warlord"].life, game.discard("ben")) == (1, ["Scout"])
    assert game.when("ada", "attack Ben with Brain Leech").winners == ["ada"]


@pytest.mark.parametrize("life", [1, 3, 35])
@pytest.mark.parametrize("turn", [0, 1])
def test_tholars_counter_attack_kills_despite_the_bane(life, turn):
    ada = side(at="f7", life=life, hand=["Tholar's Bane"], mind_points=4)
    game = given(turn=turn, ada=ada, ben=side("Tholar g7", hand=["Tholar's Bane"], mind_points=4))
    game.when(*(("ben", "cast Tholar's Bane; end") if turn else ("ada", "cast Tholar's Bane")))
    assert game.when("ada", "attack Tholar").winners == ["ben"]


def test_a_blow_that_tholars_bane_makes_good_is_still_dealt_in_full():
    ada = side(("Shade f7", {"life": 2}), hand=["Tholar's Bane"] * 2, mind_points=8)
    game = given(ada=ada, ben=side(at="g7", life=1))
    game.when("ada", "cast Tholar's Bane; cast Tholar's Bane; attack Ben with Shade")
    assert (game["Green Warlord"].life, game["Shade 1"].life) == (1, 5)


def test_tholars_bane_does_not_pay_a_cost_in_life():
    ada = side("Demon of Greed f7", life=1, hand=["Tholar's Bane"], deck=["Kill"], mind_points=4)
    game = given(ada=ada, ben=side()).when("ada", "cast Tholar's Bane")
    assert game.refuses("ada", "use Demon of Greed").code == "ability.life"


def test_one_revive_averts_every_death_that_hangs_over_a_creature():
    game = given(
        pace="default",
        ada=side(hand=["Kill", "Fire of Command"], mind_points=10),
        ben=side("Scout g7", hand=["Revive"], mind_points=2),
    )
    game.when("ben", "ask never; ask when my Scout is dying")
    game.when("ada", "ask never; if enemy Scout is dying then cast Fire of Command on it; cast Kill on Scout")
    assert game.when("ben", "pass").asked == [("ben", "response")]
    assert "Scout 1" in game.when("ben", "cast Revive")


def test_a_turn_still_ends_for_the_madman_when_its_player_has_fallen():
    ada = side(hand=["Wrath", "Wrath"], mind_points=2, life=1)
    game = given(ada=ada, ben=side("Madman g7", hand=["Garath's Curse"], mind_points=6), cy=side(), turn=1)
    game.when("ben", "cast Garath's Curse; end").when("cy", "end")
    assert game.when("ada", "cast Wrath on Madman; cast Wrath on my Warlord")["Madman 1"].life == 4
