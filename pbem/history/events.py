"""The events of a game's history. They are generic over the types of the game's ruleset."""

from datetime import datetime
from typing import Annotated, Generic, Literal, TypeAlias

from msgspec import Meta

from pbem.engine.dice import PackedRolls
from pbem.engine.orders import Line
from pbem.engine.pending import Pending, PromptId, Result
from pbem.engine.records import Count, DataT, FactT, OptionsT, OrderT, Record, Seat, Setup, Shape, StepT, Told

Hex256: TypeAlias = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
GameId: TypeAlias = Annotated[str, Meta(pattern="^[a-z2-7]{8}$")]
Moment: TypeAlias = Annotated[datetime, Meta(tz=True)]
Hours: TypeAlias = Annotated[int, Meta(ge=1, le=24 * 365)]
Door: TypeAlias = Literal["mail", "http", "cli", "bot", "deadline"]


class Timing(Shape, frozen=True):
    """How long a seat has before silence plays the default."""

    turn_hours: Hours = 72
    response_hours: Hours = 24


class Deadline(Shape, frozen=True):
    prompt: PromptId
    at: Moment


class Outcome(Shape, Generic[FactT, OrderT, StepT], frozen=True):
    """What the rules made of a move. `stream` numbers its dice, if it rolled any."""

    rules_version: Count
    facts: tuple[Told[FactT], ...]
    stream: Count | None
    rolls: PackedRolls
    results: tuple[Result, ...]
    pending: Pending[StepT, OrderT]
    deadlines: tuple[Deadline, ...]


class Event(Record, frozen=True):
    version: Literal[1]
    position: Count
    at: Moment


class GameCreated(Event, Generic[OptionsT, DataT], frozen=True):
    """Always first. `commitment` is the SHA-256 of the secret seed."""

    game: GameId
    ruleset: str
    setup: Setup[OptionsT, DataT]
    bots: tuple[Seat, ...]
    timing: Timing
    commitment: Hex256


class GameStarted(Event, Generic[FactT, OrderT, StepT], frozen=True):
    """The rules ran up to their first question."""

    outcome: Outcome[FactT, OrderT, StepT]


class MovePlayed(Event, Generic[FactT, OrderT, StepT], frozen=True):
    """One accepted submission. Unless it is `public`, only its sender may know who sent it."""

    seat: Seat
    door: Door
    prompt: PromptId | None
    public: bool
    entropy: Hex256 | None
    lines: tuple[Line[OrderT], ...]
    outcome: Outcome[FactT, OrderT, StepT]


class DeadlinesExtended(Event, frozen=True):
    """The service, and not the player, was to blame for a delay."""

    deadlines: tuple[Deadline, ...]


class DiceRetired(Event, frozen=True):
    """The rules crashed after drawing on this stream of dice, so it is never used."""

    stream: Count


class SeedRevealed(Event, frozen=True):
    """The game is over, and every roll can be checked."""

    seed: Hex256


def outcome_of(event: Event) -> Outcome | None:
    return event.outcome if isinstance(event, GameStarted | MovePlayed) else None
