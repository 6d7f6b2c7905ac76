"""What each route of the API does. The OpenAPI document is built from this table."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast

from msgspec import structs

from pbem.campaign import creation, orders, receipts
from pbem.campaign.tokens import seat_token
from pbem.engine.records import Setup, Shape
from pbem.engine.report import as_text
from pbem.engine.ruleset import Ruleset
from pbem.history import briefing
from pbem.history.formats import format_of, installed
from pbem.web import bodies
from pbem.web.calls import Call
from pbem.web.problems import ApiError

PAGE = 100
LONGEST_WAIT = 60
_FAILURES = {"refused": 422, "outdated": 409, "over": 409, "wrong_seat": 403, "held": 500}


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    handler: Callable[[Call], Shape]
    summary: str
    answer: type[Shape]
    body: type[Shape] | None = None
    status: int = 200
    public: bool = False
    # Each query parameter's JSON type and meaning.
    query: dict[str, tuple[str, str]] = field(default_factory=dict)


def _summary(ruleset: Ruleset[Any, Any]) -> bodies.RulesetSummary:
    return bodies.RulesetSummary(ruleset.id, ruleset.name, ruleset.summary, ruleset.seats[0], ruleset.seats[-1])


def list_rulesets(call: Call) -> Shape:
    return bodies.Rulesets([_summary(format.ruleset) for format in installed().values()])


def get_ruleset(call: Call) -> Shape:
    format = format_of(call.request.match_info["id"])
    ruleset, options = format.ruleset, format.options({})
    names = tuple(f"Seat {number}" for number in range(ruleset.seats[0]))
    verbs = ruleset.grammar(Setup(names, options, ruleset.data(options, len(names), {}))).verbs
    return bodies.RulesetDetails(
        **structs.asdict(_summary(ruleset)),
        version=ruleset.version,
        options=options,
        options_schema=f"/schemas/{ruleset.id}/options.json",
        orders=[bodies.OrderForm(verb.words, verb.usage, verb.summary) for verb in verbs],
        catalog=list(ruleset.catalog()),
    )


def list_games(call: Call) -> Shape:
    caller, after = call.caller(), call.request.query.get("after", "").encode(errors="replace").decode()
    if caller:
        # A seat's token opens one game, so there is no second page.
        rows = [] if after else [call.campaign.row(caller.game)]
    else:
        rows = call.campaign.store.games(after, PAGE + 1)
    games = [bodies.GameSummary(r.id, r.ruleset, cast(bodies.Status, r.status), r.position) for r in rows[:PAGE]]
    return bodies.Games(games, games[-1].id if len(rows) > PAGE else None)


def create_game(call: Call) -> Shape:
    if call.caller():
        raise ApiError(403, "not_operator", "Creating a game takes the operator's token.")
    new = call.body(bodies.NewGame)
    if new.invite:
        raise ApiError(
            422, "no_invitations", 'This server sends no invitations. Without "invite" the game starts at once.'
        )
    game = creation.create(call.campaign, new.ruleset, new.seats, new.options, new.timing, call.once())
    rows = call.campaign.store.seats(game.id)
    tokens = [None if row.seat in game.created.bots else seat_token(row) for row in rows]
    return bodies.CreatedGame(game.id, list(map(bodies.SeatToken, game.names, tokens)))


def get_game(call: Call) -> Shape:
    seat, at = call.viewer(), call.number("at", least=1)
    game = call.game(at)
    if at and game.position < at:
        raise ApiError(404, "no_such_position", f"The game has only reached position {game.position}.")
    ending, desk = game.play.pending.ending, game.desk(seat)
    return bodies.GameState(
        id=game.id,
        ruleset=game.created.ruleset,
        status=cast(bodies.Status, game.status),
        position=game.position,
        head=game.head,
        seats=game.names,
        seat=None if seat is None else game.names[seat],
        winners=[game.names[winner] for winner in ending.winners] if ending else [],
        waiting_for=briefing.waiting_for(game),
        prompts=[
            bodies.OpenPrompt(p.id, p.question.kind, p.question.text, game.table.deadlines[p.id], p.question.default)
            for p in desk.pending.prompts
        ],
        view=desk.view,
        report=as_text(call.campaign.report(game, seat)),
    )


def get_hint(call: Call) -> Shape:
    seat, game = call.seat(), call.game()
    if not (prompt := game.prompt_for(seat)):
        raise ApiError(409, "no_prompt", "Nothing is being asked of you just now.")
    return bodies.Hint(prompt.id, receipts.hint(game, seat))


def send_orders(call: Call) -> Shape:
    seat, sent, dry_run = call.seat(), call.body(bodies.Orders), call.flag("dry_run")
    request = orders.Request(
        call.game_id,
        seat,
        "http",
        sent.prompt,
        text=sent.orders.splitlines() if isinstance(sent.orders, str) else (),
        objects=None if isinstance(sent.orders, str) else sent.orders,
        dry_run=dry_run,
        entropy=sent.entropy or call.request.headers.get("Idempotency-Key") or secrets.token_hex(16),
        once=None if dry_run else call.once(),
    )
    receipt = orders.submit(call.campaign, request)
    if receipt.failed:
        detail = as_text(receipts.verdict(receipt)) if receipt.problems else receipt.reason
        raise ApiError(_FAILURES[receipt.status], receipt.status, " ".join(detail.split()), receipt.problems)
    message = [*receipts.verdict(receipt), *receipts.remarks(receipt)]
    if receipt.requests:
        game = call.game()
        message += receipts.answers(game, seat, receipt.requests)
        message += call.campaign.report(game, seat) if "status" in receipt.requests else []
    results = [bodies.LineResult(r.line, r.text, r.outcome, r.note) for r in receipt.results]
    return bodies.Accepted(receipt.position, results, as_text(message))


def list_events(call: Call) -> Shape:
    seat, game, after = call.viewer(), call.game(), call.number("after") or 0
    events = call.campaign.seen(game, seat, after, after + PAGE)
    return bodies.Events(list(events), after + PAGE if game.position > after + PAGE else None)


ROUTES = [
    Route("GET", "/rulesets", list_rulesets, "The games this server referees", bodies.Rulesets, public=True),
    Route("GET", "/rulesets/{id}", get_ruleset, "One ruleset, with its catalog", bodies.RulesetDetails, public=True),
    Route(
        "GET",
        "/games",
        list_games,
        "The caller's games",
        bodies.Games,
        query={"after": ("string", "The `next` of the page before.")},
    ),
    Route("POST", "/games", create_game, "Start a game (operator only)", bodies.CreatedGame, bodies.NewGame, 201),
    Route(
        "GET",
        "/games/{id}",
        get_game,
        "The game as the caller may see it",
        bodies.GameState,
        query={
            "at": ("integer", "An earlier position."),
            "after": ("integer", "With `wait`: answer as soon as the position is beyond this."),
            "wait": ("integer", f"Seconds to wait for that, {LONGEST_WAIT} at most."),
        },
    ),
    Route("GET", "/games/{id}/hint", get_hint, "What the bot would send now", bodies.Hint),
    Route(
        "POST",
        "/games/{id}/orders",
        send_orders,
        "Send orders, as text or as objects",
        bodies.Accepted,
        bodies.Orders,
        query={"dry_run": ("boolean", "Check the orders and change nothing.")},
    ),
    Route(
        "GET",
        "/games/{id}/events",
        list_events,
        "The history as the caller may see it",
        bodies.Events,
        query={"after": ("integer", "Only events beyond this position.")},
    ),
]
