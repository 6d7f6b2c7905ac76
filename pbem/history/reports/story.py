"""The history as a story, one entry an event."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from textwrap import shorten

import msgspec
from msgspec import field

from pbem.engine.records import Count, Fact, Seat, Shape
from pbem.engine.render.report import Attachment, Block, Items, Paragraph, Section, lines_of
from pbem.history.chain import Link
from pbem.history.events import Channel, Event, Moment, outcome_of
from pbem.history.game import Game, beginning, replay
from pbem.history.reports.announcements import when
from pbem.history.reports.rolls import RollLine, roll_lines
from pbem.history.reports.seen import Reader, seen_by

_SENDERS = {
    "mail": "Sent by {}, by mail",
    "http": "Sent by {}, over HTTP",
    "cli": "Sent for {} from the command line",
    "bot": "Played for {} by the bot",
    "deadline": "Played for {} after the deadline",
}
_PLAIN = {
    "game_created": "The game was created.",
    "game_started": "The game began.",
    "dice_retired": "Some dice were put aside unused, after a fault in the referee.",
    "vote_closed": "That needed no vote.",
    "seed_revealed": "The seed of the dice was revealed.",
}
UNSEEN = "Something happened that is kept secret from this view."
# Where a story keeps its arithmetic.
_DICE_FILE = "dice.txt"
# Facts that only the referee knew have no narration, and may be a whole deck.
_LONGEST_RECORD = 400
_LONGEST_SUMMARY = 130


class Entry(Shape, frozen=True):
    """One event. `turn` is the one it was made in, and `seat` and `door` are null while they are a secret.

    `dice` explains its rolls, when dice are asked for or the game is over. `records` are the facts that no player saw.
    """

    position: Count
    type: str
    at: Moment
    turn: Count
    undone: bool
    seat: str | None
    channel: Channel | None = field(name="door")
    orders: tuple[str, ...]
    lines: tuple[str, ...]
    rolls: str
    dice: tuple[RollLine, ...] = ()
    records: tuple[str, ...] = ()


@dataclass(frozen=True)
class Filter:
    """With `dice`, only the rolls, and `seat` is then who rolled."""

    seat: Seat | None = None
    turn: int | None = None
    piece: str = ""
    dice: bool = False
    after: int = 0


@dataclass(frozen=True)
class Happening:
    """An event, and the game as it was `before`. In a walk, that is good only until the next."""

    before: Game
    link: Link
    game_at: Callable[[int], Game]

    @cached_property
    def event(self) -> Event:
        return self.before.format.decode(self.link.body)

    @cached_property
    def _rolls(self) -> list[RollLine]:
        return roll_lines(self.before, self.event, self.game_at)

    def rolls(self, reader: Reader) -> list[RollLine]:
        if reader.whole:
            return self._rolls
        if self.before.play.ruleset.open_dice:
            return [line for line in self._rolls if not line.is_shuffle]
        outcome, rules = outcome_of(self.event), self.before.play.ruleset
        facts = (
            [t.fact for t in outcome.facts if t.reaches(reader.seat) and rules.shows_dice(t.fact)] if outcome else []
        )
        return [RollLine(None, (), False, line) for line in told_to(self.before, reader.seat, facts, dice=True)]


def happenings(links: Sequence[Link], game_at: Callable[[int], Game] | None = None) -> Iterator[Happening]:
    """`links` follow one another. Without `game_at`, they begin with the game's first."""
    if not links:
        return
    at = game_at or (lambda position: replay(links[:position]))
    before = at(links[0].position - 1) if links[0].position > 1 else beginning(links[0])
    # A rewind may go to before the first of these, so it is loaded and not walked over.
    for is_rewind, run in groupby(links, lambda link: link.type == "rewound"):
        walk = before.walk(stretch := list(run))
        for link in stretch:
            yield Happening(before, link, at)
            before = at(link.position) if is_rewind else next(walk)[1]


def story(
    game: Game, links: Sequence[Link], reader: Reader, only: Filter, game_at: Callable[[int], Game] | None = None
) -> Iterator[Entry]:
    for happening in happenings(links, game_at):
        if happening.link.position > only.after and (only.turn is None or only.turn == happening.before.turn):
            entry = told_of(game, happening, reader, with_dice=only.dice or reader.whole)
            yield from filtered(game, entry, only)


