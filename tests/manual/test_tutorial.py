"""The game that the tutorial builds, made from the page's own blocks."""

import ast
import re
import sys
from types import ModuleType

import pytest

from pbem.engine import Ruleset
from pbem.history.formats import Format, installed
from pbem.playtest import check_conformance
from tests.manual.pages import ROOT, blocks
from tests.support.system import to
from tests.web.pages.hosting import Host

FILE = "examples/minefield/pbem_minefield.py"
PARTS = [block.text for block in blocks("python") if block.page.name == "rulesets.md" and block.marks == (FILE,)]
SOURCE = "\n".join(PARTS)


@pytest.fixture
def install(monkeypatch):
    def install(source=SOURCE):
        monkeypatch.setitem(sys.modules, "tutorial", module := ModuleType("tutorial"))
        module.__file__ = str(ROOT / FILE)
        exec(source, vars(module))
        monkeypatch.setitem(installed(), "minefield", Format(module.Minefield()))
        return module.Minefield

    return install


def test_the_blocks_make_up_the_whole_example():
    assert ast.dump(ast.parse(SOURCE)) == ast.dump(ast.parse((ROOT / FILE).read_text()))


def test_it_conforms(install):
    install()
    tally = check_conformance("minefield", 2, 3)
    assert min(tally.refusals, tally.scrambles, tally.examples, tally.pictures, tally.rewinds) > 0


def test_the_suite_finds_the_leak_that_the_page_suggests(install):
    install(SOURCE.replace("engine.secret(fact, fact.seat)", "fact"))
    with pytest.raises(AssertionError, match="that its view hides: MinesLaid"):
        check_conformance("minefield", 2, 1)


def test_it_can_be_played_after_the_seventh_hook(install, system):
    ruleset = install(SOURCE.partition("    def turn(")[0])
    assert {name for name in vars(ruleset) if callable(vars(ruleset)[name])} == Ruleset.__abstractmethods__
    system.create("minefield", "Ada", "Bot")
    [letter] = system.answer(system.letters()[0], "I will go to C1, thanks")
    assert "scouts: c1, d7" in letter.words


def test_it_is_played_to_its_end_by_mail(install, system):
    install()
    system.create("minefield", "Ada", "Bot")
    [letter] = system.letters()
    assert re.search(r"^ 1( +\.){3} +A( +\.){3}$", letter.text, re.M)
    assert "cannot reach d4" in to("Ada", system.answer(letter, "move to d4")).words
    assert "not on the board" in to("Ada", system.answer(letter, "move to z9")).words
    assert "c1, maybe" in to("Ada", system.answer(letter, "c1, maybe\nend")).words
    assert system.played() == []
    while system.asked:
        [letter] = system.answer(letter, letter.examples[0])
        assert "still open" not in letter.words
    assert "A Scout reached the far row." in letter.words
    assert system.audit().game.status == "finished"


def test_it_is_played_on_the_page_with_a_picture_to_tap(install, system):
    install()
    system.create("minefield")
    with Host(system) as host:
        page = host.seat(0)
        assert "your mine" in page.text("svg")
        assert page.tree.css_first("[data-on-place]").attributes["data-on-place"] == "move to {place}"
        assert "Your Scout moved to c1" in page.press("Send and end turn", orders="move to c1").words
    assert system.asked == [1]
