"""Read what a seat has sent: text, with the service's words among its orders, or JSON objects."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from pbem.engine.orders import Problem, UnreadableOrder
from pbem.engine.parsing.grammar import Grammar
from pbem.engine.parsing.reader import Words, read
from pbem.engine.parsing.reading import Entry, Reading
from pbem.engine.parsing.text import echo
from pbem.engine.records import Seat
from pbem.engine.render.report import GUARD
from pbem.history.game import Game
from pbem.history.schemas import SchemaViolation
from pbem.service.commands import finding
from pbem.service.commands.command import Command
from pbem.service.commands.words import away
from pbem.service.play.asking import offer_making, offer_replies
from pbem.service.play.asking.offers import Offer

_MOST_REMARKS = 5


class _NoGame(Grammar):
    forms = ()


_NO_GAME = _NoGame([])


def read_text(
    game: Game, seat: Seat, text: Sequence[str], *, chat: bool, offer: Offer | None = None
) -> tuple[Reading, list[str], Literal["mended", "answered"] | None]:
    """The orders and the service's words, remarks on the rest, and what the text does about the `offer`."""
    is_voting, is_inviting = bool(game.admin.voting.open), not game.position
    readers = [game.names[other] for other in game.people if other != seat]
    is_asked = (is_voting or is_inviting) and not offer
    finder = finding.Finder(chat, game.names, game.names[seat], readers, is_asked, is_voting)
    desk = game.desk(seat) if game.has_begun else None
    words: Words = offer_replies.Replies(finder) if offer else finder
    reading = read(game.grammar, text, chat=chat, desk=desk, words=words)
    reply: Literal["mended", "answered"] | None = None
    if offer:
        offered = offer_making.entries_of(game, offer)
        mended = None
        if numbers := [reply.numbers[0] for reply in offer_replies.replies_in(reading) if reply.kind == "mend"] or [
            *reading.numbers.values()
        ]:
            # A mended order may name a city that an earlier one founds.
            above = [entry.order for entry in offered[: max(0, min(numbers) - 1)] if entry.order]
            reading = read(game.grammar, text, chat=chat, desk=desk, words=words, earlier=above)
        if offered:
            mended = offer_replies.mended(reading, offered, text) or offer_replies.asked_again(reading, offered, text)
        reply = "mended" if mended else "answered" if offer_replies.replies_in(reading) else None
        reading.entries = [entry for entry in reading.entries if not isinstance(entry.command, offer_replies.Reply)]
        reading = mended or reading
    for earlier, entry in zip(reading.entries, reading.entries[1:], strict=False):
        if earlier.order and entry.command and entry.is_faint:
            entry.doubt("unsure", "Below an order, it may be about that order and not the vote.")
    for entry in reading.entries if reading.talk and reply != "mended" else ():
        if text[entry.line - 1].lstrip().startswith(GUARD):
            entry.doubt("report", "Among other words, it may be only a piece of a letter that was copied.")
    lines = reading.lines
    also = finder.recognised(lines[0].text) if len(lines) == 1 and not lines[0].order.anytime else None
    if isinstance(also, Command) and not also.word.soft:
        finder.remarks.append(
            f'"{also.text}" is an order in this game. The service\'s own form is "{also.word.usage}".'
        )
    finder.remarks += offer_making.warnings(reading.entries) if reading.problems else []
    return reading, _remarks(reading, finder), reply


def read_words(text: Sequence[str], *, chat: bool) -> tuple[Reading, list[str]]:
    """A text that holds only the service's words."""
    finder = finding.Finder(chat)
    reading = read(_NO_GAME, text, chat=chat, words=finder)
    lines = {entry.line for entry in reading.entries}
    for line, typed in reading.talk:
        if line - 1 in lines and any(character.isdigit() or character == "@" for character in typed):
            finder.remarks.append(f'Not understood, and so not acted on: "{typed}".')
    return reading, _remarks(reading, finder)


def _remarks(reading: Reading, finder: finding.Finder) -> list[str]:
    remarks = [*finder.remarks, *filter(None, (away.remark_on(typed) for _, typed in reading.talk))]
    return list(dict.fromkeys(remarks))[:_MOST_REMARKS]


def read_objects(game: Game, objects: Sequence[Any]) -> Reading:
    reading = Reading()
    for number, data in enumerate(objects, 1):
        entry = Entry(number, msgspec.json.encode(data).decode())
        reading.entries.append(entry)
        try:
            # Through its text, so that names are looked up just as typed ones are.
            entry.typed = str(game.format.order(data))
            entry.order = game.grammar.parse(entry.typed)
        except SchemaViolation as error:
            entry.problem = Problem(number, echo(entry.typed), "schema", f"{error}.")
        except UnreadableOrder as error:
            entry.problem = error.problem(number, echo(entry.typed))
    return reading
