"""Work that nobody asks for: bots' moves, reminders, deadlines, and whatever else runs out."""

import logging
from datetime import timedelta

from pbem.campaign import absences, agenda, confirmations, invitations, moves, reachability, seats, timekeeping, votes
from pbem.campaign.agenda import Chore
from pbem.campaign.campaign import Campaign
from pbem.campaign.sitting import Sitting
from pbem.campaign.visit import SERVICE, Visit, carry_out
from pbem.engine.pending import Prompt
from pbem.history import deadlines, referee
from pbem.history.events import Deadline
from pbem.history.table import PAUSE
from pbem.storage import StorageError
from pbem.storage.rows import Alert, Commit
from pbem.storage.tables import SHORTEST_OUTAGE

log = logging.getLogger(__name__)

# How long a game that cannot even be loaded is left alone.
QUARANTINE = 24 * 3600


def beat(campaign: Campaign) -> None:
    """Note that the server runs and hears its mail, or that it has not."""
    now, heard = campaign.clock(), campaign.heard_until()
    store, before = campaign.store, campaign.clock_was
    if (
        set_back := (store.latest_time() if before is None else max(before, store.last_beat())) - now
    ) > SHORTEST_OUTAGE:
        store.set_back(now)
        text = (
            f"It went back by {timedelta(seconds=int(set_back))}. Deadlines and waiting letters follow it. If it is "
            "wrong now, put it right: nobody loses any time."
        )
        campaign.store.commit(Commit(alerts=[Alert("The server's clock was set back", text)]))
    store.beat(now, heard)
    campaign.beaten, campaign.clock_was = min(now, heard), now


def sweep(campaign: Campaign) -> bool:
    """Do one chore for each due game, and say whether there were any. One damaged game does not stop the rest."""
    with campaign.store.claim("expiries") as is_mine:
        progress = is_mine and confirmations.expire(campaign)
    for id in campaign.store.due_games(campaign.clock()):
        try:
            with campaign.store.claim(f"chores of {id}") as is_mine:
                progress |= is_mine and advance(campaign, id)
        except StorageError:
            raise
        except Exception as error:
            log.exception("Game %s cannot go on.", id)
            text = f'It failed with {type(error).__name__}. The log has more, and "pbem retry" tries it again.'
            alerts = [] if id in campaign.store.damaged() else [Alert(f"Game {id} cannot go on", text)]
            campaign.store.postpone(id, campaign.clock() + QUARANTINE)
            campaign.store.commit(Commit(alerts=alerts, stuck=id))
    return progress


def advance(campaign: Campaign, id: str, *, deadlines: bool = True) -> bool:
    """Do the game's first chore that is due, if there is one. Without `deadlines`, only bots move."""

    def work(visit: Visit) -> bool:
        # Mail that arrived before a deadline is handled before it.
        heard, sitting = campaign.store.handled_until(campaign.heard), visit.at(id)
        sitting.touched = deadlines
        for chore in sorted(agenda.chores(sitting), key=lambda chore: (chore.kind != "bot", chore.at)):
            if chore.kind == "bot" or (deadlines and chore.at < heard):
                _do(sitting, chore)
                return True
        return False

    return carry_out(campaign, SERVICE, work, id)


def _do(sitting: Sitting, chore: Chore) -> None:
    prompt = chore.prompt
    if prompt and chore.kind == "bot":
        moves.play_for(sitting, prompt, "bot")
    elif prompt and _made_good(sitting, prompt):
        return
    elif prompt and chore.kind == "remind":
        timekeeping.remind(sitting, prompt)
    elif prompt:
        if not reachability.try_once_more(sitting, prompt, costs_the_seat=seats.silence(sitting, prompt)[1]):
            seats.time_out(sitting, prompt)
    elif chore.kind == "redate":
        _redate(sitting)
    elif chore.kind == "lapse":
        votes.close(sitting, "lapsed")
    elif chore.kind == "resume":
        timekeeping.resume(sitting, None)
    elif _invitations_made_good(sitting):
        return
    elif chore.kind == "last_call":
        invitations.last_call(sitting)
    else:
        invitations.expire(sitting)


def _invitations_made_good(sitting: Sitting) -> bool:
    plan = invitations.open_plan(sitting)
    lost = agenda.time_lost(sitting, plan.since, *(row.email for row in sitting.seats)).total_seconds()
    if lost:
        plan.since, plan.expires = sitting.campaign.clock(), plan.expires + lost
    return bool(lost)


def _redate(sitting: Sitting) -> None:
    """One thing at a time. An absence moves deadlines and the end of a pause keeps them, which sets the order."""
    game, plan, now = sitting.game, sitting.plan, sitting.now
    prompts, had = game.play.pending.prompts, game.table.deadlines
    stopped = [who for who, at in game.table.clocks_stopped.items() if agenda.postdated(sitting, at.timestamp())]
    notice = "The server's clock was wrong when {} began, so it is ended. Please ask for it again."
    if away := [seat for seat in stopped if seat != PAUSE]:
        sitting.post(notice.format(f"{game.names[away[0]]}'s absence"))
        absences.declare(sitting, away[0], None)
    elif wrong := [prompt for prompt in prompts if agenda.postdated(sitting, had[prompt.id].since.timestamp())]:
        fresh = [deadlines.afresh(game, prompt, now) for prompt in wrong]
        sitting.change = referee.extended(sitting.change, fresh, now, "clock")
    elif stopped:
        sitting.post(notice.format("the pause"))
        timekeeping.resume(sitting, None)
    elif plan:
        plan.since, plan.expires = now.timestamp(), now.timestamp() + plan.expires - plan.since
    else:
        votes.close(sitting, "lapsed")


def _made_good(sitting: Sitting, prompt: Prompt) -> bool:
    """Give back the time that an outage or a fault took, and say whether there was any."""
    game, now = sitting.game, sitting.now
    deadline = game.table.deadlines[prompt.id]
    if game.id in sitting.campaign.store.stuck():
        sitting.change = referee.restarted(sitting.change, [prompt], now)
        return True
    lost = agenda.time_lost(sitting, deadline.since.timestamp(), sitting.seats[prompt.question.seat].email)
    allowed = timedelta(hours=deadlines.hours_for(game.timing, prompt))
    if lost < min(timedelta(hours=1), allowed / 10):
        return False
    # They learn only now that they can play again, so that is never too late.
    at = max(deadline.at + lost, now + min(lost, allowed, timedelta(hours=game.timing.response_hours)))
    sitting.change = referee.extended(sitting.change, [Deadline(prompt.id, at, now, deadline.held)], now)
    return True
