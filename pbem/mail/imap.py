"""Fetch mail from an ordinary mailbox.

The mailbox is only read, so its owner may open, flag or file mail without hiding it from us, once it has been
fetched. What has been fetched is recorded with each mail, in one transaction, under a key made from the mail
itself: a crash, a second process or a mailbox that renumbers its mail can neither lose nor double one.
"""

import logging
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError

from pbem.campaign.campaign import Campaign
from pbem.campaign.once import digest
from pbem.mail.addresses import Mailbox
from pbem.mail.reading import MAX_MAIL_BYTES, read_envelope_sender
from pbem.mail.servers import Server, words_of
from pbem.storage import Conflict, StorageError
from pbem.storage.rows import Alert, Commit, Handled

log = logging.getLogger(__name__)

# IDLE only hastens the next look. Looking this often anyway is what lets deadlines pass, and finds a dead line.
LOOK_EVERY = 20
LONGEST_WAIT = 300
ALERT_AFTER = 3600
# How far the mailbox's clock may be behind ours at the first start.
_SKEW = 600
_BATCH = 200
_MARKS = ["INTERNALDATE", "RFC822.SIZE", "BODY.PEEK[HEADER.FIELDS (RECEIVED MESSAGE-ID DATE FROM SUBJECT)]"]


class Account(Server):
    PORTS = {"imaps": 993, "imap+starttls": 143, "imap": 143}  # noqa: RUF012

    @classmethod
    def at(cls, url: str) -> Self:
        if not (account := super().at(url)).user:
            raise ValueError("it needs a login, as in imaps://USER:PASSWORD@HOST")
        return account

    @contextmanager
    def session(self) -> Iterator[Any]:
        context = ssl.create_default_context() if self.is_tls or self.is_starttls else None
        client = IMAPClient(self.host, self.port, ssl=self.is_tls, ssl_context=context, timeout=30)
        try:
            client.normalise_times = False
            if self.is_starttls:
                client.starttls(context)
            # LOGIN takes only ASCII, and is all that some servers offer.
            (client.login if f"{self.user}{self.password}".isascii() else client.plain_login)(self.user, self.password)
            yield client
            with suppress(OSError, IMAPClientError):
                client.logout()
        finally:
            with suppress(OSError):
                client.shutdown()

    def advice(self, error: BaseException) -> str:
        if str(error).startswith("select failed"):
            return f'It has no folder "{self.folder}". Create it, or correct the end of the URL.'
        return super().advice(error)

    def __str__(self) -> str:
        return f"{self.folder or 'INBOX'} of {self.user} at {self.host}:{self.port}"


class Fetcher:
    """From the moment there is one, the campaign's deadlines wait for it."""

    def __init__(self, campaign: Campaign, mailbox: Mailbox, account: Account) -> None:
        self.store, self.clock, self.mailbox, self.account = campaign.store, campaign.clock, mailbox, account
        self._since = self._heard = self._first_start() - _SKEW
        self._validity, self._last_uid = 0, 0
        self._failing_since: float | None = None
        self._failures, self._alerted = 0, False
        self._stopping = threading.Event()
        campaign.heard_until = lambda: self._heard

    def _first_start(self) -> float:
        """Whatever the mailbox held before then is its owner's, and must not be answered."""
        key = digest("imap", "first start")
        with suppress(Conflict):
            self.store.commit(Commit(handled=Handled(key, "", repr(self.clock()).encode())))
        first = self.store.handled(key)
        assert first
        return float(first.answer)

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._run, name="imap", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join(2)

    def fetch_once(self) -> None:
        with self.account.session() as client:
            self._select(client)
            self._fetch(client)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                with self.account.session() as client:
                    self._select(client)
                    while not self._stopping.is_set():
                        found = self._fetch(client)
                        self._failing_since, self._failures, self._alerted = None, 0, False
                        # Word of a mail that came during the fetch has gone by unheard.
                        if not found:
                            self._wait(client)
            except Exception as error:
                self._stopping.wait(self._failed(error))

    def _select(self, client: Any) -> None:
        validity = client.select_folder(self.account.folder or "INBOX", readonly=True)[b"UIDVALIDITY"]
        if validity != self._validity:
            self._validity, self._last_uid = validity, 0

    def _fetch(self, client: Any) -> bool:
        """Say whether the mailbox had anything new."""
        started = self.clock()
        client.noop()
        # SINCE takes whole days in the server's zone, and "N:*" always includes the last mail.
        day = datetime.fromtimestamp(self._since, UTC).date() - timedelta(days=1)
        found = client.search(["UID", f"{self._last_uid + 1}:*", "SINCE", day])
        uids = sorted(uid for uid in found if uid > self._last_uid)
        for start in range(0, len(uids), _BATCH):
            marks = client.fetch(batch := uids[start : start + _BATCH], _MARKS)
            for uid in batch:
                if uid in marks:  # Or its owner has just deleted it.
                    self._take(client, uid, marks[uid])
                self._last_uid = uid
        self._heard = started
        return bool(uids)

    def _take(self, client: Any, uid: int, marks: dict[bytes, Any]) -> None:
        arrived = marks[b"INTERNALDATE"].timestamp()
        key = digest("imap", arrived, marks[b"RFC822.SIZE"], _section(marks))
        if arrived < self._since or self.store.handled(key):
            return
        # One byte too many is enough for the reader to tell the sender why their mail was not read.
        if fetched := client.fetch([uid], [f"BODY.PEEK[]<0.{MAX_MAIL_BYTES + 1}>"]).get(uid):
            raw = _section(fetched)
            with suppress(Conflict):
                self.store.receive(
                    lambda: min(arrived, self.clock()), read_envelope_sender(raw), self.mailbox.address, raw, key
                )

    def _wait(self, client: Any) -> None:
        if not client.has_capability("IDLE"):
            self._stopping.wait(LOOK_EVERY)
            return
        client.idle()
        for _ in range(LOOK_EVERY):
            asked = time.monotonic()
            # A closed connection shows only as a check that comes back early with nothing.
            if client.idle_check(1) or time.monotonic() - asked < 0.9 or self._stopping.is_set():
                break
        client.idle_done()

    def _failed(self, error: Exception) -> float:
        """Returns how long to wait. Providers lock an account that keeps trying a wrong password."""
        wait = min(LONGEST_WAIT, 2.0 ** min(self._failures, 10))
        self._failures += 1
        self._failing_since = self._failing_since or self.clock()
        trouble = f"Mail cannot be fetched from {self.account}: {words_of(error)}. {self.account.advice(error)}"
        log.warning("%s Trying again in %d s.", trouble, wait)
        if not self._alerted and self.clock() - self._failing_since >= ALERT_AFTER:
            with suppress(StorageError):
                alert = Alert("The mailbox cannot be reached", f"{trouble} No deadline passes meanwhile.")
                self.store.commit(Commit(alerts=[alert]))
                self._alerted = True
        return wait


def _section(fetched: dict[bytes, Any]) -> bytes:
    """Servers differ in how they spell the section that was asked for."""
    for name, value in fetched.items():
        if name.startswith(b"BODY[") and value is not None:
            return bytes(value)
    raise IMAPClientError("the server withheld a mail's text")
