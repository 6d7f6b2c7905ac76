"""Spells that are turned on, or copied onto, other targets than those they were paid for."""

import pytest

from tests.games.warlords.scenarios import given, side


def answered(card, order, answer, standing):
    """Each has an Archer, and Ben answers Ada's card."""
    game = given(
        ada=side("Archer f7", hand=[card], mind_points=40, discard=["Scout"] * 3),
        ben=side("Archer g7", "Scout g8", hand=[answer], mind_points=4),
    )
    return game.when("ben", f"if enemy casts {card} then cast {answer}{standing}").when("ada", order)


@pytest.mark.parametrize("name", ["enemy Archer", "Archer"])
def test_a_redirects_names_are_those_of_the_player_who_wrote_them(name):
    game = answered("Kill", "cast Kill on enemy Archer", "Redirect", f" on Kill, {name}")
    assert ("Archer 1" in game, "Archer 2" in game) == (False, True)


def test_my_in_a_redirect_is_the_redirecting_player():
    game = answered("Sword", "cast Sword on my Archer", "Redirect", " on Sword, my Archer")
    assert [game.traits(id).strength.bonus for id in ("Archer 1", "Archer 2")] == [0, 3]


@pytest.mark.parametrize("answer", ["Redirect", "Duplicate"])
def test_hurt_paid_for_a_creature_does_a_third_to_a_warlord(answer):
    assert answered("Hurt", "cast Hurt on Scout for 36", answer, " on Hurt, Ada")["Red Warlord"].life == 23


def test_heal_paid_for_a_creature_does_a_third_to_a_warlord():
    game = answered("Heal", "cast Heal on my Archer for 9", "Field Aura", "")
    assert [game[id].life for id in ("Archer 1", "Red Warlord", "Green Warlord")] == [13, 38, 38]


@pytest.mark.parametrize("answer", ["Redirect", "Duplicate"])
def test_a_spell_gets_no_more_targets_than_it_was_paid_for(answer):
    game = answered("Blast of Doom", "cast Blast of Doom on Scout for 4", answer, " on Blast of Doom, f7, g7")
    assert ([piece.id for piece in game.state.creatures], game.hand("ben")) == (["Archer 1", "Archer 2"], [answer])


@pytest.mark.parametrize(("squares", "flooded"), [("h1, h2", ["h1", "h2"]), ("h1, h13", ["f8", "f9"])])
def test_a_redirected_lake_is_still_joined(squares, flooded):
    game = answered("Lake of Blood", "cast Lake of Blood on f8, f9", "Redirect", f" on Lake of Blood, {squares}")
    assert [mark.square for mark in game.state.effects[0].marks] == flooded


def test_a_copied_chance_is_not_turned_by_the_one_who_copied_it():
    game = given(
        pace="default",
        ada=side("Behemoth f7", hand=["Chance"], mind_points=3),
        ben=side("Scout g7", hand=["Duplicate"], mind_points=4),
    )
    game.when("ben", "if enemy casts Chance then cast Duplicate on Chance, Behemoth")
    assert game.when("ada", "ask never; cast Chance on Scout", dice=[2]).asked == [("ada", "choice")]
