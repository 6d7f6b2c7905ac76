"""Take a seat's orders, from whichever door, through to a stored move or a receipt that says why not."""

import logging
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import replace

from pbem.campaign.campaign import Campaign
from pbem.campaign.once import Once
from pbem.campaign.receipts import Receipt, Status
from pbem.engine import language
from pbem.engine.language import Reading
from pbem.engine.orders import Line, Problem, Refused, UnreadableOrder
from pbem.engine.pending import seat_letter
from pbem.engine.records import Seat
from pbem.engine.report import Items
from pbem.history import referee
from pbem.history.events import Door, outcome_of
from pbem.history.game import Game
from pbem.history.referee import Change, RulesCrashed, Submission
from pbem.history.schemas import SchemaViolation
from pbem.storage import Conflict
from pbem.storage.rows import Alert, Commit, Filed, Held, Notice

log = logging.getLogger(__name__)

NOTHING_DONE = "None of your orders were carried out."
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
    mail: "ByMail | None" = None


@dataclass(frozen=True)
class ByMail:
    arrival: int
    remarks: Sequence[str] = field(default_factory=tuple)
    # Why there is no text, if the mail could not be read.
    unreadable: str = ""
    # Set when this seat has had too many answers that moved nothing, as in a loop with a robot.
    muted: bool = False


def submit(campaign: Campaign, request: Request) -> Receipt:
    """Whatever the receipt says is durable by the time it is returned."""
    with campaign.lock(request.game):
        while True:
            if request.once and (earlier := request.once.earlier_answer(campaign.store)):
                return msgspec.json.decode(earlier, type=Receipt)
            game = campaign.game(request.game)
            receipt, commit, after = _consider(campaign, game, request)
            _add_bookkeeping(commit, request, receipt)
            try:
                if commit != Commit():
                    campaign.store.commit(commit)
            except Conflict:
                continue
            campaign.remember(after)
            return receipt


def _add_bookkeeping(commit: Commit, request: Request, receipt: Receipt) -> None:
    mail, encoded = request.mail, msgspec.json.encode(receipt)
    moved = receipt.status == "accepted"
    # A client may correct a refused request and keep its key; a mail is answered once whatever it said.
    if request.once and (moved or mail):
        commit.handled = request.once.answered(encoded)
    if receipt.status == "held" and not mail:
        commit.notices.append(Notice(request.game, request.seat, encoded))
    if mail:
        commit.filed = Filed(mail.arrival, "handled", None if moved else f"{request.game}/{request.seat}")
        if moved or not mail.muted:
            commit.notices.append(Notice(request.game, request.seat, encoded))


def _consider(campaign: Campaign, game: Game, request: Request) -> tuple[Receipt, Commit, Game]:
    reading = _read(game, request)
    notes = [f'Not taken as an order: "{text}". {why}' for text, why in reading.unread[:10]]
    base = Receipt(
        "answered",
        game.position,
        requests=tuple(reading.requests),
        remarks=(*notes, *(request.mail.remarks if request.mail else ())),
    )
    if obstacle := _obstacle(game, request, reading):
        problems = tuple(reading.problems) if obstacle[0] == "refused" else ()
        return replace(base, status=obstacle[0], reason=obstacle[1], problems=problems), Commit(), game
    try:
        if reading.problems:
            raise Refused(reading.problems + _other_problems(game, request.seat, reading.lines))
        if not reading.lines:
            return base, Commit(), game
        if request.dry_run or "check" in reading.requests:
            return _foresee(game, request.seat, reading.lines, base), Commit(), game
        submission = Submission(request.seat, request.door, reading.lines, request.entropy)
        commit, change = attempt(campaign, game, submission)
    except Refused as refused:
        reason = f"{NOTHING_DONE} Please send them all again, with this put right:"
        return replace(base, status="refused", reason=reason, problems=tuple(refused.problems)), Commit(), game
    if commit.hold:
        return replace(base, status="held", reason=KEPT), commit, change.game
    outcome = outcome_of(change.events[0])
    assert outcome
    results = tuple(result for result in outcome.results if result.move == change.events[0].position)
    return replace(base, status="accepted", position=change.game.position, results=results), commit, change.game


