"""One letter a day with all that asks nothing of its reader: their own games' news, and the games they watch."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC

from pbem.engine.render.report import Example, Paragraph, Section, counted, listed
from pbem.history.game import Game
from pbem.history.reports.seen import Reader
from pbem.mail.letters.composer import Composer
from pbem.mail.letters.pictures import illustrated
from pbem.mail.letters.report_letter import signed_receipt
from pbem.service.core import Service
from pbem.service.people import accounts
from pbem.service.people.tokens import memo_token
from pbem.service.play import reports
from pbem.service.play.messages import heard_by
from pbem.service.transactions.unit_of_work import enrolled, zone_of
from pbem.storage import StorageError
from pbem.storage.rows import Alert, Commit, Notice, SeatRow, Watcher

log = logging.getLogger(__name__)


def write_digests(composer: Composer, notices: Sequence[Notice]) -> bool:
    """Say whether any were due."""
    service = composer.service
    due: defaultdict[str, list[SeatRow | Watcher]] = defaultdict(list)
    for game, seat in dict.fromkeys((notice.game, notice.seat) for notice in notices):
        row = service.store.games.seats(game)[seat]
        due[(row.email or "").lower()].append(row)
    for watcher in service.directory.watchers_due(service.clock()):
        due[watcher.email].append(watcher)
    for email, places in due.items():
        own = {(place.game, place.seat) for place in places if isinstance(place, SeatRow)}
        commit = Commit(notices_done=[notice.id for notice in notices if (notice.game, notice.seat) in own])
        person = enrolled(service, email) if email else None
        parts = [part for place in places if (part := _part(service, commit, place))] if person else []
        if person and person.mail == "on" and parts:
            closing = Paragraph("Nothing here needs an answer. Orders go in reply to a game's own letters.")
            sections = [*(section for part in parts for section in part), Section("", [closing])]
            subject = f"[pbem] Today's news of {counted(len(parts), 'game')}"
            token = memo_token(person, about=places[0].game if len(places) == 1 else "")
            commit.letters = [composer.letter(email, subject, sections, token)]
        else:
            commit.posted = []
        service.store.commit(commit)
    return bool(due)


def _part(service: Service, commit: Commit, place: SeatRow | Watcher) -> list[Section]:
    zone = zone_of(service, place.email) or UTC
    if isinstance(place, Watcher):
        place = replace(place, due=accounts.next_digest(service.now(), zone))
        commit.watchers.append(place)
    try:
        game = service.game(place.game)
        if isinstance(place, Watcher):
            sections = _watched(service, commit, game, place, Reader(zone=zone))
        else:
            sections = _played(service, commit, game, place, Reader(place.seat, zone=zone))
    except StorageError:
        raise
    except Exception as error:
        log.exception("Game %s is left out of a digest.", place.game)
        text = f"Writing its part failed with {type(error).__name__}. The log has more."
        commit.alerts.append(Alert(f"Game {place.game} is left out of a digest", text))
        return []
    if not sections:
        return []
    stated = [Section(s.title, [block for block in s.blocks if not isinstance(block, Example)]) for s in sections]
    title = f"{game.play.ruleset.name} game {game.id}: {listed(game.names)}"
    reader = Reader(None if isinstance(place, Watcher) else place.seat)
    picture = reports.picture(service, game, reader, place.told) if game.position > place.told else None
    return illustrated([Section(title, stated[0].blocks), *stated[1:]], picture)


def _played(service: Service, commit: Commit, game: Game, row: SeatRow, reader: Reader) -> list[Section]:
    messages = heard_by(service, game, row.seat, row.heard, row.told)
    # Looked for after the game was loaded, so that a question is never told of here and nowhere else.
    has_letter_coming = any(notice.kind != "digest" for notice in service.store.notices.of_seat(row.game, row.seat))
    if has_letter_coming or not (messages or game.position > row.told):
        return []
    sections = reports.report(service, game, reader, row.told, messages, with_position=False)
    commit.posted.append(row._replace(told=game.position, heard=max([row.heard, *(m.id for m in messages)])))
    return [*sections, Section("", signed_receipt(service, game))] if game.position else sections


def _watched(service: Service, commit: Commit, game: Game, watcher: Watcher, reader: Reader) -> list[Section]:
    commit.watchers[-1] = replace(watcher, told=game.position)
    if game.status == "finished":
        commit.unwatched.append((watcher.game, watcher.email))
    return reports.report(service, game, reader, watcher.told, []) if game.position > watcher.told else []
