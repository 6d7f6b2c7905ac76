"""The manual's pages, and the fenced blocks in them."""

from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    # The first word after the fence, and the others.
    kind: str
    marks: tuple[str, ...]
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"


def parsed(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


BLOCKS = [
    Block(page, token.map[0] + 1, (token.info.split() or [""])[0], tuple(token.info.split()[1:]), token.content)
    for page in PAGES
    for token in parsed(page)
    if token.type == "fence"
]


def blocks(kind, page=None):
    return [block for block in BLOCKS if block.kind == kind and page in (None, block.page.name)]
