"""Create a tournament, answer its invitation, leave it, and look it up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import structs

from pbem.engine.render.report import counted
from pbem.history.events import Timing
from pbem.history.formats import plain
from pbem.service import paging
from pbem.service.club import list_text, rounds, scoring, tournament_text
from pbem.service.club.tournament import Format, Schedule, Tournament, TournamentSummary, missing, summary
from pbem.service.core import Service
from pbem.service.errors import Denied, Forbidden, Untimely
from pbem.service.lobby import creating, invitations
from pbem.service.lobby.seat_specs import BadGame, NewSeat, address_of, checked_names, checked_title, name_from
from pbem.service.people.tokens import new_id
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.permissions import require_member
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage.club_rows import Entrant, TournamentRow

MOST_PLAYERS = {"round_robin": 32, "swiss": 128}


@dataclass
class TournamentSpec:
    name: str
    ruleset: str
    format: Format
    players: Sequence[NewSeat]
    options: Mapping[str, Any] = field(default_factory=dict)
    timing: Timing = field(default_factory=Timing)
    rounds: int | None = None
    # Only the operator can do without.
    invite: bool = False
    # What the invitations call an organiser who does not play.
    host: str = ""


def create(uow: UnitOfWork, spec: TournamentSpec) -> Tournament:
    actor, now, id = uow.actor, uow.now.timestamp(), new_id()
    organiser = actor.email if actor.operator else uow.email
    creating.require_creator(uow)
    entrants, schedule = _entrants(uow, id, spec), _schedule(uow, spec)
    it = Tournament(uow, TournamentRow(id, "inviting", organiser, now, None, b""), schedule, entrants, [])
    for entrant in entrants:
        is_asked = entrant.email != organiser and (spec.invite or not actor.operator)
        it.change(entrant if is_asked else replace(entrant, state="playing"))
    host = "The operator" if actor.operator else it.own.name if it.own else _name_of_host(uow, spec)
    for entrant in it.invited:
        invitations.ration(uow, entrant.email or "")
        rounds.write_invitation(it, entrant, host)
    rounds.begin_if_answered(it)
    it.save()
    return it


def _name_of_host(uow: UnitOfWork, spec: TournamentSpec) -> str:
    return checked_names([spec.host or uow.actor.name or name_from(uow.email)])[0]


def _entrants(uow: UnitOfWork, id: str, spec: TournamentSpec) -> list[Entrant]:
    most = MOST_PLAYERS[spec.format]
    if not 2 <= len(spec.players) <= most:
        kind = tournament_text.FORMATS[spec.format]
        raise BadGame(f"A {kind} takes 2 to {most} players, not {len(spec.players)}.")
    if any(player.bot or player.open for player in spec.players):
        raise BadGame("A tournament has no bots and no open seats. Give each player's mail address.")
    emails = [(address_of(player) or "").lower() for player in spec.players]
    creating.check_no_address_twice(uow, emails)
    names = checked_names([player.name or name_from(email) for player, email in zip(spec.players, emails, strict=True)])
    for name, email in zip(names, emails, strict=True):
        if not email:
            raise BadGame(f"{name} needs a mail address, to be told of each round.")
    return [Entrant(id, number, names[number], email, "invited") for number, email in enumerate(emails)]


def _schedule(uow: UnitOfWork, spec: TournamentSpec) -> Schedule:
    if spec.timing.dropout == "replacement":
        raise BadGame(unwanted_dropout("replacement"))
    timing, most = structs.replace(spec.timing, dropout="forfeit"), rounds.rounds_for_all_to_meet(len(spec.players))
    if spec.rounds is not None and spec.format != "swiss":
        raise BadGame("A round robin lasts until everyone has met. Only a Swiss tournament takes a number of rounds.")
    if spec.rounds is not None and not 1 <= spec.rounds <= most:
        raise BadGame(f"{len(spec.players)} players can play 1 to {most} rounds, not {spec.rounds}.")
    sample = creating.drafted(uow, creating.GameSpec(spec.ruleset, [NewSeat("A"), NewSeat("B")], spec.options, timing))
    name, now = checked_title(spec.name), uow.now.timestamp()
    name = name or f"{list_text.ruleset_name(sample.ruleset)} tournament"
    options = plain(sample.setup.options)
    return Schedule(name, sample.ruleset, spec.format, options, timing, spec.rounds, now, now + invitations.DAYS * DAY)


def unwanted_dropout(dropout: str) -> str:
    return f'In a tournament whoever drops out forfeits, so it cannot have "dropout {dropout}" or substitutes.'


def announcement(it: Tournament) -> str:
    if it.row.status == "inviting":
        return f"Tournament {it.row.id} is created, and {counted(len(it.invited), 'invitation')} sent."
    return f"Tournament {it.row.id} has begun."


def find(uow: UnitOfWork, id: str) -> Tournament:
    """Once it has begun, any member who has its id may follow it."""
    scoring.freshen(uow.service)
    it = Tournament.open(uow, id)
    is_seated = uow.actor.seat and any(pairing.game == uow.actor.seat[0] for pairing in it.pairings)
    if not (it.is_organiser or is_seated or (uow.email and it.own)):
        if not it.schedule.seeded:
            raise missing(id)
        require_member(uow)
    return it


def own_tournaments(
    uow: UnitOfWork, after: str | None = None, size: int = paging.SHORT_PAGE
) -> tuple[list[TournamentSummary], str | None]:
    """The operator gets them all."""
    email = None if uow.actor.operator else uow.email
    rows = uow.service.store.tournaments.page(email, paging.start_of(after), size + 1)
    following = paging.cursor(rows[size - 1].created, rows[size - 1].id) if rows[size:] else None
    return list(map(summary, rows[:size])), following


def invitations_to(service: Service, email: str) -> list[TournamentSummary]:
    """Those that still wait for this person's answer."""
    return list(map(summary, service.store.tournaments.inviting(email)))


