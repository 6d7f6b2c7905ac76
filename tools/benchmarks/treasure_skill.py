"""How much room for skill the example Treasure leaves: `python -m tools.benchmarks.treasure_skill SEATS`.

The bots do not vary, so a game for each place of the chest gives exact figures. Those who find it together share a win.
"""

from collections import defaultdict
from functools import cache
from statistics import fmean

import click
from pbem_treasure import CHART, Bury, Options, Treasure

from pbem.engine import Desk, End, Setup
from pbem.engine.desk import as_lines
from pbem.engine.dice import NoDice
from pbem.engine.run import begin, decide

RULES = Treasure()


def endings(setup, seat, bot):
    """For each place of the chest, the last round and the winners. The other seats are the normal bot's."""
    answers, found = {}, {}
    for chest in setup.data.squares:
        game, position = begin(RULES, setup, NoDice(), 2, Bury(chest)).play, 2
        while not game.pending.ending:
            desk, position = Desk.of(game, game.pending.prompts[0].question.seat), position + 1
            if (key := (desk.seat, desk.view)) not in answers:
                answers[key] = (bot if desk.seat == seat else RULES.bot)(desk)
            game = decide(game, desk.seat, as_lines(answers[key]), NoDice(), position).play
        found[chest] = game.state.round, game.pending.ending.winners
    return found


def share(setup, seat, bot):
    return fmean((seat in winners) / len(winners) for _, winners in endings(setup, seat, bot).values())


def best_share(setup, seat):
    """Of a player who knows how the others dig, and tries every way of digging."""
    rivals = endings(setup, seat, lambda desk: [End()])

    @cache
    def best(chests, round):
        chests = [chest for chest in chests if rivals[chest][0] >= round]
        return max(after(hole, chests, round) for hole in setup.data.squares) if chests else 0

    def after(hole, chests, round):
        by_distance = defaultdict(list)
        for chest in chests:
            by_distance[CHART.distance(hole, chest)].append(chest)
        last, finders = rivals[hole]
        won = (1 if round < last else 1 / (1 + len(finders))) if by_distance.pop(0, None) else 0
        return won + sum(best(tuple(alike), round + 1) for alike in by_distance.values())

    return best(setup.data.squares, 1) / len(setup.data.squares)


@click.command(help=__doc__)
@click.argument("seats", type=click.IntRange(2, 6))
def main(seats):
    setup = Setup(tuple(f"Seat{seat}" for seat in range(seats)), Options(), RULES.data(Options(), seats, {}))
    for seat in range(seats):
        normal, hard = share(setup, seat, RULES.bot), share(setup, seat, RULES.hard_bot)
        click.echo(
            f"seat {seat + 1}: normal {normal:.1%}, hard {hard:.1%}, best possible {best_share(setup, seat):.1%}"
        )


if __name__ == "__main__":
    main()
