"""The manual's pages, and the fenced blocks in them. The words after a fence say how its block is tested.

sh                           run in an empty folder, after the page's earlier ones
sh server                    run there against a real server
sh installs                  run with a home and a place for packages of its own
sh not-run                   needs a machine to set up, or is the tests themselves; its commands are only checked
orders GAME SCENARIO [each]  played from the end of docs/examples/SCENARIO.toml, whole or each line alone
words new|invited|playing    mailed at that stage of a game, as is the first column of a table headed "Words"
words mastering              mailed by a game master who needs no vote
words tutorial               mailed one after another, each in reply to the latest letter
words GAME SCENARIO          rulings, tried on that position
python [FILE]                run, or found in that file
text letter GAME SCENARIO    found in the letter of that position
text, toml, json, ini        shown; the last three are parsed
"""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

from pbem.history.formats import format_of
from pbem.playtest.scenario import Scenario
from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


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


def blocks(kind):
    return [block for block in BLOCKS if block.kind == kind]


def staged(game, name):
    """The scenario, with its moves played."""
    file = tomllib.loads((ROOT / f"docs/examples/{name}.toml").read_text())
    assert file["ruleset"] == game
    scenario = Scenario(format_of(game), file["seats"], file.get("options", {}), file.get("position"))
    for move in file.get("moves", ()):
        scenario.send(move["seat"], move["orders"], move.get("dice", ()))
    return scenario


def codes(page):
    """All that stands between backquotes."""
    return [child.content for token in parsed(page) for child in token.children or () if child.type == "code_inline"]


def table(page, header):
    """The rows, as cells, of the page's tables whose first column has this header."""
    tables = re.findall(rf"^\| {header} \|.*\n\| ---.*\n((?:\|.*\n)+)", (ROOT / "docs" / page).read_text(), re.M)
    return [row.strip("| ").split(" | ") for rows in tables for row in rows.splitlines()]
