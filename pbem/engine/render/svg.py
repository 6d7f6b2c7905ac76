"""Build SVG in which text can only ever be text.

Pictures are inlined in pages under a strict content security policy, several to a page, so
only these elements and attributes exist: nothing that styles, runs, links or needs an id.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias
from xml.etree.ElementTree import Element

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
_NAMES = {name.replace("-", "_"): name for name in ATTRIBUTES}
# What XML cannot hold even when escaped, and the marks that would reverse the words after a name.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SPECIAL = re.compile('[&<>"\t\n\r]')
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
)


def tag(name: str, *children: Element | None, text: str = "", **attributes: Value) -> Element:
    """`stroke_width` is written stroke-width. A child or an attribute that is None is left out."""
    written = {_NAMES.get(key, key): _written(value) for key, value in attributes.items() if value is not None}
    if name not in ELEMENTS or not ATTRIBUTES.issuperset(written):
        unknown = ({name} - ELEMENTS) | {key.replace("_", "-") for key in written.keys() - ATTRIBUTES}
        raise ValueError(f"A picture may not use {', '.join(sorted(unknown))}.")
    element = Element(name, written)
    element.text = _written(text)
    for child in children:
        if child is not None:
            element.append(child)
    return element


def _written(value: str | float) -> str:
    if isinstance(value, str):
        return value if value.isprintable() else _UNWRITABLE.sub("", value)
    return _number(value)


# A board has the same few numbers over and over.
@lru_cache(maxsize=1024)
def _number(value: float, decimals: int = 2) -> str:
    return f"{round(value, decimals) + 0:g}"


def line_through(points: Iterable[Point]) -> str:
    """The `d` of a path."""
    return "M" + " ".join([f"{_number(x, 1)} {_number(y, 1)}" for x, y in points])


def outline(points: Iterable[Point]) -> str:
    return line_through(points) + "z"


def placed(at: Point, scale: float = 1) -> str:
    """The `transform` of something drawn around the origin."""
    return f"translate({_written(at[0])} {_written(at[1])})" + (f" scale({scale:.4g})" if scale != 1 else "")


def markup(element: Element) -> str:
    """As ElementTree's `tostring` would write it, in a third of the time."""
    attributes = element.attrib
    if _SPECIAL.search("".join(attributes.values())):
        attributes = {name: value.translate(_ESCAPES) for name, value in attributes.items()}
    start = element.tag
    for name, value in attributes.items():
        start += f' {name}="{value}"'
    inside = element.text.translate(_ESCAPES) if element.text else ""
    if len(element):
        inside += "".join(map(markup, element))
    tail = element.tail.translate(_ESCAPES) if element.tail else ""
    return f"<{start}>{inside}</{element.tag}>{tail}" if inside else f"<{start} />{tail}"
