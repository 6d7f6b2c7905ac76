"""What the referee offers to play in place of a text that it could not. A seat has one offer at most.

An offer is a row and not an event. It is made from the seat's desk alone, so it can tell nothing that the seat may not
know. One with nothing to play still shows that the player answered, which makes their silence no missed turn.
"""

from typing import Any

import msgspec
from msgspec import field

from pbem.engine.records import Seat, Shape
from pbem.service.people.tokens import new_code, new_id
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.rows import Awaited

# Longer than any turn, with its absences and pauses.
_KEPT = 400 * DAY


class Item(Shape, frozen=True):
    """An order as JSON, one of the service's words, or with neither a gap. A message has its audience and its words."""

    text: str
    order: Any = None
    is_command: bool = False
    message: tuple[str, str] | None = None


class Offer(Shape, frozen=True):
    id: str
    prompt: str | None
    channel: str = field(name="door")
    # How many votes there had been, so that a yes cannot be meant for a later one.
    votes: int
    items: tuple[Item, ...] = ()


def _rows(update: GameUpdate, seat: Seat) -> list[Awaited]:
    rows = update.service.directory.awaited_in(update.row.id)
    return [row for row in rows if (row.kind, row.seat) == ("orders", seat)]


def pending(update: GameUpdate, seat: Seat) -> Offer | None:
    return next((msgspec.json.decode(row.detail, type=Offer) for row in reversed(_rows(update, seat))), None)


def has_answered(update: GameUpdate, seat: Seat, prompt: str) -> bool:
    return (offer := pending(update, seat)) is not None and offer.prompt == prompt


def withdraw(update: GameUpdate, seat: Seat) -> None:
    update.uow.changes.answered += [row.code for row in _rows(update, seat)]


def keep(update: GameUpdate, seat: Seat, items: tuple[Item, ...] = ()) -> Offer:
    game, now = update.game, update.now.timestamp()
    prompt = game.prompt_for(seat)
    offer = Offer(new_id()[:4], prompt.id if prompt else None, update.uow.actor.channel, game.admin.voting.count, items)
    email, detail = (update.seats[seat].email or "").lower(), msgspec.json.encode(offer).decode()
    withdraw(update, seat)
    update.uow.changes.awaited.append(Awaited(new_code(), "orders", email, detail, now, now + _KEPT, game.id, seat))
    return offer
