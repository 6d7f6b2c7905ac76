"""The mails and junk folders that a mailbox will not hand over, while the rest of it works."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from pbem.engine.render.report import counted
from pbem.mail.servers import words_of
from pbem.service.transactions.idempotency import digest
from pbem.storage import Conflict, Store
from pbem.storage.rows import Alert, Commit, Handled

log = logging.getLogger(__name__)

TELL_AFTER = 300
# Such a mail may be a player's orders. It may also be junk, which must not stop every game for good.
DEADLINES_WAIT = 24 * 3600
LONGEST_WAIT = 3600
_MOST_LISTED = 20
REMEDY = (
    "Look at the mailbox with a mail program. Copy a player's mail to the inbox, or extend their deadline; "
    "delete a damaged mail, and repair or delete a damaged folder."
)


@dataclass(frozen=True)
class Place:
    """A mail, or with no `uid` a whole folder."""

    folder: str
    validity: int = 0
    uid: int = 0


@dataclass
class _Failure:
    what: str
    since: float
    last_try: float = 0
    reason: str = ""
    is_told: bool = False

    def __str__(self) -> str:
        return f"{self.what} cannot be read: {self.reason}"


def first_time(store: Store, now: float, *what: object) -> float:
    """When this was first asked, by any process."""
    key = digest("imap", *what)
    with suppress(Conflict):
        store.commit(Commit(handled=Handled(key, "", repr(now).encode())))
    first = store.handled(key)
    assert first
    return float(first.answer)


class Unfetched:
    def __init__(self, store: Store, clock: Callable[[], float]) -> None:
        self._store, self._clock = store, clock
        self._failures: dict[Place, _Failure] = {}

    def __contains__(self, place: Place) -> bool:
        return place in self._failures

    def lines(self) -> list[str]:
        return [str(failure) for failure in self._failures.values()]

    def places(self) -> list[Place]:
        return list(self._failures)

    def is_due(self, place: Place) -> bool:
        """Ever more rarely, since each try may cost a login."""
        if not (failure := self._failures.get(place)):
            return True
        wait = min(max(1, (failure.last_try - failure.since) / 2), LONGEST_WAIT)
        return not 0 <= self._clock() - failure.last_try < wait

    def holds_deadlines(self) -> bool:
        now = self._clock()
        return any(not place.uid or now - failure.since < DEADLINES_WAIT for place, failure in self._failures.items())

    def failed(self, place: Place, what: str, error: Exception) -> None:
        now = self._clock()
        if place not in self._failures:
            # Stored, so that a restart does not make the deadlines wait anew.
            since = first_time(self._store, now, "unfetched", *vars(place).values()) if place.uid else now
            self._failures[place] = _Failure(what, min(since, now))
        failure = self._failures[place]
        failure.last_try, failure.reason = now, words_of(error)
        log.warning("%s. It will be tried again.", failure)

    def fetched(self, place: Place) -> None:
        if failure := self._failures.pop(place, None):
            log.info("%s has now been read.", failure.what)

    def gone(self, places: list[Place]) -> None:
        """Deleted or moved, before it could be read."""
        if untold := [self._failures[place] for place in places if place.uid and not self._failures[place].is_told]:
            self._tell("Mail left the mailbox unread", untold, "It has since been deleted or moved.")
        for place in places:
            del self._failures[place]

    def tell_operator(self) -> None:
        before = self._clock() - TELL_AFTER
        if untold := [
            failure for failure in self._failures.values() if not failure.is_told and failure.since <= before
        ]:
            meanwhile = (
                "Other mail is read, and this is tried again. Deadlines wait for a folder, and a day for a mail."
            )
            self._tell("Some mail cannot be fetched", untold, f"{meanwhile} {REMEDY}")

    def _tell(self, subject: str, failures: list[_Failure], ending: str) -> None:
        lines = [f"{failure}." for failure in failures[:_MOST_LISTED]]
        if more := len(failures[_MOST_LISTED:]):
            lines.append(f"The log names {counted(more, 'other')}.")
        self._store.commit(Commit(alerts=[Alert(subject, "\n".join([*lines, ending]))]))
        for failure in failures:
            failure.is_told = True
