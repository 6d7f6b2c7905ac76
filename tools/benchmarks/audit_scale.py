"""Whether verifying and importing take time linear in a game's length: python -m tools.benchmarks.audit_scale"""

import io
import tempfile
import time
from pathlib import Path

from pbem.engine.orders import End
from pbem.history import interventions, referee
from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.history.formats import format_of
from pbem.history.referee import Change
from pbem.playtest.match import NOW, Match
from pbem.service.lobby import creating
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from tests.support.system import System


def histories(*lengths):
    """One game of Warlords in which nobody does anything, with a rewind after every ten moves."""
    match = Match(format_of("warlords"), 2, 1, {"turn_limit": 2000})
    for length in lengths:
        while match.game.position < length:
            before = match.game
            match.play(match.asked[0], [End()])
            if match.moves % 10 == 0:
                game, seed = match.game, match.seed
                made = interventions.rewound(game, before, referee.dice_for(game, seed), None, "", None, NOW)
                match.record(Change(game).settled(made, seed))
        yield b"".join(export.write(match.game, match.links, match.seed))


def main():
    for data in histories(200, 2000):
        began = time.process_time()
        read = export.read(io.BytesIO(data))
        found = audit(read)
        verified = time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            transact(
                System(Path(folder)).service,
                OPERATOR,
                lambda uow, r=read, f=found: creating.imported(uow, r, f, []),
            )
        each = [1000 * (end - began) / len(read.links) for end in (verified, time.process_time())]
        print(f"{len(read.links)} events: verify {each[0]:.1f} ms an event, import {each[1]:.1f}")


if __name__ == "__main__":
    main()
