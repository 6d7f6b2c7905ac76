"""Squares, terrain and the map as it stands when a game begins, which every seat knows."""

from functools import cache, lru_cache
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Shape
from pbem.engine.boards import SquareGrid, numbers

# Column, then row, both from 1 at the top left.
Square: TypeAlias = Annotated[str, Meta(pattern="^[1-9][0-9]?,[1-9][0-9]?$")]
Terrain: TypeAlias = Literal["plain", "forest", "hill", "valley", "water", "mountain", "lava"]
Site: TypeAlias = Literal["", "farm", "mine", "old mine"]

TERRAINS: dict[str, Terrain] = {
    ".": "plain",
    "f": "forest",
    "h": "hill",
    "v": "valley",
    "w": "water",
    "m": "mountain",
    "l": "lava",
}
LETTERS = {terrain: letter for letter, terrain in TERRAINS.items()}
SITES: dict[str, Site] = {"*": "farm", "$": "mine", "%": "old mine"}
SIGNS = {site: sign for sign, site in SITES.items()}
CACHE = "?"
IMPASSABLE = ("mountain", "lava")


class SparseShape(Shape, frozen=True, omit_defaults=True):
    """A shape with many fields, of which only those in use are stored."""


class Ground(SparseShape, frozen=True):
    """A square without its units and city. `worked` counts turns towards exhausting or restoring a mine."""

    square: Square
    terrain: Terrain
    site: Site = ""
    worked: Annotated[int, Meta(ge=0, le=99)] = 0
    cache: bool = False
    items: tuple[str, ...] = ()


class Board(Shape, frozen=True):
    """`rows` has a terrain's letter for each square, and `features` the squares with a worksite or a cache."""

    rows: tuple[Annotated[str, Meta(pattern="^[.fhvwml]{1,99}$")], ...] = ()
    features: tuple[Ground, ...] = ()
    capitals: tuple[Square, ...] = ()

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def grid(self) -> SquareGrid:
        return grid_of(self.width, self.height)

    def __contains__(self, square: Square) -> bool:
        x, y = xy(square)
        return x <= self.width and y <= self.height

    def terrain(self, square: Square) -> Terrain:
        x, y = xy(square)
        return TERRAINS[self.rows[y - 1][x - 1]]

    def around(self, square: Square, reach: int = 1) -> list[Square]:
        """The squares within reach, this one included, row by row."""
        return self.grid.within(square, reach)


@lru_cache(maxsize=16)
def grid_of(width: int, height: int) -> SquareGrid:
    return SquareGrid(width, height, diagonals=True, naming=numbers)


@cache
def xy(square: Square) -> tuple[int, int]:
    x, _, y = square.partition(",")
    return int(x), int(y)


def at(x: int, y: int) -> Square:
    return f"{x},{y}"


@lru_cache(maxsize=65536)
def distance(one: Square, other: Square) -> int:
    """A diagonal counts as one. An order may name a square that is off the map."""
    return grid_of(99, 99).cell_distance(xy(one), xy(other))
