"""Hexes and facings (2.11, H2 to H4). A hex is printed as its sheet and label, such as 2F10."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import listed
from pbem.engine.boards import Cell

ROWS = "ABCDEFGHIJK"
COLUMNS = 20
LABEL = "[A-K](?:1[0-9]|20|[1-9])"

Hex: TypeAlias = Annotated[str, Meta(pattern=f"^[1-9]{LABEL}$")]
Direction: TypeAlias = Literal["N", "NE", "SE", "S", "SW", "NW"]
Aspect: TypeAlias = Literal["Front", "Flank", "Rear"]

DIRECTIONS: tuple[Direction, ...] = ("N", "NE", "SE", "S", "SW", "NW")
# How many hexsides lie between two directions, the short way round.
TURNS = {(a, b): min((i - j) % 6, (j - i) % 6) for i, a in enumerate(DIRECTIONS) for j, b in enumerate(DIRECTIONS)}
OPPOSITE = {a: b for (a, b), turns in TURNS.items() if turns == 3}
FRONT = {facing: tuple(side for side in DIRECTIONS if TURNS[facing, side] <= 1) for facing in DIRECTIONS}


def is_hex(name: str) -> bool:
    """Tells a hex from a unit, whose name starts with a word. In an order, a hex may lack its sheet."""
    return name[:1].isdigit() or name[1:].isdigit()


def which_sheet(hexes: list[Hex]) -> str:
    return f"Every sheet has a hex {hexes[0][1:]}. Say which: {listed(hexes, 'or')}."


def southing(cell: Cell) -> int:
    """In half hexes from the north edge."""
    return 2 * cell[1] + cell[0] % 2


def aspect(facing: Direction, hexside: Direction) -> Aspect:
    aspects: tuple[Aspect, ...] = "Front", "Front", "Flank", "Rear"
    return aspects[TURNS[facing, hexside]]
