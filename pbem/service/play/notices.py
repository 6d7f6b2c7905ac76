"""Who must hear of a change to a game. A notice is stored with the change, and later made into a letter."""

from datetime import UTC
from typing import Literal

import msgspec

from pbem.engine.records import Seat
from pbem.engine.render.report import Block, Example, Paragraph, listed
from pbem.history import events
from pbem.history.reports.announcements import announcement, proposal
from pbem.history.reports.briefing import headline
from pbem.service.play.receipts import UNKNOWN_MAIL, Receipt
from pbem.service.transactions.unit_of_work import GameUpdate, zone_of
from pbem.storage.rows import Message, Notice

# What everyone hears of at once, even those who are out; and what those in the game hear of in good time.
_UPHEAVALS = events.PaceChanged, events.Rewound, events.RulingMade, events.Forked, events.Reseeded
_NEWS = events.VoteOpened, events.VoteClosed, events.SeatChanged, events.AbsenceDeclared


def notify(
    update: GameUpdate, seat: Seat, kind: Literal["urgent", "reminder", "news"] = "urgent", receipt: bytes = b""
) -> None:
    if update.seats[seat].email:
        update.uow.changes.notices.append(Notice(update.row.id, seat, receipt or None, kind))


def send_report(update: GameUpdate, seat: Seat, why: str = "", *, was_asked_for: bool = False) -> None:
    """In full, as if the last one were lost. One that was asked for goes even if mail is stopped."""
    reply_to = UNKNOWN_MAIL * was_asked_for
    receipt = Receipt("answered", update.game.position, why, requests=("status",), reply_to=reply_to)
    notify(update, seat, receipt=msgspec.json.encode(receipt))


def post_message(
    update: GameUpdate, text: str, sender: Seat | None = None, addressee: Seat | None = None, author: str | None = None
) -> None:
    """A message, by default from the service to all. It is erased with its `author`, who is by default its sender."""
    author = author if sender is None else update.uow.actor.email
    message = Message(update.row.id, update.game.position, update.now.timestamp(), sender, addressee, text, author)
    update.uow.changes.messages.append(message)
    for row in update.seats:
        if row.seat != sender and addressee in (None, row.seat):
            notify(update, row.seat, "news")


def tell_organiser(update: GameUpdate, subject: str, text: str, *more: Block) -> None:
    if update.row.organiser:
        update.uow.write_to(update.row.organiser, subject, [Paragraph(text), *more], about=update.row.id)
    else:
        update.uow.alert(subject, text)


def notify_of_events(update: GameUpdate) -> None:
    if update.change.events:
        _tell_absent_organiser(update)
        for row in update.seats:
            if row.email and (kind := _concerns(update, row.seat)):
                notify(update, row.seat, kind)


def _tell_absent_organiser(update: GameUpdate) -> None:
    """One with no seat gets no reports, but hears of the start, the end, and whatever may call for them."""
    game, organiser = update.game, update.row.organiser
    if not organiser or any((row.email or "").lower() == organiser for row in update.seats):
        return
    is_own_doing = update.uow.actor.email == organiser
    news = [text for event in update.change.events if not is_own_doing and (text := _for_the_organiser(update, event))]
    if is_own_doing and game.status == "finished":
        return
    if game.status != update.before.status and "paused" not in (game.status, update.before.status):
        news.append(f"It is over. {headline(game, None)}" if game.status == "finished" else "It is under way.")
    if news:
        ways_on = ("export", "rematch") if game.status == "finished" else ("status", "help organising")
        about = f"You organise {game.play.ruleset.name} game {game.id}, for {listed(game.names)}."
        tell_organiser(update, f"News of game {game.id}", " ".join([about, *news]), *map(Example, ways_on))


def _for_the_organiser(update: GameUpdate, event: events.Event) -> str:
    names, vote = update.game.names, update.before.admin.voting.open
    zone = zone_of(update.service, update.row.organiser) or UTC
    match event:
        case events.MovePlayed(channel="deadline", public=True):
            return f"{names[event.seat]} let a deadline pass."
        case events.VoteClosed() if vote and vote.seat == "organiser":
            return f"You proposed {proposal(names, vote.motion, zone)}. {announcement(names, event)}"
        case events.SeatChanged() | events.PaceChanged() | events.Paused() | events.Resumed():
            return announcement(names, event, zone)
    return ""


def _concerns(update: GameUpdate, seat: Seat) -> Literal["urgent", "news"] | None:
    before, after, happened = update.before, update.game, update.change.events
    was_out, is_out = seat in before.play.pending.out, seat in after.play.pending.out
    if before.status != after.status or was_out != is_out or any(isinstance(e, _UPHEAVALS) for e in happened):
        return "urgent"
    if seat in after.admin.voting.awaited and after.admin.voting.open != before.admin.voting.open:
        return "urgent"
    own = [event for event in happened if isinstance(event, events.MovePlayed) and event.seat == seat]
    prompt = after.prompt_for(seat)
    if prompt and prompt != before.prompt_for(seat):
        # Someone playing a turn bit by bit at a screen needs no letter for each bit.
        if not (own and after.admin.is_reopened(prompt)):
            return "urgent"
    elif prompt and seat != update.seat and after.admin.deadlines[prompt.id].at != before.admin.deadlines[prompt.id].at:
        return "urgent"
    if any(event.channel == "deadline" and event.public for event in own):
        return "urgent"
    had_waiting, has_waiting = (any(q.seat == seat for q in game.play.pending.queue) for game in (before, after))
    is_news = (had_waiting and not has_waiting) or any(isinstance(event, _NEWS) for event in happened)
    return "news" if is_news and seat != update.seat and not is_out else None
