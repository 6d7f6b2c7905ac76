"""The routes for reading, changing and copying a history."""

import io
from itertools import islice

from pbem.campaign import creation, secrecy, study, votes
from pbem.campaign.denials import Denied, Forbidden
from pbem.campaign.seating import seat_from
from pbem.campaign.sitting import Sitting
from pbem.campaign.visit import Visit, carry_out
from pbem.engine.orders import UnreadableOrder
from pbem.engine.report import as_text
from pbem.history import difference, events, export, story
from pbem.history.audit import audit
from pbem.history.export import BadExport
from pbem.history.schemas import SchemaViolation
from pbem.web import bodies
from pbem.web.calls import Call
from pbem.web.playing import PAGE, created, open_vote
from pbem.web.problems import ApiError

IMPORT_MEGABYTES = 100


def list_events(call: Call) -> object:
    def work(sitting: Sitting) -> object:
        game, after = sitting.game, call.number("after") or 0
        reader = study.reader(sitting, call.text("as"), secrets=call.flag("secrets"))
        seen = call.campaign.seen(game, reader, after, after + PAGE)
        return bodies.Events(list(seen), after + PAGE if game.position > after + PAGE else None)

    return call.at_game(work)


def get_log(call: Call) -> object:
    def work(sitting: Sitting) -> object:
        reader, name = study.reader(sitting, call.text("as"), secrets=call.flag("secrets")), call.text("seat")
        seat = None if name is None else sitting.seat_named(name)
        only = story.Filter(
            seat, call.number("turn"), call.text("piece") or "", call.flag("dice"), call.number("after") or 0
        )
        entries = list(islice(study.log(sitting, reader, only), PAGE + 1))
        text = as_text(story.sections(entries[:PAGE], reader))
        return bodies.Log(entries[:PAGE], text, entries[PAGE - 1].position if len(entries) > PAGE else None)

    return call.at_game(work)


def get_diff(call: Call) -> object:
    def work(sitting: Sitting) -> object:
        if (first := call.number("from", least=1)) is None:
            raise ApiError(400, "bad_query", '"from" must name a position.')
        one, other = study.position(sitting, first), study.position(sitting, call.number("to", least=1))
        seat = study.reader(sitting, call.text("as")).seat
        return bodies.Differences(
            difference.differences(one, other, seat), as_text(difference.described(one, other, seat))
        )

    return call.at_game(work)


def get_export(call: Call) -> object:
    return b"".join(call.at_game(study.exported))


def get_audit(call: Call) -> object:
    try:
        found = call.at_game(study.audited)
    except BadExport as error:
        return bodies.Audited("unsound", str(error))
    return bodies.Audited("intact" if found.other_versions else "sound", as_text(found.sections()))


def _decided(sitting: Sitting, status: int, message: str) -> tuple[int, object]:
    return status, bodies.Decided(sitting.game.position, open_vote(sitting.game), message)


def _proposed(sitting: Sitting, motion: events.Motion, reason: str) -> tuple[int, object]:
    return _decided(sitting, 201 if sitting.visit.actor.operator else 202, votes.propose(sitting, motion, reason))


def rewind(call: Call) -> object:
    call.admit()
    new = call.body(bodies.NewRewind)
    return call.write(lambda visit: _proposed(visit.at(call.game_id), events.Rewind(new.to), new.reason))


def rule(call: Call) -> object:
    call.admit()
    new = call.body(bodies.NewRuling)

    def work(visit: Visit) -> tuple[int, object]:
        game = visit.at(call.game_id).game
        try:
            # Through its text, so that names are looked up just as typed ones are.
            text = new.correction if isinstance(new.correction, str) else str(game.format.correction(new.correction))
            correction = game.grammar.correction(" ".join(text.split()))
        except SchemaViolation as error:
            raise Denied("schema", f"The correction does not fit its schema: {error}.") from None
        except UnreadableOrder as error:
            raise Denied(error.code, error.reason) from None
        return _proposed(visit.at(call.game_id), events.Ruling(correction), new.reason)

    try:
        return call.write(work)
    except secrecy.Probed as probe:
        deed = probe.deed
        carry_out(call.campaign, call.actor, lambda visit: secrecy.operator_saw(visit.at(call.game_id), deed))
        raise


def vote(call: Call) -> object:
    call.admit()
    ballot = call.body(bodies.Ballot)

    def work(visit: Visit) -> tuple[int, object]:
        sitting = visit.at(call.game_id)
        return _decided(sitting, 200, votes.cast(sitting, ballot.agree, ballot.vote))

    return call.write(work)


def fork(call: Call) -> object:
    call.admit()
    new = call.body(bodies.NewFork)

    def work(visit: Visit) -> tuple[int, object]:
        return created(creation.fork(visit.at(call.game_id), new.at, invite=new.invite, against_bots=new.against_bots))

    return call.write(work)


def may_import(call: Call) -> None:
    if not call.actor.operator:
        raise Forbidden("not_operator", "Importing a game takes the operator's token.")


def import_game(call: Call) -> object:
    read = export.read(io.BytesIO(call.raw), IMPORT_MEGABYTES)
    found, people = audit(read), [seat_from(text) for text in call.request.query.getall("seat", [])]
    return call.write(lambda visit: created(creation.imported(visit, read, found, people)))
