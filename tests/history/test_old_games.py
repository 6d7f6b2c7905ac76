"""Games that were stored earlier still open, verify and play on. `make fixtures` writes them."""

import json

import pytest
from msgspec import structs

from pbem.games.warlords import Warlords
from pbem.games.warlords.reports.reference import card_text
from pbem.games.warlords.rules.definitions import CARDS
from pbem.history import events
from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.history.formats import installed
from pbem.history.reports import story
from pbem.history.reports.seen import Reader
from pbem.service.lobby import creating
from pbem.service.play.voting import votes
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from tests.support.paths import FIXTURES
from tests.support.system import to
from tools.make_fixtures import is_mid_effect

FILES = sorted(FIXTURES.glob("*/*.jsonl.gz"))


def load(system, file):
    with file.open("rb") as opened:
        read = export.read(opened)
    found = audit(read)
    system.id = transact(system.service, OPERATOR, lambda uow: creating.imported(uow, read, found, [])).row.id
    system.start()
    assert system.store.events.links(system.id)[: len(read.links)] == read.links
    return found


def test_there_is_a_running_and_a_finished_game_of_each_ruleset():
    shipped = [id for id, format in installed().items() if format.is_shipped]
    assert {file.name for file in FILES} == {
        f"{id}-{state}.jsonl.gz" for id in shipped for state in ("running", "finished")
    }


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_a_stored_game_loads_verifies_and_plays_on(system, file):
    found = load(system, file)
    assert found.rerun or found.other_versions
    assert (found.game.status == "finished") == ("finished" in file.name)
    assert is_mid_effect(found.game) or file.name != "warlords-running.jsonl.gz"
    told = story.story(system.game, system.store.events.links(system.id), Reader(0, whole=True), story.Filter())
    assert sum(len(entry.lines + entry.records) for entry in told) > 20
    if found.game.status == "finished":
        system.as_operator(lambda update: votes.propose(update, events.Rewind(5), ""))
    position = system.game.position
    system.play_on(2)
    assert system.audit().game.position >= position + 2


def test_changing_a_cards_figure_leaves_history_as_it_was_and_the_game_goes_on(system, monkeypatch):
    system.create("warlords", "Ada", "Ben")
    system.play_on(6)
    before, links = system.game, system.store.events.links(system.id)
    system.letters()
    for definition in CARDS.values():
        monkeypatch.setattr(
            definition, "figures", structs.replace(definition.figures, cost=definition.figures.cost + 1)
        )
    system.start()
    assert (system.game, system.store.events.links(system.id)) == (before, links)
    assert system.audit().other_versions == {}

    monkeypatch.setattr(Warlords, "version", Warlords.version + 1)
    system.play_on(2)
    assert "rules were corrected" in to("Ada", system.letters()).words
    assert list(system.audit().other_versions) == [Warlords.version - 1]

    def archer(id):
        cards = json.loads(system.store.events.links(id)[0].body)["setup"]["data"]["cards"]
        return next(card["cost"] for card in cards if card["name"] == "Archer")

    assert (archer(system.id), archer(system.create())) == (3, 4)


def test_a_game_from_before_a_card_was_corrected_shows_its_new_text(system):
    load(system, FIXTURES / "1/warlords-running.jsonl.gz")
    revive = system.game.play.setup.data.by_name["Revive"]
    assert "sacrifice" in revive.text
    assert card_text(revive) == f"Fast spell. {CARDS['Revive'].figures.text}"
