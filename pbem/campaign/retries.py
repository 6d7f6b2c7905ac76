"""Try again whatever a fault held up."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import cast

import msgspec

from pbem.campaign import integrity, moves, seats
from pbem.campaign.campaign import Campaign
from pbem.campaign.receipts import Receipt
from pbem.campaign.sitting import Sitting
from pbem.campaign.visit import SERVICE, Visit, carry_out
from pbem.engine.orders import Line, Refused
from pbem.history import referee
from pbem.history.events import Door
from pbem.history.referee import Submission
from pbem.storage import StorageError
from pbem.storage.rows import Commit, Held

log = logging.getLogger(__name__)


def retry_all(campaign: Campaign, *, refused_letters: bool = True) -> tuple[int, int]:
    """Returns how many held submissions there were, and how many went through."""
    campaign.store.retry_mail(refused_letters=refused_letters)
    for id in campaign.store.stuck():
        with _sparing_the_rest(id):
            retry_game(campaign, id)
    held, cleared = campaign.store.held(), 0
    for hold in held:
        with _sparing_the_rest(hold.game):
            cleared += carry_out(campaign, SERVICE, partial(_retry, hold), hold.game)
    return len(held), cleared


def retry_game(campaign: Campaign, id: str) -> None:
    """One that is damaged stays stopped until its rows are sound again."""
    if id in campaign.store.damaged():
        if integrity.fault_in(campaign.store, id):
            return
        campaign.store.commit(Commit(damaged=(id, "")))
    carry_out(campaign, SERVICE, partial(_unstick, id), id)


@contextmanager
def _sparing_the_rest(id: str) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except Exception:
        log.exception("Game %s could not be brought up to date.", id)


def _unstick(id: str, visit: Visit) -> None:
    sitting = visit.at(id)
    asked = [prompt for prompt in sitting.game.play.pending.prompts if prompt.question.seat in sitting.game.people]
    sitting.change = referee.restarted(sitting.change, asked, visit.now)
    for prompt in asked:
        sitting.notify(prompt.question.seat)
    visit.commit.unstuck, sitting.touched = id, True


def _retry(held: Held, visit: Visit) -> bool:
    """Run a held submission again, and say whether it is out of the way."""
    sitting, door = visit.at(held.game), cast(Door, held.door)
    # An earlier retry may have ended the game, and released this one.
    if held not in sitting.held:
        return True
    if sitting.game.status == "paused":
        return False
    if door not in ("bot", "deadline"):
        _resubmit(sitting, held, door)
    elif prompt := sitting.game.prompt_for(held.seat):
        moves.play_for(sitting, prompt, door) if door == "bot" else seats.time_out(sitting, prompt)
    if not visit.commit.hold:
        sitting.held = [other for other in sitting.held if other != held]
        visit.commit.released.append((held.game, held.seat))
        sitting.touched = True
    return not visit.commit.hold


def _resubmit(sitting: Sitting, held: Held, door: Door) -> None:
    game = sitting.game
    lines = [Line(line["line"], line["text"], game.format.order(line["order"])) for line in json.loads(held.lines)]
    try:
        if not moves.attempt(sitting, Submission(held.seat, door, lines, held.entropy)):
            return
        receipt = Receipt("accepted", sitting.game.position, "The fault is fixed, and your orders have been run.")
    except Refused as refused:
        prompt = game.prompt_for(held.seat)
        sitting.change = referee.restarted(sitting.change, [prompt] if prompt else [], sitting.now)
        reason = "The fault is fixed, but the rules refuse the orders that were kept. Please send new ones."
        receipt = Receipt("refused", game.position, reason, tuple(refused.problems))
    sitting.notify(held.seat, receipt=msgspec.json.encode(receipt))
