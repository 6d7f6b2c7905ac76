"""What a seat may know. Hands, decks, lairs and private choices are secret; all else is on the table."""

from pbem.engine import Count, Seat, Setup, Shape
from pbem.games.warlords.model.board import Colour, Square
from pbem.games.warlords.model.figures import BLANK, Amount, Copies
from pbem.games.warlords.model.state import (
    Action,
    Card,
    Checkpoint,
    Choices,
    Effect,
    Mind,
    Piece,
    Player,
    Schedule,
    Snapshot,
    State,
    Turn,
    Use,
)


class PlayerView(Shape, frozen=True):
    """`mind` and `decks` are places in the view's lists of those."""

    seat: Seat
    name: str
    colour: Colour
    mind: Count
    decks: tuple[Count, ...]
    discard: tuple[Card, ...]
    turns: Count
    round_began: Count
    turn_began: Count
    previous_turn: Count
    out: bool


class MindView(Shape, frozen=True):
    """`hand` is given only to the seat that holds it."""

    seat: Seat | None
    points: Amount
    hand_size: Count
    hand: tuple[Card, ...] | None


class DeckView(Shape, frozen=True):
    size: Count
    top: Card | None


class View(Shape, frozen=True):
    """`hand` is the seat's own. `can_take_back` says whether a card could undo an action, and `undoable` how many."""

    seat: Seat | None
    turn: Turn
    players: tuple[PlayerView, ...]
    minds: tuple[MindView, ...]
    decks: tuple[DeckView, ...]
    hand: tuple[Card, ...]
    choices: Choices | None
    pieces: tuple[Piece, ...]
    aside: tuple[Piece, ...]
    effects: tuple[Effect, ...]
    stack: tuple[Action, ...]
    blockades: tuple[Square, ...]
    schedule: Schedule
    uses: tuple[Use, ...]
    can_take_back: bool
    summoned: tuple[Copies, ...]
    serial: Count
    undoable: Count


def imagine(setup: Setup, view: View) -> State:
    blank, players = Card(BLANK, 0), []
    unseen = Checkpoint(Snapshot((), (), (), (), (), (), (), (), view.schedule), (), tuple(a.id for a in view.stack))
    for p in view.players:
        choices = view.choices if p.seat == view.seat and view.choices else Choices()
        turns = p.turns, p.round_began, p.turn_began, p.previous_turn
        players.append(Player(p.colour, p.mind, p.decks, list(p.discard), *turns, p.out, choices))
    return State(
        setup,
        players,
        minds=[Mind(m.seat, m.points, [blank] * m.hand_size if m.hand is None else list(m.hand)) for m in view.minds],
        decks=[[deck.top or blank, *[blank] * (deck.size - 1)] if deck.size else [] for deck in view.decks],
        pieces={piece.id: piece for piece in view.pieces},
        aside={piece.id: piece for piece in view.aside},
        effects=list(view.effects),
        stack=list(view.stack),
        blockades=frozenset(view.blockades),
        turn=view.turn,
        schedule=view.schedule,
        uses={use.key: use for use in view.uses},
        checkpoints=(unseen,) * view.undoable,
        summoned={copies.card: copies.count for copies in view.summoned},
        serial=view.serial,
    )
