"""Act on a mailbox's yes or no, or on its silence."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta, timezone
from functools import partial

import msgspec

from pbem.campaign import absences, asking, lobby, people, seats, senders
from pbem.campaign.agenda import RECHECK, SETTLING
from pbem.campaign.campaign import Campaign
from pbem.campaign.denials import Denied
from pbem.campaign.post import ByMail
from pbem.campaign.reading import read_words
from pbem.campaign.visit import SERVICE, Visit, carry_out
from pbem.engine.report import Block, Items, Paragraph, Section
from pbem.history.announcements import when
from pbem.storage import StorageError
from pbem.storage.rows import Awaited, Commit, Filed


class _Request(msgspec.Struct):
    lines: list[str]
    name: str
    offset: float | None
    was_shown: bool = True


def hold_request(visit: Visit, sender: str, lines: Sequence[str], mail: ByMail, *, is_proved: bool) -> None:
    """The letter is the same whether or not the address is known here.

    Unless the sender `is_proved`, it names what was asked in our own words, or a forger could write through us.
    """
    offset = mail.zone.utcoffset(None) if mail.zone else None
    detail = _Request(list(lines), mail.name, None if offset is None else offset.total_seconds(), is_proved)
    awaited = asking.awaiting(visit, "request", sender, msgspec.json.encode(detail).decode())
    words = (command.word for command in read_words(lines, chat=True)[0].commands)
    kinds = dict.fromkeys(f'The words "{word.openers[0]}". {word.summary}'.strip() for word in words)
    blocks: list[Block] = [
        Paragraph(f"A mail from your address, which came on {when(visit.now)}, asked for this:"),
        Items([f'Line "{line}"' for line in lines] if is_proved else [*kinds]),
        Paragraph("Nothing else in it is acted on. Orders for a turn go in reply to that game's letter."),
    ]
    asking.ask(visit, awaited, "Please confirm your request", blocks, mail.message_id)


def answer(visit: Visit, awaited: Awaited, yes: bool) -> list[Section]:
    """The visit's actor is whoever reads the mailbox that was asked. Returns what to tell them."""
    if awaited.kind == "request" and yes:
        request = msgspec.json.decode(awaited.detail, type=_Request)
        zone = None if request.offset is None else timezone(timedelta(seconds=request.offset))
        visit.actor = replace(visit.actor, name=request.name, zone=zone)
        # A change of address must be confirmed with the address in sight.
        visit.actor = visit.actor if request.was_shown else replace(visit.actor, proof="letter")
        sections = lobby.sections(lobby.consider(visit, request.lines, chat=True))
    else:
        try:
            words = _settled(visit, awaited, yes)
        except Denied as error:
            visit.discard()
            words = error.reason
        sections = [Section("", [Paragraph(words)])] if words else []
    visit.commit.answered.append(awaited.code)
    return sections


def _settled(visit: Visit, awaited: Awaited, yes: bool) -> str:
    if awaited.kind == "seat":
        assert awaited.game
        return seats.answer_offer(visit.at(awaited.game), awaited, yes)
    if awaited.kind == "release":
        assert awaited.game
        return seats.answer_release(visit.at(awaited.game), awaited, yes)
    if awaited.kind == "alias":
        return senders.answer_held(visit, awaited, yes)
    if not yes:
        return "Nothing was done."
    if awaited.kind == "old_address":
        return people.ask_new_address(visit, awaited.email, awaited.detail)
    if awaited.kind == "new_address":
        return people.move(visit, awaited.detail, awaited.email)
    return people.erase(visit, awaited.email)


def expire(campaign: Campaign) -> bool:
    """Silence is a no, except from a player who is asked to give up a seat. Say whether anything ran out."""
    expired = campaign.directory.expired(campaign.store.handled_until(campaign.heard))
    if expired and campaign.store.has_just_leapt(campaign.clock(), SETTLING):
        expired = [awaited for awaited in expired if awaited.kind != "absence"]
    for awaited in expired:
        try:
            carry_out(campaign, SERVICE, partial(_lapse, awaited), awaited.game)
        except StorageError:
            raise
        except Exception:
            # Its game is damaged, which the sweep reports.
            campaign.store.commit(Commit(answered=[awaited.code]))
    return bool(expired)


def _lapse(awaited: Awaited, visit: Visit) -> None:
    visit.commit.answered.append(awaited.code)
    owed = visit.campaign.store.time_lost(awaited.since, visit.campaign.clock(), awaited.email) - awaited.credited
    if awaited.email and visit.campaign.store.is_waiting_to_send(awaited.email):
        owed = max(owed, visit.campaign.clock() - awaited.expires + RECHECK)
    if awaited.kind != "absence" and owed > 1:
        visit.commit.awaited.append(replace(awaited, expires=awaited.expires + owed, credited=awaited.credited + owed))
    elif awaited.arrival:
        visit.commit.refiled.append(Filed(awaited.arrival, "discarded"))
    elif awaited.game and awaited.kind == "absence":
        absences.begin(visit.at(awaited.game), awaited)
    elif awaited.game and awaited.kind == "release":
        seats.answer_release(visit.at(awaited.game), awaited, True)
    elif awaited.game and awaited.kind == "seat":
        seats.answer_offer(visit.at(awaited.game), awaited, False)
