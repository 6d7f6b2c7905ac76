import json
from pathlib import Path

import pytest

from pbem.cli.commands import verify
from pbem.games.warlords import Warlords


@pytest.fixture
def game(pbem):
    pbem("new", "warlords", "Ada", "Ben", "-o", "pace=express")
    for name in ("Ada", "Ben"):
        pbem("order", "last", "--as", name, "ready")
    play(pbem, 2)
    return pbem


def play(pbem, turns):
    for _ in range(turns):
        pbem("order", "last", "--as", pbem("games").split("Waiting for ")[1][:3], "end")


def test_reading_is_public_unless_more_is_asked_for_and_then_the_players_are_told(game):
    assert "You drew" not in game("log", "last")
    assert "Your hand" not in game("show", "last", "--at", 4)
    assert "read Ben's secrets" not in game("report", "last")
    assert "Your hand" in game("show", "last", "--at", 5, "--as", "ben")
    assert "The operator read Ben's secrets" in game("report", "last")
    assert 'Ada was told: "You drew' in game("log", "last", "--secrets", "--turn", 0) + game(
        "log", "last", "--secrets", "--turn", 1
    )
    assert json.loads(game("log", "last", "--json", "--from", 6))["position"] == 6
    assert "Only at position 6" in game("diff", "last", 4)
    assert "only reached position 6" in game("show", "last", "--at", 7, code=1)


def test_rewind_ruling_fork_and_organise(game):
    view = game("show", "last", "--at", 4, "--json")
    assert "rewound" in game("rewind", "last", "--to", 4, "--reason", "a mistake")
    assert (game("show", "last", "--json"), "(undone)" in game("log", "last")) == (view, True)
    assert "set life of PIECE" in game("ruling", "last", code=1)
    game("ruling", "last", "set life of Ben's Warlord to 3", "--reason", "old bug")
    assert "old bug" in game("log", "last")
    assert "API token" in game("fork", "last", "--at", 4)
    assert game("show", "last", "--json") == view
    assert "A bot now plays" in game("organise", "last", "replace Ben with bot")
    assert "no one seat" in game("organise", "last", "extend Cy by 1 day", code=1)


def test_a_running_game_moves_to_another_server_hash_for_hash(game, monkeypatch):
    game("export", "last", "-o", "game.jsonl")
    before = [json.loads(line) for line in Path("game.jsonl").read_text().splitlines()]
    monkeypatch.setenv("PBEM_DATA_DIR", "elsewhere")
    assert "is sound" in game("verify", "game.jsonl", "--head", before[4]["hash"].upper())
    assert not Path("elsewhere").exists()
    assert "people of this game are: Ada, Ben" in game("import", "game.jsonl", "--seat", "Cy <cy@example.org>", code=1)
    assert "letters go to ada@example.org" in game("import", "game.jsonl", "--seat", "Ada <ada@example.org>")
    assert "on this server already" in game("import", "game.jsonl", code=1)
    play(game, 2)
    game("export", "last", "-o", "later.jsonl")
    after = [json.loads(line) for line in Path("later.jsonl").read_text().splitlines()]
    assert (after[1 : len(before)], after[0]["seed"] != before[0]["seed"]) == (before[1:], True)
    assert "moved to another server" in game("verify", "later.jsonl")


def test_verify_exits_with_1_for_a_fault_and_3_for_other_rules(game, monkeypatch):
    game("export", "last", "-o", "game.jsonl")
    data = Path("game.jsonl").read_bytes()
    assert "No position has the hash" in game("verify", "game.jsonl", "--head", "0" * 64, code=1)
    assert "first bad position is 3" in game("verify", "-", input=data.replace(b'"cli"', b'"bot"', 1), code=1)
    assert "Nothing was imported" in game("import", "-", input=b"hello", code=1)
    monkeypatch.setattr(Warlords, "version", Warlords.version + 1)
    monkeypatch.setattr(verify, "PROGRESS_EVERY", 3)
    said = game("verify", "game.jsonl", code=3)
    assert ("NOT run again: 5 outcomes" in said, "Checked 3 of 6 events" in said) == (True, True)
