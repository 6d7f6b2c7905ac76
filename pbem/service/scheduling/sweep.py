"""Work that nobody asks for: bots' moves, reminders, deadlines, and whatever else runs out."""

import logging
from datetime import timedelta

from pbem.engine.pending import Prompt
from pbem.history import deadlines, referee
from pbem.history.admin_state import PAUSE
from pbem.history.events import Deadline
from pbem.service.club import rounds, scoring
from pbem.service.core import Service
from pbem.service.lobby import invitations
from pbem.service.people import absences, confirmations, reachability, substitutions
from pbem.service.play import moves
from pbem.service.play.notices import post_message
from pbem.service.play.voting import votes
from pbem.service.scheduling import due_tasks, reminders
from pbem.service.scheduling.due_tasks import DueTask
from pbem.service.transactions.actor import SERVICE
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.storage import StorageError
from pbem.storage.rows import Alert, Commit
from pbem.storage.tables.base import SHORTEST_OUTAGE

log = logging.getLogger(__name__)

# How long a game that cannot even be loaded is left alone.
QUARANTINE = 24 * 3600


def beat(service: Service) -> None:
    """Note that the server runs and hears its mail, or that it has not."""
    now, heard = service.clock(), service.heard_until()
    store, before = service.store, service.clock_was
    if (
        set_back := (store.heartbeat.latest_time() if before is None else max(before, store.heartbeat.last_beat()))
        - now
    ) > SHORTEST_OUTAGE:
        store.heartbeat.set_back(now)
        text = (
            f"It went back by {timedelta(seconds=int(set_back))}. Deadlines and waiting letters follow it. If it is "
            "wrong now, put it right: nobody loses any time."
        )
        service.store.commit(Commit(alerts=[Alert("The server's clock was set back", text)]))
    store.heartbeat.beat(now, heard)
    service.beaten, service.clock_was = min(now, heard), now


def sweep(service: Service) -> bool:
    """Do one task for each due game, and say whether there were any. One damaged game does not stop the rest."""
    with service.store.claim("expiries") as is_mine:
        progress = is_mine and confirmations.expire(service)
    for id in service.store.games.due(service.clock()):
        try:
            with service.store.claim(f"tasks of {id}") as is_mine:
                progress |= is_mine and advance(service, id)
        except StorageError:
            raise
        except Exception as error:
            log.exception("Game %s cannot go on.", id)
            text = f'It failed with {type(error).__name__}. The log has more, and "pbem retry" tries it again.'
            alerts = [] if id in service.store.games.damaged() else [Alert(f"Game {id} cannot go on", text)]
            service.store.games.postpone(id, service.clock() + QUARANTINE)
            service.store.commit(Commit(alerts=alerts, stuck=id))
    return any([progress, scoring.catch_up(service), rounds.tend_all(service)])


def advance(service: Service, id: str, *, deadlines: bool = True) -> bool:
    """Do the game's first task that is due, if there is one. Without `deadlines`, only bots move."""

    def work(uow: UnitOfWork) -> bool:
        # Mail that arrived before a deadline is handled before it.
        heard, update = service.store.inbox.handled_until(service.heard), uow.open(id)
        update.touched = deadlines
        for task in sorted(due_tasks.tasks_of(update), key=lambda task: (task.kind != "bot", task.at)):
            if task.kind == "bot" or (deadlines and task.at < heard):
                _do(update, task)
                return True
        return False

    return transact(service, SERVICE, work, id)


def _do(update: GameUpdate, task: DueTask) -> None:
    prompt = task.prompt
    if prompt and task.kind == "bot":
        moves.play_for(update, prompt, "bot")
    elif prompt and _made_good(update, prompt):
        return
    elif prompt and task.kind == "remind":
        reminders.remind(update, prompt)
    elif prompt:
        if not reachability.try_once_more(update, prompt, costs_the_seat=substitutions.silence(update, prompt)[1]):
            substitutions.time_out(update, prompt)
    elif task.kind == "redate":
        _redate(update)
    elif task.kind == "lapse":
        votes.close(update, "lapsed")
    elif task.kind == "resume":
        reminders.resume(update, None)
    elif _invitations_made_good(update):
        return
    elif task.kind == "last_call":
        invitations.last_call(update)
    else:
        invitations.expire(update)


def _invitations_made_good(update: GameUpdate) -> bool:
    plan = invitations.open_plan(update)
    lost = due_tasks.time_lost(update, plan.since, *(row.email for row in update.seats)).total_seconds()
    if lost:
        plan.since, plan.expires = update.service.clock(), plan.expires + lost
    return bool(lost)


def _redate(update: GameUpdate) -> None:
    """One thing at a time. An absence moves deadlines and the end of a pause keeps them, which sets the order."""
    game, plan, now = update.game, update.plan, update.now
    prompts, had = game.play.pending.prompts, game.admin.deadlines
    stopped = [who for who, at in game.admin.clocks_stopped.items() if due_tasks.postdated(update, at.timestamp())]
    notice = "The server's clock was wrong when {} began, so it is ended. Please ask for it again."
    if away := [seat for seat in stopped if seat != PAUSE]:
        post_message(update, notice.format(f"{game.names[away[0]]}'s absence"))
        absences.declare(update, away[0], None)
    elif wrong := [prompt for prompt in prompts if due_tasks.postdated(update, had[prompt.id].since.timestamp())]:
        fresh = [deadlines.afresh(game, prompt, now) for prompt in wrong]
        update.change = referee.extended(update.change, fresh, now, "clock")
    elif stopped:
        post_message(update, notice.format("the pause"))
        reminders.resume(update, None)
    elif plan:
        plan.since, plan.expires = now.timestamp(), now.timestamp() + plan.expires - plan.since
    else:
        votes.close(update, "lapsed")


def _made_good(update: GameUpdate, prompt: Prompt) -> bool:
    """Give back the time that an outage or a fault took, and say whether there was any."""
    game, now = update.game, update.now
    deadline = game.admin.deadlines[prompt.id]
    if game.id in update.service.store.games.stuck():
        update.change = referee.restarted(update.change, [prompt], now)
        return True
    lost = due_tasks.time_lost(update, deadline.since.timestamp(), update.seats[prompt.question.seat].email)
    allowed = timedelta(hours=deadlines.hours_for(game.timing, prompt))
    if lost < min(timedelta(hours=1), allowed / 10):
        return False
    # They learn only now that they can play again, so that is never too late.
    at = max(deadline.at + lost, now + min(lost, allowed, timedelta(hours=game.timing.response_hours)))
    update.change = referee.extended(update.change, [Deadline(prompt.id, at, now, deadline.held)], now)
    return True
