from itertools import product

import pytest

from pbem.history import snapshots
from pbem.history.chain import chained
from pbem.history.events import Rewind
from pbem.history.game import beginning, replay
from pbem.history.reports import story
from pbem.history.reports.seen import Reader
from pbem.service.audit import histories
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
    """Twenty positions, with a rewind across snapshots."""
    monkeypatch.setattr(loading, "SNAPSHOT_EVERY", 3000)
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
    sizes = [sum(len(link.body) for link in links[:at]) // 3000 for at in range(21)]
    due = [at for at in range(1, 21) if sizes[at] > sizes[at - 1]]
    assert [position for position, _ in stored(played)] == due and len(due) > 3 and 14 <= due[-1] < 20
    assert all(played.service.game(played.id, at) == replay(links[:at]) for at in range(1, 21))
    played.start()
    monkeypatch.setattr("pbem.history.game.chained", lambda *parts: folds.append(1) or chained(*parts))
    assert (played.service.game(played.id, due[-1] + 1).position, len(folds)) == (due[-1] + 1, 1)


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


@pytest.mark.parametrize("reader", [Reader(), Reader(0), Reader(1, whole=True)])
def test_a_log_that_is_searched_and_remembered_is_the_one_told_from_the_start(played, reader):
    def check():
        links = played.store.events.links(played.id)
        history = played.as_operator(histories.history)
        # Every other turn first, so that later logs are partly remembered.
        for turn, after, dice in product([1, 3, 5, None, 0, 2, 4, 6, 7, 99], [7, 0, 14], [False, True]):
            only = story.Filter(turn=turn, after=after, dice=dice)
            assert list(history.log(reader, only)) == list(story.story(played.game, links, reader, only))
        live = [replay(links[:at]) for at in range(2, len(links) + 1) if not played.game.is_undone(at)]
        for turn in range(12):
            assert history.start_of_turn(turn) == next((game.position for game in live if game.turn >= turn), None)

    check()
    played.as_operator(lambda update: votes.propose(update, Rewind(9), "Back into what was undone"))
    check()


def test_looking_back_gives_the_game_as_it_was_in_any_order_and_across_a_rewind(system):
    system.create("warlords", "Ada", "Bot")
    system.play_on(3)
    rewound_at = system.game.position
    assert system.send(0, "undo").status in ("accepted", "answered")
    system.play_on(2)
    assert system.game.admin.rewinds
    for at in (4, rewound_at, system.game.position - 1, 5, system.game.position):
        assert system.service.game(system.id, at) == replay(system.store.events.links(system.id, 0, at))
