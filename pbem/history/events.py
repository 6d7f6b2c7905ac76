"""The events of a game's history. They are generic over the types of the game's ruleset."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeAlias

from msgspec import Meta, field

from pbem.engine.dice import PackedRolls
from pbem.engine.orders import Line
from pbem.engine.pending import Pending, PromptId, Result
from pbem.engine.records import (
    CorrectionT,
    Count,
    DataT,
    Ending,
    FactT,
    OptionsT,
    OrderT,
    Record,
    Seat,
    Setup,
    Shape,
    Told,
)
from pbem.engine.steps import StepT

MAX_REASON = 500
YEAR = 24 * 365

Hex256: TypeAlias = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
GameId: TypeAlias = Annotated[str, Meta(pattern="^[a-z2-7]{8}$")]
Moment: TypeAlias = Annotated[datetime, Meta(tz=True)]
Hours: TypeAlias = Annotated[int, Meta(ge=1, le=YEAR)]
Reason: TypeAlias = Annotated[str, Meta(max_length=MAX_REASON)]
Channel: TypeAlias = Literal["mail", "http", "cli", "bot", "deadline"]
Dropout: TypeAlias = Literal["bot", "replacement", "forfeit"]
Level: TypeAlias = Literal["easy", "normal", "hard"]
Levels: TypeAlias = Annotated[
    tuple[Level, ...], Meta(description="How well each of `bots` plays, in that order. Left out if all are normal.")
]
# Someone who acts on a game without playing a seat of it.
Official: TypeAlias = Literal["organiser", "operator"]
Proposer: TypeAlias = Seat | Official
# Who a rewind or a ruling was made for. None is the operator.
Authority: TypeAlias = Seat | Literal["organiser"] | None
Deed: TypeAlias = Literal["announced", "nudged", "exported", "rematched"]
Master: TypeAlias = Annotated[
    Literal["proposes", "decides"],
    Meta(description="Whether an organiser with no seat proposes things to the players' vote, or decides them."),
]
# A motion is "decided" when its proposer needed no vote.
Verdict: TypeAlias = Literal["carried", "decided", "refused", "withdrawn", "lapsed", "voided", "failed"]


class Timing(Shape, frozen=True):
    """How long a seat has, and what silence leads to."""

    turn_hours: Hours = 72
    response_hours: Hours = 24
    grace_hours: Annotated[int, Meta(ge=0, le=YEAR, description="From a deadline until the default is played.")] = 24
    weekends: Annotated[bool, Meta(description="Whether the clock runs on Saturday and Sunday.")] = True
    zone: Annotated[str, Meta(max_length=64, description="The IANA time zone that says when weekends are.")] = "UTC"
    away_days: Annotated[int, Meta(ge=0, le=365, description="How long each seat may be away, in all.")] = 21
    misses: Annotated[int, Meta(ge=1, le=99, description="The missed turns in a row that cost a seat.")] = 3
    dropout: Annotated[Dropout, Meta(description="What then becomes of the seat.")] = "bot"


class Deadline(Shape, frozen=True, omit_defaults=True):
    """`since` is when its clock was last set. Time lost before that has been made good.

    A clock stands still for one vote on a rewind or a ruling, and has then been `held`.
    """

    prompt: PromptId
    at: Moment
    since: Moment
    held: bool = False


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
    master: Master = "proposes"
    levels: Levels = ()


class GameStarted(Event, Generic[FactT, OrderT, StepT], frozen=True):
    """The rules ran up to their first question.

    `entropy` is what each seat added by accepting its invitation, `digests` are the hashes of the secrets that they
    committed to, and `order` has those seats in the order in which that came.
    """

    outcome: Outcome[FactT, OrderT, StepT]
    entropy: tuple[Hex256 | None, ...] = ()
    digests: tuple[Hex256 | None, ...] = ()
    order: tuple[Seat, ...] = ()


class EntropyCommitted(Event, frozen=True):
    """`digest` is the SHA-256 of a secret that the seat will add to the dice."""

    seat: Seat
    digest: Hex256


class EntropyRevealed(Event, frozen=True):
    """The secret joins the dice. Nothing that was not committed to before it can be added after it."""

    seat: Seat
    entropy: Hex256


class MovePlayed(Event, Generic[FactT, OrderT, StepT], frozen=True):
    """One accepted submission. Unless it is `public`, only its sender may know who sent it.

    A default that is `excused` is no missed turn: its player had answered, though with nothing that could be played.
    """

    seat: Seat
    channel: Channel = field(name="door")
    prompt: PromptId | None
    public: bool
    entropy: Hex256 | None
    lines: tuple[Line[OrderT], ...]
    outcome: Outcome[FactT, OrderT, StepT]
    excused: bool = False


class OrdersRetracted(Event, Generic[FactT, OrderT, StepT], frozen=True):
    """A seat took back its sealed orders while others had yet to send theirs."""

    seat: Seat
    outcome: Outcome[FactT, OrderT, StepT]
    channel: Channel | None = field(default=None, name="door")


class Rewound(Event, Generic[FactT, OrderT, StepT], frozen=True):
    """Play went back to how it stood at `to`, and the outcome applies there. With no `by`, the operator did it.

    A game whose seed had been revealed goes on under a new `commitment`.
    """

    to: Count
    by: Authority
    reason: Reason
    commitment: Hex256 | None
    outcome: Outcome[FactT, OrderT, StepT]


class RulingMade(Event, Generic[FactT, OrderT, StepT, CorrectionT], frozen=True):
    """The position was corrected by hand. With no `by`, the operator did it."""

    correction: CorrectionT
    by: Authority
    reason: Reason
    outcome: Outcome[FactT, OrderT, StepT]


class Forked(Event, Generic[FactT, OrderT, StepT], frozen=True):
    """What came before is another game's history. From here it is `game`, with a seed of its own."""

    game: GameId
    parent_running: bool
    bots: tuple[Seat, ...]
    retired: Hex256
    commitment: Hex256
    outcome: Outcome[FactT, OrderT, StepT]
    levels: Levels = ()


