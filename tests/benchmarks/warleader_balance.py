"""Win rates of a Warleader scenario, for tuning: `python -m tests.benchmarks.warleader_balance SCENARIO GAMES`.

It plays the same bots as `pbem simulate`, several times as fast, because it checks, stores and hashes nothing.
"""

import sys
import time
from collections import Counter
from random import Random

from pbem.engine import Desk, Setup
from pbem.engine.desk import as_lines
from pbem.engine.run import begin, decide
from pbem.games.warleader import Warleader
from pbem.games.warleader.figures import Options
from pbem.games.warleader.rules import victory


class PlainDice(Random):
    def throw(self, sides):
        return self.randint(1, sides)


def play(rules, setup, seed):
    dice = PlainDice(seed)
    game = begin(rules, setup, dice, 2).play
    while not game.pending.ending:
        seat = game.pending.prompts[0].question.seat
        game = decide(game, seat, as_lines(rules.spar(Desk.of(game, seat), dice)), dice, 3).play
    return game


def main(scenario, games):
    rules, options, started = Warleader(), Options(scenario), time.process_time()
    setup = Setup(("South", "North"), options, rules.data(options, 2, {}))
    played = [play(rules, setup, seed) for seed in range(games)]
    wins = Counter(game.pending.ending.winners for game in played)
    for seat, side in enumerate(setup.data.sides):
        points = sum(victory.points(game.state, seat) for game in played) / games
        lost = sum(victory.groups_lost(game.state, seat)[0] for game in played) / games
        print(f"{side}: {wins[seat,]} wins; on average {points:.1f} points, {lost:.1f} GCs gone or Fleeing")
    collapses = sum("collapsed" in game.pending.ending.reason for game in played)
    print(f"{wins[0, 1]} draws, {collapses} collapses, {(time.process_time() - started) / games:.2f} CPU s a game")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
