"""What square and hex grids share. A place is its name, such as "c7", so it can be stored and shown as it is.

Geometry is exact, and every list has a fixed order, so rules that use a grid give the same facts on any machine.
"""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, cached_property
from string import ascii_lowercase
from typing import NoReturn, TypeAlias

from pbem.engine.boards.routes import Route, search
from pbem.engine.orders import UnreadableOrder

# A column and a row, both from 0.
Cell: TypeAlias = tuple[int, int]
# Coordinates in which a step one way is the same sum everywhere, as it is not with the columns and rows of hexes.
Vector: TypeAlias = tuple[int, int]
# From a column and a row to the place's name, and the labels of its column and its row.
Naming: TypeAlias = Callable[[int, int], tuple[str, str, str]]
# What it costs to step from one place to its neighbour, or None if that is barred.
Cost: TypeAlias = Callable[[str, str], int | None]


def letters(column: int, row: int) -> tuple[str, str, str]:
    """a1, b1 and so on, with aa1 after z1."""
    label = (letters(column // 26 - 1, row)[1] if column >= 26 else "") + ascii_lowercase[column % 26]
    return f"{label}{row + 1}", label, str(row + 1)


def numbers(column: int, row: int) -> tuple[str, str, str]:
    """1,1 and 2,1 and so on: the column, then the row."""
    return f"{column + 1},{row + 1}", str(column + 1), str(row + 1)


class _ByPlace(dict[str, tuple[int, int]]):
    def __missing__(self, place: str) -> NoReturn:
        raise KeyError(f"{place!r} is not a place on this grid.")


def _spelling(text: str) -> tuple[str, ...]:
    """Without case, spaces, punctuation or leading zeros. A minus sign counts, unless it joins two parts."""
    parts = re.findall(r"[^\W\d_]+|(?:(?<![\w])-)?\d+", unicodedata.normalize("NFKC", text).casefold())
    return tuple(part.lstrip("0") for part in parts)


class Grid(ABC):
    # The step that each direction takes, and the directions in which places are neighbours.
    _offsets: Mapping[str, Vector]
    directions: tuple[str, ...]
    # The directions of a place's sides.
    _sides: tuple[Vector, ...]
    # Whether the first row is drawn at the bottom.
    upward = False

    def __init__(self, columns: int, rows: int, *, naming: Naming = letters) -> None:
        if columns < 1 or rows < 1:
            raise ValueError(f"A grid needs at least one column and one row, not {columns} by {rows}.")
        self.columns, self.rows, self.naming = columns, rows, naming

    @staticmethod
    @abstractmethod
    def _vector(cell: Cell) -> Vector: ...

    @staticmethod
    @abstractmethod
    def _cell(vector: Vector) -> Cell: ...

    @staticmethod
    @abstractmethod
    def _dot(one: Vector, other: Vector) -> int:
        """The dot product on paper, scaled so that a step across a side, with itself, gives 2."""

    @abstractmethod
    def _length(self, x: int, y: int) -> int:
        """The steps that a vector takes."""

    @cached_property
    def cells(self) -> Mapping[str, Cell]:
        """The column and row of every place, row by row."""
        cells = _ByPlace((self.naming(x, y)[0], (x, y)) for y in range(self.rows) for x in range(self.columns))
        if len(cells) < self.columns * self.rows:
            raise ValueError("The grid's naming gives two places the same name.")
        return cells

    @cached_property
    def _vectors(self) -> Mapping[str, Vector]:
        return _ByPlace((place, self._vector(cell)) for place, cell in self.cells.items())

    @cached_property
    def _places(self) -> Mapping[Vector, str]:
        return {vector: place for place, vector in self._vectors.items()}

    @cached_property
    def _names(self) -> list[str]:
        return list(self.cells)

    @cached_property
    def _spellings(self) -> Mapping[tuple[str, ...], str]:
        return {_spelling(place): place for place in self.cells}

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells)

    def __contains__(self, place: object) -> bool:
        return place in self.cells

    def at(self, column: int, row: int) -> str | None:
        """None is beyond the edge."""
        return self._names[row * self.columns + column] if 0 <= column < self.columns and 0 <= row < self.rows else None

    def parse(self, text: str) -> str:
        """The place that a player means by "C7", "c 7" or "(3, 4)". Raises UnreadableOrder if there is none."""
        if place := text if text in self.cells else self._spellings.get(_spelling(text)):
            return place
        span = f"{self._names[0]} to {self._names[-1]}"
        raise UnreadableOrder("unknown_place", f'"{text.strip()[:20]}" is not on the board, which runs from {span}.')

    def beside(self, cell: Cell, direction: str) -> Cell:
        """The next cell, even beyond the edge."""
        (x, y), (across, along) = self._vector(cell), self._offsets[direction]
        return self._cell((x + across, y + along))

    def cell_distance(self, one: Cell, other: Cell) -> int:
        """As `distance`, even beyond the edge."""
        (x, y), (u, v) = self._vector(one), self._vector(other)
        return self._length(u - x, v - y)

    def distance(self, one: str, other: str) -> int:
        """The steps between two places on an empty board."""
        (x, y), (u, v) = self._vectors[one], self._vectors[other]
        return self._length(u - x, v - y)

    def neighbours(self, place: str, directions: Iterable[str] | None = None) -> dict[str, str]:
        """By direction, without those beyond the edge."""
        (x, y), offsets = self._vectors[place], self._offsets
        return {
            way: near
            for way in (self.directions if directions is None else directions)
            if (near := self._places.get((x + offsets[way][0], y + offsets[way][1])))
        }

    def ray(self, place: str, direction: str) -> Iterator[str]:
        """The places from the next one to the edge."""
        (x, y), (across, along), places = self._vectors[place], self._offsets[direction], self._places
        while further := places.get((x := x + across, y := y + along)):
            yield further

    def within(self, place: str, reach: int) -> list[str]:
        """The places no farther than this, itself included, row by row."""
        (x, y), vectors = self._vectors[place], self._vectors
        around = self._box(place, reach)
        return [near for near in around if self._length(vectors[near][0] - x, vectors[near][1] - y) <= reach]

    def _box(self, place: str, reach: int) -> list[str]:
        column, row = self.cells[place]
        left, right = max(0, column - reach), min(self.columns, column + reach + 1)
        rows = range(max(0, row - reach), min(self.rows, row + reach + 1))
        return [near for y in rows for near in self._names[y * self.columns + left : y * self.columns + right]]

    def ahead(self, origin: str, direction: str, place: str) -> bool:
        """Whether a place lies within 90 degrees either side of a direction, those included."""
        (x, y), (u, v) = self._vectors[origin], self._vectors[place]
        return self._dot(self._offsets[direction], (u - x, v - y)) >= 0

    def _crossed(self, one: str, other: str) -> Iterator[list[str | None]]:
        (x, y), (u, v), places = self._vectors[one], self._vectors[other], self._places
        for offsets in _crossings(self._dot, self._sides, (u - x, v - y)):
            yield [places.get((x + a, y + b)) for a, b in offsets]

    def line(self, one: str, other: str) -> list[tuple[str, ...]]:
        """What a ruler between two centres crosses, in order: single places, and pairs whose side it follows."""
        return [found for places in self._crossed(one, other) if (found := tuple(filter(None, places)))]

    def obstacles(self, one: str, other: str, blocks: Callable[[str], object]) -> Iterator[tuple[str, ...]]:
        """The parts of the line that block sight. Along a side, it takes both places to do so."""
        for places in self._crossed(one, other):
            if all(place and blocks(place) for place in places):
                yield tuple(filter(None, places))

    def sees(self, one: str, other: str, blocked: Container[str]) -> bool:
        """The same either way round. The two ends never block."""
        return not any(self.obstacles(one, other, blocked.__contains__))

    def _routes(
        self, start: str, budget: int | None, blocked: Container[str], cost: Cost | None
    ) -> Iterator[Route[str]]:
        def steps(route: Route[str]) -> Iterator[tuple[str, int]]:
            for near in self.neighbours(route.end).values():
                if near not in blocked and (price := cost(route.end, near) if cost else 1) is not None:
                    yield near, price

        return search(start, steps, budget=budget)

    def reach(
        self, start: str, budget: int | None = None, *, blocked: Container[str] = (), cost: Cost | None = None
    ) -> dict[str, Route[str]]:
        """The cheapest route to each place within the budget, cheapest first, beginning with the start."""
        return {route.end: route for route in self._routes(start, budget, blocked, cost)}

    def route(
        self,
        start: str,
        goal: str | Collection[str],
        budget: int | None = None,
        *,
        blocked: Container[str] = (),
        cost: Cost | None = None,
    ) -> Route[str] | None:
        """The cheapest route to a place, or to the nearest of several. None if there is none within the budget."""
        goals = {self.cells[place] for place in ([goal] if isinstance(goal, str) else goal)}
        return next((r for r in self._routes(start, budget, blocked, cost) if self.cells[r.end] in goals), None)


@cache
def _crossings(
    dot: Callable[[Vector, Vector], int], sides: tuple[Vector, ...], end: Vector
) -> tuple[tuple[Vector, ...], ...]:
    """What lies between the centres of (0, 0) and `end`, found by leaving each place where the line does."""
    rates = {side: dot(side, end) for side in sides}
    onward = [side for side in sides if rates[side] > 0]

    def entered(place: Vector) -> tuple[Fraction, tuple[Vector, ...]] | None:
        """Clip the line to a place: a point is inside while its product with every side is below 1."""
        limits = {side: 1 + dot(side, place) for side in sides}
        enters = max(Fraction(limits[side], rate) for side, rate in rates.items() if rate < 0)
        leaves = min(Fraction(limits[side], rates[side]) for side in onward)
        parallel = [side for side in sides if not rates[side]]
        if enters >= leaves or any(limits[side] < 0 for side in parallel):
            return None
        across = [(place[0] + side[0], place[1] + side[1]) for side in parallel if not limits[side]]
        return enters, tuple(sorted([place, *across]))

    found, here = [], (0, 0)
    while here != end:
        # Through a corner, the next place is two sides away.
        moves = {*onward, *((a + c, b + d) for a, b in onward for c, d in onward)}
        found.append(min(filter(None, (entered((here[0] + a, here[1] + b)) for a, b in moves)))[1])
        here = found[-1][0]
    return tuple(found[:-1])
