"""Write what every later version must open or offer: python -m tools.make_fixtures

Once a version is released its files stay as they are, and a new one writes into a folder of its own.
"""

import gzip
import json
import tempfile
from pathlib import Path

from pbem.history import events
from pbem.history.formats import installed
from pbem.service.people.tokens import seat_token
from pbem.service.play.voting import votes
from tests.support.matches import SHORT
from tests.support.paths import FIXTURES
from tests.support.system import System, to
from tools.surface import surface

FOLDER = FIXTURES / "1"


def is_mid_effect(game):
    return any(prompt.question.pace == "response" for prompt in game.play.pending.prompts)


def save(system, name):
    (FOLDER / f"{name}.jsonl.gz").write_bytes(gzip.compress(system.export(), mtime=0))


def save_server(folder):
    """A database with a game in play and a mail not yet read, and what its players hold."""
    system = System(folder)
    system.create("warlords", "Ada", "Ben")
    letters = system.letters()
    system.receive(to("Ada", letters).reply("say Good luck\n\nready"))
    held = {
        "game": system.id,
        "head": system.game.head,
        "Ben's token": seat_token(system.store.games.seats(system.id)[1]),
        "Ben's reply address": to("Ben", letters).reply_to,
    }
    system.store.close()
    (FOLDER / "server.sqlite.gz").write_bytes(gzip.compress(system.place.read_bytes(), mtime=0))
    (FOLDER / "server.json").write_text(json.dumps(held, indent=2) + "\n")


def main():
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface())))
    with tempfile.TemporaryDirectory() as folder:
        save_server(Path(folder))
    for id in (id for id, format in installed().items() if format.is_shipped):
        with tempfile.TemporaryDirectory() as folder:
            system = System(Path(folder))
            system.create(
                id, "Ada", "Ben", **SHORT[id] | ({"pace": "full", "turn_limit": 12} if id == "warlords" else {})
            )
            system.play_on(4)
            system.as_operator(lambda update: votes.propose(update, events.Rewind(4), "to have one in the history"))
            system.play_on(1)
            while id == "warlords" and not (is_mid_effect(system.game) and system.game.play.state.stack):
                system.play_on(1)
            assert system.game.status == "playing"
            save(system, f"{id}-running")
            system.play_on()
            save(system, f"{id}-finished")
            system.store.close()


if __name__ == "__main__":
    main()
