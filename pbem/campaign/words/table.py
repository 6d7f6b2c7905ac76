"""Words for a seat at a table: messages, spectators, taking orders back and leaving."""

from functools import partial

from pbem.campaign import access, moves, talk
from pbem.campaign.denials import Untimely
from pbem.campaign.tokens import watch_token
from pbem.campaign.words.word import Said, Word
from pbem.engine.desk import as_lines
from pbem.engine.orders import Resign
from pbem.history import interventions, referee
from pbem.history.referee import Submission


def _say(said: Said) -> str:
    return talk.say(said.sitting, said["text"], said.sitting.seat_named(said["to"]) if said["to"] else None)


def _spectators(said: Said, *, anew: bool = False) -> str:
    sitting = said.sitting
    if not sitting.is_organiser:
        sitting.own_seat()
    if anew:
        access.replace_spectators_code(sitting)
    token, address = watch_token(sitting.row), said.visit.campaign.house.address
    return f'Anyone can follow what is public by mailing "watch {token}" to {address}. The code is also an API token.'


def _resign(said: Said) -> str:
    sitting = said.sitting
    sitting.while_running()
    if (seat := sitting.own_seat()) in sitting.game.play.pending.out:
        raise Untimely("out", "You are out of this game already.")
    played = moves.attempt(sitting, Submission(seat, said.visit.actor.door, as_lines([Resign()])))
    return "You have resigned." if played else "A fault in the referee stopped it. It is kept, and the operator knows."


def retract(said: Said) -> str:
    sitting = said.sitting
    if not sitting.game.has_sealed_orders(seat := sitting.own_seat()):
        raise Untimely("not_sealed", 'You have no sealed orders. Those that have run can be undone by "rewind".')
    sitting.record(
        interventions.retracted(sitting.game, referee.dice_for(sitting.game, sitting.row.seed), seat, sitting.now)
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
        "Replace that code, and stop all who watch.",
    ),
    # In a game's own letters it is the game's order.
    Word(("resign confirm",), "", _resign, "resign confirm", decisive=True),
]