def told_of(game: Game, happening: Happening, reader: Reader, *, with_dice: bool) -> Entry:
    """`game` is the latest position, which knows what has been undone."""
    seen, outcome = seen_by(reader, game, happening.link, happening.event), outcome_of(happening.event)
    facts = outcome.facts if outcome else ()
    lines = [line] if (line := seen.text or _PLAIN.get(seen.type)) else []
    lines += told_to(game, reader.seat, [told.fact for told in facts if told.reaches(reader.seat)])
    unseen = [told for told in facts if reader.whole and not told.reaches(reader.seat)]
    for seat, name in enumerate(game.names):
        secrets = told_to(game, seat, [told.fact for told in unseen if told.reaches(seat)])
        lines += [f'{name} was told: "{line}"' for line in secrets]
    return Entry(
        seen.position,
        seen.type,
        seen.at,
        happening.before.turn,
        seen.undone,
        None if seen.seat is None else game.names[seen.seat],
        seen.channel,
        seen.orders,
        tuple(lines),
        seen.rolls,
        tuple(happening.rolls(reader)) if with_dice else (),
        tuple(_record(told.fact) for told in unseen if told.to == ()),
    )


def filtered(game: Game, entry: Entry, only: Filter) -> Iterator[Entry]:
    name, replace = None if only.seat is None else game.names[only.seat], msgspec.structs.replace
    by_roller = only.dice and any(line.seat for line in entry.dice)
    if name and by_roller:
        entry = replace(entry, dice=tuple(_rolled_by(name, entry.dice)))
    elif name and entry.seat != name:
        return
    if only.piece:
        names = re.compile(rf"(?<!\w){re.escape(only.piece)}s?(?!\w)", re.I).search
        dice = tuple(line for line in entry.dice if names(line.text))
        lines, orders = (*filter(names, entry.lines),), (*filter(names, entry.orders),)
        entry = replace(entry, lines=lines, orders=orders, rolls="", dice=dice, records=())
    if only.dice:
        entry = replace(entry, lines=tuple(line.text for line in entry.dice), orders=(), records=())
    if entry.lines or entry.orders or not (only.piece or only.dice):
        yield entry


def _rolled_by(name: str, lines: Iterable[RollLine]) -> Iterator[RollLine]:
    """A line on a modifier goes with the roll above it."""
    is_theirs = False
    for line in lines:
        if is_theirs := line.seat == name if line.faces or line.is_shuffle else is_theirs:
            yield line


def told_to(game: Game, seat: Seat | None, facts: Sequence[Fact], *, dice: bool = False) -> list[str]:
    """With what a letter would attach, though with its arithmetic only for `dice`."""
    lines: list[str] = []
    for block in game.play.ruleset.narrate(game.play.setup, seat, facts) if facts else ():
        if not isinstance(block, Attachment):
            lines += lines_of([block])
        elif dice or block.name != _DICE_FILE:
            lines += filter(None, (line.lstrip("# ") for line in block.text.splitlines()))
    return lines


def _record(fact: Fact) -> str:
    text = msgspec.json.encode(fact).decode()
    return text if len(text) <= _LONGEST_RECORD else text[:_LONGEST_RECORD] + "..."


def sender(entry: Entry) -> str:
    return _SENDERS[entry.channel].format(entry.seat) if entry.channel else ""


def summary(game: Game, entry: Entry, reader: Reader) -> str:
    """A few whole sentences, for a row in a list of moves. They name whoever moved, once."""
    told = " ".join(line for line in entry.lines[:9] if not line.endswith(":"))
    if entry.seat:
        who = "You" if reader.seat is not None and game.names[reader.seat] == entry.seat else entry.seat
        if entry.channel == "deadline":
            told = f"{who} missed the deadline. {told}"
        elif entry.orders:
            told = f"{who} ordered: {'; '.join(entry.orders)}"
        elif not told.startswith((f"{who} ", f"{who}'s ")):
            told = f"{who} sent orders. {told}"
    return shorten(told[: 2 * _LONGEST_SUMMARY], _LONGEST_SUMMARY, placeholder=" ...") or UNSEEN


def sections(
    entries: Iterable[Entry], reader: Reader, most_lines: int | None = None, *, with_records: bool = True
) -> Iterator[Section]:
    def items(lines: Sequence[str]) -> Items:
        left_out = len(lines) - (most_lines or len(lines))
        more = [f'{left_out} more lines are left out; "piece" and a name picks some.'] * (left_out > 0)
        return Items([*lines[:most_lines], *more])

    for entry in entries:
        blocks: list[Block] = [Paragraph(", ".join(filter(None, (sender(entry), when(entry.at, reader.zone)))))]
        orders, dice = "; ".join(entry.orders), tuple(line.text for line in entry.dice)
        blocks.append(items([*([f'Orders: "{orders}"'] if orders else []), *entry.lines] or [UNSEEN]))
        if dice and dice != entry.lines:
            blocks += [Paragraph("The dice:"), items(dice)]
        if entry.records and with_records:
            blocks += [Paragraph("Known to the referee alone:"), items(entry.records)]
        turn = f", turn {entry.turn}" if entry.turn else ""
        yield Section(f"Position {entry.position}{turn}{' (undone)' if entry.undone else ''}", blocks)
