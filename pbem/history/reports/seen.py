"""An event as a reader may see it: that it happened, and the facts that reached them."""

from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Generic

from msgspec import field

from pbem.engine.pending import Result
from pbem.engine.records import Count, FactT, Seat, Shape
from pbem.history import events
from pbem.history.chain import Link
from pbem.history.events import Channel, Event, Hex256, Moment, outcome_of
from pbem.history.game import Game
from pbem.history.reports.announcements import announcement


@dataclass(frozen=True)
class Reader:
    """A seat, or with none the public. With `whole`, nothing is a secret from them any more."""

    seat: Seat | None = None
    whole: bool = False
    zone: tzinfo = UTC


class SeenEvent(Shape, Generic[FactT], frozen=True, omit_defaults=True):
    """`seat` and `door` are given for one's own moves and public ones, `orders` and `results` for one's own.

    Once the game is over its players get those for every move, all the facts, and the `rolls`.
    `text` announces whatever is not a move. A rewind has taken back what is `undone`.
    """

    position: Count
    type: str
    at: Moment
    hash: Hex256
    facts: tuple[FactT, ...]
    results: tuple[Result, ...]
    undone: bool
    text: str = ""
    seat: Seat | None = None
    channel: Channel | None = field(default=None, name="door")
    orders: tuple[str, ...] = ()
    rolls: str = ""
    to: Count | None = None
    commitment: Hex256 | None = None
    seed: Hex256 | None = None


def changes_play(event: Event) -> bool:
    return bool(outcome_of(event)) or isinstance(event, events.EndedByVote)


def seen_by(reader: Reader, game: Game, link: Link, event: Event | None = None) -> SeenEvent:
    """One event, looked back on from `game`."""
    event = event or game.format.decode(link.body)
    seat, whole, outcome = reader.seat, reader.whole, outcome_of(event)
    move = event if isinstance(event, events.MovePlayed) else None
    own = move if move and (whole or move.seat == seat) else None
    known = move if move and (own or move.public) else None
    return SeenEvent(
        position=event.position,
        type=link.type,
        at=event.at,
        hash=link.hash,
        facts=tuple(told.fact for told in outcome.facts if whole or told.reaches(seat)) if outcome else (),
        results=tuple(result for result in outcome.results if whole or result.seat == seat) if outcome else (),
        undone=changes_play(event) and game.is_undone(event.position),
        text=announcement(game.names, event, reader.zone),
        seat=known.seat if known else None,
        channel=known.channel if known else None,
        orders=tuple(line.text for line in own.lines) if own else (),
        rolls=outcome.rolls if outcome and whole else "",
        to=event.to if isinstance(event, events.Rewound) else None,
        commitment=getattr(event, "commitment", None),
        seed=event.seed if isinstance(event, events.SeedRevealed) else None,
    )
