"""What is left of a move once another has followed it. Loading reads only this, and passes over the rest unparsed."""

from typing import ClassVar, Generic

from msgspec import Struct, field

from pbem.engine.pending import Prompt
from pbem.engine.records import Ending, FactT, Told
from pbem.history.events import Deadline


class _Pending(Struct, gc=False):
    prompts: tuple[Prompt, ...] = ()
    out: tuple[int, ...] = ()
    ending: Ending | None = None


class OutcomeSummary(Struct, Generic[FactT], gc=False):
    rules_version: int
    facts: tuple[Told[FactT], ...]
    stream: int | None
    pending: _Pending
    deadlines: ClassVar[tuple[Deadline, ...]] = ()


class MoveSummary(Struct, Generic[FactT], gc=False):
    """Its fields are named as MovePlayed's, so that one fold takes either."""

    position: int
    seat: int
    channel: str = field(name="door")
    prompt: str | None
    public: bool
    entropy: str | None
    outcome: OutcomeSummary[FactT]
    excused: bool = False
