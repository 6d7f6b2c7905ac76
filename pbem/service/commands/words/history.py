"""Words for looking into a game's history."""

import re
from dataclasses import replace
from itertools import islice

from pbem.engine.render.report import Attachment, Example, Paragraph, Section
from pbem.history.audit.export import MEGABYTE, BadExport
from pbem.history.reports import difference, story
from pbem.history.reports.seen import Reader
from pbem.service.audit import histories
from pbem.service.commands.command import CommandCall, Word
from pbem.service.errors import Denied
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import checked_level

ENTRIES = 20
LINES_AN_ENTRY = 60
LARGEST_EXPORT = 50 * MEGABYTE
_NUMBER = r"\d{1,9}"
_FILTER = r"(?:turn|from|seat|by|piece|of) \S.*|dice\b.*|rolls"


def _filter(call: CommandCall) -> story.Filter:
    only = story.Filter()
    for part in re.split(r",? (?=(?:turn \d|from \d|seat |by |piece |dice\b))", call["filter"], flags=re.I):
        word, _, value = part.partition(" ")
        word = word.lower()
        if word in ("turn", "from"):
            if not re.fullmatch(_NUMBER, value):
                raise Denied("usage", f'"{word}" takes a number.', f"log {word} 3")
            only = replace(only, turn=int(value)) if word == "turn" else replace(only, after=max(0, int(value) - 1))
        elif word in ("seat", "by"):
            only = replace(only, seat=call.update.seat_named(value))
        elif word in ("piece", "of"):
            only = replace(only, piece=value)
        elif word:
            only = replace(only, dice=True)
    return only


def _latest(call: CommandCall, reader: Reader, only: story.Filter) -> list[story.Entry]:
    """A page and one more, read from the end in ever longer stretches."""
    history, found, stretch = histories.history(call.update), list[story.Entry](), ENTRIES + 1
    until = history.game.position
    while until > 0 and len(found) <= ENTRIES:
        found[:0] = history.log(reader, replace(only, after=max(0, until - stretch)), until)
        until, stretch = until - stretch, stretch * 2
    return found[-ENTRIES - 1 :]


def _log(call: CommandCall) -> str:
    reader, only = histories.reader(call.update), _filter(call)
    forwards = bool(re.search(r"\bfrom \d", call["filter"], re.I))
    shown = (
        list(islice(histories.log(call.update, reader, only), ENTRIES + 1)) if forwards else _latest(call, reader, only)
    )
    page = shown[:ENTRIES] if forwards else shown[-ENTRIES:]
    call.uow.answers += story.sections(page, reader, LINES_AN_ENTRY, with_records=False)
    if len(shown) > ENTRIES:
        rest = re.sub(r"from \d+", "", call["filter"], flags=re.I).strip()
        example = Example(f"log from {shown[-1].position if forwards else 1} {rest}".strip())
        call.uow.answers.append(Section("", [Paragraph("There is more."), example]))
    return "The entries follow." if shown else "Nothing in the history fits that."


def _show(call: CommandCall) -> str:
    update = call.update
    at = histories.start_of_turn(update, int(call["turn"])) if call["turn"] else int(call["at"])
    call.uow.answers += histories.history(update).shown(at, histories.reader(update, call["name"] or None))
    return f"Position {at} follows."


def _diff(call: CommandCall) -> str:
    update = call.update
    one, other = (histories.position(update, int(at) if at else None) for at in (call["one"], call["other"]))
    call.uow.answers += difference.described(one, other, histories.reader(update, call["name"] or None).seat)
    return "The difference follows."


def _export(call: CommandCall) -> str:
    text, name = b"".join(histories.exported(call.update)), f"{call.update.row.id}.jsonl"
    if call.uow.actor.channel == "cli":
        raise Denied("elsewhere", f'The command "pbem export {call.update.row.id}" writes it.')
    if call.uow.actor.channel != "mail" or len(text) > LARGEST_EXPORT:
        route = f"/api/v1/games/{call.update.row.id}/export"
        raise Denied("elsewhere", f'Fetch it from {route}, with the token that the words "sign in" send you.')
    check = Paragraph(
        f'On your own computer, "pbem verify {name}" checks it. With "--receipt" and the receipt from any letter, it '
        "also shows that nothing up to that letter was changed."
    )
    call.uow.answers.append(Section("The whole history", [Attachment(name, text.decode(), template=False), check]))
    return "It is attached."


def _verify(call: CommandCall) -> str:
    try:
        call.uow.answers += histories.audited(call.update).sections(zone=call.uow.zone)
    except BadExport as error:
        return f"The history is NOT sound. {error}"
    return 'The audit follows. That is the server\'s own word; "export" sends the history for you to check yourself.'


def _fork(call: CommandCall) -> str:
    update = call.update
    at = histories.start_of_turn(update, int(call["turn"])) if call["turn"] else int(call["at"])
    level = checked_level(call["level"]) if call["level"] else None
    fork = creating.fork(update, at, against_bots=bool(call["bots"]), level=level)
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
        rf"{_WHERE}(?P<bots> (?:against|with) (?:an? |the )?(?:(?P<level>[a-z]+) )?bots?)?",
        _fork,
        "fork at POSITION [against [easy|hard] bots]",
        "Play a finished game on from there, as a new one.",
        near="",
        heavy=True,
    ),
]
