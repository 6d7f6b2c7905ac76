"""What can happen in Warlords. A fact is public unless its docstring says who learns it."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Count, Fact, Seat
from pbem.games.warlords.model.board import Square
from pbem.games.warlords.model.figures import Amount, Copies, Life, Name
from pbem.games.warlords.model.orders import Ask, Cue, Policy, Prefer, Standing
from pbem.games.warlords.model.state import (
    Action,
    Card,
    Effect,
    Glimpse,
    Lair,
    Part,
    Phase,
    Piece,
    PieceId,
    Rolled,
    Schedule,
    Snapshot,
    Use,
    Zone,
)

Change: TypeAlias = Annotated[int, Meta(ge=-20_000, le=20_000)]
Jump: TypeAlias = Literal["warped", "jumped", "was displaced", "was teleported"]


class DeckChosen(Fact, frozen=True):
    """Only the seat learns it. A deck of their own making has no name."""

    seat: Seat
    name: Name | None
    cards: tuple[Copies, ...]


class BlockadesPlanned(Fact, frozen=True):
    """Only the seat learns it, until everyone's are placed together."""

    seat: Seat
    squares: tuple[Square, ...]


class BlockadesPlaced(Fact, frozen=True):
    seat: Seat
    squares: tuple[Square, ...]


class ZoneFilled(Fact, frozen=True):
    """A pile or hand now holds these, top card first. Only a hand's holder learns it, and of a deck nobody."""

    zone: Zone
    cards: tuple[Card, ...]


class DeckShuffled(Fact, frozen=True):
    deck: Count
    size: Count


class DeckRedrawn(Fact, frozen=True):
    """Nobody learns it. After a rewind or a fork, the cards that no seat had seen lie in a new order."""

    deck: Count
    cards: tuple[Card, ...]


class DecksAssigned(Fact, frozen=True):
    """The piles that a seat may now draw from."""

    seat: Seat
    decks: tuple[Count, ...]


class CardsPassed(Fact, frozen=True):
    """That cards changed zones. Which ones is told by CardsMoved."""

    source: Zone
    target: Zone
    count: Count


class CardsMoved(Fact, frozen=True):
    """Public if either zone is; otherwise only the holders of the hands involved learn it."""

    source: Zone
    target: Zone
    cards: tuple[Card, ...]


class CardPlaced(Fact, frozen=True):
    """A card came from play or from the stack into a zone: on top, for a deck."""

    zone: Zone
    card: Card


class CardTaken(Fact, frozen=True):
    """A card left a zone for play, or on its way to a discard pile."""

    zone: Zone
    card: Card
    shed: bool = False


class CardsGlimpsed(Fact, frozen=True):
    """Only the seat that looked learns it."""

    seat: Seat
    glimpse: Glimpse


class DiceRolled(Fact, frozen=True):
    """With no `faces`, a card dictated the result."""

    seat: Seat
    roll: Rolled
    faces: tuple[Count, ...]
    piece: PieceId | None = None


class RollRestored(Fact, frozen=True):
    """Nobody learns it. The answers to a roll are over, and this is the one that counts."""

    roll: Rolled


class CoinFlipped(Fact, frozen=True):
    seat: Seat
    side: Literal["Heads", "Tails"]


class Scheduled(Fact, frozen=True):
    schedule: Schedule


class RoundBegan(Fact, frozen=True):
    seat: Seat


class TurnBegan(Fact, frozen=True):
    """Every allowance of the turn before lapses."""

    number: Count
    seat: Seat
    opens_round: bool = True


class TurnSkipped(Fact, frozen=True):
    seat: Seat
    cause: Name


class PhaseBegan(Fact, frozen=True):
    phase: Phase


class MindPointsChanged(Fact, frozen=True):
    """`paid` marks the price of a card or ability. `cause` is a card that did it without just being played."""

    mind: Count
    seat: Seat
    change: Change
    points: Amount
    paid: bool = False
    cause: Name | None = None


class MindAwoke(Fact, frozen=True):
    """A creature has a hand and mind points of its own."""

    mind: Count
    seat: Seat


class MindMoved(Fact, frozen=True):
    """A piece in play now has this mind, or none. Any that it had is gone."""

    piece: PieceId
    mind: Count | None


class DiscountGained(Fact, frozen=True):
    amount: Amount


class ActionDeclared(Fact, frozen=True):
    """It is on the stack. `targets` names what it is aimed at, and `response` marks an answer to another's turn."""

    action: Action
    price: Amount = 0
    targets: tuple[str, ...] = ()
    response: bool = False


class MomentOpened(Fact, frozen=True):
    """Nobody learns it: a step, roll or the like is on the stack only because someone is watching for it."""

    action: Action


