"""The table: cards, pieces, minds, piles, effects and the stack.

A card belongs to its owner for ever. A piece is what stands on the board, and
obeys its controller. A mind is a hand with its mind points: each seat has one,
and so may a creature.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, field

from pbem.engine import Count, Seat, Setup, Shape
from pbem.games.warlords.model.board import Colour, Square, squares_in_play
from pbem.games.warlords.model.figures import (
    WARLORD,
    Amount,
    CardFigures,
    Copies,
    Data,
    Figure,
    Keyword,
    Life,
    Name,
    Pace,
    Word,
)
from pbem.games.warlords.model.options import Options
from pbem.games.warlords.model.orders import Ask, Cue, Policy, Prefer, Purpose, Standing

# "Archer 2" or "Red Warlord". A number is never used again, so neither is an id.
PieceId: TypeAlias = Annotated[str, Meta(pattern="^[A-Za-z][A-Za-z0-9' -]{0,49}$")]
Phase: TypeAlias = Literal["set-up", "beginning", "mind point", "draw", "main", "discard", "end"]
Face: TypeAlias = Literal["+1", "+2", "+3", "+4", "Kill", "Control", "Warp", "Move Twice", "X2", "Discount"]
Gait: TypeAlias = Literal["walk", "warp", "knight", "slide"]
Duration: TypeAlias = Literal["permanent", "turn", "rounds", "bearer's next turn", "until controller's turn", "its own"]
# The first five are things a player does; the rest are moments that can be answered.
ActionKind: TypeAlias = Literal[
    "card", "copy", "ability", "attack", "move", "step", "roll", "dying", "turn starts", "turn ends", "acted"
]
# Moments at which no action is under way.
BETWEEN_ACTIONS = ("turn starts", "turn ends", "acted")


class Card(Shape, frozen=True, omit_defaults=True):
    """`printed` is its own name while it passes for another. `casts` counts its castings in turn `cast_on`."""

    name: Name
    owner: Seat
    printed: Name | None = None
    cast_on: Count = 0
    casts: Count = 0


class Zone(Shape, frozen=True):
    """`index` is a mind for a hand, a pile for a deck, and a seat for a discard pile. `seat` is whose it is now."""

    kind: Literal["hand", "deck", "discard"]
    index: Count
    seat: Seat | None


class Form(Shape, frozen=True, omit_defaults=True):
    """What can be copied of a creature."""

    name: Name
    strength: Figure
    speed: Figure
    keywords: tuple[Keyword, ...] = ()


class Part(Shape, frozen=True, omit_defaults=True):
    """What one card contributes to a piece. Most pieces have one part."""

    name: Name
    strength: Figure
    speed: Figure
    keywords: tuple[Keyword, ...] = ()
    counters: Amount = 0
    # What X was as it came, if that decided its figures.
    x: Amount = 0
    # Creatures it has shared the board with, if its card cares.
    met: tuple[Form, ...] = ()
    # Whether it is another card's form, which the piece has put on.
    borrowed: bool = False

    @property
    def form(self) -> Form:
        return Form(self.name, self.strength, self.speed, self.keywords)


class Piece(Shape, frozen=True):
    """`owner` summoned it. A hidden piece's `square` means nothing: only its controller knows its lair."""

    id: PieceId
    name: Name
    parts: tuple[Part, ...]
    cards: tuple[Card, ...]
    owner: Seat
    controller: Seat
    square: Square
    life: Life
    entry_life: Life
    # The turn it entered play, and its place among all that has.
    arrived: Count = 0
    age: Count = 0
    mind: Count | None = None
    hidden: bool = False
    # This turn's speed roll, and how much of its allowances is spent.
    speed: Amount = 0
    warp: bool = False
    moved: Amount = 0
    jumps: Amount = 0
    attacks: Amount = 0
    # The piece whose attack last changed its life.
    struck_by: PieceId | None = None

    @property
    def is_warlord(self) -> bool:
        return self.name == WARLORD

    @property
    def seen_on(self) -> Square | None:
        return None if self.hidden else self.square


class Mark(Shape, frozen=True, omit_defaults=True):
    """One target: a piece, a square, an action on the stack, an effect, a deck, or a card with the zone it is in."""

    piece: PieceId | None = None
    square: Square | None = None
    action: Count | None = None
    effect: Count | None = None
    deck: Count | None = None
    card: Name | None = None
    zone: Zone | None = None


class Swap(Shape, frozen=True):
    """A word of a spell's text, and what it now reads."""

    printed: Word
    now: Word


class Rolled(Shape, frozen=True):
    """A roll. `dice_total` is what its dice showed, and `total` counts in `bonus` and the ability die's `face`."""

    purpose: Purpose = "chance"
    dice: Figure = "0"
    dice_total: Amount = 0
    bonus: Amount = 0
    face: Face | None = None
    total: Amount = 0


