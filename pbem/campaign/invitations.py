"""From the invitations to the first letter of the game, or to its being called off."""

from collections.abc import Container

import msgspec
from msgspec import structs

from pbem.campaign import entropy, secrecy
from pbem.campaign.denials import Denied, Untimely
from pbem.campaign.plans import Plan
from pbem.campaign.seating import NewSeat, address_of, checked_names
from pbem.campaign.sitting import Sitting
from pbem.campaign.visit import Visit
from pbem.engine.dice import commitment
from pbem.engine.records import Seat
from pbem.engine.report import Example, Paragraph, counted, listed
from pbem.history import events, interventions, referee
from pbem.history.game import replay
from pbem.history.referee import Change

DAYS = 7
RECEIVED_A_DAY = 5


def ration(visit: Visit, email: str) -> None:
    if (person := visit.campaign.directory.person(email)) and person.mail != "on":
        raise Denied("unreachable", f'{email} gets no mail from this server until they write "start mail" to it.')
    if not visit.actor.operator:
        limit, host = visit.campaign.house.invitations_a_day, visit.actor.email or visit.actor.seat
        visit.ration(f"invitations by {host}", limit, f"You may send {counted(limit, 'invitation')} a day.")
        visit.ration(f"invitations to {email.lower()}", RECEIVED_A_DAY, f"{email} cannot be invited again today.")


def open_plan(sitting: Sitting) -> Plan:
    if not sitting.plan:
        raise Untimely("begun", "The game has begun already.")
    if sitting.plan.called_off:
        raise Untimely("called_off", sitting.plan.called_off)
    return sitting.plan


def _redraft(sitting: Sitting, plan: Plan, seat: Seat, name: str, bot: bool) -> None:
    created = plan.created
    if plan.fork and name != created.setup.names[seat]:
        raise Denied("fork", "The seats of a fork keep their names.")
    names = checked_names([name if number == seat else known for number, known in enumerate(created.setup.names)])
    bots = tuple(sorted({*created.bots, seat} if bot else {*created.bots} - {seat}))
    plan.draft = msgspec.json.encode(
        structs.replace(created, setup=structs.replace(created.setup, names=names), bots=bots)
    )
    sitting.change = Change(plan.game())


def accept(sitting: Sitting, name: str = "") -> str:
    plan, seat = open_plan(sitting), sitting.own_seat()
    if name:
        _redraft(sitting, plan, seat, name, bot=False)
    plan.answers[seat] = "accepted"
    entropy.add_on_accepting(sitting, seat)
    entropy.commit_unasked(sitting)
    begin_if_ready(sitting)
    return "You are in." if sitting.plan else "You are in, and the game begins."


def decline(sitting: Sitting) -> str:
    open_plan(sitting)
    if sitting.is_organiser:
        raise Denied("organiser", "It is your own game.", "cancel game")
    withdraw(sitting, sitting.own_seat())
    return "The organiser is told, and you will hear no more of it."


def spare_those_who_declined(sitting: Sitting) -> None:
    """They were promised to hear no more of the game."""
    answers = sitting.plan.answers if sitting.plan else []
    spare(sitting, [seat for seat, answer in enumerate(answers) if answer == "declined"])


def spare(sitting: Sitting, seats: Container[Seat]) -> None:
    """These get no letter for the news so far."""
    commit = sitting.visit.commit
    commit.notices = [n for n in commit.notices if (n.game, n.kind) != (sitting.row.id, "news") or n.seat not in seats]


def withdraw(sitting: Sitting, seat: Seat) -> None:
    plan, game = sitting.plan, sitting.game
    if plan and not plan.called_off and plan.answers[seat] != "declined":
        plan.answers[seat], name = "declined", game.names[seat]
        sitting.tell_organiser(
            f"{name} has declined game {game.id}",
            f"{name} will not play {game.play.ruleset.name} game {game.id}. Unless you fill the seat before the "
            "invitations expire, the game is called off.",
            Example(f"replace {name} with NAME@example.org in game {game.id}"),
            Example(f"replace {name} with a bot in game {game.id}"),
            *[Example(f"remove {name} in game {game.id}")] * (len(game.names) - 1 in game.play.ruleset.seats),
            Example(f"cancel game {game.id}"),
        )


