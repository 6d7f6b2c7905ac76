"""What a ruling can put right, and how that is typed."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from pbem.engine import Correction, UnreadableOrder, Verb
from pbem.games.warlords.board import CASTLES, Colour, Square
from pbem.games.warlords.figures import Amount, Name
from pbem.games.warlords.orders import Named
from pbem.games.warlords.words import SQUARE, Words, match, square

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


def verbs(words: Words) -> list[Verb[Correction]]:
    def side(text: str) -> Colour:
        return _colour(words.named(text))

    def named(text: str) -> Named:
        found = words.named(text)
        return found if found.side not in ("my", "enemy") else Named(side=_colour(found))

    def life(text: str) -> Correction | None:
        found = match(r"(?:the )?life of (.+) to ([1-9]\d{0,3})", text)
        found = found or match(r"(.+?)(?:'s)? life to ([1-9]\d{0,3})", text)
        return SetLife(named(found[1]), int(found[2])) if found else None

    def points(text: str) -> Correction | None:
        found = match(r"(?:the )?mind points of (.+) to (\d{1,4})", text)
        found = found or match(r"(.+?) mind points to (\d{1,4})", text)
        return SetMindPoints(side(found[1]), int(found[2])) if found else None

    def move(text: str) -> Correction | None:
        found = match(rf"(.+) to ({SQUARE})", text)
        return ShiftPiece(named(found[1]), square(found[2])) if found else None

    def restore(text: str) -> Correction | None:
        if not (found := match(rf"(.+) (?:at|on|to) ({SQUARE})(?: with ([1-9]\d{{0,3}}) life)?", text)):
            return None
        card = words.named(found[1])
        return RestoreCreature(
            _colour(card), words.cards.find(card.name or ""), square(found[2]), (found[3] and int(found[3])) or None
        )

    def give(text: str) -> Correction | None:
        found = match("(.+) to (.+)", text)
        return GiveCard(side(found[2]), words.cards.find(found[1])) if found else None

    def take(text: str) -> Correction | None:
        found = match("(.+) from (.+)", text)
        return TakeCard(side(found[2]), words.cards.find(found[1])) if found else None

    def remove(text: str) -> Correction | None:
        return RemoveFromPlay(named(text)) if text else None

    return [
        Verb(("set",), "set life of PIECE to NUMBER", "A creature's or a Warlord's life.", life),
        Verb(("set",), "set mind points of PLAYER to NUMBER", "A player's mind points.", points),
        Verb(("move",), "move PIECE to SQUARE", "Put a piece on a free square.", move),
        Verb(("remove",), "remove PIECE|SPELL", "Discard a creature or a spell in play.", remove),
        Verb(("restore",), "restore PLAYER's CARD at SQUARE [with NUMBER life]", "Undo a death.", restore),
        Verb(("give",), "give CARD to PLAYER", "From their discard pile, or else their deck.", give),
        Verb(("take",), "take CARD from PLAYER", "From their hand to their discard pile.", take),
    ]


def _colour(named: Named) -> Colour:
    for colour in CASTLES:
        if named.side == colour:
            return colour
    raise UnreadableOrder("ruling.whose", "Everyone reads a ruling, so say whose it is by their name or colour.")
