"""What the reader makes of a text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pbem.engine.orders import End, Line, Problem
from pbem.engine.parsing.text import echo
from pbem.engine.records import Order


@dataclass
class Entry:
    """An order, one of the service's words, or a gap where something was meant and is not known.

    With a `problem`, what it holds is only offered back. `start` and `stop` are its tokens.
    """

    line: int
    typed: str
    order: Order | None = None
    command: Any = None
    problem: Problem | None = None
    start: int = 0
    stop: int = 0
    # What else it would do, for whoever is offered it.
    warning: str = ""
    # It could as well be chat, and so needs a surer order beside it.
    is_faint: bool = False
    # Such an order that names two things, as "Scout to e9" does, is chat only where something is being retold.
    is_full: bool = False
    # It is an aim such as "let's take the ford", which lacks a part and may only introduce the orders below it.
    is_aim: bool = False
    # Its form and, if it lacks a part as "gang up on the Pikes" does, the names that later orders may spell out.
    form: Any = None
    outlines: Sequence[Any] = ()
    # It cannot be taken back, so any doubt in the text holds it up. All orders are so.
    is_final: bool = True
    # It counts below "end" too.
    may_trail: bool = False
    # The names of all that it sets going or aims at, those that are not the enemy's, and whether it is for a group.
    names: Sequence[Any] = ()
    own_names: Sequence[Any] = ()
    is_for_group: bool = False

    def doubt(self, code: str, reason: str) -> None:
        suggestion = str(self.order) if self.order else None
        self.problem = self.problem or Problem(self.line, echo(self.typed), code, reason, suggestion)

    @property
    def understood(self) -> str:
        """In the game's own words, but an `end` keeps that of its question."""
        words = (word for word in self.typed.lower().split() if word in ("pass", "ready"))
        return next(words, "end") if self.order == End() else str(self.order)


@dataclass
class Reading:
    entries: list[Entry] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)
    # Doubts about words that are in no entry.
    doubts: list[Problem] = field(default_factory=list)
    # Text that mentions the game or looks like an order but was not taken as one, and why.
    unread: list[tuple[str, str]] = field(default_factory=list)
    # The small talk that was passed over, and the numbers that the writer gave to lines, both by line.
    talk: list[tuple[int, str]] = field(default_factory=list)
    numbers: dict[int, int] = field(default_factory=dict)

    @property
    def problems(self) -> list[Problem]:
        """With any, nothing may be played."""
        found: dict[tuple[int, str, str], Problem] = {}
        for problem in (*(entry.problem for entry in self.entries if entry.problem), *self.doubts):
            # One clause may give several orders, all with the same doubt.
            found.setdefault((problem.line, problem.text, problem.reason), problem)
        return sorted(found.values(), key=lambda problem: problem.line)

    @property
    def lines(self) -> list[Line]:
        """The orders that are in no doubt themselves, as they were understood."""
        sure = (entry for entry in self.entries if not entry.problem)
        return [Line(entry.line, echo(entry.understood), entry.order) for entry in sure if entry.order]

    @property
    def commands(self) -> list[Any]:
        return [entry.command for entry in self.entries if entry.command]
