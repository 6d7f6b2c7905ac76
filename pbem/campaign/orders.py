"""Take a seat's text, from whichever door, through to a stored move or a receipt that says why not."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from pbem.campaign import advice, moves, people
from pbem.campaign.campaign import Campaign
from pbem.campaign.once import Once
from pbem.campaign.post import ByMail
from pbem.campaign.reading import read_objects, read_text
from pbem.campaign.receipts import UNKNOWN_MAIL, Receipt, Status
from pbem.campaign.sitting import Sitting
from pbem.campaign.visit import Actor, Visit, carry_out
from pbem.campaign.words import running
from pbem.engine.parsing.reading import Reading
from pbem.engine.orders import Line, Problem, Refused
from pbem.engine.pending import seat_letter
from pbem.engine.records import Seat
from pbem.engine.report import Items
from pbem.history import events
from pbem.history.briefing import TO_RETRACT
from pbem.history.events import Door
from pbem.history.game import Game
from pbem.history.referee import Submission
from pbem.storage.rows import Filed

log = logging.getLogger(__name__)

NOTHING_DONE = "None of your orders were carried out."
_TOO_LATE = "outdated", "over"
KEPT = (
    "A fault in the referee stopped your orders; it is nothing you did. The game is as it was, the operator has "
    "been told, and your orders are kept to be run once it is fixed. Your deadline waits meanwhile. "
    "You may also send different orders."
)


@dataclass(frozen=True)
class Request:
    """`text` or `objects` holds the orders. With `mail`, chat is passed over and the receipt goes out by letter."""

    game: str
    seat: Seat
    door: Door
    prompt: str | None
    text: Sequence[str] = ()
    objects: Sequence[Any] | None = None
    dry_run: bool = False
    entropy: str = ""
    once: Once | None = None
    mail: ByMail | None = None
    # Whether it came with the token of the seat's person, and not only with the seat's.
    signed_in: bool = False


def submit(campaign: Campaign, request: Request) -> Receipt:
    """Whatever the receipt says is durable by the time it is returned."""
    return carry_out(campaign, sender_of(request), partial(take, request), request.game)


def sender_of(request: Request) -> Actor:
    """Their address is filled in by `take`, from the seat as it then is."""
    seat, mail = (request.game, request.seat), request.mail
    if not mail:
        return Actor(request.door, proof="letter" if request.signed_in else "seat", seat=seat, entropy=request.entropy)
    return Actor(
        request.door,
        proof="letter",
        seat=seat,
        votes=mail.votes,
        name=mail.name,
        zone=mail.zone,
        entropy=request.entropy,
    )


def take(request: Request, visit: Visit) -> Receipt:
    if request.once and (earlier := request.once.earlier_answer(visit.campaign.store)):
        return msgspec.json.decode(earlier, type=Receipt)
    email = visit.at(request.game).seats[request.seat].email
    visit.actor = changed(visit.actor, email=email and email.lower())
    receipt = _consider(visit.at(request.game), request)
    if receipt.status in ("refused", "checked"):
        visit.discard()
    _add_bookkeeping(visit.at(request.game), request, receipt)
    return receipt


def _add_bookkeeping(sitting: Sitting, request: Request, receipt: Receipt) -> None:
    visit, mail, moved = sitting.visit, request.mail, receipt.status == "accepted"
    # A client may correct a refused request and keep its key; a mail is answered once whatever it said.
    if request.once and (moved or mail or (receipt.done and receipt.status != "checked")):
        visit.commit.handled = request.once.answered(
            msgspec.json.encode(Receipt(receipt.status, receipt.position) if mail else receipt)
        )
    if receipt.status == "held" and not mail:
        sitting.notify(request.seat, receipt=msgspec.json.encode(receipt))
    if mail:
        seat = f"{request.game}/{request.seat}"
        visit.commit.filed = Filed(mail.arrival, "handled", None if moved else seat, seat if moved else None)
        if visit.actor.email and visit.person(visit.actor.email).mail == "bounced":
            people.start_mail(visit)
        if moved or not mail.muted:
            kind: Any = "news" if receipt.is_routine and not people.is_asked(sitting) else "urgent"
            sitting.notify(
                request.seat, kind, msgspec.json.encode(replace(receipt, reply_to=mail.message_id or UNKNOWN_MAIL))
            )


def _consider(sitting: Sitting, request: Request) -> Receipt:
    mail = request.mail
    if mail and mail.unreadable:
        reason = f"Your mail could not be read, so nothing was done. {mail.unreadable}"
        return Receipt("refused", sitting.game.position, reason, remarks=tuple(mail.remarks))
    if request.objects is None:
        reading, commands, remarks = read_text(sitting.game, request.text, chat=mail is not None)
    else:
        reading, commands, remarks = read_objects(sitting.game, request.objects), [], []
    notes = [f'Not taken as an order: "{text}". {why}' for text, why in reading.unread[:10]]
    ran = running.Running(sitting.visit, commands, request.game, mail is not None, remarks=[*notes, *remarks])
    try:
        receipt = _carried_out(sitting, request, reading, ran)
    except Refused as refused:
        nothing = "Nothing in your message was carried out." if commands else NOTHING_DONE
        reason = f"{nothing} Please send {'it' if commands else 'them'} all again, with this put right:"
        receipt = Receipt("refused", sitting.before.position, reason, tuple(refused.problems))
    if receipt.status in ("accepted", "answered", "held", "checked") or (mail and receipt.status in _TOO_LATE):
        answers = () if receipt.status == "checked" else tuple(sitting.visit.answers)
        receipt = replace(receipt, done=tuple(sorted(ran.done, key=lambda done: done.line)), answers=answers)
    remarks = [*ran.remarks, *(mail.remarks if mail else ())]
    remarks += [mail.warning] if mail and mail.warning and receipt.status != "accepted" else []
    return replace(receipt, requests=tuple(reading.requests), remarks=tuple(remarks))


def _carried_out(sitting: Sitting, request: Request, reading: Reading, ran: running.Running) -> Receipt:
    """Raises Refused."""
    seat, lines, position = request.seat, reading.lines, sitting.before.position
    ran.prepare()
    if (asked := sitting.game.prompt_for(seat)) and not sitting.before.prompt_for(seat):
        # The text itself has retracted the last answer.
        request = changed(request, prompt=asked.id)
    obstacle, problems = _obstacle(sitting.game, request, reading), [*reading.problems, *ran.problems]
    is_check = request.dry_run or "check" in reading.requests
    if obstacle and (lines or reading.problems):
        # A mail's other words were meant whatever became of its orders, and its sender may have left by now.
        if request.mail and obstacle[0] in _TOO_LATE and not (is_check or ran.problems):
            ran.decide()
        if is_check or ran.problems or not request.mail:
            sitting.visit.discard()
            ran.done, ran.remarks = [], [*ran.remarks, *["Nor was anything else in it."] * bool(ran.commands)]
        return Receipt(obstacle[0], position, obstacle[1], (*problems,) if obstacle[0] == "refused" else ())
    if problems:
        raise Refused(problems + _other_problems(sitting.game, seat, lines))
    if is_check and (lines or ran.commands):
        ran.skip_deciding()
        return _foresee(sitting.game, seat, lines, Receipt("checked", position))
    if lines and ran.decisive:
        sitting.game.desk(seat).check(lines)
    if ran.decide():
        ran.remarks += ["That changed the game, so your orders were not played."] * bool(lines)
        return Receipt("answered", sitting.game.position)
    if problems := [*ran.problems, *_against_own_vote(sitting, reading)]:
        raise Refused(problems)
    if obstacle and not ran.done:
        return Receipt(obstacle[0], position, obstacle[1])
    if not lines:
        return Receipt("answered", sitting.game.position)
    if not moves.attempt(sitting, Submission(seat, request.door, lines, request.entropy)):
        return Receipt("held", position, KEPT)
    move = next(event for event in sitting.change.events if isinstance(event, events.MovePlayed))
    results = tuple(result for result in move.outcome.results if result.move == move.position)
    return Receipt("accepted", sitting.game.position, results=results)


def _against_own_vote(sitting: Sitting, reading: Reading) -> list[Problem]:
    vote, happened = sitting.game.table.voting.open, sitting.change.events
    voted = any(isinstance(event, events.VoteOpened | events.VoteCast) for event in happened)
    if not (reading.lines and voted and vote and isinstance(vote.motion, events.Rewind | events.Ruling)):
        return []
    first = reading.lines[0]
    return [Problem(first.line, first.text, "voids_vote", "A move would void the vote. Send one or the other.")]


def _obstacle(game: Game, request: Request, reading: Reading) -> tuple[Status, str] | None:
    """What keeps a submission's orders from being considered at all."""
    seat, prompt = request.seat, game.prompt_for(request.seat)
    if not reading.lines and not reading.problems:
        status: Status = "answered" if game.status == "finished" else "refused"
        return None if reading.requests else (status, advice.nothing_found(game, seat))
    if not reading.lines and game.status != "playing":
        return None
    if game.status == "finished":
        return "over", f"{NOTHING_DONE} The game is over."
    if game.status == "inviting" or (game.status == "paused" and not all(line.order.anytime for line in reading.lines)):
        state = 'is paused, and "resume" above your orders ends that' if game.position else "has not begun"
        return "outdated", f"{NOTHING_DONE} The game {state}."
    if seat in game.play.pending.out:
        return ("over", f"{NOTHING_DONE} You are out of this game.") if reading.lines else None
    if all(line.order.anytime for line in reading.lines) and (not reading.problems or not prompt):
        return None
    if request.prompt and not request.prompt.endswith(seat_letter(seat)):
        return "wrong_seat", f"{NOTHING_DONE} Prompt {request.prompt} is not one of your seat's."
    if not prompt:
        why = (
            f"Yours are sealed already. {TO_RETRACT}"
            if game.has_sealed_orders(seat)
            else "Nothing is being asked of you just now."
        )
        return "outdated", f"{NOTHING_DONE} {why}"
    if request.prompt == prompt.id or (request.dry_run and not request.prompt):
        return None
    if request.mail:
        return "outdated", f"{NOTHING_DONE} The game has moved on since the letter they answer. Reply to this one."
    if not request.prompt:
        return "refused", f'{NOTHING_DONE} Say which prompt they answer: the open one is "{prompt.id}".'
    return "outdated", f'{NOTHING_DONE} Prompt {request.prompt} is not open; "{prompt.id}" is.'


def _other_problems(game: Game, seat: Seat, lines: Sequence[Line]) -> list[Problem]:
    """The next attempt may be a day away, so the lines that could be read are checked as well."""
    try:
        if lines:
            game.desk(seat).check(lines)
    except Refused as refused:
        return refused.problems
    except Exception:
        log.exception("The rules crashed while checking refused orders in game %s.", game.id)
    return []


def _foresee(game: Game, seat: Seat, lines: Sequence[Line], base: Receipt) -> Receipt:
    receipt = replace(base, status="checked", reason="Your orders were only checked, not played.", answers=())
    if not lines:
        return receipt
    dry_run = game.desk(seat).check(lines)
    blocks = game.play.ruleset.narrate(game.play.setup, seat, dry_run.facts)
    unsure = "It depends on dice or on what others do, so only its names were checked."
    return replace(
        receipt,
        results=tuple(replace(r, note=unsure) if r.outcome == "waiting" else r for r in dry_run.results),
        story=tuple(line for block in blocks if isinstance(block, Items) for line in block.lines),
    )
