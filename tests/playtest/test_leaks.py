"""The conformance suite catches planted leaks, says what leaked to whom, and passes games that rightly tell."""

import pytest

from pbem.history.formats import Format, installed
from pbem.playtest import check_conformance
from tests.playtest import bazaar, plants, variants
from tests.support.matches import SHORT


@pytest.mark.parametrize(("seats", "seed"), [(2, 1), (3, 2), (6, 3)])
@pytest.mark.parametrize("leak", variants.LEAKS)
def test_a_leak_in_treasure_is_caught_and_named(monkeypatch, leak, seats, seed):
    changes, words = variants.LEAKS[leak]
    variants.install(monkeypatch, changes)
    with pytest.raises(AssertionError, match=f"{words}.*treasure, {seats} seats, seed {seed},"):
        check_conformance("treasure", seats, seed)


@pytest.mark.parametrize("rule", variants.SOUND)
def test_a_sound_rule_in_treasure_passes(monkeypatch, rule):
    variants.install(monkeypatch, variants.SOUND[rule])
    assert check_conformance("treasure", 4, 2).twins > 100


@pytest.mark.parametrize(("ruleset", "leak"), plants.PLANTS)
def test_a_leak_in_a_shipped_game_is_caught(monkeypatch, ruleset, leak):
    plants.plant(monkeypatch, ruleset, leak)
    with pytest.raises(AssertionError, match=r"that its view hides|depends on what it cannot see"):
        check_conformance(ruleset, 2, 1, SHORT[ruleset])


@pytest.fixture
def card_game(monkeypatch):
    monkeypatch.setitem(installed(), "bazaar", Format(rules := bazaar.Bazaar()))
    return rules


def test_a_card_game_that_tells_much_which_no_view_keeps_passes(card_game):
    assert check_conformance("bazaar", 3, 1).twins > 100


@pytest.mark.parametrize("audience", [plants.to_all, plants.to_seat_0])
@pytest.mark.parametrize("fact", [bazaar.Shuffled, bazaar.Drew, bazaar.BidMade])
def test_a_leak_among_all_that_it_tells_is_caught(monkeypatch, card_game, fact, audience):
    audience(fact)(monkeypatch, card_game)
    with pytest.raises(AssertionError, match=f"that its view hides: {fact.__name__}"):
        check_conformance("bazaar", 3, 1)
