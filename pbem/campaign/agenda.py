"""What a game will need with nobody asking, and when."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Literal

from msgspec import structs

from pbem.campaign.campaign import Campaign
from pbem.engine.pending import Prompt
from pbem.history import deadlines, referee
from pbem.history.game import Game

if TYPE_CHECKING:
    from pbem.campaign.sitting import Sitting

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


@dataclass(frozen=True)
class Chore:
    at: float
    kind: Literal["bot", "remind", "time_out", "lapse", "resume", "last_call", "expire", "redate"]
    prompt: Prompt | None = None


def next_due(sitting: "Sitting") -> float | None:
    """While the mailbox cannot be read, what has run out waits for it, without holding up the game's letters."""
    now, heard = sitting.campaign.clock(), sitting.campaign.heard()
    is_deaf = heard < now - _LAG
    return min(
        (
            now + _LAG if is_deaf and chore.kind != "bot" and heard <= chore.at <= now else chore.at
            for chore in chores(sitting)
        ),
        default=None,
    )


def chores(sitting: "Sitting") -> Iterator[Chore]:
    game, plan = sitting.game, sitting.plan
    if _is_postdated(sitting):
        yield Chore(sitting.now.timestamp() - DAY, "redate")
    if plan and not plan.called_off:
        invited = [seat for seat, answer in enumerate(plan.answers) if answer == "invited"]
        yield Chore(_once_sent(sitting, plan.expires, invited), "expire")
        yield from [] if plan.reminded else [Chore(plan.expires - LAST_CALL, "last_call")]
    if vote := game.table.voting.open:
        until = vote.until.timestamp()
        until = vote_ends(sitting.campaign, game).timestamp() if until <= sitting.campaign.clock() else until
        yield Chore(_once_sent(sitting, until, game.table.voting.awaited), "lapse")
    if paused := game.table.paused_until:
        now = sitting.campaign.clock()
        is_unsure = paused.timestamp() <= now and sitting.campaign.store.has_just_leapt(now, SETTLING)
        yield Chore(now + RECHECK if is_unsure else paused.timestamp(), "resume")
        return
    # Nobody is timed out, and no bot tries again, while their orders wait on a bug.
    for prompt in (p for p in game.play.pending.prompts if all(p.id != held.prompt for held in sitting.held)):
        if prompt.question.seat in game.table.bots:
            yield Chore(sitting.now.timestamp(), "bot", prompt)
        else:
            yield from _waiting_on(sitting, prompt)


def postdated(sitting: "Sitting", moment: float) -> bool:
    """Whether the clock was far ahead at that moment. A little too much time harms nobody."""
    return moment > sitting.now.timestamp() + 3 * DAY


def _is_postdated(sitting: "Sitting") -> bool:
    table, plan = sitting.game.table, sitting.plan
    moments = [deadline.since.timestamp() for deadline in table.deadlines.values()]
    moments += [table.voting.open.at.timestamp()] if table.voting.open else []
    moments += [moment.timestamp() for moment in table.clocks_stopped.values()]
    moments += [plan.since] if plan and not plan.called_off else []
    return any(postdated(sitting, moment) for moment in moments)


def _waiting_on(sitting: "Sitting", prompt: Prompt) -> Iterator[Chore]:
    game, row = sitting.game, sitting.seats[prompt.question.seat]
    deadline, reminder = game.table.deadlines[prompt.id], deadlines.reminder(game, prompt)
    cutoff = deadlines.cutoff(game, prompt).timestamp()
    if reminder and row.email and row.reminded != deadline.at.timestamp() and sitting.now.timestamp() < cutoff:
        yield Chore(reminder.timestamp(), "remind", prompt)
    if not referee.is_held(game, deadline):
        yield Chore(max(cutoff, *_reprieves(sitting, prompt, cutoff)), "time_out", prompt)


def _reprieves(sitting: "Sitting", prompt: Prompt, cutoff: float) -> list[float]:
    """Reasons to wait longer, looked up only once they matter."""
    campaign, now, row = sitting.campaign, sitting.campaign.clock(), sitting.seats[prompt.question.seat]
    times = [cutoff]
    if cutoff > now or not row.email:
        return times
    if campaign.store.is_waiting_to_send(row.email):
        times.append(now + RECHECK)
    if (person := campaign.directory.person(row.email)) and person.mail == "bounced":
        times.append(person.bounced + AFTER_A_BOUNCE + campaign.store.time_lost(person.bounced, now))
    answered, since = sitting.visit.commit.answered, sitting.game.table.deadlines[prompt.id].since.timestamp()
    for mail in campaign.directory.awaited_in(row.game):
        if (
            (mail.kind, mail.seat) == ("alias", row.seat)
            and since <= mail.since <= cutoff
            and mail.code not in answered
        ):
            times.append(mail.expires)
    return times


def time_lost(sitting: "Sitting", since: float, *emails: str | None) -> timedelta:
    """For how long since then the server was down, or letters to one of these addresses could not leave."""
    return timedelta(seconds=int(sitting.campaign.store.time_lost(since, sitting.campaign.clock(), *emails)))


def vote_ends(campaign: Campaign, game: Game) -> datetime:
    """With the time that outages have taken from the open vote."""
    vote, emails = game.table.voting.open, (row.email for row in campaign.store.seats(game.id))
    assert vote
    return vote.until + timedelta(seconds=int(campaign.store.time_lost(vote.at.timestamp(), campaign.clock(), *emails)))


def with_vote_dated(campaign: Campaign, game: Game) -> Game:
    """Only for showing: its open vote ends when it really will."""
    voting = game.table.voting
    if not voting.open or (until := vote_ends(campaign, game)) == voting.open.until:
        return game
    table = replace(game.table, voting=replace(voting, open=structs.replace(voting.open, until=until)))
    return replace(game, table=table) if campaign.row(game.id).position == game.position else game


def _once_sent(sitting: "Sitting", due: float, seats: Iterable[int]) -> float:
    """No time runs out on someone whose letters have not left."""
    campaign, emails = sitting.campaign, filter(None, (sitting.seats[seat].email for seat in seats))
    is_held = due <= campaign.clock() and any(map(campaign.store.is_waiting_to_send, emails))
    return campaign.clock() + RECHECK if is_held else due
