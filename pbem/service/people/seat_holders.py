"""Give a seat to someone else, or end its holder's tokens."""

import secrets

from pbem.engine.records import Seat
from pbem.service.play.notices import notify
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.rows import SeatRow


def hand_over(update: GameUpdate, seat: Seat, email: str | None, *, new_key: bool = True) -> None:
    """The next letter tells of all since the seat last answered. A new key ends the last holder's tokens."""
    told = max(0, update.game.admin.last_answers.get(seat, 1) - 1)
    last, row = update.seats[seat], SeatRow.new(update.row.id, seat, email, told)
    update.seats[seat] = row if new_key else row._replace(key=last.key, era=last.era, mail_key=last.mail_key)
    update.uow.changes.seats.append(update.seats[seat])
    update.uow.changes.released.append((update.row.id, seat))
    offers = (row for row in update.service.directory.awaited_in(update.row.id) if row.kind == "orders")
    update.uow.changes.answered += [row.code for row in offers if row.seat == seat]
    update.held = [held for held in update.held if held.seat != seat]
    update.touched = True
    notify(update, seat)


def void_tokens(update: GameUpdate, seat: Seat, *, letters: bool = False, api: bool = False) -> None:
    """Its holder stays, with their offers and held orders."""
    row = update.seats[seat]
    row = row._replace(mail_key=secrets.token_bytes(32)) if letters else row
    update.seats[seat] = row._replace(key=secrets.token_bytes(32)) if api else row
    update.uow.changes.rekeyed.append(update.seats[seat])
    update.touched = True
