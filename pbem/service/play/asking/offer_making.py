"""Make an offer of what was understood, check it against the position, and turn it back into entries."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pbem.engine.desk import Desk
from pbem.engine.orders import End, Line, Problem, Refused
from pbem.engine.parsing.reading import Entry, Reading
from pbem.engine.parsing.text import echo
from pbem.history.formats import plain
from pbem.history.game import Game
from pbem.service.commands import addressees, finding
from pbem.service.commands.command import Command
from pbem.service.commands.words.seat import RETRACT
from pbem.service.play.asking.offers import Item, Offer
from pbem.service.play.receipts import Offered

# A mended order may spoil a later one, so they are checked again, but not for ever.
_CHECKS = 4


def item_of(entry: Entry) -> Item:
    if entry.order:
        return Item(entry.understood, plain(entry.order))
    if not isinstance(command := entry.command, Command):
        return Item(echo(entry.typed))
    message = (command.args["to"], command.args["text"]) if command.word.is_message else None
    return Item(command.text, is_command=True, message=message)


def entries_of(game: Game, offer: Offer) -> list[Entry]:
    """Each is on the line of its number."""
    entries = []
    for number, item in enumerate(offer.items, 1):
        found = addressees.command(number, *item.message) if item.message else finding.recognise(item.text, number)
        command = found if item.is_command and isinstance(found, Command) else None
        entries.append(Entry(number, item.text, item.order and game.format.order(item.order), command))
    return entries


def checked(game: Game, desk: Desk[Any], entries: Sequence[Entry], failed: Sequence[Problem]) -> list[Entry]:
    """The entries, with each that cannot be carried out put right or made a gap. `failed` are the service's words."""
    faults = {(problem.line, problem.text): problem for problem in failed}
    entries = [replace(entry) for entry in entries]
    for entry in (entry for entry in entries if isinstance(entry.command, Command)):
        if problem := faults.get((entry.line, entry.command.shown)):
            entry.command, entry.problem = None, problem
    for checks_left in reversed(range(_CHECKS)):
        try:
            if lines := [Line(place, "", entry.order) for place, entry in enumerate(entries) if entry.order]:
                desk.check(lines)
            break
        except Refused as refused:
            for problem in refused.problems:
                entry = entries[problem.line]
                is_first = entry.problem is None or entry.problem.suggestion == str(entry.order)
                instead = game.grammar.reads(problem.suggestion) if problem.suggestion and checks_left > 1 else None
                entry.order = instead
                if is_first:
                    reason = f"{entry.problem.reason} {problem.reason}" if entry.problem else problem.reason
                    code = entry.problem.code if entry.problem else problem.code
                    entry.problem = Problem(entry.line, echo(entry.typed), code, reason, problem.suggestion)
    else:
        entries = [replace(entry, order=None) for entry in entries]
    return entries


def warnings(entries: Sequence[Entry]) -> list[str]:
    return [f'"{entry.order}" {entry.warning}' for entry in entries if entry.order and entry.warning]


def is_playable(entries: Sequence[Entry]) -> bool:
    """A bare `end` or `retract` is a mere remnant, if anything else was meant."""
    is_whole = all(entry.order or entry.command for entry in entries)
    words = [entry.command.word for entry in entries if isinstance(entry.command, Command)]
    if not is_whole and (RETRACT in words or any(entry.order == End() for entry in entries)):
        return any(entry.order not in (None, End()) for entry in entries)
    return any(entry.order or entry.command for entry in entries)


def is_replaced(offer: Offer, reading: Reading) -> bool:
    """By new orders, or by a new message in place of its own. A vote or an absence leaves it open."""
    has_message = any(command.word.is_message for command in reading.commands)
    return bool(reading.lines) or (has_message and any(item.message for item in offer.items))


def shown(entries: Sequence[Entry]) -> tuple[Offered, ...]:
    return tuple(
        Offered(number, item.text if item.order or item.is_command else None, echo(entry.typed), bool(entry.problem))
        for number, (entry, item) in enumerate(zip(entries, map(item_of, entries), strict=True), 1)
    )