class Action(Shape, frozen=True, omit_defaults=True):
    """Something on the stack: declared and paid for, but not yet done.

    `piece` or `effect` is its source. `seat` is who acts or, for a death, who controls the victim.
    """

    kind: ActionKind
    seat: Seat
    id: Count = 0
    name: Name | None = None
    ability: Word | None = None
    cards: tuple[Card, ...] = ()
    # A second creature summoned into the same piece.
    partner: Name | None = None
    mind: Count = 0
    piece: PieceId | None = None
    effect: Count | None = None
    marks: tuple[Mark, ...] = ()
    x: Amount = 0
    # What it came to on top of its fixed cost, which new targets do not change.
    extra: Amount = 0
    words: tuple[Word, ...] = ()
    swaps: tuple[Swap, ...] = ()
    gait: Gait = "walk"
    roll: Rolled | None = None
    # Whether the others have had their chance to answer it.
    offered: bool = False
    # A slow spell played out of time fails unless the card that carried it resolves.
    carried: bool = False
    # A spell that will keep this one's card in play once it has resolved.
    keeper: "Effect | None" = None
    # For a moment, the action that it interrupts, if that may be taken back.
    part_of: Count = 0

    @property
    def target(self) -> PieceId:
        """The first target, for an action aimed at a piece."""
        assert self.marks[0].piece
        return self.marks[0].piece

    @property
    def targets(self) -> list[PieceId]:
        return [mark.piece for mark in self.marks if mark.piece]

    @property
    def squares(self) -> tuple[Square, ...]:
        return tuple(mark.square for mark in self.marks if mark.square)


class Effect(Shape, frozen=True, omit_defaults=True):
    """Something lasting: a spell in play with its card, or what an ability left behind. `marks` are its targets."""

    name: Name
    controller: Seat
    duration: Duration
    id: Count = 0
    began: Count = 0
    cards: tuple[Card, ...] = ()
    bearer: PieceId | None = None
    marks: tuple[Mark, ...] = ()
    x: Amount = 0
    counters: Amount = 0
    words: tuple[Word, ...] = ()
    swaps: tuple[Swap, ...] = ()
    # Whether it puts its bearer under its controller.
    controls: bool = False


class Mind(Struct):
    """`seat` is who plays its cards, and None once its piece has gone."""

    seat: Seat | None
    points: int = 0
    hand: list[Card] = []


class Glimpse(Shape, frozen=True):
    zone: Zone
    cards: tuple[Name, ...]
    turn: Count


class Lair(Shape, frozen=True):
    """A secret square: that of a hidden piece or, until it arrives, of the action that summons it."""

    square: Square
    piece: PieceId | None = None
    action: Count | None = None


class Choices(Shape, frozen=True):
    """What a player has decided or learnt in private."""

    deck: Name | None = None
    cards: tuple[Copies, ...] = ()
    blockades: tuple[Square, ...] = ()
    standing: tuple[Standing, ...] = ()
    preferences: tuple[Prefer, ...] = ()
    policy: Policy = "careful"
    ask: Ask = "default"
    ask_when: tuple[Cue, ...] = ()
    snoozing: bool = False
    # Whether the game is waiting for their answer, and how often it has this turn.
    asked: bool = False
    waits: Count = 0
    glimpses: tuple[Glimpse, ...] = ()
    lairs: tuple[Lair, ...] = ()


class Player(Struct):
    colour: Colour
    mind: int
    # The piles they may draw from.
    decks: tuple[int, ...]
    discard: list[Card] = []
    turns: int = 0
    # The turns on which their round, their latest turn and the one before it began.
    round_began: int = 0
    turn_began: int = 0
    previous_turn: int = 0
    out: bool = False
    choices: Choices = field(default_factory=Choices)


class Turn(Shape, frozen=True):
    number: Count = 0
    seat: Seat | None = None
    phase: Phase = "set-up"
    opens_round: bool = True
    discount: Amount = 0
    # How many cards and abilities the other seats have played in it.
    responses: Count = 0
    # The piece that last arrived, walked, attacked or was aimed at by its own player, which an order may call "it".
    it: PieceId | None = None
    # Whether a creature of its seat has moved or attacked, even one that has since gone.
    creature_acted: bool = False


class Schedule(Shape, frozen=True):
    """`extra` turns come first, the last of them soonest; then `second`; then the slot after `slot`."""

    slot: Seat = 0
    extra: tuple[Seat, ...] = ()
    second: Seat | None = None
    in_a_row: Count = 0
    # How many slots have opened since anybody took a turn.
    idle: Count = 0


class Use(Shape, frozen=True, omit_defaults=True):
    """How often something limited was done in the last turn that it was done at all.

    An `undoable` count goes back with a deed that is taken back. The others guard against loops, and never do.
    """

    key: str
    turn: Count
    times: Count
    undoable: bool = False


class Snapshot(Shape, frozen=True):
    """All that an action can change, but for the cards in the decks. The lists go by mind, then by seat."""

    pieces: tuple[Piece, ...]
    aside: tuple[Piece, ...]
    effects: tuple[Effect, ...]
    holders: tuple[Seat | None, ...]
    points: tuple[Amount, ...]
    hands: tuple[tuple[Card, ...], ...]
    discards: tuple[tuple[Card, ...], ...]
    decks: tuple[tuple[Count, ...], ...]
    schedule: Schedule
    creature_acted: bool = False
    uses: tuple[Use, ...] = ()


