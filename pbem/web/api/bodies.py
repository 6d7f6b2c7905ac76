"""The bodies of the API. schemas/api/ and the OpenAPI document are generated from these."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, field

from pbem.engine.orders import Problem
from pbem.engine.parsing.reader import MAX_ORDERS
from pbem.engine.pending import Outcome, PromptId
from pbem.engine.records import Count, Shape
from pbem.history.events import GameId, Hex256, Level, Master, Moment, Reason, Timing
from pbem.history.formats import AnyOptions
from pbem.history.game import Status
from pbem.history.reports.difference import Difference
from pbem.history.reports.seen import SeenEvent
from pbem.history.reports.story import Entry
from pbem.history.schemas import PART
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.play.receipts import Offered
from pbem.service.scheduling.waiting import Waiting

Options: TypeAlias = AnyOptions
Order: TypeAlias = Annotated[Any, Meta(extra_json_schema={PART: "order"})]
Fact: TypeAlias = Annotated[Any, Meta(extra_json_schema={PART: "fact"})]
View: TypeAlias = Annotated[Any, Meta(extra_json_schema={PART: "view"})]
CorrectionOrText: TypeAlias = Annotated[
    Any, Meta(extra_json_schema={PART: "correction", "anyOf": [{"type": "string"}]})
]
CatalogEntry: TypeAlias = Annotated[Any, Meta(extra_json_schema={PART: "catalog_entry"})]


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
    substitutes: Annotated[list[str], Meta(description="Addresses that are offered a dropout's seat, in turn.")] = (
        field(default_factory=list)
    )
    invite: Annotated[bool, Meta(description="For the operator. Anyone else's game always sends invitations.")] = False
    title: str = ""
    anonymous: Annotated[bool, Meta(description="Hide who has which seat until the game is over.")] = False
    public: Annotated[bool, Meta(description="Whoever takes a seat agrees to its being in the archive.")] = False
    master: Master = "proposes"
    organiser: Annotated[
        NewSeat | None, Meta(description="The name of an organiser with no seat. Only the operator may add an address.")
    ] = None


class SeatToken(Shape, frozen=True):
    """The operator gets the tokens of those who were not invited, and anyone else their own."""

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


class ListedGame(GameSummary, frozen=True):
    """`asked` says whether the game waits for the caller, and `waiting` lists all whom it waits for."""

    asked: bool
    waiting: list[Waiting]
    title: str


class Games(Shape, frozen=True):
    """Newest first. Pass `next` as `after` for the following page."""

    games: list[ListedGame]
    next: GameId | None


class OpenPrompt(Shape, frozen=True):
    id: PromptId
    kind: str
    text: str
    deadline: Moment
    default: str


class OpenVote(Shape, frozen=True):
    """`id` is the position at which it was opened. `undoes` is what the caller knows a rewind to undo."""

    id: Count
    by: str
    proposal: str
    reason: str
    awaited: list[str]
    until: Moment
    undoes: list[str]


class File(Shape, frozen=True):
    """What a letter would have attached, such as an order template."""

    name: str
    text: str


class Dice(Shape, frozen=True):
    """`commitment` is the seed's hash. The seats that are `committed` have yet to reveal their secrets."""

    commitment: Hex256
    committed: list[str]
    revealed: list[str]
    may_commit: bool


class GameState(GameSummary, frozen=True):
    """`seats` are the names in seat order, `seat` is the caller's, and `prompts` are the caller's alone."""

    title: str
    tournament: GameId | None
    public: Annotated[bool, Meta(description="Whether it is in the archive.")]
    head: Hex256
    seats: tuple[str, ...]
    seat: str | None
    winners: list[str]
    waiting_for: list[str]
    prompts: list[OpenPrompt]
    vote: OpenVote | None
    dice: Dice
    view: View
    report: str
    attachments: list[File]


class Hint(Shape, frozen=True):
    prompt: PromptId
    orders: str
    reasons: Annotated[list[str], Meta(description="Why, for each line of `orders`.")] = field(default_factory=list)


class Choice(Shape, frozen=True):
    """`order` passes a dry run. `piece` acts, or `card` is played, on the piece `target` or at `place`.

    They go by their names in the picture. `part` says which units act, of several under one mark. An `unlikely`
    order is legal but seldom meant, such as an attack on a friend. A `distant` place is not reached in this turn.
    """

    order: str
    verb: str
    piece: str | None
    place: str | None
    target: str | None
    card: str | None
    part: str | None
    unlikely: bool
    distant: bool


