"""What each game's hard bot does that its normal one does not. tools/benchmarks/hard_bot.py measures how well."""

import pytest

from pbem.games.warlords.bot.hard import DECK
from pbem.history.formats import format_of
from pbem.playtest.match import Match


def play_on(match, until):
    """The first seat is hard, and the second normal."""
    while match.asked and not until(match.game.play.state):
        desk = match.game.desk(seat := match.asked[0])
        match.play(seat, desk.ruleset.bot(desk) if seat else desk.ruleset.hard_bot(desk))
    return match.game.play.state


@pytest.mark.parametrize("rules", ["printed", "balanced"])
def test_in_warlords_it_brings_its_own_deck(rules):
    state = play_on(Match(format_of("warlords"), 2, 0, {"rules": rules}), lambda state: state.turn.number)
    assert state.players[0].choices.cards == DECK.cards


def test_in_lshtg_it_outgrows_the_normal_bot():
    state = play_on(Match(format_of("lshtg"), 2, 0, {}), lambda state: state.round == 14)
    assert len(state.cities_of(0)) > len(state.cities_of(1)) + 3
