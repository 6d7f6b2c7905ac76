"""The whole report of a game for one reader: the briefing, with the vote, the announcements and the messages."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.records import Seat
from pbem.engine.render.picture import Picture
from pbem.engine.render.report import Items, Section
from pbem.history.game import Game
from pbem.history.reports import briefing
from pbem.history.reports.seen import Reader
from pbem.service.core import Service
from pbem.service.lobby import invitation_text
from pbem.service.lobby.plans import Plan
from pbem.service.play.messages import heard_by, spoken
from pbem.service.play.voting import vote_text
from pbem.service.scheduling.due_tasks import with_vote_dated
from pbem.storage.rows import Message

log = logging.getLogger(__name__)
# A seat that has long been silent, or is out, gets arrows for no more events than this.
_MOST_DRAWN = 40


def _plan(service: Service, game: Game) -> Plan | None:
    row = None if game.position else service.row(game.id)
    return Plan.of(row) if row and row.plan else None


def headline(service: Service, game: Game, seat: Seat | None) -> str:
    return (
        invitation_text.headline(game, plan, seat) if (plan := _plan(service, game)) else briefing.headline(game, seat)
    )


def report(
    service: Service,
    game: Game,
    reader: Reader,
    after: int | None = None,
    messages: Sequence[Message] | None = None,
    *,
    with_position: bool = True,
) -> list[Section]:
    """With the story after a position: by default since the seat last answered, or for the public of two moves."""
    game = with_vote_dated(service, game)
    if plan := _plan(service, game):
        said = spoken(game, reader, heard_by(service, game, reader.seat) if messages is None else messages)
        addresses, title = _known_addresses(service, game, reader.seat), service.row(game.id).title
        first, *rest = invitation_text.report(game, plan, reader, addresses, title)
        return [first, Section("At the table", [Items(said)] if said else []), *rest]
    seat, reader = reader.seat, replace(reader, whole=False)
    usual = _lately(game, seat)
    after = usual if after is None else after
    # After a rewind, the story that leads to the position is told again.
    rewound = any(position > after for position, _ in game.admin.rewinds[-1:])
    seen = service.seen(game, reader, min(after, usual) if rewound else after)
    if messages is None:
        messages = heard_by(service, game, seat, position=after)
    lines = briefing.announcements(game, [event for event in seen if event.position > after])
    lines += spoken(game, reader, messages)
    table = [*vote_text.sections(service, game, reader), Section("At the table", [Items(lines)] if lines else [])]
    position = briefing.position(game, seat) if with_position else []
    return [briefing.standing(game, reader), *table, *briefing.news(game, seat, seen, retold=rewound), *position]


def _known_addresses(service: Service, game: Game, seat: Seat | None) -> list[str | None]:
    """None but for the organiser."""
    addresses = [row.email for row in service.store.games.seats(game.id)]
    is_organiser = seat is not None and (addresses[seat] or "").lower() == service.row(game.id).organiser
    return addresses if is_organiser else []


def _lately(game: Game, seat: Seat | None) -> int:
    return max(0, game.position - 2) if seat is None else game.admin.last_answers.get(seat, 1) - 1


def picture(service: Service, game: Game, reader: Reader, after: int | None = None) -> Picture | None:
    """The position, with arrows for what followed `after`, as in a report. None if there is none, or it fails."""
    try:
        if not game.has_begun:
            return None
        after = max(_lately(game, reader.seat) if after is None else after, game.position - _MOST_DRAWN)
        seen = service.seen(game, replace(reader, whole=False), after)
        facts = [fact for event in seen if not event.undone for fact in event.facts]
        return game.play.ruleset.picture(game.desk(reader.seat), facts)
    except Exception:
        log.exception("The picture of game %s could not be drawn.", game.id)
        return None
