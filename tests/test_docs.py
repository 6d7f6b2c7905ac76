"""What the manual shows can be typed."""

import re
from pathlib import Path

import pytest

from pbem.campaign.words import finding, topics
from pbem.engine.language import read
from tests.warlords.table import WARLORDS, new_game

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ORDERS = [
    line
    for page in PAGES
    for block in re.findall(r"```orders\n(.*?)```", page.read_text(), re.S)
    for line in block.splitlines()
]


@pytest.mark.parametrize("line", ORDERS)
def test_each_example_order_is_read(line):
    reading = read(WARLORDS.ruleset.grammar(new_game("Ada", "Ben", "Bot").state.setup), [line])
    assert (reading.problems, bool(reading.lines)) == ([], True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file(page):
    links = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


WORDS = [
    line
    for page in PAGES
    for block in re.findall(r"```words\n(.*?)```", page.read_text(), re.S)
    for line in block.splitlines()
]


@pytest.mark.parametrize("line", WORDS)
def test_each_example_of_the_services_words_is_one(line):
    assert len(finding.find(None, [line], chat=True).commands) == 1


def test_each_word_that_help_offers_is_in_the_manual():
    manual = (ROOT / "docs/campaign.md").read_text() + (ROOT / "docs/audit.md").read_text()
    openings = {re.split(r" [A-Z\[]|\|", word.usage)[0] for word in topics.WORDS if word.summary}
    assert [opening for opening in openings if not re.search(rf"(?m)(^|`){opening}", manual)] == []
