"""Act on a mailbox's yes or no, or on its silence."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta, timezone
from functools import partial

import msgspec

from pbem.campaign import absences, asking, lobby, people, seats
from pbem.campaign.campaign import Campaign
from pbem.campaign.denials import Denied
from pbem.campaign.post import ByMail
from pbem.campaign.visit import SERVICE, Visit, carry_out
from pbem.engine.parsing.text import echo, tidy
from pbem.engine.records import Seat
from pbem.engine.report import Block, Items, Paragraph, Section
from pbem.storage import StorageError
from pbem.storage.rows import Arrival, Awaited, Commit, Filed

ALIAS_LETTERS_A_DAY = 5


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


def hold_mail(
    visit: Visit, arrival: Arrival, registered: str, sender: str, typed: Sequence[str], seat: tuple[str, Seat] | None
) -> None:
    """A genuine token from an unknown address. The mail keeps its place, and its time of arrival."""
    game, number = seat or (None, None)
    awaited = asking.awaiting(
        visit, "alias", registered, sender.lower(), since=arrival.received, game=game, seat=number, arrival=arrival.id
    )
    visit.commit.filed = Filed(arrival.id, "unconfirmed")
    try:
        visit.ration(f"aliases of {awaited.email}", ALIAS_LETTERS_A_DAY, "")
    except Denied:
        return
    about = f"your letter of game {game}" if game else "one of your letters"
    text = (
        f"A reply to {about} came from {sender[:100] or 'no address'}, which is not your registered address, so it has "
        "not been acted on. If you confirm, it counts from when it arrived, and that address may write for you."
    )
    opening = [f'Line "{echo(line)}"' for line in map(tidy, typed) if line][:8]
    asking.ask(visit, awaited, "Was this you? Your reply is waiting", [Paragraph(text), Items(opening)])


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
        return _alias(visit, awaited) if yes else _disown(visit, awaited)
    if not yes:
        return "Nothing was done."
    if awaited.kind == "old_address":
        return people.ask_new_address(visit, awaited.email, awaited.detail)
    if awaited.kind == "new_address":
        return people.move(visit, awaited.detail, awaited.email)
    return people.erase(visit, awaited.email)


def _alias(visit: Visit, awaited: Awaited) -> str:
    """The answer to the held mail follows, and is all that needs saying."""
    visit.commit.aliases.append((awaited.email, awaited.detail))
    for held in visit.campaign.directory.awaited_from(awaited.email):
        if held.arrival and held.detail == awaited.detail:
            visit.commit.refiled.append(Filed(held.arrival, "new"))
            visit.commit.answered.append(held.code)
    return ""


def _disown(visit: Visit, awaited: Awaited) -> str:
    assert awaited.arrival
    visit.commit.refiled.append(Filed(awaited.arrival, "discarded"))
    if awaited.game is None or awaited.seat is None:
        return "That mail is discarded."
    sitting = visit.at(awaited.game)
    if (email := sitting.seats[awaited.seat].email) and email.lower() == awaited.email:
        sitting.hand_over(awaited.seat, email)
    return "That mail is discarded. Since someone else has one of your letters, they are all void; a fresh one follows."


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
