"""Seats that change hands: after too much silence, by the organiser's word, or when a player leaves."""

from dataclasses import replace
from typing import Literal

from pbem.campaign import asking, invitations, moves, offers, prospectus
from pbem.campaign.agenda import DAY
from pbem.campaign.denials import Denied, Untimely
from pbem.campaign.seating import NewSeat, address_of, is_same_mailbox
from pbem.campaign.sitting import Sitting
from pbem.campaign.tokens import new_code
from pbem.engine.pending import Prompt
from pbem.engine.records import Seat
from pbem.engine.report import Block, Example, Paragraph, Section, listed
from pbem.history import interventions, referee
from pbem.history.announcements import span
from pbem.history.seen import Reader
from pbem.storage.rows import Awaited

OFFER_DAYS = 4


def silence(sitting: Sitting, prompt: Prompt) -> tuple[bool, bool]:
    """Whether it would be excused, and whether it would cost the seat."""
    game, seat = sitting.game, prompt.question.seat
    is_a_miss = prompt.question.pace == "turn" and not game.table.is_reopened(prompt)
    excused = is_a_miss and offers.has_answered(sitting, seat, prompt.id)
    return excused, is_a_miss and not excused and game.table.misses.get(seat, 0) + 1 >= game.timing.misses


def time_out(sitting: Sitting, prompt: Prompt) -> None:
    game, seat, (excused, drops_out) = sitting.game, prompt.question.seat, silence(sitting, prompt)
    if not drops_out or game.timing.dropout == "forfeit":
        moves.play_for(sitting, prompt, "deadline", resign=drops_out, excused=excused)
    else:
        vacate(sitting, seat, "missed")


def vacate(sitting: Sitting, seat: Seat, cause: Literal["missed", "left"]) -> None:
    """A bot plays on at once, so that nobody waits while a replacement is sought."""
    _change(sitting, seat, None, cause)
    if sitting.game.timing.dropout == "replacement":
        offer_to_next(sitting, seat)


def _change(sitting: Sitting, seat: Seat, email: str | None, cause: Literal["missed", "replaced", "left"]) -> None:
    game, last = sitting.game, sitting.seats[seat].email
    dice = referee.dice_for(game, sitting.row.seed)
    sitting.record(interventions.seat_changed(game, dice, seat, email is None, cause, sitting.now))
    sitting.hand_over(seat, email)
    waiting = [row for row in sitting.campaign.directory.awaited_in(game.id) if row.kind in ("seat", "absence")]
    sitting.visit.commit.answered += [row.code for row in waiting if row.seat == seat]
    if last and cause != "left":
        why = f"You missed {game.timing.misses} turns in a row, so" if cause == "missed" else "At the organiser's word,"
        text = (
            f"{why} {'another player' if email else 'a bot'} has taken over your seat as {game.names[seat]} in "
            f"{game.play.ruleset.name} game {game.id}. Your letters from it can no longer be answered. "
            "The organiser can give the seat back."
        )
        sitting.visit.write_to(last, f"Your seat in game {game.id} has been taken over", [Paragraph(text)])


def replace_player(sitting: Sitting, seat: Seat, heir: NewSeat) -> str:
    sitting.as_organiser()
    if sitting.plan:
        return invitations.invite_instead(sitting, seat, heir)
    sitting.while_running()
    game, email = sitting.game, address_of(heir)
    name = game.names[seat]
    if seat in game.play.pending.out:
        raise Untimely("out", f"{name} is out of the game.")
    if not email and not heir.bot:
        raise Denied("address", "Give the new player's mail address.", f"replace {name} with NAME@example.org")
    if not email and seat in game.table.bots:
        raise Untimely("bot", f"A bot plays {name}'s seat already.")
    if email and _is_seated(sitting, email):
        raise Denied("seated", "That address has a seat in this game already.")
    if sitting.visit.actor.operator:
        _change(sitting, seat, email, "replaced")
        return f"{email or 'A bot'} now plays {name}'s seat, and everyone is told."
    if email:
        invitations.ration(sitting.visit, email)
    if holder := _in_good_standing(sitting, seat):
        _ask_to_release(sitting, seat, holder, email)
        return f"{name} is playing, and so has {span(asking.DAYS * 24)} to object."
    return _pass_on(sitting, seat, email)


def _pass_on(sitting: Sitting, seat: Seat, email: str | None) -> str:
    name = sitting.game.names[seat]
    if email:
        _offer(sitting, seat, email)
        return f"{email} has {span(OFFER_DAYS * 24)} to accept {name}'s seat. Until then it stays as it is."
    _change(sitting, seat, None, "replaced")
    return f"A bot now plays {name}'s seat, and everyone is told."


