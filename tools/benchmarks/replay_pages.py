"""The size of a replay page, and the time to make it from an export: python -m tools.benchmarks.replay_pages [FOLDER]

The exports and the pages are kept in FOLDER, if one is given.
"""

import io
import sys
import time
from pathlib import Path

from pbem.engine.orders import End
from pbem.history.audit import archive, export
from pbem.history.formats import format_of
from pbem.playtest.match import Match
from pbem.web import replay

# The ruleset, its options, the seats, the most moves, and how often the bot plays. Other moves only end the turn, which
# spins out a battle that the bots would settle in a few.
GAMES = [
    ("warlords", {}, 2, 20, 1),
    ("warlords", {"pace": "full"}, 4, 1000, 1),
    ("warleader", {}, 2, 20, 1),
    ("warleader", {"scenario": "cold-kilns", "turns": 50}, 2, 1000, 7),
    ("lshtg", {}, 2, 20, 1),
    ("lshtg", {}, 4, 1000, 1),
]


def main(folder=None):
    for ruleset, options, seats, moves, every in GAMES:
        match = Match(format_of(ruleset), seats, 11, options)
        while match.asked and match.moves < moves:
            desk = match.game.desk(match.asked[0])
            match.play(desk.seat, [End()] if match.moves % every else desk.ruleset.bot(desk))
        data = b"".join(export.write(match.game, match.links, match.seed))
        began = time.process_time()
        read = export.read(io.BytesIO(data))
        page = replay.page(archive.loaded(read), read.links)
        seconds, events = time.process_time() - began, len(read.links)
        print(
            f"{ruleset}, {seats} seats, {events} events: export {len(data) / 1e6:.2f} MB, "
            f"page {len(page) / 1e6:.2f} MB in {seconds:.1f} s",
            flush=True,
        )
        if folder:
            Path(folder, f"{ruleset}-{events}.jsonl").write_bytes(data)
            Path(folder, f"{ruleset}-{events}.html").write_bytes(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
