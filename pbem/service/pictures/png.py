"""Run the rasteriser, which is a process of its own."""

import subprocess
import sys
from functools import lru_cache

RASTERISER = sys.executable, "-P", "-m", "pbem.service.pictures.rasteriser"
PATIENCE = 20.0


@lru_cache(maxsize=32)
def rasterised(svg: str) -> bytes:
    """It blocks. Raises OSError or TimeoutExpired."""
    done = subprocess.run(RASTERISER, input=svg.encode(), capture_output=True, timeout=PATIENCE, check=False)
    return checked_png(done.returncode, done.stdout, done.stderr)


def checked_png(status: int | None, output: bytes, errors: bytes) -> bytes:
    if status or not output.startswith(b"\x89PNG"):
        last_words = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise ChildProcessError(f"the rasteriser ended with status {status} and no PNG. {last_words}")
    return output
