import re
import shlex
import sqlite3
import time
from contextlib import closing
from urllib.error import HTTPError

import pytest

from pbem.cli import settings
from pbem.cli.serve_lock import serving
from pbem.history.events import Rewind
from pbem.service.people.tokens import check_seat_token, seat_token
from pbem.service.play import submit
from pbem.service.play.voting import votes
from pbem.storage import Store
from pbem.storage.copying import TABLES
from pbem.storage.rows import Commit, Message
from tests.end_to_end.server import PATIENCE, Server
from tests.support.system import System, to


def service_in(folder, url=None):
    folder.mkdir(exist_ok=True)
    system = System(folder, url)
    system.time = time.time()
    return system


def contents(store):
    return {
        table: store.database.read(f"SELECT {','.join(names.split())} FROM {table}") for table, names in TABLES.items()
    }


@pytest.fixture
def busy(tmp_path, database_url, monkeypatch):
    """A finished game, and a running one with a letter that has not left and a mail that has not been read."""
    monkeypatch.setenv("PBEM_DATABASE_URL", database_url or "")
    system = service_in(tmp_path / "pbem-data", database_url)
    system.finished = system.create("treasure")
    system.play_on()
    system.letters()
    system.create("treasure", size=9)
    system.letter = to("Ada", system.letters())
    system.send(1, "say hello")
    system.work()
    system.receive(system.letter.reply("dig a1"))
    yield system
    system.store.close()


@pytest.mark.both_databases
def test_a_backup_holds_everything_and_is_the_owners_alone(pbem, busy, tmp_path):
    assert "2 games" in pbem("backup", "copy")
    assert (tmp_path / "copy").stat().st_mode & 0o077 == 0
    with closing(Store(tmp_path / "copy")) as copy:
        assert {t: sorted(rows, key=str) for t, rows in contents(copy).items()} == {
            t: sorted(rows, key=str) for t, rows in contents(busy.store).items()
        }
    assert "exists already" in pbem("backup", "copy", code=1)
    assert "nowhere cannot be written to" in pbem("backup", "nowhere/copy", code=1)
    assert "nowhere cannot be written to" in pbem("backup", "nowhere/", code=1)


def test_a_backup_is_of_one_moment_while_moves_go_on(pbem, busy, tmp_path, monkeypatch):
    from pbem.storage.sqlite import SqliteTransaction

    def fill_then_move(self, table, *rest, honest=SqliteTransaction.fill):
        honest(self, table, *rest)
        if table == "games":
            busy.send(1, "dig b2")

    monkeypatch.setattr(SqliteTransaction, "fill", fill_then_move)
    pbem("backup", "copy")
    with closing(Store(tmp_path / "copy")) as copy:
        assert (busy.game.position, copy.games.row(busy.id).position, len(copy.events.links(busy.id))) == (3, 2, 2)


def test_every_table_and_column_is_copied(system):
    tables = {row[0] for row in system.store.database.read("SELECT name FROM sqlite_master WHERE type = 'table'")}
    found = {table: {row[1] for row in system.store.database.read(f"PRAGMA table_info({table})")} for table in tables}
    copied = {table: set(names.replace('"', "").split()) for table, names in TABLES.items()}
    assert {table: found[table] for table in tables - {"sqlite_sequence", "snapshots", "own_games"}} == copied


@pytest.mark.both_databases
def test_a_restore_gives_running_games_new_dice_and_prompts_and_tells_their_players(
    pbem, busy, tmp_path, monkeypatch, request, database
):
    pbem("backup", "copy")
    assert "already holds games" in pbem("restore", "copy", code=1)
    url = request.getfixturevalue("postgres").fresh_url() if database == "postgres" else ""
    monkeypatch.setenv("PBEM_DATABASE_URL", url)
    monkeypatch.setenv("PBEM_DATA_DIR", "new")
    assert "2 games, of which 1 running" in pbem("restore", "copy")

    restored = service_in(tmp_path / "new", url)
    restored.id = busy.id
    assert restored.store.events.links(busy.finished) == busy.store.events.links(busy.finished)
    assert restored.store.games.row(busy.id).seed != busy.store.games.row(busy.id).seed
    assert [prompt.id for prompt in restored.game.play.pending.prompts] == ["3a", "3b"]
    letters = restored.letters()
    assert {letter.to for letter in letters if "restored from a backup" in letter.words} == {
        "ada@example.org",
        "ben@example.org",
        "operator@example.org",
    }
    assert submit.submit(restored.service, submit.Request(busy.id, 0, "http", "2a", ["dig a1"])).status == "outdated"
    assert busy.store.games.row(busy.id).seed.hex() not in "".join(letter.text for letter in letters)
    restored.play_on()
    assert restored.audit().game.status == "finished"
    restored.store.close()


