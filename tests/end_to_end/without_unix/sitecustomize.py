"""With this folder on PYTHONPATH, Python lacks what it lacks on Windows."""

import asyncio
import os
import signal
import sys
import warnings
from pathlib import Path

for module in ("fcntl", "grp", "pwd", "resource", "termios"):
    sys.modules[module] = None
for name in [name for name in dir(os) if name.startswith("EX_") and name != "EX_OK"]:
    delattr(os, name)
for name in ("chown", "fchmod", "fchown", "fdatasync", "getuid", "geteuid", "killpg", "nice", "setsid", "uname"):
    delattr(os, name)
for name in ("SIGALRM", "SIGHUP", "SIGQUIT", "SIGUSR1", "alarm"):
    delattr(signal, name)
asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler
# A text file with no stated encoding would be in the system's code page.
warnings.filterwarnings("error", category=EncodingWarning, module="pbem")


def _open(path, *arguments, real=os.open, **named):
    if Path(os.fsdecode(path)).is_dir() and not named:
        raise PermissionError(13, "Permission denied", path)
    return real(path, *arguments, **named)


os.open = _open
