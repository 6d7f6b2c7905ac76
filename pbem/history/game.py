"""Rebuild a game from its history.

Loading applies recorded facts and never runs a rule, so correcting a card
cannot change a turn the players have already read. One stream feeds two folds:
the rules' Play, which a rewind moves, and the Table around it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

import msgspec

from pbem.engine.desk import Desk
from pbem.engine.grammar import Grammar
from pbem.engine.pending import Pending, Prompt
from pbem.engine.records import Ending, Seat, working_copy
from pbem.engine.run import Play, replace_state
from pbem.history.chain import GENESIS, DamagedHistory, Link, chained
from pbem.history.events import EndedByVote, Event, GameCreated, Rewound, Timing, outcome_of
from pbem.history.formats import Format, format_of
from pbem.history.table import Table

Status: TypeAlias = Literal["inviting", "playing", "paused", "finished"]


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
        return cls(format, created, play, Table(created.game, frozenset(created.bots)), 0, GENESIS)

    @property
    def id(self) -> str:
        return self.table.id

    @property
    def names(self) -> tuple[str, ...]:
        return self.created.setup.names

    @property
    def timing(self) -> Timing:
        return self.created.timing

    @property
    def status(self) -> Status:
        if self.play.pending.ending:
            return "finished"
        return "inviting" if not self.position else "paused" if self.table.paused_until else "playing"

    @property
    def has_begun(self) -> bool:
        """Whether the rules have set anything up."""
        return self.position > 1

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.play.setup.seats if seat not in self.table.bots]

    @cached_property
    def grammar(self) -> Grammar:
        return self.play.ruleset.grammar(self.play.setup)

    def prompt_for(self, seat: Seat | None) -> Prompt | None:
        return self.play.pending.prompt_for(seat)

    def has_sealed_orders(self, seat: Seat | None) -> bool:
        """Whether it has answered a turn that others were asked for at once, and they have not."""
        pending = self.play.pending
        return seat in pending.answered and any(prompt.question.pace == "turn" for prompt in pending.prompts)

    def desk(self, seat: Seat | None) -> Desk[Any]:
        return Desk.of(self.play, seat)

    def is_undone(self, position: int) -> bool:
        return not any(position in stretch for stretch in self._live)

    @cached_property
    def _live(self) -> list[range]:
        return self.table.live(self.position)

    def advanced(self, links: Sequence[Link]) -> "Game":
        """This game after more of its stored events. Raises NeedsThePast if one rewinds to before it."""
        game = self
        for _, game in self.walk(links):  # noqa: B007
            pass
        return game

    def walk(self, links: Sequence[Link]) -> Iterator[tuple[Event, "Game"]]:
        """Each event, and the game after it. The state is changed in place, so it is good only until the next."""
        if not links:
            return
        targets = rewind_targets(links)
        kept, game = {self.position: self}, self.copy()
        for link in links:
            position, head = game.position + 1, chained(game.head, link.salt, link.body)
            if (link.position, link.hash) != (position, head):
                raise DamagedHistory(f"The history of game {game.id} is damaged at position {position}.")
            event = self.format.decode(link.body)
            if isinstance(event, Rewound) and event.to not in kept:
                raise NeedsThePast
            game = game.folded(event, head, kept[event.to].copy() if isinstance(event, Rewound) else game)
            if position in targets:
                kept[position] = game.copy()
            yield event, game

    def copy(self) -> "Game":
        return replace(self, play=replace_state(self.play, working_copy(self.play.state)))

    def folded(self, event: Event, head: str, base: "Game") -> "Game":
        """The next position. `base` is this game or where a rewind goes to, and its state is used up."""
        play = base.play
        if outcome := outcome_of(event):
            for told in outcome.facts:
                play.ruleset.evolve(play.state, told.fact)
            play = Play(play.ruleset, play.setup, play.state, outcome.pending)
        elif isinstance(event, EndedByVote):
            play = ended(play, event.ending)
        return Game(self.format, self.created, play, self.table.after(event, base.table), event.position, head)


class NeedsThePast(Exception):
    """Only a replay from the start can follow these events."""


def ended(play: Play, ending: Ending) -> Play:
    return replace(play, pending=Pending(out=play.pending.out, ending=ending))


class _Glance(msgspec.Struct):
    ruleset: str = ""
    to: int = 0


def rewind_targets(links: Sequence[Link]) -> set[int]:
    """Keeping a copy at just these positions lets a replay take one pass."""
    return {msgspec.json.decode(link.body, type=_Glance).to for link in links if link.type == "rewound"}


def beginning(first: Link) -> Game:
    created = format_of(msgspec.json.decode(first.body, type=_Glance).ruleset).decode(first.body)
    assert isinstance(created, GameCreated)
    return Game.before(created)


def replay(links: Sequence[Link]) -> Game:
    return beginning(links[0]).advanced(links)
