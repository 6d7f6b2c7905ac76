"""The routes for people: the service's words outside a turn, signing in, confirming, and stopping mail."""

import html

from pbem.engine.render.report import as_text
from pbem.service.commands import outside_games
from pbem.service.core import Service
from pbem.service.errors import Forbidden, Missing
from pbem.service.people import access, confirmations, reachability
from pbem.service.people.tokens import Addressee, find_memo_token
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.web.api import bodies
from pbem.web.api.calls import Call
from pbem.web.api.playing import accepted
from pbem.web.callers import bearer_token


def _commands(call: Call, game: str | None) -> object:
    lines, refused = call.body(bodies.Commands).text.splitlines(), list[Receipt]()

    def work(uow: UnitOfWork) -> tuple[int, object]:
        # Returned and not raised, since a refusal may itself have to be told to the players.
        if (receipt := outside_games.consider(uow, lines, game)).failed:
            refused.append(receipt)
            return 422, None
        return 200, accepted(receipt, [])

    answer = call.write(work)
    return accepted(refused[-1], []) if answer[0] == 422 else answer


def game_commands(call: Call) -> object:
    call.admit()
    return _commands(call, call.game_id)


def own_commands(call: Call) -> object:
    if call.actor.proof == "seat":
        raise Forbidden("not_signed_in", "This takes a signed-in player's token.")
    return _commands(call, None)


def sign_in(call: Call) -> object:
    email = call.body(bodies.SignIn).email.strip()

    def work(uow: UnitOfWork) -> tuple[int, object]:
        access.sign_in(uow, email)
        return 202, bodies.Note("A token is on its way to that address.")

    return call.write(work, Actor("http"))


def confirm(call: Call) -> object:
    sent = call.body(bodies.Confirmation)

    def work(uow: UnitOfWork) -> tuple[int, object]:
        if not (awaited := call.service.directory.awaited(sent.code.strip().lower())):
            raise Missing("no_such_code", "That code is wrong, used or has run out.")
        # Anyone can have these letters sent, and might then be forwarded one.
        is_guarded = awaited.kind in ("alias", "release", "request") and call.service.directory.games_of(
            awaited.email, limit=1
        )
        if sent.agree and is_guarded and not (bearer_token(call.request) and call.actor.email == awaited.email):
            raise Forbidden("not_signed_in", "Agreeing to this takes a token of the address that was asked.")
        uow.actor = Actor("http", email=awaited.email, proof="mailbox")
        return 200, bodies.Note(as_text(confirmations.answer(uow, awaited, sent.agree)) or "It is confirmed.")

    return call.write(work, Actor("http"))


def unsubscribe(service: Service, token: str, *, act: bool) -> str:
    """A page. Mail programs post here by themselves (RFC 8058), and a person who follows the link gets a button."""
    holder = find_memo_token(service.store, token)
    if not isinstance(holder, Addressee) or not holder.may_only_stop:
        raise Missing("no_such_token", "This link is wrong, or its address is no longer known here.")
    body = '<form method="post"><p>Your deadlines will still run.</p><button>Stop all mail</button></form>'
    if act:
        transact(service, Actor("http"), lambda uow: reachability.stop_mail(uow, holder.person.email, "unsubscribed"))
        address = html.escape(service.config.address)
        body = f'<p>Your mail is stopped. To start it again, mail "start mail" to {address}.</p>'
    return (
        f'<!DOCTYPE html><html lang="en"><meta name="viewport" content="width=device-width"><title>pbem</title>{body}'
    )
