"""The orders that every game shares, and the ways an order can be wrong."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Generic

from msgspec import Meta, field

from pbem.engine.records import ConditionT, Count, Order, OrderT, Seat, Shape


class End(Order, frozen=True):
    """Finish the turn, or give an answer that adds nothing more."""

    def __str__(self) -> str:
        return "end"


class Resign(Order, frozen=True):
    """Leave the game for good."""

    anytime: ClassVar[bool] = True

    def __str__(self) -> str:
        return "resign confirm"


class If(Order, Generic[OrderT, ConditionT], frozen=True):
    """Choose an order when its turn comes, by what the player can see then."""

    condition: ConditionT
    then: OrderT
    otherwise: OrderT | None = field(default=None, name="else")

    def __str__(self) -> str:
        return f"if {self.condition} then {self.then}" + (f" else {self.otherwise}" if self.otherwise else "")


class During(Order, Generic[OrderT], frozen=True):
    """Hold an order for one phase of the turn."""

    phase: Annotated[str, Meta(pattern="^[a-z]{1,20}$")]
    order: OrderT

    def __str__(self) -> str:
        return f"{self.phase}: {self.order}"


def plain_orders(order: Order) -> Iterator[Order]:
    """The orders inside any `if` and phase qualifier."""
    if isinstance(order, During):
        yield from plain_orders(order.order)
    elif isinstance(order, If):
        yield order.then
        if order.otherwise:
            yield order.otherwise
    else:
        yield order


def phase_of(order: Order) -> str | None:
    return order.phase if isinstance(order, During) else next(plain_orders(order)).home_phase


class Line(Shape, Generic[OrderT], frozen=True):
    """One order, with where and how its sender wrote it."""

    line: Count
    text: str
    order: OrderT


class Queued(Shape, Generic[OrderT], frozen=True):
    """An accepted order that has not run yet. It is secret until it does."""

    seat: Seat
    kind: str
    move: Count
    index: Count
    line: Count
    text: str
    order: OrderT


class Problem(Shape, frozen=True):
    """Why one line of a submission was refused."""

    line: Count
    text: str
    code: str
    reason: str
    suggestion: str | None = None


class OrderError(Exception):
    """An order cannot be carried out. The reason must use only what its sender may know."""

    def __init__(self, code: str, reason: str, suggestion: Order | str | None = None) -> None:
        super().__init__(reason)
        self.code = code
        self.reason = reason
        self.suggestion = suggestion

    def problem(self, line: int, text: str) -> Problem:
        return Problem(line, text, self.code, self.reason, None if self.suggestion is None else str(self.suggestion))


class UnreadableOrder(OrderError):
    """The words do not make an order."""

    @property
    def is_understood(self) -> bool:
        """Whether a verb made sense of its words, and found fault with them."""
        return self.code != "usage" and not self.code.startswith("unknown")


class UnknownName(UnreadableOrder):
    """A word should name a card, unit or the like. `nearest` is the name it most resembles."""

    def __init__(self, what: str, typed: str, nearest: str | None) -> None:
        super().__init__(f"unknown_{what}", f'There is no {what} called "{typed}".')
        self.typed = typed
        self.nearest = nearest


class IllegalOrder(OrderError):
    """The rules forbid the order in this position.

    If that shows only after the submission was accepted, the line is skipped.
    With `shorten` the suggestion runs in its place; with `halt` the lines after
    it are dropped too, so that their sender is asked again.
    """

    def __init__(self, code: str, reason: str, suggestion: Order | None = None, *, shorten: bool = False) -> None:
        super().__init__(code, reason, suggestion)
        self.instead = suggestion if shorten else None
        self.halt = False


class Refused(Exception):
    """A whole submission was refused before any die was rolled."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("; ".join(f"line {p.line}: {p.reason}" for p in problems))
        self.problems = sorted(problems, key=lambda problem: problem.line)
