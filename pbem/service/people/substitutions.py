"""Seats that change hands: after too much silence, by the organiser's word, or when a player leaves."""

from dataclasses import replace
from typing import Literal

from pbem.engine.desk import as_lines
from pbem.engine.orders import Resign
from pbem.engine.pending import Prompt
from pbem.engine.records import Seat
from pbem.engine.render.report import Block, Example, Paragraph, Section, listed
from pbem.history import interventions, referee
from pbem.history.events import Level
from pbem.history.reports.announcements import pace, span
from pbem.history.reports.seen import Reader
from pbem.service.errors import Denied, Untimely
from pbem.service.lobby import invitations
from pbem.service.lobby.bot_levels import a_bot
from pbem.service.lobby.seat_specs import NewSeat, address_of, is_same_mailbox, seat_from
from pbem.service.people import confirmation_requests
from pbem.service.people.seat_holders import hand_over
from pbem.service.people.tokens import new_code
from pbem.service.play import moves
from pbem.service.play.asking import offers
from pbem.service.play.notices import tell_organiser
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.permissions import require_organiser, require_running
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.rows import Awaited

OFFER_DAYS = 4


def silence(update: GameUpdate, prompt: Prompt) -> tuple[bool, bool]:
    """Whether it would be excused, and whether it would cost the seat."""
    game, seat = update.game, prompt.question.seat
    is_a_miss = prompt.question.pace == "turn" and not game.admin.is_reopened(prompt)
    excused = is_a_miss and offers.has_answered(update, seat, prompt.id)
    return excused, is_a_miss and not excused and game.admin.misses.get(seat, 0) + 1 >= game.timing.misses


def time_out(update: GameUpdate, prompt: Prompt) -> None:
    game, seat, (excused, drops_out) = update.game, prompt.question.seat, silence(update, prompt)
    if not drops_out or game.timing.dropout == "forfeit":
        moves.play_for(update, prompt, "deadline", resign=drops_out, excused=excused)
    else:
        vacate(update, seat, "missed")


def vacate(update: GameUpdate, seat: Seat, cause: Literal["missed", "left"]) -> None:
    """A bot plays on at once, so that nobody waits while a replacement is sought."""
    _change(update, seat, None, cause)
    if update.game.timing.dropout == "replacement":
        offer_to_next(update, seat)


def leave(update: GameUpdate, seat: Seat) -> None:
    """A tournament must not wait for a game against a bot, whose result is settled."""
    resignation = referee.Submission(seat, update.uow.actor.channel, as_lines([Resign()]))
    if not (update.row.tournament and moves.attempt(update, resignation)):
        vacate(update, seat, "left")


def _change(
    update: GameUpdate,
    seat: Seat,
    email: str | None,
    cause: Literal["missed", "replaced", "left"],
    level: Level | None = None,
) -> None:
    game, last = update.game, update.seats[seat].email
    dice = referee.dice_for(game, update.row.seed)
    update.record(interventions.seat_changed(game, dice, seat, None if email else level or "normal", cause, update.now))
    hand_over(update, seat, email)
    waiting = [row for row in update.service.directory.awaited_in(game.id) if row.kind in ("seat", "absence")]
    update.uow.changes.answered += [row.code for row in waiting if row.seat == seat]
    if last and cause != "left":
        why = f"You missed {game.timing.misses} turns in a row, so" if cause == "missed" else "At the organiser's word,"
        text = (
            f"{why} {'another player' if email else a_bot(level)} has taken over your seat as {game.names[seat]} in "
            f"{game.play.ruleset.name} game {game.id}. Your letters from it can no longer be answered. "
            "The organiser can give the seat back."
        )
        update.uow.write_to(last, f"Your seat in game {game.id} has been taken over", [Paragraph(text)])


def replace_player(update: GameUpdate, seat: Seat, heir: NewSeat) -> str:
    require_organiser(update)
    if update.plan:
        return invitations.invite_instead(update, seat, heir)
    require_running(update)
    game, email = update.game, address_of(heir)
    name = game.names[seat]
    if seat in game.play.pending.out:
        raise Untimely("out", f"{name} is out of the game.")
    if not email and not heir.bot:
        raise Denied("address", "Give the new player's mail address.", f"replace {name} with NAME@example.org")
    if not email and (level := game.admin.bots.get(seat)) and heir.level in (None, level):
        raise Untimely("bot", f"{a_bot(level).capitalize()} plays {name}'s seat already.")
    if email and _is_seated(update, email):
        raise Denied("seated", "That address has a seat in this game already.")
    if update.uow.actor.operator:
        _change(update, seat, email, "replaced", heir.level)
        return f"{email or a_bot(heir.level).capitalize()} now plays {name}'s seat, and everyone is told."
    if email:
        invitations.ration(update.uow, email)
    if holder := _in_good_standing(update, seat):
        _ask_to_release(update, seat, holder, email or a_bot(heir.level))
        return f"{name} is playing, and so has {span(confirmation_requests.DAYS * 24)} to object."
    return _pass_on(update, seat, email, heir.level)


def _pass_on(update: GameUpdate, seat: Seat, email: str | None, level: Level | None) -> str:
    name = update.game.names[seat]
    if email:
        _offer(update, seat, email)
        return f"{email} has {span(OFFER_DAYS * 24)} to accept {name}'s seat. Until then it stays as it is."
    _change(update, seat, None, "replaced", level)
    return f"{a_bot(level).capitalize()} now plays {name}'s seat, and everyone is told."


