"""Open games: finding one, and taking a seat in it."""

import secrets

from pbem.engine.records import Seat
from pbem.service import paging
from pbem.service.errors import Missing, Untimely
from pbem.service.lobby import invitations, listings
from pbem.service.lobby.listings import OpenGame
from pbem.service.lobby.seat_specs import is_same_mailbox, name_from, unused_name
from pbem.service.people.seat_holders import hand_over
from pbem.service.transactions.permissions import require_member
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork

JOINS_A_DAY = 20


def open_games(
    uow: UnitOfWork, ruleset: str | None, after: str | None, size: int = paging.SHORT_PAGE
) -> tuple[list[OpenGame], str | None]:
    require_member(uow)
    return listings.page(uow.service, OpenGame, ruleset, after, size)


def join(uow: UnitOfWork, id: str, name: str = "") -> GameUpdate:
    """Of two who race for one seat, one commit is stored. The other's work is done again, and finds the seat taken."""
    require_member(uow)
    email, update = uow.email, _once_open(uow, id)
    if any(row.email and is_same_mailbox(row.email, email) for row in update.seats):
        is_invited = update.plan and update.seat is not None and update.plan.answers[update.seat] != "accepted"
        advice = f"accept in game {update.row.id}" if is_invited else None
        raise Untimely("seated", f"You have a seat in game {update.row.id} already.", advice)
    if email == update.row.organiser:
        raise Untimely("game_master", "You are this game's master, whom its players were told has no seat.")
    plan = update.plan and invitations.open_plan(update)
    free: list[Seat] = [seat for seat, answer in enumerate(plan.answers) if answer == "open"] if plan else []
    if not free:
        raise Untimely("full", f"Someone else has taken the last seat of game {update.row.id}.", "open games")
    uow.ration(f"joins of {email}", JOINS_A_DAY, f"You may join {JOINS_A_DAY} games a day.")
    seat = secrets.choice(free) if update.row.is_anonymous else free[0]
    hand_over(update, seat, email)
    invitations.accept(update, name or unused_name(uow.actor.name or name_from(email), update.game.names))
    return update


def _once_open(uow: UnitOfWork, id: str) -> GameUpdate:
    """A game that was never listed is none of a stranger's business, and looks like no game at all."""
    row = uow.service.store.games.row(id)
    if not row or not row.listing:
        raise Missing("no_such_game", f'There is no open game "{id[:40]}".', "open games")
    update = uow.open(id)
    while update.plan and update.plan.successor:
        update = uow.open(update.plan.successor)
    return update


def welcome(update: GameUpdate) -> str:
    assert update.seat is not None
    words = f"You play as {update.game.names[update.seat]} in game {update.row.id}"
    return f"{words}, which begins once all its seats are filled." if update.plan else f"{words}, and it has begun."
