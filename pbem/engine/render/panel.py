"""A grid, or a part of one, laid out in a picture. Places and pieces carry the attributes that pages click on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element

from pbem.engine.boards import Grid, HexGrid
from pbem.engine.render.picture import FAINT, INK, WIDTH, label
from pbem.engine.render.svg import Point, line_through, placed, tag

SQUARE_SIDE, HEX_RADIUS, HEX_HEIGHT = 40, 26, 45
# A path of relative moves from the centre.
HEXAGON = "m-26 0l13-22.5h26l13 22.5l-13 22.5h-26z"


@dataclass(frozen=True)
class Panel:
    """These columns and rows, from 0, scaled to the picture's width and drawn from `top` down.

    Draw at `centre(place)`, where a sign within 20 units of the origin fits, and put it all in `group`.
    """

    grid: Grid
    columns: range
    rows: range
    top: float = 0
    # Room for the labels, the side of a square, and the most that a small board is enlarged.
    margin: float = 26
    side: float = SQUARE_SIDE
    largest: float = 1.25

    @cached_property
    def _is_hex(self) -> bool:
        return isinstance(self.grid, HexGrid)

    def _point(self, column: int, row: int) -> Point:
        if self._is_hex:
            return 1.5 * HEX_RADIUS * column, HEX_HEIGHT * (row + column % 2 / 2)
        return self.side * (column + 1), self.side * (self.grid.rows - row if self.grid.upward else row + 1)

    @cached_property
    def box(self) -> tuple[float, float, float, float]:
        """The left, top, width and height of what is shown, before scaling."""
        x, y = self._point(self.columns[0], 0)[0], min(self._point(0, self.rows[end])[1] for end in (0, -1))
        if self._is_hex:
            width, height = HEX_RADIUS * (1.5 * len(self.columns) + 0.5), HEX_HEIGHT * (len(self.rows) + 0.5)
            return x - HEX_RADIUS, y - HEX_HEIGHT / 2, width, height
        return x - self.side / 2, y - self.side / 2, self.side * len(self.columns), self.side * len(self.rows)

    @cached_property
    def scale(self) -> float:
        return min(self.largest, (WIDTH - 2 * self.margin) / self.box[2])

    @cached_property
    def _origin(self) -> Point:
        left, top, width, _ = self.box
        return WIDTH / 2 - self.scale * (left + width / 2), self.top + self.margin - self.scale * top

    @property
    def bottom(self) -> float:
        return self.top + 2 * self.margin + self.scale * self.box[3]

    def __contains__(self, place: str) -> bool:
        column, row = self.grid.cells[place]
        return column in self.columns and row in self.rows

    def __iter__(self) -> Iterator[str]:
        return filter(None, (self.grid.at(column, row) for row in self.rows for column in self.columns))

    def centre(self, place: str) -> Point:
        """The same in every panel of a grid."""
        return self._point(*self.grid.cells[place])

    def group(self, *parts: Element | None) -> Element:
        return tag("g", *parts, transform=placed(self._origin, self.scale))

    def put(self, sign: Element, place: str) -> Element | None:
        """A sign on a place, if this panel shows it."""
        return tag("g", sign, transform=placed(self.centre(place))) if place in self else None

    def shape(self, place: str, fill: str | None = None, title: str = "") -> Element:
        """A square or hex that can be clicked."""
        (x, y), side = self.centre(place), self.side
        about = tag("title", text=title) if title else None
        if self._is_hex:
            return tag("path", about, d=line_through([(x, y)]) + HEXAGON, fill=fill, data_place=place)
        return tag("rect", about, x=x - side / 2, y=y - side / 2, width=side, height=side, fill=fill, data_place=place)

    def ground(
        self,
        fills: Mapping[str, str],
        titles: Mapping[str, str] | None = None,
        lines: float = 0.25,
        kinds: Mapping[str, str] | None = None,
    ) -> Element:
        """The shapes of these places in their colours. `lines` is the opacity of their edges.

        A tap on a place shows its title, or else its name and kind, such as "woods". Places of a kind share one title.
        """
        shapes = defaultdict[tuple[str, str], list[Element]](list)
        for place, fill in fills.items():
            shapes[fill, (kinds or {}).get(place, "")].append(self.shape(place, title=(titles or {}).get(place, "")))
        groups = (
            tag("g", tag("title", text=kind) if kind else None, *some, fill=fill)
            for (fill, kind), some in shapes.items()
        )
        return tag("g", *groups, stroke=INK, stroke_opacity=lines)

    def _labelled(self, numbers: range) -> list[int]:
        """Only every second or fifth, where places are small."""
        size = self.scale * (HEX_HEIGHT if self._is_hex else self.side)
        return [number for number in numbers if (number + 1) % (1 if size >= 21 else 2 if size >= 11 else 5) == 0]

    def column_labels(self, size: float = 16, inset: float = 0) -> Iterator[Element]:
        """Above and below. Labels go beside `group`, not in it, so that they keep their size."""
        edge, rows = self.margin / 2 + inset, self.rows[:: -1 if self.grid.upward else 1]
        for row, y in ((rows[0], self.top + edge), (rows[-1], self.bottom - edge)):
            for column in self._labelled(self.columns):
                x = self._origin[0] + self.scale * self._point(column, row)[0]
                yield label(self.grid.naming(column, row)[1], (x, y), size, FAINT)

    def row_labels(self, size: float = 16, inset: float = 0) -> Iterator[Element]:
        edge = (WIDTH - self.scale * self.box[2] - self.margin) / 2 + inset
        for column, x in ((self.columns[0], edge), (self.columns[-1], WIDTH - edge)):
            for row in self._labelled(self.rows):
                y = self._origin[1] + self.scale * self._point(column, row)[1]
                yield label(self.grid.naming(column, row)[2], (x, y), size, FAINT)


def clickable(
    name: str,
    place: str,
    *drawing: Element | None,
    title: str,
    transform: str | None = None,
    on_place: str | None = None,
    on_piece: str | None = None,
) -> Element:
    """A piece, under the name that orders call it by.

    `on_place` is the order for a click on it and then on a place, such as "move Scout to {place}". `on_piece` is the
    same for a click on another piece, with "{piece}". Give these only for the reader's own pieces.
    """
    orders = {"data_on_place": on_place or None, "data_on_piece": on_piece or None}
    about = tag("title", text=title)
    return tag("g", about, *drawing, text="", transform=transform, data_piece=name, data_place=place, **orders)
