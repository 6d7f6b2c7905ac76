"""What the referee offers to play in place of a text that it could not. A seat has one offer at most.

An offer is a row and not an event. It is made from the seat's desk alone, so it can tell nothing that the seat may not
know. One with nothing to play still shows that the player answered, which makes their silence no missed turn.
"""

from typing import Any

import msgspec

from pbem.campaign.agenda import DAY
from pbem.campaign.sitting import Sitting
from pbem.campaign.tokens import new_code, new_id
from pbem.engine.records import Seat, Shape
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
    door: str
    # How many votes there had been, so that a yes cannot be meant for a later one.
    votes: int
    items: tuple[Item, ...] = ()


def _rows(sitting: Sitting, seat: Seat) -> list[Awaited]:
    rows = sitting.campaign.directory.awaited_in(sitting.row.id)
    return [row for row in rows if (row.kind, row.seat) == ("orders", seat)]


def pending(sitting: Sitting, seat: Seat) -> Offer | None:
    return next((msgspec.json.decode(row.detail, type=Offer) for row in reversed(_rows(sitting, seat))), None)


def has_answered(sitting: Sitting, seat: Seat, prompt: str) -> bool:
    return (offer := pending(sitting, seat)) is not None and offer.prompt == prompt


def withdraw(sitting: Sitting, seat: Seat) -> None:
    sitting.visit.commit.answered += [row.code for row in _rows(sitting, seat)]


def keep(sitting: Sitting, seat: Seat, items: tuple[Item, ...] = ()) -> Offer:
    game, now = sitting.game, sitting.now.timestamp()
    prompt = game.prompt_for(seat)
    offer = Offer(new_id()[:4], prompt.id if prompt else None, sitting.visit.actor.door, game.table.voting.count, items)
    email, detail = (sitting.seats[seat].email or "").lower(), msgspec.json.encode(offer).decode()
    withdraw(sitting, seat)
    sitting.visit.commit.awaited.append(Awaited(new_code(), "orders", email, detail, now, now + _KEPT, game.id, seat))
    return offer