def invite_instead(sitting: Sitting, seat: Seat, heir: NewSeat) -> str:
    plan, email, names = open_plan(sitting), address_of(heir), sitting.game.names
    if not email and not heir.bot:
        raise Denied("address", "Give the new player's mail address.", f"replace {names[seat]} with NAME@example.org")
    if email and any(row.seat != seat and (row.email or "").lower() == email.lower() for row in sitting.seats):
        raise Denied("seated", "That address has a seat in this game already.")
    if (last := sitting.seats[seat].email) and plan.answers[seat] == "accepted":
        text = f"The organiser has given your seat in game {sitting.row.id} to someone else."
        sitting.visit.write_to(last, f"You are no longer in game {sitting.row.id}", [Paragraph(text)])
    name = names[seat] if plan.fork else f"Bot {seat + 1}" if heir.bot and "Bot" in names else heir.name
    _redraft(sitting, plan, seat, name, heir.bot)
    if email:
        ration(sitting.visit, email)
        plan.expires = max(plan.expires, sitting.now.timestamp() + DAYS * 24 * 3600)
    plan.answers[seat], plan.entropy[seat] = "invited" if email else "accepted", None
    plan.commitments.pop(seat, None)
    sitting.hand_over(seat, email)
    begin_if_ready(sitting)
    return f"{name} is invited, at {email}." if email else "A bot takes the seat."


def cancel(sitting: Sitting) -> str:
    sitting.as_organiser()
    call_off(sitting, "The organiser called the game off.")
    return "The game is called off, and those invited are told."


def last_call(sitting: Sitting) -> None:
    plan = open_plan(sitting)
    plan.reminded = True
    for seat in (seat for seat, answer in enumerate(plan.answers) if answer == "invited"):
        sitting.notify(seat, "reminder")


def expire(sitting: Sitting) -> None:
    plan, game = open_plan(sitting), sitting.game
    missing = listed(name for name, answer in zip(game.names, plan.answers, strict=True) if answer != "accepted")
    call_off(sitting, f"The game was called off, since {missing} had not accepted when the invitations expired.")
    if not any((row.email or "").lower() == sitting.row.organiser for row in sitting.seats):
        sitting.tell_organiser(f"Game {game.id} is called off", plan.called_off)


def call_off(sitting: Sitting, why: str) -> None:
    plan = open_plan(sitting)
    plan.called_off = why
    sitting.change = Change(plan.game())
    for seat in (seat for seat, answer in enumerate(plan.answers) if answer != "declined"):
        sitting.notify(seat)


def begin_if_ready(sitting: Sitting) -> None:
    plan, seed = open_plan(sitting), sitting.row.seed
    if any(answer != "accepted" for answer in plan.answers):
        return
    created, sitting.plan = structs.replace(plan.created, at=sitting.now), None
    if not plan.fork:
        sitting.change = referee.create(created, seed, plan.acceptances)
        return
    campaign, (id, at) = sitting.campaign, plan.fork
    row, parent, links = campaign.row(id), campaign.game(id), campaign.store.links(id, 0, at)
    game = replay(links)
    retired = parent.table.dealing.seeds.get(game.table.dealing.commitment, row.seed.hex())
    dice, running = referee.dice_for(game, seed, new_seed=True), not secrecy.is_open(campaign, parent)
    sitting.change = Change(game, (), tuple(links))
    sitting.record(
        interventions.forked(game, dice, sitting.row.id, running, created.bots, retired, commitment(seed), sitting.now)
    )
    for seat in (seat for seat in plan.order if seat in plan.commitments):
        sitting.record(events.EntropyCommitted(1, sitting.change.next, sitting.now, seat, plan.commitments[seat]))
    for row_of_seat in sitting.seats:
        sitting.hand_over(row_of_seat.seat, row_of_seat.email, new_key=False)
