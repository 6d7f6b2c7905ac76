"""The bot with the ready-made decks: `python -m tools.benchmarks.warlords_decks ROUNDS [SEED] [SEATS]`.

With two seats a round is every pair of decks, both ways round. With more it gives each deck each seat once.
Nothing is checked against a schema, stored or hashed.
"""

import statistics
import sys
import time
from collections import Counter
from itertools import permutations
from random import Random

from pbem.engine import Desk, Setup
from pbem.engine.desk import as_lines
from pbem.engine.dice import Stream
from pbem.engine.run import begin, decide
from pbem.games.warlords import Warlords
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.options import Options
from pbem.games.warlords.model.orders import ChooseDeck, Standing
from pbem.games.warlords.rules.opening import SET_UP

RULES = Warlords()
DATA = RULES.data(Options(), 2, {})
DECKS = [deck.name for deck in DATA.decks]


def play(decks, seed, players=None):
    """Yield each move of a game: the desk, its orders, their CPU time and what was decided."""
    dice, position = Stream(str(seed).encode(), [], 1), 2
    game = begin(RULES, Setup(tuple("ABCD"[: len(decks)]), Options(), DATA), dice, position).play
    while not game.pending.ending:
        desk, position = Desk.of(game, game.pending.prompts[0].question.seat), position + 1
        started = time.process_time()
        orders = players[desk.seat](desk) if players else RULES.bot(desk)
        took = time.process_time() - started
        if desk.question.kind == SET_UP:
            orders = [ChooseDeck(decks[desk.seat]), *orders]
        decision = decide(game, desk.seat, as_lines(orders), dice, position)
        game = decision.play
        yield desk, orders, took, decision


def deeds(desk, orders, decision):
    """A name for each thing that the move shows a bot doing."""
    kind = desk.question.kind
    yield f"{kind} prompts"
    if kind in ("response", "choice") and str(orders[0]) != "end":
        yield f"{kind}s made"
    yield from ("standing orders set" for order in orders if isinstance(order, Standing))
    for fact in (told.fact for told in decision.facts):
        if isinstance(fact, facts.StandingOrdersSet) and fact.fired:
            yield "standing orders that acted"
        elif isinstance(fact, facts.ActionDeclared) and fact.action.name and fact.action.kind != "copy":
            card = "spells cast" if DATA.by_name[fact.action.name].type == "spell" else "creatures summoned"
            yield card if fact.action.kind == "card" else "abilities used"


def tables(seats, random):
    if seats == 2:
        return list(permutations(DECKS, 2))
    ring = random.sample(DECKS, len(DECKS)) * 2
    return [ring[first : first + seats] for first in range(len(DECKS))]


def main(rounds, seed=1, seats=2):
    random, played, won, beat, done, by_seat = Random(seed), Counter(), Counter(), Counter(), Counter(), Counter()
    games, turns, times = [decks for _ in range(rounds) for decks in tables(seats, random)], [], []
    by_start = Counter()
    for number, decks in enumerate(games):
        first = None
        for desk, orders, took, decision in play(decks, (seed, number)):
            times.append(took)
            done.update(deeds(desk, orders, decision))
            if first is None:
                first = decision.play.state.turn.seat
        turns.append(decision.play.state.turn.number)
        played.update(decks)
        if len(winners := decision.play.pending.ending.winners) == 1:
            won[decks[winners[0]]] += 1
            by_seat[winners[0]] += 1
            by_start[(winners[0] - first) % seats] += 1
            beat.update((decks[winners[0]], other) for other in decks if other != decks[winners[0]])
    print(f"{'beats':10}", *(f"{deck:>9}" for deck in DECKS), "  overall")
    for deck in DECKS:
        row = (f"{beat[deck, other] if other != deck else '':9}" for other in DECKS)
        print(f"{deck:10}", *row, f"  {won[deck]} of {played[deck]}, {won[deck] / played[deck]:.0%}")
    print(f"{len(games)} games, of a median of {statistics.median(turns):.0f} turns and at most {max(turns)}.")
    print("Wins by seat:", [by_seat[seat] for seat in range(seats)])
    print("Wins by order of play:", [by_start[place] for place in range(seats)])
    print(
        "For one player in one game:",
        ", ".join(f"{n / len(games) / seats:.2f} {name}" for name, n in sorted(done.items())),
    )
    times.sort()
    spread = (times[len(times) // 2], times[len(times) * 99 // 100], times[-1])
    print(
        "CPU time of {} answers: median {:.2f} s, 99th percentile {:.2f} s, most {:.2f} s.".format(len(times), *spread)
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
