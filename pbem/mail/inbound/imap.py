"""Fetch mail from an ordinary mailbox.

The mailbox is only read, so its owner may open, flag or file mail without hiding it from us, once it has been
fetched. What has been fetched is recorded with each mail, in one transaction, under a key made from the mail
itself: a crash, a second process or a mailbox that renumbers its mail can neither lose nor double one.
A mail or a junk folder that cannot be read is tried again, and holds up no other.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import groupby
from typing import Any, Self

from imapclient.exceptions import IMAPClientError

from pbem.mail.addresses import Mailbox
from pbem.mail.inbound.imap_account import Account
from pbem.mail.inbound.junk import has_valid_token, junk_folders
from pbem.mail.inbound.unfetched import Place, Unfetched, first_time
from pbem.mail.reading import MAX_MAIL_BYTES, read_envelope_sender, read_heading
from pbem.mail.servers import LoginFailed, words_of
from pbem.service.core import Service
from pbem.service.transactions.idempotency import digest
from pbem.storage import Conflict, StorageError, Store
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


def skip_until(store: Store, moment: float) -> None:
    """No mail that the mailbox received before this moment is fetched, by any server that starts afterwards."""
    key = _skip_key(len(_skips(store)))
    store.commit(Commit(handled=Handled(key, "", repr(float(moment)).encode())))


def _skip_key(number: int) -> str:
    return digest("imap", "skip until", number)


def _skips(store: Store) -> list[float]:
    moments: list[float] = []
    while mark := store.handled(_skip_key(len(moments))):
        moments.append(float(mark.answer))
    return moments


class _Connection:
    """Logs in when it is needed, since some servers hang up over a damaged mail."""

    def __init__(self, account: Account) -> None:
        self._account, self._stack = account, ExitStack()
        self._client: Any = None
        self._folder, self.validity = "", 0

    def client(self) -> Any:
        if not self._client:
            self._client = self._stack.enter_context(self._account.session())
        return self._client

    def select(self, folder: str) -> Any:
        if folder != self._folder:
            self._folder = ""
            self.validity = self.client().select_folder(folder, readonly=True)[b"UIDVALIDITY"]
            self._folder = folder
        return self._client

    def fetch(self, place: Place, uids: list[int], parts: list[str]) -> Any:
        client = self.select(place.folder)
        if self.validity != place.validity:
            raise IMAPClientError("the folder has been renumbered")
        return client.fetch(uids, parts)

    def failure_of(self, work: Callable[[], object]) -> Exception | None:
        """A failure to log in, or of the database, is not this work's own, and is raised."""
        self.client()
        try:
            work()
        except StorageError:
            raise
        except Exception as error:
            # After anything but a plain refusal, half an answer may still be on its way.
            if type(error) is not IMAPClientError:
                self.close(error)
            # Selecting again drops what was answered before the refusal.
            self._folder = ""
            return error
        return None

    def close(self, error: BaseException | None = None) -> None:
        """After an error, without waiting for a goodbye."""
        self._client, self._folder = None, ""
        self._stack.__exit__(type(error) if error else None, error, None)


@dataclass(frozen=True)
class _Mail:
    place: Place
    arrived: float
    key: str
    headers: bytes

    @classmethod
    def marked(cls, place: Place, marks: dict[bytes, Any]) -> Self:
        arrived, headers = marks[b"INTERNALDATE"].timestamp(), _section(marks)
        return cls(place, arrived, digest("imap", arrived, marks[b"RFC822.SIZE"], headers), headers)

    def __str__(self) -> str:
        sender, when = read_heading(self.headers).sender or "nobody", datetime.fromtimestamp(self.arrived, UTC)
        return f'The mail from {sender} of {when:%Y-%m-%d %H:%M} UTC in "{self.place.folder}"'


