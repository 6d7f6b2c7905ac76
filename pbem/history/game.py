"""Rebuild a game from its history.

Loading applies recorded facts and never runs a rule, so correcting a card
cannot change a turn the players have already read. One stream feeds two folds:
the rules' Play, which a rewind moves, and the Table around it.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any, Literal, TypeAlias

import msgspec

from pbem.engine.desk import Desk
from pbem.engine.parsing.grammar import Grammar
from pbem.engine.pending import Pending, Prompt
from pbem.engine.records import Ending, Seat, working_copy
from pbem.engine.ruleset import Ruleset
from pbem.engine.run import Play, replace_state
from pbem.history.admin_state import AdminState
from pbem.history.chain import GENESIS, DamagedHistory, Link, chained
from pbem.history.events import EndedByVote, Event, GameCreated, Proposer, Rewound, Timing, bots_of, outcome_of
from pbem.history.formats import Format, format_of

Status: TypeAlias = Literal["inviting", "playing", "paused", "finished"]


@dataclass(frozen=True)
class Game:
    """A game at one position. It never changes, so threads may share it."""

    format: Format
    created: GameCreated
    play: Play[Ruleset[Any, Any]]
    admin: AdminState
    position: int
    head: str
    # The bytes of all its events so far, which say better than their number how long they take to load.
    size: int
    # Shared by all its positions, since a grammar is slow to build.
    _grammar: list[Grammar] = field(default_factory=list, compare=False, repr=False)

    @classmethod
    def before(cls, created: GameCreated) -> "Game":
        """The game at position 0, ready for its first event."""
        format = format_of(created.ruleset)
        play = Play(format.ruleset, created.setup, format.ruleset.initial(created.setup), Pending())
        return cls(format, created, play, AdminState(created.game, bots_of(created)), 0, GENESIS, 0)

    def at_start(self) -> "Game":
        return replace(self.before(self.created), _grammar=self._grammar)

    @property
    def id(self) -> str:
        return self.admin.id

    @property
    def names(self) -> tuple[str, ...]:
        return self.created.setup.names

    @property
    def timing(self) -> Timing:
        return self.admin.timing or self.created.timing

    def needs_no_vote(self, proposer: Proposer | None) -> bool:
        """Once the game is over its organiser may read its secrets, so only the players can take it up again."""
        decides = self.created.master == "decides" and not self.admin.ancestors and self.status != "finished"
        return proposer == "operator" or (proposer == "organiser" and decides)

    @property
    def status(self) -> Status:
        if self.play.pending.ending:
            return "finished"
        return "inviting" if not self.position else "paused" if self.admin.paused_until else "playing"

    @property
    def commitment(self) -> str:
        """The hash of the present seed."""
        return self.admin.dice_sources.commitment or self.created.commitment

    @property
    def has_begun(self) -> bool:
        """Whether the rules have set anything up."""
        return self.position > 1

    @property
    def turn(self) -> int:
        rules = self.play.ruleset
        return rules.turn(rules.view(self.play.state, None)) if self.has_begun else 0

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.play.setup.seats if seat not in self.admin.bots]

    @property
    def grammar(self) -> Grammar:
        if not self._grammar:
            self._grammar.append(self.play.ruleset.grammar(self.play.setup))
        return self._grammar[0]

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
        return self.admin.live(self.position)

    def advanced(self, links: Sequence[Link]) -> "Game":
        """This game after more of its stored events. Raises NeedsThePast if one rewinds to before it."""
        game = self
        for _, game in self.walk(links, stops=()):  # noqa: B007
            pass
        return game

    def walk(self, links: Sequence[Link], stops: Container[int] | None = None) -> Iterator[tuple[Event, "Game"]]:
        """Each event and the game after it or, with `stops`, only those positions and the last.

        The state is changed in place, so it is good only until the next.
        """
        if not links:
            return
        targets = rewind_targets(links)
        kept, game = {self.position: self}, self.copy()
        position, head, size, admin, state = game.position, game.head, game.size, game.admin.copy(), game.play.state
        summarise, evolve = self.format.summarise, self.play.ruleset.evolve
        for link, following in zip_longest(links, links[1:]):
            position, head, size = position + 1, chained(head, link.salt, link.body), size + len(link.body)
            if link.position != position or link.hash != head:
                raise DamagedHistory(f"The history of game {admin.id} is damaged at position {position}.")
            is_stop = stops is None or not following or position in stops
            if not is_stop and link.type == following.type == "move_played" and position not in targets:
                admin.take_move(move := summarise(link.body))
                for told in move.outcome.facts:
                    evolve(state, told.fact)
                continue
            # Of the game before it, only the state and the table are up to date, and a move needs no more.
            event = self.created if position == 1 else self.format.decode(link.body)
            game = replace(game, admin=admin, size=size - len(link.body))
            if isinstance(event, Rewound) and event.to not in kept:
                raise NeedsThePast
            game = game.folded(event, link, kept[event.to].copy() if isinstance(event, Rewound) else game)
            admin, state = game.admin.copy(), game.play.state
            if position in targets:
                kept[position] = game.copy()
            if is_stop:
                yield event, game

    def copy(self) -> "Game":
        return replace(self, play=replace_state(self.play, working_copy(self.play.state)))

    def folded(self, event: Event, link: Link, base: "Game") -> "Game":
        """The next position. `base` is this game or where a rewind goes to, and its state is used up."""
        play = base.play
        if outcome := outcome_of(event):
            for told in outcome.facts:
                play.ruleset.evolve(play.state, told.fact)
            play = Play(play.ruleset, play.setup, play.state, outcome.pending)
        elif isinstance(event, EndedByVote):
            play = ended(play, event.ending)
        return self.after(link, play, self.admin.after(event, base.admin))

    def after(self, link: Link, play: Play, admin: AdminState) -> "Game":
        size = self.size + len(link.body)
        return Game(self.format, self.created, play, admin, link.position, link.hash, size, self._grammar)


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
    return Game.before(format_of(msgspec.json.decode(first.body, type=_Glance).ruleset).decode_creation(first.body))


def replay(links: Sequence[Link]) -> Game:
    return beginning(links[0]).advanced(links)