def _in_good_standing(sitting: Sitting, seat: Seat) -> str | None:
    """The address of a player who is there and in time. Taking such a seat would take their vote and their secrets."""
    game, email, prompt = sitting.game, sitting.seats[seat].email, sitting.game.prompt_for(seat)
    is_late = prompt and prompt.question.pace == "turn" and game.table.deadlines[prompt.id].at < sitting.now
    if not email or seat == sitting.seat or game.table.misses.get(seat) or (is_late and game.status == "playing"):
        return None
    return None if sitting.visit.person(email).mail == "bounced" else email


def _ask_to_release(sitting: Sitting, seat: Seat, holder: str, heir: str | None) -> None:
    game, visit = sitting.game, sitting.visit
    visit.ration(f"releases of {game.id}/{seat}", 2, f"{game.names[seat]} has been asked often enough today.")
    awaited = asking.awaiting(visit, "release", holder, heir or "", game=game.id, seat=seat)
    # Someone who is away has until they are back.
    back = game.table.away.get(seat, sitting.now).timestamp()
    visit.commit.awaited[-1] = replace(awaited, expires=awaited.expires + max(0, back - sitting.now.timestamp()))
    text = (
        f"The organiser of {game.play.ruleset.name} game {game.id} wants to give your seat as {game.names[seat]} to "
        f"{heir or 'a bot'}. That goes ahead in {span(asking.DAYS * 24)}, unless you object or play on."
    )
    blocks: list[Block] = [Paragraph(text), Example("confirm", "to give it up now"), Example("deny", "to keep it")]
    visit.memo(holder, f"Do you give up your seat in game {game.id}?", [Section("", blocks)], awaited.code)


def answer_release(sitting: Sitting, asked: Awaited, released: bool) -> str:
    game, seat = sitting.game, asked.seat
    assert seat is not None
    if (
        game.status == "finished"
        or seat in game.play.pending.out
        or (sitting.seats[seat].email or "").lower() != asked.email
    ):
        return "That no longer matters."
    has_played_on = sitting.visit.actor.email is None and any(
        event.seat == seat and event.door != "deadline" and event.at.timestamp() > asked.since
        for event in sitting.campaign.seen(game, Reader(seat), game.table.last_answers.get(seat, 1) - 1)
    )
    if released and not has_played_on:
        return _pass_on(sitting, seat, asked.detail or None)
    name = game.names[seat]
    sitting.tell_organiser(f"{name} stays in game {game.id}", f"{name} keeps their seat in game {game.id}.")
    return "You keep your seat, and the organiser is told."


def _is_seated(sitting: Sitting, email: str) -> bool:
    return any(row.email and is_same_mailbox(row.email, email) for row in sitting.seats)


def offer_to_next(sitting: Sitting, seat: Seat, news: str = "") -> None:
    game, waiting = sitting.game, [email for email in sitting.row.substitutes.split() if not _is_seated(sitting, email)]
    name = game.names[seat]
    if waiting and seat in game.table.bots:
        sitting.row = replace(sitting.row, substitutes=" ".join(waiting[1:]))
        _offer(sitting, seat, waiting[0])
        return
    state = "A bot plays" if seat in game.table.bots else "Nothing has changed for"
    text = f"{news}{state} {name}'s seat in game {game.id}."
    example = Example(f"replace {name} with NAME@example.org in game {game.id}")
    sitting.tell_organiser(
        f"No replacement for {name} in game {game.id}", f"{text} You may name a new player.", example
    )


def _offer(sitting: Sitting, seat: Seat, email: str) -> None:
    game, now, code = sitting.game, sitting.now.timestamp(), new_code()
    sitting.visit.commit.awaited.append(
        Awaited(code, "seat", email.lower(), email, now, now + OFFER_DAYS * DAY, game.id, seat)
    )
    rules, others = game.play.ruleset, listed(name for number, name in enumerate(game.names) if number != seat)
    turn = rules.turn(game.desk(None).view)
    blocks = [
        Paragraph(
            f"You are invited to take over {game.names[seat]}'s seat in a game of {rules.name} against {others}."
        ),
        Paragraph(f"{rules.summary} It has reached turn {turn}. {prospectus.pace(game.timing)}"),
        Paragraph(f"The offer stands for {span(OFFER_DAYS * 24)}. Reply with one word:"),
    ]
    sitting.visit.write_to(
        email, f"A seat in {rules.name} game {game.id}", [*blocks, Example("accept"), Example("decline")], code
    )


def answer_offer(sitting: Sitting, offer: Awaited, accepted: bool) -> str:
    game, seat = sitting.game, offer.seat
    assert seat is not None
    if game.status == "finished" or seat in game.play.pending.out or _is_seated(sitting, offer.email):
        return "That seat is no longer to be had."
    if not accepted:
        offer_to_next(sitting, seat, f"{offer.detail} did not take the offer. ")
        return "Thank you for letting us know."
    _change(sitting, seat, offer.detail, "replaced")
    return f"You now play as {game.names[seat]} in game {game.id}. Its report comes in a letter of its own."
