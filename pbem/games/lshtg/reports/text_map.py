"""The map in text. A narrow one has room for both a square's terrain and a mark; on a wide one the mark covers it."""

from pbem.engine import Block, Paragraph
from pbem.engine.render import MAP_ROOM, text_map
from pbem.games.lshtg.model.board import CACHE, LETTERS, SIGNS, Square
from pbem.games.lshtg.model.view import View

_KEY = {
    "C": "your city",
    "U": "your units",
    "X": "enemy in sight",
    "K": "enemy city",
    "x": "enemy once seen",
    "*": "farm",
    "$": "mine",
    "%": "old mine",
    CACHE: "item",
}


def _marks(view: View) -> dict[Square, str]:
    """Later marks cover earlier ones."""
    glimpses = (*view.memories, *view.sight)
    grounds = {ground.square: ground for ground in (*view.board.features, *(g.ground for g in glimpses if g.ground))}
    marks = {square: CACHE if g.cache or g.items else SIGNS.get(g.site, " ") for square, g in grounds.items()}
    marks |= {
        square: "K" for seat, square in enumerate(view.board.capitals) if view.seat is None and seat in view.living
    }
    marks |= {memory.square: "x" for memory in view.memories if memory.forces}
    marks |= {glimpse.square: "K" for glimpse in glimpses if glimpse.city}
    marks |= dict.fromkeys({unit.square for unit in view.units}, "U")
    marks |= {city.square: "C" for city in view.cities}
    return marks | {glimpse.square: "X" for glimpse in view.sight if glimpse.forces}


def drawn(view: View) -> list[Block]:
    board, marks = view.board, _marks(view)
    changed = {g.square: LETTERS[g.ground.terrain] for g in (*view.memories, *view.sight) if g.ground}
    roomy = 3 * board.width <= MAP_ROOM

    def cell(square: Square, first: str) -> str:
        letter, mark = changed.get(square, first), marks.get(square, "").strip()
        return letter.strip(".") * roomy + mark if mark else letter

    cells = {square: cell(square, first) for square, first in zip(board.grid, "".join(board.rows), strict=True)}
    blocks = text_map(board.grid, cells, width=2 + roomy, gap=1, footer=False)
    terrain = ", ".join(f"{letter} {name}" for name, letter in LETTERS.items())
    key = ", ".join(f"{mark} {meaning}" for mark, meaning in _KEY.items() if mark in marks.values())
    return [*blocks, Paragraph(f"A square is column,row. Terrain: {terrain}. Marks: {key}.", sketch=True)]
