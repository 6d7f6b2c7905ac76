"""The organiser's changes to a game whose invitations are out: more seats, fewer seats, other options."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

import msgspec
from msgspec import structs

from pbem.campaign import creation, invitations
from pbem.campaign.agenda import DAY
from pbem.campaign.creation import Wish
from pbem.campaign.denials import Denied
from pbem.campaign.plans import Plan
from pbem.campaign.seating import BadGame
from pbem.campaign.sitting import Sitting
from pbem.campaign.tokens import new_id
from pbem.engine.dice import commitment
from pbem.engine.records import Seat
from pbem.engine.report import Paragraph, listed
from pbem.history.referee import Change
from pbem.storage.rows import GameRow, SeatRow

CHANGES_A_DAY = 10


def _changeable(sitting: Sitting) -> Plan:
    plan = invitations.open_plan(sitting)
    sitting.as_organiser()
    if plan.fork:
        raise Denied("fork", "A fork keeps the seats and the options of its game.")
    # Each change writes to everyone who is invited.
    sitting.visit.ration(f"changes by {sitting.visit.actor.email}", CHANGES_A_DAY, "That is enough changes for today.")
    return plan


def amend(sitting: Sitting, wish: Wish) -> str:
    """`wish` has the game's seats and then any new ones. Nobody is held to a yes that they gave to other options."""
    plan, visit, before = _changeable(sitting), sitting.visit, sitting.game.created
    draft = structs.replace(creation.drafted(visit, wish), game=before.game, commitment=before.commitment)
    known, old = [email.lower() for email in wish.addresses if email], len(sitting.seats)
    if len(set(known)) < len(known):
        raise BadGame("That address has a seat in this game already.")
    plan.draft = msgspec.json.encode(draft)
    sitting.change, news = Change(plan.game()), []
    if (draft.setup.options, draft.timing) != (before.setup.options, before.timing):
        asked = [row.seat for row in sitting.seats if row.email and row.seat != sitting.seat]
        again = [seat for seat in asked if plan.answers[seat] == "accepted"]
        for seat in again:
            plan.answers[seat] = "invited"
        news.append("The options are changed.")
        if again:
            news.append(f"{listed(draft.setup.names[seat] for seat in again)} must accept them afresh.")
    for seat, new in enumerate(wish.seats[old:], old):
        _add_seat(sitting, plan, seat, wish.addresses[seat])
        news.append(f"{new.name} {'takes a new seat' if new.bot else 'is invited too'}.")
    if news:
        plan.expires, plan.reminded = max(plan.expires, sitting.now.timestamp() + invitations.DAYS * DAY), False
        _tell_all(sitting, plan, " ".join(news))
    for email in (email for email in wish.reserves if email not in sitting.row.substitutes.split()):
        invitations.ration(visit, email)
        sitting.row = replace(sitting.row, substitutes=f"{sitting.row.substitutes} {email}".strip())
        news.append(f"{email} is a substitute.")
    return " ".join(news) or "That is how it was already."


def _add_seat(sitting: Sitting, plan: Plan, seat: Seat, email: str | None) -> None:
    if email:
        invitations.ration(sitting.visit, email)
    elif seat not in sitting.game.table.bots:
        raise BadGame(f"{sitting.game.names[seat]} needs a mail address, to be sent an invitation.")
    plan.answers.append("invited" if email else "accepted")
    plan.entropy.append(None)
    sitting.seats.append(SeatRow(sitting.row.id, seat, email, secrets.token_bytes(32)))
    sitting.visit.commit.seats.append(sitting.seats[-1])


def _tell_all(sitting: Sitting, plan: Plan, news: str) -> None:
    sitting.post(news)
    invitations.spare_those_who_declined(sitting)
    invitations.spare(sitting, [] if sitting.seat is None else [sitting.seat])
    for seat in (seat for seat, answer in enumerate(plan.answers) if answer == "invited"):
        sitting.notify(seat)


def remove(sitting: Sitting, gone: Sequence[Seat]) -> str:
    """Tokens and messages name seats by number, so the others go on as a new game, with the answers they have given."""
    plan, visit, wish = _changeable(sitting), sitting.visit, Wish.like(sitting)
    stay, names = [row.seat for row in sitting.seats if row.seat not in gone], sitting.game.names
    wish.seats = [wish.seats[seat] for seat in stay]
    # The same seed, since those who have accepted did so knowing its hash.
    id, seed = new_id(), sitting.row.seed
    successor = structs.replace(
        plan,
        draft=msgspec.json.encode(structs.replace(creation.drafted(visit, wish), game=id, commitment=commitment(seed))),
        answers=[plan.answers[seat] for seat in stay],
        entropy=[plan.entropy[seat] for seat in stay],
        commitments={stay.index(seat): digest for seat, digest in plan.commitments.items() if seat in stay},
        order=[stay.index(seat) for seat in plan.order if seat in stay],
    )
    last = sitting.row
    row = GameRow(id, last.ruleset, seed, secrets.token_bytes(32), last.created, last.organiser, last.substitutes)
    new = creation.seated(visit, row, successor.game(), wish.addresses)
    new.plan = successor
    news = f"Game {last.id} goes on as game {id}, without {listed(names[seat] for seat in gone)}."
    plan.called_off, plan.successor = news, id
    sitting.change = Change(plan.game())
    visit.commit.notices = [notice for notice in visit.commit.notices if notice.game != last.id]
    for seat in (seat for seat in gone if plan.answers[seat] != "declined" and seat != sitting.seat):
        if email := sitting.seats[seat].email:
            text = f"The organiser has withdrawn your invitation to {sitting.game.play.ruleset.name} game {last.id}."
            visit.write_to(email, f"You are no longer in game {last.id}", [Paragraph(text)])
    _tell_all(new, successor, news)
    invitations.begin_if_ready(new)
    return news if new.plan else f"{news} It has begun."
