"""A position, orders and chosen dice: for rules questions, bug reports and tests of the rules."""

import tomllib
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from pbem.engine.desk import Desk
from pbem.engine.orders import Refused
from pbem.engine.parsing.reader import read
from pbem.engine.records import Seat, Setup, Shape
from pbem.engine.render.report import Block, Paragraph, Section, listed
from pbem.engine.run import Decision, begin, decide
from pbem.engine.shelf import BadSetup, Shelf
from pbem.history.formats import Format, UnknownRuleset, format_of
from pbem.history.reports import briefing
from pbem.history.schemas import SchemaViolation


class BadScenario(Exception):
    pass


class LoadedDice:
    """Shows the faces it was given, and then ones. Shuffles leave the order as it is."""

    def __init__(self) -> None:
        self.load(())

    def load(self, faces: Sequence[int]) -> None:
        self.faces, self._ones = deque(faces), 0

    def throw(self, sides: int) -> int:
        self._ones += not self.faces
        if self._ones > 2000:
            raise BadScenario("The rules keep rolling again while every die shows 1. Give this move its dice.")
        face = self.faces.popleft() if self.faces else 1
        if not 1 <= face <= sides:
            raise BadScenario(f"The dice give {face}, but the die being rolled has {sides} sides.")
        return face

    def shuffle(self, size: int) -> Sequence[int]:
        return range(size)


class Scenario:
    """With no position, the game starts from its beginning."""

    def __init__(
        self,
        format: Format,
        names: Sequence[str],
        options: Mapping[str, Any],
        position: Mapping[str, Any] | None,
        shelf: Shelf | None = None,
    ) -> None:
        self.format, self.names = format, list(names)
        ruleset = format.ruleset
        if len(names) not in ruleset.seats or len({name.casefold() for name in names}) < len(names):
            raise BadScenario(f"{ruleset.name} takes {ruleset.seats[0]} to {ruleset.seats[-1]} seats, named apart.")
        self._dice, self._position = LoadedDice(), 2
        try:
            chosen = format.options(options)
            first = None if position is None else ruleset.stage(format.position(position))
            data = ruleset.data(chosen, len(names), shelf or {})
            self.last = begin(ruleset, Setup(tuple(names), chosen, data), self._dice, 2, first)
        except (BadSetup, SchemaViolation, ValueError) as error:
            raise BadScenario(f"The options or position cannot be set up: {str(error).rstrip('.')}.") from None

    def seat(self, name: str) -> Seat:
        for seat, known in enumerate(self.names):
            if known.casefold() == name.casefold():
                return seat
        raise BadScenario(f'There is no seat "{name}": there are {listed(self.names)}.')

    def desk(self, seat: Seat | None) -> Desk[Any]:
        return Desk.of(self.last.play, seat)

    def send(self, name: str, orders: str, dice: Sequence[int] = ()) -> Decision:
        """Play one submission, or raise Refused."""
        play, seat = self.last.play, self.seat(name)
        if play.pending.ending or seat in play.pending.out:
            raise BadScenario(f"The game is already over for {name}.")
        reading = read(play.ruleset.grammar(play.setup), orders.splitlines(), desk=self.desk(seat))
        if reading.problems:
            raise Refused(reading.problems)
        self.desk(seat).check(reading.lines)
        self._dice.load(dice)
        self._position += 1
        self.last = decide(play, seat, reading.lines, self._dice, self._position)
        return self.last

    @property
    def unused_dice(self) -> list[int]:
        return list(self._dice.faces)


class _Move(Shape, frozen=True):
    seat: str
    orders: str
    dice: tuple[int, ...] = ()


class _File(Shape, frozen=True):
    ruleset: str
    seats: tuple[str, ...]
    options: dict[str, Any] = msgspec.field(default_factory=dict)
    position: dict[str, Any] | None = None
    moves: tuple[_Move, ...] = ()


def run_file(text: str, shelf_of: Callable[[str], Shelf]) -> Iterator[Section]:
    """Play a scenario written in TOML. Each move is told as its sender would hear of it."""
    try:
        file = msgspec.convert(tomllib.loads("\n".join(text.splitlines())), _File)
        format = format_of(file.ruleset.lower())
        scenario = Scenario(format, file.seats, file.options, file.position, shelf_of(format.ruleset.id))
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, UnknownRuleset) as error:
        raise BadScenario(f"This is not a scenario: {error}") from None
    ruleset, setup = scenario.format.ruleset, scenario.last.play.setup
    for number, move in enumerate(file.moves, 1):
        seat = scenario.seat(move.seat)
        blocks: list[Block]
        try:
            decision = scenario.send(move.seat, move.orders, move.dice)
        except Refused as refused:
            blocks = [Paragraph("Refused."), *briefing.refusal(refused.problems)]
        else:
            story = ruleset.narrate(setup, seat, [told.fact for told in decision.facts if told.reaches(seat)])
            blocks = [*briefing.receipt(result for result in decision.results if result.seat == seat), *story]
            if scenario.unused_dice:
                blocks.append(Paragraph(f"Dice left over: {listed(map(str, scenario.unused_dice))}."))
        yield Section(f"Move {number}, by {move.seat}", blocks)
    pending = scenario.last.play.pending
    closing = [f"{setup.names[p.question.seat]} is asked: {p.question.text}" for p in pending.prompts]
    if ending := pending.ending:
        closing = [f"Won by {listed(setup.names[seat] for seat in ending.winners) or 'nobody'}. {ending.reason}"]
    yield Section("In the end", [Paragraph(line) for line in closing])
    yield from ruleset.report(scenario.desk(None))
