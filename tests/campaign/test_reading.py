"""The short way of reading a program's orders."""

from random import Random

import pytest

from pbem.campaign import reading
from pbem.history.game import beginning
from tests.matches import SHIPPED, played


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_orders_written_as_the_game_writes_them_read_the_same_either_way(ruleset, monkeypatch):
    links, random, exact = played(ruleset).links, Random(1), 0
    for _, game in beginning(links[0]).walk(links):
        for prompt in game.play.pending.prompts * 4:
            text = [str(order) for order in game.play.ruleset.random_orders(game.desk(prompt.question.seat), random)]
            text = random.sample(text, len(text)) if random.random() < 0.2 else text
            if short := reading._read_exact(game.grammar, text):
                with monkeypatch.context() as patch:
                    patch.setattr(reading, "_read_exact", lambda grammar, text: None)
                    assert reading.read_text(game, text, chat=False) == (short, [], [])
                exact += 1
    assert exact > 10
