"""The history page, with scripts off."""

import io
import re

import pytest

from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.web.pages.play import history
from tests.support.matches import SHIPPED


def test_each_position_has_an_address(host, system):
    system.create()
    system.play_on(5)
    page, last = host.seat(0).follow("History"), system.game.position
    assert page.text("#entry h2").startswith(f"Position {last},")
    assert page.follow("‹").text("#entry h2").startswith(f"Position {last - 1},")
    for at in range(1, last + 1):
        assert system.service.game(system.id, at).head in page.get(f"?at={at}").words
    assert [page.get(f"?at={at}").status for at in (0, last + 1, "x")] == [404, 404, 422]
    assert re.search(
        r"Ada rolled \d \(d4\) and \d \(d6\) for mind points in turn",
        page.follow("Show only the dice").text(".timeline"),
    )


def test_secrets_open_only_when_the_game_is_over(host, system):
    system.create()
    system.play_on(5)
    page, at = host.seat(0).follow("History"), system.game.position
    hand = re.search(r"Your hand .{60}", host.seat(1).follow("History").words)[0]
    paths = "?as=Ben", "history/position?as=Ben", "export", "verify"
    assert [page.get(path).status for path in paths] == [403] * 4
    assert (hand in page.words, page.tree.css("#fork, [name=as]")) == (False, [])
    assert page.press("Propose the rewind", act="fork").status == 403
    system.send(1, "resign confirm")
    assert [page.get(path).status for path in paths] == [200] * 4
    theirs = page.get(f"?as=Ben&at={at}")
    assert (hand in theirs.words, "as=Ben" in theirs.follow("‹").url) == (True, True)
    assert re.search(r"(Ada|Ben) rolled \d", page.get("?at=5").text(".rolls"))


def test_a_rewind_is_proposed_and_its_branch_stays_readable(host, system):
    system.create()
    system.play_on(4)
    last, page = system.game.position, host.seat(0).follow("History")
    refused = page.press("Propose the rewind", reason="a slip", at=str(last))
    assert (refused.status, 'value="a slip"' in refused.html) == (422, True)
    assert "once Ben agrees" in page.get("?at=4").press("Propose the rewind", reason="a slip").words
    assert re.search("would be undone .* Vote yes .* rolled", host.seat(1).text(".vote"))
    page = host.seat(1).press("Vote yes").follow("History")
    assert [int(node.text()) for node in page.tree.css(".timeline .undone b")] == list(range(5, last + 1))
    assert "Undone by a rewind" in page.get(f"?at={last}").words
    assert "rewound to position 4" in page.text("#entry")
    assert page.text("#report") == page.get("?at=4").text("#report") != page.get(f"?at={last}").text("#report")


def test_a_finished_game_is_verified_downloaded_and_forked(host, system):
    system.create()
    system.play_on(4)
    system.send(1, "resign confirm")
    page = host.seat(0).follow("History")
    assert page.follow("Verify the game").text("h1") == "This game verifies"
    assert audit(export.read(io.BytesIO(page.follow("Download the export").raw))).game.head == system.game.head
    fork = page.get("?at=5").press("Fork the game", bots="on")
    assert (fork.status, system.id in fork.url, "Ada (you)" in fork.words) == (200, False, True)
    assert system.service.game(fork.url[-8:]).people == [0]


def test_a_game_with_the_wrong_seed_does_not_verify(host, system, monkeypatch):
    system.create()
    system.play_on(4)
    system.send(1, "resign confirm")
    write = export.write
    monkeypatch.setattr(export, "write", lambda game, links, seed: write(game, links, bytes(32)))
    assert host.seat(0).get(f"/games/{system.id}/verify").text("h1") == "This game does NOT verify"


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_the_forms_work_as_the_page_opens(host, system, ruleset):
    system.create(ruleset)
    system.play_on(5)
    assert "once Ben agrees" in host.seat(0).follow("History").press("Propose the rewind").words
    system.send(1, "resign confirm")
    page = host.seat(0).follow("History")
    fork = system.service.game(page.press("Fork the game", bots="on").url[-8:])
    assert (fork.status, bool(fork.prompt_for(0))) == ("playing", True)
    assert "leave nothing to play" in page.press("Fork the game", at=str(system.game.position)).words


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_every_roll_counts_what_verify_counts(host, system, ruleset):
    system.create(ruleset)
    system.play_on(8)
    system.send(1, "resign confirm")
    page = host.seat(0).follow("History").follow("Show only the dice")
    assert f" {system.audit().dice} dice were rolled" in page.text("#moves")


def test_a_long_history_is_listed_a_part_at_a_time(host, system, monkeypatch):
    monkeypatch.setattr(history, "LISTED", 4)
    system.create()
    system.play_on(10)
    page, seen = host.seat(0).follow("History"), set()
    while True:
        seen |= {int(node.text()) for node in page.tree.css(".timeline b")}
        if "Earlier" not in page.text("#moves"):
            break
        page = page.follow("Earlier")
    assert (len(page.tree.css(".timeline li")), seen) == (4, set(range(1, system.game.position + 1)))
