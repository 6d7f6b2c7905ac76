"""Run a tournament with nobody tending it. A round's games, its letters and its pairings are one commit."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC
from functools import partial

from pbem.engine.render.report import Example, Link, Paragraph, Section
from pbem.service.club import pairing, scoring, tournament_text
from pbem.service.club.pairing import Pairing
from pbem.service.club.tournament import Tournament, TournamentState
from pbem.service.core import Service
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import MAX_TITLE, NewSeat
from pbem.service.people.tokens import memo_token
from pbem.service.scheduling.due_tasks import DAY, RECHECK
from pbem.service.transactions.actor import SERVICE
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork, zone_of
from pbem.storage import StorageError
from pbem.storage.client_rows import Delivery, Occasion
from pbem.storage.club_rows import Entrant
from pbem.storage.rows import Alert, Commit

log = logging.getLogger(__name__)


def tend_all(service: Service, *, with_expiries: bool = True) -> bool:
    """Say whether any was due. One that fails does not stop the rest.

    Only a running server knows whether answers are still on their way, so only it lets invitations expire.
    """
    progress = False
    for id in service.store.tournaments.due(service.clock()):
        try:
            with service.store.claim(f"tournament {id}") as is_mine:
                progress |= is_mine and transact(service, SERVICE, partial(_tend, id, with_expiries))
        except StorageError:
            raise
        except Exception as error:
            log.exception("Tournament %s cannot go on.", id)
            text = f"It failed with {type(error).__name__}. The log has more. It is tried again each day."
            service.store.tournaments.postpone(id, service.clock() + DAY)
            service.store.commit(Commit(alerts=[Alert(f"Tournament {id} cannot go on", text)]))
    return progress


def _tend(id: str, with_expiries: bool, uow: UnitOfWork) -> bool:
    it, service = Tournament.open(uow, id), uow.service
    schedule, now, emails = it.schedule, service.clock(), [entrant.email or "" for entrant in it.invited]
    if it.row.status != "inviting":
        # Scoring makes it due again.
        if it.row.status != "cancelled" and not service.store.results.is_scoring(id):
            _advance(it)
    elif schedule.due > now or not emails:
        # If the clock was ahead when the invitations went out, they keep their time and no more.
        ahead = max(0, schedule.since - now)
        schedule.since, schedule.expires = schedule.since - ahead, schedule.expires - ahead
        begin_if_answered(it)
    elif not with_expiries or schedule.due >= service.store.inbox.handled_until(service.heard):
        # Mail that arrived in time is handled first.
        return False
    elif (lost := service.store.heartbeat.time_lost(schedule.since, now, *emails)) > 1:
        schedule.since, schedule.expires = now, schedule.expires + lost
    elif schedule.expires > now:
        schedule.reminded = True
        for entrant in it.invited:
            write_invitation(it, entrant)
    elif any(map(service.store.outbox.is_waiting_to_send, emails)):
        # No time runs out on someone whose letters have not left.
        it.save(not_before=now + RECHECK)
        return True
    else:
        begin(it)
    it.save()
    return True


def write_invitation(it: Tournament, entrant: Entrant, host: str = "") -> None:
    """With no `host` it is the reminder. Their webhooks are called too, even if their mail is off."""
    uow, state, email = it.uow, it.state(), entrant.email or ""
    opening = f"{host} invites you" if host else "You have not answered your invitation"
    opening += f' to play as {entrant.name} in the tournament "{state.name}".'
    begins = tournament_text.headline(state, zone_of(uow.service, email) or UTC)
    renaming = Example("accept as NAME", f"to play under another name than {entrant.name}")
    answers = Example("accept"), Example("decline"), renaming
    sections = [
        Section("", [Paragraph(f"{opening} {begins} Reply with one word:"), *answers]),
        Section("The tournament", tournament_text.terms(state)),
        Section("The players", tournament_text.players(state)),
    ]
    write_to(it, email, "an invitation" if host else "a reminder of your invitation", sections)
    occasion: Occasion = "tournament.invitation" if host else "tournament.reminder"
    uow.changes.deliveries.append((email, Delivery("", occasion, it.row.id, state.ruleset, 0, uow.now.timestamp())))


def begin_if_answered(it: Tournament) -> None:
    if not it.invited:
        begin(it)


def begin(it: Tournament) -> None:
    """With those who have accepted."""
    schedule, service = it.schedule, it.uow.service
    if len(players := [entrant for entrant in it.entrants if entrant.state == "playing"]) < 2:
        call_off(it, "Fewer than two players accepted.")
        return
    scoring.freshen(service)

    def rating(entrant: Entrant) -> int:
        rows = service.store.results.ratings_of(entrant.email or "")
        return next((row.rating for row in rows if row.ruleset == schedule.ruleset), scoring.FIRST_RATING)

    schedule.seeded = [entrant.number for entrant in sorted(players, key=rating, reverse=True)]
    most = rounds_for_all_to_meet(len(players))
    usual = (len(players) - 1).bit_length() if schedule.format == "swiss" else most
    schedule.rounds, it.row = min(schedule.rounds or usual, most), replace(it.row, status="playing")
    _advance(it)


def rounds_for_all_to_meet(players: int) -> int:
    return players - 1 + players % 2


def call_off(it: Tournament, why: str) -> None:
    told = [entrant.email for entrant in it.entrants if entrant.state in ("invited", "playing")]
    it.row = replace(it.row, status="cancelled")
    going_on = " Games that have begun go on, and no more will." * bool(it.schedule.pairings)
    _write_to_all(
        it, told, "called off", lambda email: [Section("", [Paragraph(f"It is called off. {why}{going_on}")])]
    )


def _advance(it: Tournament) -> None:
    """A rewind may reopen any round's game. Pairings that were made stay, and no more are made until it is over."""
    schedule, outcomes = it.schedule, it.outcomes
    if any(each.game and each.game not in outcomes for each in it.pairings):
        it.row = replace(it.row, status="playing")
        return
    while len(schedule.pairings) < (schedule.rounds or 0) and not schedule.announced:
        # The last player of a round robin is still owed the unplayed wins.
        if schedule.format == "swiss" and len(it.remaining) < 2:
            break
        schedule.pairings.append([_started(it, each) for each in _next_round(it)])
        if any(each.game for each in schedule.pairings[-1]):
            emails = [it.entrants[number].email for number in it.remaining]
            _write_to_all(it, emails, f"round {len(schedule.pairings)}", partial(_round_letter, it, it.state()))
            return
    it.row, final = replace(it.row, status="finished"), [(s.player, s.rank, float(s.points)) for s in it.scores]
    if final != schedule.announced:
        subject = "corrected standings" if schedule.announced else "final standings"
        emails = [it.entrants[number].email for number in schedule.seeded]
        _write_to_all(it, emails, subject, partial(_last_letter, it.state()))
        schedule.announced = final


