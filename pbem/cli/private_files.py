"""Write what holds secrets, so that only its owner can ever read it."""

import errno
import os
import stat
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import click


def write_privately(path: Path, content: Iterable[bytes]) -> None:
    """An old file stays as it was until the new one is whole. A symbolic link is followed, and stays a link."""
    try:
        mode = _mode_of(path)
        if (descriptor := descriptor_of(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream_privately(stream, content)
        elif mode and not stat.S_ISREG(mode):
            with path.open("wb") as stream:
                stream.writelines(content)
        elif mode and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        else:
            _replace(path.resolve(), content)
    except OSError as error:
        raise click.ClickException(f"{path} cannot be written: {error.strerror}.") from None


def stream_privately(stream: BinaryIO, content: Iterable[bytes]) -> None:
    """A shell's ">" makes a file that all can read."""
    # A stream may have no descriptor, or be a file of somebody else's.
    with suppress(OSError):
        if hasattr(os, "fchmod") and stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
            os.fchmod(stream.fileno(), 0o600)
    stream.writelines(content)


def descriptor_of(path: Path) -> int | None:
    """Of such as /dev/stdout. Replacing the file behind it would lose what ">>" was to keep."""
    for descriptor in [int(path.name)] if path.parent.name == "fd" and path.name.isdecimal() else [1, 2]:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _mode_of(path: Path) -> int | None:
    try:
        return path.stat().st_mode
    except FileNotFoundError:
        return None


def _replace(path: Path, content: Iterable[bytes]) -> None:
    # A new file, since whoever has the old one open could read on whatever its mode.
    descriptor, draft = tempfile.mkstemp(prefix=".pbem-", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.writelines(content)
            stream.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    # Or a loss of power could bring the old file back. Windows cannot open a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
