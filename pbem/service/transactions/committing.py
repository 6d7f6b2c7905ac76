"""Run a piece of work as one transaction, and again if another got there first."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

import msgspec

from pbem.history import events
from pbem.history.chain import DamagedHistory
from pbem.service.club import following
from pbem.service.core import Service
from pbem.service.play import notices
from pbem.service.scheduling import due_tasks, waiting
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.service.webhooks import payloads
from pbem.storage import Conflict
from pbem.storage.client_rows import FeedRow
from pbem.storage.rows import Commit

T = TypeVar("T")
_ATTEMPTS = 100


def transact(service: Service, actor: Actor, work: Callable[[UnitOfWork], T], game: str | None = None) -> T:
    """All that `work` does is durable by the time this returns; if it raises, nothing is."""
    with service.lock(game) if game else nullcontext():
        for attempts_left in reversed(range(_ATTEMPTS)):
            uow = UnitOfWork(service, actor)
            result = work(uow)
            try:
                if commit := prepare(uow):
                    service.store.commit(commit)
            except Conflict:
                if not attempts_left:
                    raise
            except DamagedHistory:
                for id in uow.updates:
                    service.check(id)
                raise
            else:
                break
        cache_games(uow)
        return result


def prepare(uow: UnitOfWork) -> Commit | None:
    """What is to be stored, if anything is. The work must be over."""
    for update in uow.updates.values():
        _add_game(update, uow.changes)
        payloads.queue(update)
    return uow.changes if uow.changes.games or uow.changes != Commit() else None


def cache_games(uow: UnitOfWork) -> None:
    """Only once they are stored."""
    for update in uow.updates.values():
        if update.change.links:
            uow.service.remember(update.game)


def _add_game(update: GameUpdate, commit: Commit) -> None:
    """Add to the commit the game's events and row, and the notices that they call for."""
    game, row, plan = update.game, update.row, msgspec.json.encode(update.plan) if update.plan else None
    if not (update.touched or update.change.links or row != update.stored_row or plan != row.plan):
        return
    following.follow(update)
    open_ids = {prompt.id for prompt in game.play.pending.prompts}
    movers = {event.seat for event in update.change.events if isinstance(event, events.MovePlayed)}
    for held in update.held:
        if game.play.pending.ending or (held.prompt not in open_ids if held.prompt else held.seat in movers):
            commit.released.append((row.id, held.seat))
    due, waits = due_tasks.next_due(update), msgspec.json.encode(waiting.waits(update))
    row = update.row._replace(plan=plan, status=game.status, position=game.position, due=due, waits=waits)
    row = row._replace(summary=waiting.summary(update))
    seats_changed = commit.seats or commit.rekeyed
    if update.change.links or row != update.stored_row or not row.revision or seats_changed:
        commit.games.append((row._replace(changed=update.now.timestamp()), update.change.links))
    commit.feed += [FeedRow(row.id, event.position) for event in update.change.events]
    commit.feed += [FeedRow(row.id, 0)] * bool(plan and plan != update.stored_row.plan)
    notices.notify_of_events(update)
