"""Games that were stored earlier still open, verify and play on. `make fixtures` writes them."""

import json
from pathlib import Path

import pytest
from msgspec import structs

from pbem.campaign import creation, votes
from pbem.campaign.visit import OPERATOR, carry_out
from pbem.games.warlords import Warlords
from pbem.games.warlords.rules.cardbook import CARDS
from pbem.history import events, export, story
from pbem.history.audit import audit
from pbem.history.formats import installed
from pbem.history.seen import Reader
from tests.fixtures.make import is_mid_effect
from tests.service import to

FILES = sorted((Path(__file__).parents[1] / "fixtures").glob("*/*.jsonl.gz"))


def load(service, file):
    with file.open("rb") as opened:
        read = export.read(opened)
    found = audit(read)
    service.id = carry_out(service.campaign, OPERATOR, lambda visit: creation.imported(visit, read, found, [])).row.id
    service.start()
    assert service.store.links(service.id)[: len(read.links)] == read.links
    return found


def test_there_is_a_running_and_a_finished_game_of_each_ruleset():
    shipped = [id for id, format in installed().items() if format.is_shipped]
    assert {file.name for file in FILES} == {
        f"{id}-{state}.jsonl.gz" for id in shipped for state in ("running", "finished")
    }


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_a_stored_game_loads_verifies_and_plays_on(service, file):
    found = load(service, file)
    assert found.rerun or found.other_versions
    assert (found.game.status == "finished") == ("finished" in file.name)
    assert is_mid_effect(found.game) or file.name != "warlords-running.jsonl.gz"
    told = story.story(service.game, service.store.links(service.id), Reader(0, whole=True), story.Filter())
    assert sum(len(entry.lines) for entry in told) > 20
    if found.game.status == "finished":
        service.as_operator(lambda sitting: votes.propose(sitting, events.Rewind(5), ""))
    position = service.game.position
    service.play_on(2)
    assert service.audit().game.position >= position + 2


def test_changing_a_cards_figure_leaves_history_as_it_was_and_the_game_goes_on(service, monkeypatch):
    service.create("warlords", "Ada", "Ben")
    service.play_on(6)
    before, links = service.game, service.store.links(service.id)
    service.letters()
    for definition in CARDS.values():
        monkeypatch.setattr(
            definition, "figures", structs.replace(definition.figures, cost=definition.figures.cost + 1)
        )
    service.start()
    assert (service.game, service.store.links(service.id)) == (before, links)
    assert service.audit().other_versions == {}

    monkeypatch.setattr(Warlords, "version", Warlords.version + 1)
    service.play_on(2)
    assert "rules were corrected" in to("Ada", service.letters()).words
    assert list(service.audit().other_versions) == [Warlords.version - 1]

    def archer(id):
        cards = json.loads(service.store.links(id)[0].body)["setup"]["data"]["cards"]
        return next(card["cost"] for card in cards if card["name"] == "Archer")

    assert (archer(service.id), archer(service.create())) == (3, 4)
