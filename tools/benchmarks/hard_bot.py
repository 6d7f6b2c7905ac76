"""The hard bot against the normal one and against plain plans: `python -m tools.benchmarks.hard_bot RULESET GAMES`.

It plays GAMES against each rival from each seat of each scenario, with no history or storage. Each of the bot's answers
is checked, as a mail would be. Tune on other seeds than those of the published figures.
"""

import time
from collections import Counter, defaultdict
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from random import Random

import click

from pbem.engine import Desk, Setup
from pbem.engine.desk import as_lines
from pbem.engine.dice import QuickDice
from pbem.engine.run import begin, decide
from pbem.history.formats import format_of


def duel(rules, setup, seed, seat, bot, rival, times):
    """How the bot fares in that seat. The CPU time of each of its answers is added to `times`."""
    dice, position = QuickDice(Random(seed)), 2
    game = begin(rules, setup, dice, position).play
    while not game.pending.ending:
        desk, position = Desk.of(game, game.pending.prompts[0].question.seat), position + 1
        started = time.process_time()
        lines = as_lines((bot if desk.seat == seat else rival)(desk))
        if desk.seat == seat:
            times.append(time.process_time() - started)
            desk.check(lines)
        game = decide(game, desk.seat, lines, dice, position).play
    winners = game.pending.ending.winners
    return "won" if winners == (seat,) else "drew" if seat in winners or not winners else "lost"


def plain_plans(ruleset):
    """Its scenarios and plans. A game with none is played with its default options."""
    if not find_spec(name := f"tools.benchmarks.plain_plans.{ruleset}"):
        return {"default": {}}, {}
    return import_module(name).SCENARIOS, import_module(name).PLANS


def show(results, times):
    for (scenario, rival), sides in results.items():
        tallies = "; ".join(f"{side['won']}, {side['drew']}, {side['lost']}" for side in sides)
        click.echo(f"{scenario} against {rival}: won, drew, lost from each seat: {tallies}")
    times = sorted(times)
    median, high = times[len(times) // 2], times[len(times) * 99 // 100]
    click.echo(f"{len(times)} answers, CPU: median {median:.2f} s, 99% within {high:.2f} s, most {times[-1]:.2f} s")


@click.command(help=__doc__)
@click.argument("ruleset")
@click.argument("games", type=click.IntRange(1))
@click.option("--seed", default=2_000_000, help="The first game's.")
@click.option("--seats", type=click.IntRange(2), default=2, help="The rival has all but one.")
@click.option("--level", type=click.Choice(["hard", "normal"]), default="hard")
@click.option("--rival", "rivals", multiple=True, help="Only these: normal, rush, turtle, objectives or economy.")
@click.option("--scenario", "scenarios", multiple=True, help="Only these.")
@click.option("--option", "-o", "options", multiple=True, help="An option of the game, as NAME=VALUE.")
@click.option("--minutes", default=float("inf"), help="Stop after so long, with as many games played in every cell.")
@click.option("--log", type=click.File("a"), help="Add a line to this file as each game ends.")
def main(ruleset, games, seed, seats, level, rivals, scenarios, options, minutes, log):
    format, (every, plans), started = format_of(ruleset), plain_plans(ruleset), time.monotonic()
    rules, results, times = format.ruleset, defaultdict(lambda: [Counter() for _ in range(seats)]), []
    bot, players = rules.hard_bot if level == "hard" else rules.bot, {"normal": rules.bot, **plans}
    setups = {}
    for name in scenarios or every:
        chosen = format.options(every[name] | dict(option.split("=") for option in options))
        setups[name] = Setup(tuple(f"Seat{seat}" for seat in range(seats)), chosen, rules.data(chosen, seats, {}))
    for number in range(seed, seed + games):
        for scenario, rival, seat in product(setups, rivals or players, range(seats)):
            cell = f"{number} {scenario} {rival} {seat}"
            try:
                result = duel(rules, setups[scenario], cell, seat, bot, players[rival], times)
            except Exception as error:
                error.add_note(f"in the game {cell}")
                raise
            results[scenario, rival][seat][result] += 1
            if log:
                print(cell, result, file=log, flush=True)
        if time.monotonic() - started > 60 * minutes:
            break
    show(results, times)


if __name__ == "__main__":
    main()
