"""A grid as text, narrow enough for a mail client."""

from collections.abc import Mapping

from pbem.engine.boards import Grid, HexGrid
from pbem.engine.render.report import Diagram

# The characters that a row's places may take.
MAP_ROOM = 64


def text_map(
    grid: Grid,
    marks: Mapping[str, str],
    *,
    empty: str = ".",
    width: int = 3,
    gap: int = 0,
    footer: bool = True,
    columns: range | None = None,
    rows: range | None = None,
) -> list[Diagram]:
    """Each place shows its mark, or else `empty`. A map too wide for a mail comes in several parts.

    `columns` and `rows` choose a part, from 0, which is then never divided. A column is `width` characters wide, or
    what the longest mark needs. `gap` adds spaces after the rows' labels, and `footer` repeats the columns' labels.
    """
    if strays := [place for place in marks if place not in grid.cells]:
        raise KeyError(f"{strays[0]!r} is not a place on this grid.")
    is_hex, longest = isinstance(grid, HexGrid), max(map(len, (empty, *marks.values())))
    # Neighbouring columns of hexes take turns on alternate lines, which leaves each hex nearly two columns.
    width = max(width, longest // 2 + 1 if is_hex else longest + 1)
    down = (rows or range(grid.rows))[:: -1 if grid.upward else 1]

    def mark(column: int, row: int) -> str:
        return marks.get(grid.at(column, row) or "", empty)

    def drawn(across: range) -> Diagram:
        lefts = [grid.naming(across[0], row)[2] for row in down]
        margin = max(2, *map(len, lefts))
        indent, lines = margin + gap + is_hex, []
        for row, label in zip(down, lefts, strict=True):
            left = label.rjust(margin).ljust(indent)
            if not is_hex:
                lines.append(left + "".join(mark(column, row).rjust(width) for column in across))
                continue
            for lower in (0, 1):
                hexes = " ".join(mark(column, row).center(2 * width - 1) for column in across if column % 2 == lower)
                line = (" " * width * (across[0] % 2 != lower) + hexes).ljust(width * (len(across) + 1) - 1)
                lines.append(f"{left}{line} {grid.naming(across[-1], row)[2]}")
        top, bottom = (_heads([grid.naming(x, y)[1] for x in across], width, indent) for y in (down[0], down[-1]))
        return Diagram([*top, *lines, *bottom * footer], sketch=True)

    if columns:
        return [drawn(columns)]
    # Hexes stick out by half, and are labelled on both sides.
    room = MAP_ROOM - (width + 1) * is_hex
    parts = -(-grid.columns // max(1, room // width))
    each = -(-grid.columns // parts)
    return [drawn(range(first, min(grid.columns, first + each))) for first in range(0, grid.columns, each)]


def _heads(labels: list[str], width: int, indent: int) -> list[str]:
    """Labels that would run together are written downward."""
    longest = max(map(len, labels))
    lines = [labels] if longest < width else [[label.rjust(longest)[n] for label in labels] for n in range(longest)]
    return [" " * indent + "".join(label.rjust(width) for label in line) for line in lines]
