"""The manual's examples of the service's words are mailed to it, in the order of their page."""

import re

import pytest

from pbem.campaign import votes
from pbem.campaign.words import topics
from pbem.history.events import Pause
from pbem.mail import correspondence
from pbem.storage.rows import Commit
from tests.campaign.test_invitations import start
from tests.manual.pages import ROOT, blocks, table
from tests.service import to


def at(stage):
    return [block for block in blocks("words") if block.marks == (stage,)]


def mail(service, letter, line):
    """Ada's reply must be carried out. Ben agrees to a pause and to nothing else, so that the game goes on."""
    answers = [answer.words for answer in service.answer(letter, line) if answer.to == letter.to]
    assert any("Carried out" in words and "Not acted on" not in words for words in answers), (line, answers)
    if vote := service.game.table.voting.open:
        service.send(1, f"vote {'yes' if isinstance(vote.motion, Pause) else 'no'}")
        service.letters()


def playing(service, ruleset):
    service.answer(to("Ben", start(service, f"new {ruleset} with ben@example.org")), "accept")
    for _ in range(4):
        service.send(service.asked[0], "end")
    return to("Ada", service.letters())


@pytest.mark.parametrize("block", at("new"), ids=str)
def test_a_fresh_mail_starts_a_game(service, block):
    letters = start(service, block.text)
    assert (len(service.store.games()), any("acted on" in letter.words for letter in letters)) == (1, False)


@pytest.mark.parametrize("block", at("invited") + at("playing"), ids=str)
def test_each_line_of_a_block_is_carried_out(service, block):
    if block.marks == ("invited",):
        letter = to("Ada", start(service))
    else:
        letter = playing(service, "warlords" if "Warlord" in block.text else "treasure")
    for line in block.text.splitlines():
        mail(service, letter, line)


def test_each_of_the_words_in_the_players_tables_is_carried_out(service, monkeypatch):
    monkeypatch.setattr(votes, "PROPOSALS_BETWEEN_MOVES", 10)
    monkeypatch.setattr(correspondence, "ANSWERS_AN_HOUR", 100)
    letter = playing(service, "treasure")
    lines = [line for row in table("players.md", "Words") for line in re.findall("`(.+?)`", row[0])]
    assert len(lines) > 30
    service.store.commit(Commit(aliases=[("ada@example.org", "ada@work.example")]))
    for line in lines:
        mail(service, letter, line.replace("3f9a01c2", service.id))


def test_each_word_that_help_offers_is_in_the_manual():
    manual = "".join((ROOT / f"docs/{name}.md").read_text() for name in ("players", "organisers", "audit"))
    openings = {re.split(r" [A-Z\[]|\|", word.usage)[0] for word in topics.WORDS if word.summary}
    assert [opening for opening in openings if not re.search(rf"(?m)(^|`){opening}", manual)] == []
