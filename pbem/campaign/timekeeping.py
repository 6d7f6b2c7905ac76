"""Reminders, extensions and the end of a pause."""

from dataclasses import replace
from datetime import datetime, timedelta

from pbem.campaign.denials import Denied, Forbidden, Untimely
from pbem.campaign.sitting import Sitting
from pbem.engine.pending import Prompt
from pbem.engine.records import Seat
from pbem.history import deadlines, events, referee
from pbem.history.announcements import span, when
from pbem.history.events import Deadline

USUAL_PAUSE = timedelta(days=14)
LONGEST = timedelta(days=365)
HOUR = timedelta(hours=1)


def remind(sitting: Sitting, prompt: Prompt) -> None:
    seat = prompt.question.seat
    sitting.seats[seat] = replace(sitting.seats[seat], reminded=sitting.game.table.deadlines[prompt.id].at.timestamp())
    sitting.visit.commit.reminded.append(sitting.seats[seat])
    sitting.notify(seat, "reminder")


def within_reach(sitting: Sitting, until: datetime) -> datetime:
    if not sitting.now < until <= sitting.now + LONGEST:
        raise Denied("date", f"{when(until, sitting.visit.zone)} is not within the coming year.")
    return until


def playing(sitting: Sitting) -> Seat:
    sitting.while_running()
    if (seat := sitting.own_seat()) in sitting.game.play.pending.out:
        raise Forbidden("out", "You are out of the game.")
    return seat


def prompts_of(sitting: Sitting, seat: Seat | None) -> list[Prompt]:
    return [prompt for prompt in sitting.game.play.pending.prompts if seat in (None, prompt.question.seat)]


def extend(sitting: Sitting, seat: Seat | None, more: timedelta | datetime) -> str:
    """The answer is the same whether or not the seat has been asked for a response, since that is a secret."""
    sitting.as_organiser()
    now = sitting.now
    within_reach(sitting, more if isinstance(more, datetime) else now + more)

    def put_back(at: datetime) -> datetime:
        return min(now + LONGEST, max(at, more) if isinstance(more, datetime) else max(at, now) + more)

    if (plan := sitting.plan) and not plan.called_off:
        expires = put_back(datetime.fromtimestamp(plan.expires, now.tzinfo))
        plan.expires = expires.timestamp()
        return f"The invitations now run until {when(expires, sitting.visit.zone)}."
    sitting.while_running()
    table = sitting.game.table
    new = [
        Deadline(p.id, put_back(table.deadlines[p.id].at), table.deadlines[p.id].since)
        for p in prompts_of(sitting, seat)
    ]
    sitting.change = referee.extended(sitting.change, new, now, "organiser")
    whose = "Every open deadline" if seat is None else f"Any open deadline of {sitting.game.names[seat]}'s"
    how = f"to {when(more, sitting.visit.zone)} at least" if isinstance(more, datetime) else f"by {span(more // HOUR)}"
    return f"{whose} is put back {how}."


def resume(sitting: Sitting, by: Seat | None) -> str:
    """A pause needs everyone's agreement for as long as it lasts, so any one player may end it."""
    game, now = sitting.game, sitting.now
    if by is not None:
        playing(sitting)
    if game.status != "paused":
        raise Untimely("not_paused", "The game is not paused.")
    fresh = [deadlines.afresh(game, prompt, now) for prompt in game.play.pending.prompts]
    new = [Deadline(d.prompt, max(d.at, game.table.deadlines[d.prompt].at), now) for d in fresh]
    sitting.record(events.Resumed(1, sitting.change.next, now, by, tuple(new)))
    return "The game goes on, and deadlines start afresh."
