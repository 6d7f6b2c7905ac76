"""Words for a seat at a table: messages, spectators, taking orders back and leaving."""

import re

from pbem.campaign import moves, talk
from pbem.campaign.denials import Untimely
from pbem.campaign.tokens import watch_token
from pbem.campaign.words.word import Said, Word
from pbem.engine.desk import as_lines
from pbem.engine.parsing.text import echo
from pbem.engine.orders import Resign
from pbem.history import interventions, referee
from pbem.history.referee import Submission

# What follows "say" in a sentence that is meant for its reader: a greeting to pass on, an idiom, or a supposition.
_PROSE = re.compile(
    r"say (?:(?:a )?(?:big )?(?:hi|hello|hey|(?:good-?)?bye|good \w+|thanks|thank you|sorry|cheers|yes|no|well done"
    r"|congrat\w+|happy \w+|merry \w+)(?: there)? (?:to|from me|for me)\b"
    r"|(?:what|when|where|which|who|how|if|whether|so|it|that|this|something|anything|nothing|cheese)(?![\w'])"
    r"|(?:no more|yes or no|(?:a|the) (?:word|prayer)|your \w+$)|(?:i|we|you|he|she|they)\b.*\?$)",
    re.I,
)


def _doubt(text: str) -> str:
    if not _PROSE.match(text):
        return ""
    return f'Not sent, since it may be chat: "{echo(text)}". A message for the table is safest after "say:".'


def _say(said: Said) -> str:
    return talk.say(said.sitting, re.sub(r'^["“]([^"“”]+)["”]$', r"\1", said["text"]))


def _tell(said: Said) -> str:
    sitting, words = said.sitting, said["text"].split()
    if re.fullmatch(r"(?:all|everyone|everybody)\W?", words[0], re.I):
        return talk.say(sitting, " ".join(words[1:]))
    # The longest name that fits, since "Bot 2" begins with "Bot".
    for size in range(min(5, len(words)), 1, -1):
        if (name := " ".join(words[:size]).rstrip(":,").casefold()) in map(str.casefold, sitting.game.names):
            return talk.say(sitting, " ".join(words[size:]), sitting.seat_named(name))
    return talk.say(sitting, " ".join(words[1:]).lstrip(":-– "), sitting.seat_named(words[0].rstrip(":,")))


def _spectators(said: Said) -> str:
    sitting = said.sitting
    if not sitting.is_organiser:
        sitting.own_seat()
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


TALK = [
    Word(
        ("say",),
        r"(?!,)(?P<text>.*)",
        _say,
        "say: TEXT",
        "Write to the table.",
        free=True,
        trailing=True,
        doubt=_doubt,
    ),
    Word(
        ("tell",),
        r"(?!(?:me|us|you|your)\b)(?P<text>.+)",
        _tell,
        "tell NAME TEXT",
        "Write to one player.",
        free=True,
        trailing=True,
    ),
    Word(
        ("retract",),
        "(?:(?:my |the )?orders)?",
        retract,
        "retract",
        "Take back sealed orders, while others have yet to send theirs. New ones may follow.",
    ),
    Word(("spectators",), "", _spectators, "spectators", "Get a code that lets others watch."),
    # In a game's own letters it is the game's order.
    Word(("resign confirm",), "", _resign, "resign confirm", decisive=True),
]
