"""Whose mail is this? Letters get forwarded and copied, so a token acts only together with its owner's address."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal

from pbem.engine.records import Seat
from pbem.engine.render.report import Block, Example, Items, Paragraph, Section, listed
from pbem.history.reports.announcements import when
from pbem.service.core import Service
from pbem.service.errors import Denied, Missing
from pbem.service.lobby.seat_specs import is_same_mailbox
from pbem.service.people import access, confirmation_requests
from pbem.service.people.seat_holders import void_tokens
from pbem.service.people.tokens import new_code
from pbem.service.play.notices import send_report
from pbem.service.transactions.unit_of_work import UnitOfWork, zone_of
from pbem.storage.rows import Arrival, Awaited, Filed

HELD_A_DAY = 5

Place = tuple[str, Seat]
_ABOUT = {
    "request": "a request in your name",
    "alias": "a mail that is held",
    "old_address": "a change of your address",
    "new_address": "a change of address",
    "erasure": "erasing your details",
    "seat": "taking over a seat",
    "release": "giving up your seat",
}


def is_own(service: Service, registered: str, address: str) -> bool:
    return is_same_mailbox(registered, address) or address.lower() in service.directory.aliases(registered)


def sender_is(
    service: Service, registered: str, sender: str, game: str | None
) -> Literal["owner", "opponent", "stranger"]:
    """Any letter can ask things of its reader's other games, so a player of any that runs is an opponent."""
    if sender.lower() == registered.lower():
        return "owner"
    games = {game or "", *(row.id for row in service.directory.games_of(registered, is_over=False))}
    others = {row.email.lower() for id in games for row in service.store.games.seats(id) if row.email} - {
        registered.lower()
    }
    # Two players may share a mailbox by its suffixes.
    if sender.lower() not in others and is_same_mailbox(registered, sender):
        return "owner"
    if any(is_own(service, other, sender) for other in others):
        return "opponent"
    return "owner" if is_own(service, registered, sender) else "stranger"


def replace_token(uow: UnitOfWork, registered: str, place: Place | None, why: str) -> str:
    """Somebody else has it. Returns what its owner must be told."""
    if place:
        void_tokens(uow.open(place[0]), place[1], letters=True)
    else:
        access.void_person_tokens(uow, registered)
    letters = "your earlier letters of this game" if place else "the earlier letters that were no game's report"
    return f"{why} So {letters} can no longer be answered. Please reply to this one, and to the referee alone."


def copied_to(addresses: Sequence[str]) -> str:
    shown = [*map(_spelt, addresses[:3]), *["others"] * (len(addresses) > 3)]
    return f"Your mail also went to {listed(shown)}, with the reference that lets it act for you."


def turn_away(uow: UnitOfWork, registered: str, sender: str, place: Place | None, text: str) -> None:
    """`text` is all of the mail, quotes included."""
    why = f"Another player, at {_spelt(sender)}, answered a letter of yours. Nothing in their mail was acted on."
    _tell(uow, registered, place, replace_token(uow, registered, place, why + access.revoke_quoted(uow, text)))


def _tell(uow: UnitOfWork, registered: str, place: Place | None, words: str) -> None:
    if place:
        send_report(uow.open(place[0]), place[1], words)
    else:
        uow.write_to(registered, "Someone else has one of your letters", [Paragraph(words)])


def _spelt(address: str) -> str:
    """So that a letter of another alphabet cannot pass for one of ours."""
    return address[:320].encode("ascii", "backslashreplace").decode()


