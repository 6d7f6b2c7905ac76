import pytest

from pbem.history import snapshots
from pbem.history.chain import chained
from pbem.history.events import Rewind
from pbem.history.game import beginning, replay
from pbem.service.play.voting import votes
from pbem.service.transactions import loading
from tests.support import matches


@pytest.mark.parametrize("ruleset", matches.SHIPPED)
def test_each_position_of_a_real_game_comes_back_from_its_snapshot(ruleset):
    links = matches.played(ruleset).links
    start = beginning(links[0])
    for _, game in start.walk(links):
        assert snapshots.thawed(start, snapshots.frozen(game)) == game


@pytest.fixture
def played(system, monkeypatch):
    """Twenty positions, with a rewind across two snapshots."""
    monkeypatch.setattr(loading, "SNAPSHOT_EVERY", 4)
    system.create("treasure", size=9, rounds=50)
    while system.game.position < 20:
        if system.game.position == 13:
            system.as_operator(lambda update: votes.propose(update, Rewind(5), "A test"))
        assert system.send(system.asked[0], "end").status == "accepted"
    system.start()
    return system


def stored(system):
    return system.store.database.read("SELECT position, code FROM snapshots ORDER BY position")


@pytest.mark.both_databases
def test_every_position_loads_the_same_with_snapshots_and_folds_few_events(played, monkeypatch):
    links, folds = played.store.events.links(played.id), []
    assert [position for position, _ in stored(played)] == [4, 8, 12, 16, 20]
    assert all(played.service.game(played.id, at) == replay(links[:at]) for at in range(1, 21))
    monkeypatch.setattr("pbem.history.game.chained", lambda *parts: folds.append(1) or chained(*parts))
    assert (played.service.game(played.id, 19).position, len(folds)) == (19, 3)


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM snapshots",
        "UPDATE snapshots SET code = 'of another version'",
        "UPDATE snapshots SET data = substr(data, 1, 40)",
    ],
)
def test_snapshots_that_are_gone_stale_or_damaged_are_made_again(played, harm):
    before = stored(played)
    played.store.database.run(harm)
    assert played.game == replay(played.store.events.links(played.id))
    assert stored(played) == before


def test_another_games_snapshot_is_not_believed(played):
    first = played.id
    played.create("treasure")
    played.store.database.run("UPDATE snapshots SET game = ? WHERE game = ?", played.id, first)
    played.start()
    assert played.game == replay(played.store.events.links(played.id))
