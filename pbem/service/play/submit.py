"""Take a seat's text, from whichever channel, through to a stored move or a receipt that says why not."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from pbem.engine.orders import End, Line, Problem, Refused
from pbem.engine.parsing.reading import Reading
from pbem.engine.pending import shifted
from pbem.engine.records import Seat, seat_letter
from pbem.engine.render.report import Items
from pbem.history import events
from pbem.history.events import Channel
from pbem.history.game import Game
from pbem.history.referee import Submission
from pbem.history.reports.briefing import TO_RETRACT
from pbem.service.commands import running
from pbem.service.commands.command import Command
from pbem.service.commands.words import dice
from pbem.service.core import Service
from pbem.service.people import accounts, senders
from pbem.service.play import entropy, help, messages, moves
from pbem.service.play.asking import offer_making, offer_replies, offers
from pbem.service.play.asking.offers import Offer
from pbem.service.play.mail_details import MailDetails
from pbem.service.play.notices import notify
from pbem.service.play.reading import read_objects, read_text
from pbem.service.play.receipts import UNKNOWN_MAIL, Receipt, Status
from pbem.service.scheduling import waiting
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.committing import transact
from pbem.service.transactions.idempotency import Idempotency
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.storage.rows import Filed

log = logging.getLogger(__name__)

NOTHING_DONE = "None of your orders were carried out."
_TOO_LATE = "outdated", "over"
# Playing the list as it stands would meet these again.
_UNMENDABLE = "voids_vote", "too_many", "too_long"
_OVERTAKEN = "This mail was written before another of yours, which overtook it and has been acted on."
_MOVED_ON = 'The game has moved on since the letter they answer. Reply to this one, or with "status" for the report.'
_ONLY_END_LEFT = "Without what is struck out, you would do nothing at all."
_DROPPED = "Nothing was played. Please send your orders afresh."
_CLOSED = (
    "Nothing was done: the question that this answers is no longer open. Answer the latest letter, or send your "
    'orders afresh. A vote is "vote yes" or "vote no".'
)
KEPT = (
    "A fault in the referee stopped your orders; it is nothing you did. The game is as it was, the operator has "
    "been told, and your orders are kept to be run once it is fixed. Your deadline waits meanwhile. "
    "You may also send different orders."
)


class Request(NamedTuple):
    """`text` or `objects` holds the orders. With `mail`, chat is passed over and the receipt goes out by letter."""

    game: str
    seat: Seat
    channel: Channel
    prompt: str | None
    text: Sequence[str] = ()
    objects: Sequence[Any] | None = None
    dry_run: bool = False
    entropy: str = ""
    idempotency: Idempotency | None = None
    mail: MailDetails | None = None
    # Whether it came with the token of the seat's person, and not only with the seat's.
    signed_in: bool = False
    # The offer that it answers. With None, as at a screen, that is the last one made there.
    offer: str | None = None


def submit(service: Service, request: Request) -> Receipt:
    """Whatever the receipt says is durable by the time it is returned."""
    return transact(service, sender_of(request), partial(take, request), request.game)


def sender_of(request: Request) -> Actor:
    """Their address is filled in by `take`, from the seat as it then is."""
    seat, mail = (request.game, request.seat), request.mail
    if not mail:
        return Actor(
            request.channel, proof="letter" if request.signed_in else "seat", seat=seat, entropy=request.entropy
        )
    return Actor(
        request.channel,
        proof="letter",
        seat=seat,
        votes=mail.votes,
        name=mail.name,
        zone=mail.zone,
        entropy=request.entropy,
    )


def take(request: Request, uow: UnitOfWork) -> Receipt:
    if request.idempotency and (earlier := request.idempotency.earlier_answer(uow.service.store)):
        return msgspec.json.decode(earlier, type=Receipt)
    update = uow.open(request.game)
    if request.prompt and request.channel == "http" and (offset := update.row.prompt_offset):
        request = request._replace(prompt=shifted(request.prompt, -offset))
    email = update.seats[request.seat].email
    uow.actor = uow.actor._replace(email=email and email.lower())
    receipt = _consider(update, request)
    # Afresh, since it may have been rolled back.
    update = uow.open(request.game)
    if any(isinstance(event, events.MovePlayed) for event in update.change.events):
        receipt = replace(receipt, signed=uow.service.receipt_for(update.game, uow.now))
    if email and request.mail and request.mail.copied_to:
        why = senders.copied_to(request.mail.copied_to)
        words = senders.replace_token(uow, email, (request.game, request.seat), why)
        receipt = replace(receipt, remarks=(words, *receipt.remarks))
    _add_bookkeeping(uow.open(request.game), request, receipt)
    return receipt


def _add_bookkeeping(update: GameUpdate, request: Request, receipt: Receipt) -> None:
    uow, mail, moved = update.uow, request.mail, receipt.status == "accepted"
    # A client may correct a refused request and keep its key; a mail is answered once whatever it said.
    if request.idempotency and (moved or mail or (receipt.done and receipt.status != "checked")):
        uow.changes.handled = request.idempotency.answered(
            msgspec.json.encode(Receipt(receipt.status, receipt.position) if mail else receipt)
        )
    if receipt.status == "held" and not mail:
        notify(update, request.seat, receipt=msgspec.json.encode(receipt))
    if mail:
        seat = f"{request.game}/{request.seat}"
        uow.changes.filed = Filed(mail.arrival, "handled", None if moved else seat, seat if moved else None)
        if mail.written and (moved or receipt.done):
            uow.changes.tallies.append((_written_by(request), mail.written))
        if uow.actor.email and uow.person(uow.actor.email).mail == "bounced":
            accounts.start_mail(uow)
        if moved or mail.copied_to or not mail.muted:
            kind: Any = "news" if receipt.is_routine and not waiting.is_asked(update) else "urgent"
            notify(
                update,
                request.seat,
                kind,
                msgspec.json.encode(replace(receipt, reply_to=mail.message_id or UNKNOWN_MAIL)),
            )


def _written_by(request: Request) -> str:
    return messages.mail_of(request.game, request.seat)


def _offer_answered(update: GameUpdate, request: Request) -> Offer | None:
    """One that has been played or replaced comes back empty, so that a yes to it is still no vote."""
    if request.offer == "" or request.objects is not None:
        return None
    # Most texts are plain orders from a program, and looking costs a query.
    if request.offer is None and not offer_replies.may_answer(request.text):
        return None
    offer = offers.pending(update, request.seat)
    if request.offer:
        return (
            offer if offer and offer.id == request.offer else Offer(request.offer, request.prompt, request.channel, 0)
        )
    prompt, voting = update.game.prompt_for(request.seat), update.game.admin.voting
    if not (offer and offer.items and offer.channel == request.channel and offer.prompt == (prompt and prompt.id)):
        return None
    # A vote has been called since, so a bare yes could be for either.
    return replace(offer, items=()) if offer.votes != voting.count and request.seat in voting.awaited else offer


def _consider(update: GameUpdate, request: Request) -> Receipt:
    mail, uow, game = request.mail, update.uow, update.game
    if mail and mail.unreadable:
        reason = f"Your mail could not be read, so nothing was done. {mail.unreadable}"
        return Receipt("refused", game.position, reason, remarks=tuple(mail.remarks))
    offer = _offer_answered(update, request)
    if request.objects is None:
        reading, remarks, reply = read_text(game, request.seat, request.text, chat=mail is not None, offer=offer)
    else:
        reading, remarks, reply = read_objects(game, request.objects), [], None
    if offer and reply == "mended":
        request = request._replace(prompt=offer.prompt)
    elif mail and mail.has_struck and [line.order for line in reading.lines] == [End()]:
        next(entry for entry in reading.entries if entry.order == End()).doubt("unsure", _ONLY_END_LEFT)
    if mail and mail.written and reading.entries and mail.written < uow.service.directory.latest(_written_by(request)):
        reading.doubts.append(Problem(0, "", "overtaken", _OVERTAKEN))
    notes = [f'Not taken as an order: "{text}". {why}' for text, why in reading.unread[:10]]
    commands = [entry.command for entry in reading.entries if entry.command and not entry.problem]
    ran = running.CommandRunner(uow, commands, request.game, mail is not None, remarks=[*notes, *remarks])
    try:
        if offer and reply and not (reading.entries or reading.doubts):
            receipt = Receipt("refused", game.position, _DROPPED if offer.items else _CLOSED)
            if offer.items and not request.dry_run:
                offers.keep(update, request.seat)
        else:
            receipt = _carried_out(update, request, reading, ran)
            if receipt.status in ("refused", "checked"):
                uow.rollback()
            elif offer and not receipt.failed and (reply == "mended" or offer_making.is_replaced(offer, reading)):
                offers.withdraw(uow.open(request.game), request.seat)
    except Refused as refused:
        receipt = _asked(update, request, reading, refused.problems)
    if receipt.failed and not (request.dry_run or "check" in reading.requests):
        _reveal_anyway(uow, request, commands, ran.remarks)
    if receipt.status in ("accepted", "answered", "held", "checked") or (mail and receipt.status in _TOO_LATE):
        answers = () if receipt.status == "checked" else tuple(uow.answers)
        receipt = replace(receipt, done=tuple(sorted(ran.done, key=lambda done: done.line)), answers=answers)
    remarks = [*ran.remarks, *(mail.remarks if mail else ())]
    remarks += [mail.warning] if mail and mail.warning and receipt.status != "accepted" else []
    return replace(receipt, requests=tuple(reading.requests), remarks=tuple(remarks))


def _reveal_anyway(uow: UnitOfWork, request: Request, commands: Sequence[Command], remarks: list[str]) -> None:
    """The server has seen the secret by now, so nobody may commit after it, whatever became of the orders."""
    ran = running.CommandRunner(uow, [each for each in commands if each.word is dice.REVEAL][:1], request.game, False)
    ran.prepare()
    remarks += [done.note for done in ran.done]


def _asked(update: GameUpdate, request: Request, reading: Reading, problems: Sequence[Problem]) -> Receipt:
    """Nothing is done. The next attempt may be a day away, so all that was understood is checked and offered back."""
    game, seat, uow = update.game, request.seat, update.uow
    # A text may retract its sender's last answer, but nothing that it has set going may be looked at.
    is_unseen = all(isinstance(event, events.OrdersRetracted | events.Resumed) for event in update.change.events)
    game, failed = game if is_unseen else update.before, [p for p in problems if p not in reading.problems]
    uow.rollback()
    entries = reading.entries
    try:
        entries = offer_making.checked(game, game.desk(seat), entries, failed) if game.status == "playing" else entries
    except Exception:
        log.exception("The rules crashed while checking refused orders in game %s.", game.id)
    found = Reading(entries, doubts=reading.doubts).problems
    found += [problem for problem in failed if all(problem.line != other.line for other in found)]
    nothing = "Nothing in your message was carried out." if reading.commands else NOTHING_DONE
    receipt = Receipt("refused", update.before.position, nothing, tuple(sorted(found, key=lambda each: each.line)))
    if request.dry_run or "check" in reading.requests or not game.position or game.status == "finished":
        return receipt
    is_playable = offer_making.is_playable(entries) and not any(problem.code in _UNMENDABLE for problem in found)
    entries = entries if is_playable or len(entries) > 1 else []
    offer = offers.keep(uow.open(request.game), seat, tuple(map(offer_making.item_of, entries)))
    return replace(receipt, offer=offer_making.shown(entries), offer_id=offer.id * bool(entries), takes_yes=is_playable)


def _carried_out(update: GameUpdate, request: Request, reading: Reading, ran: running.CommandRunner) -> Receipt:
    """Raises Refused."""
    seat, lines, position = request.seat, reading.lines, update.before.position
    ran.prepare()
    if (asked := update.game.prompt_for(seat)) and not update.before.prompt_for(seat):
        # The text itself has retracted the last answer.
        request = request._replace(prompt=asked.id)
    unread = reading.problems
    obstacle, problems = _obstacle(update, request, lines, unread, reading.requests), [*unread, *ran.problems]
    is_check = request.dry_run or "check" in reading.requests
    if obstacle and (lines or unread):
        # A mail's other words were meant whatever became of its orders, and its sender may have left by now.
        if request.mail and obstacle[0] in _TOO_LATE and not (is_check or problems):
            ran.decide()
        if is_check or problems or ran.problems or not request.mail:
            update.uow.rollback()
            ran.done, ran.remarks = [], [*ran.remarks, *["Nor was anything else in it."] * bool(ran.commands)]
        return Receipt(obstacle[0], position, obstacle[1], (*problems,) if obstacle[0] == "refused" else ())
    if problems:
        raise Refused(problems)
    if is_check and (lines or ran.commands):
        ran.skip_deciding()
        return _foresee(update.game, seat, lines, Receipt("checked", position))
    if lines and ran.decisive:
        update.game.desk(seat).check(lines)
    if ran.decide():
        ran.remarks += ["That changed the game, so your orders were not played."] * bool(lines)
        return Receipt("answered", update.game.position)
    if problems := [*ran.problems, *_against_own_vote(update, lines)]:
        raise Refused(problems)
    if obstacle and not ran.done:
        return Receipt(obstacle[0], position, obstacle[1])
    if not lines:
        return Receipt("answered", update.game.position, _held_open(update, request, reading))
    added = request.entropy if entropy.may_add(update, seat) else ""
    if not moves.attempt(update, Submission(seat, request.channel, lines, added)):
        return Receipt("held", position, KEPT)
    move = next(event for event in update.change.events if isinstance(event, events.MovePlayed))
    results = tuple(result for result in move.outcome.results if result.move == move.position)
    return Receipt("accepted", update.game.position, results=results)


def _held_open(update: GameUpdate, request: Request, reading: Reading) -> str:
    """What to say of a bare `hold`."""
    if "hold" not in reading.requests or request.dry_run or not update.game.prompt_for(request.seat):
        return ""
    offers.keep(update, request.seat)
    return "Nothing was played, and your turn stays open. If you send nothing more, it will not count as missed."


def _against_own_vote(update: GameUpdate, lines: Sequence[Line]) -> list[Problem]:
    vote, happened = update.game.admin.voting.open, update.change.events
    voted = any(isinstance(event, events.VoteOpened | events.VoteCast) for event in happened)
    if not (lines and voted and vote and isinstance(vote.motion, events.Rewind | events.Ruling)):
        return []
    first = lines[0]
    return [Problem(first.line, first.text, "voids_vote", "A move would void the vote. Send one or the other.")]


def _obstacle(
    update: GameUpdate, request: Request, lines: Sequence[Line], problems: Sequence[Problem], requests: Sequence[str]
) -> tuple[Status, str] | None:
    """What keeps a submission's orders from being considered at all."""
    game, seat, shown = update.game, request.seat, update.shown_id
    prompt = game.prompt_for(seat)
    if not lines and not problems:
        status: Status = "answered" if game.status == "finished" else "refused"
        return None if requests else (status, help.nothing_found(game, seat))
    if not lines and game.status != "playing":
        return None
    if game.status == "finished":
        return "over", f"{NOTHING_DONE} The game is over."
    if game.status == "inviting" or (game.status == "paused" and not all(line.order.anytime for line in lines)):
        state = 'is paused, and "resume" above your orders ends that' if game.position else "has not begun"
        return "outdated", f"{NOTHING_DONE} The game {state}."
    if seat in game.play.pending.out:
        return ("over", f"{NOTHING_DONE} You are out of this game.") if lines else None
    if all(line.order.anytime for line in lines) and (not problems or not prompt):
        return None
    if request.prompt and not request.prompt.endswith(seat_letter(seat)):
        return "wrong_seat", f"{NOTHING_DONE} Prompt {shown(request.prompt)} is not one of your seat's."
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
        return "outdated", f"{NOTHING_DONE} {_MOVED_ON}"
    if not request.prompt:
        return "refused", f'{NOTHING_DONE} Say which prompt they answer: the open one is "{shown(prompt.id)}".'
    return "outdated", f'{NOTHING_DONE} Prompt {shown(request.prompt)} is not open; "{shown(prompt.id)}" is.'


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
