"""The organiser's changes to a game whose invitations are out: more seats, fewer seats, other options."""

import secrets
from collections.abc import Sequence

import msgspec
from msgspec import structs

from pbem.engine.dice import commitment
from pbem.engine.records import Seat
from pbem.engine.render.report import Paragraph, listed
from pbem.history.referee import Change
from pbem.service.errors import Denied
from pbem.service.lobby import creating, invitations
from pbem.service.lobby.creating import GameSpec
from pbem.service.lobby.plans import Plan
from pbem.service.lobby.seat_specs import BadGame, NewSeat, checked_title
from pbem.service.people.tokens import new_id
from pbem.service.play.notices import notify, post_message
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.permissions import require_organiser
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.rows import GameRow, SeatRow

CHANGES_A_DAY = 10


def _changeable(update: GameUpdate) -> Plan:
    plan = invitations.open_plan(update)
    require_organiser(update)
    if plan.fork:
        raise Denied("fork", "A fork keeps the seats and the options of its game.")
    # Each change writes to everyone who is invited.
    update.uow.ration(f"changes by {update.uow.actor.email}", CHANGES_A_DAY, "That is enough changes for today.")
    return plan


def amend(update: GameUpdate, spec: GameSpec) -> str:
    """`wish` has the game's seats and then any new ones. Nobody is held to a yes that they gave to other options."""
    plan, uow, before = _changeable(update), update.uow, update.game.created
    spec.invite = True
    draft = structs.replace(creating.drafted(uow, spec), game=before.game, commitment=before.commitment)
    known, old = [email.lower() for email in spec.addresses if email], len(update.seats)
    if draft.master == "decides" and (update.row.organiser or "") in known:
        raise BadGame('Only an organiser with no seat can decide things without a vote, as "master decides" asks.')
    plan.draft = msgspec.json.encode(draft)
    plan.names = [seat.name for seat in spec.seats] if plan.names else []
    update.change, news = Change(plan.game()), []
    if (draft.setup.options, draft.timing, draft.master) != (before.setup.options, before.timing, before.master):
        asked = [row.seat for row in update.seats if row.email and row.seat != update.seat]
        again = [seat for seat in asked if plan.answers[seat] == "accepted"]
        for seat in again:
            plan.answers[seat] = "invited"
        news.append("The options are changed.")
        if again:
            news.append(f"{listed(draft.setup.names[seat] for seat in again)} must accept them afresh.")
    for seat, new in enumerate(spec.seats[old:], old):
        _add_seat(update, plan, seat, new, spec.addresses[seat])
        deed = "takes a new seat" if new.bot else "is invited too"
        news.append("One more seat is open." if new.open else f"{draft.setup.names[seat]} {deed}.")
    if news:
        plan.expires, plan.reminded = max(plan.expires, update.now.timestamp() + invitations.DAYS * DAY), False
        _tell_all(update, plan, " ".join(news))
    for email in (email for email in spec.reserves if email not in update.row.substitutes.split()):
        invitations.ration(uow, email)
        update.row = update.row._replace(substitutes=f"{update.row.substitutes} {email}".strip())
        news.append(f"{email} is a substitute.")
    if (title := checked_title(spec.title)) != update.row.title:
        update.row = update.row._replace(title=title)
        news.append(f'The title is now "{title}".')
    return " ".join(news) or "That is how it was already."


def _add_seat(update: GameUpdate, plan: Plan, seat: Seat, new: NewSeat, email: str | None) -> None:
    if email:
        invitations.ration(update.uow, email)
    elif new.open:
        plan.opened.append(seat)
    elif not new.bot:
        raise BadGame(f"{new.name} needs a mail address, to be sent an invitation.")
    plan.answers.append("open" if new.open else "invited" if email else "accepted")
    plan.entropy.append(None)
    update.seats.append(SeatRow.new(update.row.id, seat, email))
    update.uow.changes.seats.append(update.seats[-1])


def _tell_all(update: GameUpdate, plan: Plan, news: str) -> None:
    post_message(update, news)
    invitations.spare_those_who_declined(update)
    invitations.spare(update, [] if update.seat is None else [update.seat])
    for seat in (seat for seat, answer in enumerate(plan.answers) if answer == "invited"):
        notify(update, seat)


def remove(update: GameUpdate, gone: Sequence[Seat]) -> str:
    """Tokens and messages name seats by number, so the others go on as a new game, with the answers they have given."""
    plan, uow, spec = _changeable(update), update.uow, GameSpec.like(update)
    stay, names = [row.seat for row in update.seats if row.seat not in gone], update.game.names
    spec.seats = [spec.seats[seat] for seat in stay]
    # The same seed, since those who have accepted did so knowing its hash.
    id, seed = new_id(), update.row.seed
    successor = structs.replace(
        plan,
        draft=msgspec.json.encode(structs.replace(creating.drafted(uow, spec), game=id, commitment=commitment(seed))),
        answers=[plan.answers[seat] for seat in stay],
        entropy=[plan.entropy[seat] for seat in stay],
        commitments={stay.index(seat): digest for seat, digest in plan.commitments.items() if seat in stay},
        order=[stay.index(seat) for seat in plan.order if seat in stay],
        opened=[stay.index(seat) for seat in plan.opened if seat in stay],
        names=[plan.names[seat] for seat in stay] if plan.names else [],
    )
    last = update.row
    row = GameRow(id, last.ruleset, seed, secrets.token_bytes(32), last.created, last.organiser, last.substitutes)
    row = row._replace(title=last.title, is_anonymous=last.is_anonymous)
    new = creating.seated(uow, row, successor.game(), spec.addresses)
    new.plan = successor
    news = f"Game {last.id} goes on as game {id}, without {listed(names[seat] for seat in gone)}."
    plan.called_off, plan.successor = news, id
    update.change = Change(plan.game())
    uow.changes.notices = [notice for notice in uow.changes.notices if notice.game != last.id]
    for seat in (seat for seat in gone if plan.answers[seat] != "declined" and seat != update.seat):
        if email := update.seats[seat].email:
            text = f"The organiser has withdrawn your invitation to {update.game.play.ruleset.name} game {last.id}."
            uow.write_to(email, f"You are no longer in game {last.id}", [Paragraph(text)])
    _tell_all(new, successor, news)
    invitations.begin_if_ready(new)
    return news if new.plan else f"{news} It has begun."
