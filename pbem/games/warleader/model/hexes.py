"""Flat-topped hexes, in exact arithmetic (2.11, H2 to H4).

A hex is printed as its sheet and label, such as 2F10. Geometry works on axial places, (q, r).
"""

from fractions import Fraction
from functools import cache
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import listed

ROWS = "ABCDEFGHIJK"
COLUMNS = 20
LABEL = "[A-K](?:1[0-9]|20|[1-9])"

Hex: TypeAlias = Annotated[str, Meta(pattern=f"^[1-9]{LABEL}$")]
Direction: TypeAlias = Literal["N", "NE", "SE", "S", "SW", "NW"]
Aspect: TypeAlias = Literal["Front", "Flank", "Rear"]
Place: TypeAlias = tuple[int, int]

DIRECTIONS: tuple[Direction, ...] = ("N", "NE", "SE", "S", "SW", "NW")
OFFSETS: dict[Direction, Place] = {"N": (0, -1), "NE": (1, -1), "SE": (1, 0), "S": (0, 1), "SW": (-1, 1), "NW": (-1, 0)}
# How many hexsides lie between two directions, the short way round.
TURNS = {(a, b): min((i - j) % 6, (j - i) % 6) for i, a in enumerate(DIRECTIONS) for j, b in enumerate(DIRECTIONS)}
OPPOSITE = {a: b for (a, b), turns in TURNS.items() if turns == 3}
FRONT = {facing: tuple(side for side in DIRECTIONS if TURNS[facing, side] <= 1) for facing in DIRECTIONS}


def is_hex(name: str) -> bool:
    """Tells a hex from a unit, whose name starts with a word. In an order, a hex may lack its sheet."""
    return name[:1].isdigit() or name[1:].isdigit()


def which_sheet(hexes: list[Hex]) -> str:
    return f"Every sheet has a hex {hexes[0][1:]}. Say which: {listed(hexes, 'or')}."


def place_of(column: int, row: int) -> Place:
    return column, row - column // 2


def column_and_row(place: Place) -> tuple[int, int]:
    return place[0], place[1] + place[0] // 2


def southing(place: Place) -> int:
    """In half hexes from the north edge."""
    return 2 * place[1] + place[0]


def beside(place: Place, direction: Direction) -> Place:
    q, r = OFFSETS[direction]
    return place[0] + q, place[1] + r


def distance(one: Place, other: Place) -> int:
    q, r = other[0] - one[0], other[1] - one[1]
    return (abs(q) + abs(r) + abs(q + r)) // 2


def aspect(facing: Direction, hexside: Direction) -> Aspect:
    aspects: tuple[Aspect, ...] = "Front", "Front", "Flank", "Rear"
    return aspects[TURNS[facing, hexside]]


def _alignment(direction: Direction, origin: Place, place: Place) -> int:
    """The dot product in cube coordinates: zero at a right angle."""
    (a, b), q, r = OFFSETS[direction], place[0] - origin[0], place[1] - origin[1]
    return a * q + b * r + (a + b) * (q + r)


def in_front_arc(origin: Place, facing: Direction, place: Place) -> bool:
    return _alignment(facing, origin, place) >= 0


def hexsides_toward(origin: Place, place: Place) -> tuple[Direction, ...]:
    """The hexside by which a line to `place` leaves; both, if it leaves by their corner."""
    return _hexsides_toward(place[0] - origin[0], place[1] - origin[1])


@cache
def _hexsides_toward(q: int, r: int) -> tuple[Direction, ...]:
    alignments = {direction: _alignment(direction, (0, 0), (q, r)) for direction in DIRECTIONS}
    best = max(alignments.values())
    return tuple(direction for direction in DIRECTIONS if alignments[direction] == best)


@cache
def crossed(q: int, r: int) -> tuple[tuple[Place, ...], ...]:
    """What lies between the centres of (0, 0) and (q, r): single hexes, and pairs whose hexside the line follows."""
    reach = distance((0, 0), (q, r))
    found = set()
    for a in range(min(0, q) - 1, max(0, q) + 2):
        for b in range(min(0, r) - 1, max(0, r) + 2):
            on_the_way = distance((0, 0), (a, b)) + distance((a, b), (q, r)) <= reach + 1
            if on_the_way and (a, b) not in ((0, 0), (q, r)) and (hexes := _crossing((q, r), (a, b))):
                found.add(tuple(sorted(hexes)))
    return tuple(sorted(found))


def _crossing(end: Place, place: Place) -> list[Place]:
    """Clip the line to the hex: a point is inside while its alignment with every hexside is below 1."""
    enters, leaves, hexes = Fraction(0), Fraction(1), [place]
    for direction in DIRECTIONS:
        rate, limit = _alignment(direction, (0, 0), end), 1 + _alignment(direction, (0, 0), place)
        if rate > 0:
            leaves = min(leaves, Fraction(limit, rate))
        elif rate < 0:
            enters = max(enters, Fraction(limit, rate))
        elif limit < 0:
            return []
        elif limit == 0:
            hexes.append(beside(place, direction))
    return hexes if enters < leaves else []
