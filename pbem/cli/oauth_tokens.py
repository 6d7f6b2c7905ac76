"""The mailbox's OAuth2 tokens, in a private file that a server and other commands share.

A provider may replace the refresh token at each use, and revoke them all if an old one comes again. So one process
at a time refreshes, from what the file then holds, and the new tokens are on disk before they are used.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import click
import msgspec

from pbem.cli.private_files import write_privately
from pbem.mail.oauth import SIGN_IN, TIMEOUT, Provider, Refused, Tokens
from pbem.mail.redaction import hide
from pbem.mail.servers import LoginFailed
from pbem.storage import StorageError
from pbem.storage.locks import locked

# A token is asked for only at a login. Using none for longer soon gets past one that the mail server no longer takes.
REUSED_FOR = 300
_FOLDER = "The data folder must have room, and belong to the user that pbem runs as."


class _Stored(msgspec.Struct):
    token_url: str
    client_id: str
    obtained: float
    tokens: Tokens


@dataclass(frozen=True)
class Grant:
    provider: Provider
    file: Path
    clock: Callable[[], float] = time.time

    def authorise(self, show: Callable[[str, str], None]) -> None:
        tokens = self.provider.authorise(show)
        with self._locked():
            self._write(tokens, self.clock())

    def access_token(self, *, fresh: bool = False) -> str:
        with self._locked():
            stored = self._read()
            old, now = stored.tokens, self.clock()
            age = now - stored.obtained
            if not fresh and 0 <= age < min(REUSED_FOR, old.expires_in / 2):
                return old.access_token
            # On a full disk, this fails while the refresh token is still good.
            self._write(old, stored.obtained)
            try:
                new = self.provider.refresh(old.refresh_token or "")
            except LoginFailed as error:
                if fresh or isinstance(error, Refused) or not 0 <= age < old.expires_in:
                    raise
                return old.access_token
            new.refresh_token = new.refresh_token or old.refresh_token
            self._write(new, now)
            return new.access_token

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = self.file.with_suffix(".lock")
        try:
            with locked(lock, 3 * TIMEOUT) as is_ours:
                if not is_ours:
                    raise LoginFailed(f"Another process holds {lock}.", "If this lasts, stop that process.")
                try:
                    yield
                finally:
                    _leave_to_the_folders_owner(lock, self.file)
        except (StorageError, click.ClickException) as error:
            raise LoginFailed(str(error), _FOLDER) from None

    def _read(self) -> _Stored:
        try:
            stored = msgspec.json.decode(self.file.read_bytes(), type=_Stored)
        except FileNotFoundError:
            raise LoginFailed("pbem has not been given permission to use the mailbox.", SIGN_IN) from None
        except OSError as error:
            raise LoginFailed(f"{self.file} cannot be read: {error.strerror}.", _FOLDER) from None
        except (msgspec.DecodeError, UnicodeError):
            raise LoginFailed(f"{self.file} is damaged.", SIGN_IN) from None
        hide(stored.tokens.access_token, stored.tokens.refresh_token)
        # One provider's token is never shown to another.
        if (stored.token_url, stored.client_id) != (self.provider.token_url, self.provider.client_id):
            raise LoginFailed("The permission was given for another provider or client id.", SIGN_IN)
        return stored

    def _write(self, tokens: Tokens, obtained: float) -> None:
        stored = _Stored(self.provider.token_url, self.provider.client_id, obtained, tokens)
        write_privately(self.file, [msgspec.json.encode(stored)])


def _leave_to_the_folders_owner(*files: Path) -> None:
    """Or "sudo pbem doctor" would lock the server out."""
    for file in files if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(file, file.parent.stat().st_uid, -1, follow_symlinks=False)
