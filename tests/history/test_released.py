"""What a release offered is still offered, and what it stored still opens. `make fixtures` writes each."""

import gzip
import json
from contextlib import closing

import pytest

from pbem.history.audit import export
from pbem.history.events import MovePlayed
from pbem.history.game import beginning
from pbem.service.people.tokens import check_seat_token
from tests.support.paths import FIXTURES
from tests.support.system import System, to
from tools.surface import surface

RELEASES = sorted(file.parent for file in FIXTURES.glob("*/surface.txt"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def test_no_name_argument_flag_route_setting_or_verb_has_gone(release):
    assert set((release / "surface.txt").read_text().splitlines()) - surface() == set()


def test_its_database_opens_with_its_waiting_mail_tokens_and_reply_addresses(release, tmp_path):
    held = json.loads((release / "server.json").read_text())
    (tmp_path / "pbem.sqlite").write_bytes(gzip.decompress((release / "server.sqlite.gz").read_bytes()))
    system = System(tmp_path)
    with closing(system.store):
        system.id = held["game"]
        assert system.game.head == held["head"]
        assert check_seat_token(system.store, held["Ben's token"], system.time).seat == 1
        letter = to("Ben", system.letters())
        assert ("Good luck" in letter.words, system.asked) == (True, [1])
        system.answer(letter, "ready", To=held["Ben's reply address"])
        assert system.audit().game.position == 4


def test_the_orders_of_its_games_read_as_they_did(release):
    count = 0
    for file in release.glob("*-running.jsonl.gz"):
        with file.open("rb") as opened:
            links = export.read(opened).links
        for event, game in beginning(links[0]).walk(links):
            for line in event.lines if isinstance(event, MovePlayed) else ():
                # A long order's text is kept only in part.
                assert line.text.endswith("...") or game.grammar.reads(line.text) == line.order
                count += 1
    assert count > 20
