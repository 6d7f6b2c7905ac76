"""Play a seat's orders or, if the rules crash, hold them until the bug is fixed."""

import logging
import traceback

import msgspec

from pbem.engine.desk import as_lines
from pbem.engine.orders import Resign
from pbem.engine.pending import Prompt
from pbem.history import referee
from pbem.history.events import Channel
from pbem.history.referee import RulesCrashed, Submission
from pbem.service.play.notices import notify
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage import StorageError
from pbem.storage.rows import Held

log = logging.getLogger(__name__)


def attempt(update: GameUpdate, submission: Submission) -> bool:
    """Say whether it was played, rather than held. Raises Refused."""
    try:
        update.change = referee.play(update.change, update.row.seed, submission, update.now)
    except RulesCrashed as crash:
        update.change = crash.cleared(update.change, update.now)
        _hold(update, submission, crash.__cause__ or crash)
        return False
    prompt = update.game.prompt_for(submission.seat)
    if prompt and any(held.seat == submission.seat for held in update.held):
        # The turn's time ran on while its orders were held.
        update.change = referee.restarted(update.change, [prompt], update.now)
    return True


def play_for(
    update: GameUpdate, prompt: Prompt, channel: Channel, *, resign: bool = False, excused: bool = False
) -> bool:
    """The bot's orders, or those that silence plays."""
    game, seat, alerts = update.game, prompt.question.seat, len(update.uow.changes.alerts)
    try:
        if channel == "bot":
            rules, level = game.play.ruleset, game.admin.bots.get(seat, "normal")
            orders = {"easy": rules.easy_bot, "hard": rules.hard_bot}.get(level, rules.bot)(game.desk(seat))
        else:
            orders = [Resign() if resign else game.grammar.parse(prompt.question.default)]
        played = attempt(update, Submission(seat, channel, as_lines(orders), excused=excused))
    except StorageError:
        raise
    except Exception as error:
        # A bot that crashes, or orders of the ruleset's own that it refuses, are bugs like any other.
        played = False
        _hold(update, Submission(seat, channel, []), error)
    if len(update.uow.changes.alerts) > alerts:
        # Nobody sent these orders, so nobody would otherwise learn why the game has stopped.
        reason = "A fault in the referee has stopped the game for now. The operator has been told."
        for row in update.seats:
            notify(update, row.seat, receipt=msgspec.json.encode(Receipt("answered", game.position, reason)))
    return played


def _hold(update: GameUpdate, submission: Submission, error: BaseException) -> None:
    game, seat = update.game, submission.seat
    prompt, lines = game.prompt_for(seat), msgspec.json.encode(list(submission.lines))
    answers = (
        not submission.lines or submission.channel == "deadline" or any(not x.order.anytime for x in submission.lines)
    )
    trace = "".join(traceback.format_exception(error))
    hold = Held(
        game.id, seat, prompt.id if prompt and answers else None, submission.channel, lines, submission.entropy, trace
    )
    log.error("The rules crashed in game %s. The orders are held: see `pbem trouble`.", game.id)
    if not any((held.seat, held.lines) == (seat, lines) for held in update.held):
        # The operator is often a player, so the letter leaves the orders and the trace on the server.
        text = (
            f"The rules of {game.play.ruleset.name} crashed with {type(error).__name__} in game {game.id}, at position "
            f'{update.before.position}. The game is unchanged and the orders are kept. "pbem trouble --details" '
            'shows the error, and "pbem retry" or a restart runs them again.'
        )
        update.uow.alert(f"The rules crashed in game {game.id}", text)
    update.held = [hold, *(held for held in update.held if held.seat != seat)]
    update.uow.changes.hold, update.touched = hold, True
