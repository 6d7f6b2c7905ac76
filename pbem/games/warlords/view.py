"""What a seat may know. Hands, decks and private choices are secret; all else is on the table."""

from pbem.engine import Count, Seat, Setup, Shape
from pbem.games.warlords.board import Colour, Square, in_board_order
from pbem.games.warlords.figures import Amount, Copies
from pbem.games.warlords.state import Card, Casting, Choices, Effect, Mind, Piece, Player, State, Turn

BLANK = "Unseen"


class PlayerView(Shape, frozen=True):
    seat: Seat
    name: str
    colour: Colour
    mind_points: Amount
    hand_size: Count
    deck_size: Count
    discard: tuple[Card, ...]
    turns: Count
    out: bool


class View(Shape, frozen=True):
    seat: Seat | None
    turn: Turn
    players: tuple[PlayerView, ...]
    hand: tuple[Card, ...]
    choices: Choices | None
    pieces: tuple[Piece, ...]
    effects: tuple[Effect, ...]
    stack: tuple[Casting, ...]
    blockades: tuple[Square, ...]
    summoned: tuple[Copies, ...]
    serial: Count


def view(state: State, seat: Seat | None) -> View:
    return View(
        seat=seat,
        turn=state.turn,
        players=tuple(_player(state, other) for other in state.setup.seats),
        hand=() if seat is None else tuple(state.mind_of(seat).hand),
        choices=None if seat is None else state.players[seat].choices,
        pieces=tuple(state.pieces.values()),
        effects=tuple(state.effects),
        stack=tuple(state.stack),
        blockades=tuple(in_board_order(state.blockades)),
        summoned=tuple(Copies(name, count) for name, count in state.summoned.items()),
        serial=state.serial,
    )


def _player(state: State, seat: Seat) -> PlayerView:
    player, mind = state.players[seat], state.mind_of(seat)
    return PlayerView(
        seat=seat,
        name=state.setup.names[seat],
        colour=player.colour,
        mind_points=mind.points,
        hand_size=len(mind.hand),
        deck_size=len(state.decks[player.deck]),
        discard=tuple(player.discard),
        turns=player.turns,
        out=player.out,
    )


def imagine(setup: Setup, view: View) -> State:
    players, minds, decks = [], [], []
    for seen in view.players:
        blank, own = Card(BLANK, seen.seat), seen.seat == view.seat
        choices = view.choices if own and view.choices else Choices()
        players.append(Player(seen.colour, seen.seat, seen.seat, list(seen.discard), seen.turns, seen.out, choices))
        minds.append(Mind(seen.seat, seen.mind_points, list(view.hand) if own else [blank] * seen.hand_size))
        decks.append([blank] * seen.deck_size)
    return State(
        setup,
        players,
        minds,
        decks,
        pieces={piece.id: piece for piece in view.pieces},
        effects=list(view.effects),
        stack=list(view.stack),
        blockades=frozenset(view.blockades),
        turn=view.turn,
        summoned={copies.card: copies.count for copies in view.summoned},
        serial=view.serial,
    )