def hold(
    uow: UnitOfWork,
    arrival: Arrival,
    registered: str,
    sender: str,
    typed: Iterable[str],
    place: Place | None,
    text: str,
) -> None:
    """With no `sender`, its From could not be believed. The mail keeps its place, and its time of arrival."""
    revoked = access.revoke_quoted(uow, text)
    try:
        uow.ration(f"aliases of {registered.lower()}", HELD_A_DAY, "")
    except Denied:
        # Nobody could confirm what they were not shown.
        uow.changes.filed = Filed(arrival.id, "discarded")
        return
    game, seat = place or (None, None)
    awaited = confirmation_requests.awaiting(
        uow, "alias", registered, sender.lower(), since=arrival.received, game=game, seat=seat, arrival=arrival.id
    )
    typed = [line.strip() for line in typed if line.strip()]
    uow.changes.awaited[-1] = replace(awaited, quoted="\n".join(typed))
    uow.changes.filed = Filed(arrival.id, "unconfirmed")
    reply = f"A reply to {f'your letter of game {game}' if game else 'one of your letters'}"
    if sender:
        cause = f"{reply} came from {_spelt(sender)}, which is not your address. It has not been acted on."
        effect = f"It then counts from when it arrived, and {_spelt(sender)} may write for you from now on."
    else:
        cause = f"{reply} failed the mail server's check of its sender, and may be forged. It has not been acted on."
        effect = "It then counts from when it arrived."
    lines = [f'Line "{line}"' for line in typed]
    blocks: list[Block] = [Paragraph(f"{cause} {'This is all that it says:' if lines else 'Nothing is typed in it.'}")]
    blocks += [Items(lines), Paragraph(f"Confirm only if you wrote it yourself. {effect}{revoked}")]
    confirmation_requests.ask(
        uow, awaited, f"Was this you? A reply{f' from {_spelt(sender)}' * bool(sender)} is waiting", blocks
    )


def answer_held(uow: UnitOfWork, awaited: Awaited, is_theirs: bool) -> str:
    """After a yes, the answer to the held mail follows, and is all that needs saying."""
    assert awaited.arrival
    if is_theirs:
        uow.changes.aliases += [(awaited.email, awaited.detail)] * bool(awaited.detail)
        uow.changes.confirmed.append(awaited.arrival)
        return ""
    uow.changes.refiled.append(Filed(awaited.arrival, "discarded"))
    if awaited.game is None or awaited.seat is None:
        return replace_token(uow, awaited.email, None, "That mail is discarded. Someone else has a letter of yours.")
    place = awaited.game, awaited.seat
    if (uow.open(awaited.game).seats[awaited.seat].email or "").lower() == awaited.email:
        _tell(uow, awaited.email, place, replace_token(uow, awaited.email, place, "Someone else has your letter."))
    return "That mail is discarded. Since someone else has one of your letters, they are all void; a fresh one follows."


def ask_again(uow: UnitOfWork, awaited: Awaited, why: str, confirmer: str = "") -> None:
    """Under a new code, since someone else may have the old one."""
    fresh = replace(awaited, code=new_code(), confirmer=confirmer.lower())
    uow.changes.answered.append(awaited.code)
    uow.changes.awaited.append(fresh)
    yes, no = ("accept", "decline") if awaited.kind == "seat" else ("confirm", "deny")
    sent = when(datetime.fromtimestamp(awaited.since, UTC), zone_of(uow.service, awaited.email) or UTC)
    asked = f"It was sent on {sent}, and asked about {_ABOUT[awaited.kind]}."
    text = f"{why} Nothing was done. {asked} Only this letter can be answered now, so keep it to yourself."
    blocks: list[Block] = [Paragraph(text), Example(yes, "to go ahead"), Example(no)]
    uow.memo(awaited.email, "Please answer once more", [Section("", blocks)], fresh.code)


def answered_by(sender: str) -> str:
    return f"A letter of yours was answered from {_spelt(sender)}, and we cannot be sure that this was you."


def remembered(uow: UnitOfWork) -> list[Block]:
    if not (aliases := uow.service.directory.aliases(uow.email)):
        return [Paragraph(f"Only {uow.email} may write for you.")]
    opening = Paragraph(f"Besides {uow.email}, these may write for you. Each line removes one:")
    return [opening, *(Example(f"forget {alias}") for alias in aliases)]


def forget(uow: UnitOfWork, address: str) -> str:
    if address.lower() not in uow.service.directory.aliases(uow.email):
        raise Missing("no_such_address", f"{_spelt(address)} is not an address that is remembered.", "my addresses")
    uow.changes.aliases_removed.append((uow.email, address.lower()))
    return f"Mail from {_spelt(address)} no longer acts for you, unless you confirm it."
