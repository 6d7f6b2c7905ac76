"""The shipped games and the examples use only what is public, as anybody else's game must."""

import ast

import pytest

from tests.support.paths import ROOT
from tools.surface import PUBLIC

FOLDERS = sorted(path for root in ("pbem/games", "examples") for path in (ROOT / root).glob("[a-z]*/"))


def private_names(source):
    """Those that it imports from pbem, or reads from a module of pbem's that it has imported."""
    nodes, imported, used = list(ast.walk(ast.parse(source))), {}, set()
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
            used |= {prefix + alias.name for alias in node.names}
    for node in nodes:
        if isinstance(node, ast.Attribute) and (module := imported.get(ast.unparse(node.value))) in PUBLIC:
            used.add(f"{module}.{node.attr}")
    public = {*PUBLIC, *(f"{path}.{name}" for path, module in PUBLIC.items() for name in module.__all__)}
    return sorted(name for name in used - public if name.startswith("pbem.") and not name.startswith("pbem.games."))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_game_uses_only_public_names(folder):
    found = {str(file.relative_to(folder)): private_names(file.read_text()) for file in folder.rglob("*.py")}
    assert found
    assert {file: names for file, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("from pbem.engine.records import Fact", "pbem.engine.records.Fact"),
        ("from pbem.engine import Fact, run", "pbem.engine.run"),
        ("def late():\n    import pbem.history", "pbem.history"),
        ("from pbem.engine.parsing import english as words\nwords.TO, words.END", "pbem.engine.parsing.english.END"),
        ("import pbem.engine\npbem.engine.dice.Stream", "pbem.engine.dice"),
    ],
)
def test_a_private_name_would_be_found(source, name):
    assert private_names(source) == [name]
