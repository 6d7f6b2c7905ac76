"""What a paused game is waiting to do: steps, orders not yet run, and open prompts."""

from typing import Annotated, Generic, Literal, TypeAlias

from msgspec import Meta

from pbem.engine.orders import Queued
from pbem.engine.records import Count, Ending, OrderT, Question, Seat, Shape
from pbem.engine.steps import StepT

PromptId: TypeAlias = Annotated[str, Meta(pattern="^[0-9]{1,9}[a-z]$")]
Outcome: TypeAlias = Literal["done", "skipped", "waiting"]


class Prompt(Shape, frozen=True):
    """An open question. Its id is the position that opened it and the seat's letter, so it never recurs."""

    id: PromptId
    question: Question


def shifted(id: str, offset: int) -> str:
    """A prompt's id, with this added to its number."""
    number = id[:-1].removeprefix("-")
    return f"{int(id[:-1]) + offset}{id[-1]}" if offset and number.isdecimal() and len(number) < 12 else id


class Result(Shape, frozen=True, omit_defaults=True):
    """What became of order `index` of the move at position `move`. Only its sender sees this."""

    seat: Seat
    move: Count
    index: Count
    line: Count
    text: str
    outcome: Outcome
    note: str = ""


def result_of(queued: Queued, outcome: Outcome, note: str = "") -> Result:
    return Result(queued.seat, queued.move, queued.index, queued.line, queued.text, outcome, note)


class Pending(Shape, Generic[StepT, OrderT], frozen=True, omit_defaults=True):
    """All that is left to do. The last step runs first."""

    steps: tuple[StepT, ...] = ()
    queue: tuple[Queued[OrderT], ...] = ()
    prompts: tuple[Prompt, ...] = ()
    answered: tuple[Seat, ...] = ()
    out: tuple[Seat, ...] = ()
    ending: Ending | None = None

    def prompt_for(self, seat: Seat | None) -> Prompt | None:
        for prompt in self.prompts:
            if prompt.question.seat == seat:
                return prompt
        return None
