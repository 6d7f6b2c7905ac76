"""Build SVG in which text can only ever be text.

Pictures are inlined in pages under a strict content security policy, several to a page, so
only these elements and attributes exist: nothing that styles, runs, links or needs an id.
"""

import re
from collections.abc import Iterable
from typing import TypeAlias
from xml.etree.ElementTree import Element, tostring

Point: TypeAlias = tuple[float, float]
Value: TypeAlias = str | float | None

ELEMENTS = frozenset({"svg", "g", "title", "rect", "circle", "path", "text"})
ATTRIBUTES = frozenset(
    {
        *("xmlns", "viewBox", "role", "aria-label", "pointer-events", "transform", "opacity"),
        *("x", "y", "width", "height", "rx", "cx", "cy", "r", "d", "fill", "fill-opacity"),
        *("stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"),
        *("font-family", "font-size", "font-weight", "text-anchor"),
        *("data-place", "data-piece", "data-on-place", "data-on-piece"),
    }
)
# What XML cannot hold even when escaped, and the marks that would reverse the words after a name.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def tag(name: str, *children: Element | None, text: str = "", **attributes: Value) -> Element:
    """`stroke_width` is written stroke-width. A child or an attribute that is None is left out."""
    written = {key.replace("_", "-"): _written(value) for key, value in attributes.items() if value is not None}
    if unknown := ({name} - ELEMENTS) | (written.keys() - ATTRIBUTES):
        raise ValueError(f"A picture may not use {', '.join(sorted(unknown))}.")
    element = Element(name, written)
    element.text = _written(text)
    element.extend(child for child in children if child is not None)
    return element


def _written(value: str | float) -> str:
    return _UNWRITABLE.sub("", value) if isinstance(value, str) else f"{round(value, 2) + 0:g}"


def line_through(points: Iterable[Point]) -> str:
    """The `d` of a path."""
    return "M" + " ".join(f"{round(x, 1) + 0:g} {round(y, 1) + 0:g}" for x, y in points)


def outline(points: Iterable[Point]) -> str:
    return line_through(points) + "z"


def placed(at: Point, scale: float = 1) -> str:
    """The `transform` of something drawn around the origin."""
    return f"translate({_written(at[0])} {_written(at[1])})" + (f" scale({scale:.4g})" if scale != 1 else "")


def markup(element: Element) -> str:
    return tostring(element, encoding="unicode")