class Checkpoint(Shape, frozen=True):
    """How things stood before an action that may still be taken back. It answered the actions `under` it, if any.

    `serial` is the last id that had been given out.
    """

    table: Snapshot
    piles: tuple[tuple[Card, ...], ...] = ()
    under: tuple[Count, ...] = ()
    serial: Count = 0


class State(Struct):
    setup: Setup[Options, Data]
    players: list[Player]
    minds: list[Mind]
    # The top card comes first. In an imagined game every unseen card is a blank.
    decks: list[list[Card]]
    pieces: dict[str, Piece] = {}
    # Pieces that are off the board for a time, and that nothing affects.
    aside: dict[str, Piece] = {}
    effects: list[Effect] = []
    stack: list[Action] = []
    blockades: frozenset[Square] = frozenset()
    turn: Turn = field(default_factory=Turn)
    schedule: Schedule = field(default_factory=Schedule)
    # The roll made last, for the step that uses it.
    roll: Rolled = field(default_factory=Rolled)
    uses: dict[str, Use] = {}
    # One for this turn's latest slow action, and one for each fast action since.
    checkpoints: tuple[Checkpoint, ...] = ()
    # The actions that were last taken back, whose remaining steps do nothing.
    taken_back: tuple[int, ...] = ()
    # How many cards at the top of each pile some seat has seen there.
    known_on_top: dict[int, int] = {}
    # How many of each creature have entered play, and the last id given out. Both count public things only.
    summoned: dict[str, int] = {}
    serial: int = 0

    @property
    def data(self) -> Data:
        return self.setup.data

    @property
    def pace(self) -> Pace:
        return self.setup.options.pace or ("default" if len(self.players) == 2 else "express")

    @property
    def is_balanced(self) -> bool:
        return self.setup.options.rules == "balanced"

    @property
    def board(self) -> frozenset[Square]:
        return squares_in_play(len(self.players))

    @property
    def living(self) -> list[Seat]:
        return [seat for seat, player in enumerate(self.players) if not player.out]

    @property
    def visible(self) -> list[Piece]:
        return [piece for piece in self.pieces.values() if not piece.hidden]

    @property
    def creatures(self) -> list[Piece]:
        return [piece for piece in self.pieces.values() if not piece.is_warlord]

    @property
    def lords(self) -> list[Piece]:
        """The Warlords, and the creatures that count as Warlords too."""
        return [piece for piece in self.pieces.values() if piece.mind is not None]

    def figures(self, name: str | None) -> CardFigures:
        return self.data.by_name[name or ""]

    def is_spell(self, name: str | None) -> bool:
        return name in self.data.by_name and self.figures(name).type == "spell"

    def mind_of(self, seat: Seat) -> Mind:
        return self.minds[self.players[seat].mind]

    def minds_of(self, seat: Seat | None) -> list[int]:
        """The seat's own comes first."""
        held = [index for index, mind in enumerate(self.minds) if mind.seat == seat and seat is not None]
        return [
            index for index in held if all(piece.mind != index or piece.is_warlord for piece in self.aside.values())
        ]

    def mind_at(self, piece: PieceId) -> int:
        mind = self.pieces[piece].mind
        assert mind is not None
        return mind

    def warlord_of(self, seat: Seat) -> Piece:
        id = warlord_id(self.players[seat].colour)
        return self.pieces.get(id) or self.aside[id]

    def controlled_by(self, seat: Seat | None) -> list[Piece]:
        return [piece for piece in self.pieces.values() if piece.controller == seat]

    def clockwise_after(self, seat: Seat) -> list[Seat]:
        """The other living seats, starting with the next."""
        others = (other for other in self.living if other != seat)
        return sorted(others, key=lambda other: (other - seat) % len(self.players))

    def action(self, id: int | None) -> Action | None:
        return next((action for action in self.stack if action.id == id), None)

    @property
    def under_way(self) -> list[Action]:
        return [action for action in self.stack if action.kind not in BETWEEN_ACTIONS]

    def effect(self, id: int | None) -> Effect | None:
        return next((effect for effect in self.effects if effect.id == id), None)

    def used(self, key: str, since: int | None = None) -> int:
        """How often in this turn; or, with `since`, whether at all from that turn on."""
        use = self.uses.get(key)
        return use.times if use and use.turn >= (self.turn.number if since is None else since) else 0

    def lair(self, piece: Piece) -> Square | None:
        """Where a piece really is. An imagined game does not know that of an enemy's hidden one."""
        lairs = (lair.square for player in self.players for lair in player.choices.lairs if lair.piece == piece.id)
        return next(lairs, None) if piece.hidden else piece.square


def warlord_id(colour: Colour) -> PieceId:
    return f"{colour} {WARLORD}"
