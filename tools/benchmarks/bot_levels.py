"""The easy bot against normal, random and passing play: python -m tools.benchmarks.bot_levels RULESET [GAMES]"""

import sys
from collections import Counter
from random import Random

from pbem.history.formats import format_of
from pbem.playtest.match import Match, legal_part

RIVALS = {
    "normal": lambda game, desk, random: desk.ruleset.bot(desk),
    "random": lambda game, desk, random: legal_part(desk, desk.ruleset.random_orders(desk, random))[0],
    "passing": lambda game, desk, random: [game.grammar.parse(desk.question.default)],
}


def duel(ruleset, rival, number):
    """The easy bot takes each seat in turn."""
    match, random, easy = Match(format_of(ruleset), 2, ("levels", number), {}), Random(number), number % 2
    while match.asked:
        desk = match.game.desk(seat := match.asked[0])
        match.play(seat, desk.ruleset.easy_bot(desk) if seat == easy else RIVALS[rival](match.game, desk, random))
    winners = match.game.play.pending.ending.winners
    return "won" if winners == (easy,) else "lost" if winners == (1 - easy,) else "drew"


def main(ruleset, games="10"):
    for rival in RIVALS:
        results = Counter(duel(ruleset, rival, number) for number in range(int(games)))
        print(f"{ruleset}, easy against {rival}: {dict(results)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
