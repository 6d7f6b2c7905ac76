"""What the games' pictures share: sides, labels, arrows and the legend.

A picture is WIDTH units wide and is read on a phone at about 0.6 pixels a unit. It brings
its own paper, so it looks the same in dark mode. Each side has a shape as well as a colour.
"""

import math
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import TypeAlias, TypeVar
from xml.etree.ElementTree import Element

from pbem.engine.render.svg import Point, line_through, markup, outline, placed, tag

T = TypeVar("T")

WIDTH = 600
PAPER, INK, FAINT, WHITE, ATTACK, MAGIC = "#f4efe3", "#1f2328", "#5c5a52", "#ffffff", "#c2181d", "#7b2fb5"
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
class SideStyle:
    """How a side's pieces look. `shape` is a path around the origin, within 20 units."""

    colour: str
    tint: str
    ink: str
    shape: str

    def token(self, fill: str = "") -> Element:
        return tag("path", d=self.shape, fill=fill or self.colour, stroke=INK, stroke_width=1.5)

    def ghost(self, fill: str = "") -> Element:
        """The token of what is hidden, remembered or broken."""
        edge = self.line
        return tag("path", d=self.shape, fill=fill or self.tint, stroke=edge, stroke_width=3, stroke_dasharray="6 3")

    @property
    def line(self) -> str:
        """For arrows, which a pale colour would lose."""
        return self.colour if self.ink == WHITE else "#6b5410"


_ROUND = "M-19 0a19 19 0 1 0 38 0a19 19 0 1 0-38 0z"
_SQUARE = "M-17-17h34v34h-34z"
_SHIELD = "M-18-18h36v19q0 12-18 21q-18-9-18-21z"
_HEXAGON = "M-20 0l9-18h22l9 18l-9 18h-22z"
_HOUSE = "M-17 18v-27l17-11l17 11v27z"
_CROSS = "M-11-19h22v8h8v22h-8v8h-22v-8h-8v-22h8z"
_SPOOL = "M-19-17h38l-6 17l6 17h-38l6-17z"
_WEDGE = "M-11-17h22l9 34h-40z"
SIDE_STYLES = (
    SideStyle("#b3261e", "#f0d3cb", WHITE, _ROUND),
    SideStyle("#1c55a8", "#d0ddee", WHITE, _SHIELD),
    SideStyle("#1d6b3a", "#d2e4cb", WHITE, _SQUARE),
    SideStyle("#f2c230", "#f5e8b4", INK, _HEXAGON),
    SideStyle("#6d3a9c", "#e0d3ec", WHITE, _HOUSE),
    SideStyle("#f08a3c", "#f8dcc2", INK, _CROSS),
    SideStyle("#6fd0d6", "#d2edee", INK, _SPOOL),
    SideStyle("#33363b", "#d8d8d8", WHITE, _WEDGE),
)


@dataclass(frozen=True)
class TerrainStyle:
    """A kind of terrain. `mark` is a path of relative moves from the centre, which tells it apart without colour."""

    fill: str
    mark: str = ""
    ink: str = INK
    # For the legend.
    name: str = ""

    def marks(self, centres: Iterable[Point]) -> Element | None:
        d = self.mark and repeated(self.mark, centres)
        return tag("path", d=d, fill="none", stroke=self.ink, stroke_width=2.2, stroke_linecap="round") if d else None

    def key(self, meaning: str = "") -> Key:
        return swatch(self.fill, self.marks([(0, 0)])), meaning or self.name


PLAIN = TerrainStyle("#f7f3d7")
WOODS = TerrainStyle("#b5d39a", "m0 12v-5m-9 0l9-19l9 19z", "#4d7a3c", "woods")
HILL = TerrainStyle("#e6cd9c", "m-12 6q12-20 24 0", "#9a7738", "hill")
WATER = TerrainStyle("#a6cdea", "m-12-4q4-5 8 0t8 0t8 0m-24 10q4-5 8 0t8 0t8 0", "#4c86b5", "water")


def repeated(shape: str, centres: Iterable[Point]) -> str:
    """One path for all, which keeps a large map small."""
    return "".join([line_through([centre]) + shape for centre in centres])


def label(text: object, at: Point, size: float, fill: str = INK, *, bold: bool = False, room: float = 0) -> Element:
    """Text centred on a point, and made smaller if it would be wider than `room`."""
    if room and (needed := text_width(str(text), size)) > room:
        size *= room / needed
    weight = "bold" if bold else None
    return tag("text", text=str(text), x=at[0], y=at[1] + size * 0.36, font_size=size, fill=fill, font_weight=weight)


