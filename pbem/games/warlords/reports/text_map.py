"""The board in text, 41 characters wide so that it fits a phone."""

from pbem.engine import Block, Paragraph
from pbem.engine.render import text_map
from pbem.games.warlords.model.board import CENTRE, GRID, Square, quadrant_of, summoning_squares
from pbem.games.warlords.model.state import Piece, State
from pbem.games.warlords.rules.routes import passable

_KEY = {
    "@": "a Warlord",
    "##": "a blockade",
    "!": "a spell",
    "+": "a summoning square",
    ":": "neutral ground",
    "*": "the centre",
}


def token(state: State, piece: Piece) -> str:
    initial = "@" if piece.is_warlord else piece.name.removeprefix("The ")[0].lower()
    return state.players[piece.controller].colour[0] + initial


def draw(state: State) -> list[Block]:
    tokens = {piece.square: token(state, piece) for piece in state.visible}
    open_squares = passable(state)
    charmed = {mark.square for effect in state.effects if effect.duration == "permanent" for mark in effect.marks}
    tokens = {**dict.fromkeys(open_squares & charmed, "!"), **dict.fromkeys(state.board - open_squares, "##"), **tokens}
    [drawn] = text_map(GRID, {square: tokens.get(square) or _ground(state, square) for square in GRID})
    key = ", ".join(f"{sign} {meaning}" for sign, meaning in _KEY.items() if any(sign in row for row in drawn.lines))
    return [drawn, Paragraph(f"Key: {key}.", sketch=True)]


def _ground(state: State, square: Square) -> str:
    if square not in state.board:
        return ""
    colour = quadrant_of(square)
    if colour is None or all(state.players[seat].colour != colour for seat in state.living):
        return "*" if square == CENTRE else ":"
    return "+" if square in summoning_squares(colour) else "."
