"""The last release, installed from git beside this checkout, for the benchmarks that compare the two."""

import subprocess
import sys
from pathlib import Path

from tests.support.paths import ROOT

COMMIT = "bbcbfe0"
FOLDER = Path(sys.prefix) / f"release-{COMMIT}"
SOURCE = FOLDER / "source"


def release_python():
    """It has the release's own pinned libraries. Run it with no PYTHONPATH that leads to this checkout."""
    python, done = FOLDER / "bin" / "python", FOLDER / "installed"
    if not done.exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", FOLDER], check=True)
        SOURCE.mkdir()
        files = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=files, cwd=SOURCE, check=True)
        install = ["-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        packages = ["--constraint", "requirements.lock", ".[fast]", "./examples/treasure", "pytest"]
        subprocess.run([python, *install, *packages], cwd=SOURCE, check=True)
        done.touch()
    return python
