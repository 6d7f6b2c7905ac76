"""How long the server takes over a tap, late in a game: `python -m tools.benchmarks.taps`.

Bots play each game. At each of its last turns the draft is the bot's orders, and the page's own code is asked for the
choices of a few pieces, and for what follows a tap that replaces the first order. Times are CPU milliseconds.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

from pbem.service.play import help
from pbem.web.pages.play.order_text import OrderText
from pbem.web.pages.play.taps import Draft
from tests.support.system import System
from tools.benchmarks.choices import GAMES

MOST_MOVES, TURNS, PIECES = 90, 6, 3


def timed(work, *arguments):
    started = time.process_time()
    json.dumps(answer := work(*arguments))
    return 1000 * (time.process_time() - started), answer


def pick(game, seat, text, name):
    return Draft(OrderText(game, seat, text)).of_piece(name)


def change(game, seat, text):
    typed = OrderText(game, seat, text)
    return Draft(OrderText(game, seat, typed.replacing(0, typed.reading.entries[0].understood))).overview()


def measure(system, ruleset, seats, options):
    system.create(ruleset, *("Ada", "Ben", "Cy", "Di")[:seats], **options)
    turns, picks, changes = [], [], []
    while system.asked and len(turns) < MOST_MOVES:
        seat = system.asked[0]
        turns.append((system.game, seat, help.hint(system.game, seat)))
        system.send(seat, turns[-1][2])
    for turn in [turn for turn in turns if "\n" in turn[2].strip()][-TURNS:]:
        took, overview = timed(change, *turn)
        names = overview["names"]
        changes.append(took)
        picks += [timed(pick, *turn, name)[0] for name in names[:: max(1, len(names) // PIECES)]]
    system.store.close()
    return picks, changes


def main():
    print("| Game | Picking a piece | Changing an order |\n| --- | --- | --- |")
    for name, *game in GAMES:
        with tempfile.TemporaryDirectory() as folder:
            cells = (
                f"{statistics.median(some):.0f} ({max(some):.0f})" for some in measure(System(Path(folder)), *game)
            )
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
