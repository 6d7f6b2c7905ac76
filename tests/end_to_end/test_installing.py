import json
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.end_to_end.server import PATIENCE, Server
from tests.support.paths import ROOT
from tests.web.pages.hosting import SHIPPED, Visitor


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def test_the_wheel_runs_outside_the_checkout(tmp_path, relay):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, cwd=ROOT)
    home = tmp_path / "venv"
    venv.create(home)
    python = home / "bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", *tmp_path.glob("*.whl"), cwd=tmp_path)
    # Borrow the dependencies. A borrowed folder's .pth files are not run, so the checkout stays out of reach.
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    schemas = run(python, "-c", "from pbem.history.schemas import PUBLISHED; print(PUBLISHED)", cwd=tmp_path).strip()
    assert Path(schemas).is_relative_to(home.resolve())
    assert len(list(Path(schemas).rglob("*.json"))) == len(list((ROOT / "schemas").rglob("*.json")))
    assert json.loads(run(home / "bin/pbem", "simulate", "warlords", "--games", "1", "--json", cwd=tmp_path))[
        "finished"
    ]
    server = Server(tmp_path, relay, home / "bin/pbem")
    del server.settings["PBEM_PICTURES"]
    with server:
        run(home / "bin/pbem", "new", "warlords", "ada@example.org", "bot", cwd=tmp_path)
        letter = relay.letters.get(timeout=PATIENCE)
        assert "image/png" in [part.get_content_type() for part in letter.message.walk()]
        browser = Visitor(server.url)
        assert [bool(browser.get(f"/rules/{id}").tree.css("article h2")) for id in SHIPPED] == [True] * len(SHIPPED)
        assert browser.get("/static/pbem.css").status == 200
    export = ROOT / "tests/fixtures/1/warleader-running.jsonl.gz"
    assert "DecompressionStream" in run(home / "bin/pbem", "replay", export, cwd=tmp_path)


def test_the_lock_holds_versions_and_nothing_else():
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    assert len(lines) > 10
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
