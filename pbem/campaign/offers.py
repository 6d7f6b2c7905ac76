"""What the referee offers to play in place of a text that it could not. A seat has one offer at most.

An offer is a row and not an event. It is made from the seat's desk alone, so it can tell nothing that the seat may not
know. One with nothing to play still shows that the player answered, which makes their silence no missed turn.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from pbem.campaign.agenda import DAY
from pbem.campaign.receipts import Offered
from pbem.campaign.sitting import Sitting
from pbem.campaign.tokens import new_code, new_id
from pbem.campaign.words import finding, messages
from pbem.campaign.words.word import Command
from pbem.engine.desk import Desk
from pbem.engine.orders import End, Line, Problem, Refused
from pbem.engine.parsing.reading import Entry
from pbem.engine.parsing.text import echo
from pbem.engine.records import Seat, Shape
from pbem.history.formats import plain
from pbem.history.game import Game
from pbem.storage.rows import Awaited

# Longer than any turn, with its absences and pauses.
_KEPT = 400 * DAY
# A mended order may spoil a later one, so they are checked again, but not for ever.
_CHECKS = 4


class Item(Shape, frozen=True):
    """An order as JSON, one of the service's words, or with neither a gap. A message has its audience and its words."""

    text: str
    order: Any = None
    is_command: bool = False
    message: tuple[str, str] | None = None


class Offer(Shape, frozen=True):
    id: str
    prompt: str | None
    door: str
    # How many votes there had been, so that a yes cannot be meant for a later one.
    votes: int
    items: tuple[Item, ...] = ()


def _rows(sitting: Sitting, seat: Seat) -> list[Awaited]:
    rows = sitting.campaign.directory.awaited_in(sitting.row.id)
    return [row for row in rows if (row.kind, row.seat) == ("orders", seat)]


def pending(sitting: Sitting, seat: Seat) -> Offer | None:
    return next((msgspec.json.decode(row.detail, type=Offer) for row in reversed(_rows(sitting, seat))), None)


def has_answered(sitting: Sitting, seat: Seat, prompt: str) -> bool:
    return (offer := pending(sitting, seat)) is not None and offer.prompt == prompt


def withdraw(sitting: Sitting, seat: Seat) -> None:
    sitting.visit.commit.answered += [row.code for row in _rows(sitting, seat)]


def keep(sitting: Sitting, seat: Seat, entries: Iterable[Entry] = ()) -> Offer:
    game, now = sitting.game, sitting.now.timestamp()
    prompt, items = game.prompt_for(seat), tuple(map(_item, entries))
    offer = Offer(new_id()[:4], prompt and prompt.id, sitting.visit.actor.door, game.table.voting.count, items)
    email, detail = (sitting.seats[seat].email or "").lower(), msgspec.json.encode(offer).decode()
    withdraw(sitting, seat)
    sitting.visit.commit.awaited.append(Awaited(new_code(), "orders", email, detail, now, now + _KEPT, game.id, seat))
    return offer


def _item(entry: Entry) -> Item:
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
        found = messages.command(number, *item.message) if item.message else finding.recognise(item.text, number)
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


def is_playable(entries: Sequence[Entry]) -> bool:
    """A bare `end` is a mere remnant, if anything else was meant."""
    is_whole = all(entry.order or entry.command for entry in entries)
    is_ended = any(entry.order == End() for entry in entries)
    if is_ended and not is_whole:
        return any(entry.order not in (None, End()) for entry in entries)
    return any(entry.order or entry.command for entry in entries)


def shown(entries: Sequence[Entry]) -> tuple[Offered, ...]:
    return tuple(
        Offered(number, item.text if item.order or item.is_command else None, echo(entry.typed), bool(entry.problem))
        for number, (entry, item) in enumerate(zip(entries, map(_item, entries), strict=True), 1)
    )
