"""How the user called this program."""

import sys
from pathlib import Path
from shutil import which


def program() -> str:
    """How to run this program again from the same shell."""
    path = Path(sys.argv[0])
    if path.name != "pbem" or which("pbem") == str(path):
        return "pbem"
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
