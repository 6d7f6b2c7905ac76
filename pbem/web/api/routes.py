"""The routes of the API. The OpenAPI document is built from this table."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pbem.engine.records import Shape
from pbem.history.audit.export import MEGABYTE, ExportLine
from pbem.service.club.ratings import PlayerRecord, Ratings
from pbem.service.club.tournament import TournamentState
from pbem.web.api import auditing, bodies, choosing, club, organising, pictures, playing, streaming, webhooks
from pbem.web.api.calls import Call
from pbem.web.api.news import News

LONGEST_WAIT = 60


@dataclass(frozen=True)
class Route:
    """A handler returns the body, or a status and a body. A body of ExportLine is JSON Lines."""

    method: str
    path: str
    handler: Callable[[Call], object]
    summary: str
    answer: type[Shape]
    body: type[Shape] | None = None
    statuses: tuple[int, ...] = (200,)
    public: bool = False
    # Each query parameter's JSON type and meaning.
    query: dict[str, tuple[str, str]] = field(default_factory=dict)
    # For a body beyond the usual limit: who may send one, and how large it may be.
    upload: tuple[Callable[[Call], None], int] | None = None
    # Of an answer that is an Image, or a stream.
    media_type: str = "application/json"


_AS = {
    "as": (
        "string",
        "Another seat's name: for players once the game is over, and for the operator, of whom they are told.",
    )
}
_SECRETS = {"secrets": ("boolean", "Everything, for the operator. The players of a running game are told.")}
_AFTER = {"after": ("integer", "Only what is beyond this: the `next` of the page before.")}
_PIECE = {"piece": ("string", "The name of a piece or a card of the caller's, for all its choices and no others.")}
_AT = {"at": ("integer", "An earlier position.")}
_PAGED = {"after": ("string", _AFTER["after"][1])}
_OF_A_RULESET = {"ruleset": ("string", "Only the games of the ruleset with this id."), **_PAGED}
_GAME = "/games/{id}"

ROUTES = [
    Route("GET", "/rulesets", playing.list_rulesets, "The games this server referees", bodies.Rulesets, public=True),
    Route(
        "GET",
        "/rulesets/{id}",
        playing.get_ruleset,
        "One ruleset, with its catalog",
        bodies.RulesetDetails,
        public=True,
    ),
    Route(
        "GET",
        "/games",
        playing.list_games,
        "The caller's games",
        bodies.Games,
        query=_PAGED,
    ),
    Route(
        "POST",
        "/games",
        playing.create_game,
        "Start a game, or invite to one",
        bodies.CreatedGame,
        bodies.NewGame,
        (201,),
    ),
    Route(
        "GET",
        _GAME,
        playing.get_game,
        "The game as the caller may see it",
        bodies.GameState,
        query={
            **_AT,
            "after": ("integer", "With `wait`: answer as soon as the position is beyond this."),
            "wait": ("integer", f"Seconds to wait for that, {LONGEST_WAIT} at most."),
            **_AS,
        },
    ),
    Route("GET", f"{_GAME}/hint", playing.get_hint, "What the bot would send now", bodies.Hint),
    Route("GET", f"{_GAME}/choices", choosing.list_choices, "What the caller may do now", bodies.Choices, query=_PIECE),
    Route(
        "POST",
        f"{_GAME}/choices",
        choosing.list_choices_after,
        "What the caller could do after a draft of orders",
        bodies.DraftChoices,
        bodies.Draft,
        query=_PIECE,
    ),
    Route(
        "GET",
        f"{_GAME}/picture.svg",
        pictures.get_svg,
        "The position as the caller may see it, in SVG",
        bodies.Image,
        query={**_AT, **_AS},
        media_type=pictures.SVG,
    ),
    Route(
        "GET",
        f"{_GAME}/picture.png",
        pictures.get_png,
        "The position as the caller may see it, in PNG",
        bodies.Image,
        query={**_AT, **_AS},
        media_type=pictures.PNG,
    ),
    Route(
        "POST",
        f"{_GAME}/orders",
        playing.send_orders,
        "Send orders, as text or as objects",
        bodies.Accepted,
        bodies.Orders,
        query={"dry_run": ("boolean", "Check the orders and change nothing.")},
    ),
    Route(
        "GET",
        f"{_GAME}/messages",
        playing.list_messages,
        "What the caller has said and been told",
        bodies.Messages,
        query=_AFTER,
    ),
    Route(
        "GET",
        f"{_GAME}/events",
        auditing.list_events,
        "The history as the caller may see it",
        bodies.Events,
        query={**_AFTER, **_AS, **_SECRETS},
    ),
    Route(
        "GET",
        f"{_GAME}/log",
        auditing.get_log,
        "The history as a story",
        bodies.Log,
        query={
            "seat": ("string", "Only the moves of the seat with this name."),
            "turn": ("integer", "Only what was done in this turn."),
            "piece": ("string", "Only the lines that name this."),
            "dice": ("boolean", "Only what shows how dice fell."),
            **_AFTER,
            **_AS,
            **_SECRETS,
        },
    ),
    Route(
        "GET",
        f"{_GAME}/diff",
        auditing.get_diff,
        "What differs between two positions",
        bodies.Differences,
        query={
            "from": ("integer", "One position. Required."),
            "to": ("integer", "The other; by default the latest."),
            **_AS,
        },
    ),
    Route(
        "GET", f"{_GAME}/export", auditing.get_export, "The whole history: a header, then a line an event", ExportLine
    ),
    Route("GET", f"{_GAME}/audit", auditing.get_audit, "The server's own check of a finished game", bodies.Audited),
    Route(
        "POST",
        f"{_GAME}/rewinds",
        auditing.rewind,
        "Rewind, or propose to",
        bodies.Decided,
        bodies.NewRewind,
        (201, 202),
    ),
    Route(
        "POST",
        f"{_GAME}/rulings",
        auditing.rule,
        "Make a ruling, or propose one",
        bodies.Decided,
        bodies.NewRuling,
        (201, 202),
    ),
    Route("POST", f"{_GAME}/votes", auditing.vote, "Answer the open proposal", bodies.Decided, bodies.Ballot),
    Route(
        "POST",
        f"{_GAME}/forks",
        auditing.fork,
        "Start a new game from a position",
        bodies.CreatedGame,
        bodies.NewFork,
        (201,),
    ),
    Route(
        "POST",
        "/imports",
        auditing.import_game,
        "Import an export (operator only)",
        bodies.CreatedGame,
        ExportLine,
        (201,),
        query={"seat": ("string", "`NAME <ADDRESS>`, for a seat that is to get letters. It may be repeated.")},
        upload=(auditing.may_import, auditing.IMPORT_MEGABYTES * MEGABYTE),
    ),
    Route(
        "POST",
        f"{_GAME}/commands",
        organising.game_commands,
        "The service's words about a game",
        bodies.Accepted,
        bodies.Commands,
    ),
    Route(
        "POST",
        "/commands",
        organising.own_commands,
        "The service's words about oneself",
        bodies.Accepted,
        bodies.Commands,
    ),
    Route(
        "POST",
        "/sign-ins",
        organising.sign_in,
        "Have a player's token mailed",
        bodies.Note,
        bodies.SignIn,
        (202,),
        public=True,
    ),
    Route(
        "POST",
        "/confirmations",
        organising.confirm,
        "Answer a letter that asks for a yes",
        bodies.Note,
        bodies.Confirmation,
        public=True,
    ),
    Route(
        "GET", "/open-games", club.list_open_games, "The games with a seat to take", club.OpenGames, query=_OF_A_RULESET
    ),
    Route("POST", f"{_GAME}/join", club.join_game, "Take an open seat", club.Joined, club.Joining),
    Route("GET", "/archive", club.list_archive, "The public games", club.Archive, public=True, query=_OF_A_RULESET),
    Route(
        "GET",
        "/ratings",
        club.list_ratings,
        "The ratings in one ruleset",
        Ratings,
        query={"ruleset": ("string", "The ruleset's id. Required."), **_PAGED},
    ),
    Route("GET", "/players/{id}", club.get_player, 'The record of a rated player, or of "me"', PlayerRecord),
    Route("GET", "/tournaments", club.list_tournaments, "The caller's tournaments", club.Tournaments, query=_PAGED),
    Route(
        "POST",
        "/tournaments",
        club.create_tournament,
        "Start a tournament, or invite to one",
        club.CreatedTournament,
        club.NewTournament,
        (201,),
    ),
    Route("GET", "/tournaments/{id}", club.get_tournament, "A tournament's games and standings", TournamentState),
    Route(
        "POST",
        "/tournaments/{id}/actions",
        club.act_in_tournament,
        "Answer its invitation, leave it, start it or call it off",
        bodies.Note,
        club.TournamentAction,
    ),
    Route(
        "GET",
        "/stream",
        streaming.stream,
        "Server-sent events for all that the token opens",
        News,
        media_type=streaming.MEDIA_TYPE,
    ),
    Route("GET", "/webhooks", webhooks.list_webhooks, "The caller's webhooks", webhooks.Webhooks),
    Route(
        "POST", "/webhooks", webhooks.add_webhook, "Add a webhook", webhooks.CreatedWebhook, webhooks.NewWebhook, (201,)
    ),
    Route(
        "DELETE",
        "/webhooks",
        webhooks.remove_webhooks,
        "Remove all the caller's webhooks",
        bodies.Note,
        query={"id": ("string", "Only this one.")},
    ),
    Route("DELETE", "/webhooks/{webhook}", webhooks.remove_webhook, "Remove one webhook", bodies.Note),
]
