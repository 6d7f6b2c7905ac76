import re

import pytest
from click.testing import CliRunner

from pbem.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return " ".join(result.output.split())

    return run


def test_an_open_game_is_joined_rated_and_archived_with_no_server(run):
    assert "anyone may take it" in run("new", "treasure", "open", "open", "--title", "Friday", "--public")
    id = run("open-games").split()[0]
    run("join", id, "Ada <ada@example.org>")
    assert "it has begun" in run("join", id, "ben@example.org")
    run("order", id, "--as", "Ben", "resign confirm")
    ratings = run("ratings", "treasure")
    assert "1st, Ada: 1605?" in ratings
    run("rebuild")
    assert run("ratings", "treasure") == ratings
    assert run("record", "ben") == run("record", "ben@example.org")
    assert "Friday (Treasure): Ada and Ben played. Ada won" in run("archive")
    run("organise", id, "unpublish")
    assert run("archive") == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_tournament_is_held_from_a_file_of_players(run, tmp_path, encoding):
    (tmp_path / "players").write_bytes("Zoë <zoe@example.org>\r\n\r\nBen\tben@example.org \r\n".encode(encoding))
    assert "Zoë and Ben are playing" in run("new-tournament", "treasure", "--file", "players", "--name", "Cup")
    run("order", "last", "--as", "Ben", "resign confirm")
    assert "Zoë has won it." in run("tournament", "last")
    assert "Cup, a round robin of Treasure. It is over." in run("tournaments")


@pytest.mark.parametrize(
    "roster",
    ["Name,E-mail\nZoë Brown,zb@example.org\nBen,b@example.org", '"zb@example.org";"Zoë Brown";\nBen;b@example.org'],
)
def test_a_spreadsheets_roster_is_read_and_one_with_more_columns_is_refused(run, tmp_path, roster):
    (tmp_path / "players").write_text(f"{roster},555-0100", "utf-8")
    assert "should be one name and one address" in run("new-tournament", "treasure", "-f", "players", status=1)
    (tmp_path / "players").write_text(roster, "utf-8")
    assert "Zoë Brown and Ben are playing" in run("new-tournament", "treasure", "-f", "players")


def test_the_operator_withdraws_a_player_and_calls_a_tournament_off(run):
    run("new-tournament", "treasure", "ada@example.org", "ben@example.org", "cy@example.org", "--swiss")
    assert "Cy plays no further round" in run("tournament", "last", "--withdraw", "cy")
    run("tournament", "last", "--cancel")
    run("order", "last", "--as", "Ben", "resign confirm")
    assert "Round 2" not in run("tournament", "last")


def test_the_games_come_a_page_at_a_time(run):
    ids = [re.search(r"game (\w+)", run("new", "treasure", "Ada", "Ben"))[1] for _ in range(3)]
    first = run("games", "--limit", "2")
    assert ([id in first for id in ids], first.endswith(f"--after {ids[1]}")) == ([False, True, True], True)
    assert run("games", "--after", ids[1]).startswith(ids[0])


def test_a_substitute_contradicts_forfeits(run):
    words = "new", "treasure", "Ada", "Ben", "--dropout", "forfeit", "--substitute", "sam@example.org"
    assert "no seat is ever offered" in run(*words, status=1)
