"""What the pages and letters need of a picture, however a ruleset has made it."""

from collections.abc import Iterator
from xml.etree.ElementTree import ParseError, fromstring

from pbem.engine.parsing.grammar import Grammar
from pbem.engine.parsing.reader import read
from pbem.engine.render.picture import Picture
from pbem.engine.render.svg import ATTRIBUTES, ELEMENTS

_SVG = "{http://www.w3.org/2000/svg}"


def faults(picture: Picture, grammar: Grammar) -> Iterator[str]:
    try:
        root = fromstring(picture.svg)
    except ParseError as error:
        yield f"is not well-formed: {error}"
        return
    if root.tag != f"{_SVG}svg" or "viewBox" not in root.attrib or not picture.alt:
        yield "needs an svg element with its namespace and a viewBox, and an alt text"
    elements = list(root.iter())
    tags, attributes = {e.tag.removeprefix(_SVG) for e in elements}, {name for e in elements for name in e.attrib}
    if unknown := (tags - ELEMENTS) | (attributes - ATTRIBUTES):
        yield f"uses {', '.join(sorted(unknown))}, which a page does not allow"
    pieces = [element for element in elements if "data-piece" in element.attrib]
    if any(piece.find(f"{_SVG}title") is None or "data-place" not in piece.attrib for piece in pieces):
        yield "has a piece without a title or a data-place"
    others = [piece for piece in pieces if "data-on-place" not in piece.attrib] or pieces
    for piece in pieces:
        place, target = others[0].get("data-place", ""), others[0].get("data-piece", "")
        for template in filter(None, (piece.get("data-on-place"), piece.get("data-on-piece"))):
            order = template.replace("{place}", place).replace("{piece}", target)
            if (reading := read(grammar, [order])).problems or len(reading.lines) != 1:
                yield f'would write "{order}" at a click, which is no order'
