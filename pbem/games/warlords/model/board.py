"""The board (Part Three): four quadrants around a neutral cross, 13 squares a side."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cache
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

Square: TypeAlias = Annotated[str, Meta(pattern="^[a-m](1[0-3]|[1-9])$")]
Colour: TypeAlias = Literal["Red", "Blue", "Green", "Yellow"]
Direction: TypeAlias = tuple[int, int]

FILES = "abcdefghijklm"
CENTRE = "g7"
ORTHOGONAL: tuple[Direction, ...] = ((-1, 0), (0, -1), (0, 1), (1, 0))
EVERY_WAY: tuple[Direction, ...] = (*ORTHOGONAL, (-1, -1), (-1, 1), (1, -1), (1, 1))

# In board order, file and then rank, which settles ties.
PLACES: dict[Square, tuple[int, int]] = {f"{FILES[x]}{y + 1}": (x, y) for x in range(13) for y in range(13)}
_AT = {place: square for square, place in PLACES.items()}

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


def ray(square: Square, direction: Direction) -> Iterator[Square]:
    x, y = PLACES[square]
    while further := _AT.get((x := x + direction[0], y := y + direction[1])):
        yield further


@cache
def neighbours(square: Square, directions: tuple[Direction, ...] = ORTHOGONAL) -> tuple[Square, ...]:
    return tuple(near for direction in directions if (near := next(ray(square, direction), None)))


def between(one: Square, other: Square) -> tuple[Square, ...]:
    """The squares that a straight line from the one to the other passes over."""
    lines = (tuple(ray(one, direction)) for direction in EVERY_WAY)
    return next((line[: line.index(other)] for line in lines if other in line), ())


def summoning_squares(colour: Colour) -> tuple[Square, ...]:
    return (*neighbours(CASTLES[colour]), CASTLES[colour])


def span(one: Square, other: Square) -> int:
    """Orthogonal steps between two squares on an empty board."""
    return sum(abs(a - b) for a, b in zip(PLACES[one], PLACES[other], strict=True))


def rectangle(one: Square, other: Square) -> list[Square]:
    (left, right), (bottom, top) = (sorted(pair) for pair in zip(PLACES[one], PLACES[other], strict=True))
    return [_AT[x, y] for x in range(left, right + 1) for y in range(bottom, top + 1)]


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
    enterable: Callable[[Square], bool],
    directions: tuple[Direction, ...] = ORTHOGONAL,
    links: Mapping[Square, tuple[Square, ...]] | None = None,
    dead_ends: Container[Square] = (),
) -> dict[Square, tuple[Square, ...]]:
    """For each square that can be reached, nearest first, the squares stepped on to get there."""
    routes: dict[Square, tuple[Square, ...]] = {start: ()}
    frontier = deque([start])
    while frontier:
        here = frontier.popleft()
        for near in neighbours(here, directions) + (links.get(here, ()) if links else ()):
            if near not in routes and enterable(near):
                routes[near] = (*routes[here], near)
                if near not in dead_ends:
                    frontier.append(near)
    return routes
