"""A mailbox to fetch from, and logging in to it."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from pbem.mail.servers import Server


class Account(Server):
    PORTS = {"imaps": 993, "imap+starttls": 143, "imap": 143}  # noqa: RUF012

    @classmethod
    def at(cls, url: str) -> Self:
        if not (account := super().at(url)).user:
            raise ValueError("it needs a login, as in imaps://USER:PASSWORD@HOST")
        return account

    @contextmanager
    def session(self) -> Iterator[Any]:
        # Every command reads the settings, and few need this library.
        from imapclient import IMAPClient
        from imapclient.exceptions import IMAPClientError

        context = ssl.create_default_context() if self.is_tls or self.is_starttls else None
        client = IMAPClient(self.host, self.port, ssl=self.is_tls, ssl_context=context, timeout=30)
        try:
            client.normalise_times = False
            if self.is_starttls:
                client.starttls(context)
            self._log_in(client)
            yield client
            with suppress(OSError, IMAPClientError):
                client.logout()
        finally:
            with suppress(OSError):
                client.shutdown()

    def _log_in(self, client: Any) -> None:
        if self.token:
            client.oauth2_login(self.user, self.token())
        # LOGIN takes only ASCII, and is all that some servers offer.
        elif f"{self.user}{self.password}".isascii():
            client.login(self.user, self.password)
        else:
            client.plain_login(self.user, self.password)

    def advice(self, error: BaseException) -> str:
        if str(error).startswith("select failed"):
            return f'It has no folder "{self.folder}". Create it, or correct the end of the URL.'
        return super().advice(error)

    def __str__(self) -> str:
        return f"{self.folder or 'INBOX'} of {self.user} at {self.host}:{self.port}"