class MomentClosed(Fact, frozen=True):
    """Nobody learns it."""

    action: Count


class ActionChanged(Fact, frozen=True):
    """`targets` names its targets, if those are what changed."""

    action: Action
    targets: tuple[str, ...] = ()


class ActionEnded(Fact, frozen=True):
    action: Count
    seat: Seat
    what: str
    how: Literal["resolved", "countered", "failed"]


class SeatAsked(Fact, frozen=True):
    """Only the seat learns that the game waits for its answer."""

    seat: Seat


class WindowClosed(Fact, frozen=True):
    """Nobody learns it. The chance to answer an action has passed."""

    action: Count


class Used(Fact, frozen=True):
    use: Use


class AskSet(Fact, frozen=True):
    """Only the seat learns when it wants to be asked."""

    seat: Seat
    when: Ask
    cues: tuple[Cue, ...]
    snoozing: bool


class StandingOrdersSet(Fact, frozen=True):
    """Only the seat learns it. `fired` is the one that has just acted."""

    seat: Seat
    standing: tuple[Standing, ...]
    fired: Standing | None = None


class PreferencesSet(Fact, frozen=True):
    """Only the seat learns it."""

    seat: Seat
    policy: Policy
    preferences: tuple[Prefer, ...]


class LairsSet(Fact, frozen=True):
    """Only the seat learns where its hidden pieces are."""

    seat: Seat
    lairs: tuple[Lair, ...]


class PieceEntered(Fact, frozen=True):
    piece: Piece


class PieceReformed(Fact, frozen=True):
    """Its figures, abilities or counters changed."""

    piece: PieceId
    seat: Seat
    parts: tuple[Part, ...]


class SpeedSet(Fact, frozen=True):
    piece: PieceId
    speed: Amount
    warp: bool = False


class AllowanceSpent(Fact, frozen=True):
    """How many jumps and attacks the piece has now made this turn."""

    piece: PieceId
    jumps: Amount
    attacks: Amount


class PieceStepped(Fact, frozen=True):
    """`moved` is all the movement it has now spent this turn."""

    piece: PieceId
    seat: Seat
    origin: Square
    square: Square
    moved: Amount


class PieceJumped(Fact, frozen=True):
    """Here and in the facts below, a square is missing if the piece was in hiding."""

    piece: PieceId
    seat: Seat
    square: Square
    how: Jump
    origin: Square | None = None


class PieceRevealed(Fact, frozen=True):
    piece: PieceId
    seat: Seat
    square: Square


class PieceSetAside(Fact, frozen=True):
    piece: PieceId
    seat: Seat


class PieceReturned(Fact, frozen=True):
    piece: PieceId
    seat: Seat
    square: Square


class AttackMade(Fact, frozen=True):
    piece: PieceId
    seat: Seat
    target: PieceId
    against: Seat
    counter: bool = False
    origin: Square | None = None
    square: Square | None = None


class DamagePrevented(Fact, frozen=True):
    piece: PieceId
    seat: Seat
    cause: Name


class LifeChanged(Fact, frozen=True):
    """`by` is the piece that struck, and `cause` the card that did it some other way."""

    piece: PieceId
    seat: Seat
    change: Change
    life: Life
    by: PieceId | None = None
    cause: Name | None = None


class ControlChanged(Fact, frozen=True):
    """Any mind it has goes with it."""

    piece: PieceId
    former: Seat
    controller: Seat


class PieceLeft(Fact, frozen=True):
    """Any mind it had is gone."""

    piece: PieceId
    seat: Seat
    how: Literal["died", "removed"]
    square: Square | None = None


class EffectBegan(Fact, frozen=True):
    effect: Effect


class EffectChanged(Fact, frozen=True):
    effect: Effect


class EffectEnded(Fact, frozen=True):
    """`name` is given for a card that leaves play."""

    effect: Count
    name: Name | None = None


class Checkpointed(Fact, frozen=True):
    """The table as it stands may be brought back. Unless the action to come is `fast`, no earlier one may."""

    fast: bool = False


class TableRestored(Fact, frozen=True):
    """Nobody learns it, since it holds the hands. `kept` counts the earlier checkpoints that still stand.

    `actions` are the ids that were given out since the table stood so.
    """

    snapshot: Snapshot
    kept: Count = 0
    actions: tuple[Count, ...] = ()


class ActionTakenBack(Fact, frozen=True):
    seat: Seat


class Corrected(Fact, frozen=True):
    """A ruling changed the table, so no card can take back what came before it."""


class TriggersDropped(Fact, frozen=True):
    """One move set off so much that the rest of its triggers and standing orders were dropped."""


class PlayerEliminated(Fact, frozen=True):
    """Their hand, discard pile and mind points leave the game."""

    seat: Seat
    resigned: bool = False
