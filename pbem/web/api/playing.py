"""The routes for rulesets, games and orders."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, cast

from msgspec import structs

from pbem.engine.pending import Prompt
from pbem.engine.records import Seat, Setup
from pbem.engine.render.report import Section, as_text, attachments, lines_of
from pbem.engine.ruleset import Ruleset
from pbem.history.events import Rewind
from pbem.history.formats import format_of, installed
from pbem.history.game import Game, Status
from pbem.history.reports import briefing
from pbem.history.reports.announcements import proposal, proposer
from pbem.service.audit import histories
from pbem.service.core import Service
from pbem.service.errors import Untimely
from pbem.service.lobby import creating
from pbem.service.paging import PAGE
from pbem.service.people.tokens import seat_token
from pbem.service.play import entropy, help, receipt_text, reports, submit
from pbem.service.play.messages import heard_by
from pbem.service.play.receipts import Receipt
from pbem.service.play.voting.vote_text import Stakes
from pbem.service.scheduling import waiting
from pbem.service.scheduling.due_tasks import with_vote_dated
from pbem.service.transactions.permissions import own_seat
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.storage.rows import Message
from pbem.web.api import bodies
from pbem.web.api.calls import BATCHER, Call
from pbem.web.callers import CALLERS
from pbem.web.problems import ApiError

FAILURES = {"refused": 422, "outdated": 409, "over": 409, "wrong_seat": 403, "held": 500}


def _summary(ruleset: Ruleset[Any, Any]) -> bodies.RulesetSummary:
    return bodies.RulesetSummary(ruleset.id, ruleset.name, ruleset.summary, ruleset.seats[0], ruleset.seats[-1])


def list_rulesets(call: Call) -> object:
    return bodies.Rulesets([_summary(format.ruleset) for format in installed().values()])


def get_ruleset(call: Call) -> object:
    format = format_of(call.request.match_info["id"])
    ruleset, options = format.ruleset, format.options({})
    names = tuple(f"Seat {number}" for number in range(ruleset.seats[0]))
    verbs = ruleset.grammar(Setup(names, options, ruleset.data(options, len(names), {}))).verbs
    return bodies.RulesetDetails(
        **structs.asdict(_summary(ruleset)),
        version=ruleset.version,
        options=options,
        options_schema=f"/schemas/{ruleset.id}/options.json",
        orders=[bodies.OrderForm(verb.words, verb.usage, verb.summary) for verb in verbs],
        catalog=list(ruleset.catalog()),
    )


def list_games(call: Call) -> object:
    actor, after, service = call.actor, call.text("after"), call.service
    if actor.operator:
        rows = service.store.games.newest(after, PAGE + 1)
    else:
        one = actor.seat[0] if actor.seat else actor.watches
        rows = (
            [service.row(one)] * (not after) if one else service.directory.games_of(actor.email or "", after, PAGE + 1)
        )
    games = [
        bodies.ListedGame(row.id, row.ruleset, cast(Status, row.status), row.position, *awaited, row.title)
        for row, awaited in zip(rows, waiting.of_rows(UnitOfWork(service, actor), rows[:PAGE]), strict=False)
    ]
    return bodies.Games(games, games[-1].id if len(rows) > PAGE else None)


def created(update: GameUpdate) -> tuple[int, object]:
    game, plan, operator = update.game, update.plan, update.uow.actor.operator
    own = {*game.people} if operator else {update.seat}
    own -= {seat for seat, answer in enumerate(plan.answers) if answer in ("invited", "open")} if plan else set()
    tokens = [seat_token(row) if row.seat in own else None for row in update.seats]
    return 201, bodies.CreatedGame(update.row.id, list(map(bodies.SeatToken, game.names, tokens)))


def create_game(call: Call) -> object:
    if call.actor.seat or call.actor.watches:
        raise ApiError(403, "not_signed_in", "Creating a game takes a signed-in player's token, or the operator's.")
    new = call.body(bodies.NewGame)
    spec = creating.GameSpec(new.ruleset, new.seats, new.options, new.timing, new.substitutes, new.invite)
    spec.master, spec.organiser = new.master, new.organiser
    spec.title, spec.is_anonymous, spec.is_public = new.title, new.anonymous, new.public
    return call.write(lambda uow: created(creating.new_game(uow, spec)))


def open_prompt(update: GameUpdate, game: Game, prompt: Prompt) -> bodies.OpenPrompt:
    asked, deadline = prompt.question, game.admin.deadlines[prompt.id].at
    return bodies.OpenPrompt(update.shown_id(prompt.id), asked.kind, asked.text, deadline, asked.default)


def open_vote(service: Service, game: Game, seat: Seat | None) -> bodies.OpenVote | None:
    if not (vote := game.admin.voting.open):
        return None
    awaited, motion = [game.names[voter] for voter in game.admin.voting.awaited], vote.motion
    undoes = lines_of(Stakes(service, game, seat, motion.to).undone()) if isinstance(motion, Rewind) else []
    return bodies.OpenVote(
        vote.position,
        proposer(game.names, vote.seat),
        proposal(game.names, vote.motion, UTC),
        vote.reason,
        awaited,
        vote.until,
        undoes,
    )


def _dice(update: GameUpdate, game: Game) -> bodies.Dice:
    dice_sources, seat = game.admin.dice_sources, update.seat
    committed = (update.plan or dice_sources).commitments
    return bodies.Dice(
        dice_sources.commitment or game.created.commitment,
        # Who committed first would show which anonymous seat is the organiser's.
        [game.names[each] for each in committed if each == seat or not (update.plan and update.plan.names)],
        [game.names[each] for each in dice_sources.revealed],
        seat is not None and not entropy.obstacle(update, seat),
    )


def get_game(call: Call) -> object:
    def work(update: GameUpdate) -> object:
        game, reader = histories.position(update, call.number("at", least=1)), histories.reader(update, call.text("as"))
        ending, desk = game.play.pending.ending, game.desk(reader.seat)
        # Messages stay private, whatever else is opened.
        messages: tuple[()] | None = None if reader.seat == update.seat else ()
        report = reports.report(call.service, game, reader, messages=messages)
        return bodies.GameState(
            id=game.id,
            ruleset=game.created.ruleset,
            status=game.status,
            position=game.position,
            title=update.row.title,
            tournament=update.row.tournament,
            public=update.row.listing == "archive",
            head=game.head,
            seats=game.names,
            seat=None if reader.seat is None else game.names[reader.seat],
            winners=[game.names[winner] for winner in ending.winners] if ending else [],
            waiting_for=briefing.waiting_for(game),
            prompts=[open_prompt(update, game, prompt) for prompt in desk.pending.prompts],
            vote=open_vote(call.service, with_vote_dated(call.service, game), reader.seat),
            dice=_dice(update, game),
            view=desk.view,
            report=as_text(report),
            attachments=[bodies.File(file.name, file.text) for file in attachments(report)],
        )

    return call.at_game(work)


def get_hint(call: Call) -> object:
    def work(update: GameUpdate) -> object:
        if not (prompt := update.game.prompt_for(seat := own_seat(update))):
            raise Untimely("no_prompt", "Nothing is being asked of you just now.")
        hint = help.explained_hint(update.game, seat)
        orders = "\n".join(order for order, _ in hint)
        return bodies.Hint(update.shown_id(prompt.id), orders, [why for _, why in hint])

    return call.at_game(work)


def accepted(receipt: Receipt, more: list[Section]) -> bodies.Accepted:
    """Raises ApiError for a receipt that failed."""
    if receipt.failed:
        detail = as_text(receipt_text.verdict(receipt)) if receipt.problems else receipt.reason
        offer = bodies.Offer(receipt.offer_id, receipt.offer, receipt.takes_yes) if receipt.offer else None
        raise ApiError(FAILURES[receipt.status], receipt.status, " ".join(detail.split()), receipt.problems, offer)
    results = [bodies.LineResult(done.line, done.text, "done", done.note) for done in receipt.done]
    results += [bodies.LineResult(r.line, r.text, r.outcome, r.note) for r in receipt.results]
    message = [*receipt_text.verdict(receipt), *receipt_text.remarks(receipt), *receipt.answers, *more]
    results.sort(key=lambda result: result.line)
    return bodies.Accepted(receipt.position, results, as_text(message), receipt.signed or None)


async def send_orders(call: Call) -> object:
    def answer(request: submit.Request, receipt: Receipt) -> object:
        is_asking = receipt.requests and not receipt.failed
        return accepted(receipt, _answers(call, request.seat, receipt) if is_asking else [])

    app = call.request.app
    share = await app[CALLERS].share(call.request, len(call.raw))
    body = await app[BATCHER].submit(share, partial(_orders_in, call), answer)
    app[CALLERS].renew(call.request)
    return body


def _orders_in(call: Call) -> submit.Request:
    call.admit()
    actor = call.actor
    seat = actor.seat[1] if actor.seat else call.at_game(own_seat)
    sent, dry_run = call.body(bodies.Orders), call.flag("dry_run")
    return submit.Request(
        call.game_id,
        seat,
        "http",
        sent.prompt,
        text=sent.orders.splitlines() if isinstance(sent.orders, str) else (),
        objects=None if isinstance(sent.orders, str) else sent.orders,
        dry_run=dry_run,
        entropy=sent.entropy or actor.entropy,
        idempotency=None if dry_run else call.idempotency(),
        signed_in=not actor.seat,
        offer=sent.offer,
    )


def _answers(call: Call, seat: Seat, receipt: Receipt) -> list[Section]:
    update = UnitOfWork(call.service, call.actor).open(call.game_id)
    more = help.answers(update.game, seat, receipt.requests)
    if "status" in receipt.requests:
        more += reports.report(call.service, update.game, replace(histories.reader(update), whole=False))
    return more


def said(game: Game, message: Message) -> bodies.Said:
    sender, to = (None if seat is None else game.names[seat] for seat in (message.sender, message.addressee))
    return bodies.Said(message.id, message.position, datetime.fromtimestamp(message.at, UTC), sender, to, message.text)


def list_messages(call: Call) -> object:
    def work(update: GameUpdate) -> object:
        found = heard_by(call.service, update.game, update.seat, call.number("after") or 0)
        page = [said(update.game, message) for message in found[:PAGE]]
        return bodies.Messages(page, page[-1].id if len(found) > PAGE else None)

    return call.at_game(work)
