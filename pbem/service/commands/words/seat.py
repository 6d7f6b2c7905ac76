"""Words for a seat at a table: messages, spectators, taking orders back and leaving."""

from functools import partial

from pbem.engine.desk import as_lines
from pbem.engine.orders import Resign
from pbem.history import interventions, referee
from pbem.history.referee import Submission
from pbem.service.commands.command import CommandCall, Word
from pbem.service.errors import Untimely
from pbem.service.people import access
from pbem.service.people.tokens import watch_token
from pbem.service.play import messages, moves
from pbem.service.transactions.permissions import is_organiser, own_seat, require_running


def _say(call: CommandCall) -> str:
    return messages.say(call.update, call["text"], call.update.seat_named(call["to"]) if call["to"] else None)


def _spectators(call: CommandCall, *, anew: bool = False) -> str:
    update = call.update
    if not is_organiser(update):
        own_seat(update)
    if anew:
        access.replace_spectators_code(update)
    token, address = watch_token(update.row), call.uow.service.config.address
    return f'Anyone can follow what is public by mailing "watch {token}" to {address}. The code is also an API token.'


def _resign(call: CommandCall) -> str:
    update = call.update
    require_running(update)
    if (seat := own_seat(update)) in update.game.play.pending.out:
        raise Untimely("out", "You are out of this game already.")
    played = moves.attempt(update, Submission(seat, call.uow.actor.channel, as_lines([Resign()])))
    return "You have resigned." if played else "A fault in the referee stopped it. It is kept, and the operator knows."


def retract(call: CommandCall) -> str:
    update = call.update
    if not update.game.has_sealed_orders(seat := own_seat(update)):
        raise Untimely("not_sealed", 'You have no sealed orders. Those that have run can be undone by "rewind".')
    update.record(
        interventions.retracted(update.game, referee.dice_for(update.game, update.row.seed), seat, update.now)
    )
    return "The orders that you sent before are taken back."


SAY = Word(("say",), "", _say, "say: TEXT", "Write to the table.", is_message=True)
TELL = Word(("tell",), "", _say, "tell NAME: TEXT", "Write to one player.", is_message=True)
RETRACT = Word(
    ("retract",),
    "(?:(?:my |the )?orders)?",
    retract,
    "retract",
    "Take back sealed orders, while others have yet to send theirs. New ones may follow.",
)
TALK: list[Word] = [
    SAY,
    TELL,
    RETRACT,
    Word(("spectators",), "", _spectators, "spectators", "Get a code that lets others watch."),
    Word(
        tuple(f"{verb} {who}" for verb in ("new", "replace", "revoke") for who in ("spectators", "spectator")),
        "(?:code|link)?",
        partial(_spectators, anew=True),
        "new spectators code",
        "Replace the spectators' code, and stop all who watch.",
    ),
    # In a game's own letters it is the game's order.
    Word(("resign confirm",), "", _resign, "resign confirm", decisive=True),
]
