"""What a game's row says that it waits for must be what the game itself says."""

from unittest.mock import patch

import pytest

from pbem.history.events import Rewind
from pbem.service.people import accounts
from pbem.service.play import reports
from pbem.service.play.voting import votes
from pbem.service.scheduling import waiting
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage import Store, database
from tests.support.club import address, ask, beats, create, person, send


def states(system):
    return waiting.public_states(UnitOfWork(system.service, OPERATOR), [system.service.row(system.id)])


def asked(system, store=None):
    """Who has this game among those that wait for them."""
    found, update = [], UnitOfWork(system.service, OPERATOR).open(system.id)
    state = f"{', '.join(update.game.names)}: {reports.headline(system.service, update.game, None)}"
    with patch.object(UnitOfWork, "open", side_effect=AssertionError("A list loaded a game.")):
        assert states(system) == [f"{state} {waiting.in_words(update)}".strip()]
    for name in ("Ada", "Ben", "Cy"):
        uow = UnitOfWork(system.service, person(name))
        listed = waiting.of_rows(uow, [system.service.row(system.id)])
        assert not uow.updates
        assert listed == [(waiting.is_asked(uow.open(system.id)), waiting.waiting(uow.open(system.id)))]
        urgent = (store or system.store).directory.most_urgent(address(name), None, 9)
        found += [name for deadline, id in urgent if deadline and id == system.id]
    return found


@pytest.mark.both_databases
def test_it_follows_invitations_moves_votes_and_a_copy(system, tmp_path):
    create(system, "Ada", "new treasure with ben@example.org and cy@example.org")
    assert asked(system) == ["Ben", "Cy"]
    ask(system, "Cy", f"decline in game {system.id}")
    assert asked(system) == ["Ada", "Ben"]
    for name in ("Ben", "Cy"):
        ask(system, name, f"accept in game {system.id}")
    for _ in range(4):
        assert asked(system) == [system.game.names[seat] for seat in system.asked]
        system.play_on(1)
    send(system, "Ada", "propose pause")
    assert {"Ben", "Cy"} <= {*asked(system)}
    system.store.copy_into(copy := Store(tmp_path / "copy"))
    assert asked(system, copy) == asked(system)
    copy.close()
    for name in ("Ben", "Cy"):
        send(system, name, "vote yes")
    assert asked(system) == []


def test_a_vote_in_a_finished_game_waits_too(system):
    beats(system, "Ada", "Ben")
    assert asked(system) == []
    transact(system.service, person("Ben"), lambda uow: votes.propose(uow.open(system.id), Rewind(2), "a slip"))
    assert asked(system) == ["Ada"]


def test_my_games_begins_with_an_old_game_that_waits(system, monkeypatch):
    monkeypatch.setattr(accounts, "_GAMES_LISTED", 1)
    old, new = system.create("treasure"), system.create("treasure", "Ben", "Ada")
    answer = ask(system, "Ada", "my games")
    assert (old in answer, new in answer, "There are more" in answer) == (True, False, True)


def test_a_game_of_an_earlier_release_is_listed_rightly_and_then_indexed(system):
    system.create("treasure")
    before = waiting.of_rows(UnitOfWork(system.service, OPERATOR), system.store.games.newest())
    state = states(system)
    system.store.database.run("UPDATE games SET waits = NULL, summary = NULL")
    assert states(system) == state
    system.store.database.run("UPDATE own_games SET deadline = 0")
    system.store.database.run(database.migrations()[8].splitlines()[-1])
    assert waiting.of_rows(UnitOfWork(system.service, OPERATOR), system.store.games.newest()) == before
    system.work()
    assert asked(system) == ["Ada", "Ben"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("UPDATE games SET ruleset = 'chess'", "names another ruleset"),
        ("INSERT INTO stuck SELECT id, 'a hash differs' FROM games", "is damaged"),
    ],
)
def test_the_operators_list_says_why_a_game_cannot_be_opened(system, fault, words):
    system.create("treasure")
    system.store.database.run(fault)
    assert words in states(system)[0]
