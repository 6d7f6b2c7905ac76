"""A turn's letter is short, and all that it leaves out is attached or comes with "status"."""

import statistics

import pytest

from pbem.engine.render.report import WIDTH
from pbem.games.warlords import Warlords
from pbem.service.play import help
from tests.support.system import System, to


def turn_letters(system, ruleset, count):
    system.create(ruleset, "Ada", "Bot")
    letters = system.letters()
    while len(letters) < count and system.asked:
        orders = help.hint(system.game, 0)
        letters += system.answer(letters[-1], orders)
    return letters


@pytest.fixture(scope="module", params=[("warlords", 75), ("lshtg", 100), ("warleader", 120)], ids=lambda p: p[0])
def played(request, tmp_path_factory):
    system = System(tmp_path_factory.mktemp("letters"))
    yield system, turn_letters(system, request.param[0], 6), request.param[1]
    system.store.close()


def test_later_letters_are_short_and_no_wider_than_before(played):
    _, letters, most = played
    # One game's dice may be unusually bloody. The benchmark holds the medians themselves.
    assert statistics.median(len(letter.text.splitlines()) for letter in letters[2:]) < 1.25 * most
    wide = [line for letter in letters for line in letter.text.splitlines() if len(line) > WIDTH and " " in line]
    assert [line for line in wide if not line.startswith("Try: ")] == []


def test_the_first_lines_say_what_is_wanted_by_when_and_what_happened(played):
    for letter in played[1][1:-1]:
        opening = " ".join(letter.text.splitlines()[:8])
        assert "Reply by" in opening and "In short: you have" in opening


def test_no_paragraph_plays_if_it_comes_back_unquoted(played):
    system, letters, _ = played
    paragraphs = [part for letter in letters for part in letter.text.split("\n\n") if "Try:" not in part]
    assert [part for part in paragraphs if system.would_act_on(part.splitlines())] == []


def test_the_full_report_plays_nothing_if_a_reply_brings_it_back(system):
    letter = turn_letters(system, "warlords", 2)[-1]
    [file], reply, position = letter.message.iter_attachments(), letter.reply("end"), system.game.position
    reply.add_attachment(file.get_content(), "application", "octet-stream", filename=file.get_filename())
    system.receive(reply)
    system.work()
    assert system.played(position) == ["end"]


def test_the_sums_and_the_key_are_in_the_file_and_in_the_answer_to_status(system):
    first, *_, letter = turn_letters(system, "warleader", 4)
    [status] = system.answer(letter, "status")
    assert "North is up" in first.words and not first.files
    for words in ("North is up", "Blood "):
        assert words not in letter.words and words in letter.files["full-report.txt"] and words in status.words


def test_many_orders_are_counted_and_the_file_lists_them(system):
    letter = turn_letters(system, "lshtg", 2)[-1]
    orders = [f"queue Home {count} Citizen, 1 Scout, 1 Warrior" for count in range(1, 10)]
    [answer] = system.answer(letter, "\n".join([*orders, "end"]))
    assert "Carried out: 10 orders." in answer.words
    assert all(f'Carried out: "{order}"' in answer.files["full-report.txt"] for order in orders)


def test_a_missed_deadline_is_told(system):
    system.create("warlords", "Ada", "Bot")
    system.answer(to("Ada", system.letters()), "ready")
    assert any("In short:" in each.words and "You let a deadline pass." in each.words for each in system.wait(100))


def test_a_letter_that_cannot_be_shortened_goes_whole(system, monkeypatch, caplog):
    monkeypatch.setattr(Warlords, "brief", lambda *_: 1 / 0)
    assert "== The board ==" in turn_letters(system, "warlords", 2)[-1].text
    assert "could not be shortened" in caplog.text
