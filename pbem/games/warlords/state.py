"""The table: cards, pieces, minds and piles.

A card belongs to its owner for ever. A piece is what stands on the board, and
obeys its controller. A mind is a hand with its mind points; a seat has one.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, field

from pbem.engine import Count, Seat, Setup, Shape
from pbem.games.warlords.board import Colour, Square, squares_in_play
from pbem.games.warlords.figures import WARLORD, Amount, CardFigures, Copies, Data, Life, Name, Options

# "Archer 2" or "Red Warlord". A number is never used again, so neither is an id.
PieceId: TypeAlias = Annotated[str, Meta(pattern="^[A-Za-z][A-Za-z0-9' -]{0,49}$")]
Phase: TypeAlias = Literal["set-up", "beginning", "mind point", "draw", "main", "discard", "end"]
Ask: TypeAlias = Literal["default", "always", "never"]
Face: TypeAlias = Literal["+1", "+2", "+3", "+4", "Kill", "Control", "Warp", "Move Twice", "X2", "Discount"]


class Card(Shape, frozen=True):
    name: Name
    owner: Seat


class Piece(Shape, frozen=True):
    id: PieceId
    name: Name
    cards: tuple[Card, ...]
    owner: Seat
    controller: Seat
    square: Square
    life: Life
    # The turn it entered play.
    arrived: Count = 0
    # This turn's allowances, and how much of them is spent.
    speed: Amount = 0
    moved: Amount = 0
    warp: bool = False
    attacks: Amount = 0

    @property
    def is_warlord(self) -> bool:
        return self.name == WARLORD

    @property
    def moves_left(self) -> int:
        return max(0, self.speed - self.moved)


class Casting(Shape, frozen=True):
    """A card that has been paid for and has not yet taken effect."""

    id: Count
    card: Card
    seat: Seat
    piece: PieceId | None = None
    casting: Count | None = None
    square: Square | None = None
    x: Amount = 0
    # Whether the others have had their chance to answer it.
    offered: bool = False

    @property
    def target(self) -> PieceId:
        """The piece that a spell for pieces is aimed at."""
        assert self.piece
        return self.piece


class Effect(Shape, frozen=True):
    """Something lasting on a piece: a permanent spell with its card, or a mark that a creature left."""

    id: Count
    name: Name
    controller: Seat
    bearer: PieceId
    card: Card | None
    began: Count
    duration: Literal["permanent", "bearer's next turn"]


class Rolled(Shape, frozen=True):
    """The roll made last, for the step that uses it."""

    total: Amount = 0
    face: Face | None = None


class Mind(Struct):
    seat: Seat
    points: int = 0
    hand: list[Card] = []


class Choices(Shape, frozen=True):
    """What a player has decided in private."""

    deck: Name | None = None
    cards: tuple[Copies, ...] = ()
    blockades: tuple[Square, ...] = ()
    ask: Ask = "default"
    # Whether the game is waiting for their answer to a card, and how often it has this turn.
    asked: bool = False
    waits: Count = 0


class Player(Struct):
    colour: Colour
    mind: int
    deck: int
    discard: list[Card] = []
    turns: int = 0
    out: bool = False
    choices: Choices = field(default_factory=Choices)


class Turn(Shape, frozen=True):
    number: Count = 0
    seat: Seat | None = None
    phase: Phase = "set-up"
    discount: Amount = 0
    # Who cast each card so far this turn.
    casters: tuple[Seat, ...] = ()
    # The piece that last arrived, walked or attacked, which an order may call "it".
    it: PieceId | None = None


class State(Struct):
    setup: Setup[Options, Data]
    players: list[Player]
    minds: list[Mind]
    # The top card comes first. In an imagined game every unseen card is a blank.
    decks: list[list[Card]]
    pieces: dict[str, Piece] = {}
    effects: list[Effect] = []
    stack: list[Casting] = []
    blockades: frozenset[Square] = frozenset()
    turn: Turn = field(default_factory=Turn)
    roll: Rolled = field(default_factory=Rolled)
    # How many of each creature have entered play, and the last id of a casting or effect. Both are public.
    summoned: dict[str, int] = {}
    serial: int = 0

    @property
    def data(self) -> Data:
        return self.setup.data

    @property
    def board(self) -> frozenset[Square]:
        return squares_in_play(len(self.players))

    @property
    def living(self) -> list[Seat]:
        return [seat for seat, player in enumerate(self.players) if not player.out]

    def figures(self, name: str) -> CardFigures:
        return self.data.by_name[name]

    def mind_of(self, seat: Seat) -> Mind:
        return self.minds[self.players[seat].mind]

    def warlord_of(self, seat: Seat) -> Piece:
        return self.pieces[warlord_id(self.players[seat].colour)]

    def controlled_by(self, seat: Seat | None) -> list[Piece]:
        return [piece for piece in self.pieces.values() if piece.controller == seat]

    def clockwise_after(self, seat: Seat) -> list[Seat]:
        """The other living seats, starting with the next."""
        others = (other for other in self.living if other != seat)
        return sorted(others, key=lambda other: (other - seat) % len(self.players))

    def casting(self, id: int | None) -> Casting | None:
        return next((casting for casting in self.stack if casting.id == id), None)


def warlord_id(colour: Colour) -> PieceId:
    return f"{colour} {WARLORD}"
