"""Notice that a data folder has lost its database. A server that started afresh would turn every player away."""

from contextlib import suppress
from pathlib import Path

from pbem.storage import StorageError, Store

_MARK = "has-games"
_ADVICE = '"pbem restore BACKUP" brings the games back. To start afresh instead, move the folder {} away.'


def check_file(folder: Path, file: Path) -> None:
    """Before it is opened, which would make a new database of it."""
    is_there = file.exists()
    was_used = any((folder / name).exists() for name in (_MARK, "serve.lock"))
    if was_used and not (is_there and file.stat().st_size):
        raise StorageError(f"{file} {'is empty' if is_there else 'is gone'}. {_ADVICE.format(folder)}")


def check_games(folder: Path, store: Store) -> None:
    """No game is ever deleted."""
    if not note_games(folder, store) and (folder / _MARK).exists():
        store.close()
        raise StorageError(f"{store} has no games, though this server had some. {_ADVICE.format(folder)}")


def note_games(folder: Path, store: Store) -> bool:
    if has_games := bool(store.games.newest(None, 1)):
        # The folder may be missing or another user's, where the games are in PostgreSQL.
        with suppress(OSError):
            (folder / _MARK).touch()
    return has_games


def forget(folder: Path) -> None:
    (folder / _MARK).unlink(missing_ok=True)
