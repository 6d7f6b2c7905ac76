"""The operator has a game master's words in any game."""


def test_the_operator_runs_a_table_and_the_audit_lists_it(pbem):
    pbem("new", "warlords", "Ada", "Ben")
    assert "Ada and Ben have until" in pbem("games")
    for words in ("announce: Welcome", "nudge Ada", "pace turn 1 day", "pause for 2 days", "resume"):
        pbem("organise", "last", words)
    pbem("organise", "last", "declare Ben the winner because Ada left")
    pbem("export", "last", "-o", "game.jsonl")
    found = pbem("verify", "game.jsonl")
    deeds = "made an announcement", "nudged Ada", "decided on a new pace", "ended the pause", "declared this result"
    assert [deed for deed in deeds if f"The operator {deed}" not in found] == []


def test_a_game_master_is_appointed_and_the_players_are_told(pbem):
    pbem("new", "warlords", "Ada", "Ben", "--organiser", "Olga <olga@example.org>", "--master", "decides")
    assert "Olga is the game master" in pbem("report", "last")


def test_the_word_export_points_to_the_command(pbem):
    pbem("new", "treasure", "Ada", "Ben")
    pbem("organise", "last", "declare a draw")
    assert '"pbem export' in pbem("organise", "last", "export", code=1)
