import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.campaign import orders
from pbem.campaign.campaign import Campaign
from pbem.campaign.once import Once
from pbem.campaign.sitting import Sitting
from pbem.storage import Conflict, StorageError, Store, database, store
from pbem.storage.rows import Alert, Commit, Handled, Memo, Notice
from tests.service import DAY, to


@pytest.mark.both_databases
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


@pytest.mark.both_databases
def test_of_racing_processes_one_wins_and_the_rest_are_told(service):
    service.create("treasure", "Ada", "Ben")
    request = orders.Request(service.id, 0, "http", "2a", ["dig a1"])
    campaigns = [Campaign(Store(service.place), service.campaign.clock) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        statuses = sorted(receipt.status for receipt in pool.map(lambda c: orders.submit(c, request), campaigns))
    assert statuses == ["accepted", *["outdated"] * 5]
    assert service.game.position == 3
    for campaign in campaigns:
        campaign.store.close()


@pytest.mark.both_databases
def test_one_bad_commit_among_many_at_once_fails_alone(service):
    def attempt(number):
        try:
            service.store.commit(Commit(alerts=[Alert(str(number), "")], handled=Handled(str(number // 2), "", b"")))
        except Conflict:
            return None
        return str(number)

    with ThreadPoolExecutor(8) as pool:
        won = [*filter(None, pool.map(attempt, range(60)))]
    assert [int(number) // 2 for number in won] == list(range(30))
    assert sorted(alert.subject for alert in service.store.alerts()) == sorted(won)


@pytest.mark.both_databases
def test_a_nul_in_a_strangers_text_is_stored_like_any_other(service):
    service.store.receive(service.campaign.clock, "a\0b@example.org", "pbem@example.org", b"\0\xff")
    assert (service.store.next_arrival().raw, service.store.game("\0")) == (b"\0\xff", None)


@pytest.mark.both_databases
def test_migrations_run_once_and_in_order_and_a_failed_one_leaves_nothing(service, monkeypatch):
    service.create("treasure")
    released = database.migrations()
    later = [*released, "CREATE TABLE more (n INTEGER); INSERT INTO more VALUES (1)", "UPDATE more SET n = n + 1"]
    monkeypatch.setattr(database, "migrations", lambda: [*later, "UPDATE nothing SET n = 0"])
    with pytest.raises(StorageError, match="nothing"):
        Store(service.place)
    monkeypatch.setattr(database, "migrations", lambda: later)
    for _ in range(2):
        service.start()
    assert (service.store._read("SELECT n FROM more"), service.game.position) == ([(2,)], 2)
    monkeypatch.setattr(database, "migrations", lambda: released)
    with pytest.raises(StorageError, match="later pbem"):
        Store(service.place)


@pytest.mark.both_databases
def test_processes_may_all_start_at_once_on_an_empty_database(tmp_path, database_url):
    with ThreadPoolExecutor(4) as pool:
        for opened in pool.map(Store, [database_url or tmp_path / "new"] * 4):
            assert opened.games() == []
            opened.close()


@pytest.mark.both_databases
def test_a_mail_whose_outcome_cannot_be_stored_does_not_block_the_inbox(service, monkeypatch):
    service.create("treasure")
    ada, ben = service.letters()
    service.receive(ada.reply("say poison"))
    service.receive(ben.reply("dig a1"))
    monkeypatch.setattr(Sitting, "post", lambda self, *text: self.visit.alert("No text", None))
    service.work()
    assert (len(service.store.arrivals("failed")), service.asked) == (1, [0])


def test_a_damaged_memo_or_notice_is_kept_and_does_not_stop_other_letters(service):
    damaged = service.create("treasure", "Cy", "Di")
    memos = [Memo("eve@example.org", "Bad", b"{", None), Memo("fay@example.org", "Good", b"[]", None)]
    service.store.commit(Commit(memos=memos, notices=[Notice(damaged, 0, b"{")]))
    service.create("treasure")
    assert {letter.to[:3] for letter in service.letters()} == {"ada", "ben", "fay", "ope"}, "the operator is told"
    assert [memo.subject for memo in service.store.memos()] == ["Bad"]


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


@pytest.mark.both_databases
def test_mail_that_was_dealt_with_is_forgotten_in_time_and_a_late_copy_still_does_not_act(service):
    service.create("treasure")
    reply = to("Ada", service.letters()).reply("dig a1")
    service.receive(reply)
    service.letters()
    service.receive(b"Subject: waiting\r\n\r\n")
    kept = []
    for days in (89, 91):
        service.store.beat(service.time + days * DAY)
        kept.append([len(service.store.arrivals(state)) for state in ("handled", "new")])
    assert kept == [[1, 1], [0, 1]]
    service.receive(reply)
    service.work()
    assert len(service.store.arrivals("duplicate")) == 1
