"""The answer to a submission, the same by every channel."""

from typing import Literal

from pbem.engine.orders import Problem
from pbem.engine.pending import Result
from pbem.engine.records import Shape
from pbem.engine.render.report import Section

Status = Literal["accepted", "checked", "answered", "refused", "outdated", "wrong_seat", "over", "held"]

# Stands for the Message-ID of a request that had none.
UNKNOWN_MAIL = "unknown"


class Done(Shape, frozen=True):
    """One of the service's own words that was carried out."""

    line: int
    text: str
    note: str


class Offered(Shape, frozen=True):
    """One line of an offer: an order as it was understood, or with no `order` something that was not."""

    number: int
    order: str | None
    typed: str
    in_doubt: bool


class Receipt(Shape, frozen=True):
    """Only `accepted` means that orders were played. `reason` says why they were not."""

    status: Status
    position: int
    reason: str = ""
    problems: tuple[Problem, ...] = ()
    results: tuple[Result, ...] = ()
    # What a check foresees.
    story: tuple[str, ...] = ()
    requests: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    done: tuple[Done, ...] = ()
    # What those words asked to see.
    answers: tuple[Section, ...] = ()
    # The Message-ID of the mail that it answers.
    reply_to: str = ""
    # What could be played in place of a text that was refused, and whether a "yes" will play it.
    offer: tuple[Offered, ...] = ()
    offer_id: str = ""
    takes_yes: bool = False
    # The server's signature of the position that a move led to.
    signed: str = ""

    @property
    def failed(self) -> bool:
        return self.status not in ("accepted", "checked", "answered")

    @property
    def is_routine(self) -> bool:
        """Whether it says only that all went as its sender asked."""
        extras = self.reason, self.requests, self.remarks, self.done
        return self.status == "accepted" and not any(extras) and all(r.outcome != "skipped" for r in self.results)
