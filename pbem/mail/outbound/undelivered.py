"""What becomes of a letter that failed, whether the relay refused it or it came back later."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from pbem.mail.outbound.failures import Failure, failure_of
from pbem.mail.reading.automatic.bounces import Bounce
from pbem.service.errors import TooOften
from pbem.service.people import reachability
from pbem.service.people.tokens import MEMO_TOKEN, REPLY_TOKEN
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage.rows import Letter, Outage

HOUR = 3600
LONGEST_WAIT = 900
# For how long a recipient or a letter may keep failing, as RFC 5321 suggests.
GIVE_UP_AFTER = 5 * DAY
_MARK = re.compile(r"<([a-z0-9-]{6,60}\.[0-9a-f]{8})@")
_OWN_MARK = re.compile(rf"message-id:\s*{_MARK.pattern}")
_WHAT_FOLLOWS = "It is sent again, and its player's clock is held meanwhile."


def wait_after(failures: int) -> float:
    return float(min(LONGEST_WAIT, 2 ** min(failures, 10)))


def failure_in(bounce: Bounce) -> Failure:
    """The server's own answer is surer than the prose around it, which often lists every possible cause."""
    failure = failure_of(bounce.reason, bounce.status, unless_known="host")
    if failure.fault == "host" and not failure.remedy:
        failure = failure_of(" ".join(re.sub(r"(?im)^\W*subject:.*", "", bounce.notice).split()))
        failure = replace(failure, fault="mailbox") if failure.fault == "address" else failure
    return replace(failure, reason=bounce.reason, is_temporary=False)


def came_back(uow: UnitOfWork, bounce: Bounce) -> None:
    """Anyone can write a bounce. A genuine one returns the Message-ID of a letter, or its token and its address."""
    store, returned, failure = uow.service.store, bounce.returned.lower(), failure_in(bounce)
    tokens = [found[0] for pattern in (REPLY_TOKEN, MEMO_TOKEN) for found in islice(pattern.finditer(returned), 20)]
    # The ids of the letters that it follows come back too.
    has_own_id = "message-id:" in returned
    for mark in (_OWN_MARK if has_own_id else _MARK).findall(returned)[:1]:
        if sent := store.outbox.sent_letter(mark, is_whole=True):
            return _again(uow, *sent, failure)
        return None
    # Some relays replace the Message-ID.
    for token in tokens:
        if (sent := store.outbox.sent_letter(token, is_whole=False)) and sent[1].recipient.lower() in returned:
            return _again(uow, *sent, failure)
    return None


def _again(uow: UnitOfWork, id: int, letter: Letter, failure: Failure) -> None:
    uow.changes.returned.append(id)
    uow.changes.letters += filter(None, [handle(uow, letter, failure, came_back=True)])


def handle(uow: UnitOfWork, letter: Letter, failure: Failure, *, came_back: bool = False) -> Letter | None:
    """Returns the letter as it is to wait. With no `next_try` it waits for the operator."""
    if failure.fault == "address" and _is_about(uow.service.config.address, letter.recipient, failure.reason):
        failure = replace(failure, fault="host", remedy="The domain of PBEM_ADDRESS must exist and take mail for it.")
    now, fault = uow.service.clock(), failure.fault
    if fault == "size" and letter.is_plain:
        fault = "content"
    # Whoever has refused a letter outright is not asked again every few minutes.
    is_slow = came_back or not (failure.is_temporary or fault in ("relay", "host"))
    wait = min(12 * HOUR, HOUR * 2 ** min(letter.attempts, 4)) if is_slow else wait_after(letter.attempts)
    failed = replace(letter, attempts=letter.attempts + 1, error=failure.reason, fault=fault, next_try=now + wait)
    if fault == "size":
        return replace(failed, is_plain=True, next_try=now)
    if fault == "address":
        reachability.bounced(uow, letter.recipient, failure.reason)
        if not came_back:
            _alert(uow, letter, failure, "A letter could not be delivered", 'It is kept, and "pbem retry" resends it.')
        return None if came_back else replace(failed, next_try=None)
    is_sure = is_slow or not failure.is_temporary or (letter.attempts > 0 and now - letter.written >= HOUR)
    if fault in ("relay", "host"):
        if is_sure:
            _alert(uow, letter, failure, "Letters are not getting out", _WHAT_FOLLOWS)
        if fault == "host" and is_sure:
            reachability.delayed(uow, letter.recipient, "The fault is this server's, and its operator knows.")
        return failed
    return _on_notice(uow, replace(failed, is_plain=letter.is_plain or fault == "content"), failure, is_sure)


def _is_about(own: str, recipient: str, reason: str) -> bool:
    """Whether a refusal names our address or our domain, and not the recipient's."""
    own, recipient, reason = own.lower(), recipient.lower(), reason.lower()
    domain = own.rpartition("@")[2]
    is_named = own in reason or (not recipient.endswith(domain) and domain in reason.replace(":", " ").split())
    return is_named and recipient not in reason


def _on_notice(uow: UnitOfWork, letter: Letter, failure: Failure, is_sure: bool) -> Letter:
    """Clocks are held for a recipient's first days of trouble, and then no more, or one could stop a game for ever."""
    store, now = uow.service.store, uow.service.clock()

    def is_long_since(moment: float) -> bool:
        return now - moment - store.heartbeat.time_lost(moment, now) >= GIVE_UP_AFTER

    since = store.outbox.failing_since(letter.recipient, now)
    uow.changes.failing.append((letter.recipient.lower(), since))
    if is_sure and letter.fault == "content":
        _alert(uow, letter, failure, "A letter was refused for its content", _WHAT_FOLLOWS)
    if not is_long_since(since) and not (letter.attempts > 1 and letter.written and is_long_since(letter.written)):
        if is_sure:
            reachability.delayed(uow, letter.recipient, f'Their mail server says "{failure.reason[:200]}".')
        return letter
    if letter.holds_clock and letter.written < since + GIVE_UP_AFTER:
        uow.changes.outages.append(Outage(letter.recipient.lower(), letter.written or since, now))
    if letter.attempts < 2 or (failure.is_temporary and now - letter.written < DAY):
        return replace(letter, holds_clock=False)
    _alert(uow, letter, failure, "A letter could not be delivered", 'It is kept, and "pbem retry" resends it.')
    reachability.given_up(uow, letter.recipient, failure.reason[:200])
    return replace(letter, holds_clock=False, next_try=None)


def _alert(uow: UnitOfWork, letter: Letter, failure: Failure, subject: str, what_follows: str) -> None:
    """Once a day for each cause. A letter to the operator that fails must not lead to another."""
    cause = failure.remedy if failure.fault in ("relay", "host") else letter.recipient.lower()
    if letter.recipient != uow.service.config.operator:
        with suppress(TooOften):
            uow.ration(f"alert {subject} {cause}", 1, "")
            words = f"A letter to {letter.recipient} failed: {failure.reason}.", failure.remedy, what_follows
            uow.alert(subject, " ".join([*filter(None, words), '"pbem trouble" lists all.']))
