"""Damage is noticed, named and repaired, while other games play on."""

import time

import pytest

from pbem.history.chain import DamagedHistory
from pbem.storage import StorageError
from pbem.storage.copying import TABLES
from tests.support.system import System, to

_EVENT = "WHERE originator_id = ? AND originator_version = "


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def harm(system, how):
    store, id = system.store, system.id
    if how == "seed":
        store.database.run("UPDATE games SET seed = ? WHERE id = ?", flipped(store.games.row(id).seed, 5), id)
    elif how.endswith("deleted"):
        position = {"first": 1, "middle": 3, "last": store.games.row(id).position}[how.split()[0]]
        store.database.run(f"DELETE FROM stored_events {_EVENT}{position}", id)
    else:
        position, at = {"byte": (3, 200), "first byte": (1, 200), "framing": (3, 0), "salt": (2, 12)}[how]
        [(state,)] = store.database.read(f"SELECT state FROM stored_events {_EVENT}{position}", id)
        store.database.run(f"UPDATE stored_events SET state = ? {_EVENT}{position}", flipped(bytes(state), at), id)


HARMS = "seed", "first deleted", "middle deleted", "last deleted", "byte", "first byte", "framing", "salt"


@pytest.fixture
def site(pbem, tmp_path, database_url, monkeypatch):
    monkeypatch.setenv("PBEM_DATABASE_URL", database_url or "")
    (tmp_path / "pbem-data").mkdir()
    system = System(tmp_path / "pbem-data", database_url)
    system.time = time.time()
    system.other = system.create("treasure", "Ada", "Cy")
    system.create("treasure", "Ada", "Ben", size=9)
    system.play_on(4)
    system.letter = to("Ada", [letter for letter in system.letters() if system.other in letter.subject])
    assert "2 games, all checked" in pbem("backup", "good")
    yield system
    system.store.close()


@pytest.mark.parametrize("how", HARMS)
def test_a_damaged_game_stops_when_it_is_loaded_and_is_repaired_from_a_backup(pbem, site, how):
    harm(site, how)
    site.start()
    with pytest.raises(DamagedHistory, match="is damaged"):
        site.as_operator(lambda update: None)
    assert f"pbem repair {site.id}" in pbem("trouble")
    assert site.store.backlog(site.time)["damaged_games"] == 1
    assert {letter.to[:3] for letter in site.letters()} == {"ope", "ada", "ben"}
    pbem("retry")
    assert "waits to be repaired" in to("Ada", site.answer(site.letter, "my games\ndig a1")).words
    assert site.service.game(site.other).position == 3

    assert "no sound copy" in pbem("repair", site.id, code=1)
    assert pbem("repair", site.id, "good") == f"Game {site.id} is sound again."
    site.start()
    site.play_on()
    assert (site.audit().game.status, pbem("trouble")) == ("finished", "Nothing is stuck.")


def test_repair_takes_last_for_the_newest_game_and_an_id_in_capitals(pbem, site):
    [newest] = site.store.games.newest(limit=1)
    site.store.database.run(f"DELETE FROM stored_events {_EVENT}2", newest.id)
    assert pbem("repair", "last", "good") == f"Game {newest.id} is sound again."
    assert f"Game {newest.id} is not damaged" in pbem("repair", newest.id.upper(), "good", code=1)


@pytest.mark.both_databases
@pytest.mark.parametrize("how", ["seed", "last deleted", "byte"])
def test_check_backup_and_restore_each_name_it(pbem, site, how, monkeypatch):
    assert pbem("check") == pbem("check", "good") == "2 games checked, and none is damaged."
    harm(site, how)
    for command in (["backup", "bad"], ["check"], ["check", "bad"]):
        assert f"Game {site.id} is damaged" in pbem(*command, code=1)
    monkeypatch.setenv("PBEM_DATABASE_URL", "")
    monkeypatch.setenv("PBEM_DATA_DIR", "new")
    assert f"Game {site.id} is damaged" in pbem("restore", "bad", code=1)
    assert "Waiting for Ada and Cy" in pbem("games")


@pytest.mark.both_databases
@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM games WHERE id = ?",
        "DELETE FROM seats WHERE game = ? AND seat = 1",
        "UPDATE games SET due = NULL WHERE id = ?",
        "UPDATE games SET status = 'finished' WHERE id = ?",
        "UPDATE games SET ruleset = 'warlords' WHERE id = ?",
    ],
)
def test_damage_to_a_games_rows_is_found_and_repaired_with_no_move_lost(pbem, site, statement):
    site.play_on(1)
    site.store.database.run(statement, site.id)
    assert f"Game {site.id} is damaged" in pbem("check", code=1)
    pbem("repair", site.id, "good")
    site.start()
    assert (site.game.position > 6, "2 games checked" in pbem("check")) == (True, True)
    site.play_on()
    site.audit()


def test_a_server_with_the_game_in_memory_appends_nothing_after_a_gap(site):
    harm(site, "last deleted")
    with pytest.raises(DamagedHistory):
        site.send(site.asked[0])
    assert list(site.store.games.damaged()) == [site.id]


@pytest.mark.both_databases
def test_moves_with_no_sound_copy_are_given_up_only_when_asked_and_the_players_are_told(pbem, site):
    site.play_on(1)
    site.letters()
    harm(site, "last deleted")
    assert '"--cut" gives up the 1' in pbem("repair", site.id, "good", code=1)
    assert "It lost 1 event" in pbem("repair", site.id, "good", "--cut")
    site.start()
    words = to("Ben", site.letters()).words
    assert ("back at position 6" in words, "The last of your moves that is kept" in words) == (True, True)
    site.play_on()
    assert site.audit().game.status == "finished"


@pytest.mark.parametrize("how", ["deleted", "emptied", "rows deleted"])
def test_a_folder_that_has_lost_its_database_starts_nothing_until_it_is_restored(pbem, site, tmp_path, how, database):
    if database == "postgres" or how == "rows deleted":
        for table in TABLES.keys() - {"secrets"}:
            site.store.database.run(f"DELETE FROM {table}")
    site.store.close()
    file = tmp_path / "pbem-data/pbem.sqlite"
    if database == "sqlite" and how != "rows deleted":
        file.unlink() if how == "deleted" else file.write_bytes(b"")
    for command in (["serve"], ["backup", "empty"], ["new", "treasure", "Ada", "bot"]):
        assert "pbem restore BACKUP" in pbem(*command, code=1)
    assert not (tmp_path / "empty").exists()
    assert "Restored 2 games" in pbem("restore", "good")
    assert "none is damaged" in pbem("check")


def test_an_events_table_that_cannot_be_read_fails_the_health_check(site, database):
    site.store.probe()
    site.store.database.run("ALTER TABLE stored_events RENAME TO gone")
    with pytest.raises(StorageError):
        site.store.probe()
