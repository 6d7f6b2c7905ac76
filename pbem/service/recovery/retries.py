"""Try again whatever a fault held up."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import cast

import msgspec

from pbem.engine.orders import Line, Refused
from pbem.history import referee
from pbem.history.events import Channel
from pbem.history.referee import Submission
from pbem.service.core import Service
from pbem.service.people import substitutions
from pbem.service.play import moves
from pbem.service.play.notices import notify
from pbem.service.play.receipts import Receipt
from pbem.service.recovery import integrity
from pbem.service.transactions.actor import SERVICE
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.storage import StorageError
from pbem.storage.rows import Commit, Held

log = logging.getLogger(__name__)


def retry_all(service: Service, *, refused_letters: bool = True) -> tuple[int, int]:
    """Returns how many held submissions there were, and how many went through."""
    service.store.retry_mail(refused_letters=refused_letters)
    for id in service.store.games.stuck():
        with _sparing_the_rest(id):
            retry_game(service, id)
    held, cleared = service.store.games.held(), 0
    for hold in held:
        with _sparing_the_rest(hold.game):
            cleared += transact(service, SERVICE, partial(_retry, hold), hold.game)
    return len(held), cleared


def retry_game(service: Service, id: str) -> None:
    """One that is damaged stays stopped until its rows are sound again."""
    if id in service.store.games.damaged():
        if integrity.fault_in(service.store, id):
            return
        service.store.commit(Commit(damaged=(id, "")))
    transact(service, SERVICE, partial(_unstick, id), id)


@contextmanager
def _sparing_the_rest(id: str) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except Exception:
        log.exception("Game %s could not be brought up to date.", id)


def _unstick(id: str, uow: UnitOfWork) -> None:
    update = uow.open(id)
    asked = [prompt for prompt in update.game.play.pending.prompts if prompt.question.seat in update.game.people]
    update.change = referee.restarted(update.change, asked, uow.now)
    for prompt in asked:
        notify(update, prompt.question.seat)
    uow.changes.unstuck, update.touched = id, True


def _retry(held: Held, uow: UnitOfWork) -> bool:
    """Run a held submission again, and say whether it is out of the way."""
    update, channel = uow.open(held.game), cast(Channel, held.channel)
    # An earlier retry may have ended the game, and released this one.
    if held not in update.held:
        return True
    if update.game.status == "paused":
        return False
    if channel not in ("bot", "deadline"):
        _resubmit(update, held, channel)
    elif prompt := update.game.prompt_for(held.seat):
        moves.play_for(update, prompt, channel) if channel == "bot" else substitutions.time_out(update, prompt)
    if not uow.changes.hold:
        update.held = [other for other in update.held if other != held]
        uow.changes.released.append((held.game, held.seat))
        update.touched = True
    return not uow.changes.hold


def _resubmit(update: GameUpdate, held: Held, channel: Channel) -> None:
    game = update.game
    lines = [Line(line["line"], line["text"], game.format.order(line["order"])) for line in json.loads(held.lines)]
    try:
        if not moves.attempt(update, Submission(held.seat, channel, lines, held.entropy)):
            return
        receipt = Receipt("accepted", update.game.position, "The fault is fixed, and your orders have been run.")
    except Refused as refused:
        prompt = game.prompt_for(held.seat)
        update.change = referee.restarted(update.change, [prompt] if prompt else [], update.now)
        reason = "The fault is fixed, but the rules refuse the orders that were kept. Please send new ones."
        receipt = Receipt("refused", game.position, reason, tuple(refused.problems))
    notify(update, held.seat, receipt=msgspec.json.encode(receipt))
