import pytest

from pbem.history.formats import format_of, installed
from pbem.playtest.match import Match


@pytest.mark.parametrize("ruleset", installed())
def test_the_easy_bot_plays_legally_the_same_each_time_and_otherwise_than_the_normal_one(ruleset):
    differences = 0
    for seed in range(2):
        match = Match(format_of(ruleset), 2, seed, {})
        while match.asked and match.moves < 12:
            desk = match.game.desk(seat := match.asked[0])
            orders = desk.ruleset.easy_bot(desk)
            assert orders == desk.ruleset.easy_bot(desk)
            differences += orders != desk.ruleset.bot(desk)
            match.play(seat, orders)
    assert differences