def attempt(campaign: Campaign, game: Game, submission: Submission) -> tuple[Commit, Change]:
    """The commit that plays a submission or, if the rules crash, holds it. Raises Refused."""
    row = campaign.row(game.id)
    try:
        change = referee.play(game, row.seed, submission, campaign.now())
    except RulesCrashed as crash:
        return holding(campaign, game, submission, crash.change, crash.__cause__ or crash), crash.change
    held = campaign.store.held(game.id)
    if any(hold.seat == submission.seat for hold in held) and (prompt := change.game.prompt_for(submission.seat)):
        # The turn's time ran on while its orders were held.
        change = referee.extending(change, [prompt], campaign.now())
    return campaign.commit_for(game, change, row, campaign.store.seats(game.id), held), change


def holding(campaign: Campaign, game: Game, submission: Submission, change: Change, error: BaseException) -> Commit:
    seat, prompt = submission.seat, game.prompt_for(submission.seat)
    answers = not submission.lines or any(not line.order.anytime for line in submission.lines)
    trace = "".join(traceback.format_exception(error))
    lines = msgspec.json.encode(list(submission.lines))
    hold = Held(
        game.id, seat, prompt.id if prompt and answers else None, submission.door, lines, submission.entropy, trace
    )
    earlier = campaign.store.held(game.id)
    commit = campaign.commit_for(
        game, change, campaign.row(game.id), [], [hold, *(h for h in earlier if h.seat != seat)]
    )
    commit.hold = hold
    log.error("The rules crashed in game %s. The orders are held: see `pbem trouble`.", game.id)
    if not any((h.seat, h.lines) == (seat, lines) for h in earlier):
        # The operator is often a player, so the letter leaves the orders and the trace on the server.
        text = (
            f"The rules of {game.play.ruleset.name} crashed with {type(error).__name__} in game {game.id}, at position "
            f'{game.position}. The game is unchanged and the orders are kept. "pbem trouble --details" shows the '
            'error, and "pbem retry" or a restart runs them again.'
        )
        commit.alerts.append(Alert(f"The rules crashed in game {game.id}", text))
    return commit


def _read(game: Game, request: Request) -> Reading:
    if request.objects is None:
        return language.read(game.grammar, request.text, chat=request.mail is not None)
    reading = Reading()
    for number, data in enumerate(request.objects, 1):
        text = msgspec.json.encode(data).decode()
        try:
            # Through its text, so that names are looked up just as typed ones are.
            text = str(game.format.order(data))
            reading.lines.append(Line(number, language.echo(text), game.grammar.parse(text)))
        except SchemaViolation as error:
            reading.problems.append(Problem(number, language.echo(text), "schema", f"{error}."))
        except UnreadableOrder as error:
            reading.problems.append(error.problem(number, language.echo(text)))
    return reading


def _obstacle(game: Game, request: Request, reading: Reading) -> tuple[Status, str] | None:
    """What keeps a submission from being considered at all."""
    seat, prompt = request.seat, game.prompt_for(request.seat)
    if request.mail and request.mail.unreadable:
        return "refused", f"Your mail could not be read, so nothing was done. {request.mail.unreadable}"
    if not reading.lines and not reading.problems:
        if game.status == "finished":
            return "answered", "The game is over. For another, ask whoever runs this server."
        nothing = 'No orders were found in your message, so nothing was done. Write "help" for a list of them.'
        return None if reading.requests else ("refused", nothing)
    if game.status == "finished":
        return "over", f"{NOTHING_DONE} The game is over."
    if seat in game.play.pending.out:
        return "over", f"{NOTHING_DONE} You are out of this game."
    if all(line.order.anytime for line in reading.lines) and (not reading.problems or not prompt):
        return None
    if request.prompt and not request.prompt.endswith(seat_letter(seat)):
        return "wrong_seat", f"{NOTHING_DONE} Prompt {request.prompt} is not one of your seat's."
    if not prompt:
        return "outdated", f"{NOTHING_DONE} Nothing is being asked of you just now."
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
        game.desk(seat).check(lines)
    except Refused as refused:
        return refused.problems
    except Exception:
        log.exception("The rules crashed while checking refused orders in game %s.", game.id)
    return []


def _foresee(game: Game, seat: Seat, lines: Sequence[Line], base: Receipt) -> Receipt:
    dry_run = game.desk(seat).check(lines)
    blocks = game.play.ruleset.narrate(game.play.setup, seat, dry_run.facts)
    unsure = "It depends on dice or on what others do, so only its names were checked."
    return replace(
        base,
        status="checked",
        reason="Your orders were only checked, not played.",
        results=tuple(replace(r, note=unsure) if r.outcome == "waiting" else r for r in dry_run.results),
        story=tuple(line for block in blocks if isinstance(block, Items) for line in block.lines),
    )
