"""The board in text, 41 characters wide so that it fits a phone."""

from pbem.engine import Block, Paragraph
from pbem.engine.render import text_map
from pbem.games.warlords.model.board import CENTRE, GRID, Square, quadrant_of, summoning_squares
from pbem.games.warlords.model.marks import marks
from pbem.games.warlords.model.state import State
from pbem.games.warlords.rules.routes import passable

_KEY = {
    "@": "a Warlord",
    "##": "a blockade",
    "!": "a spell",
    "+": "a summoning square",
    ":": "neutral ground",
    "*": "the centre",
}


def piece_marks(state: State) -> dict[str, str]:
    return marks(state.visible, [player.colour for player in state.players])


def draw(state: State, before: State | None = None) -> list[Block]:
    """For a reader who has seen the board `before`, the key has only the signs that were not on it."""
    cells, known = _cells(state), _signs(_cells(before)) if before else []
    [drawn] = text_map(GRID, cells, footer=not before)
    key = ", ".join(f"{sign} {_KEY[sign]}" for sign in _signs(cells) if sign not in known)
    return [drawn, *[Paragraph(f"Key: {key}.", sketch=True)] * bool(key)]


def _signs(cells: dict[Square, str]) -> list[str]:
    return [sign for sign in _KEY if any(sign in cell for cell in cells.values())]


def _cells(state: State) -> dict[Square, str]:
    tokens = {state.pieces[id].square: mark for id, mark in piece_marks(state).items()}
    open_squares = passable(state)
    charmed = {mark.square for effect in state.effects if effect.duration == "permanent" for mark in effect.marks}
    tokens = {**dict.fromkeys(open_squares & charmed, "!"), **dict.fromkeys(state.board - open_squares, "##"), **tokens}
    return {square: tokens.get(square) or _ground(state, square) for square in GRID}


def _ground(state: State, square: Square) -> str:
    if square not in state.board:
        return ""
    colour = quadrant_of(square)
    if colour is None or all(state.players[seat].colour != colour for seat in state.living):
        return "*" if square == CENTRE else ":"
    return "+" if square in summoning_squares(colour) else "."
