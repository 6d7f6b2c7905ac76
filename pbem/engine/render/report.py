"""What a player reads, before anyone has chosen between plain text and HTML."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pbem.engine.records import Record

# Mail clients leave lines this short alone, even after adding quote marks.
WIDTH = 68
GUARD = "Try:"
# Opens a note that is a comment, so that it can be copied along with its order.
WHY = "// Why:"
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Paragraph(Record, frozen=True):
    """With `sketch`, it is the key to a map in text, and is left out where a picture takes that map's place."""

    text: str
    sketch: bool = False


class Items(Record, frozen=True):
    lines: Sequence[str]
    numbered: bool = False


class Row(Record, frozen=True):
    """`line` says it all in a sentence. A table shows the `cells` instead, with the `note` across the row below."""

    line: str
    cells: Sequence[str]
    note: str = ""


class Table(Record, frozen=True):
    """A hand or a roster. Columns do not survive plain text on a phone, so there it is a list of its rows' lines."""

    headers: Sequence[str]
    rows: Sequence[Row]

    @property
    def lines(self) -> list[str]:
        return [row.line for row in self.rows]


class Diagram(Record, frozen=True):
    """Lines that only make sense in a fixed-width font. A `sketch` is a map that the game's picture shows better."""

    lines: Sequence[str]
    sketch: bool = False


class Example(Record, frozen=True):
    """An order that would work. It is shown after "Try:"."""

    order: str
    note: str = ""


class Attachment(Record, frozen=True):
    """A text file that goes with a report. Orders in it run only if a player edits it and sends it back."""

    name: str
    text: str
    # Anything else is sent exactly as it is, under its own name.
    template: bool = True


class Link(Record, frozen=True):
    """To one of the service's own pages. A ruleset has no use for it."""

    text: str
    url: str


Block = Paragraph | Items | Table | Diagram | Example | Attachment | Link


class Section(Record, frozen=True):
    """In plain text, a `compact` one has no blank line between its blocks, unless it needs one."""

    title: str
    blocks: Sequence[Block]
    compact: bool = False


class Brief(Record, frozen=True):
    """What a letter says in place of the whole story and report. `summary` follows the words "In short:"."""

    summary: str
    story: Sequence[Block]
    position: Sequence[Section]


def is_sketch(block: Block) -> bool:
    return isinstance(block, Paragraph | Diagram) and block.sketch


def listing(title: str, lines: Iterable[str]) -> Section:
    """A section of items, which is left out of the report if there are none."""
    lines = list(lines)
    return Section(title, [Items(lines)] if lines else [])


def as_text(sections: Iterable[Section]) -> str:
    return printable("\n\n".join(_section(section) for section in sections if section.blocks))


def printable(text: str) -> str:
    """Without the control characters by which somebody's words could drive a terminal."""
    return _CONTROLS.sub("", text)


def _section(section: Section) -> str:
    blocks = _with_files_together(section.blocks) if section.compact else section.blocks
    body = _block(blocks[0]) + "".join(_joined(*pair, section.compact) for pair in pairwise(blocks))
    # An example opens a paragraph, so that no re-wrapping parts its guard from it.
    gap = "\n\n" if isinstance(blocks[0], Example) else "\n"
    return f"{_fill(f'== {section.title} ==')}{gap}{body}" if section.title else body


def _with_files_together(blocks: Sequence[Block]) -> list[Block]:
    names = [block.name for block in blocks if isinstance(block, Attachment)]
    files = [Paragraph(f"Attached: {', '.join(names)}")] * bool(names)
    return [*files, *(block for block in blocks if not isinstance(block, Attachment))]


def _joined(above: Block, block: Block, compact: bool) -> str:
    match above, block:
        case (Example(), _) | (_, Example()) | (Diagram(), Diagram()):
            return f"\n\n{_block(block)}"
    return "\n" * (2 - compact) + _block(block)


def _block(block: Block) -> str:
    match block:
        case Paragraph(text):
            return _fill(text)
        case Items(lines, True):
            return "\n".join(_fill(line, f"{number}: ", "   ") for number, line in enumerate(lines, 1))
        case Items() | Table():
            return "\n".join(_fill(line, "- ", "  ") for line in block.lines)
        case Diagram(lines):
            return "\n".join(line.rstrip() for line in lines)
        case Example(order, note) if note.startswith(WHY):
            return f"{GUARD} {order}\n{_fill(note, '', '// ')}"
        case Example(order, note):
            return f"{GUARD} {order}" + (f"\n{_fill(f'({note})', '     ', '      ')}" if note else "")
        case Attachment(name):
            return f"Attached: {name}"
        case Link(text, url):
            return f"{_fill(f'{text}:')}\n{url}"


def lines_of(blocks: Iterable[Block]) -> list[str]:
    """What the blocks state, with no examples or attachments."""
    stated = (block for block in blocks if isinstance(block, Paragraph | Items | Table | Diagram))
    return [line for block in stated for line in ([block.text] if isinstance(block, Paragraph) else block.lines)]


def examples(sections: Iterable[Section]) -> list[Example]:
    return [block for section in sections for block in section.blocks if isinstance(block, Example)]


def attachments(sections: Iterable[Section]) -> list[Attachment]:
    return [block for section in sections for block in section.blocks if isinstance(block, Attachment)]


def _fill(text: str, first: str = "", later: str = "") -> str:
    if 0 < len(text) <= WIDTH - len(first) and text.isprintable() and text[-1] != " ":
        return first + text
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_long_words=False, break_on_hyphens=False
    )


def listed(items: Iterable[str], word: str = "and") -> str:
    """Join as people do: "a", "a and b", "a, b and c"."""
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {word} {last}" if most else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")
