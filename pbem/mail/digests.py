"""One letter a day with all that asks nothing of its reader: their own games' news, and the games they watch."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC

from pbem.campaign import people, reports, talk
from pbem.campaign.campaign import Campaign
from pbem.campaign.tokens import memo_token
from pbem.campaign.visit import enrolled, zone_of
from pbem.engine.report import Example, Paragraph, Section, counted, listed
from pbem.history.game import Game
from pbem.history.seen import Reader
from pbem.mail.pictures import illustrated
from pbem.mail.report_letter import signed_receipt
from pbem.mail.stationery import Stationery
from pbem.storage import StorageError
from pbem.storage.rows import Alert, Commit, Notice, SeatRow, Watcher

log = logging.getLogger(__name__)


def write_digests(stationery: Stationery, notices: Sequence[Notice]) -> bool:
    """Say whether any were due."""
    campaign = stationery.campaign
    due: defaultdict[str, list[SeatRow | Watcher]] = defaultdict(list)
    for game, seat in dict.fromkeys((notice.game, notice.seat) for notice in notices):
        row = campaign.store.seats(game)[seat]
        due[(row.email or "").lower()].append(row)
    for watcher in campaign.directory.watchers_due(campaign.clock()):
        due[watcher.email].append(watcher)
    for email, places in due.items():
        own = {(place.game, place.seat) for place in places if isinstance(place, SeatRow)}
        commit = Commit(notices_done=[notice.id for notice in notices if (notice.game, notice.seat) in own])
        person = enrolled(campaign, email) if email else None
        parts = [part for place in places if (part := _part(campaign, commit, place))] if person else []
        if person and person.mail == "on" and parts:
            closing = Paragraph("Nothing here needs an answer. Orders go in reply to a game's own letters.")
            sections = [*(section for part in parts for section in part), Section("", [closing])]
            subject = f"[pbem] Today's news of {counted(len(parts), 'game')}"
            commit.letters = [stationery.letter(email, subject, sections, memo_token(person))]
        else:
            commit.posted = []
        campaign.store.commit(commit)
    return bool(due)


def _part(campaign: Campaign, commit: Commit, place: SeatRow | Watcher) -> list[Section]:
    zone = zone_of(campaign, place.email) or UTC
    if isinstance(place, Watcher):
        place = replace(place, due=people.next_digest(campaign.now(), zone))
        commit.watchers.append(place)
    try:
        game = campaign.game(place.game)
        if isinstance(place, Watcher):
            sections = _watched(campaign, commit, game, place, Reader(zone=zone))
        else:
            sections = _played(campaign, commit, game, place, Reader(place.seat, zone=zone))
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
    picture = reports.picture(campaign, game, reader, place.told) if game.position > place.told else None
    return illustrated([Section(title, stated[0].blocks), *stated[1:]], picture)


def _played(campaign: Campaign, commit: Commit, game: Game, row: SeatRow, reader: Reader) -> list[Section]:
    messages = talk.heard_by(campaign, game, row.seat, row.heard, row.told)
    # Looked for after the game was loaded, so that a question is never told of here and nowhere else.
    has_letter_coming = any(notice.kind != "digest" for notice in campaign.store.notices_of(row.game, row.seat))
    if has_letter_coming or not (messages or game.position > row.told):
        return []
    sections = reports.report(campaign, game, reader, row.told, messages, with_position=False)
    commit.posted.append(replace(row, told=game.position, heard=max([row.heard, *(m.id for m in messages)])))
    return [*sections, Section("", signed_receipt(campaign, game))] if game.position else sections


def _watched(campaign: Campaign, commit: Commit, game: Game, watcher: Watcher, reader: Reader) -> list[Section]:
    commit.watchers[-1] = replace(watcher, told=game.position)
    if game.status == "finished":
        commit.unwatched.append((watcher.game, watcher.email))
    return reports.report(campaign, game, reader, watcher.told, []) if game.position > watcher.told else []
