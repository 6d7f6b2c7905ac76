"""From the invitations to the first letter of the game, or to its being called off."""

from collections.abc import Container

import msgspec
from msgspec import structs

from pbem.engine.dice import commitment
from pbem.engine.records import Seat
from pbem.engine.render.report import Example, Paragraph, counted, listed
from pbem.history import events, interventions, referee
from pbem.history.game import replay
from pbem.history.referee import Change
from pbem.service.audit import secrecy
from pbem.service.club import archive
from pbem.service.errors import Denied, Untimely
from pbem.service.lobby.bot_levels import a_bot
from pbem.service.lobby.plans import Plan
from pbem.service.lobby.seat_specs import NewSeat, address_of, checked_names, open_name
from pbem.service.people.seat_holders import hand_over
from pbem.service.play import entropy
from pbem.service.play.notices import notify, tell_organiser
from pbem.service.transactions.permissions import is_organiser, own_seat, require_organiser
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.storage.club_rows import Participant

DAYS = 7
RECEIVED_A_DAY = 5


def ration(uow: UnitOfWork, email: str) -> None:
    if (person := uow.service.directory.person(email)) and person.mail != "on":
        raise Denied("unreachable", f'{email} gets no mail from this server until they write "start mail" to it.')
    if not uow.actor.operator:
        limit, host = uow.service.config.invitations_a_day, uow.actor.email or uow.actor.seat
        uow.ration(f"invitations by {host}", limit, f"You may send {counted(limit, 'invitation')} a day.")
        uow.ration(f"invitations to {email.lower()}", RECEIVED_A_DAY, f"{email} cannot be invited again today.")


def open_plan(update: GameUpdate) -> Plan:
    if not update.plan:
        raise Untimely("begun", "The game has begun already.")
    if update.plan.called_off:
        raise Untimely("called_off", update.plan.called_off)
    return update.plan


def _redraft(update: GameUpdate, plan: Plan, seat: Seat, name: str, bot: events.Level | None) -> None:
    created = plan.created
    if plan.fork and name != created.setup.names[seat]:
        raise Denied("fork", "The seats of a fork keep their names.")
    if plan.names:
        plan.names[seat], name = checked_names([name])[0], name if bot else f"Player {seat + 1}"
    names = checked_names([name if number == seat else known for number, known in enumerate(created.setup.names)])
    others = {other: level for other, level in events.bots_of(created).items() if other != seat}
    bots = events.bot_fields({**others, seat: bot} if bot else others)
    plan.draft = msgspec.json.encode(
        structs.replace(created, setup=structs.replace(created.setup, names=names), **bots)
    )
    update.change = Change(plan.game())


def accept(update: GameUpdate, name: str = "") -> str:
    plan, seat = open_plan(update), own_seat(update)
    if name:
        _redraft(update, plan, seat, name, bot=None)
    plan.answers[seat] = "accepted"
    entropy.add_on_accepting(update, seat)
    entropy.commit_unasked(update)
    begin_if_ready(update)
    return "You are in." if update.plan else "You are in, and the game begins."


def decline(update: GameUpdate) -> str:
    open_plan(update)
    if is_organiser(update):
        raise Denied("organiser", "It is your own game.", "cancel game")
    withdraw(update, seat := own_seat(update))
    if open_plan(update).answers[seat] == "open":
        words = f"You have left game {update.row.id}, and the seat is open again."
        # The seat's own answer no longer reaches them.
        if update.uow.actor.channel == "mail" and update.uow.actor.email:
            update.uow.write_to(update.uow.actor.email, f"You have left game {update.row.id}", [Paragraph(words)])
        return words
    return "The organiser is told, and you will hear no more of it."


def spare_those_who_declined(update: GameUpdate) -> None:
    """They were promised to hear no more of the game."""
    answers = update.plan.answers if update.plan else []
    spare(update, [seat for seat, answer in enumerate(answers) if answer == "declined"])


def spare(update: GameUpdate, seats: Container[Seat]) -> None:
    """These get no letter for the news so far."""
    commit = update.uow.changes
    commit.notices = [n for n in commit.notices if (n.game, n.kind) != (update.row.id, "news") or n.seat not in seats]


def withdraw(update: GameUpdate, seat: Seat) -> None:
    plan, game = update.plan, update.game
    if plan and not plan.called_off and seat in plan.opened:
        invite_instead(update, seat, NewSeat(open=True), is_leaving=True)
    elif plan and not plan.called_off and plan.answers[seat] != "declined":
        plan.answers[seat], name = "declined", game.names[seat]
        tell_organiser(
            update,
            f"{name} has declined game {game.id}",
            f"{name} will not play {game.play.ruleset.name} game {game.id}. Unless you fill the seat before the "
            "invitations expire, the game is called off.",
            Example(f"replace {name} with NAME@example.org in game {game.id}"),
            Example(f"replace {name} with a bot in game {game.id}"),
            *[Example(f"replace {name} with an open seat in game {game.id}")] * (not plan.fork),
            *[Example(f"remove {name} in game {game.id}")] * (len(game.names) - 1 in game.play.ruleset.seats),
            Example(f"cancel game {game.id}"),
        )


