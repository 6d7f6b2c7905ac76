"""A program's orders, as text and as JSON."""

from random import Random

import pytest

from pbem.engine.desk import as_lines
from pbem.engine.orders import Refused
from pbem.history.formats import plain
from pbem.history.game import beginning
from pbem.service.play import reading
from tests.support.matches import SHIPPED, played


@pytest.mark.parametrize("ruleset", SHIPPED)
@pytest.mark.parametrize("form", ["text", "mail", "json"])
def test_orders_written_as_the_game_writes_them_are_read_as_they_are(ruleset, form):
    links, random, count = played(ruleset).links, Random(1), 0
    for _, game in beginning(links[0]).walk(links):
        for seat in (prompt.question.seat for prompt in game.play.pending.prompts):
            orders = game.play.ruleset.random_orders(game.desk(seat), random)
            text = [str(order) for order in orders]
            if form == "json":
                found = reading.read_objects(game, [plain(order) for order in orders])
            else:
                found = reading.read_text(game, seat, text, chat=form == "mail")[0]
                if found.problems:
                    # Only what the rules would refuse anyway may be asked about.
                    with pytest.raises(Refused):
                        game.desk(seat).check(as_lines(orders))
                    continue
            assert ([str(line.order) for line in found.lines], found.problems) == (text, [])
            count += len(orders)
    assert count > 10
