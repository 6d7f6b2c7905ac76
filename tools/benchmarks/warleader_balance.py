"""Win rates of a Warleader scenario: `python -m tools.benchmarks.warleader_balance SCENARIO GAMES [FIRST_SEED]`.

It plays the same bots as `pbem simulate`, and checks each mail, but is faster because it stores and hashes nothing.
An error or a refused mail stops it. Tune on other seeds than those of the published figures.
"""

import sys
import time
from collections import Counter
from random import Random

from pbem.engine import Desk, Setup
from pbem.engine.desk import as_lines
from pbem.engine.run import begin, decide
from pbem.games.warleader import Warleader
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.options import Options
from pbem.games.warleader.rules import victory
from pbem.games.warleader.rules.turn import TURN

REPORT_EVERY = 50


class PlainDice(Random):
    def throw(self, sides):
        return self.randint(1, sides)


def deeds(rules, state, question, told):
    """What came of one mail. Whatever the Defender did during the Attacker's was by its standing orders."""
    for fact in (each.fact for each in told):
        for name in rules.feature_used(fact):
            doer = fact.odds.units[0] if name == "shot" else fact.unit if isinstance(fact, facts.Invoked) else None
            standing = doer and question.kind == TURN and state.data.roster[doer].seat != question.seat
            yield f"standing {name}" if standing else name


def play(rules, setup, seed):
    """Returns the game's totals, and what was used in it."""
    dice, totals, used = PlainDice(seed), Counter(), Counter()
    game = begin(rules, setup, dice, 2).play
    while not game.pending.ending:
        question = game.pending.prompts[0].question
        desk = Desk.of(game, question.seat)
        desk.check(lines := as_lines(rules.spar(desk, dice)))
        decision = decide(game, question.seat, lines, dice, 3)
        game = decision.play
        totals["mails"] += 1
        used.update(deeds(rules, game.state, question, decision.facts))
    totals[game.pending.ending.winners] += 1
    totals["collapses"] += "collapsed" in game.pending.ending.reason
    totals["turns"] += game.state.turn.number
    for seat in (0, 1):
        totals["points", seat] += victory.points(game.state, seat)
        totals["lost", seat] += victory.groups_lost(game.state, seat)[0]
    return totals, used


def main(scenario, games, first_seed=0):
    rules, options, started = Warleader(), Options(scenario), time.process_time()
    setup = Setup(("South", "North"), options, rules.data(options, 2, {}))
    totals, used = Counter(), Counter()
    for count in range(1, games + 1):
        seed = first_seed + count - 1
        try:
            its_totals, its_uses = play(rules, setup, seed)
        except Exception as error:
            error.add_note(f"in {scenario}, with seed {seed}")
            raise
        totals, used = totals + its_totals, used + its_uses
        if count % REPORT_EVERY == 0 or count == games:
            print(f"{scenario}, {count} games: {totals[0, 1]} draws, {totals['collapses']} collapses")
            for seat, side in enumerate(setup.data.sides):
                points, lost = totals["points", seat] / count, totals["lost", seat] / count
                print(f"  {side}: {totals[seat,]} wins; on average {points:.1f} points, {lost:.1f} GCs gone or Fleeing")
            means = {"turns": totals["turns"], "mails": totals["mails"], "CPU s": time.process_time() - started}
            for counts in (means, dict(sorted(used.items()))):
                print("  A game:", ", ".join(f"{n / count:.2f} {name}" for name, n in counts.items()), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
