"""A picture as a page sees it."""

from xml.etree.ElementTree import fromstring

SVG = "{http://www.w3.org/2000/svg}"


class Drawn:
    def __init__(self, picture):
        self.svg, self.alt, self.root = picture.svg, picture.alt, fromstring(picture.svg)
        self.pieces = {e.get("data-piece"): e for e in self.root.iter() if e.get("data-piece")}
        self.places = {e.get("data-place") for e in self.root.iter() if e.get("data-place")}
        # The legend comes last, and has a key to only what the picture uses.
        self.legend = texts(self.root[-1])

    def title(self, piece):
        return self.pieces[piece].find(f"{SVG}title").text

    def about(self, place):
        """The title of a place, or else of its group."""
        [group] = [
            e for e in self.root.iter() for shape in e if shape.get("data-place") == place and shape.tag != e.tag
        ][:1]
        shape = next(shape for shape in group if shape.get("data-place") == place)
        return shape.findtext(f"{SVG}title") or group.findtext(f"{SVG}title")

    def lines(self):
        """The paths that are drawn as the shafts of arrows."""
        return [
            e.get("d") for part in self.root[:-1] for e in part.iter(f"{SVG}path") if e.get("stroke-width") == "3.5"
        ]


def texts(element):
    return [text.text for text in element.iter(f"{SVG}text")]


def drawn(table, name):
    """What this player, or with None the public, gets after a rules test's last move."""
    seat = None if name is None else table.scenario.seat(name)
    facts = [told.fact for told in table.scenario.last.facts if told.reaches(seat)]
    return Drawn(table.format.ruleset.picture(table.scenario.desk(seat), facts))
