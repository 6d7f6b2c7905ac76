"""The limits of docs/hosting/limits.md that the API meets. Those of mail are in tests/mail."""

import json
import re
from random import Random

import pytest
import rfc8785

from pbem.cli.settings import Settings
from pbem.engine.parsing import reader
from pbem.history.formats import plain
from pbem.mail.inbound import intake
from pbem.mail.reading import MAX_MAIL_BYTES
from pbem.service.lobby import creating
from pbem.service.people.tokens import player_token
from pbem.service.play import messages
from pbem.service.transactions import fair_queue
from pbem.service.transactions.unit_of_work import enrolled
from pbem.web import app
from pbem.web.api import calls
from tests.support.matches import SHIPPED, played
from tests.support.paths import ROOT

ABSURD = ["9007199254740992", "-" + "9" * 30, "9" * 5000]


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("A request's body", app.MAX_BODY_BYTES),
        ("JSON nesting", calls.MAX_DEPTH),
        ("Request rate", Settings.requests_a_minute),
        ("Repeated slow requests", fair_queue.REPEATS),
        ("Waiting requests", fair_queue.MOST_WAITING),
        ("A mail", MAX_MAIL_BYTES),
        ("Lines of a mail", intake.MAX_LINES),
        ("Orders in a submission", reader.MAX_ORDERS),
        ("Text of a submission", reader.MAX_TEXT_LENGTH),
        ("Games created", creating.GAMES_A_DAY),
        ("Messages", messages.A_DAY),
    ],
)
def test_the_manual_gives_the_limit_that_is_in_force(name, limit):
    assert f"| {name} | {limit:,} " in (ROOT / "docs/hosting/limits.md").read_text()


async def test_past_a_limit_a_submission_is_refused_by_name_and_nothing_is_done(api):
    def nested(depth):
        return b'{"orders": ' + b"[" * depth + b"]" * depth + b"}"

    for body, status, words in [
        (nested(calls.MAX_DEPTH), 400, "20 levels"),
        (nested(100_000), 400, "20 levels"),
        (b" " * (app.MAX_BODY_BYTES + 1), 413, "256000"),
        (json.dumps({"prompt": "2a", "orders": "summon Archer\n" * 501}).encode(), 422, "500 orders"),
        (json.dumps({"prompt": "2a", "orders": [{"type": "end"}] * 501}).encode(), 422, "500"),
    ]:
        assert words in json.dumps(await api.call("POST", f"{api.game}/orders", api.ada, body, status))
    assert await api.position() == 2


async def test_one_creator_has_so_many_games_a_day(api, system, monkeypatch):
    monkeypatch.setattr(creating, "GAMES_A_DAY", 2)
    token = player_token(enrolled(system.service, "ada@example.org"), system.time)
    spec = {"ruleset": "treasure", "seats": [{"name": "Ada", "email": "ada@example.org"}, {"name": "B", "bot": True}]}
    answers = [await api.call("POST", "/games", token, spec, status) for status in (201, 201, 429)]
    assert "2 games a day" in answers[-1]["detail"]
    system.time += 25 * 3600
    await api.call("POST", "/games", token, spec, 201)


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_an_absurd_number_in_an_order_is_refused_or_harmless(ruleset):
    """It must not crash the reader, nor become an order that could not be stored."""
    game = played(ruleset, 4).game
    format, grammar, desk = game.format, game.grammar, game.desk(played(ruleset, 4).asked[0])
    orders = [str(order) for seed in range(40) for order in format.ruleset.random_orders(desk, Random(seed))]
    pages = "\n".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    examples = {
        text for text in [*re.findall(r"[^\n`|]+", pages), *orders] if len(text) < 90 and re.search(r"\d", text)
    }
    examples = sorted(text for text in map(str.strip, examples) if grammar.reads(text))
    assert len(examples) > 5
    # One of each verb and length.
    for example in {(text.split()[0], len(text.split())): text for text in examples}.values():
        for number in re.finditer(r"\d+", example):
            for absurd in ABSURD:
                reading = reader.read(grammar, [example[: number.start()] + absurd + example[number.end() :]])
                assert reading.lines or reading.problems
                for line in reading.lines:
                    format.check("order", plain(line.order))
                    rfc8785.dumps(plain(line.order))
