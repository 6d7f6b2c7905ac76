"""Seats that change hands: after too much silence, by the organiser's word, or when a player leaves."""

from dataclasses import replace
from typing import Literal

from pbem.campaign import invitations, moves
from pbem.campaign.agenda import DAY
from pbem.campaign.denials import Denied, Untimely
from pbem.campaign.seating import NewSeat, address_of
from pbem.campaign.sitting import Sitting
from pbem.campaign.tokens import new_code
from pbem.engine.pending import Prompt
from pbem.engine.records import Seat
from pbem.engine.report import Example, Paragraph, listed
from pbem.history import interventions, referee
from pbem.history.announcements import span
from pbem.storage.rows import Awaited

OFFER_DAYS = 4


def time_out(sitting: Sitting, prompt: Prompt) -> None:
    game, seat = sitting.game, prompt.question.seat
    is_a_miss = prompt.question.pace == "turn" and not game.table.is_reopened(prompt)
    drops_out = is_a_miss and game.table.misses.get(seat, 0) + 1 >= game.timing.misses
    if not drops_out or game.timing.dropout == "forfeit":
        moves.play_for(sitting, prompt, "deadline", resign=drops_out)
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
    offers = sitting.campaign.directory.awaited_in(game.id)
    sitting.visit.commit.answered += [offer.code for offer in offers if (offer.kind, offer.seat) == ("seat", seat)]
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
    if not email:
        if seat in game.table.bots:
            raise Untimely("bot", f"A bot plays {name}'s seat already.")
        _change(sitting, seat, None, "replaced")
        return f"A bot now plays {name}'s seat, and everyone is told."
    if _is_seated(sitting, email):
        raise Denied("seated", "That address has a seat in this game already.")
    if sitting.visit.actor.operator:
        _change(sitting, seat, email, "replaced")
        return f"{name}'s letters now go to {email}, and everyone is told."
    invitations.ration(sitting.visit, email)
    _offer(sitting, seat, email)
    return f"{email} has {span(OFFER_DAYS * 24)} to accept {name}'s seat. Until then it stays as it is."


def _is_seated(sitting: Sitting, email: str) -> bool:
    return any((row.email or "").lower() == email.lower() for row in sitting.seats)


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
        Paragraph(f"{rules.summary} It has reached turn {turn}. {invitations.pace(game.timing)}"),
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
