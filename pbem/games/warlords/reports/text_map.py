"""The board in text, 41 characters wide so that it fits a phone."""

from pbem.engine import Block, Diagram, Paragraph
from pbem.games.warlords.model.board import CENTRE, FILES, Square, quadrant_of, summoning_squares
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
    files = "  " + "".join(f"{file:>3}" for file in FILES)
    rows = [
        f"{rank:>2}" + "".join(f"{tokens.get(f'{file}{rank}') or _ground(state, f'{file}{rank}'):>3}" for file in FILES)
        for rank in range(13, 0, -1)
    ]
    key = ", ".join(f"{sign} {meaning}" for sign, meaning in _KEY.items() if any(sign in row for row in rows))
    return [Diagram([files, *rows, files], sketch=True), Paragraph(f"Key: {key}.", sketch=True)]


def _ground(state: State, square: Square) -> str:
    if square not in state.board:
        return ""
    colour = quadrant_of(square)
    if colour is None or all(state.players[seat].colour != colour for seat in state.living):
        return "*" if square == CENTRE else ":"
    return "+" if square in summoning_squares(colour) else "."
