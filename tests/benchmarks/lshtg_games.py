"""How bot games of lshtg end: `python -m tests.benchmarks.lshtg_games MAP SEATS GAMES`.

It plays as `pbem simulate lshtg` does, with every event validated and chained, under both sets of rules. Unlike that
command it tells a conquest from a win at the round limit. It exits with 1 if any game fails.
"""

import sys
import time
import traceback
from random import Random
from statistics import median

from pbem.history.formats import format_of
from pbem.playtest.match import Match


def play(options, seats, number):
    """The last round, whether one capital was left standing, the most units at any time, and the winners."""
    match, random, most = Match(format_of("lshtg"), seats, (1, number), options), Random(f"1/{number}"), 0
    while match.asked:
        seat = match.asked[0]
        match.play(seat, match.game.play.ruleset.spar(match.game.desk(seat), random))
        most = max(most, sum(len(side.units) for side in match.game.play.state.sides))
    state = match.game.play.state
    return state.round, len(state.living) == 1, most, match.game.play.pending.ending.winners


def main(map, seats, games):
    errors = 0
    print("| Map | Seats | Rules | Games | Errors | Conquests | Rounds | Most units | Wins by seat | CPU a game |")
    print("| --- " * 10 + "|")
    for rules in ("printed", "balanced"):
        played, started = [], time.process_time()
        for number in range(1, games + 1):
            try:
                played.append(play({"map": map, "rules": rules}, seats, number))
            except Exception:
                print(f"Game {number} under {rules} failed:\n{traceback.format_exc()}", file=sys.stderr)
        errors += games - len(played)
        rounds, conquests, units, winners = zip(*played, strict=True)
        wins = ", ".join(str(winners.count((seat,))) for seat in range(seats))
        print(
            f"| `{map}` | {seats} | `{rules}` | {games} | {games - len(played)} | {sum(conquests)} "
            f"| {min(rounds)} to {max(rounds)}, median {median(rounds):g} | {max(units):,} | {wins} "
            f"| {(time.process_time() - started) / games:.1f} s |",
            flush=True,
        )
    return errors > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