def _next_round(it: Tournament) -> list[Pairing]:
    schedule, remaining = it.schedule, it.remaining
    if schedule.format == "swiss":
        return pairing.swiss(remaining, {score.player: score.points for score in it.scores}, schedule.pairings)
    pairings = pairing.round_robin(schedule.seeded, len(schedule.pairings))
    turned = (p if p.first in remaining or p.second is None else Pairing(p.second, p.first) for p in pairings)
    return [each for each in turned if each.first in remaining]


def _started(it: Tournament, pair: Pairing) -> Pairing:
    if pair.second is None or pair.second not in it.remaining:
        return pair
    uow, schedule, actor = it.uow, it.schedule, it.uow.actor
    seats = [NewSeat(it.entrants[number].name, it.entrants[number].email) for number in (pair.first, pair.second)]
    title = f", round {len(schedule.pairings) + 1}"
    title = schedule.name[: MAX_TITLE - len(title)] + title
    spec = creating.GameSpec(
        schedule.ruleset, seats, schedule.options, schedule.timing, title=title, tournament=it.row.id
    )
    # They are the operator's games, since a tournament's organiser may be a rival.
    uow.actor = SERVICE._replace(operator=True)
    try:
        return Pairing(pair.first, pair.second, creating.new_game(uow, spec).row.id)
    finally:
        uow.actor = actor


def _round_letter(it: Tournament, state: TournamentState, email: str) -> list[Section]:
    own = next((entrant.number for entrant in it.entrants if entrant.email == email), None)
    words = f"Round {state.round} of {state.rounds} has begun."
    for each in (each for each in it.schedule.pairings[-1] if own is not None and own in (each.first, each.second)):
        other = each.second if own == each.first else each.first
        if other is None:
            words += f" You have a bye{', which is worth a point' * (state.format == 'swiss')}."
        elif each.game:
            words += f" You play {it.name_of(other)} in game {each.game}, which sends a letter of its own."
        else:
            words += f" You win it unplayed, since {it.name_of(other)} has left."
    leaving = [Example(f"withdraw from tournament {state.id}", "to play no further round")] * (own in it.remaining)
    so_far = Section("The standings", tournament_text.standings(state))
    return [
        Section("", [Paragraph(words)]),
        so_far if state.round > 1 else Section("The tournament", tournament_text.terms(state)),
        tournament_text.round_of(state, state.round),
        Section("", leaving),
    ]


def _last_letter(state: TournamentState, email: str) -> list[Section]:
    opening = Paragraph(f"The tournament is over. {tournament_text.headline(state, UTC)}")
    return [Section("", [opening]), Section("The standings", tournament_text.standings(state))]


def _write_to_all(
    it: Tournament, emails: Sequence[str | None], subject: str, letter: Callable[[str], list[Section]]
) -> None:
    """The organiser too."""
    for email in dict.fromkeys(filter(None, [*emails, it.row.organiser])):
        write_to(it, email, subject, letter(email))


def write_to(it: Tournament, email: str, subject: str, sections: Sequence[Section]) -> None:
    uow = it.uow
    url = uow.service.config.url(f"/tournaments/{it.row.id}")
    foot = Section("", [Link("The tournament's page", url)] if url else [])
    if (person := uow.person(email)).mail == "on":
        uow.memo(email, f"{it.schedule.name}: {subject}", [*sections, foot], memo_token(person, about=it.row.id))
