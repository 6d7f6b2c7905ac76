"""The board (Part Three): four quadrants around a neutral cross, 13 squares a side."""

from collections.abc import Container, Iterable, Mapping
from functools import cache
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine.boards import Cell, Route, SquareGrid, search

Square: TypeAlias = Annotated[str, Meta(pattern="^[a-m](1[0-3]|[1-9])$")]
Colour: TypeAlias = Literal["Red", "Blue", "Green", "Yellow"]
Direction: TypeAlias = str

GRID = SquareGrid(13, 13, upward=True)
FILES = "abcdefghijklm"
CENTRE = "g7"
# In the order that settles ties between routes.
ORTHOGONAL: tuple[Direction, ...] = ("W", "S", "N", "E")
EVERY_WAY: tuple[Direction, ...] = (*ORTHOGONAL, "SW", "NW", "SE", "NE")

# In board order, file and then rank, which settles ties.
PLACES: dict[Square, Cell] = dict(sorted(GRID.cells.items(), key=lambda item: item[1]))
span = GRID.distance

CASTLES: dict[Colour, Square] = {"Red": "a13", "Blue": "m13", "Green": "m1", "Yellow": "a1"}
# Seats run clockwise; two players face each other across the diagonal.
SEATING: dict[int, tuple[Colour, ...]] = {
    2: ("Red", "Green"),
    3: ("Red", "Blue", "Green"),
    4: ("Red", "Blue", "Green", "Yellow"),
}


@cache
def quadrant_of(square: Square) -> Colour | None:
    x, y = PLACES[square]
    for colour, castle in CASTLES.items():
        if abs(x - PLACES[castle][0]) < 5 and abs(y - PLACES[castle][1]) < 5:
            return colour
    return None


@cache
def squares_in_play(players: int) -> frozenset[Square]:
    """A quadrant that nobody started in is no part of the board."""
    return frozenset(square for square in PLACES if quadrant_of(square) in (None, *SEATING[players]))


@cache
def ray(square: Square, direction: Direction) -> tuple[Square, ...]:
    return tuple(GRID.ray(square, direction))


@cache
def neighbours(square: Square, directions: tuple[Direction, ...] = ORTHOGONAL) -> tuple[Square, ...]:
    return tuple(GRID.neighbours(square, directions).values())


def between(one: Square, other: Square) -> tuple[Square, ...]:
    """The squares that a straight line from the one to the other passes over."""
    lines = (ray(one, direction) for direction in EVERY_WAY)
    return next((line[: line.index(other)] for line in lines if other in line), ())


def summoning_squares(colour: Colour) -> tuple[Square, ...]:
    return (*neighbours(CASTLES[colour]), CASTLES[colour])


def rectangle(one: Square, other: Square) -> list[Square]:
    (left, right), (bottom, top) = (sorted(pair) for pair in zip(PLACES[one], PLACES[other], strict=True))
    return [square for square, (x, y) in PLACES.items() if left <= x <= right and bottom <= y <= top]


def is_black(square: Square) -> bool | None:
    """Whether a neutral square is black or white. A quadrant's squares are neither."""
    return None if quadrant_of(square) else sum(PLACES[square]) % 2 == 1


def knight_jumps(square: Square) -> list[Square]:
    x, y = PLACES[square]
    return [other for other, (a, b) in PLACES.items() if abs((a - x) * (b - y)) == 2]


def in_board_order(squares: Iterable[Square]) -> list[Square]:
    return sorted(squares, key=PLACES.__getitem__)


def shortest_routes(
    start: Square,
    enterable: Container[Square],
    directions: tuple[Direction, ...] = ORTHOGONAL,
    links: Mapping[Square, tuple[Square, ...]] | None = None,
    dead_ends: Container[Square] = (),
    most: int | None = None,
) -> dict[Square, tuple[Square, ...]]:
    """For each square that can be reached, nearest first, the squares stepped on to get there."""

    def steps(route: Route[Square]) -> list[tuple[Square, int]]:
        if route.path and route.end in dead_ends:
            return []
        around = neighbours(route.end, directions) + (links.get(route.end, ()) if links else ())
        return [(near, 1) for near in around if near in enterable]

    return {route.end: route.path for route in search(start, steps, budget=most)}
