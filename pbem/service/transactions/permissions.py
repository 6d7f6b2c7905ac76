"""Who may act in a game, and when."""

from pbem.engine.records import Seat
from pbem.history.events import Proposer
from pbem.service.errors import Forbidden, Untimely
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork


def require_member(uow: UnitOfWork) -> None:
    if not (uow.actor.operator or uow.service.config.is_member(uow.email)):
        raise Forbidden("not_allowed", "The operator keeps this server's open games and ratings for its members.")


def own_seat(update: GameUpdate) -> Seat:
    if update.seat is None:
        raise Forbidden("no_seat", "This is for the players of the game, and you have no seat in it.")
    return update.seat


def is_organiser(update: GameUpdate) -> bool:
    actor = update.uow.actor
    return actor.operator or (actor.email is not None and actor.email == update.row.organiser)


def proposer(update: GameUpdate) -> Proposer:
    """An organiser who has a seat is a player like any other."""
    if update.seat is None and is_organiser(update):
        return "operator" if update.uow.actor.operator else "organiser"
    return own_seat(update)


def require_organiser(update: GameUpdate) -> None:
    if not is_organiser(update):
        raise Forbidden("not_organiser", "Only the organiser, who created the game, may do that.")


def require_running(update: GameUpdate) -> None:
    if update.game.status == "finished":
        raise Untimely("over", "The game is over.")
    require_begun(update)


def require_begun(update: GameUpdate) -> None:
    if not update.game.position:
        raise Untimely("not_begun", "The game has not begun.")
