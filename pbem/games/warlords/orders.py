"""What a Warlords player can order, and the conditions an `if` can test."""

from typing import Annotated, ClassVar, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Condition, Order, Shape
from pbem.games.warlords.board import Colour, Square
from pbem.games.warlords.figures import Amount, Copies, Name
from pbem.games.warlords.state import Ask, Piece

Comparison: TypeAlias = Literal["<", "<=", "=", ">=", ">"]


class Named(Shape, frozen=True, omit_defaults=True):
    """A piece, or a card being cast, as a player points it out: "enemy Archer", "Archer 2" or "f7".

    A name may be one word of the card's, or its initial as the board shows it. It may also be "it" or "everyone".
    """

    name: Name | None = None
    number: Annotated[int, Meta(ge=1, le=9999)] | None = None
    side: Literal["my", "enemy"] | Colour | None = None
    square: Square | None = None

    def __str__(self) -> str:
        words = " ".join(str(part) for part in (self.side, self.name, self.number) if part)
        return f"{words} at {self.square}" if self.name and self.square else self.square or words

    @classmethod
    def of(cls, piece: Piece) -> "Named":
        if piece.is_warlord:
            colour: Colour = piece.id.split()[0]  # type: ignore[assignment]
            return cls(piece.name, side=colour)
        return cls(piece.name, int(piece.id.split()[-1]))


IT = Named("it")
EVERYONE = Named("everyone")


class ChooseDeck(Order, frozen=True):
    """Play with a ready-made deck."""

    name: Name

    def __str__(self) -> str:
        return f"deck {self.name}"


class BuildDeck(Order, frozen=True):
    """Play with a deck of one's own."""

    cards: Annotated[tuple[Copies, ...], Meta(min_length=1, max_length=250)]

    def __str__(self) -> str:
        return "deck " + ", ".join(f"{copies.count} {copies.card}" for copies in self.cards)


class Blockade(Order, frozen=True):
    squares: Annotated[tuple[Square, ...], Meta(min_length=1, max_length=169)]

    def __str__(self) -> str:
        return "block " + " ".join(self.squares)


class Summon(Order, frozen=True):
    """With no square, the first free summoning square is used."""

    card: Name
    square: Square | None = None

    def __str__(self) -> str:
        return f"summon {self.card}" + (f" at {self.square}" if self.square else "")


class Cast(Order, frozen=True):
    card: Name
    target: Named | None = None
    x: Amount | None = None

    def __str__(self) -> str:
        target = f" on {self.target}" if self.target else ""
        return f"cast {self.card}{target}" + ("" if self.x is None else f" for {self.x}")


class Move(Order, frozen=True):
    """Go to a square by a shortest route. With `toward`, or a piece as the goal, get as near as possible."""

    piece: Named
    goal: Named
    toward: bool = False

    def __str__(self) -> str:
        return f"move {self.piece} {'toward' if self.toward else 'to'} {self.goal}"


class Attack(Order, frozen=True):
    """The attacker first walks into range if it has to. `exit` is where a Shadow Walker leaves an obstacle."""

    target: Named
    attacker: Named | None = None
    square: Square | None = None
    exit: Square | None = None

    def __str__(self) -> str:
        parts = (("attack", self.target), ("with", self.attacker), ("from", self.square), ("exit", self.exit))
        return " ".join(f"{word} {value}" for word, value in parts if value)


class Discard(Order, frozen=True):
    """Name a card to give up if the hand is over the limit at the end of the turn."""

    home_phase: ClassVar[str | None] = "discard"

    card: Name

    def __str__(self) -> str:
        return f"discard {self.card}"


class SetAsk(Order, frozen=True):
    """Say when the game should wait for an answer to an enemy's card."""

    anytime: ClassVar[bool] = True

    when: Ask

    def __str__(self) -> str:
        return f"ask {self.when}"


class IsAlive(Condition, frozen=True):
    piece: Named
    alive: bool = True

    def __str__(self) -> str:
        return f"{self.piece} is {'alive' if self.alive else 'dead'}"


class LifeIs(Condition, frozen=True):
    piece: Named
    comparison: Comparison
    amount: Amount

    def __str__(self) -> str:
        return f"{self.piece} life {self.comparison} {self.amount}"


class MindPointsAre(Condition, frozen=True):
    comparison: Comparison
    amount: Amount

    def __str__(self) -> str:
        return f"mp {self.comparison} {self.amount}"
