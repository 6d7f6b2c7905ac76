"""The map in text. A narrow one has room for both a square's terrain and a mark; on a wide one the mark covers it."""

from pbem.engine import Block, Diagram, Paragraph
from pbem.games.lshtg.model.board import CACHE, LETTERS, SIGNS, Square, at
from pbem.games.lshtg.model.view import View

# The characters that a row's squares may take.
ROOM = 64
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
    roomy = 3 * board.width <= ROOM

    def cell(x: int, y: int) -> str:
        letter, mark = changed.get(at(x, y), board.rows[y - 1][x - 1]), marks.get(at(x, y), "").strip()
        return f"{(letter.strip('.') * roomy + mark) if mark else letter:>{2 + roomy}}"

    panels = -(-2 * board.width // ROOM)
    width = -(-board.width // panels)
    blocks: list[Block] = []
    for first in range(1, board.width + 1, width):
        columns = range(first, min(board.width, first + width - 1) + 1)
        heads = (
            ["".join(f"{x:3}" for x in columns)]
            if roomy
            else ["".join(f" {f'{x:2}'[d]}" for x in columns) for d in (0, 1)]
        )
        rows = [f"{y:2} " + "".join(cell(x, y) for x in columns) for y in range(1, board.height + 1)]
        blocks.append(Diagram([*(f"   {head}" for head in heads), *rows], sketch=True))
    terrain = ", ".join(f"{letter} {name}" for name, letter in LETTERS.items())
    key = ", ".join(f"{mark} {meaning}" for mark, meaning in _KEY.items() if mark in marks.values())
    return [*blocks, Paragraph(f"A square is column,row. Terrain: {terrain}. Marks: {key}.", sketch=True)]
