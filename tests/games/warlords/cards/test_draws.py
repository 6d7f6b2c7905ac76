import pytest

from pbem.engine import Context
from pbem.games.warlords.model import facts
from tests.games.warlords.scenarios import given, side

DECK = ["Kain", "Hyloth", "Tholar", "Madman", "Mummy"]


def test_brain_growth():
    game = given(ada=side(hand=["Brain Growth"], deck=DECK, mind_points=3), ben=side())
    game.when("ada", "cast Brain Growth for 2")
    assert (game.hand("ada"), game.deck("ada"), game.points("ada")) == (DECK[:2], DECK[2:], 1)
    assert "Kain" not in game.knowledge("ben")
    assert "Tholar" not in game.knowledge("ada")


def test_the_weak_minded():
    game = given(ada=side(hand=["The Weak Minded"], mind_points=2), ben=side(hand=["Kain", "Kill", "Scout", "Tholar"]))
    game.when("ben", "prefer discard: Tholar").when("ada", "cast The Weak Minded on Ben for 2")
    assert (game.hand("ben"), game.discard("ben"), game.points("ada")) == (["Kain", "Kill"], ["Tholar", "Scout"], 0)
    assert "Kain" not in game.knowledge("ada")


def test_forgotten_lore():
    game = given(ada=side(hand=["Forgotten Lore"], deck=DECK, mind_points=16), ben=side())
    game.when("ada", "cast Forgotten Lore; use Forgotten Lore; use Forgotten Lore for 2")
    assert (game.hand("ada"), game.points("ada")) == (DECK[:3], 1)


def test_devious_conspirator():
    game = given(ada=side("Devious Conspirator a9", deck=DECK), ben=side(deck=DECK))
    game.when("ada", "end").when("ben", "end")
    assert (game.hand("ada"), game.hand("ben")) == (DECK[:2], DECK[:1])


def test_intelligence():
    game = given(ada=side(hand=["Intelligence", "Brain Growth"], deck=DECK, mind_points=7), ben=side(deck=DECK))
    game.when("ada", "cast Intelligence; cast Brain Growth for 1; end", dice=[1, 1, 3])
    assert (game.hand("ada"), game.hand("ben")) == (DECK[:1], DECK[:3])


def test_apprentice_of_the_dark():
    game = given(ada=side(hand=["Apprentice of the Dark"], deck=DECK, mind_points=4), ben=side())
    game.when("ada", "cast Apprentice of the Dark on Behemoth, Tholar, Kain")
    assert (game.hand("ada"), game.deck("ada")) == (["Tholar"], ["Kain", "Hyloth", "Madman", "Mummy"])
    assert len(game.facts(facts.DeckShuffled)) == 1
    assert [name for name in ("Behemoth", *DECK) if name in game.knowledge("ben")] == []


def test_a_search_with_no_wish_list_asks():
    game = given(ada=side(hand=["Apprentice of the Dark"], deck=DECK, mind_points=4), ben=side())
    assert game.when("ada", "cast Apprentice of the Dark").asked == [("ada", "choice")]
    assert "Mummy" not in game.knowledge("ben")
    assert game.when("ada", "choose Mummy").hand("ada") == ["Mummy"]


def test_wish_sends_an_apprentice_to_the_other_pile():
    ada = side(hand=["Apprentice of the Dark"], deck=["Kain"], discard=["Scout"], mind_points=4)
    game = given(ada=ada, ben=side(hand=["Wish"], mind_points=4))
    game.when("ben", "if enemy casts Apprentice of the Dark then cast Wish as Deck, Discard")
    assert game.when("ada", "cast Apprentice of the Dark on Kain").hand("ada") == ["Scout"]


def test_apprentice_of_the_light():
    game = given(ada=side(hand=["Apprentice of the Light"], discard=["Kill", "Kain"], mind_points=4), ben=side())
    assert game.refuses("ada", "cast Apprentice of the Light on Scout").code == "target.missing"
    game.when("ada", "cast Apprentice of the Light on Kill")
    assert (game.hand("ada"), game.discard("ada")) == (["Kill"], ["Kain", "Apprentice of the Light"])


def test_one_card_is_cast_at_most_twice_a_turn():
    game = given(ada=side(hand=["Advantage", *["Apprentice of the Light"] * 2]), ben=side())
    game.when("ada", "cast Advantage; cast Apprentice of the Light on Advantage; " * 2)
    assert game.refuses("ada", "cast Advantage").code == "card.worn"


def test_rebirth():
    game = given(ada=side(hand=["Rebirth"], discard=["Kill", "Kain"], mind_points=3), ben=side(discard=["Scout"]))
    assert [game.refuses("ada", f"cast Rebirth on {card}").code for card in ("Kill", "Scout")] == ["target.missing"] * 2
    game.when("ada", "cast Rebirth on Kain")
    assert (game.hand("ada"), game.discard("ada")) == (["Kain"], ["Kill", "Rebirth"])


def test_satanic_guidance():
    game = given(ada=side(hand=["Satanic Guidance"], mind_points=4), ben=side(hand=["Kain", "Mummy"]), cy=side())
    game.when("ada", "cast Satanic Guidance on Ben, Behemoth, Mummy")
    assert (game.hand("ada"), game.hand("ben")) == (["Mummy"], ["Kain"])
    assert "Kain" in game.knowledge("ada")
    assert "Behemoth" not in game.knowledge("ben")
    assert [name for name in ("Kain", "Mummy") if name in game.knowledge("cy")] == []


