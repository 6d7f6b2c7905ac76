"""An event as one seat, or the public, may see it: that it happened, and the facts that reached them."""

from typing import Generic

from pbem.engine.pending import Result
from pbem.engine.records import Count, FactT, Seat, Shape
from pbem.history import events
from pbem.history.events import Door, Event, Hex256, Moment, outcome_of


class SeenEvent(Shape, Generic[FactT], frozen=True, omit_defaults=True):
    """`seat` and `door` are given for one's own moves and public ones; `results` are one's own."""

    position: Count
    type: str
    at: Moment
    hash: Hex256
    facts: tuple[FactT, ...]
    results: tuple[Result, ...]
    seat: Seat | None = None
    door: Door | None = None
    commitment: Hex256 | None = None
    seed: Hex256 | None = None


def seen_by(seat: Seat | None, event: Event, hash: str) -> SeenEvent:
    outcome = outcome_of(event)
    known = event if isinstance(event, events.MovePlayed) and (event.public or event.seat == seat) else None
    return SeenEvent(
        position=event.position,
        type=str(event.__struct_config__.tag),
        at=event.at,
        hash=hash,
        facts=tuple(told.fact for told in outcome.facts if told.reaches(seat)) if outcome else (),
        results=tuple(result for result in outcome.results if result.seat == seat) if outcome else (),
        seat=known.seat if known else None,
        door=known.door if known else None,
        commitment=event.commitment if isinstance(event, events.GameCreated) else None,
        seed=event.seed if isinstance(event, events.SeedRevealed) else None,
    )
