"""Pictures in letters.

A letter is stored with its map in text and the picture's SVG beside it. Only as it leaves, away from the
work on moves and incoming mail, does a PNG take the place of both. If none can be made, the text map stays.
"""

import binascii
import gzip
import hashlib
import logging
import re
from collections.abc import Callable, Sequence
from email.message import Message
from email.parser import BytesHeaderParser
from functools import partial
from typing import TypeAlias

from pbem.engine.render.picture import Picture
from pbem.engine.render.report import Section, is_sketch
from pbem.history.reports.briefing import STORY
from pbem.mail.letters.mime_parts import binary, joined, named, text, with_id, written

log = logging.getLogger(__name__)

_SVG = "application/x-pbem-svg+gzip"
# No text can pass for this, since bodies have each "=" encoded, and a header's value never starts a line.
_RELATED = re.compile(rb'\nContent-Type: multipart/related;\s+boundary="([^"]+)"\r\n\r\n')
_PLACE = re.compile(
    r'<!--picture (?P<img><img src="cid:(?P<id>[^"]+)"[^>]*>)-->(?P<sketch>.*?)<!--end of sketch-->', re.S
)

Rasteriser: TypeAlias = Callable[[str], bytes]


class Illustrated(Section, frozen=True, kw_only=True):
    """In HTML, the picture stands in for the section's sketch, or follows its blocks if it has none."""

    picture: Picture
    # How many sections it goes ahead of in HTML, where it is wanted at hand before the story is read.
    ahead: int = 0

    @property
    def picture_id(self) -> str:
        return f"{hashlib.sha256(self.picture.svg.encode()).hexdigest()[:16]}@pbem.invalid"


def illustrated(sections: Sequence[Section], picture: Picture | None) -> list[Section]:
    """Give a report its picture: where it has a map in text, or else at its end."""
    shown = [index for index, section in enumerate(sections) if section.blocks]
    if not (picture and shown):
        return list(sections)
    at = next((index for index in shown if any(map(is_sketch, sections[index].blocks))), shown[-1])
    # Some mail programs quote a picture as its alt text.
    ahead = next((at - index for index in shown if index < at and sections[index].title == STORY), 0)
    drawn = Illustrated(sections[at].title, sections[at].blocks, sections[at].compact, picture=picture, ahead=ahead)
    return [*sections[:at], drawn, *sections[at + 1 :]]


def enclosed(sections: Sequence[Section]) -> list[Message]:
    svgs = {section.picture_id: section.picture.svg for section in sections if isinstance(section, Illustrated)}
    return [with_id(binary(_SVG, gzip.compress(svg.encode(), 3, mtime=0)), f"<{id}>") for id, svg in svgs.items()]


def rendered(raw: bytes, rasteriser: Rasteriser | None) -> bytes:
    """Turn a stored letter into the one to send. With no `rasteriser`, it goes without pictures.

    Only the part with the HTML is written anew: parsing and writing the whole mail would cost more than the picture.
    """
    if not (related := _RELATED.search(raw)):
        return raw
    try:
        boundary = b"--" + related[1]
        end = raw.index(boundary + b"--\r\n", related.end())
        page, *svgs = (part.strip(b"\r\n") for part in raw[related.end() : end].split(boundary)[1:])
        page, *pngs = _mounted(page, svgs, rasteriser)
        after = raw[end + len(boundary) + len(b"--\r\n") :]
        if not pngs:
            return raw[: related.start() + 1] + page + after
        return raw[: related.end()] + joined(related[1], [page, *pngs]) + after
    except Exception:
        log.exception("A letter's pictures could not be put in, so it goes as it was written.")
        return raw


def _mounted(page: bytes, svgs: Sequence[bytes], rasteriser: Rasteriser | None) -> list[bytes]:
    """The HTML part, and a part for each PNG. letter.html puts each img in a comment, and marks its sketch's end."""
    html, parts = binascii.a2b_qp(page.partition(b"\r\n\r\n")[2]).decode(), list[Message]()
    for number, part in enumerate(svgs, 1):
        head, _, body = part.partition(b"\r\n\r\n")
        id = BytesHeaderParser().parsebytes(head)["Content-ID"]
        png = _png(gzip.decompress(binascii.a2b_base64(body)).decode(), rasteriser) if rasteriser else None
        html = _PLACE.sub(partial(_filled, id, bool(png)), html)
        if png:
            parts.append(with_id(named(binary("image/png", png), "inline", f"map-{number}.png"), id))
    return [*map(written, [text("html", html), *parts])]


def _filled(id: str, is_drawn: bool, place: re.Match[str]) -> str:
    return place[0] if f"<{place['id']}>" != id else place["img" if is_drawn else "sketch"]


def _png(svg: str, rasteriser: Rasteriser) -> bytes | None:
    try:
        return rasteriser(svg)
    except Exception as error:
        log.warning("A letter goes without its picture: %r", error)
        return None
