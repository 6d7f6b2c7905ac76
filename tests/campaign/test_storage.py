import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.campaign import orders
from pbem.campaign.campaign import Campaign
from pbem.campaign.once import Once
from pbem.storage import StorageError, Store, store


def test_a_commit_that_fails_halfway_leaves_nothing(service, monkeypatch):
    service.create()
    service.letters()
    honest = store.write_rows

    def failing(cursor, commit):
        honest(cursor, commit)
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(store, "write_rows", failing)
    with pytest.raises(StorageError, match="disk is full"):
        service.send(0, "resign confirm", once=Once("key"))
    monkeypatch.undo()
    assert (service.game.position, service.store.handled("key"), service.letters()) == (2, None, [])


def test_of_racing_processes_one_wins_and_the_rest_are_told(service):
    service.create("treasure", "Ada", "Ben")
    request = orders.Request(service.id, 0, "http", "2a", ["dig a1"])
    campaigns = [Campaign(Store(service.file), service.campaign.clock) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        statuses = sorted(receipt.status for receipt in pool.map(lambda c: orders.submit(c, request), campaigns))
    assert statuses == ["accepted", *["outdated"] * 5]
    assert service.game.position == 3


def test_stray_variables_cannot_send_games_to_memory(service, monkeypatch):
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.popo")
    monkeypatch.setenv("SQLITE_DBNAME", ":memory:")
    service.start()
    service.create()
    service.start()
    assert service.game.position == 2


def test_no_address_or_key_is_in_the_log(service):
    service.create()
    log = b"".join(link.body for link in service.store.links(service.id))
    assert b"Ada" in log
    assert b"example.org" not in log
    assert service.store.game(service.id).seed.hex().encode() not in log


def test_a_database_from_a_later_version_or_another_program_is_refused(tmp_path):
    with sqlite3.connect(tmp_path / "later") as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StorageError, match="later pbem"):
        Store(tmp_path / "later")
    (tmp_path / "text").write_text("not a database" * 100)
    with pytest.raises(StorageError, match="not a database"):
        Store(tmp_path / "text")
