"""The manual's examples of the service's words are mailed to it, in the order of their page."""

import re

import pytest

from pbem.history.events import Pause
from pbem.mail.inbound import correspondence
from pbem.service.commands import topics
from pbem.service.play.voting import votes
from pbem.storage.rows import Commit
from tests.manual.pages import ROOT, blocks, table
from tests.service.lobby.inviting import ADA, start
from tests.support.mastering import mastered
from tests.support.system import to


def at(stage):
    return [block for block in blocks("words") if block.marks == (stage,)]


def mail(system, letter, line):
    """Ada's reply must be carried out. Ben agrees to a pause and to nothing else, so that the game goes on."""
    answers = [answer.words for answer in system.answer(letter, line) if answer.to == letter.to]
    assert any("Carried out" in words and "Not acted on" not in words for words in answers), (line, answers)
    if vote := system.game.admin.voting.open:
        system.send(1, f"vote {'yes' if isinstance(vote.motion, Pause) else 'no'}")
        system.letters()


def playing(system, ruleset):
    system.answer(to("Ben", start(system, f"new {ruleset} with ben@example.org")), "accept")
    for _ in range(4):
        system.send(system.asked[0], "end")
    return to("Ada", system.letters())


@pytest.mark.parametrize("block", at("new"), ids=str)
def test_a_fresh_mail_starts_a_game(system, block):
    letters = start(system, block.text)
    assert (len(system.store.games.newest()), any("acted on" in letter.words for letter in letters)) == (1, False)


def test_the_players_tutorial_can_be_followed_whatever_the_dice(system):
    first, *replies = (block.text for block in at("tutorial"))
    letters, said = system.write(ADA, first), []
    for reply in replies:
        letters = system.answer(letters[-1], reply)
        system.id = system.store.games.newest()[0].id
        said.append(" ".join(letter.words for letter in letters))
        while (prompt := system.game.prompt_for(0)) and prompt.question.pace == "response":
            letters = system.answer(letters[-1], "pass")
    [offer] = (block for block in blocks("text") if block.page == at("tutorial")[0].page)
    expected = [
        "has begun",
        "You took the Titans deck",
        'Carried out: "move my Warlord toward g7"',
        " ".join(offer.text.split()),
        '"move my Warlord toward g10"',
        "What the bot would do",
        "Bot has won",
        "Its history is sound.",
    ]
    assert [(part, words) for part, words in zip(expected, said, strict=True) if part not in words] == []


@pytest.mark.parametrize("ruleset", ["warlords", "lshtg", "warleader"])
def test_help_on_a_topic_lists_the_services_words_in_every_game(system, ruleset):
    letter = start(system, f"new {ruleset} with a bot")[-1]
    for topic, (title, _) in [*topics.TOPICS.items(), ("all", topics.TOPICS["mail"])]:
        assert f"== {title} ==" in system.answer(letter, f"help {topic}")[-1].text, topic


@pytest.mark.parametrize("block", at("invited") + at("playing"), ids=str)
def test_each_line_of_a_block_is_carried_out(system, block):
    if block.marks == ("invited",):
        letter = to("Ada", start(system))
    else:
        letter = playing(system, "warlords" if "Warlord" in block.text else "treasure")
    for line in block.text.splitlines():
        mail(system, letter, line)


@pytest.mark.parametrize("block", at("mastering"), ids=str)
def test_each_line_of_a_game_masters_is_carried_out(system, block):
    letter = mastered(system, "option master decides", moves=6)
    for line in block.text.splitlines():
        mail(system, letter, line)


def test_each_of_the_words_in_the_players_tables_is_carried_out(system, monkeypatch):
    monkeypatch.setattr(votes, "PROPOSALS_BETWEEN_MOVES", 10)
    monkeypatch.setattr(correspondence, "ANSWERS_AN_HOUR", 100)
    letter = playing(system, "treasure")
    lines = [line for row in table("players/playing.md", "Words") for line in re.findall("`(.+?)`", row[0])]
    assert len(lines) > 30
    system.store.commit(Commit(aliases=[("ada@example.org", "ada@work.example")]))
    for line in lines:
        mail(system, letter, line.replace("3f9a01c2", system.id))


def test_each_word_that_help_offers_is_in_the_manual():
    manual = "".join(
        (ROOT / f"docs/players/{name}.md").read_text()
        for name in ("playing", "organising", "club", "history", "game-master", "orders")
    )
    openings = {re.split(r" [A-Z\[]|\|", word.usage)[0] for word in topics.WORDS if word.summary}
    assert [opening for opening in openings if not re.search(rf"(?m)(^|`){opening}", manual)] == []


@pytest.mark.parametrize("block", at("club") + at("tournament"), ids=str)
def test_a_fresh_mail_to_the_club_is_carried_out(system, block):
    words = to("Ada", start(system, block.text)).words
    assert ("Carried out" in words, "acted on" in words) == (True, False)
    assert bool(system.store.tournaments.due(system.time * 2)) == (block.marks == ("tournament",))