def test_telescope():
    game = given(ada=side(hand=["Telescope"], mind_points=2), ben=side(hand=["Kain"]), cy=side())
    assert "Kain" not in game.when("ada", "cast Telescope").knowledge("ada")
    game.when("ada", "use Telescope on Ben")
    assert ("Kain" in game.report("ada"), "Kain" in game.knowledge("cy"), game.points("ada")) == (True, False, 0)


def test_spy():
    game = given(ada=side("Spy a9", mind_points=11), ben=side(deck=DECK)).when("ada", "use Spy on deck 2 as Look")
    assert [name for name in DECK if name in game.knowledge("ada")] == ["Kain"]
    assert "Kain" not in game.knowledge("ben")
    game.when("ada", "use Spy on enemy deck as Draw")
    assert (game.hand("ada"), game.deck("ben"), game.points("ada")) == (["Kain"], DECK[1:], 0)
    assert "Kain" not in game.knowledge("ben")


def test_lore_strike():
    game = given(ada=side(hand=["Lore Strike"]), ben=side(hand=["Kain"]), cy=side())
    game.when("ada", "cast Lore Strike on Ben")
    assert (game.hand("ada"), game.hand("ben"), game.discard("ada")) == (["Kain"], ["Lore Strike"], [])
    assert "Kain" not in game.knowledge("cy")


def test_lore_strike_on_an_empty_hand_takes_nothing():
    game = given(ada=side(hand=["Lore Strike"]), ben=side()).when("ada", "cast Lore Strike on Ben")
    assert (game.hand("ada"), game.hand("ben")) == ([], ["Lore Strike"])


def test_lore_strike_answers_nothing():
    game = given(pace="full", ada=side(hand=["Psychosis"], mind_points=3), ben=side(hand=["Lore Strike"]))
    game.when("ada", "cast Psychosis on Ben")
    assert game.refuses("ben", "cast Lore Strike on Ada").code == "card.forbidden"


def test_lore_strike_comes_back_no_sooner_than_the_next_turn():
    game = given(ada=side(hand=["Lore Strike"]), ben=side(hand=["Kain"]))
    game.when("ben", "if enemy turn ends then cast Lore Strike on Ada").when("ada", "cast Lore Strike on Ben; end")
    assert game.hand("ben") == ["Lore Strike"]
    assert game.when("ben", "cast Lore Strike on Ada").hand("ben") == ["Kain"]


def test_jumbled_thoughts(monkeypatch):
    game = given(ada=side(hand=["Jumbled Thoughts", "Kain"], mind_points=1), ben=side(hand=["Mummy", "Tholar"]))
    # The harness's shuffles change nothing, which would hide the dealing.
    monkeypatch.setattr(Context, "shuffled", lambda context, cards, what="": list(reversed(cards)))
    game.when("ada", "cast Jumbled Thoughts")
    assert (game.hand("ada"), game.hand("ben")) == (["Tholar"], ["Mummy", "Kain"])
    assert "Mummy" not in game.knowledge("ada")


def test_another_player_may_write_while_a_search_waits_for_its_choice():
    game = given(ada=side(hand=["Apprentice of the Dark"], deck=["Kill", "Imp"], mind_points=4), ben=side())
    game.when("ada", "cast Apprentice of the Dark").when("ben", "ask never")
    assert game.when("ada", "choose Kill").hand("ada") == ["Kill"]


def test_a_copied_search_does_not_go_by_an_old_wish_list():
    game = given(
        ada=side(hand=["Apprentice of the Dark", "Duplicate"], deck=["Kill", "Kill", "Imp"], mind_points=8),
        ben=side(hand=["Apprentice of the Dark"], mind_points=4),
    )
    game.when("ada", "cast Apprentice of the Dark on Kill; if enemy casts then cast Duplicate; end")
    assert game.when("ben", "cast Apprentice of the Dark").asked == [("ada", "choice")]


def test_the_light_apprentices_card_is_a_target_that_can_be_redirected():
    ada = side(hand=["Apprentice of the Light"], discard=["Kain", "Scout"], mind_points=4)
    game = given(ada=ada, ben=side(hand=["Redirect"], mind_points=4))
    game.when("ben", "if enemy casts spell then cast Redirect on it, Scout")
    assert game.when("ada", "cast Apprentice of the Light on Kain").hand("ada") == ["Scout"]


def test_the_light_apprentice_sent_to_the_deck_asks_afresh():
    hand = ["Apprentice of the Dark", "Apprentice of the Light", "Wish"]
    game = given(ada=side(hand=hand, deck=["Kill", "Kill", "Imp"], discard=["Kain"], mind_points=12), ben=side())
    game.when("ada", "cast Apprentice of the Dark on Kill; if I cast spell then cast Wish as Discard, Deck")
    assert game.when("ada", "cast Apprentice of the Light on Kain").asked == [("ada", "choice")]
    assert game.when("ada", "choose Imp").hand("ada") == ["Kill", "Imp"]


@pytest.mark.parametrize(
    "replies", [["cast Apprentice of the Dark on Hyloth"], ["cast Apprentice of the Dark", "choose Hyloth"]]
)
def test_a_card_sought_by_its_name_is_no_slip_for_one_in_play(replies):
    ada = side("Demon of Sloth f7", hand=["Apprentice of the Dark"], deck=["Hyloth", "Demon of Sloth"], mind_points=4)
    game = given(ada=ada, ben=side())
    for reply in replies:
        game.when("ada", reply)
    assert game.hand("ada") == ["Hyloth"]
