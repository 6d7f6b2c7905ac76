"""The manual's shell commands are run. Those that cannot be are held against the command line's definition."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner

from pbem.cli import main
from tests.end_to_end.server import PATIENCE, Server
from tests.manual.pages import PAGES, ROOT, blocks, codes
from tests.support.needs import need_program

# What excuses a block from being run: it changes the machine, or it is make, which runs these tests.
NOT_FOR_A_TEST = {"apt-get", "certbot", "docker", "make", "postconf", "runuser", "systemctl", "--oauth-client-id"}


def commands(block):
    lines = (shlex.split(line, comments=True) for line in block.text.replace("\\\n", " ").splitlines())
    return [words for words in lines if words]


def marked(*marks):
    return [block for block in blocks("sh") if block.marks == marks]


def bash(script, folder, **settings):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", **settings}
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=PATIENCE * 5)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in ("docs", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", dict.fromkeys(block.page for block in marked()), ids=lambda page: page.name)
def test_a_pages_commands_work_one_after_another(page, checkout):
    for words in (words for block in marked() if block.page == page for words in commands(block)):
        if Path(words[0]).name != "pbem":
            bash(shlex.join(words), checkout)
            continue
        # In this process, since starting Python takes longer than any of them. One game shows as much as fifty.
        arguments = ["1" if before == "--games" else word for before, word in pairwise(words)]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, (words, result.output)


def served(name):
    """The page's commands that need a server, as one script."""
    return "".join(block.text for block in marked("server") if block.page == ROOT / "docs" / name)


def test_each_page_whose_commands_need_a_server_has_a_test_here():
    pages = {block.page.relative_to(ROOT / "docs").as_posix() for block in marked("server")}
    assert pages == {"developing/api.md", "hosting/tutorial.md"}


def test_the_curl_examples_play_a_game_on_a_real_server(tmp_path):
    need_program("curl", "curl")
    need_program("jq", "jq")
    with Server(tmp_path) as server:
        script = served("developing/api.md").replace("http://127.0.0.1:8080", server.url)
        said = bash(f'curl() {{ command curl --noproxy "*" --fail-with-body "$@"; }}\n{script}', tmp_path)
        [game] = server.get("/api/v1/games")["games"]
        events = server.get(f"/api/v1/games/{game['id']}/events")["events"]
    assert [event["type"] for event in events[2:]] == ["move_played"] * 4 + ["seed_revealed"]
    assert '{"status":"finished","winners":["Ada"]}' in said
    [shown] = (block.text for block in blocks("json") if block.page.name == "api.md" and '"results"' in block.text)
    assert "".join(shown.split()) in "".join(said.split())


def test_the_hosts_tutorial_plays_a_game_by_mail_on_a_real_server(tmp_path):
    with Server(tmp_path):
        # A reader who comes from the README has letters of another game already.
        earlier = (
            'pbem new warlords "Ada <ada@example.org>" bot; until ls pbem-data/Maildir/new/*; do sleep 0.1; done\n'
        )
        said = bash(earlier + served("hosting/tutorial.md"), tmp_path)
    assert [part for part in ("Ada, by mail", "Its history is sound.", "Nothing is stuck.") if part not in said] == []
    assert (tmp_path / "first-backup.sqlite").exists()


def test_the_developers_tutorial_prints_its_fact_and_its_change_mends_its_test(tmp_path, capsys):
    page = ROOT / "docs/developing/tutorial.md"
    watch, tests, before, after = (block for block in blocks("python") if block.page == page)
    [fact] = (block for block in blocks("text") if block.page == page)
    exec(watch.text, {})
    assert fact.text in capsys.readouterr().out

    calls = tests.text + "".join(f"{name}()\n" for name in re.findall(r"def (test_\w+)", tests.text))
    with pytest.raises(AssertionError):
        exec(calls, {})
    shutil.copytree(ROOT / "pbem", tmp_path / "pbem")
    (tmp_path / "schemas").symlink_to(ROOT / "schemas")
    changed = tmp_path / before.marks[0]
    changed.write_text(changed.read_text().replace(before.text, after.text))
    bash(shlex.join(["python", "-c", calls]), tmp_path, PYTHONPATH=f"{tmp_path}:{ROOT}")


def test_the_tutorials_game_installs_conforms_and_plays(checkout):
    [block], prefix = marked("installs"), checkout / "prefix"
    packages = prefix / f"lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
    pip = {"PIP_PREFIX": str(prefix), "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    # An editable build needs a package that is not here to be had.
    said = bash(block.text.replace(" --editable", ""), checkout, HOME=str(checkout), PYTHONPATH=str(packages), **pip)
    assert ("2 passed" in said, "Your Scout" in said) == (True, True)


def faults(words):
    """Of "pbem COMMAND ...", by the definitions alone."""
    if not (command := main.commands.get(words[1])):
        return [] if words[1] in ("--help", "--version") else [words[1]]
    flags = {"--help", *(flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts))}
    return [flag for flag in re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(words[2:])) if flag not in flags]


def test_a_wrong_command_or_flag_would_be_found():
    assert (faults(["pbem", "sevre"]), faults(["pbem", "init", "[--dkim]", "--relais"])) == (["sevre"], ["--relais"])


@pytest.mark.parametrize("block", marked("not-run"), ids=str)
def test_a_block_that_is_not_run_cannot_be_and_names_only_what_exists(block):
    lines, makefile = commands(block), (ROOT / "Makefile").read_text()
    assert NOT_FOR_A_TEST & {word for words in lines for word in words}
    assert subprocess.run(["bash", "-n"], input=block.text, text=True).returncode == 0
    assert [fault for words in lines if words[0] == "pbem" for fault in faults(words)] == []
    assert [words for words in lines if words[0] == "make" and f"\n{words[1]}:" not in makefile] == []
    assert [
        word for words in lines for word in words if word.startswith("deploy/") and not (ROOT / word).exists()
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_flags_and_targets_in_the_text_exist(page):
    lines, makefile = [code.split() for code in codes(page) if " " in code.strip()], (ROOT / "Makefile").read_text()
    assert [fault for words in lines if words[0] == "pbem" for fault in faults(words)] == []
    targets = [target for words in lines if words[0] == "make" for target in words[1:] if "=" not in target]
    assert [target for target in targets if f"\n{target}:" not in makefile] == []
