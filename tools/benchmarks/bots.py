"""A bot against random legal orders: python -m tools.benchmarks.bots RULESET [GAMES] [OPTION=VALUE]..."""

import statistics
import sys
import time
from collections import Counter
from random import Random

from pbem.history.formats import format_of
from pbem.playtest.match import Match, legal_part


def duel(ruleset, number, options):
    """The bot takes each seat in turn. Returns how it fared, the turns played, and the CPU time of each answer."""
    match, random, bot = Match(format_of(ruleset), 2, ("duel", number), options), Random(number), number % 2
    rules, times = match.game.play.ruleset, []
    while match.asked:
        seat = match.asked[0]
        desk = match.game.desk(seat)
        if seat == bot:
            start = time.process_time()
            orders = rules.bot(desk)
            times.append(time.process_time() - start)
        else:
            orders, _ = legal_part(desk, rules.random_orders(desk, random))
        match.play(seat, orders)
    winners = match.game.play.pending.ending.winners
    result = "won" if winners == (bot,) else "lost" if winners == (1 - bot,) else "drew"
    return result, rules.turn(match.game.desk(None).view), times


def main(ruleset, games="100", *options):
    chosen = dict(option.split("=") for option in options)
    results, turns, times = Counter(), [], []
    for number in range(int(games)):
        result, played, took = duel(ruleset, number, chosen)
        if result != "won":
            print(f"game {number}: the bot {result} in {played} turns", flush=True)
        results[result] += 1
        turns.append(played)
        times += took
    times.sort()
    print(
        f"{ruleset}: the bot won {results['won']}, drew {results['drew']} and lost {results['lost']} of {games}, "
        f"in a median of {statistics.median(turns):.0f} turns. CPU time of {len(times)} answers: median "
        f"{statistics.median(times):.2f} s, 99th percentile {times[len(times) * 99 // 100]:.2f} s, "
        f"most {times[-1]:.2f} s."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
