"""What each game's hard bot does that its normal one does not. tools/benchmarks/hard_bot.py measures how well."""

import pytest

from pbem.games.warleader.model.orders import Pause
from pbem.games.warlords.bot.hard import DECK
from pbem.history.formats import format_of
from pbem.playtest.match import Match
from tests.games.warleader.scenarios import WARLEADER, given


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


def answered(game):
    orders = WARLEADER.ruleset.hard_bot(game.scenario.desk(0))
    game.scenario.send("ada", "\n".join(map(str, orders)), [9, 8] * 20)
    return orders


def test_in_warleader_it_sees_a_melee_before_it_ends_its_turn():
    game = given("Lancers G10", "Levy F10", "Axes 2 A20")
    assert answered(game)[-1] == Pause("retreat")
    assert (len(game.attacks), game.state.turn.attacker) == (2, 0)
    answered(game)
    assert game.state.turn.attacker == 1


def test_in_warleader_it_tries_other_plans_only_in_the_last_turn():
    match = Match(WARLEADER, 2, 0, {"turns": 2})
    for turn, searches in ((1, False), (2, True)):
        play_on(match, lambda state, turn=turn: state.turn.number == turn)
        plans = {tuple(plan) for plan in WARLEADER.ruleset.plans(match.game.desk(0), None)}
        assert (len(plans) > 1) == searches
        assert all(match.game.desk(0).allows(*plan) for plan in plans)
