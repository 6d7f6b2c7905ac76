"""A small grammar, and what it reads."""

from pbem.engine.parsing.reader import read
from tests.games.warlords.scenarios import new_game

PLAY = new_game("Ada", "Ben Ng").scenario.last.play
GRAMMAR = PLAY.ruleset.grammar(PLAY.setup)


def orders(text, chat=True):
    reading = read(GRAMMAR, text.splitlines(), chat=chat)
    assert not reading.problems
    return [str(line.order) for line in reading.lines]
