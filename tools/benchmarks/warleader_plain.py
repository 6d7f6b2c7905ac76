"""The Warleader bot against two plain plans: `python -m tools.benchmarks.warleader_plain SCENARIO GAMES`.

Random orders hardly fight, so these are nearer to what a beginner does. The bot plays GAMES on each side.
"""

import sys

from pbem.engine import Desk, End, Setup
from pbem.engine.desk import as_lines
from pbem.engine.run import begin, decide
from pbem.games.warleader import Warleader
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.options import Options
from pbem.games.warleader.rules import fire
from pbem.games.warleader.rules.queries import enemy_distance, is_engaged, led
from pbem.playtest.match import legal_part
from tools.benchmarks.warleader_balance import PlainDice


def stand(state, seat):
    """As a player who never answers: only the default standing orders act."""
    return []


def rush(state, seat):
    """Each free unit shoots the nearest enemy if it can, or else makes for it with its stack."""
    given, enemies = [], state.army(1 - seat)
    for unit in sorted(state.army(seat), key=lambda unit: enemy_distance(state, unit)):
        stack = led(state, state.at(unit.hex))
        if not enemies or not unit.stands or is_engaged(state, unit) or unit != stack[0]:
            continue
        if targets := fire.targets(state, unit):
            given.append(orders.Fire(unit.id, targets[0].id))
        else:
            # An IC on its own looks for an escort instead.
            escorts = [other for other in state.army(seat) if state.figures(other).is_group and other.stands]
            goals = enemies if state.figures(unit).is_group or not escorts else escorts
            goal = min(goals, key=lambda other: state.board.distance(unit.hex, other.hex))
            given.append(orders.Move(tuple(each.id for each in stack if each.stands), goal.id, toward=True))
    return given


def bot_wins(rules, setup, bot, plan, seed):
    dice = PlainDice(seed)
    game = begin(rules, setup, dice, 2).play
    while not game.pending.ending:
        seat = game.pending.prompts[0].question.seat
        desk = Desk.of(game, seat)
        sent = rules.bot(desk) if seat == bot else legal_part(desk, [*plan(desk.imagine(), seat), End()])[0]
        game = decide(game, seat, as_lines(sent), dice, 3).play
    return game.pending.ending.winners == (bot,)


def main(scenario, games):
    rules, options = Warleader(), Options(scenario)
    setup = Setup(("South", "North"), options, rules.data(options, 2, {}))
    for plan in (stand, rush):
        for bot, side in enumerate(setup.data.sides):
            wins = sum(bot_wins(rules, setup, bot, plan, seed) for seed in range(games))
            print(f"{scenario}: as the {side} against {plan.__name__}, the bot won {wins} of {games}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
