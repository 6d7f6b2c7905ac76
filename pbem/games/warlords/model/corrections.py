"""What a ruling can put right."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from pbem.engine import Correction
from pbem.games.warlords.model.board import Colour, Square
from pbem.games.warlords.model.figures import Amount, Name
from pbem.games.warlords.model.orders import Named

Alive: TypeAlias = Annotated[int, Meta(ge=1, le=9999)]


class SetLife(Correction, frozen=True):
    piece: Named
    life: Alive

    def __str__(self) -> str:
        return f"set life of {self.piece} to {self.life}"


class SetMindPoints(Correction, frozen=True):
    side: Colour
    points: Amount

    def __str__(self) -> str:
        return f"set mind points of {self.side} to {self.points}"


class ShiftPiece(Correction, frozen=True):
    piece: Named
    square: Square

    def __str__(self) -> str:
        return f"move {self.piece} to {self.square}"


class RemoveFromPlay(Correction, frozen=True):
    """A creature or a spell in play goes to the discard pile. It does not die."""

    what: Named

    def __str__(self) -> str:
        return f"remove {self.what}"


class RestoreCreature(Correction, frozen=True):
    """From the side's discard pile. With no `life` it has the card's average."""

    side: Colour
    card: Name
    square: Square
    life: Alive | None = None

    def __str__(self) -> str:
        return f"restore {self.side} {self.card} at {self.square}" + (f" with {self.life} life" if self.life else "")


class GiveCard(Correction, frozen=True):
    """Into the hand, from the side's discard pile or else its deck."""

    side: Colour
    card: Name

    def __str__(self) -> str:
        return f"give {self.card} to {self.side}"


class TakeCard(Correction, frozen=True):
    """From the hand to the discard pile."""

    side: Colour
    card: Name

    def __str__(self) -> str:
        return f"take {self.card} from {self.side}"
