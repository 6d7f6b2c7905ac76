"""What a game will need with nobody asking, and when."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from msgspec import structs

from pbem.engine.pending import Prompt
from pbem.history import deadlines, referee
from pbem.history.game import Game
from pbem.service.core import Service
from pbem.service.transactions.unit_of_work import GameUpdate

DAY = 24 * 3600
# How often a deadline that waits for a letter to leave is looked at again.
RECHECK = 300
_LAG = 10
# For how long after the clock has leapt ahead nothing ends by its date, in case it is put right.
SETTLING = 600
# How long after a bounce the organiser has to find the player, before silence counts against them.
AFTER_A_BOUNCE = 7 * DAY
# How long before an invitation expires its one reminder goes out.
LAST_CALL = 2 * DAY


class DueTask(NamedTuple):
    at: float
    kind: Literal["bot", "remind", "time_out", "lapse", "resume", "last_call", "expire", "redate"]
    prompt: Prompt | None = None


def next_due(update: GameUpdate) -> float | None:
    """While the mailbox cannot be read, what has run out waits for it, without holding up the game's letters."""
    now, heard = update.service.clock(), update.service.heard()
    is_deaf = heard < now - _LAG
    return min(
        (
            now + _LAG if is_deaf and task.kind != "bot" and heard <= task.at <= now else task.at
            for task in tasks_of(update)
        ),
        default=None,
    )


def tasks_of(update: GameUpdate) -> Iterator[DueTask]:
    game, plan = update.game, update.plan
    if _is_postdated(update):
        yield DueTask(update.now.timestamp() - DAY, "redate")
    if plan and not plan.called_off:
        invited = [seat for seat, answer in enumerate(plan.answers) if answer == "invited"]
        yield DueTask(_once_sent(update, plan.expires, invited), "expire")
        yield from [] if plan.reminded else [DueTask(plan.expires - LAST_CALL, "last_call")]
    if vote := game.admin.voting.open:
        until = vote.until.timestamp()
        until = vote_ends(update.service, game).timestamp() if until <= update.service.clock() else until
        yield DueTask(_once_sent(update, until, game.admin.voting.awaited), "lapse")
    if paused := game.admin.paused_until:
        now = update.service.clock()
        is_unsure = paused.timestamp() <= now and update.service.store.heartbeat.has_just_leapt(now, SETTLING)
        yield DueTask(now + RECHECK if is_unsure else paused.timestamp(), "resume")
        return
    # Nobody is timed out, and no bot tries again, while their orders wait on a bug.
    for prompt in (p for p in game.play.pending.prompts if all(p.id != held.prompt for held in update.held)):
        if prompt.question.seat in game.admin.bots:
            yield DueTask(update.now.timestamp(), "bot", prompt)
        else:
            yield from _waiting_on(update, prompt)


def postdated(update: GameUpdate, moment: float) -> bool:
    """Whether the clock was far ahead at that moment. A little too much time harms nobody."""
    return moment > update.now.timestamp() + 3 * DAY


def _is_postdated(update: GameUpdate) -> bool:
    table, plan = update.game.admin, update.plan
    moments = [deadline.since.timestamp() for deadline in table.deadlines.values()]
    moments += [table.voting.open.at.timestamp()] if table.voting.open else []
    moments += [moment.timestamp() for moment in table.clocks_stopped.values()]
    moments += [plan.since] if plan and not plan.called_off else []
    return any(postdated(update, moment) for moment in moments)


def _waiting_on(update: GameUpdate, prompt: Prompt) -> Iterator[DueTask]:
    game, row = update.game, update.seats[prompt.question.seat]
    deadline, reminder = game.admin.deadlines[prompt.id], deadlines.reminder(game, prompt)
    cutoff = deadlines.cutoff(game, prompt).timestamp()
    if reminder and row.email and row.reminded != deadline.at.timestamp() and update.now.timestamp() < cutoff:
        yield DueTask(reminder.timestamp(), "remind", prompt)
    if not referee.is_held(game, deadline):
        yield DueTask(max(cutoff, *_reprieves(update, prompt, cutoff)), "time_out", prompt)


def _reprieves(update: GameUpdate, prompt: Prompt, cutoff: float) -> list[float]:
    """Reasons to wait longer, looked up only once they matter."""
    service, now, row = update.service, update.service.clock(), update.seats[prompt.question.seat]
    times = [cutoff]
    if cutoff > now or not row.email:
        return times
    if service.store.outbox.is_waiting_to_send(row.email):
        times.append(now + RECHECK)
    if (person := service.directory.person(row.email)) and person.mail == "bounced":
        times.append(person.bounced + AFTER_A_BOUNCE + service.store.heartbeat.time_lost(person.bounced, now))
    answered, since = update.uow.changes.answered, update.game.admin.deadlines[prompt.id].since.timestamp()
    for mail in service.directory.awaited_in(row.game):
        if (
            (mail.kind, mail.seat) == ("alias", row.seat)
            and since <= mail.since <= cutoff
            and mail.code not in answered
        ):
            times.append(mail.expires)
    return times


def time_lost(update: GameUpdate, since: float, *emails: str | None) -> timedelta:
    """For how long since then the server was down, or letters to one of these addresses could not leave."""
    return timedelta(seconds=int(update.service.store.heartbeat.time_lost(since, update.service.clock(), *emails)))


def vote_ends(service: Service, game: Game) -> datetime:
    vote = game.admin.voting.open
    assert vote
    return vote.until + timedelta(seconds=lost_to_vote(service, game.id, vote.at.timestamp()))


def lost_to_vote(service: Service, game: str, opened: float) -> int:
    """The seconds that outages have taken from a game's open vote."""
    emails = (row.email for row in service.store.games.seats(game))
    return int(service.store.heartbeat.time_lost(opened, service.clock(), *emails))


def with_vote_dated(service: Service, game: Game) -> Game:
    """Only for showing: its open vote ends when it really will."""
    voting = game.admin.voting
    if not voting.open or (until := vote_ends(service, game)) == voting.open.until:
        return game
    table = replace(game.admin, voting=replace(voting, open=structs.replace(voting.open, until=until)))
    return replace(game, admin=table) if service.row(game.id).position == game.position else game


def _once_sent(update: GameUpdate, due: float, seats: Iterable[int]) -> float:
    """No time runs out on someone whose letters have not left."""
    service, emails = update.service, filter(None, (update.seats[seat].email for seat in seats))
    is_held = due <= service.clock() and any(map(service.store.outbox.is_waiting_to_send, emails))
    return service.clock() + RECHECK if is_held else due
