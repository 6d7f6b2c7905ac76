"""Rebuild a game from its history.

Loading applies recorded facts and never runs a rule, so correcting a card
cannot change a turn the players have already read. One stream feeds two folds:
the rules' Play, and the Table of deadlines, dice and missed turns around it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any

import msgspec

from pbem.engine.desk import Desk
from pbem.engine.grammar import Grammar
from pbem.engine.pending import Pending, Prompt, Question
from pbem.engine.records import Seat, working_copy
from pbem.engine.run import Play
from pbem.history.chain import GENESIS, DamagedHistory, Link, chained
from pbem.history.events import DeadlinesExtended, DiceRetired, Event, GameCreated, MovePlayed, SeedRevealed, outcome_of
from pbem.history.formats import Format, format_of


@dataclass(frozen=True)
class Table:
    deadlines: Mapping[str, datetime] = field(default_factory=dict)
    # What each seat has added to the dice, in the order it came.
    entropy: Mapping[Seat, str] = field(default_factory=dict)
    # How many streams of dice are used up. It never goes back.
    streams: int = 0
    # Turns missed in a row.
    misses: Mapping[Seat, int] = field(default_factory=dict)
    seed: str | None = None
    # The position of each seat's last answer to a prompt.
    last_answers: Mapping[Seat, int] = field(default_factory=dict)
    # The questions now open, and the last turn question that each seat has answered.
    prompts: tuple[Prompt, ...] = ()
    answered: Mapping[Seat, Question] = field(default_factory=dict)

    def is_reopened(self, prompt: Prompt) -> bool:
        """Whether this is a turn that its player has begun and not ended."""
        return self.answered.get(prompt.question.seat) == prompt.question

    def after(self, event: Event) -> "Table":
        table = self
        if outcome := outcome_of(event):
            deadlines = {deadline.prompt: deadline.at for deadline in outcome.deadlines}
            table = replace(table, deadlines=deadlines, streams=outcome.stream or table.streams)
            table = replace(table, prompts=outcome.pending.prompts)
        if isinstance(event, MovePlayed):
            if event.prompt:
                table = replace(table, last_answers={**table.last_answers, event.seat: event.position})
            if event.public and event.prompt:
                question = next(prompt.question for prompt in self.prompts if prompt.id == event.prompt)
                table = replace(table, answered={**table.answered, event.seat: question})
            if event.entropy:
                table = replace(table, entropy={**table.entropy, event.seat: event.entropy})
            if event.door != "deadline":
                table = replace(table, misses={**table.misses, event.seat: 0})
            elif event.public:
                table = replace(table, misses={**table.misses, event.seat: table.misses.get(event.seat, 0) + 1})
        elif isinstance(event, DeadlinesExtended):
            table = replace(table, deadlines={**table.deadlines, **{d.prompt: d.at for d in event.deadlines}})
        elif isinstance(event, DiceRetired):
            table = replace(table, streams=event.stream)
        elif isinstance(event, SeedRevealed):
            table = replace(table, seed=event.seed)
        return table


@dataclass(frozen=True)
class Game:
    """A game at one position. It never changes, so threads may share it."""

    format: Format
    created: GameCreated
    play: Play
    table: Table
    position: int
    head: str

    @classmethod
    def before(cls, created: GameCreated) -> "Game":
        """The game at position 0, ready for its first event."""
        format = format_of(created.ruleset)
        play = Play(format.ruleset, created.setup, format.ruleset.initial(created.setup), Pending())
        return cls(format, created, play, Table(), 0, GENESIS)

    @property
    def id(self) -> str:
        return self.created.game

    @property
    def names(self) -> tuple[str, ...]:
        return self.created.setup.names

    @property
    def status(self) -> str:
        return "finished" if self.play.pending.ending else "playing"

    @cached_property
    def grammar(self) -> Grammar:
        return self.play.ruleset.grammar(self.play.setup)

    def prompt_for(self, seat: Seat | None) -> Prompt | None:
        return self.play.pending.prompt_for(seat)

    def desk(self, seat: Seat | None) -> Desk[Any]:
        return Desk.of(self.play, seat)

    def advanced(self, links: Iterable[Link]) -> "Game":
        """This game after more of its stored events."""
        play, table, position, head = self.play, self.table, self.position, self.head
        state, pending = None, play.pending
        for link in links:
            position, head = position + 1, chained(head, link.salt, link.body)
            if (link.position, link.hash) != (position, head):
                raise DamagedHistory(f"The history of game {self.id} is damaged at position {position}.")
            event = self.format.decode(link.body)
            table = table.after(event)
            if outcome := outcome_of(event):
                state, pending = working_copy(play.state) if state is None else state, outcome.pending
                for told in outcome.facts:
                    play.ruleset.evolve(state, told.fact)
        if position == self.position:
            return self
        play = replace(play, state=play.state if state is None else state, pending=pending)
        return replace(self, play=play, table=table, position=position, head=head)


class _Opening(msgspec.Struct):
    ruleset: str


def replay(links: list[Link]) -> Game:
    created = format_of(msgspec.json.decode(links[0].body, type=_Opening).ruleset).decode(links[0].body)
    assert isinstance(created, GameCreated)
    return Game.before(created).advanced(links)