def invite_instead(update: GameUpdate, seat: Seat, heir: NewSeat, *, is_leaving: bool = False) -> str:
    plan, email, names = open_plan(update), address_of(heir), update.game.names
    if heir.open and plan.fork:
        raise Denied("fork", "A fork shows the secrets of its game, so it has no open seats.")
    if not (email or heir.bot or heir.open):
        raise Denied("address", "Give the new player's mail address.", f"replace {names[seat]} with NAME@example.org")
    if email and any(row.seat != seat and (row.email or "").lower() == email.lower() for row in update.seats):
        raise Denied("seated", "That address has a seat in this game already.")
    if (last := update.seats[seat].email) and plan.answers[seat] == "accepted" and not is_leaving:
        text = f"The organiser has given your seat in game {update.row.id} to someone else."
        update.uow.write_to(last, f"You are no longer in game {update.row.id}", [Paragraph(text)])
    name = names[seat] if plan.fork else f"Bot {seat + 1}" if heir.bot and "Bot" in names else heir.name
    name = open_name(seat, names[:seat] + names[seat + 1 :]) if heir.open else name
    _redraft(update, plan, seat, name, (heir.level or "normal") if heir.bot else None)
    plan.opened = sorted({*plan.opened, seat} if heir.open else {*plan.opened} - {seat})
    if email:
        ration(update.uow, email)
        plan.expires = max(plan.expires, update.now.timestamp() + DAYS * 24 * 3600)
    plan.answers[seat], plan.entropy[seat] = "open" if heir.open else "invited" if email else "accepted", None
    plan.commitments.pop(seat, None)
    hand_over(update, seat, email)
    begin_if_ready(update)
    if heir.bot:
        return f"{a_bot(heir.level).capitalize()} takes the seat."
    return f"{name} is invited, at {email}." if email else "The seat is open."


def cancel(update: GameUpdate) -> str:
    require_organiser(update)
    call_off(update, "The organiser called the game off.")
    return "The game is called off, and those invited are told."


def last_call(update: GameUpdate) -> None:
    plan = open_plan(update)
    plan.reminded = True
    for seat in (seat for seat, answer in enumerate(plan.answers) if answer == "invited"):
        notify(update, seat, "reminder")


def expire(update: GameUpdate) -> None:
    plan, game = open_plan(update), update.game
    missing = listed(name for name, answer in zip(game.names, plan.answers, strict=True) if answer != "accepted")
    cause = f"{missing} had not accepted when the invitations expired"
    cause = "its seats were not all filled in time" if "open" in plan.answers or plan.names else cause
    call_off(update, f"The game was called off, since {cause}.")
    if not any((row.email or "").lower() == update.row.organiser for row in update.seats):
        tell_organiser(update, f"Game {game.id} is called off", plan.called_off)


def call_off(update: GameUpdate, why: str) -> None:
    plan = open_plan(update)
    plan.called_off = why
    update.change = Change(plan.game())
    for seat in (seat for seat, answer in enumerate(plan.answers) if answer != "declined"):
        notify(update, seat)


def begin_if_ready(update: GameUpdate) -> None:
    plan, seed = open_plan(update), update.row.seed
    if any(answer != "accepted" for answer in plan.answers):
        return
    created, update.plan = structs.replace(plan.created, at=update.now), None
    update.row = update.row._replace(organiser_name=plan.host if plan.master == "organiser" else "")
    if not plan.fork:
        update.change = referee.create(created, seed, plan.acceptances)
        update.uow.changes.participants += [
            Participant(row.game, row.seat, (row.email or "").lower(), plan.names[row.seat] if plan.names else "")
            for row in update.seats
            if row.seat not in created.bots
        ]
        archive.set_publishers(update, update.game.people if plan.is_public else ())
        return
    service, (id, at) = update.service, plan.fork
    row, parent, links = service.row(id), service.game(id), service.store.events.links(id, 0, at)
    game = replay(links)
    retired = parent.admin.dice_sources.seeds.get(game.admin.dice_sources.commitment, row.seed.hex())
    dice, running = referee.dice_for(game, seed, new_seed=True), not secrecy.is_open(service, parent)
    update.change = Change(game, (), tuple(links))
    update.record(
        interventions.forked(
            game, dice, update.row.id, running, events.bots_of(created), retired, commitment(seed), update.now
        )
    )
    for seat in (seat for seat in plan.order if seat in plan.commitments):
        update.record(events.EntropyCommitted(1, update.change.next, update.now, seat, plan.commitments[seat]))
    for row_of_seat in update.seats:
        hand_over(update, row_of_seat.seat, row_of_seat.email, new_key=False)
