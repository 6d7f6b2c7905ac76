"""Words for looking into a game's history."""

import re
from collections import deque
from dataclasses import replace
from itertools import islice

from pbem.campaign import creation, study
from pbem.campaign.denials import Denied
from pbem.campaign.words.word import Said, Word
from pbem.engine.report import Attachment, Example, Paragraph, Section
from pbem.history import difference, story
from pbem.history.export import MEGABYTE, BadExport

ENTRIES = 20
LINES_AN_ENTRY = 60
LARGEST_EXPORT = 50 * MEGABYTE
_NUMBER = r"\d{1,9}"
_FILTER = r"(?:turn|from|seat|by|piece|of) \S.*|dice\b.*|rolls"


def _filter(said: Said) -> story.Filter:
    only = story.Filter()
    for part in re.split(r",? (?=(?:turn \d|from \d|seat |by |piece |dice\b))", said["filter"], flags=re.I):
        word, _, value = part.partition(" ")
        word = word.lower()
        if word in ("turn", "from"):
            if not re.fullmatch(_NUMBER, value):
                raise Denied("usage", f'"{word}" takes a number.', f"log {word} 3")
            only = replace(only, turn=int(value)) if word == "turn" else replace(only, after=max(0, int(value) - 1))
        elif word in ("seat", "by"):
            only = replace(only, seat=said.sitting.seat_named(value))
        elif word in ("piece", "of"):
            only = replace(only, piece=value)
        elif word:
            only = replace(only, dice=True)
    return only


def _log(said: Said) -> str:
    reader, only = study.reader(said.sitting), _filter(said)
    entries = study.log(said.sitting, reader, only)
    forwards = bool(re.search(r"\bfrom \d", said["filter"], re.I))
    shown = list(islice(entries, ENTRIES + 1) if forwards else deque(entries, ENTRIES + 1))
    said.visit.answers += story.sections(shown[:ENTRIES] if forwards else shown[-ENTRIES:], reader, LINES_AN_ENTRY)
    if len(shown) > ENTRIES:
        rest = re.sub(r"from \d+", "", said["filter"], flags=re.I).strip()
        example = Example(f"log from {shown[-1].position if forwards else 1} {rest}".strip())
        said.visit.answers.append(Section("", [Paragraph("There is more."), example]))
    return "The entries follow." if shown else "Nothing in the history fits that."


def _show(said: Said) -> str:
    sitting = said.sitting
    at = study.start_of_turn(sitting, int(said["turn"])) if said["turn"] else int(said["at"])
    said.visit.answers += study.history(sitting).shown(at, study.reader(sitting, said["name"] or None))
    return f"Position {at} follows."


def _diff(said: Said) -> str:
    sitting = said.sitting
    one, other = (study.position(sitting, int(at) if at else None) for at in (said["one"], said["other"]))
    said.visit.answers += difference.described(one, other, study.reader(sitting, said["name"] or None).seat)
    return "The difference follows."


def _export(said: Said) -> str:
    text, name = b"".join(study.exported(said.sitting)), f"{said.sitting.row.id}.jsonl"
    if said.visit.actor.door != "mail" or len(text) > LARGEST_EXPORT:
        route = f"/api/v1/games/{said.sitting.row.id}/export"
        raise Denied("elsewhere", f'Fetch it from {route}, with the token that the words "sign in" send you.')
    check = Paragraph(
        f'On your own computer, "pbem verify {name}" checks it. With "--receipt" and the receipt from any letter, it '
        "also shows that nothing up to that letter was changed."
    )
    said.visit.answers.append(Section("The whole history", [Attachment(name, text.decode(), template=False), check]))
    return "It is attached."


def _verify(said: Said) -> str:
    try:
        said.visit.answers += study.audited(said.sitting).sections()
    except BadExport as error:
        return f"The history is NOT sound. {error}"
    return 'The audit follows. That is the server\'s own word; "export" sends the history for you to check yourself.'


def _fork(said: Said) -> str:
    sitting = said.sitting
    at = study.start_of_turn(sitting, int(said["turn"])) if said["turn"] else int(said["at"])
    fork = creation.fork(sitting, at, against_bots=bool(said["bots"]))
    return f"The fork is game {fork.row.id}. " + ("The others are invited." if fork.plan else "It has begun.")


_WHERE = rf"(?:(?:at|from) )?(?:turn (?P<turn>{_NUMBER})|(?:position )?(?P<at>{_NUMBER}))"
HISTORY: list[Word] = [
    Word(
        ("log", "history", "show log", "show the log"),
        rf"(?P<filter>{_FILTER})?",
        _log,
        "log [turn N] [by NAME] [piece NAME] [dice] [from POSITION]",
        "The story so far, with each move's position.",
        near=r"(?!in\b|out\b|on\b)\S+$",
        heavy=True,
    ),
    Word(
        ("show",),
        rf"{_WHERE}(?: as (?P<name>.+))?",
        _show,
        "show POSITION [as NAME]",
        "An earlier position. Another seat's view opens when the game is over.",
        near=r"position|turn|\d",
        heavy=True,
    ),
    Word(
        ("diff",),
        rf"(?:positions? )?(?P<one>{_NUMBER})(?:(?:,| and| to| with)? (?P<other>{_NUMBER}))?(?: as (?P<name>.+))?",
        _diff,
        "diff POSITION [POSITION]",
        "What differs between two positions.",
        near="",
        heavy=True,
    ),
    Word(
        ("export", "send the export", "send me the export"),
        "(?:the )?(?:game|history)?",
        _export,
        "export",
        "A finished game's whole history.",
        heavy=True,
    ),
    Word(
        ("verify", "audit"),
        "(?:the )?(?:game|history|dice)?",
        _verify,
        "verify",
        "Check a finished game, and compare everyone's dice.",
        heavy=True,
    ),
    Word(
        ("fork",),
        rf"{_WHERE}(?P<bots> (?:against|with) (?:a |the )?bots?)?",
        _fork,
        "fork at POSITION [against bots]",
        "Play a finished game on from there, as a new one.",
        near="",
        heavy=True,
    ),
]
