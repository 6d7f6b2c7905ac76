"""A whole picture of a board with pieces, for a game that needs no drawing of its own."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from pbem.engine.boards import Grid
from pbem.engine.records import Seat
from pbem.engine.render.panel import Panel, clickable
from pbem.engine.render.picture import (
    PLAIN,
    SIDE_STYLES,
    Picture,
    SideStyle,
    TerrainStyle,
    arrow,
    framed,
    label,
    move_key,
    overlay,
    player_label,
)
from pbem.engine.render.svg import placed


@dataclass(frozen=True)
class Token:
    """A piece to draw. It shows `text`, or else its name's first letter. The other fields are those of `clickable`."""

    name: str
    place: str
    seat: Seat
    text: str = ""
    title: str = ""
    on_place: str = ""
    on_piece: str = ""


def board_picture(
    grid: Grid,
    tokens: Iterable[Token] = (),
    *,
    players: Sequence[str] = (),
    reader: Seat | None = None,
    terrain: Mapping[str, TerrainStyle] | None = None,
    moves: Iterable[Sequence[str]] = (),
    alt: str = "",
) -> Picture:
    """The board with its labels, pieces and legend. Only the reader's tokens write orders at a click.

    `players` are the names by seat, `terrain` is by place, and each of `moves` is an arrow through its places.
    """
    panel = Panel(grid, range(grid.columns), range(grid.rows), largest=2)
    stacks, areas = defaultdict[str, list[Token]](list), defaultdict[TerrainStyle, list[str]](list)
    for token in tokens:
        stacks[token.place].append(token)
    for place, style in (terrain or {}).items():
        areas[style].append(place)
    kinds = {place: style.name for place, style in (terrain or {}).items()}
    arrows = [arrow([*map(panel.centre, move)], clear=18 * (move[-1] in stacks)) for move in moves if move]
    drawn = panel.group(
        panel.ground({place: (terrain or {}).get(place, PLAIN).fill for place in grid}, kinds=kinds),
        overlay(*(style.marks(map(panel.centre, places)) for style, places in areas.items()), *arrows),
        *(piece for stack in stacks.values() for piece in _stack(panel, stack, reader)),
    )
    sides = [(_side(seat).token(), player_label(name, seat == reader)) for seat, name in enumerate(players)]
    keys = [*(style.key() for style in areas if style.name), *[move_key()] * any(a is not None for a in arrows)]
    pieces = ", ".join(f"{token.name} on {place}" for place, stack in stacks.items() for token in stack)
    alt = alt or f"The board, {grid.columns} by {grid.rows}{f': {pieces}' * bool(pieces)}."
    return framed([drawn, overlay(*panel.column_labels(), *panel.row_labels())], panel.bottom, [sides, keys], alt)


def _side(seat: Seat) -> SideStyle:
    return SIDE_STYLES[seat % len(SIDE_STYLES)]


def _stack(panel: Panel, stack: Sequence[Token], reader: Seat | None) -> Iterator[Element]:
    """Tokens that share a place are drawn smaller and side by side, so that each can be clicked."""
    across = math.ceil(math.sqrt(len(stack)))
    down, pitch = math.ceil(len(stack) / across), 36 / across
    for index, token in enumerate(stack):
        (x, y), side, own = panel.centre(token.place), _side(token.seat), token.seat == reader
        at = x + pitch * (index % across - (across - 1) / 2), y + pitch * (index // across - (down - 1) / 2)
        yield clickable(
            token.name,
            token.place,
            side.token(),
            label(token.text or token.name[:1], (0, 0), 22, side.ink, bold=True, room=30),
            title=token.title or f"{token.name} on {token.place}.",
            transform=placed(at, 0.9 / across),
            on_place=token.on_place if own else None,
            on_piece=token.on_piece if own else None,
        )
