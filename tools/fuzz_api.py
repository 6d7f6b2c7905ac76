"""Run schemathesis against a real server, as the operator and as a seat: `make fuzz-api`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from tests.end_to_end.server import Server

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Without a real game nearly every request would end at a 404.
CONFIG = """
[[operations]]
include-path-regex = "/games/.id."
parameters = {{ "path.id" = "{game}", "query.wait" = 0 }}

# It never ends.
[[operations]]
include-path-regex = "/stream$"
enabled = false

# Covering every case of every ruleset's orders takes too long, so these are only fuzzed.
[[operations]]
include-path-regex = "/(orders|rulings)$"
phases.coverage.enabled = false
"""
HOOKS = 'import schemathesis; schemathesis.serializer.alias("application/jsonl", "text/plain")'


def fuzz(server, ruleset, role, *options):
    seats = [{"name": "Ada", "email": "ada@example.org"}, {"name": "Ben"}]
    created = server.get("/api/v1/games", body={"ruleset": ruleset, "seats": seats})
    token = server.operator if role == "operator" else created["seats"][0]["token"]
    (server.folder / "schemathesis.toml").write_text(CONFIG.format(game=created["id"]))
    (server.folder / "hooks.py").write_text(HOOKS)
    environment = os.environ | {"NO_PROXY": "*", "SCHEMATHESIS_HOOKS": "hooks"}
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--checks", CHECKS]
    command += ["--header", f"Authorization: Bearer {token}", "--suppress-health-check", "all", "--max-redirects", "0"]
    return subprocess.run([*command, *options], cwd=server.folder, env=environment).returncode


@click.command()
@click.option("--ruleset", default="warlords")
@click.option("--examples", default=30)
@click.option("--seed", default=1)
@click.option("--phases", default="coverage,fuzzing")
def main(ruleset, examples, seed, phases):
    options = "--max-examples", str(examples), "--seed", str(seed), "--phases", phases
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder))
        server.settings["PBEM_REQUESTS_A_MINUTE"] = "0"
        with server:
            sys.exit(max(fuzz(server, ruleset, role, *options) for role in ("seat", "operator")))


if __name__ == "__main__":
    main()