def _own_place(it: Tournament) -> Entrant:
    if not (it.uow.email and it.own):
        raise Forbidden("not_invited", f"You are not among the players of tournament {it.row.id}.")
    return it.own


def _require_inviting(it: Tournament) -> None:
    if it.row.status != "inviting":
        state = "was called off" if it.row.status == "cancelled" else "has begun already"
        raise Untimely("begun", f"Tournament {it.row.id} {state}.")


def answer(it: Tournament, accepts: bool, name: str = "") -> str:
    own = _own_place(it)
    _require_inviting(it)
    others = [entrant.name for entrant in it.entrants if entrant != own and entrant.name]
    it.change(
        replace(own, state="playing" if accepts else "declined", name=checked_names([name or own.name, *others])[0])
    )
    rounds.begin_if_answered(it)
    it.save()
    if not accepts:
        still = " Until it begins, you can still accept." * (it.row.status == "inviting")
        return f"You will hear no more of tournament {it.row.id}.{still}"
    if it.row.status == "inviting":
        return f"You are in tournament {it.row.id}. {tournament_text.headline(it.state(), it.uow.zone)}"
    return "You are in, and the tournament begins." if it.row.status == "playing" else "Too few others have accepted."


def withdraw(it: Tournament, name: str = "") -> str:
    """With a `name`, it is the operator's doing."""
    if name and not it.uow.actor.operator:
        raise Forbidden("not_operator", "Only the operator withdraws someone else.")
    if not name and it.row.status == "inviting":
        return answer(it, False)
    named = (entrant for entrant in it.entrants if name.casefold() in (entrant.name.casefold(), entrant.email))
    if not (entrant := next(named, None) if name else _own_place(it)):
        raise Forbidden("not_invited", f'Tournament {it.row.id} has no player "{name[:60]}".')
    if it.row.status != "playing" or entrant.number not in it.remaining:
        raise Untimely("not_playing", f"{entrant.name} has no more rounds to play in tournament {it.row.id}.")
    it.change(replace(entrant, state="withdrawn"))
    it.save()
    return f"{entrant.name} plays no further round. A game that has begun goes on, until it is played out or resigned."


def start(it: Tournament) -> str:
    _require_organiser(it)
    _require_inviting(it)
    if sum(entrant.state == "playing" for entrant in it.entrants) < 2:
        raise Untimely("too_few", "Fewer than two players have accepted so far.")
    rounds.begin(it)
    it.save()
    return f"Tournament {it.row.id} begins, with the {len(it.schedule.seeded)} players who have accepted."


def cancel(it: Tournament) -> str:
    """An organiser who is losing must not be able to end it, so once it has begun only the operator can."""
    _require_organiser(it)
    if not (it.uow.actor.operator and it.row.status == "playing"):
        _require_inviting(it)
    rounds.call_off(it, f"The {'operator' if it.uow.actor.operator else 'organiser'} decided so.")
    it.save()
    return f"Tournament {it.row.id} is called off, and its players are told."


def act(it: Tournament, action: str, name: str = "") -> str:
    """For a form or a request that names its action."""
    match action:
        case "accept" | "decline":
            return answer(it, action == "accept", name)
        case "withdraw":
            return withdraw(it, name)
        case "start":
            return start(it)
        case "cancel":
            return cancel(it)
    raise Denied("no_such_action", "Nothing was asked for, so nothing was done.")


def _require_organiser(it: Tournament) -> None:
    if not it.is_organiser:
        raise Forbidden("not_organiser", "Only the organiser, who created the tournament, may do that.")
