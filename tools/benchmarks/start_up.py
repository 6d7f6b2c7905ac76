"""What each command costs from a cold start, beside the last release."""

import os
import resource
import subprocess
import sys
import tempfile

from tests.support.paths import ROOT
from tools.benchmarks.release import release_python

RUNS = 9
MAIN = "from pbem.cli import main; main()"
COMMANDS = [
    ["--help"],
    ["new", "warlords", "Ada", "Ben"],
    ["report", "last"],
    ["export", "last", "-o", "game.jsonl"],
    ["verify", "game.jsonl"],
]


def least_cpu(command, folder, path):
    """In seconds. The first run leaves the bytecode, as installing would."""

    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def once():
        start = spent()
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        return spent() - start

    environment = os.environ | {"PYTHONPATH": str(path), "PYTHONDONTWRITEBYTECODE": ""}
    return min(once() for _ in range(RUNS))


def commands(seconds):
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as released:
        click = least_cpu([sys.executable, "-c", "import click"], ours, "")
        for words in COMMANDS:
            now = least_cpu([sys.executable, "-c", MAIN, *words], ours, ROOT)
            then = least_cpu([release_python(), "-c", MAIN, *words], released, "")
            yield (
                f"pbem {words[0]}: {1000 * now:.0f} ms, {now / click:.1f} times importing click; "
                f"{now / then:.2f} of the release's {1000 * then:.0f} ms"
            )
