"""What the event stream says to one caller. It tells nothing that the routes for games, events and messages do not."""

from typing import Literal, NamedTuple

from msgspec import structs

from pbem.engine.records import Count, Shape
from pbem.history.events import GameId
from pbem.history.game import Status
from pbem.history.reports.seen import Reader, SeenEvent
from pbem.service.core import Service
from pbem.service.people import accounts
from pbem.service.play.messages import heard_by
from pbem.service.scheduling import waiting
from pbem.service.scheduling.due_tasks import with_vote_dated
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.storage.client_rows import FeedRow
from pbem.storage.tables.feed import KEPT
from pbem.web.api import bodies, playing

# How many rows of the feed one piece of work looks through, and how many it sends.
_SCANNED, _SENT = 10_000, 100


class News(Shape, frozen=True):
    """The `data` of one server-sent event: an `event` of the history, a `message`, or just how a `game` stands.

    `status`, `asked`, `prompt` and `vote` are as they are at the time of sending.
    """

    type: Literal["game", "move", "vote", "message", "event"]
    game: GameId
    ruleset: str
    position: Count
    status: Status
    asked: bool
    prompt: bodies.OpenPrompt | None
    vote: bodies.OpenVote | None
    event: SeenEvent[bodies.Fact] | None = None
    message: bodies.Said | None = None


class Batch(NamedTuple):
    """Each piece of news has the id to resume from, if there is one. `reached` is how far the feed has been read."""

    news: list[tuple[int | None, News]]
    reached: int


def topic_of(actor: Actor) -> str:
    """A game's id, a person's address, or for the operator nothing."""
    return actor.seat[0] if actor.seat else actor.watches or actor.email or ""


def _standing(update: GameUpdate) -> News:
    game, service = update.game, update.service
    prompt = game.prompt_for(update.seat) if game.status == "playing" else None
    return News(
        "game",
        update.row.id,
        update.row.ruleset,
        game.position,
        game.status,
        waiting.is_asked(update),
        playing.open_prompt(update, game, prompt) if prompt else None,
        playing.open_vote(service, with_vote_dated(service, game), update.seat),
    )


def opening(service: Service, actor: Actor, last: int | None, head: int) -> Batch:
    """With no place to resume from, a stream starts with how each of the caller's games stands."""
    if last is not None and head - KEPT <= last <= head:
        return Batch([], last)
    if actor.seat or actor.watches:
        rows = [service.row(topic_of(actor))]
    else:
        rows = service.directory.games_of(actor.email or "", is_over=False)
    news = [_standing(update) for update in accounts.undamaged(UnitOfWork(service, actor), rows)]
    # Whoever is cut off before the last must start afresh.
    return Batch([(head if each is news[-1] else None, each) for each in news], head)


def _of_game(update: GameUpdate, rows: list[FeedRow]) -> list[tuple[int | None, News]]:
    game, service, standing = update.game, update.service, _standing(update)
    ids = [row.message for row in rows if row.message]
    heard = {each.id: each for each in heard_by(service, game, update.seat, ids[0] - 1)} if ids else {}
    moved = [row.position for row in rows if row.position and not row.message]
    seen = service.seen(game, Reader(update.seat), min(moved) - 1, max(moved)) if moved else []
    events, found = {event.position: event for event in seen}, list[tuple[int | None, News]]()
    for row in rows:
        news = structs.replace(standing, position=row.position)
        if row.message in heard:
            found.append(
                (row.id, structs.replace(news, type="message", message=playing.said(game, heard[row.message])))
            )
        elif not row.message and (event := events.get(row.position)):
            kind = "move" if event.type == "move_played" else "vote" if event.type.startswith("vote") else "event"
            found.append((row.id, structs.replace(news, type=kind, event=event)))
        elif not row.message:
            found.append((row.id, news))
    return found


def following(service: Service, actor: Actor, after: int, head: int) -> Batch:
    until, topic = min(head, after + _SCANNED), topic_of(actor)
    whose = {"game" if actor.seat or actor.watches else "email": topic}
    rows = service.store.feed.between(after, until, _SENT, **whose) if after < until else []
    games = filter(None, map(service.store.games.row, {row.game for row in rows}))
    news = [
        each
        for update in accounts.undamaged(UnitOfWork(service, actor), games)
        for each in _of_game(update, [row for row in rows if row.game == update.row.id])
    ]
    reached = rows[-1].id if len(rows) == _SENT else max(after, until)
    return Batch(sorted(news, key=lambda each: each[0] or 0), reached)
