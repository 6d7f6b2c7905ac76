import subprocess
import sys

import pytest

from pbem.cli import COMMANDS, main
from pbem.history.audit import export
from tests.support.matches import played

REPORTING = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from pbem.cli import main; main()"


def loaded_by(*words, cwd):
    done = subprocess.run([sys.executable, "-c", REPORTING, *words], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("name", [name for group in COMMANDS.values() for name in group])
def test_each_listed_command_is_the_one_of_that_name(name):
    assert main.commands[name].name == name


def test_help_loads_no_command(tmp_path):
    assert {name for name in loaded_by("--help", cwd=tmp_path) if name.startswith("pbem")} == {"pbem", "pbem.cli"}


def test_a_command_loads_neither_the_server_nor_other_games(tmp_path):
    unused = {"aiohttp", "aiosmtpd", "dkim", "jinja2", "jsonschema", "pbem.games.lshtg", "pbem.games.warleader"}
    unused |= {"aiosmtplib", "pbem.service.commands.topics"}
    (tmp_path / "pbem.toml").write_text("pictures = false\n")
    assert not loaded_by("new", "warlords", "Ada", "Ben", cwd=tmp_path) & unused
    match = played("warlords", 2)
    (tmp_path / "game.jsonl").write_bytes(b"".join(export.write(match.game, match.links, match.seed)))
    assert not loaded_by("verify", "game.jsonl", cwd=tmp_path) & {*unused, "pbem.service", "pbem.storage"}
