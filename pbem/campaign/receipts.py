"""The answer to a submission, the same at every door, and its wording."""

from typing import Literal

from pbem.engine.orders import Problem
from pbem.engine.pending import Result
from pbem.engine.records import Shape
from pbem.engine.report import Block, Items, Paragraph, Section
from pbem.history import briefing

Status = Literal["accepted", "checked", "answered", "refused", "outdated", "wrong_seat", "over", "held"]

# Stands for the Message-ID of a request that had none.
UNKNOWN_MAIL = "unknown"
_FORESEEN = {"done": "Would work", "skipped": "Would be skipped", "waiting": "Cannot be foreseen"}


class Done(Shape, frozen=True):
    """One of the service's own words that was carried out."""

    line: int
    text: str
    note: str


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

    @property
    def failed(self) -> bool:
        return self.status not in ("accepted", "checked", "answered")

    @property
    def is_routine(self) -> bool:
        """Whether it says only that all went as its sender asked."""
        extras = self.reason, self.requests, self.remarks, self.done
        return self.status == "accepted" and not any(extras) and all(r.outcome != "skipped" for r in self.results)


def verdict(receipt: Receipt) -> list[Section]:
    """What a sender must see first. The results of accepted orders are part of the report."""
    blocks: list[Block] = [Paragraph(receipt.reason)] if receipt.reason else []
    blocks += briefing.refusal(receipt.problems)
    if receipt.done:
        label = "Would work" if receipt.status == "checked" else "Carried out"
        blocks.append(Items([f'{label}: "{done.text}". {done.note}' for done in receipt.done]))
    if receipt.status == "checked":
        blocks += briefing.receipt(receipt.results, _FORESEEN)
        blocks += [Paragraph("The report would then say:"), Items(receipt.story)] if receipt.story else []
    return [Section("", blocks)]


def remarks(receipt: Receipt) -> list[Section]:
    """They go right below the verdict or the first words of a report, where they cannot be missed."""
    return [Section("", [Items(receipt.remarks)] if receipt.remarks else [])]
