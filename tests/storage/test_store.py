import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from eventsourcing.persistence import StoredEvent

from pbem.history.events import Rewind
from pbem.service.core import Service
from pbem.service.play import submit
from pbem.service.play.voting import votes
from pbem.service.transactions.idempotency import Idempotency
from pbem.storage import Conflict, StorageError, Store, database, store
from pbem.storage.rows import Alert, Commit, Handled, Memo, Notice
from tests.support.club import beats, erase
from tests.support.system import DAY, to


@pytest.mark.both_databases
def test_a_commit_that_fails_halfway_leaves_nothing(system, monkeypatch):
    system.create()
    system.letters()
    honest = store.write_rows

    def failing(cursor, commit):
        honest(cursor, commit)
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(store, "write_rows", failing)
    with pytest.raises(StorageError, match="disk is full"):
        system.send(0, "resign confirm", idempotency=Idempotency("key"))
    monkeypatch.undo()
    assert (system.game.position, system.store.handled("key"), system.letters()) == (2, None, [])


@pytest.mark.both_databases
def test_of_racing_processes_one_wins_and_the_rest_are_told(system):
    system.create("treasure", "Ada", "Ben")
    request = submit.Request(system.id, 0, "http", "2a", ["dig a1"])
    services = [Service(Store(system.place), system.service.clock) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        statuses = sorted(receipt.status for receipt in pool.map(lambda c: submit.submit(c, request), services))
    assert statuses == ["accepted", *["outdated"] * 5]
    assert system.game.position == 3
    for service in services:
        service.store.close()


@pytest.mark.both_databases
def test_eventsourcing_reads_and_extends_what_we_append_with_its_statement(system):
    """We run the recorder's statement in our own transaction. This fails if the library changes what it takes."""
    system.create("treasure")
    recorder = system.store.database.recorder
    ours = recorder.select_events(system.id)
    recorder.insert_events([StoredEvent("copy", event.originator_version, event.topic, event.state) for event in ours])
    assert [event.originator_version for event in ours] == [1, 2]
    assert system.store.events.links("copy") == system.store.events.links(system.id)
    assert len(recorder.select_notifications(None, 10)) == 4
    assert recorder.select_events(system.id, desc=True, limit=1) == recorder.select_events(system.id, gt=1) == ours[1:]
    assert recorder.select_events(system.id, lte=0) == []


@pytest.mark.both_databases
def test_one_bad_commit_among_many_at_once_fails_alone(system):
    def attempt(number):
        try:
            system.store.commit(Commit(alerts=[Alert(str(number), "")], handled=Handled(str(number // 2), "", b"")))
        except Conflict:
            return None
        return str(number)

    with ThreadPoolExecutor(8) as pool:
        won = [*filter(None, pool.map(attempt, range(60)))]
    assert [int(number) // 2 for number in won] == list(range(30))
    assert sorted(alert.subject for alert in system.store.notices.alerts()) == sorted(won)


@pytest.mark.both_databases
def test_a_nul_in_a_strangers_text_is_stored_like_any_other(system):
    system.store.inbox.receive(system.service.clock, "a\0b@example.org", "pbem@example.org", b"\0\xff")
    assert (system.store.inbox.next_arrival().raw, system.store.games.row("\0")) == (b"\0\xff", None)


@pytest.mark.both_databases
def test_migrations_run_once_and_in_order_and_a_failed_one_leaves_nothing(system, monkeypatch):
    system.create("treasure")
    released = database.migrations()
    later = [*released, "CREATE TABLE more (n INTEGER); INSERT INTO more VALUES (1)", "UPDATE more SET n = n + 1"]
    monkeypatch.setattr(database, "migrations", lambda: [*later, "UPDATE nothing SET n = 0"])
    with pytest.raises(StorageError, match="nothing"):
        Store(system.place)
    monkeypatch.setattr(database, "migrations", lambda: later)
    for _ in range(2):
        system.start()
    assert (system.store.database.read("SELECT n FROM more"), system.game.position) == ([(2,)], 2)
    monkeypatch.setattr(database, "migrations", lambda: released)
    with pytest.raises(StorageError, match="later pbem"):
        Store(system.place)


@pytest.mark.both_databases
def test_processes_may_all_start_at_once_on_an_empty_database(tmp_path, database_url):
    with ThreadPoolExecutor(4) as pool:
        for opened in pool.map(Store, [database_url or tmp_path / "new"] * 4):
            assert opened.games.newest() == []
            opened.close()


@pytest.mark.both_databases
def test_a_mail_whose_outcome_cannot_be_stored_does_not_block_the_inbox(system, monkeypatch):
    system.create("treasure")
    ada, ben = system.letters()
    system.receive(ada.reply("say poison"))
    system.receive(ben.reply("dig a1"))
    monkeypatch.setattr(
        "pbem.service.play.messages.post_message", lambda update, *text: update.uow.alert("No text", None)
    )
    system.work()
    assert (len(system.store.inbox.arrivals("failed")), system.asked) == (1, [0])


def test_a_damaged_memo_or_notice_is_kept_and_does_not_stop_other_letters(system):
    damaged = system.create("treasure", "Cy", "Di")
    memos = [Memo("eve@example.org", "Bad", b"{", None), Memo("fay@example.org", "Good", b"[]", None)]
    system.store.commit(Commit(memos=memos, notices=[Notice(damaged, 0, b"{")]))
    system.create("treasure")
    assert {letter.to[:3] for letter in system.letters()} == {"ada", "ben", "fay", "ope"}, "the operator is told"
    assert [memo.subject for memo in system.store.notices.memos()] == ["Bad"]


def test_stray_variables_cannot_send_games_to_memory(system, monkeypatch):
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.popo")
    monkeypatch.setenv("SQLITE_DBNAME", ":memory:")
    system.start()
    system.create()
    system.start()
    assert system.game.position == 2


def test_no_address_or_key_is_in_the_log(system):
    system.create()
    log = b"".join(link.body for link in system.store.events.links(system.id))
    assert b"Ada" in log
    assert b"example.org" not in log
    assert system.store.games.row(system.id).seed.hex().encode() not in log


def test_a_database_from_a_later_version_or_another_program_is_refused(tmp_path):
    with sqlite3.connect(tmp_path / "later") as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StorageError, match="later pbem"):
        Store(tmp_path / "later")
    (tmp_path / "text").write_text("not a database" * 100)
    with pytest.raises(StorageError, match="not a database"):
        Store(tmp_path / "text")


@pytest.mark.both_databases
def test_mail_that_was_dealt_with_is_forgotten_in_time_and_a_late_copy_still_does_not_act(system):
    system.create("treasure")
    reply = to("Ada", system.letters()).reply("dig a1")
    system.receive(reply)
    system.letters()
    system.receive(b"Subject: waiting\r\n\r\n")
    kept = []
    for days in (89, 91):
        system.store.heartbeat.beat(system.time + days * DAY)
        kept.append([len(system.store.inbox.arrivals(state)) for state in ("handled", "new")])
    assert kept == [[1, 1], [0, 1]]
    system.receive(reply)
    system.work()
    assert len(system.store.inbox.arrivals("duplicate")) == 1


@pytest.mark.both_databases
@pytest.mark.parametrize("format", range(2, 6))
def test_each_earlier_format_opens_and_its_finished_games_wait_to_be_scored(
    tmp_path, database_url, monkeypatch, format
):
    place, known = database_url or tmp_path / "old", database.migrations()
    monkeypatch.setattr(database, "migrations", lambda: known[:format])
    old = Store(place)
    for id, status, position in ("finished", "finished", 9), ("invitees", "inviting", 0):
        columns = "id, ruleset, seed, key, created, substitutes, status, position, revision"
        old.database.run(
            f"INSERT INTO games ({columns}) VALUES (?,'treasure',?,?,1,'',?,?,1)", id, b"s", b"k", status, position
        )
        columns = "game, seat, email, key, told, heard, thread, reminded, era"
        old.database.run(f"INSERT INTO seats ({columns}) VALUES (?,0,'Ada@example.org',?,0,0,'',0,'a')", id, b"k")
    old.close()
    monkeypatch.undo()
    with closing(Store(place)) as store:
        store.probe()
        assert [(row.id, row.title, row.listing) for row in store.games.newest()] == [
            ("invitees", "", ""),
            ("finished", "", ""),
        ]
        assert list(store.results.unscored(9).values()) == ["finished"]
        assert [(p.player, p.since) for p in store.results.participants("finished")] == [("ada@example.org", 9)]
        assert store.results.participants("invitees") == []
        own = (store.directory.games_of("ada@example.org", is_over=is_over) for is_over in (None, True, False))
        assert [[row.id for row in rows] for rows in own] == [["invitees", "finished"], ["finished"], ["invitees"]]


@pytest.mark.both_databases
def test_a_persons_games_come_in_pages_that_follow_ends_rewinds_and_copies(system, tmp_path):
    def ids(store=system.store, **only):
        return [row.id for row in store.directory.games_of("Ada@example.org", **only)]

    games = [beats(system, "Ada", "Ben"), system.create("treasure"), beats(system, "Ada", "Cy")][::-1]
    assert (ids(), ids(is_over=False), ids(after=games[0], limit=1)) == (games, games[1:2], games[1:2])
    system.as_operator(lambda update: votes.propose(update, Rewind(2), "a slip"))
    system.store.copy_into(copy := Store(tmp_path / "copy"))
    assert ids(is_over=False) == ids(copy, is_over=False) == games[:2]
    copy.close()
    erase(system, "Ada")
    assert "ada@" not in str(system.store.database.read("SELECT * FROM own_games"))


@pytest.mark.both_databases
def test_format_6_opens_with_its_games_and_questions(tmp_path, database_url, monkeypatch):
    place, known = database_url or tmp_path / "old", database.migrations()
    monkeypatch.setattr(database, "migrations", lambda: known[:6])
    with closing(Store(place)) as old:
        columns = "id, ruleset, seed, key, created, substitutes, status, position, revision, title"
        old.database.run(
            f"INSERT INTO games ({columns}) VALUES ('old','treasure',?,?,1,'','playing',9,1,'Cup')", b"s", b"k"
        )
        old.database.run(
            "INSERT INTO awaited (code, kind, email, detail, since, expires) VALUES ('c','alias','a','b',1,2)"
        )
    monkeypatch.undo()
    with closing(Store(place)) as store:
        store.probe()
        row, awaited = store.games.row("old"), store.directory.awaited("c")
        assert (row.title, row.organiser_name, awaited.detail, awaited.quoted) == ("Cup", "", "b", "")
