"""The routes for open games, the archive, ratings and tournaments, and their bodies."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, field

from pbem.engine.records import Shape
from pbem.history.events import GameId, Timing
from pbem.history.game import Status
from pbem.service.club import entering, ratings
from pbem.service.club.tournament import Format, Tournament, TournamentSummary
from pbem.service.lobby import joining, listings
from pbem.service.lobby.listings import ArchivedGame, OpenGame
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.paging import PAGE
from pbem.service.people.tokens import seat_token
from pbem.service.transactions.permissions import own_seat
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.web.api import bodies
from pbem.web.api.calls import Call
from pbem.web.problems import ApiError


class OpenGames(Shape, frozen=True):
    """Newest first. Pass `next` as `after` for the following page."""

    games: list[OpenGame]
    next: str | None


class Archive(Shape, frozen=True):
    """Latest first. The routes that read a game open each of these to anyone, with no token."""

    games: list[ArchivedGame]
    next: str | None


class Joining(Shape, frozen=True):
    """With no `name`, one is made from the caller's address."""

    name: str = ""


class Joined(Shape, frozen=True):
    """`seat` is the caller's name in the game, and `token` is that seat's."""

    id: GameId
    status: Status
    seat: str
    token: str


class NewEntrant(Shape, frozen=True):
    email: str
    name: str = ""


class NewTournament(Shape, frozen=True):
    """Its games have two seats, and whoever drops out of one forfeits it."""

    name: str
    ruleset: str
    format: Format
    players: list[NewEntrant]
    options: bodies.Options = field(default_factory=dict)
    timing: Timing = field(default_factory=Timing)
    rounds: Annotated[int | None, Meta(description="For Swiss. By default, enough to leave one unbeaten player.")] = (
        None
    )
    invite: Annotated[bool, Meta(description="For the operator. Anyone else's always sends invitations.")] = False


class CreatedTournament(Shape, frozen=True):
    id: GameId


class Tournaments(Shape, frozen=True):
    """Newest first. Pass `next` as `after` for the following page."""

    tournaments: list[TournamentSummary]
    next: str | None


class TournamentAction(Shape, frozen=True):
    """`name` is the one to accept under, or for the operator that of a player to withdraw."""

    action: Literal["accept", "decline", "withdraw", "start", "cancel"]
    name: str = ""


def _reading(call: Call) -> UnitOfWork:
    return UnitOfWork(call.service, call.actor)


def _once(call: Call, work: Callable[[UnitOfWork], object], status: int = 200) -> object:
    return call.write(lambda uow: (status, work(uow)), is_open=True)


def list_open_games(call: Call) -> object:
    return OpenGames(*joining.open_games(_reading(call), call.text("ruleset"), call.text("after"), PAGE))


def join_game(call: Call) -> object:
    def work(uow: UnitOfWork) -> Joined:
        update = joining.join(uow, call.game_id, call.body(Joining).name if call.raw.strip() else "")
        seat = own_seat(update)
        return Joined(update.row.id, update.game.status, update.game.names[seat], seat_token(update.seats[seat]))

    return _once(call, work)


def list_archive(call: Call) -> object:
    return Archive(*listings.page(call.service, ArchivedGame, call.text("ruleset"), call.text("after"), PAGE))


def list_ratings(call: Call) -> object:
    uow = _reading(call)
    if not (ruleset := call.text("ruleset")):
        raise ApiError(400, "bad_query", '"ruleset" must name one of those that /rulesets lists.')
    return ratings.table(uow, ruleset, call.text("after"), PAGE)


def get_player(call: Call) -> object:
    return ratings.record(_reading(call), call.game_id)


def create_tournament(call: Call) -> object:
    def work(uow: UnitOfWork) -> CreatedTournament:
        new = call.body(NewTournament)
        players = [NewSeat(player.name, player.email) for player in new.players]
        spec = entering.TournamentSpec(
            new.name, new.ruleset, new.format, players, new.options, new.timing, new.rounds, new.invite
        )
        return CreatedTournament(entering.create(uow, spec).row.id)

    return _once(call, work, 201)


def list_tournaments(call: Call) -> object:
    return Tournaments(*entering.own_tournaments(_reading(call), call.text("after"), PAGE))


def _tournament(call: Call, uow: UnitOfWork) -> Tournament:
    return entering.find(uow, call.game_id)


def get_tournament(call: Call) -> object:
    return _tournament(call, _reading(call)).state()


def act_in_tournament(call: Call) -> object:
    def work(uow: UnitOfWork) -> bodies.Note:
        asked = call.body(TournamentAction)
        return bodies.Note(entering.act(_tournament(call, uow), asked.action, asked.name))

    return _once(call, work)
