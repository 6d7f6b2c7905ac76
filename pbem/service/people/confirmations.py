"""Act on a mailbox's yes or no, or on its silence."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, timedelta, timezone
from functools import partial

import msgspec

from pbem.engine.render.report import Block, Items, Paragraph, Section
from pbem.history.reports.announcements import when
from pbem.service.commands import outside_games, topics
from pbem.service.core import Service
from pbem.service.errors import Denied
from pbem.service.people import absences, accounts, confirmation_requests, senders, substitutions
from pbem.service.play.mail_details import MailDetails
from pbem.service.play.reading import read_words
from pbem.service.scheduling.due_tasks import RECHECK, SETTLING
from pbem.service.transactions.actor import SERVICE
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork, zone_of
from pbem.storage import StorageError
from pbem.storage.rows import Awaited, Commit, Filed


class _Request(msgspec.Struct):
    lines: list[str]
    name: str
    offset: float | None
    was_shown: bool = True


def hold_request(uow: UnitOfWork, sender: str, lines: Sequence[str], mail: MailDetails, *, is_proved: bool) -> None:
    """The letter is the same whether or not the address is known here.

    Unless the sender `is_proved`, it names what was asked in our own words, or a forger could write through us.
    """
    offset = mail.zone.utcoffset(None) if mail.zone else None
    detail = _Request(list(lines), mail.name, None if offset is None else offset.total_seconds(), is_proved)
    awaited = confirmation_requests.awaiting(uow, "request", sender, msgspec.json.encode(detail).decode())
    came = when(uow.now, zone_of(uow.service, sender) or mail.zone or UTC)
    blocks: list[Block] = [
        Paragraph(f"A mail from your address, which came on {came}, asked for this:"),
        Items(requested(awaited)),
        Paragraph("Nothing else in it is acted on. Orders for a turn go in reply to that game's letter."),
    ]
    confirmation_requests.ask(uow, awaited, "Please confirm your request", blocks, mail.message_id)


def requested(awaited: Awaited) -> list[str]:
    request = msgspec.json.decode(awaited.detail, type=_Request)
    if request.was_shown:
        return [f'Line "{line}"' for line in request.lines]
    words = (command.word for command in read_words(request.lines, chat=True)[0].commands)
    return [*dict.fromkeys(map(topics.described, words))]


def answer(uow: UnitOfWork, awaited: Awaited, yes: bool) -> list[Section]:
    """The actor is whoever reads the mailbox that was asked. Returns what to tell them."""
    if awaited.kind == "request" and yes:
        request = msgspec.json.decode(awaited.detail, type=_Request)
        zone = None if request.offset is None else timezone(timedelta(seconds=request.offset))
        uow.actor = uow.actor._replace(name=request.name, zone=zone)
        # A change of address must be confirmed with the address in sight.
        uow.actor = uow.actor if request.was_shown else uow.actor._replace(proof="letter")
        sections = outside_games.sections(outside_games.consider(uow, request.lines, chat=True))
    else:
        try:
            words = _settled(uow, awaited, yes)
        except Denied as error:
            uow.rollback()
            words = error.reason
        sections = [Section("", [Paragraph(words)])] if words else []
    uow.changes.answered.append(awaited.code)
    return sections


def _settled(uow: UnitOfWork, awaited: Awaited, yes: bool) -> str:
    if awaited.kind == "seat":
        assert awaited.game
        return substitutions.answer_offer(uow.open(awaited.game), awaited, yes)
    if awaited.kind == "release":
        assert awaited.game
        return substitutions.answer_release(uow.open(awaited.game), awaited, yes)
    if awaited.kind == "alias":
        return senders.answer_held(uow, awaited, yes)
    if not yes:
        return "Nothing was done."
    if awaited.kind == "old_address":
        return accounts.ask_new_address(uow, awaited.email, awaited.detail)
    if awaited.kind == "new_address":
        return accounts.move(uow, awaited.detail, awaited.email)
    return accounts.erase(uow, awaited.email)


def expire(service: Service) -> bool:
    """Silence is a no, except from a player who is asked to give up a seat. Say whether anything ran out."""
    expired = service.directory.expired(service.store.inbox.handled_until(service.heard))
    if expired and service.store.heartbeat.has_just_leapt(service.clock(), SETTLING):
        expired = [awaited for awaited in expired if awaited.kind != "absence"]
    for awaited in expired:
        try:
            transact(service, SERVICE, partial(_lapse, awaited), awaited.game)
        except StorageError:
            raise
        except Exception:
            # Its game is damaged, which the sweep reports.
            service.store.commit(Commit(answered=[awaited.code]))
    return bool(expired)


def _lapse(awaited: Awaited, uow: UnitOfWork) -> None:
    uow.changes.answered.append(awaited.code)
    owed = uow.service.store.heartbeat.time_lost(awaited.since, uow.service.clock(), awaited.email) - awaited.credited
    if awaited.email and uow.service.store.outbox.is_waiting_to_send(awaited.email):
        owed = max(owed, uow.service.clock() - awaited.expires + RECHECK)
    if awaited.kind != "absence" and owed > 1:
        uow.changes.awaited.append(replace(awaited, expires=awaited.expires + owed, credited=awaited.credited + owed))
    elif awaited.arrival:
        uow.changes.refiled.append(Filed(awaited.arrival, "discarded"))
    elif awaited.game and awaited.kind == "absence":
        absences.begin(uow.open(awaited.game), awaited)
    elif awaited.game and awaited.kind == "release":
        substitutions.answer_release(uow.open(awaited.game), awaited, True)
    elif awaited.game and awaited.kind == "seat":
        substitutions.answer_offer(uow.open(awaited.game), awaited, False)
