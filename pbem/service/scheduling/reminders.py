"""Reminders, extensions and the end of a pause."""

from datetime import datetime, timedelta

from pbem.engine.pending import Prompt
from pbem.engine.records import Seat
from pbem.history import deadlines, events
from pbem.history.events import Deadline, Proposer
from pbem.history.game import Game
from pbem.history.reports.announcements import span, when
from pbem.service.errors import Denied, Forbidden, Untimely
from pbem.service.play.notices import notify
from pbem.service.transactions.permissions import own_seat, require_organiser, require_running
from pbem.service.transactions.unit_of_work import GameUpdate

USUAL_PAUSE = timedelta(days=14)
LONGEST = timedelta(days=365)
HOUR = timedelta(hours=1)


def remind(update: GameUpdate, prompt: Prompt) -> None:
    seat = prompt.question.seat
    update.seats[seat] = update.seats[seat]._replace(reminded=update.game.admin.deadlines[prompt.id].at.timestamp())
    update.uow.changes.reminded.append(update.seats[seat])
    notify(update, seat, "reminder")


def within_reach(update: GameUpdate, until: datetime) -> datetime:
    if not update.now < until <= update.now + LONGEST:
        raise Denied("date", f"{when(until, update.uow.zone)} is not within the coming year.")
    return until


def playing(update: GameUpdate) -> Seat:
    require_running(update)
    if (seat := own_seat(update)) in update.game.play.pending.out:
        raise Forbidden("out", "You are out of the game.")
    return seat


def prompts_of(update: GameUpdate, seat: Seat | None) -> list[Prompt]:
    return [prompt for prompt in update.game.play.pending.prompts if seat in (None, prompt.question.seat)]


def extend(update: GameUpdate, seat: Seat | None, more: timedelta | datetime) -> str:
    """The answer is the same whether or not the seat has been asked for a response, since that is a secret."""
    require_organiser(update)
    now = update.now
    within_reach(update, more if isinstance(more, datetime) else now + more)

    def put_back(at: datetime) -> datetime:
        return min(now + LONGEST, max(at, more) if isinstance(more, datetime) else max(at, now) + more)

    if (plan := update.plan) and not plan.called_off:
        expires = put_back(datetime.fromtimestamp(plan.expires, now.tzinfo))
        plan.expires = expires.timestamp()
        return f"The invitations now run until {when(expires, update.uow.zone)}."
    require_running(update)
    table = update.game.admin
    new = [
        Deadline(p.id, put_back(table.deadlines[p.id].at), table.deadlines[p.id].since)
        for p in prompts_of(update, seat)
    ]
    until, hours = (more, 0) if isinstance(more, datetime) else (None, more // HOUR)
    turn = next((table.deadlines[p.id].at for p in prompts_of(update, seat) if p.question.pace == "turn"), None)
    if until and turn and seat is not None and until <= turn:
        had = f"{update.game.names[seat]} has until {when(turn, update.uow.zone)} already"
        raise Denied("date", f"{had}, and a deadline is never brought forward.")
    event = events.DeadlinesExtended(1, update.change.next, now, "organiser", tuple(new), seat, hours, until)
    update.change = update.change.then(event)
    whose = "Every open deadline" if seat is None else f"Any open deadline of {update.game.names[seat]}'s"
    how = f"to {when(until, update.uow.zone)} at least" if until else f"by {span(hours)}"
    return f"{whose} is put back {how}."


def may_resume(game: Game, by: Proposer) -> bool:
    """A pause that was agreed needs everyone's agreement for as long as it lasts, so any one player may end it."""
    if isinstance(by, int):
        return not game.needs_no_vote(game.admin.paused_by)
    return by == game.admin.paused_by or game.needs_no_vote(by)


def resume(update: GameUpdate, by: Proposer | None) -> str:
    game, now = update.game, update.now
    if isinstance(by, int):
        playing(update)
    if game.status != "paused":
        raise Untimely("not_paused", "The game is not paused.")
    if by is not None and not may_resume(game, by):
        who = f"the {game.admin.paused_by}, who called it," if game.needs_no_vote(game.admin.paused_by) else "a player"
        raise Forbidden("not_yours", f"Only {who} can end this pause early.")
    fresh = [deadlines.afresh(game, prompt, now) for prompt in game.play.pending.prompts]
    new = [Deadline(d.prompt, max(d.at, game.admin.deadlines[d.prompt].at), now) for d in fresh]
    update.record(events.Resumed(1, update.change.next, now, by, tuple(new)))
    return "The game goes on, and deadlines start afresh."