def _in_good_standing(update: GameUpdate, seat: Seat) -> str | None:
    """The address of a player who is there and in time. Taking such a seat would take their vote and their secrets."""
    game, email, prompt = update.game, update.seats[seat].email, update.game.prompt_for(seat)
    is_late = prompt and prompt.question.pace == "turn" and game.admin.deadlines[prompt.id].at < update.now
    is_behind = game.admin.misses.get(seat) or (is_late and game.status == "playing")
    # Losing a seat counts as a loss, so a rival must not be able to take it from a stranger for one slip.
    is_rival = update.seat is not None and update.row.listing == "full"
    if not email or seat == update.seat or (is_behind and not is_rival):
        return None
    return None if update.uow.person(email).mail == "bounced" else email


def _ask_to_release(update: GameUpdate, seat: Seat, holder: str, heir: str) -> None:
    """`heir` is an address, or a bot in words."""
    game, uow = update.game, update.uow
    uow.ration(f"releases of {game.id}/{seat}", 2, f"{game.names[seat]} has been asked often enough today.")
    awaited = confirmation_requests.awaiting(uow, "release", holder, heir, game=game.id, seat=seat)
    # Someone who is away has until they are back.
    back = game.admin.away.get(seat, update.now).timestamp()
    uow.changes.awaited[-1] = replace(awaited, expires=awaited.expires + max(0, back - update.now.timestamp()))
    text = (
        f"The organiser of {game.play.ruleset.name} game {game.id} wants to give your seat as {game.names[seat]} to "
        f"{heir}. That goes ahead in {span(confirmation_requests.DAYS * 24)}, unless you object or play on."
    )
    blocks: list[Block] = [Paragraph(text), Example("confirm", "to give it up now"), Example("deny", "to keep it")]
    uow.memo(holder, f"Do you give up your seat in game {game.id}?", [Section("", blocks)], awaited.code)


def answer_release(update: GameUpdate, asked: Awaited, released: bool) -> str:
    game, seat = update.game, asked.seat
    assert seat is not None
    if (
        game.status == "finished"
        or seat in game.play.pending.out
        or (update.seats[seat].email or "").lower() != asked.email
    ):
        return "That no longer matters."
    has_played_on = update.uow.actor.email is None and any(
        event.seat == seat and event.channel != "deadline" and event.at.timestamp() > asked.since
        for event in update.service.seen(game, Reader(seat), game.admin.last_answers.get(seat, 1) - 1)
    )
    if released and not has_played_on:
        email = asked.detail if "@" in asked.detail else None
        return _pass_on(update, seat, email, seat_from(asked.detail).level)
    name = game.names[seat]
    tell_organiser(update, f"{name} stays in game {game.id}", f"{name} keeps their seat in game {game.id}.")
    return "You keep your seat, and the organiser is told."


def _is_seated(update: GameUpdate, email: str) -> bool:
    return any(row.email and is_same_mailbox(row.email, email) for row in update.seats)


def offer_to_next(update: GameUpdate, seat: Seat, news: str = "") -> None:
    game, waiting = update.game, [email for email in update.row.substitutes.split() if not _is_seated(update, email)]
    name = game.names[seat]
    if waiting and seat in game.admin.bots:
        update.row = update.row._replace(substitutes=" ".join(waiting[1:]))
        _offer(update, seat, waiting[0])
        return
    state = "A bot plays" if seat in game.admin.bots else "Nothing has changed for"
    text = f"{news}{state} {name}'s seat in game {game.id}."
    example = Example(f"replace {name} with NAME@example.org in game {game.id}")
    tell_organiser(
        update, f"No replacement for {name} in game {game.id}", f"{text} You may name a new player.", example
    )


def _offer(update: GameUpdate, seat: Seat, email: str) -> None:
    game, now, code = update.game, update.now.timestamp(), new_code()
    update.uow.changes.awaited.append(
        Awaited(code, "seat", email.lower(), email, now, now + OFFER_DAYS * DAY, game.id, seat)
    )
    rules, others = game.play.ruleset, listed(name for number, name in enumerate(game.names) if number != seat)
    turn = game.turn
    progress = f"It has reached turn {turn}." if turn else "Its first turn is still to come."
    blocks = [
        Paragraph(
            f"You are invited to take over {game.names[seat]}'s seat in a game of {rules.name} against {others}."
        ),
        Paragraph(f"{rules.summary} {progress} {pace(game.timing)}"),
        Paragraph(f"The offer stands for {span(OFFER_DAYS * 24)}. Reply with one word:"),
    ]
    update.uow.write_to(
        email, f"A seat in {rules.name} game {game.id}", [*blocks, Example("accept"), Example("decline")], code
    )


def answer_offer(update: GameUpdate, offer: Awaited, accepted: bool) -> str:
    game, seat = update.game, offer.seat
    assert seat is not None
    if game.status == "finished" or seat in game.play.pending.out or _is_seated(update, offer.email):
        return "That seat is no longer to be had."
    if not accepted:
        offer_to_next(update, seat, f"{offer.detail} did not take the offer. ")
        return "Thank you for letting us know."
    _change(update, seat, offer.detail, "replaced")
    return f"You now play as {game.names[seat]} in game {game.id}. Its report comes in a letter of its own."
