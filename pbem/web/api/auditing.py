"""The routes for reading, changing and copying a history."""

import io
from itertools import islice

from pbem.engine.orders import UnreadableOrder
from pbem.engine.render.report import as_text
from pbem.history import events
from pbem.history.audit import export
from pbem.history.audit.export import BadExport
from pbem.history.audit.verify import audit
from pbem.history.reports import difference, story
from pbem.history.schemas import SchemaViolation
from pbem.service.audit import histories, secrecy
from pbem.service.errors import Denied, Forbidden
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import seat_from
from pbem.service.paging import PAGE
from pbem.service.play.voting import votes
from pbem.service.transactions.committing import transact
from pbem.service.transactions.permissions import proposer
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.web.api import bodies
from pbem.web.api.calls import Call
from pbem.web.api.playing import created, open_vote
from pbem.web.problems import ApiError

IMPORT_MEGABYTES = 100


def list_events(call: Call) -> object:
    def work(update: GameUpdate) -> object:
        game, after = update.game, call.number("after") or 0
        reader = histories.reader(update, call.text("as"), secrets=call.flag("secrets"))
        seen = call.service.seen(game, reader, after, after + PAGE)
        return bodies.Events(list(seen), after + PAGE if game.position > after + PAGE else None)

    return call.at_game(work)


def get_log(call: Call) -> object:
    def work(update: GameUpdate) -> object:
        reader, name = histories.reader(update, call.text("as"), secrets=call.flag("secrets")), call.text("seat")
        seat = None if name is None else update.seat_named(name)
        only = story.Filter(
            seat, call.number("turn"), call.text("piece") or "", call.flag("dice"), call.number("after") or 0
        )
        entries = list(islice(histories.log(update, reader, only), PAGE + 1))
        text = as_text(story.sections(entries[:PAGE], reader))
        return bodies.Log(entries[:PAGE], text, entries[PAGE - 1].position if len(entries) > PAGE else None)

    return call.at_game(work)


def get_diff(call: Call) -> object:
    def work(update: GameUpdate) -> object:
        if (first := call.number("from", least=1)) is None:
            raise ApiError(400, "bad_query", '"from" must name a position.')
        one, other = histories.position(update, first), histories.position(update, call.number("to", least=1))
        seat = histories.reader(update, call.text("as")).seat
        return bodies.Differences(
            difference.differences(one, other, seat), as_text(difference.described(one, other, seat))
        )

    return call.at_game(work)


def get_export(call: Call) -> object:
    return b"".join(call.at_game(histories.exported))


def get_audit(call: Call) -> object:
    try:
        found = call.at_game(histories.audited)
    except BadExport as error:
        return bodies.Audited("unsound", str(error))
    return bodies.Audited("intact" if found.other_versions else "sound", as_text(found.sections()))


def _decided(update: GameUpdate, status: int, message: str) -> tuple[int, object]:
    return status, bodies.Decided(update.game.position, open_vote(update.service, update.game, update.seat), message)


def _proposed(update: GameUpdate, motion: events.Motion, reason: str) -> tuple[int, object]:
    status = 201 if update.game.needs_no_vote(proposer(update)) else 202
    return _decided(update, status, votes.propose(update, motion, reason))


def rewind(call: Call) -> object:
    call.admit()
    new = call.body(bodies.NewRewind)
    return call.write(lambda uow: _proposed(uow.open(call.game_id), events.Rewind(new.to), new.reason))


def rule(call: Call) -> object:
    call.admit()
    new = call.body(bodies.NewRuling)

    def work(uow: UnitOfWork) -> tuple[int, object]:
        game = uow.open(call.game_id).game
        try:
            # Through its text, so that names are looked up just as typed ones are.
            text = new.correction if isinstance(new.correction, str) else str(game.format.correction(new.correction))
            correction = game.grammar.correction(" ".join(text.split()))
        except SchemaViolation as error:
            raise Denied("schema", f"The correction does not fit its schema: {error}.") from None
        except UnreadableOrder as error:
            raise Denied(error.code, error.reason) from None
        return _proposed(uow.open(call.game_id), events.Ruling(correction), new.reason)

    try:
        return call.write(work)
    except secrecy.RevealingRefusal as probe:
        deed = probe.deed
        transact(call.service, call.actor, lambda uow: secrecy.operator_saw(uow.open(call.game_id), deed))
        raise


def vote(call: Call) -> object:
    call.admit()
    ballot = call.body(bodies.Ballot)

    def work(uow: UnitOfWork) -> tuple[int, object]:
        update = uow.open(call.game_id)
        return _decided(update, 200, votes.cast(update, ballot.agree, ballot.vote))

    return call.write(work)


def fork(call: Call) -> object:
    call.admit()
    new = call.body(bodies.NewFork)

    def work(uow: UnitOfWork) -> tuple[int, object]:
        parent = uow.open(call.game_id)
        return created(creating.fork(parent, new.at, invite=new.invite, against_bots=new.against_bots, level=new.level))

    return call.write(work)


def may_import(call: Call) -> None:
    if not call.actor.operator:
        raise Forbidden("not_operator", "Importing a game takes the operator's token.")


def import_game(call: Call) -> object:
    read = export.read(io.BytesIO(call.raw), IMPORT_MEGABYTES)
    found, people = audit(read), [seat_from(text) for text in call.request.query.getall("seat", [])]
    return call.write(lambda uow: created(creating.imported(uow, read, found, people)))
