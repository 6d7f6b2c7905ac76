"""Search for lshtg openings that win early: `python -m tools.benchmarks.lshtg_openings [MAP]`.

An opening is a hero, one type of unit that Home makes for ever, and the round from which everyone storms the enemy's
capital. Each is played against a player who passes, and the quickest against the bot on fresh seeds.
"""

import sys
from itertools import product

from pbem.engine import End, Setup
from pbem.engine.desk import Desk, as_lines
from pbem.engine.dice import Stream
from pbem.engine.run import begin, decide
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.figures import tables
from tools.benchmarks.lshtg_games import LSHTG, RULES

DATA = tables()
ROUNDS = 20
STORMS_FROM = (1, 6, 12)


def wishes(state, kind, storm):
    figures = DATA.unit[kind]
    if not state.cities_of(0)[0].works.cycle:
        yield f"unlock {kind}"
        needs = {*figures.races, *["Siege"] * (figures.unit_class == "S"), *["Leader"] * bool(figures.stats.leads)}
        yield from (f"buy Home {each.name}" for each in DATA.enhancements if needs & set(each.permits))
        yield f"queue Home 1 {kind} repeat"
    if state.round >= storm:
        yield "capture Ben's capital with all"


def winning_round(opening, options, seed, opponent):
    """The round in which the opening wins, if it does by ROUNDS."""
    hero, kind, storm = opening
    chosen, dice, position = LSHTG.options(options), Stream(str(seed).encode(), [], 1), 2
    setup = Setup(("Ada", "Ben"), chosen, RULES.data(chosen, 2, {}))
    game, grammar = begin(RULES, setup, dice, position).play, RULES.grammar(setup)
    while game.pending.prompts and game.state.round <= ROUNDS:
        desk, position = Desk.of(game, game.pending.prompts[0].question.seat), position + 1
        if desk.seat:
            answer = opponent(desk) if game.state.round else RULES.bot(desk)
        elif not game.state.round:
            answer = [orders.Hero(hero)]
        else:
            answer = []
            for order in map(grammar.parse, wishes(desk.imagine(), kind, storm)):
                answer += [order] * desk.allows(*answer, order)
            answer.append(End())
        game = decide(game, desk.seat, as_lines(answer), dice, position).play
    return game.state.round if game.pending.ending and game.pending.ending.winners == (0,) else None


def main(map="small"):
    options = {"map": map}
    kinds = [figures.name for figures in DATA.units if figures.cost and figures.unlock <= DATA.settings.coin]
    openings = list(product(DATA.settings.heroes, kinds, STORMS_FROM))
    rounds = {opening: winning_round(opening, options, 0, lambda desk: [End()]) for opening in openings}
    winners = sorted(filter(rounds.get, openings), key=rounds.get)
    print(f"Of {len(openings)} openings on the map {map}, {len(winners)} beat a player who passes by round {ROUNDS}.")
    for opening in winners[:10]:
        wins = sorted(filter(None, (winning_round(opening, options, seed, RULES.bot) for seed in range(1, 11))))
        print(f"{opening}: round {rounds[opening]}. Rounds of its wins in 10 games against the bot: {wins}")


if __name__ == "__main__":
    main(*sys.argv[1:])
