"""All of the service's words, under the topics of `help`."""

from collections.abc import Iterable

from pbem.engine.render.report import Items, Section
from pbem.service.commands.command import CommandCall, Word
from pbem.service.commands.words import (
    away,
    club,
    dice,
    game_master,
    history,
    options,
    organising,
    personal,
    seat,
    starting,
    voting,
)

TOPICS = {
    "table": ("At the table", [options.OPTIONS, *seat.TALK, *away.AWAY, *voting.VOTES]),
    "history": ("The history", [*history.HISTORY, *dice.DICE]),
    "starting": ("Starting a game", [*starting.STARTING, *voting.INVITATIONS]),
    "organising": ("For a game's organiser", [*organising.ORGANISING, *game_master.GAME_MASTER]),
    "club": ("Open games, ratings and tournaments", club.CLUB),
    "mail": ("Your games and your mail", personal.PERSONAL),
}


def help_on(topics: Iterable[str] = TOPICS) -> list[Section]:
    return [
        Section(title, [Items([f'Form "{word.usage}": {word.summary}' for word in words if word.summary])])
        for title, words in map(TOPICS.__getitem__, topics)
    ]


def described(word: Word) -> str:
    """What a command is for, with nothing that its sender typed. A rewording goes by the command that `help` lists."""
    usual = word if word.summary else next((other for other in WORDS if other.summary and other.run is word.run), word)
    return f'The command "{usual.openers[0]}". {usual.summary}'.strip()


def _help(call: CommandCall) -> str:
    topic = call["topic"].lower().replace("z", "s")
    call.uow.answers += help_on([topic] if topic in TOPICS else TOPICS)
    return "It follows."


WORDS = [
    *(word for _, words in TOPICS.values() for word in words),
    Word(("help", "help on", "help with"), rf"(?P<topic>all|organizing|{'|'.join(TOPICS)})", _help),
]
