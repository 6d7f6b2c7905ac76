"""examples/bot, as a process of its own."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from tests.end_to_end.server import PATIENCE
from tests.support.paths import ROOT
from tests.support.signing_in import token_of
from tests.web.pages.hosting import SHIPPED, Host


@contextmanager
def bot(host, token):
    command, environment = (
        [sys.executable, ROOT / "examples/bot/bot.py", host.url],
        {"PBEM_TOKEN": token, "no_proxy": "*"},
    )
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        try:
            yield
        finally:
            process.kill()
        assert process.stderr.read() == b""


def invite(system, ruleset, **options):
    spec = creating.GameSpec(
        ruleset, [NewSeat("Ada", "ada@example.org"), NewSeat("Bot", bot=True)], options, invite=True
    )
    system.id = transact(system.service, OPERATOR, lambda uow: creating.new_game(uow, spec)).row.id


def wait_until(condition):
    until = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < until
        time.sleep(0.05)


def test_it_accepts_an_invitation_and_plays_to_the_end(system):
    with Host(system) as host, bot(host, token_of(system, "ada@example.org")):
        invite(system, "warlords", turn_limit=10)
        wait_until(lambda: system.game.status == "finished")
    assert any(order.startswith(("move", "summon", "cast")) for order in system.played())


@pytest.mark.parametrize("ruleset", [id for id in SHIPPED if id != "warlords"])
def test_it_plays_the_other_games(system, ruleset):
    invite(system, ruleset)
    with Host(system) as host, bot(host, token_of(system, "ada@example.org")):
        wait_until(lambda: system.game.status == "finished" or system.game.position > 25)
    assert len(set(system.played())) > 3
