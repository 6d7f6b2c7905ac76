"""Bot against bot, to find crashes and stalls, and to see how games run and what gets used."""

import traceback
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random
from typing import Any

from msgspec import Struct

from pbem.engine.shelf import Shelf
from pbem.history.events import outcome_of
from pbem.history.formats import format_of
from pbem.playtest.match import Match


class Failure(Struct):
    game: int
    error: str


class SeatCountResult(Struct):
    """The games with one number of seats. Prompts are counted by turn, and those of the set-up go with the first."""

    seats: int
    games: int
    wins: list[int]
    draws: int
    prompts_per_turn: float
    prompts_per_turn_p95: int


class Summary(Struct):
    """`used` counts the ruleset's cards, abilities or units, and `unused` names those that never came up."""

    ruleset: str
    seed: int
    games: int
    finished: int
    errors: int
    moves: int
    turns: int
    tables: list[SeatCountResult]
    used: dict[str, int]
    unused: list[str]
    failures: list[Failure]


@dataclass
class _Played:
    number: int
    seats: int
    error: str = ""
    winners: tuple[int, ...] = ()
    prompts: list[int] = field(default_factory=list)
    used: Counter[str] = field(default_factory=Counter)


def _play(id: str, seed: int, number: int, seats: int, options: Mapping[str, Any], shelf: Shelf) -> _Played:
    played, random, prompts = _Played(number, seats), Random(f"{seed}/{number}"), Counter[int]()
    try:
        match = Match(format_of(id), seats, (seed, number), options, shelf)
        ruleset = match.game.play.ruleset
        while match.asked:
            desk = match.game.desk(match.asked[0])
            prompts[max(1, ruleset.turn(desk.view))] += 1
            outcome = outcome_of(match.play(match.asked[0], ruleset.spar(desk, random)).events[0])
            assert outcome
            played.used.update(name for told in outcome.facts for name in ruleset.feature_used(told.fact))
    except Exception:
        played.error = traceback.format_exc()
        return played
    ending = match.game.play.pending.ending
    assert ending
    played.winners, played.prompts = ending.winners, list(prompts.values())
    return played


def _table(seats: int, games: list[_Played]) -> SeatCountResult:
    prompts = sorted(count for game in games for count in game.prompts)
    wins = [sum(game.winners == (seat,) for game in games) for seat in range(seats)]
    mean, p95 = round(sum(prompts) / len(prompts), 3), prompts[len(prompts) * 95 // 100]
    return SeatCountResult(seats, len(games), wins, len(games) - sum(wins), mean, p95)


def simulate(
    id: str,
    games: int,
    seed: int,
    seats: Sequence[int],
    options: Mapping[str, Any],
    progress: Callable[[int], None],
    jobs: int = 1,
    shelf: Shelf | None = None,
) -> Summary:
    """The games take the numbers of seats in turn. Their results do not depend on `jobs`."""
    plans = zip(*((id, seed, n + 1, seats[n % len(seats)], options, shelf or {}) for n in range(games)), strict=True)
    played = []
    with ExitStack() as stack:
        mapper: Any = stack.enter_context(ProcessPoolExecutor(jobs)).map if jobs > 1 else map
        for game in mapper(_play, *plans):
            played.append(game)
            progress(len(played))
    finished = [game for game in played if not game.error]
    used = sum((game.used for game in played), Counter[str]())
    features = format_of(id).ruleset.features()
    return Summary(
        ruleset=id,
        seed=seed,
        games=games,
        finished=len(finished),
        errors=games - len(finished),
        moves=sum(sum(game.prompts) for game in finished),
        turns=sum(len(game.prompts) for game in finished),
        tables=[_table(n, [game for game in finished if game.seats == n]) for n in sorted({g.seats for g in finished})],
        used={name: used[name] for name in features},
        unused=[name for name in features if not used[name]],
        failures=[Failure(game.number, game.error) for game in played if game.error],
    )
