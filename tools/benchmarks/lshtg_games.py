"""How games between lshtg's bots go: `python -m tools.benchmarks.lshtg_games MAP SEATS GAMES [RULES]...`.

It prints how they ended, how each hero fared, and in how many games the bots used each type, spell and order. The rules
run by themselves, with no event validated or chained: `pbem simulate lshtg` does that. It exits with 1 if a game fails.
"""

import sys
import time
import traceback
from collections import Counter
from itertools import cycle, islice, permutations
from statistics import median
from typing import NamedTuple

from pbem.engine import Setup
from pbem.engine.desk import Desk, as_lines
from pbem.engine.dice import Stream
from pbem.engine.orders import plain_orders
from pbem.engine.run import begin, decide
from pbem.games.lshtg.model import facts, orders
from pbem.games.lshtg.model.figures import tables
from pbem.history.formats import format_of

LSHTG = format_of("lshtg")
RULES = LSHTG.ruleset


class Played(NamedTuple):
    rounds: int
    conquest: bool
    most_units: int
    winners: tuple[int, ...]
    heroes: tuple[str, ...]
    used: set[str]
    slowest_answer: float


def uses(answer, told):
    yield from (f"order {type(order).__name__}" for line in answer for order in (line, *plain_orders(line)))
    for fact in (item.fact for item in told):
        if isinstance(fact, facts.Produced):
            yield from (f"type {batch.kind}" for batch in fact.batches)
        elif isinstance(fact, facts.Happened) and fact.what == "cast":
            yield f"spell {fact.detail.split(',')[0].split(' at ')[0]}"
        elif isinstance(fact, facts.Happened) and fact.what in ("found item", "captured"):
            yield f"news {fact.what}"


def play(options, heroes, seed):
    dice, chosen, seats = Stream(seed.encode(), [], 1), LSHTG.options(options), len(heroes)
    setup = Setup(tuple(f"Bot {seat}" for seat in range(seats)), chosen, RULES.data(chosen, seats, {}))
    game, position, most, used, slowest = begin(RULES, setup, dice, 2).play, 2, 0, set(), 0.0
    while game.pending.prompts:
        seat, started = game.pending.prompts[0].question.seat, time.process_time()
        answer = RULES.bot(Desk.of(game, seat)) if game.state.round else [orders.Hero(heroes[seat])]
        slowest, position = max(slowest, time.process_time() - started), position + 1
        decision = decide(game, seat, as_lines(answer), dice, position)
        game = decision.play
        used.update(uses(answer, decision.facts))
        most = max(most, sum(len(side.units) for side in game.state.sides))
    return Played(
        game.state.round, len(game.state.living) == 1, most, game.pending.ending.winners, heroes, used, slowest
    )


def series(map, seats, games, rules):
    """Every order of different heroes comes up in turn."""
    heroes, played, started = tables(rules).settings.heroes, [], time.process_time()
    for number, lineup in enumerate(islice(cycle(permutations(heroes, min(seats, len(heroes)))), games), 1):
        try:
            played.append(play({"map": map, "rules": rules}, tuple(islice(cycle(lineup), seats)), f"{rules}/{number}"))
        except Exception:
            print(f"Game {number} under {rules} failed:\n{traceback.format_exc()}", file=sys.stderr)
        else:
            print(f"Game {number} under {rules}: {played[-1][:5]}", file=sys.stderr, flush=True)
    rounds, conquests, units, winners, _, used, answers = zip(*played, strict=True)
    print(
        f"{map}, {seats} seats, {rules}: {games} games, {games - len(played)} errors, {sum(conquests)} conquests. "
        f"Rounds {min(rounds)} to {max(rounds)}, median {median(rounds):g}. At most {max(units):,} units. "
        f"Wins by seat {[winners.count((seat,)) for seat in range(seats)]}. "
        f"CPU {(time.process_time() - started) / games:.1f} s a game, and {max(answers):.2f} s for the slowest answer."
    )
    led = Counter(hero for game in played for hero in game.heroes)
    won = Counter(game.heroes[game.winners[0]] for game in played if len(game.winners) == 1)
    print("Wins:", "; ".join(f"{hero} {won[hero]} of {led[hero]}" for hero in heroes))
    counts = Counter(use for game in used for use in game)
    print("Games with:", "; ".join(f"{use} {count}" for use, count in sorted(counts.items())), flush=True)
    return games - len(played)


def main(map, seats, games, *rules):
    return sum(series(map, int(seats), int(games), name) for name in rules or ("printed", "balanced")) > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
