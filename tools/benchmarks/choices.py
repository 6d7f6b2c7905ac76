"""How long a list of choices takes late in a game: `python -m tools.benchmarks.choices`.

Bots play each game through the service. At every move, the route's own handler is asked for the whole list, for some
pieces' lists, and for the whole list after the bot's orders as a draft. Times are CPU milliseconds, with the reading of
the draft and the writing of JSON: the median of the game's last third, and in brackets the worst of the whole game.
"""

import statistics
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import msgspec
from aiohttp.test_utils import make_mocked_request

from pbem.cli.commands.serve import share_the_interpreter
from pbem.service.people.tokens import seat_token
from pbem.service.play import help
from pbem.web.api import choosing
from pbem.web.api.calls import Call
from tests.support.system import System

GAMES = [
    ("Warlords, 2 seats", "warlords", 2, {}),
    ("Warlords, 4 seats", "warlords", 4, {}),
    ("Warleader, drovers-ford", "warleader", 2, {}),
    ("Warleader, cold-kilns", "warleader", 2, {"scenario": "cold-kilns"}),
    ("lshtg, 2 seats", "lshtg", 2, {}),
    ("lshtg, 4 seats", "lshtg", 4, {}),
]
MOST_MOVES, MOST_PIECES = 120, 3


def ask(system, seat, piece=None, draft=None):
    """The milliseconds that it took, and the answer."""
    token = seat_token(system.store.games.seats(system.id)[seat])
    path, headers = f"/?{urlencode({'piece': piece})}" if piece else "/", {"Authorization": f"Bearer {token}"}
    request = make_mocked_request("GET", path, headers, match_info={"id": system.id})
    call = Call(system.service, "operator", request, msgspec.json.encode({"orders": draft}))
    started = time.process_time()
    msgspec.json.encode(answer := (choosing.list_choices if draft is None else choosing.list_choices_after)(call))
    return 1000 * (time.process_time() - started), answer


def measure(folder, ruleset, seats, options):
    system, turns = System(folder), []
    system.create(ruleset, *("Ada", "Ben", "Cy", "Di")[:seats], **options)
    share_the_interpreter()
    while system.asked and len(turns) < MOST_MOVES:
        seat = system.asked[0]
        took, whole = ask(system, seat)
        pieces = [*dict.fromkeys(choice.piece for choice in whole.choices if choice.piece)]
        each = [ask(system, seat, piece)[0] for piece in pieces[:: max(1, len(pieces) // MOST_PIECES)]]
        orders = help.hint(system.game, seat)
        if system.send(seat, orders, dry_run=True).failed:
            orders = system.game.prompt_for(seat).question.default
        turns.append({"whole": [took], "piece": each, "draft": [ask(system, seat, draft=orders)[0]]})
        system.send(seat, orders)
    system.store.close()
    return turns


def main():
    print("| Game | Moves | Whole list | One piece | After a draft |")
    print("| --- " * 5 + "|")
    for name, *game in GAMES:
        with tempfile.TemporaryDirectory() as folder:
            turns = measure(Path(folder), *game)
        late, cells = turns[2 * len(turns) // 3 :], []
        for kind in ("whole", "piece", "draft"):
            median = statistics.median(took for turn in late for took in turn[kind])
            cells.append(f"{median:.0f} ({max(took for turn in turns for took in turn[kind]):.0f})")
        print(f"| {name} | {len(turns)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
