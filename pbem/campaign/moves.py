"""Play a seat's orders or, if the rules crash, hold them until the bug is fixed."""

import logging
import traceback

import msgspec

from pbem.campaign.receipts import Receipt
from pbem.campaign.sitting import Sitting
from pbem.engine.desk import as_lines
from pbem.engine.orders import Resign
from pbem.engine.pending import Prompt
from pbem.history import referee
from pbem.history.events import Door
from pbem.history.referee import RulesCrashed, Submission
from pbem.storage import StorageError
from pbem.storage.rows import Held

log = logging.getLogger(__name__)


def attempt(sitting: Sitting, submission: Submission) -> bool:
    """Say whether it was played, rather than held. Raises Refused."""
    try:
        sitting.change = referee.play(sitting.change, sitting.row.seed, submission, sitting.now)
    except RulesCrashed as crash:
        sitting.change = crash.cleared(sitting.change, sitting.now)
        _hold(sitting, submission, crash.__cause__ or crash)
        return False
    prompt = sitting.game.prompt_for(submission.seat)
    if prompt and any(held.seat == submission.seat for held in sitting.held):
        # The turn's time ran on while its orders were held.
        sitting.change = referee.restarted(sitting.change, [prompt], sitting.now)
    return True


def play_for(sitting: Sitting, prompt: Prompt, door: Door, *, resign: bool = False, excused: bool = False) -> bool:
    """The bot's orders, or those that silence plays."""
    game, seat, alerts = sitting.game, prompt.question.seat, len(sitting.visit.commit.alerts)
    try:
        if door == "bot":
            orders = game.play.ruleset.bot(game.desk(seat))
        else:
            orders = [Resign() if resign else game.grammar.parse(prompt.question.default)]
        played = attempt(sitting, Submission(seat, door, as_lines(orders), excused=excused))
    except StorageError:
        raise
    except Exception as error:
        # A bot that crashes, or orders of the ruleset's own that it refuses, are bugs like any other.
        played = False
        _hold(sitting, Submission(seat, door, []), error)
    if len(sitting.visit.commit.alerts) > alerts:
        # Nobody sent these orders, so nobody would otherwise learn why the game has stopped.
        reason = "A fault in the referee has stopped the game for now. The operator has been told."
        for row in sitting.seats:
            sitting.notify(row.seat, receipt=msgspec.json.encode(Receipt("answered", game.position, reason)))
    return played


def _hold(sitting: Sitting, submission: Submission, error: BaseException) -> None:
    game, seat = sitting.game, submission.seat
    prompt, lines = game.prompt_for(seat), msgspec.json.encode(list(submission.lines))
    answers = (
        not submission.lines or submission.door == "deadline" or any(not x.order.anytime for x in submission.lines)
    )
    trace = "".join(traceback.format_exception(error))
    hold = Held(
        game.id, seat, prompt.id if prompt and answers else None, submission.door, lines, submission.entropy, trace
    )
    log.error("The rules crashed in game %s. The orders are held: see `pbem trouble`.", game.id)
    if not any((held.seat, held.lines) == (seat, lines) for held in sitting.held):
        # The operator is often a player, so the letter leaves the orders and the trace on the server.
        text = (
            f"The rules of {game.play.ruleset.name} crashed with {type(error).__name__} in game {game.id}, at position "
            f'{sitting.before.position}. The game is unchanged and the orders are kept. "pbem trouble --details" '
            'shows the error, and "pbem retry" or a restart runs them again.'
        )
        sitting.visit.alert(f"The rules crashed in game {game.id}", text)
    sitting.held = [hold, *(held for held in sitting.held if held.seat != seat)]
    sitting.visit.commit.hold, sitting.touched = hold, True
