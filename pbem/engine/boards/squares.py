"""A grid of squares."""

from pbem.engine.boards.grid import Cell, Grid, Naming, Vector, letters

_OFFSETS = {
    **{"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)},
    **{"NE": (1, -1), "SE": (1, 1), "SW": (-1, 1), "NW": (-1, -1)},
}


class SquareGrid(Grid):
    """The first square is at the top left or, with `upward`, at the bottom left as in chess. North is always up.

    With `diagonals`, squares that touch at a corner are neighbours too.
    """

    _sides = tuple(_OFFSETS.values())[:4]

    def __init__(
        self, columns: int, rows: int, *, diagonals: bool = False, upward: bool = False, naming: Naming = letters
    ) -> None:
        super().__init__(columns, rows, naming=naming)
        self.diagonals, self.upward = diagonals, upward
        self.directions = tuple(_OFFSETS)[: 8 if diagonals else 4]
        self._offsets = {way: (x, -y if upward else y) for way, (x, y) in _OFFSETS.items()}

    @staticmethod
    def _vector(cell: Cell) -> Vector:
        return cell

    @staticmethod
    def _cell(vector: Vector) -> Cell:
        return vector

    @staticmethod
    def _dot(one: Vector, other: Vector) -> int:
        return 2 * (one[0] * other[0] + one[1] * other[1])

    def _length(self, x: int, y: int) -> int:
        return max(abs(x), abs(y)) if self.diagonals else abs(x) + abs(y)

    def within(self, place: str, reach: int) -> list[str]:
        return self._box(place, reach) if self.diagonals else super().within(place, reach)
