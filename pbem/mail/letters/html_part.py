"""A letter's HTML part, kept under the size at which Gmail cuts a mail short."""

import binascii
from collections.abc import Sequence

import jinja2
from msgspec.structs import replace

from pbem.engine.render.report import (
    GUARD,
    Attachment,
    Block,
    Diagram,
    Items,
    Link,
    Paragraph,
    Section,
    Table,
    as_text,
    is_sketch,
)
from pbem.mail.letters.pictures import Illustrated

# Gmail clips at 102 kB, headers included.
MOST_BYTES = 90_000
WHOLE_LETTER = "whole-letter.txt"
_CUT = Paragraph(f"The rest of this part is in {WHOLE_LETTER}, which is attached.")

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("pbem.mail.letters"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.tests["sketch"] = is_sketch
_templates.tests.update(
    {
        kind.__name__: lambda block, kind=kind: isinstance(block, kind)
        for kind in (Paragraph, Items, Table, Diagram, Attachment, Link)
    }
)


def page(sections: Sequence[Section]) -> tuple[str, list[Attachment]]:
    """If its longest parts have to be cut, the whole text comes too, as a file."""
    kept, files = list[Section](), list[Attachment]()
    for section in sections:
        kept.insert(len(kept) - (section.ahead if isinstance(section, Illustrated) else 0), section)
    while (size := _size(html := _html(kept))) > MOST_BYTES:
        files = files or [Attachment(WHOLE_LETTER, as_text(sections) + "\n")]
        sizes = [_size(_html([section])) - _size(_html([])) for section in kept]
        if max(sizes) < 2_000:
            # A great many short parts. The last ones have the reference that a reply needs.
            kept[len(kept) * MOST_BYTES // size - 5 : -2] = [Section("", [_CUT])]
            continue
        longest = sizes.index(max(sizes))
        kept[longest] = replace(kept[longest], blocks=[*_halved([b for b in kept[longest].blocks if b != _CUT]), _CUT])
        if kept[longest].blocks == [_CUT]:
            kept[longest] = Section(kept[longest].title[:200], [_CUT])
    return html, files


def _html(sections: Sequence[Section]) -> str:
    return _templates.get_template("letter.html").render(sections=sections, guard=GUARD)


def _size(html: str) -> int:
    """As it is sent."""
    sent = binascii.b2a_qp(html.encode())
    return len(sent) + sent.count(b"\n")


def _halved(blocks: Sequence[Block]) -> Sequence[Block]:
    match blocks:
        case [Items(lines) | Diagram(lines) as block] if len(lines) > 1:
            return [replace(block, lines=lines[: len(lines) // 2])]
        case [Table(_, rows) as block] if len(rows) > 1:
            return [replace(block, rows=rows[: len(rows) // 2])]
    return blocks[: len(blocks) // 2]
