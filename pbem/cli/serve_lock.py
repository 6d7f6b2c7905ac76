"""The lock by which a running server shows itself to other commands."""

from collections.abc import Iterator
from contextlib import contextmanager

from pbem.cli.settings import BadSettings, Settings
from pbem.storage.locks import locked

_LOCK = "serve.lock"


@contextmanager
def serving(settings: Settings) -> Iterator[None]:
    """Let other commands see that a server runs."""
    # A lock that goes within a second was another command's, looking for a server.
    with locked(settings.data_dir / _LOCK, 1, shared=bool(settings.database_url)) as is_ours:
        if not is_ours:
            raise BadSettings(f"A server is running on {settings.data_dir} already. Only PostgreSQL can be shared.")
        yield


def is_served(settings: Settings) -> bool:
    if not (file := settings.data_dir / _LOCK).exists():
        return False
    with locked(file, 0.1) as is_free:
        return not is_free
