"""A grid of flat-topped hexes. Its vectors are axial coordinates."""

from functools import cache

from pbem.engine.boards.grid import Cell, Grid, Vector

_OFFSETS = {"N": (0, -1), "NE": (1, -1), "SE": (1, 0), "S": (0, 1), "SW": (-1, 1), "NW": (-1, 0)}


class HexGrid(Grid):
    """The first hex is at the top left, and every second column lies half a hex lower."""

    _offsets = _OFFSETS
    _sides = tuple(_OFFSETS.values())
    directions = tuple(_OFFSETS)

    @staticmethod
    def _vector(cell: Cell) -> Vector:
        return cell[0], cell[1] - cell[0] // 2

    @staticmethod
    def _cell(vector: Vector) -> Cell:
        return vector[0], vector[1] + vector[0] // 2

    @staticmethod
    def _dot(one: Vector, other: Vector) -> int:
        return one[0] * other[0] + one[1] * other[1] + (one[0] + one[1]) * (other[0] + other[1])

    def _length(self, x: int, y: int) -> int:
        return (abs(x) + abs(y) + abs(x + y)) // 2

    def toward(self, origin: str, place: str) -> tuple[str, ...]:
        """The direction of the side by which a line to `place` leaves; both, if it leaves by their corner."""
        (q, r), (u, v) = self._vectors[origin], self._vectors[place]
        return self._toward(u - q, v - r)

    @staticmethod
    @cache
    def _toward(q: int, r: int) -> tuple[str, ...]:
        products = {direction: HexGrid._dot(offset, (q, r)) for direction, offset in _OFFSETS.items()}
        return tuple(direction for direction, product in products.items() if product == max(products.values()))
