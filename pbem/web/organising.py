"""The routes for people: the service's words outside a turn, signing in, confirming, and stopping mail."""

import html

from pbem.campaign import access, confirmations, lobby, reachability
from pbem.campaign.campaign import Campaign
from pbem.campaign.denials import Forbidden, Missing
from pbem.campaign.receipts import Receipt
from pbem.campaign.tokens import Addressee, find_memo_token
from pbem.campaign.visit import Actor, Visit, carry_out
from pbem.engine.report import as_text
from pbem.web import bodies
from pbem.web.callers import bearer_token
from pbem.web.calls import Call
from pbem.web.playing import accepted


def _commands(call: Call, game: str | None) -> object:
    lines, refused = call.body(bodies.Commands).text.splitlines(), list[Receipt]()

    def work(visit: Visit) -> tuple[int, object]:
        # Returned and not raised, since a refusal may itself have to be told to the players.
        if (receipt := lobby.consider(visit, lines, game)).failed:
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

    def work(visit: Visit) -> tuple[int, object]:
        access.sign_in(visit, email)
        return 202, bodies.Note("A token is on its way to that address.")

    return call.write(work, Actor("http"))


def confirm(call: Call) -> object:
    sent = call.body(bodies.Confirmation)

    def work(visit: Visit) -> tuple[int, object]:
        if not (awaited := call.campaign.directory.awaited(sent.code.strip().lower())):
            raise Missing("no_such_code", "That code is wrong, used or has run out.")
        # Anyone can have these letters sent, and might then be forwarded one.
        is_guarded = awaited.kind in ("alias", "release", "request") and call.campaign.directory.games_of(awaited.email)
        if sent.agree and is_guarded and not (bearer_token(call.request) and call.actor.email == awaited.email):
            raise Forbidden("not_signed_in", "Agreeing to this takes a token of the address that was asked.")
        visit.actor = Actor("http", email=awaited.email, proof="mailbox")
        return 200, bodies.Note(as_text(confirmations.answer(visit, awaited, sent.agree)) or "It is confirmed.")

    return call.write(work, Actor("http"))


def unsubscribe(campaign: Campaign, token: str, *, act: bool) -> str:
    """A page. Mail programs post here by themselves (RFC 8058), and a person who follows the link gets a button."""
    holder = find_memo_token(campaign.store, token)
    if not isinstance(holder, Addressee) or not holder.may_only_stop:
        raise Missing("no_such_token", "This link is wrong, or its address is no longer known here.")
    body = '<form method="post"><p>Your deadlines will still run.</p><button>Stop all mail</button></form>'
    if act:
        carry_out(
            campaign, Actor("http"), lambda visit: reachability.stop_mail(visit, holder.person.email, "unsubscribed")
        )
        address = html.escape(campaign.house.address)
        body = f'<p>Your mail is stopped. To start it again, mail "start mail" to {address}.</p>'
    return (
        f'<!DOCTYPE html><html lang="en"><meta name="viewport" content="width=device-width"><title>pbem</title>{body}'
    )