class Choices(Shape, frozen=True):
    """With `more`, the rules allow others too: ask for one piece's."""

    prompt: PromptId | None
    choices: list[Choice]
    more: bool


class Draft(Shape, frozen=True):
    """Orders that are not to be played yet. With `prompt`, they are refused unless that is the open one."""

    orders: str | Annotated[list[Order], Meta(max_length=MAX_ORDERS)]
    prompt: PromptId | None = None


class DraftChoices(Choices, frozen=True):
    """`view` is as the draft would leave it. It is not `certain` beyond a roll, which it takes as 1, or a secret."""

    view: View
    certain: bool


class Image(Shape, frozen=True):
    """A picture's bytes, which are sent as they are."""

    media_type: str
    content: bytes


class Orders(Shape, frozen=True):
    """`prompt` may be left out for orders that need none. The `entropy` of a seat's first move goes into the dice."""

    orders: str | Annotated[list[Order], Meta(max_length=MAX_ORDERS)]
    prompt: PromptId | None = None
    entropy: Annotated[str, Meta(max_length=1000)] = ""
    offer: (
        Annotated[str, Meta(pattern="^[a-z2-7]{4}$", description="The id of the offer that this answers.")] | None
    ) = None
    reasons: Annotated[list[str], Meta(description="Ignored, so that a hint can be posted as it is.")] = field(
        default_factory=list
    )


class LineResult(Shape, frozen=True):
    line: Count
    text: str
    outcome: Outcome
    note: str


class Accepted(Shape, frozen=True):
    """`message` holds what a dry run foresees, the answer to `help` and the like, and any remarks.

    A move that was played has a `receipt`: the game, position and head, signed with the server's key.
    """

    position: Count
    results: list[LineResult]
    message: str
    receipt: str | None = None


class Events(Shape, frozen=True):
    """Pass `next` as `after` for the following page."""

    events: list[SeenEvent[Fact]]
    next: Count | None


class Log(Shape, frozen=True):
    """Pass `next` as `after` for the following page."""

    entries: list[Entry]
    text: str
    next: Count | None


class Differences(Shape, frozen=True):
    changes: list[Difference]
    text: str


class Audited(Shape, frozen=True):
    """`intact` is a sound history with moves, made under other rules, that could not be run again."""

    verdict: Literal["sound", "intact", "unsound"]
    text: str


class NewRewind(Shape, frozen=True):
    to: Count
    reason: Reason = ""


class NewRuling(Shape, frozen=True):
    """`correction` is an object, or the text that would follow the word "ruling"."""

    correction: CorrectionOrText
    reason: Reason


class Ballot(Shape, frozen=True):
    """With `vote`, it counts only for the vote of that id."""

    agree: bool
    vote: Count | None = None


class NewFork(Shape, frozen=True):
    """The operator's fork writes to nobody unless it is to `invite`. A player's invites the others, or seats bots."""

    at: Count
    invite: bool = False
    against_bots: bool = False
    level: Annotated[
        Level | None, Meta(description="Of all its bots. Otherwise a bot keeps its own, and a new one is normal.")
    ] = None


class Decided(Shape, frozen=True):
    """`vote` is the one that is now open, if any."""

    position: Count
    vote: OpenVote | None
    message: str


class Commands(Shape, frozen=True):
    """The service's own words, one a line, as in a mail. `help` lists them."""

    text: Annotated[str, Meta(max_length=20_000)]


class Said(Shape, frozen=True):
    """With no `sender` it is from the service, and with no `to` it is for all."""

    id: Count
    position: Count
    at: Moment
    sender: str | None
    to: str | None
    text: str


class Messages(Shape, frozen=True):
    messages: list[Said]
    next: Count | None


class SignIn(Shape, frozen=True):
    email: str


class Confirmation(Shape, frozen=True):
    """`code` is the reference at the foot of the letter that asked."""

    code: str
    agree: bool = True


class Note(Shape, frozen=True):
    message: str


class Offer(Shape, frozen=True):
    """The orders as understood. Post "yes" to play them, if it `takes_yes`; "3: ORDER" and "drop 3" mend them."""

    id: str
    orders: tuple[Offered, ...]
    takes_yes: bool


class ProblemDocument(Shape, frozen=True, omit_defaults=True):
    """RFC 9457. `code` is for programs, and `errors` names each bad line of a submission."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    errors: tuple[Problem, ...] = ()
    offer: Offer | None = None