class Fetcher:
    """From the moment there is one, the service's deadlines wait for it."""

    def __init__(self, service: Service, mailbox: Mailbox, account: Account) -> None:
        self.store, self.clock, self.mailbox, self.account = service.store, service.clock, mailbox, account
        # Whatever the mailbox held before the first start is its owner's, and must not be answered.
        first_start = first_time(self.store, self.clock(), "first start") - _SKEW
        self._since = self._heard = max([first_start, *_skips(self.store)])
        self._inbox = account.folder or "INBOX"
        # In each folder, the last mail that has been looked at.
        self._last: dict[str, Place] = {}
        self.unfetched = Unfetched(self.store, self.clock)
        self._failing_since: float | None = None
        self._failures, self._alerted = 0, False
        self._stopping = threading.Event()
        service.heard_until = lambda: self._heard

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
        with closing(_Connection(self.account)) as connection:
            self._fetch(connection)

    def _run(self) -> None:
        while not self._stopping.is_set():
            connection = _Connection(self.account)
            try:
                while not self._stopping.is_set():
                    found = self._fetch(connection)
                    self._failing_since, self._failures, self._alerted = None, 0, False
                    # Word of a mail that came during the fetch has gone by unheard.
                    if not found:
                        self._wait(connection.select(self._inbox))
                connection.close()
            except Exception as error:
                connection.close(error)
                self._stopping.wait(self._failed(error))

    def _fetch(self, connection: _Connection) -> bool:
        """Say whether the mailbox had anything new."""
        started = self.clock()
        # The inbox comes last, so that a mail which is moved there meanwhile is seen in one or the other.
        places = [*self._list_junk(connection), *self._list(connection, self._inbox)]
        new = [place for place in places if place not in self.unfetched]
        mails = self._describe(connection, [place for place in places if self.unfetched.is_due(place)])
        for mail in sorted(mails, key=lambda mail: mail.arrived):
            if self._attempt(mail.place, mail, connection, partial(self._take, connection, mail)):
                self.unfetched.fetched(mail.place)
        self._last |= {place.folder: place for place in new}
        self.unfetched.tell_operator()
        if not self.unfetched.holds_deadlines():
            self._heard = started
        return bool(new)

    def _attempt(self, place: Place, what: object, connection: _Connection, work: Callable[[], object]) -> bool:
        if error := connection.failure_of(work):
            self.unfetched.failed(place, str(what), error)
        return not error

    def _list_junk(self, connection: _Connection) -> list[Place]:
        """The folders are looked for each time, since a provider may make one for the first junk."""
        folders = [name for name in junk_folders(connection.client().list_folders()) if name != self._inbox]
        self.unfetched.gone([place for place in self.unfetched.places() if place.folder not in (*folders, self._inbox)])
        places: list[Place] = []

        def look(folder: str) -> None:
            places.extend(self._list(connection, folder))
            self.unfetched.fetched(Place(folder))

        for folder in folders:
            if self.unfetched.is_due(Place(folder)):
                self._attempt(Place(folder), f'The junk folder "{folder}"', connection, partial(look, folder))
        return places

    def _list(self, connection: _Connection, folder: str) -> list[Place]:
        """What is new there, and what is still unfetched."""
        client = connection.select(folder)
        client.noop()
        last = self._last.get(folder)
        last_uid = last.uid if last and last.validity == connection.validity else 0
        unfetched = [place for place in self.unfetched.places() if place.folder == folder and place.uid]
        first_uid = min([last_uid + 1, *(place.uid for place in unfetched)])
        # SINCE takes whole days in the server's zone, and "N:*" always includes the last mail.
        day = datetime.fromtimestamp(self._since, UTC).date() - timedelta(days=1)
        found = {
            uid: Place(folder, connection.validity, uid)
            for uid in client.search(["UID", f"{first_uid}:*", "SINCE", day])
        }
        self.unfetched.gone([place for place in unfetched if found.get(place.uid) != place])
        return [place for uid, place in sorted(found.items()) if uid > last_uid or place in self.unfetched]

    def _describe(self, connection: _Connection, places: list[Place]) -> list[_Mail]:
        mails: dict[Place, _Mail] = {}

        def describe(batch: list[Place]) -> None:
            marks = connection.fetch(batch[0], [place.uid for place in batch], _MARKS)
            for place in batch:
                mails[place] = _Mail.marked(place, _answer(marks, place))

        for _, group in groupby(places, lambda place: place.folder):
            # One that has failed before would spoil its batch again.
            untried = [place for place in group if place not in self.unfetched]
            for start in range(0, len(untried), _BATCH):
                connection.failure_of(partial(describe, untried[start : start + _BATCH]))
        for place in places:
            if place not in mails:
                what = f'The mail with UID {place.uid} in "{place.folder}"'
                self._attempt(place, what, connection, partial(describe, [place]))
        return [mails[place] for place in places if place in mails]

    def _take(self, connection: _Connection, mail: _Mail) -> None:
        # Junk has a mark of its own, so that it is still taken if its owner moves it to the inbox.
        junk_key = digest("junk", mail.key) if mail.place.folder != self._inbox else None
        if mail.arrived < self._since or self.store.handled(mail.key) or (junk_key and self.store.handled(junk_key)):
            return
        # One byte too many is enough for the reader to tell the sender why their mail was not read.
        fetched = connection.fetch(mail.place, [mail.place.uid], [f"BODY.PEEK[]<0.{MAX_MAIL_BYTES + 1}>"])
        raw = _section(_answer(fetched, mail.place))
        with suppress(Conflict):
            if junk_key and not has_valid_token(self.store, raw):
                self.store.commit(Commit(handled=Handled(junk_key, "", b"")))
            else:
                sender, to = read_envelope_sender(raw), self.mailbox.address
                self.store.inbox.receive(lambda: min(mail.arrived, self.clock()), sender, to, raw, mail.key)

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
        words = error.words if isinstance(error, LoginFailed) else f"{words_of(error).rstrip('.')}."
        trouble = f"Mail cannot be fetched from {self.account}: {words} {self.account.advice(error)}"
        log.warning("%s Trying again in %d s.", trouble, wait)
        if not self._alerted and self.clock() - self._failing_since >= ALERT_AFTER:
            with suppress(StorageError):
                alert = Alert("The mailbox cannot be reached", f"{trouble} No deadline passes meanwhile.")
                self.store.commit(Commit(alerts=[alert]))
                self._alerted = True
        return wait


def _answer(fetched: dict[int, dict[bytes, Any]], place: Place) -> dict[bytes, Any]:
    """The next look tells whether a mail that is left out has just been deleted."""
    if place.uid not in fetched:
        raise IMAPClientError("the server left it out of its answer")
    return fetched[place.uid]


def _section(fetched: dict[bytes, Any]) -> bytes:
    """Servers differ in how they spell the section that was asked for."""
    for name, value in fetched.items():
        if name.startswith(b"BODY[") and value is not None:
            return bytes(value)
    raise IMAPClientError("the server withheld a mail's text")
