import gzip
import json
import stat
from pathlib import Path

import pytest

from tests.history.audit.forging import first, rechained
from tests.support.paths import FIXTURES

FIXTURES = sorted(FIXTURES.glob("*/*-running.jsonl.gz"))
READINGS = [
    ["log"],
    ["log", "--secrets", "--json"],
    ["log", "--as", "ben", "--seat", "ben", "--from", 4],
    ["log", "--secrets", "--dice", "--turn", 0],
    ["log", "--piece", "Warlord"],
    ["show"],
    ["show", "--at", 1],
    ["show", "--at", 5, "--as", "Ada"],
    ["show", "--at", 6, "--as", "Ben", "--json"],
    ["diff", 3, 5, "--as", "Ada"],
    ["diff", 3, "--json"],
]


@pytest.fixture
def game(pbem):
    pbem("new", "warlords", "Ada", "Ben", "-o", "pace=express")
    for name in ("Ada", "Ben"):
        pbem("order", "last", "--as", name, "ready")
    pbem("order", "last", "--as", pbem("games").split("Waiting for ")[1][:3], "end")
    pbem("rewind", "last", "--to", 4)
    pbem("export", "last", "-o", "game.jsonl")
    return pbem


def saved(lines):
    Path("bad.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return "bad.jsonl"


@pytest.fixture
def lines(game):
    return [json.loads(line) for line in Path("game.jsonl").read_text().splitlines()]


def test_an_export_reads_as_its_game_does_with_no_settings_and_creates_nothing(game, tmp_path, monkeypatch):
    expected = [game(command, "last", *flags) for command, *flags in READINGS]
    (elsewhere := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(elsewhere)
    monkeypatch.setenv("PBEM_DATABASE_URL", "nonsense")
    assert [game(command, "../game.jsonl", *flags) for command, *flags in READINGS] == expected
    assert game("log", "-", input=gzip.compress((tmp_path / "game.jsonl").read_bytes())) == expected[0]
    assert ("(undone)" in expected[0], "Your hand" in expected[7], list(elsewhere.iterdir())) == (True, True, [])


def test_a_game_comes_before_a_file_that_is_named_like_it(game, lines, monkeypatch):
    id = lines[0]["game"]
    for name in (id, "last", "gamefile"):
        Path(name).write_bytes(Path("game.jsonl").read_bytes())
    game("order", "last", "--as", "Ben", "resign confirm")
    assert ["has won" in game("show", name) for name in (id, "last", f"./{id}", "gamefile")] == [
        True,
        True,
        False,
        False,
    ]
    assert 'no game "abcdefgh"' in game("show", "abcdefgh", code=1)
    monkeypatch.setenv("PBEM_DATA_DIR", "none")
    assert ("position 6" in game("show", id), Path("none").exists()) == (True, False)


def test_a_refused_look_is_not_reported_to_the_players(game):
    assert "only reached position 6" in game("show", "last", "--at", 7, "--as", "Ben", code=1)
    assert "read Ben's secrets" not in game("report", "last")


@pytest.mark.parametrize("command", [["log"], ["show"], ["diff", 2], ["replay", "-o", "page.html"]], ids=lambda c: c[0])
def test_a_damaged_file_gets_its_cause(game, lines, command):
    def said(file):
        return game(command[0], file, *command[1:], code=1)

    assert "first bad position is 3" in said(saved([*lines[:3], *lines[4:]]))
    assert "promises 6 events" in said(saved(lines[:-1]))
    assert "promises 6 events" in said(saved(lines[:1]))
    assert "not a pbem export" in said(saved(lines[1:]))
    assert "first bad position is 1" in said(saved([lines[0], *lines[2:]]))
    assert "another last hash" in said(saved([lines[0] | {"head": "0" * 64}, *lines[1:]]))
    assert "does not sign" in said(saved([lines[0] | {"receipt": "pbem1x/"}, *lines[1:]]))
    assert 'no ruleset "chess"' in said(saved([lines[0] | {"ruleset": "chess"}, *lines[1:]]))
    assert "first bad position is 6" in said(saved([*lines[:-1], lines[-1] | {"type": "move_played"}]))
    first(lines, "rewound")["to"] = 99
    assert "first bad position is 6" in said(saved(rechained(lines)))
    assert not Path("page.html").exists()


def test_what_a_file_lacks_is_named(game, lines):
    assert "No such file" in game("log", "gone.jsonl", code=1)
    assert "only reached position 6" in game("diff", "game.jsonl", 2, 7, code=1)
    assert 'no one seat "Cy"' in game("show", "game.jsonl", "--as", "Cy", code=1)
    first(lines, "move_played")["seat"] = 7
    del lines[0]["receipt"]
    assert '"pbem verify" tells' in game("log", saved(rechained(lines)), code=1)


def test_the_page_is_private_and_never_replaces_its_export(game):
    Path("page.html").write_text("old")
    game("replay", "game.jsonl", "-o", "page.html")
    assert stat.S_IMODE(Path("page.html").stat().st_mode) == 0o600
    assert game("replay", "game.jsonl") == " ".join(Path("page.html").read_text().split())
    assert "would replace the export" in game("replay", "game.jsonl", "-o", "./game.jsonl", code=2)


@pytest.mark.parametrize("file", FIXTURES, ids=lambda file: file.name)
def test_a_released_export_is_read(pbem, file):
    assert "== Position 3" in pbem("log", file)
    assert "as the public saw it" in pbem("show", file)