def words(text: str, at: Point, size: float, fill: str = INK, *, bold: bool = False) -> Element:
    """Text that starts at a point."""
    element = label(text, at, size, fill, bold=bold)
    element.set("text-anchor", "start")
    return element


def text_width(text: str, size: float) -> float:
    """A little more than the text takes in any of FONTS."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@":
            return 0.95
        return 0.3 if letter in " iljtfr.,:;'()I" else 0.7 if letter.isupper() else 0.57

    return size * sum(map(ems, text))


def clipped(text: str, size: float, room: float) -> str:
    if text_width(text, size) <= room:
        return text
    while text and text_width(f"{text}…", size) > room:
        text = text[:-1]
    return f"{text.rstrip()}…"


def pill(text: str, at: Point, size: float, ink: str, fill: str = WHITE) -> Element:
    """A few characters on a tag of their own, legible over anything."""
    width, height = max(text_width(text, size) + 6, size + 2), size + 2
    x, y = at[0] - width / 2, at[1] - height / 2
    box = tag("rect", x=x, y=y, width=width, height=height, rx=size / 3, fill=fill, stroke=ink)
    return tag("g", box, label(text, at, size, ink, bold=True))


def cross() -> Element:
    return tag("path", d="M-11-11l22 22M11-11l-22 22", stroke=INK, stroke_width=5, stroke_linecap="round")


def ring() -> Element:
    """For a spell, or anything else that lasts."""
    return tag("circle", r=20, fill="none", stroke=MAGIC, stroke_width=5, stroke_dasharray="5 3")


def runs(path: Iterable[T], shown: Callable[[T], bool]) -> list[list[T]]:
    """The stretches of a path that a panel shows."""
    return [list(run) for inside, run in groupby(path, shown) if inside]


def _towards(origin: Point, goal: Point, along: float, across: float = 0) -> Point:
    length = math.dist(origin, goal)
    dx, dy = (goal[0] - origin[0]) / length, (goal[1] - origin[1]) / length
    return origin[0] + dx * along - dy * across, origin[1] + dy * along + dx * across


def _shaft(points: Sequence[Point], colour: str, dashes: str | None = None) -> Element:
    d = line_through(points)
    halo = tag("path", d=d, stroke=WHITE, stroke_width=6.5, stroke_opacity=0.75)
    return tag("g", halo, tag("path", d=d, stroke=colour, stroke_width=3.5, stroke_dasharray=dashes), fill="none")


def arrow(route: Sequence[Point], colour: str = INK, clear: float = 0) -> Element | None:
    """A move: a solid line that stops `clear` short of its last point."""
    points = [point for point, _ in groupby(route)]
    if len(points) < 2:
        return None
    back = partial(_towards, points[-1], points[-2])
    head = outline([back(clear), back(clear + 14, 8), back(clear + 14, -8)])
    return tag("g", _shaft([*points[:-1], back(clear + 10)], colour), tag("path", d=head, fill=colour, stroke=WHITE))


def attack_arrows(ends: Iterable[tuple[Point, Point]], clear: float, colour: str = ATTACK) -> tuple[Element, Element]:
    """Attacks: dashed lines, to go under the pieces, and their barbed heads, to go over them.

    Each keeps to one side, so that the answer to it shows too.
    """
    shafts, heads = [], ""
    for origin, goal in (pair for pair in ends if pair[0] != pair[1]):
        at, tip = partial(_towards, origin, goal), math.dist(origin, goal) - clear + 4
        shafts.append(_shaft([at(0, 11), at(tip - 10, 11)], colour, "6 4"))
        heads += outline([at(tip, 11), at(tip - 14, 18), at(tip - 10, 11), at(tip - 14, 4)])
    fill = "#ffd84a" if colour == ATTACK else WHITE
    return tag("g", *shafts), tag(
        "g", tag("path", d=heads, fill=fill, stroke=colour, stroke_width=1.5) if heads else None
    )


def move_key() -> Key:
    return tag("g", arrow([(-19, 0), (21, 0)])), "moved"


def attack_key(meaning: str = "attacked", colour: str = ATTACK) -> Key:
    return tag("g", *attack_arrows([((-20, -11), (17, -11))], 0, colour)), meaning


def player_label(name: str, is_reader: bool) -> str:
    """A player's name for the legend, cut so that it leaves room for the rest."""
    return clipped(name, _LEGEND_TYPE, 220) + " (you)" * is_reader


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
            if x + (room := 30 + text_width(text, _LEGEND_TYPE)) > WIDTH - _EDGE:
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


def swatch(fill: str, *marks: Element | None) -> Element:
    """A square of ground, for the legend."""
    return tag("g", tag("rect", x=-20, y=-20, width=40, height=40, fill=fill, stroke=FAINT), *marks)
