import json
import re

import pbem_treasure as treasure
import pytest

from pbem.cli import settings
from tests.support.paths import ROOT


def test_a_game_against_the_bot_needs_no_server(pbem):
    assert "Try: ready" in pbem("new", "warlords", "Ada <ada@example.org>", "bot")
    assert "Your hand" in pbem("order", "last", "ready")
    assert "only checked" in pbem("order", "last", "--dry-run", "end")
    assert "no Zombie in your hand" in pbem("order", "last", "summon", "Zombie", code=1)
    assert "Bot gained" in pbem("order", "last", "-f", "-", input="End\r\n".encode("utf-16"))
    assert "Ada, Bot: Waiting for Ada" in pbem("games")


def test_a_report_is_public_unless_a_seat_is_asked_for(pbem):
    pbem("new", "warlords", "Ada", "Ben", "-o", "rules=balanced", "-o", "turn_limit=9")
    assert "--as: Ada or Ben" in pbem("order", "last", "ready", code=2)
    for name in ("ada", "ben"):
        pbem("order", "last", "--as", name, "ready")
    assert "Your hand" not in pbem("report", "last")
    assert "Your hand" in pbem("report", "last", "--as", "Ada")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["games"], "no games"),
        (["new", "chess", "Ada", "bot"], 'no ruleset "chess"'),
        (["new", "warlords", "Ada"], "2 to 4 seats"),
        (["new", "warlords", "Ada <nowhere>", "bot"], "not a mail address"),
        (["new", "warlords", "Ada", "bot", "-o", "turn_limit=many"], "turn_limit"),
        (["simulate", "chess"], 'no ruleset "chess"'),
    ],
)
def test_a_mistake_is_named(pbem, arguments, words):
    assert words in pbem(*arguments, code=1)


def test_simulate_gives_the_same_totals_for_the_same_seed(pbem):
    first, second = (
        json.loads(pbem("simulate", "warlords", "--games", 2, "--seed", 3, "--jobs", jobs, "--json")) for jobs in (1, 2)
    )
    assert first == second
    assert (first["games"], first["finished"], first["errors"]) == (2, 2, 0)
    assert first["moves"] > first["turns"] > 2


def test_simulate_counts_a_crash_and_fails(pbem, monkeypatch):
    monkeypatch.setattr(treasure.Round, "choice", None)
    assert "0 finished, 2 failed" in pbem("simulate", "treasure", "--games", 2, code=1)


def test_trouble_lists_held_orders_and_retry_runs_them(pbem, monkeypatch):
    pbem("new", "treasure", "Ada", "Ben")
    with monkeypatch.context() as broken:
        broken.setattr(treasure.Round, "choice", None)
        pbem("order", "last", "--as", "Ada", "dig a1", code=1)
        assert ("a1" in pbem("trouble"), "dig a1" in pbem("trouble", "--details")) == (False, True)
        assert "still crash" in pbem("retry", code=1)
    assert "1 went through" in pbem("retry")
    assert pbem("trouble") == "Nothing is stuck."


def test_the_example_scenario_plays_out(pbem):
    told = pbem("scenario", ROOT / "docs/examples/counterspell.toml")
    assert "Ada's Kill was countered" in told
    assert "Refused." in told


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"Archer"', '"Archr"', 'no card called "Archr"'),
        ('at = "g7"', 'at = "a1"', "a1 is off the board"),
        ("mind_points", "mind", "mind"),
        ('seat = "Ben"', 'seat = "Cy"', 'no seat "Cy"'),
        ("dice = [3]", "dice = [9]", "has 4 sides"),
        ("ruleset =", "ruleset", "not a scenario"),
    ],
)
def test_a_mistake_in_a_scenario_is_named(pbem, old, new, words):
    text = (ROOT / "docs/examples/counterspell.toml").read_text()
    assert words in pbem("scenario", "-", input=text.replace(old, new), code=1)


def test_variables_win_over_the_settings_file(tmp_path):
    file = tmp_path / "pbem.toml"
    file.write_bytes('http_listen = 9000\r\nPBEM_ADDRESS = "a@b.example"\r\n'.encode("utf-8-sig"))
    chosen = settings.load({"PBEM_ADDRESS": "c@d.example", "PBEM_SMTP_RELAY": "smtps://u%40x:p@127.0.0.1"}, file)
    assert (chosen.http_listen, chosen.address.address) == (("127.0.0.1", 9000), "c@d.example")
    assert (chosen.smtp_relay.port, chosen.smtp_relay.user) == (465, "u@x")


def test_the_example_settings_load():
    assert settings.load({}, ROOT / "deploy/pbem.toml").smtp_relay.port == 25


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("PBEM_HTTP_LISTN", "x", "Did you mean http_listen"),
        ("PBEM_HTTP_LISTEN", "localhost", "HOST:PORT"),
        ("PBEM_SMTP_RELAY", "mail.example.org", "smtp://"),
        ("PBEM_ADDRESS", "pbem", "mail address"),
        ("PBEM_DATABASE_URL", "mysql:///pbem", "postgresql://"),
    ],
)
def test_a_bad_setting_is_a_clear_error(pbem, monkeypatch, name, value, words):
    monkeypatch.setenv(name, value)
    message = pbem("games", code=1)
    assert (name in message, words in message) == (True, True)


@pytest.mark.parametrize(
    ("reply", "played"),
    [
        ("yes", ["deck Crypt"]),
        ("2: ask never", ["deck Crypt", "ask never"]),
        ("drop 2", ["deck Crypt"]),
        ("deck Titans", ["deck Titans"]),
    ],
)
def test_a_doubt_is_offered_back_and_answered_by_the_next_order(pbem, reply, played):
    pbem("new", "warlords", "Ada", "bot")
    offer = pbem("order", "last", "deck Crypt; summon the wibble", code=1)
    assert '1: deck Crypt 2: (left out) "summon the wibble"' in offer
    assert re.findall(r'(?:Waiting|Carried out): "(.*?)"', pbem("order", "last", *reply.split())) == played
    pbem("order", "last", "yes", code=1)


def test_a_no_drops_the_offer(pbem):
    pbem("new", "warlords", "Ada", "bot")
    pbem("order", "last", "deck Crypt; summon the wibble", code=1)
    assert "Nothing was played" in pbem("order", "last", "no", code=1)
    assert "Crypt" not in pbem("order", "last", "yes", code=1)
