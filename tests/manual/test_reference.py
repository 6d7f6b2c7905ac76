"""What the manual lists and quotes is what the code has."""

import inspect
import json
import re
import tomllib
from dataclasses import fields

import pytest

from pbem import engine
from pbem.cli import main
from pbem.cli.settings import Settings
from pbem.history.formats import installed
from pbem.web.api.routes import ROUTES
from tests.manual.pages import BLOCKS, PAGES, ROOT, blocks, codes, table
from tools.surface import PUBLIC

FENCES = (
    r"sh( server| installs| not-run)?|orders( \w+)?|orders \w+ [\w-]+( each)?"
    r"|words (new|invited|playing|mastering|club|tournament|tutorial|\w+ [\w-]+( each)?)"
    r"|python( \S+\.py)?|text( letter \w+ [\w-]+)?|toml|json|ini"
)


def test_no_block_escapes_the_tests_by_its_fence():
    assert [str(block) for block in BLOCKS if not re.fullmatch(FENCES, " ".join([block.kind, *block.marks]))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.+)", target.read_text(), re.M) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor


def test_the_readmes_tables_lead_to_every_page():
    tables = PAGES[0].read_text().partition("## The manual")[2]
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in tables] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_file_of_the_source_that_is_named_exists(page):
    paths = [code for code in codes(page) if re.fullmatch(r"(pbem|tests|tools)/[a-z0-9_/.]+", code)]
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("block", blocks("python"), ids=str)
def test_python_runs_or_is_quoted_from_its_file(block):
    if block.marks:
        assert " ".join(block.text.split()) in " ".join((ROOT / block.marks[0]).read_text().split())
    else:
        exec(block.text, {})


@pytest.mark.parametrize("block", blocks("toml") + blocks("json") + blocks("ini"), ids=str)
def test_data_is_well_formed(block):
    if block.kind == "ini":
        known = {f"PBEM_{field.name.upper()}" for field in fields(Settings)}
        names = {line.partition("=")[0] for line in block.text.splitlines()}
        assert {name for name in names - known if name not in (ROOT / "deploy/compose.yaml").read_text()} == set()
    elif block.kind == "toml":
        assert tomllib.loads(f"value = {block.text}" if block.text.startswith("{") else block.text)
    else:
        assert json.loads(block.text)


def test_every_command_and_setting_is_listed():
    listed = " ".join(row[0] for row in table("hosting/commands.md", "Command"))
    assert [name for name in main.commands if not re.search(rf"`(pbem )?{name}\b", listed)] == []
    variables = {row[0].strip("`") for row in table("hosting/settings.md", "Variable")}
    settings = {f"PBEM_{field.name.upper()}" for field in fields(Settings)}
    assert variables ^ settings == {"PBEM_PLUS_ADDRESSING", "PBEM_MAIL_SERVERS"}, "which are kept in the address"


def test_every_route_is_listed():
    listed = {code.partition("[")[0].partition("?")[0] for code in codes(ROOT / "docs/developing/api.md")}
    assert [route.path for route in ROUTES if f"{route.method} {route.path}" not in listed] == []


def test_every_hook_of_a_ruleset_is_described():
    hooks = [name for name, _ in inspect.getmembers(engine.Ruleset, callable) if not name.startswith("_")]
    page = (ROOT / "docs/developing/hooks.md").read_text()
    assert len(hooks) > 20
    assert [hook for hook in hooks if f"`{hook}(" not in page] == []


def test_the_public_surface_is_exactly_what_is_promised():
    rows = table("developing/compatibility.md", "From")
    promised = {(row[0].strip("`"), name) for row in rows for name in re.findall("`(.+?)`", row[2])}
    assert promised == {(module.__name__, name) for module in PUBLIC.values() for name in module.__all__}


def test_the_versions_of_the_formats_are_those_that_are_written(system):
    system.create("treasure")
    header, first, *_ = map(json.loads, system.export().splitlines())
    migrations = len(list((ROOT / "pbem/storage/migrations").glob("*.sql")))
    written = {"Database": migrations, "Event": first["event"]["version"], "Export": header["version"]}
    written |= {f"Rules of `{id}`": f.ruleset.version for id, f in installed().items() if f.is_shipped}
    assert {row[0]: int(row[1]) for row in table("developing/compatibility.md", "Format")} == written