class Reseeded(Event, Generic[FactT, OrderT, StepT], frozen=True):
    """The running game was copied with its seed, which is now `retired`."""

    cause: Literal["import", "restore"]
    retired: Hex256
    commitment: Hex256
    outcome: Outcome[FactT, OrderT, StepT]


class SeatChanged(Event, Generic[FactT, OrderT, StepT], frozen=True):
    """Another person, or a bot, took the seat over. Its standing and waiting orders are gone."""

    seat: Seat
    bot: bool
    cause: Literal["missed", "replaced", "left"]
    outcome: Outcome[FactT, OrderT, StepT]
    level: Level = "normal"


class Motion(Record, frozen=True):
    """What a vote is about."""


class Rewind(Motion, frozen=True):
    to: Count


class Ruling(Motion, Generic[CorrectionT], frozen=True):
    correction: CorrectionT


class Pause(Motion, frozen=True):
    until: Moment


class Draw(Motion, frozen=True):
    """Those still in the game share it."""


class Abandon(Motion, frozen=True):
    """The game ends with no winner."""


class Award(Motion, frozen=True):
    """The game ends, and these seats have won it."""

    winners: tuple[Seat, ...]


class ChangePace(Motion, frozen=True):
    timing: Timing


class VoteOpened(Event, Generic[CorrectionT], frozen=True):
    """`seat` is who proposes it. All the `voters` must agree by `until`."""

    seat: Proposer
    motion: Rewind | Ruling[CorrectionT] | Pause | Draw | Abandon | Award | ChangePace
    reason: Reason
    voters: tuple[Seat, ...]
    until: Moment
    channel: Channel | None = field(default=None, name="door")


class VoteCast(Event, frozen=True):
    seat: Seat
    agree: bool
    channel: Channel | None = field(default=None, name="door")


class VoteClosed(Event, frozen=True):
    """What a carried motion calls for is the next event."""

    verdict: Verdict


class Paused(Event, frozen=True):
    """With no `by`, a player proposed it."""

    until: Moment
    by: Official | None = None


class Resumed(Event, frozen=True):
    """With no `by`, the pause ran out."""

    by: Proposer | None
    deadlines: tuple[Deadline, ...]
    channel: Channel | None = field(default=None, name="door")


class EndedByVote(Event, frozen=True):
    ending: Ending


class PaceChanged(Event, frozen=True):
    """No deadline that was running comes earlier for it."""

    timing: Timing
    deadlines: tuple[Deadline, ...]


class OrganiserActed(Event, frozen=True):
    """Something that changes nothing in the game, kept so that an audit can list it. `seat` is who was nudged."""

    by: Official
    deed: Deed
    seat: Seat | None = None


class AbsenceDeclared(Event, frozen=True):
    """With no `until`, the seat is back early."""

    seat: Seat
    until: Moment | None
    deadlines: tuple[Deadline, ...]
    channel: Channel | None = field(default=None, name="door")


class DeadlinesExtended(Event, frozen=True):
    """The organiser gave more time, or a delay was not the player's doing.

    Only for the cause `clock` can one be earlier than it was: it had been set while the server's clock was far ahead.
    An organiser gives `hours` more or time `until` a moment, to one `seat` or to all.
    """

    cause: Literal["organiser", "service", "vote", "clock"]
    deadlines: tuple[Deadline, ...]
    seat: Seat | None = None
    hours: Count = 0
    until: Moment | None = None


class DiceRetired(Event, frozen=True):
    """The rules crashed after drawing on this stream of dice, so it is never used."""

    stream: Count


class SeedRevealed(Event, frozen=True):
    """The game is over, and every roll can be checked."""

    seed: Hex256


# Besides moves. Their `channel` is missing only in the oldest histories.
BY_A_SEAT = OrdersRetracted, VoteOpened, VoteCast, Resumed, AbsenceDeclared
WITH_OUTCOME = GameStarted, MovePlayed, OrdersRetracted, Rewound, RulingMade, Forked, Reseeded, SeatChanged


def outcome_of(event: Event) -> Outcome | None:
    return event.outcome if isinstance(event, WITH_OUTCOME) else None


def bots_of(event: GameCreated | Forked) -> dict[Seat, Level]:
    return {seat: event.levels[at] if at < len(event.levels) else "normal" for at, seat in enumerate(event.bots)}


def bot_fields(bots: Mapping[Seat, Level]) -> dict[str, Any]:
    """The other way round: an event's `bots` and `levels`."""
    levels = tuple(bots[seat] for seat in sorted(bots))
    return {"bots": tuple(sorted(bots)), "levels": levels if set(levels) - {"normal"} else ()}


def type_of(event: Event) -> str:
    return str(event.__struct_config__.tag)
