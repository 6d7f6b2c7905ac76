"""The history as a story, one entry an event."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import msgspec
from msgspec import field

from pbem.engine.records import Count, Fact, Seat, Shape
from pbem.engine.render.report import Block, Items, Paragraph, Section, lines_of
from pbem.history.chain import Link
from pbem.history.events import Channel, Event, Moment, outcome_of
from pbem.history.game import Game, beginning
from pbem.history.reports.announcements import when
from pbem.history.reports.seen import Reader, seen_by

_CHANNELS = {
    "mail": "by mail",
    "http": "over HTTP",
    "cli": "by command line",
    "bot": "as a bot",
    "deadline": "by silence",
}
_PLAIN = {
    "game_created": "The game was created.",
    "game_started": "The game began.",
    "dice_retired": "Some dice were put aside unused, after a fault in the referee.",
    "seed_revealed": "The seed of the dice was revealed.",
}
# Facts that only the referee knew have no narration, and may be a whole deck.
_LONGEST_RAW = 400


class Entry(Shape, frozen=True):
    """One event. `turn` is the one it was made in, and `seat` and `door` are null while they are a secret."""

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


@dataclass(frozen=True)
class Filter:
    seat: Seat | None = None
    turn: int | None = None
    piece: str = ""
    # Only what shows how dice fell.
    dice: bool = False
    after: int = 0


def story(game: Game, links: Sequence[Link], reader: Reader, only: Filter) -> Iterator[Entry]:
    """`links` are all of the game's."""
    rules, turn = game.play.ruleset, 0
    for link, (event, then) in zip(links, beginning(links[0]).walk(links), strict=True):
        if link.position > only.after and only.turn in (None, turn):
            yield from told_of(game, link, reader, turn, only, event)
        if then.has_begun and (link.position == only.after or (link.position > only.after and outcome_of(event))):
            turn = rules.turn(rules.view(then.play.state, None))


def told_of(
    game: Game, link: Link, reader: Reader, turn: int, only: Filter = Filter(), event: Event | None = None
) -> Iterator[Entry]:
    """One event's entry, unless the filter leaves nothing of it."""
    event = event or game.format.decode(link.body)
    seen = seen_by(reader, game, link, event)
    lines = [] if only.dice else [line for line in (seen.text, _PLAIN.get(seen.type)) if line]
    lines += _narrated(game, event, reader, only.dice)
    orders, rolls = ((), seen.rolls) if only.dice else (seen.orders, seen.rolls)
    if only.piece:
        piece = re.compile(rf"(?<!\w){re.escape(only.piece)}s?(?!\w)", re.I)
        lines, orders, rolls = [*filter(piece.search, lines)], (*filter(piece.search, orders),), ""
    if only.seat in (None, seen.seat) and (lines or orders or rolls or not (only.piece or only.dice)):
        name = None if seen.seat is None else game.names[seen.seat]
        yield Entry(seen.position, seen.type, seen.at, turn, seen.undone, name, seen.channel, orders, (*lines,), rolls)


def _narrated(game: Game, event: Event, reader: Reader, dice: bool) -> list[str]:
    rules, outcome = game.play.ruleset, outcome_of(event)
    facts = [told for told in outcome.facts if not dice or rules.shows_dice(told.fact)] if outcome else []
    lines = told_to(game, reader.seat, [told.fact for told in facts if told.reaches(reader.seat)])
    if not reader.whole:
        return lines
    unseen = [told for told in facts if not told.reaches(reader.seat)]
    for seat, name in enumerate(game.names):
        lines += [
            f"Told to {name}: {line}" for line in told_to(game, seat, [t.fact for t in unseen if t.reaches(seat)])
        ]
    return lines + [f"Known to the referee: {_raw(told.fact)}" for told in unseen if told.to == ()]


def told_to(game: Game, seat: Seat | None, facts: Sequence[Fact]) -> list[str]:
    return lines_of(game.play.ruleset.narrate(game.play.setup, seat, facts)) if facts else []


def _raw(fact: Fact) -> str:
    text = msgspec.json.encode(fact).decode()
    return text if len(text) <= _LONGEST_RAW else text[:_LONGEST_RAW] + "..."


def sections(entries: Iterable[Entry], reader: Reader, most_lines: int | None = None) -> Iterator[Section]:
    for entry in entries:
        sender = f"{entry.seat}, {_CHANNELS[entry.channel]}, " if entry.channel else ""
        blocks: list[Block] = [Paragraph(sender + when(entry.at, reader.zone))]
        orders = "; ".join(entry.orders)
        lines = [*([f'Orders: "{orders}"'] if orders else []), *entry.lines[:most_lines]]
        if most_lines and len(entry.lines) > most_lines:
            lines.append(f'{len(entry.lines) - most_lines} more lines are left out; "piece" and a name picks some.')
        lines += (
            [f"Rolls: {entry.rolls[:_LONGEST_RAW]}{'...' * (len(entry.rolls) > _LONGEST_RAW)}"] if entry.rolls else []
        )
        blocks.append(Items(lines or ["Nothing of it is shown to you."]))
        turn = f", turn {entry.turn}" if entry.turn else ""
        yield Section(f"Position {entry.position}{turn}{' (undone)' if entry.undone else ''}", blocks)
