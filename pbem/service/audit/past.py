"""Read a game's positions and its log, whoever asks."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pbem.engine.records import Seat
from pbem.engine.render.report import Attachment, Example, Paragraph, Section
from pbem.history.chain import Link
from pbem.history.game import Game, replay
from pbem.history.reports import briefing, story
from pbem.history.reports.seen import Reader
from pbem.service.audit.told_entries import Telling, ToldEntries
from pbem.service.errors import Missing
from pbem.service.lobby.seat_specs import seat_named

_READ_AHEAD = 50


@dataclass(frozen=True)
class History:
    """A game's past, from the database or from an export. `game` is its latest position."""

    game: Game
    # Those after one position, up to another.
    links: Callable[[int, int], Sequence[Link]]
    game_at: Callable[[int], Game]

    @classmethod
    def of(cls, game: Game, links: Sequence[Link]) -> "History":
        return cls(game, lambda after, until: links[after:until], lambda at: replay(links[:at]))

    def seat_named(self, typed: str) -> Seat:
        return seat_named(self.game.names, typed)

    def position(self, at: int | None) -> Game:
        check_position(self.game, at)
        return self.game if at is None else self.game_at(at)

    def shown(self, at: int | None, reader: Reader) -> list[Section]:
        """A position to look at, with nothing that invites orders."""
        game = self.position(at)
        whose = "the public" if reader.seat is None else game.names[reader.seat]
        undone = " A rewind has undone it." if self.game.is_undone(game.position) else ""
        opening = f"This is position {game.position} as {whose} saw it. {briefing.headline(game, None)}{undone}"
        return [Section(f"Position {game.position}", [Paragraph(opening)]), *described(game, reader)]

    def log(self, reader: Reader, only: story.Filter, until: int | None = None) -> Iterator[story.Entry]:
        last = min(until or self.game.position, self.game.position)
        links = self.links(only.after, last) if only.after < last else ()
        return story.story(self.game, links, reader, only, self.game_at)


@dataclass(frozen=True)
class StoredHistory(History):
    """Its snapshots make any position cheap to load, so it searches by halves and never walks from the start."""

    told: ToldEntries

    def log(self, reader: Reader, only: story.Filter, until: int | None = None) -> Iterator[story.Entry]:
        last = min(until or self.game.position, self.game.position)
        # Turns rise from one rewind to the next, and an event belongs to the turn before it.
        ends = [rewind for rewind, _ in self.game.admin.rewinds if only.after < rewind < last]
        for after, end in pairwise([only.after, *ends, last]):
            if only.turn is not None:
                after += bisect_left(range(after, end), only.turn, key=self._turn_at)
            for entry in self._entries(reader, only.dice or reader.whole, after, end):
                if only.turn not in (None, entry.turn):
                    break
                yield from story.filtered(self.game, entry, only)

    def start_of_turn(self, turn: int) -> int | None:
        for stretch in reversed(self.game.admin.live(self.game.position)):
            begun = range(max(stretch.start, 2), stretch.stop)
            if (found := bisect_left(begun, turn, key=self._turn_at)) < len(begun):
                return begun[found]
        return None

    def _turn_at(self, position: int) -> int:
        return self.game_at(position).turn if position > 1 else 0

    def _entries(self, reader: Reader, with_dice: bool, after: int, last: int) -> Iterator[story.Entry]:
        game = self.game
        walk: Iterator[story.Happening] = iter(())
        for position in range(after + 1, last + 1):
            telling = Telling(game.id, position, game.is_undone(position), reader, with_dice)
            if entry := self.told.get(telling):
                walk = iter(())
            else:
                if not (happening := next(walk, None)):
                    walk = story.happenings(self.links(position - 1, min(position + _READ_AHEAD, last)), self.game_at)
                    happening = next(walk)
                entry = self.told.keep(telling, story.told_of(game, happening, reader, with_dice=with_dice))
            yield entry


def check_position(game: Game, at: int | None) -> None:
    if at is not None and not 1 <= at <= game.position:
        raise Missing("no_such_position", f"The game has only reached position {game.position}.")


def described(game: Game, reader: Reader) -> list[Section]:
    return [
        Section(s.title, [block for block in s.blocks if not isinstance(block, Example | Attachment)])
        for s in briefing.position(game, reader.seat)
    ]
