"""What can happen in Warlords. A fact is public unless its docstring says who learns it."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Count, Fact, Seat
from pbem.games.warlords.board import Square
from pbem.games.warlords.figures import Amount, Copies, Figure, Life, Name
from pbem.games.warlords.state import Ask, Card, Casting, Effect, Face, Phase, Piece, PieceId

Change: TypeAlias = Annotated[int, Meta(ge=-20_000, le=20_000)]
Purpose: TypeAlias = Literal["first turn", "mind points", "life", "strength", "speed"]


class DeckChosen(Fact, frozen=True):
    """Only the seat learns it. A deck of their own making has no name."""

    seat: Seat
    name: Name | None
    cards: tuple[Copies, ...]


class DeckStacked(Fact, frozen=True):
    """Nobody learns it. The top card comes first."""

    deck: Count
    cards: tuple[Card, ...]


class DeckShuffled(Fact, frozen=True):
    seat: Seat
    size: Count


class BlockadesPlanned(Fact, frozen=True):
    """Only the seat learns it, until everyone's are placed together."""

    seat: Seat
    squares: tuple[Square, ...]


class BlockadesPlaced(Fact, frozen=True):
    seat: Seat
    squares: tuple[Square, ...]


class DiceRolled(Fact, frozen=True):
    """`face` is what a Warlord's ability die showed, and `total` counts it in."""

    seat: Seat
    purpose: Purpose
    dice: Figure
    faces: tuple[Count, ...]
    total: Amount
    face: Face | None = None
    piece: PieceId | None = None


class TurnBegan(Fact, frozen=True):
    """Every allowance of the turn before lapses."""

    number: Count
    seat: Seat


class PhaseBegan(Fact, frozen=True):
    phase: Phase


class MindPointsChanged(Fact, frozen=True):
    mind: Count
    seat: Seat
    change: Change
    points: Amount


class DiscountGained(Fact, frozen=True):
    amount: Amount


class CardsDrawn(Fact, frozen=True):
    """The top cards of a deck went to a hand."""

    deck: Count
    mind: Count
    seat: Seat
    count: Count


class CardsSeen(Fact, frozen=True):
    """Only the seat learns which cards it drew."""

    seat: Seat
    cards: tuple[Card, ...]


class CardShed(Fact, frozen=True):
    """A card left a hand that was over the limit."""

    mind: Count
    seat: Seat
    card: Card


class CardDiscarded(Fact, frozen=True):
    """A card came to rest on this seat's discard pile."""

    seat: Seat
    card: Card


class CardCast(Fact, frozen=True):
    """A card left a hand for the stack. `against` is the seat whose piece or card it targets."""

    mind: Count
    casting: Casting
    price: Amount
    against: Seat | None = None
    answers: Name | None = None


class SeatAsked(Fact, frozen=True):
    """Only the seat learns that the game waits for its answer."""

    seat: Seat


class WindowClosed(Fact, frozen=True):
    """The chance to answer a card has passed."""

    casting: Count


class CastingEnded(Fact, frozen=True):
    casting: Count
    name: Name
    seat: Seat
    how: Literal["resolved", "countered", "failed"]


class AskSet(Fact, frozen=True):
    """Only the seat learns when it wants to be asked."""

    seat: Seat
    when: Ask


class PieceEntered(Fact, frozen=True):
    piece: Piece


class SpeedSet(Fact, frozen=True):
    piece: PieceId
    speed: Amount
    warp: bool = False


class PieceStepped(Fact, frozen=True):
    """`moved` is all the movement it has now spent this turn."""

    piece: PieceId
    seat: Seat
    origin: Square
    square: Square
    moved: Amount


class PieceJumped(Fact, frozen=True):
    piece: PieceId
    seat: Seat
    square: Square
    how: Literal["warp", "displaced"]


class AttackMade(Fact, frozen=True):
    """`attacks` is how many it has now made this turn; a Counter Attack adds none."""

    piece: PieceId
    seat: Seat
    target: PieceId
    against: Seat
    attacks: Amount
    counter: bool = False


class DamagePrevented(Fact, frozen=True):
    piece: PieceId
    seat: Seat


class LifeChanged(Fact, frozen=True):
    piece: PieceId
    seat: Seat
    change: Change
    life: Life


class ControlChanged(Fact, frozen=True):
    piece: PieceId
    former: Seat
    controller: Seat


class PieceLeft(Fact, frozen=True):
    piece: PieceId
    seat: Seat
    how: Literal["died", "removed"]


class EffectBegan(Fact, frozen=True):
    effect: Effect


class EffectEnded(Fact, frozen=True):
    effect: Count


class PlayerEliminated(Fact, frozen=True):
    """Their hand, deck, discard pile and mind points leave the game."""

    seat: Seat
    resigned: bool = False
