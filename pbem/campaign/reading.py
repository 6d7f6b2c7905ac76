"""Read what a seat has sent: text, with the service's words among its orders, or JSON objects."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from pbem.campaign.words import finding
from pbem.campaign.words.finding import Command
from pbem.engine import language
from pbem.engine.parsing.grammar import Grammar
from pbem.engine.parsing.reading import Reading
from pbem.engine.orders import End, Line, Problem, UnreadableOrder
from pbem.history.game import Game
from pbem.history.schemas import SchemaViolation

_PLAIN = re.compile(rf"[A-Za-z0-9 ,'-]{{1,{language.ECHO}}}")


def read_text(game: Game, text: Sequence[str], *, chat: bool) -> tuple[Reading, list[Command], list[str]]:
    """The game's orders, the service's words, and remarks on the rest."""
    if not chat and (exact := _read_exact(game.grammar, text)):
        return exact, [], []
    found = finding.find(game.grammar, text, chat=chat)
    reading = language.read(game.grammar, found.rest, chat=chat)
    ends = [line.line for line in reading.lines if line.order == End()]
    ends += [number for number, line in enumerate(text, 1) if language.tidy(line).lower() == "hold"]
    last = min(ends, default=len(text))
    commands = finding.in_force(found.commands, text, last)
    reading.unread += [(c.text, "It came after the end of your orders.") for c in found.commands if c not in commands]
    if chat and commands and not reading.lines:
        # A mail with no orders is searched for a slip of the finger, but this one has its point.
        reading.problems = [p for p in reading.problems if p.code != "unknown_verb" or game.grammar.mentions(p.text)]
    reading.problems += [problem for problem in found.problems if problem.line <= last]
    if (
        len(reading.lines) == 1
        and isinstance(also := finding.recognise(reading.lines[0].text), Command)
        and not reading.lines[0].order.anytime
    ):
        found.remarks.append(f'"{also.text}" is an order in this game. The service\'s own form is "{also.word.usage}".')
    return reading, commands, list(dict.fromkeys(found.remarks))[:5]


def _read_exact(grammar: Grammar, text: Sequence[str]) -> Reading | None:
    """Programs write each order just as the game does, which needs no tidying and no search for slips."""
    if not 0 < len(text) <= language.MAX_ORDERS or sum(map(len, text)) > language.MAX_TEXT_LENGTH:
        return None
    lines = []
    for number, line in enumerate(text, 1):
        if not _PLAIN.fullmatch(line) or line.partition(" ")[0] in finding.FIRST_WORDS:
            return None
        if not (order := grammar.reads(line)) or str(order) != line or (order == End() and number < len(text)):
            return None
        lines.append(Line(number, line, order))
    return Reading(lines)


def read_objects(game: Game, objects: Sequence[Any]) -> Reading:
    reading = Reading()
    for number, data in enumerate(objects, 1):
        text = msgspec.json.encode(data).decode()
        try:
            # Through its text, so that names are looked up just as typed ones are.
            text = str(game.format.order(data))
            reading.lines.append(Line(number, language.echo(text), game.grammar.parse(text)))
        except SchemaViolation as error:
            reading.problems.append(Problem(number, language.echo(text), "schema", f"{error}."))
        except UnreadableOrder as error:
            reading.problems.append(error.problem(number, language.echo(text)))
    return reading
