"""The board as a picture: quadrants, blockades, pieces with their life, and what has just happened."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from pbem.engine import Desk, Fact, Picture, Seat
from pbem.engine.picture import (
    FAINT,
    LIVERIES,
    WHITE,
    WIDTH,
    Livery,
    framed,
    label,
    overlay,
)
from pbem.engine.svg import Point, placed, tag
from pbem.games.warlords.board import CASTLES, FILES, PLACES, Square, quadrant_of
from pbem.games.warlords.report import piece_line
from pbem.games.warlords.state import Piece, State
from pbem.games.warlords.view import View

_SIDE, _MARGIN = 42, 27
_LIVERY = dict(zip(CASTLES, LIVERIES, strict=False))


def picture(desk: Desk[View], lately: Sequence[Fact]) -> Picture:
    state: State = desk.imagine()
    squares = [_square(state, square) for square in PLACES if square in state.board]
    pieces = [_piece(state, piece, desk.seat) for piece in state.visible]
    sides = [(_livery(state, seat).token(), state.setup.names[seat]) for seat in state.living]
    return framed([overlay(*_coordinates()), *squares, *pieces], WIDTH, [sides], "The board.")


def _centre(square: Square) -> Point:
    x, y = PLACES[square]
    return _MARGIN + _SIDE * (x + 0.5), _MARGIN + _SIDE * (12.5 - y)


def _livery(state: State, seat: Seat) -> Livery:
    return _LIVERY[state.players[seat].colour]


def _coordinates() -> Iterator[Element]:
    for number, file in enumerate(FILES, 1):
        x, y = _centre(f"{file}{number}")
        for edge in (_MARGIN / 2, WIDTH - _MARGIN / 2):
            yield from (label(file, (x, edge), 18, FAINT), label(number, (edge, y), 18, FAINT))


def _square(state: State, square: Square) -> Element:
    (x, y), colour = _centre(square), quadrant_of(square)
    fill = FAINT if square in state.blockades else _LIVERY[colour].tint if colour else WHITE
    return tag(
        "rect", x=x - _SIDE / 2, y=y - _SIDE / 2, width=_SIDE, height=_SIDE, fill=fill, stroke=FAINT, data_place=square
    )


def _piece(state: State, piece: Piece, reader: Seat | None) -> Element:
    livery, own = _livery(state, piece.controller), piece.controller == reader
    return tag(
        "g",
        tag("title", text=piece_line(state, piece)),
        livery.token(),
        label(piece.life, (0, 0), 18, livery.ink, bold=True),
        transform=placed(_centre(piece.square)),
        data_piece=piece.id,
        data_place=piece.square,
        data_on_place=f"move {piece.id} to {{place}}" if own else None,
        data_on_piece=f"attack {{piece}} with {piece.id}" if own else None,
    )
