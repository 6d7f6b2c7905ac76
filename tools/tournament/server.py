"""`pbem serve`, on a clock that another process turns by writing to a file."""

import mmap
import struct
import sys
import time
from pathlib import Path


class Clock:
    def __init__(self, file):
        with Path(file).open("r+b") as opened:
            self._memory = mmap.mmap(opened.fileno(), 8)

    def __call__(self):
        return struct.unpack_from("d", self._memory)[0]

    def set(self, now):
        struct.pack_into("d", self._memory, 0, now)


if __name__ == "__main__":
    from pbem.cli import main

    clock = Clock(sys.argv[1])
    time.time = lambda: clock()
    main(["serve"])
