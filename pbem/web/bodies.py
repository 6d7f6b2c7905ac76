"""The bodies of the API. schemas/api/ and the OpenAPI document are generated from these."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, field

from pbem.campaign.creation import NewSeat
from pbem.engine.language import MAX_ORDERS
from pbem.engine.orders import Problem
from pbem.engine.pending import Outcome, PromptId
from pbem.engine.records import Count, Shape
from pbem.history.events import GameId, Hex256, Moment, Timing
from pbem.history.seen import SeenEvent

# Marks a part whose shape is the ruleset's to say. Its schema becomes a choice among the rulesets' own.
PART = "x-ruleset-part"
Options: TypeAlias = Annotated[Any, Meta(extra_json_schema={PART: "options"})]
Order: TypeAlias = Annotated[Any, Meta(extra_json_schema={PART: "order"})]
Fact: TypeAlias = Annotated[Any, Meta(extra_json_schema={PART: "fact"})]
View: TypeAlias = Annotated[Any, Meta(extra_json_schema={PART: "view"})]
CatalogEntry: TypeAlias = Annotated[Any, Meta(extra_json_schema={PART: "catalog_entry"})]
Status: TypeAlias = Literal["inviting", "playing", "paused", "finished"]


class RulesetSummary(Shape, frozen=True):
    id: str
    name: str
    summary: str
    min_seats: Count
    max_seats: Count


class Rulesets(Shape, frozen=True):
    rulesets: list[RulesetSummary]


class OrderForm(Shape, frozen=True):
    words: tuple[str, ...]
    usage: str
    summary: str


class RulesetDetails(RulesetSummary, frozen=True):
    """`options` holds the defaults, and `options_schema` is the path of their schema."""

    version: Count
    options: Options
    options_schema: str
    orders: list[OrderForm]
    catalog: list[CatalogEntry]


class NewGame(Shape, frozen=True):
    ruleset: str
    seats: Annotated[list[NewSeat], Meta(max_length=26)]
    options: Options = field(default_factory=dict)
    timing: Timing = field(default_factory=Timing)
    invite: Annotated[bool, Meta(description="This server sends no invitations, and refuses true.")] = False


class SeatToken(Shape, frozen=True):
    """A bot has no token."""

    name: str
    token: str | None


class CreatedGame(Shape, frozen=True):
    id: GameId
    seats: list[SeatToken]


class GameSummary(Shape, frozen=True):
    id: GameId
    ruleset: str
    status: Status
    position: Count


class Games(Shape, frozen=True):
    """Newest first. Pass `next` as `after` for the following page."""

    games: list[GameSummary]
    next: GameId | None


class OpenPrompt(Shape, frozen=True):
    id: PromptId
    kind: str
    text: str
    deadline: Moment
    default: str


class GameState(GameSummary, frozen=True):
    """`seats` are the names in seat order, `seat` is the caller's, and `prompts` are the caller's alone."""

    head: Hex256
    seats: tuple[str, ...]
    seat: str | None
    winners: list[str]
    waiting_for: list[str]
    prompts: list[OpenPrompt]
    view: View
    report: str


class Hint(Shape, frozen=True):
    prompt: PromptId
    orders: str


class Orders(Shape, frozen=True):
    """`prompt` may be left out for orders that need none. The `entropy` of a seat's first move goes into the dice."""

    orders: str | Annotated[list[Order], Meta(max_length=MAX_ORDERS)]
    prompt: PromptId | None = None
    entropy: Annotated[str, Meta(max_length=1000)] = ""


class LineResult(Shape, frozen=True):
    line: Count
    text: str
    outcome: Outcome
    note: str


class Accepted(Shape, frozen=True):
    """`message` holds what a dry run foresees, the answer to `help` and the like, and any remarks."""

    position: Count
    results: list[LineResult]
    message: str


class Events(Shape, frozen=True):
    """Pass `next` as `after` for the following page."""

    events: list[SeenEvent[Fact]]
    next: Count | None


class ProblemDocument(Shape, frozen=True, omit_defaults=True):
    """RFC 9457. `code` is for programs, and `errors` names each bad line of a submission."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    errors: tuple[Problem, ...] = ()
