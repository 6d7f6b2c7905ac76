"""What the games' pictures share: sides, labels, arrows and the legend.

A picture is WIDTH units wide and is read on a phone at about 0.6 pixels a unit. It brings
its own paper, so it looks the same in dark mode. Each side has a shape as well as a colour.
"""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias
from xml.etree.ElementTree import Element

from pbem.engine.svg import Point, line_through, markup, outline, placed, tag

WIDTH = 600
PAPER, INK, FAINT, WHITE, BLOW = "#f4efe3", "#1f2328", "#5c5a52", "#ffffff", "#c2181d"
FONTS = "Roboto,Helvetica,Arial,sans-serif"
_LEGEND_TYPE, _LEGEND_ROW, _EDGE = 17, 30, 12

# A sign, drawn around the origin within 20 units, and what it means.
Key: TypeAlias = tuple[Element, str]


@dataclass(frozen=True)
class Picture:
    """`alt` says in a sentence or two what it shows."""

    svg: str
    alt: str


@dataclass(frozen=True)
class Livery:
    """How a side's pieces look. `shape` is a path around the origin, within 20 units."""

    colour: str
    tint: str
    ink: str
    shape: str

    def token(self, fill: str = "") -> Element:
        return tag("path", d=self.shape, fill=fill or self.colour, stroke=INK, stroke_width=1.5)


_ROUND = "M-19 0a19 19 0 1 0 38 0a19 19 0 1 0-38 0z"
_SQUARE = "M-17-17h34v34h-34z"
_SHIELD = "M-17-18h34v24q0 9-17 14q-17-5-17-14z"
_HEXAGON = "M-20 0l9-18h22l9 18l-9 18h-22z"
_HOUSE = "M-17 18v-27l17-11l17 11v27z"
_CROSS = "M-11-19h22v8h8v22h-8v8h-22v-8h-8v-22h8z"
_SPOOL = "M-19-17h38l-6 17l6 17h-38l6-17z"
_WEDGE = "M-11-17h22l9 34h-40z"
LIVERIES = (
    Livery("#b3261e", "#f0d3cb", WHITE, _ROUND),
    Livery("#1c55a8", "#d0ddee", WHITE, _SHIELD),
    Livery("#1d6b3a", "#d2e4cb", WHITE, _SQUARE),
    Livery("#f2c230", "#f5e8b4", INK, _HEXAGON),
    Livery("#6d3a9c", "#e0d3ec", WHITE, _HOUSE),
    Livery("#f08a3c", "#f8dcc2", INK, _CROSS),
    Livery("#6fd0d6", "#d2edee", INK, _SPOOL),
    Livery("#33363b", "#d8d8d8", WHITE, _WEDGE),
)


def label(text: object, at: Point, size: float, fill: str = INK, *, bold: bool = False, halo: str = "") -> Element:
    """Text centred on a point. A `halo` of the colour given keeps it legible over anything."""
    return tag(
        "text",
        text=str(text),
        x=at[0] or None,
        y=at[1] + size * 0.36,
        font_size=size,
        fill=fill,
        font_weight="bold" if bold else None,
        stroke=halo or None,
        stroke_width=size / 4 if halo else None,
        paint_order="stroke" if halo else None,
    )


def words(text: str, at: Point, size: float, fill: str = INK, *, bold: bool = False) -> Element:
    """Text that starts at a point."""
    element = label(text, at, size, fill, bold=bold)
    element.set("text-anchor", "start")
    return element


def breadth(text: str, size: float) -> float:
    """A little more than the text takes in any of FONTS."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@":
            return 0.95
        return 0.3 if letter in " iljtfr.,:;'()I" else 0.7 if letter.isupper() else 0.57

    return size * sum(map(ems, text))


def clipped(text: str, size: float, room: float) -> str:
    if breadth(text, size) <= room:
        return text
    while text and breadth(f"{text}…", size) > room:
        text = text[:-1]
    return f"{text.rstrip()}…"


def arrow(route: Sequence[Point], colour: str = INK, clear: float = 0, *, blow: bool = False) -> Element | None:
    """A move is a solid line; a `blow` is dotted, with a barbed head. It stops `clear` short of its last point."""
    points = [point for index, point in enumerate(route) if not index or point != route[index - 1]]
    if len(points) < 2:
        return None
    (x0, y0), (x1, y1) = points[-2:]
    length = math.hypot(x1 - x0, y1 - y0)
    dx, dy, clear = (x1 - x0) / length, (y1 - y0) / length, min(clear, length / 2)

    def back(along: float, across: float = 0) -> Point:
        return x1 - dx * (clear + along) - dy * across, y1 - dy * (clear + along) + dx * across

    head = [back(0), back(14, 8), *([back(9)] if blow else []), back(14, -8)]
    shaft = line_through([*points[:-1], back(min(9, length - clear))])
    return tag(
        "g",
        tag("path", d=shaft, fill="none", stroke=WHITE, stroke_width=6, stroke_opacity=0.7),
        tag("path", d=shaft, fill="none", stroke=colour, stroke_width=3.5, stroke_dasharray="1 6" if blow else None),
        tag("path", d=outline(head), fill=colour, stroke=WHITE, stroke_width=1),
        stroke_linecap="round",
    )


def overlay(*parts: Element | None) -> Element:
    """Marks that let a click through to what is under them."""
    return tag("g", *parts, pointer_events="none")


def _legend(groups: Iterable[Sequence[Key]], top: float) -> tuple[list[Element], float]:
    """Each group starts a row of its own. Also gives where the legend ends."""
    parts: list[Element] = []
    y = top - _LEGEND_ROW / 2
    for group in groups:
        x: float = WIDTH
        for sign, meaning in group:
            text = clipped(meaning, _LEGEND_TYPE, WIDTH - 2 * _EDGE - 30)
            if x + (room := 30 + breadth(text, _LEGEND_TYPE)) > WIDTH - _EDGE:
                x, y = _EDGE, y + _LEGEND_ROW
            parts += [tag("g", sign, transform=placed((x + 12, y), 0.62)), words(text, (x + 30, y), _LEGEND_TYPE)]
            x += room + 14
    return parts, y + _LEGEND_ROW / 2


def framed(parts: Iterable[Element | None], height: float, legend: Iterable[Sequence[Key]], alt: str) -> Picture:
    """Put a drawing, WIDTH by `height`, on paper above its legend."""
    keys, bottom = _legend(legend, height)
    height = math.ceil(bottom + 8)
    svg = tag(
        "svg",
        tag("rect", width=WIDTH, height=height, rx=8, fill=PAPER),
        *parts,
        overlay(*keys),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {height}",
        role="img",
        aria_label=alt,
        font_family=FONTS,
        text_anchor="middle",
        stroke_linejoin="round",
    )
    return Picture(markup(svg), alt)


def arrow_key(meaning: str, *, blow: bool = False) -> Key:
    return tag("g", arrow([(-19, 0), (21, 0)], BLOW if blow else INK, blow=blow)), meaning


def swatch(fill: str, *marks: Element | None) -> Element:
    """A square of ground, for the legend."""
    return tag("g", tag("rect", x=-18, y=-18, width=36, height=36, fill=fill, stroke=FAINT), *marks)
