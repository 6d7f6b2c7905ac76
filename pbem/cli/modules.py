"""The folder in which a host keeps maps and modules: one subfolder for each ruleset, named by its id."""

from pathlib import Path

from pbem.engine.shelf import BadSetup, Shelf
from pbem.service.text import decode_text

LARGEST_FILE = 2_000_000
_READ = (".json", ".toml", ".txt")


def shelf_in(folder: Path) -> Shelf:
    """Hidden files and those of other kinds, such as an editor's backups, are passed over."""
    shelf = {}
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder)
        if file.suffix.lower() not in _READ or file.is_dir() or any(part.startswith(".") for part in path.parts):
            continue
        try:
            if file.stat().st_size > LARGEST_FILE:
                raise BadSetup(f"{file} is larger than {LARGEST_FILE:,} bytes.")
            shelf[path.as_posix()] = "\n".join(decode_text(file.read_bytes()).splitlines())
        except OSError as error:
            raise BadSetup(f"{file} cannot be read: {error.strerror}.") from None
    return shelf
