"""Act on a mailbox's yes or no, or on its silence."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta, timezone
from functools import partial

import msgspec

from pbem.campaign import absences, asking, lobby, people, seats, senders
from pbem.campaign.campaign import Campaign
from pbem.campaign.denials import Denied
from pbem.campaign.post import ByMail
from pbem.campaign.visit import SERVICE, Visit, carry_out
from pbem.engine.report import Block, Items, Paragraph, Section
from pbem.storage import StorageError
from pbem.storage.rows import Awaited, Commit, Filed


class _Request(msgspec.Struct):
    lines: list[str]
    name: str
    offset: float | None


def hold_request(visit: Visit, sender: str, lines: Sequence[str], mail: ByMail) -> None:
    """From alone proves nothing. The letter is the same whether or not the address is known here."""
    offset = mail.zone.utcoffset(None) if mail.zone else None
    detail = _Request(list(lines), mail.name, None if offset is None else offset.total_seconds())
    awaited = asking.awaiting(visit, "request", sender, msgspec.json.encode(detail).decode())
    blocks: list[Block] = [
        Paragraph("A mail from your address asked for this:"),
        Items([f'Line "{line}"' for line in lines]),
    ]
    blocks.append(Paragraph("Nothing else in it is acted on. Orders for a turn go in reply to that game's letter."))
    asking.ask(visit, awaited, "Please confirm your request", blocks, mail.message_id)


def answer(visit: Visit, awaited: Awaited, yes: bool) -> list[Section]:
    """The visit's actor is whoever reads the mailbox that was asked. Returns what to tell them."""
    if awaited.kind == "request" and yes:
        request = msgspec.json.decode(awaited.detail, type=_Request)
        zone = None if request.offset is None else timezone(timedelta(seconds=request.offset))
        visit.actor = replace(visit.actor, name=request.name, zone=zone)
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
    expired = campaign.directory.expired(campaign.store.handled_until(campaign.heard_until))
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
    if awaited.arrival:
        visit.commit.refiled.append(Filed(awaited.arrival, "discarded"))
    elif awaited.game and awaited.kind == "absence":
        absences.begin(visit.at(awaited.game), awaited)
    elif awaited.game and awaited.kind == "release":
        seats.answer_release(visit.at(awaited.game), awaited, True)
    elif awaited.game and awaited.kind == "seat":
        seats.answer_offer(visit.at(awaited.game), awaited, False)
