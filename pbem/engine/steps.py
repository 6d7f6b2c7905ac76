"""A step of the rules, and what it may return."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from typing_extensions import TypeVar

from pbem.engine.context import Context
from pbem.engine.records import Ending, Fact, Out, Record, Told


class Step(Record, frozen=True):
    """Pending work. It changes nothing itself, so it can run again when an answer arrives."""

    def run(self, context: Context[Any]) -> "Consequences":
        raise NotImplementedError


StepT = TypeVar("StepT", default=Step, covariant=True)
Consequence: TypeAlias = Fact | Told | Step | Out | Ending
Consequences: TypeAlias = Sequence[Consequence]
