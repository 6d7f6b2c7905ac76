"""Bot against bot, to find crashes and stalls and to see how long games run."""

import traceback
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from pbem.history.formats import Format
from pbem.playtest.match import Match


class Failure(Struct):
    game: int
    error: str


class Summary(Struct):
    """Totals over all the games. `wins` counts by seat, and leaves out draws."""

    ruleset: str
    seed: int
    games: int = 0
    finished: int = 0
    errors: int = 0
    moves: int = 0
    turns: int = 0
    draws: int = 0
    wins: list[int] = []
    failures: list[Failure] = []


def simulate(
    format: Format, games: int, seed: int, seats: int, options: Mapping[str, Any], progress: Callable[[int], None]
) -> Summary:
    ruleset = format.ruleset
    summary, wins = Summary(ruleset.id, seed), Counter[int]()
    for number in range(1, games + 1):
        summary.games += 1
        try:
            match = Match(format, seats, (seed, number), options)
            while match.asked:
                match.play(match.asked[0], ruleset.bot(match.game.desk(match.asked[0])))
        except Exception:
            summary.errors += 1
            summary.failures.append(Failure(number, traceback.format_exc()))
        else:
            ending = match.game.play.pending.ending
            assert ending
            summary.finished += 1
            summary.moves += match.moves
            summary.turns += ruleset.turn(match.game.desk(None).view)
            if len(ending.winners) == 1:
                wins.update(ending.winners)
            else:
                summary.draws += 1
        progress(number)
    summary.wins = [wins[seat] for seat in range(seats)]
    return summary
