"""A real game, with its events checked and chained, that lives in memory and is the same for the same seed."""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from pbem.engine.desk import Desk, as_lines
from pbem.engine.dice import commitment
from pbem.engine.orders import End, Refused
from pbem.engine.records import Order, Seat, Setup
from pbem.engine.shelf import Shelf
from pbem.history import referee
from pbem.history.events import GameCreated, Timing
from pbem.history.formats import Format
from pbem.history.referee import Change, Submission

NOW = datetime(2000, 1, 1, tzinfo=UTC)
# A game this long is not going to end.
MAX_MOVES = 20_000


def seat_names(count: int) -> list[str]:
    return [f"Bot {number + 1}" for number in range(count)]


def legal_part(desk: Desk[Any], orders: Sequence[Order]) -> tuple[list[Order], int]:
    """What is left once each refused order is struck out, and how many were."""
    left = list(orders)
    while left:
        try:
            desk.check(as_lines(left))
        except Refused as refused:
            del left[refused.problems[0].line - 1]
        else:
            break
    return left or [End()], len(orders) - len(left)


class Match:
    def __init__(
        self, format: Format, seats: int, seed: object, options: Mapping[str, Any], shelf: Shelf | None = None
    ) -> None:
        self.seed = hashlib.sha256(str(seed).encode()).digest()
        chosen = format.options(dict(options))
        data = format.ruleset.data(chosen, seats, shelf or {})
        setup, bots = Setup(tuple(seat_names(seats)), chosen, data), tuple(range(seats))
        created = GameCreated(1, 1, NOW, "playtest", format.ruleset.id, setup, bots, Timing(), commitment(self.seed))
        change = referee.create(created, self.seed)
        self.game, self.links = change.game, list(change.links)
        self.moves = 0

    @property
    def asked(self) -> list[Seat]:
        return [prompt.question.seat for prompt in self.game.play.pending.prompts]

    def play(self, seat: Seat, orders: Sequence[Order]) -> Change:
        if self.moves == MAX_MOVES:
            raise RuntimeError(f"the game has not ended after {MAX_MOVES} moves")
        submission = Submission(seat, "bot", as_lines(orders), f"seat {seat}")
        change = self.record(referee.play(Change(self.game), self.seed, submission, NOW))
        self.moves += 1
        return change

    def record(self, change: Change) -> Change:
        self.game = change.game
        self.links += change.links
        return change
