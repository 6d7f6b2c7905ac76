"""Build up what a seat, or the public, may know."""

from pbem.engine import Seat
from pbem.games.warlords.model.board import in_board_order
from pbem.games.warlords.model.figures import Copies
from pbem.games.warlords.model.state import (
    State,
)
from pbem.games.warlords.model.view import DeckView, MindView, PlayerView, View
from pbem.games.warlords.rules import checkpoints
from pbem.games.warlords.rules.zones import tops_face_up


def view(state: State, seat: Seat | None) -> View:
    face_up, undoable = tops_face_up(state), checkpoints.within_reach(state)
    return View(
        seat=seat,
        turn=state.turn,
        players=tuple(_player(state, other) for other in state.setup.seats),
        minds=tuple(
            MindView(mind.seat, mind.points, len(mind.hand), tuple(mind.hand) if mind.seat == seat else None)
            for mind in state.minds
        ),
        decks=tuple(DeckView(len(deck), deck[0] if deck and face_up else None) for deck in state.decks),
        hand=() if seat is None else tuple(state.mind_of(seat).hand),
        choices=None if seat is None else state.players[seat].choices,
        pieces=tuple(state.pieces.values()),
        aside=tuple(state.aside.values()),
        effects=tuple(state.effects),
        stack=tuple(state.stack),
        blockades=tuple(in_board_order(state.blockades)),
        schedule=state.schedule,
        uses=tuple(state.uses.values()),
        can_take_back=bool(undoable),
        summoned=tuple(Copies(name, count) for name, count in state.summoned.items()),
        serial=state.serial,
        undoable=undoable,
    )


def _player(state: State, seat: Seat) -> PlayerView:
    p = state.players[seat]
    turns = p.turns, p.round_began, p.turn_began, p.previous_turn
    return PlayerView(seat, state.setup.names[seat], p.colour, p.mind, p.decks, tuple(p.discard), *turns, p.out)