@pytest.mark.parametrize("damage", ["empty", "text", "cut short", "another program's"])
def test_a_bad_backup_restores_nothing(pbem, busy, tmp_path, monkeypatch, damage):
    pbem("backup", "copy")
    whole = (tmp_path / "copy").read_bytes()
    (tmp_path / "bad").write_bytes({"text": b"words " * 999, "cut short": whole[: len(whole) // 2]}.get(damage, b""))
    if damage == "another program's":
        with closing(sqlite3.connect(tmp_path / "bad")) as other:
            other.execute("CREATE TABLE notes (text)")
    monkeypatch.setenv("PBEM_DATA_DIR", "new")
    assert "bad is not a sound backup" in pbem("restore", "bad", code=1)
    assert "2 games" in pbem("restore", "copy")


def test_one_command_moves_a_server_to_postgres_with_its_tokens_and_waiting_mail(pbem, busy, postgres, monkeypatch):
    token, seat = settings.load().token(busy.store), seat_token(busy.store.games.seats(busy.id)[1])
    busy.store.commit(Commit(messages=[Message(busy.id, 2, 0, None, None, "gone")]))
    [(last_message,)] = busy.store.database.read("SELECT max(id) FROM messages")
    busy.store.database.run("DELETE FROM messages WHERE text = 'gone'")
    before, key = contents(busy.store), busy.store.secrets.signing_key()
    busy.store.close()
    assert "Set PBEM_DATABASE_URL" in pbem("to-postgres", code=1)
    with serving(settings.load()):
        monkeypatch.setenv("PBEM_DATABASE_URL", url := postgres.fresh_url())
        assert "Stop the server" in pbem("to-postgres", code=1)
    assert "pbem to-postgres" in pbem("games", code=1)
    assert "2 games" in pbem("to-postgres")

    busy.place = url
    busy.start()
    assert {**contents(busy.store), "secrets": before["secrets"]} == before
    assert busy.store.secrets.signing_key() == key
    assert [row.id for row in busy.store.games.newest()] == [busy.id, busy.finished]
    assert check_seat_token(busy.store, seat, busy.time).seat == 1
    settings.load().token_file.unlink()
    assert settings.load().token(busy.store) == token
    assert "hello" in busy.letters()[0].words
    assert busy.asked == [1]
    busy.send(1, "say again")
    assert busy.store.directory.messages(busy.id)[-1].id > last_message
    monkeypatch.delenv("PBEM_DATABASE_URL")
    assert "moved to PostgreSQL" in pbem("new", "treasure", "Ada", "bot", code=1)


def test_a_reply_to_a_letter_that_a_restore_undid_is_refused_though_its_prompt_recurs(pbem, tmp_path, monkeypatch):
    lost = service_in(tmp_path / "old", None)
    monkeypatch.setenv("PBEM_DATA_DIR", "old")
    lost.create("warlords")
    pbem("backup", "copy")
    lost.send(0, "ready")
    lost.as_operator(lambda update: votes.propose(update, Rewind(2), "A test"))
    late = to("Ben", lost.letters())
    monkeypatch.setenv("PBEM_DATA_DIR", "new")
    pbem("restore", "copy")
    restored = service_in(tmp_path / "new", None)
    restored.id = lost.id
    restored.as_operator(lambda update: votes.propose(update, Rewind(2), "A test"))
    fresh = to("Ben", restored.letters())
    assert restored.game.prompt_for(1).id == lost.game.prompt_for(1).id
    assert "can no longer be answered" in to("Ben", restored.answer(late, "ready")).words
    assert restored.asked == [0, 1]
    restored.answer(fresh, "ready")
    assert restored.asked == [0]
    for system in (lost, restored):
        system.store.close()


def test_no_prompts_id_recurs_over_http_though_one_backup_is_restored_twice(pbem, tmp_path, monkeypatch):
    pbem("new", "warlords", "Ada Lovelace", "Ben <ben@example.org>")
    old = settings.load().token(settings.load().open().store)
    pbem("backup", "copy")
    ids = ["3a"]
    for folder in ("one", "two"):
        monkeypatch.setenv("PBEM_DATA_DIR", folder)
        output = pbem("restore", "copy")
        with Server(tmp_path) as server:
            [command] = re.findall(r"pbem (new-token .*')", output)
            token, game = pbem(*shlex.split(command)), f"/api/v1/games/{command.split()[1]}"
            ids.append(server.get(game, token)["prompts"][0]["id"])
            assert (server.get(f"{game}/hint", token)["prompt"], server.operator != old) == (ids[-1], True)
            for stale in ids[:-1]:
                with pytest.raises(HTTPError) as refused:
                    server.get(f"{game}/orders", token, {"prompt": stale, "orders": "ready"})
                with refused.value as answer:
                    assert (answer.status, f'Prompt {stale} is not open; \\"{ids[-1]}' in answer.read().decode()) == (
                        409,
                        True,
                    )
            receipt = server.get(f"{game}/orders", token, {"prompt": ids[-1], "orders": "ready"})["receipt"]
        pbem("export", "last", "-o", "game.jsonl")
        assert "The receipt holds" in pbem("verify", "game.jsonl", "--receipt", receipt)
    monkeypatch.setenv("PBEM_DATA_DIR", "one")
    pbem("export", "last", "-o", "game.jsonl")
    assert "ANOTHER SERVER" not in pbem("verify", "game.jsonl", "--receipt", receipt, code=1)


def test_a_running_server_takes_up_a_new_operators_token(pbem, tmp_path):
    with Server(tmp_path) as server:
        assert server.get("/api/v1/games")["games"] == []
        pbem("new-token", "operator")
        new = (tmp_path / "pbem-data/operator-token").read_text().strip()
        until = time.monotonic() + PATIENCE
        with pytest.raises(HTTPError, match="401") as refused:
            while time.monotonic() < until:
                server.get("/api/v1/games")
        refused.value.close()
        assert server.get("/api/v1/games", new)["games"] == []
    assert (tmp_path / "pbem-data/operator-token").stat().st_mode & 0o077 == 0
