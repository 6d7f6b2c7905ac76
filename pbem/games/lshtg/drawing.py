"""The map in text: two characters a square, the first for its terrain and the second for what is on it."""

from pbem.engine import Block, Diagram, Paragraph
from pbem.games.lshtg.board import CACHE, LETTERS, SIGNS, Square, at
from pbem.games.lshtg.view import View

# So many columns fit a phone.
PANEL = 32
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
    panels = -(-board.width // PANEL)
    width = -(-board.width // panels)
    blocks: list[Block] = []
    for first in range(1, board.width + 1, width):
        columns = range(first, min(board.width, first + width - 1) + 1)
        tens, ones = ("".join(f"{x:2}"[digit] + " " for x in columns) for digit in (0, 1))
        lines = [f"   {tens}"] * bool(tens.strip()) + [f"   {ones}"]
        for y, row in enumerate(board.rows, 1):
            lines.append(
                f"{y:2} " + "".join(changed.get(at(x, y), row[x - 1]) + marks.get(at(x, y), " ") for x in columns)
            )
        blocks.append(Diagram(lines))
    terrain = ", ".join(f"{letter} {name}" for name, letter in LETTERS.items())
    key = ", ".join(f"{mark} {meaning}" for mark, meaning in _KEY.items() if mark in marks.values())
    return [*blocks, Paragraph(f"A square is column,row. Terrain: {terrain}. Beside it: {key}.")]
