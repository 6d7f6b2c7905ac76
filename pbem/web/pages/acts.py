"""What the game page's forms do."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import msgspec
from aiohttp import web

from pbem.campaign import advice, entropy, invitations, lobby, orders, talk, tray, votes
from pbem.campaign.denials import Denied
from pbem.campaign.offers import Offer
from pbem.campaign.reading import read_text, read_words
from pbem.campaign.receipts import Receipt
from pbem.campaign.sitting import Sitting
from pbem.campaign.visit import Visit, carry_out
from pbem.campaign.words import personal
from pbem.engine.charsets import decode_text
from pbem.engine.orders import End
from pbem.history.game import Game
from pbem.web.pages import game as game_page
from pbem.web.pages.browsing import Browsing, SignInFirst, whole_number, words_of
from pbem.web.playing import FAILURES
from pbem.web.problems import denial_status

_MOVED_ON = f"{orders.NOTHING_DONE} The game has moved on since that page. Look at it afresh, and send them again."
# Forms that are a line of the service's words, with the fields filled in.
_LINES = {
    "away": "away until {until}",
    "back": "back",
    "book": "away from {first} to {last}",
    "unbook": "cancel my absence",
    "resume": "resume",
    "pause": "propose pause until {pause}",
    "draw": "propose draw",
    "abandon": "propose abandon",
    "undo": "undo my last move",
    "ruling": "ruling {correction} because {reason}",
    "extend": "extend by {span}",
    "replace": "replace {leaver} with {heir}",
    "invite": "invite {guest}",
    "remove": "remove {leaver}",
    "option": "option {option}",
    "cancel": "cancel game",
    "unwatch": "new spectators code",
}


def _say(browsing: Browsing, sitting: Sitting) -> str:
    addressee = sitting.seat_named(browsing.typed("to")) if browsing.typed("to") else None
    return f"Your message is sent. {talk.say(sitting, browsing.typed('message'), addressee)}"


def _vote(browsing: Browsing, sitting: Sitting) -> str:
    return votes.cast(sitting, browsing.typed("act") == "yes", whole_number(browsing.typed("vote"), "The vote"))


def _accept(browsing: Browsing, sitting: Sitting) -> str:
    name = browsing.typed("name")
    return invitations.accept(sitting, "" if name == sitting.game.names[sitting.own_seat()] else name)


_CALLS: dict[str, Callable[[Browsing, Sitting], str]] = {
    "say": _say,
    "yes": _vote,
    "no": _vote,
    "accept": _accept,
    "decline": lambda browsing, sitting: invitations.decline(sitting),
}


def _with_upload(browsing: Browsing) -> Browsing:
    """The file goes first, since the box may hold the word that ends the reading."""
    if browsing.upload is None:
        return browsing
    text = "\n".join(decode_text(browsing.upload).splitlines()).strip("\n")
    if not text.strip():
        raise Denied("empty_file", "That file is empty, so nothing was done.")
    if any(character < " " and character not in "\n\t" for character in text[:2000]):
        raise Denied("not_text", "That file is not plain text. Save it as .txt or .csv, or paste its lines.")
    form = {**browsing.form, "orders": f"{text}\n{browsing.form.get('orders', '')}"}
    return replace(browsing, form=form, upload=None)


def _finished(game: Game, seat: int, lines: list[str]) -> list[str]:
    """With the word that ends the turn. A question such as "help" must not cost anyone theirs."""
    prompt = game.prompt_for(seat)
    if not "".join(lines).strip():
        return [prompt.question.default if prompt else "end"]
    # With an empty offer, a "no" or a "drop 3" is set aside as the answer that it is.
    given = read_text(game, seat, lines, chat=False, offer=Offer("", None, "http", 0))[0]
    is_ended = "hold" in given.requests or any(entry.order == End() for entry in given.entries)
    has_orders = any(not entry.command for entry in given.entries)
    return [*lines, "", "end"] if prompt and has_orders and not is_ended else lines


def _reveal(browsing: Browsing) -> None:
    """The player never asked for it, so a commitment that has lapsed is no fault of their orders."""
    id, secret = browsing.game_id, browsing.typed("secret")
    with suppress(Denied):
        carry_out(browsing.campaign, browsing.actor, lambda visit: entropy.reveal(visit.at(id), secret), id)


def commit(browsing: Browsing) -> web.Response:
    """For the script. It gets the page's stamp from before and after."""

    def work(visit: Visit) -> list[str]:
        sitting = visit.at(browsing.game_id)
        before = game_page.stamp_of(sitting)
        entropy.commit(sitting, browsing.actor.digest)
        return [before, game_page.stamp_of(sitting)]

    if not browsing.actor.digest:
        raise Denied("digest", "The form holds no hash of 64 hexadecimal digits.")
    return web.json_response(carry_out(browsing.campaign, browsing.actor, work, browsing.game_id))


def _submit(browsing: Browsing, *, dry_run: bool) -> Receipt:
    sitting, actor, lines = browsing.sitting(), browsing.actor, browsing.form.get("orders", "").splitlines()
    game, seat, prompt = sitting.game, sitting.own_seat(), browsing.typed("prompt") or None
    lines = ["yes"] if browsing.typed("act") == "agree" else lines
    commands = read_words(lines, chat=False)[0].commands if actor.proof == "seat" else []
    if any(command.word in personal.PERSONAL for command in commands):
        raise Denied("not_signed_in", "A seat's token opens this game alone. Sign in for what concerns your address.")
    if browsing.typed("act") == "finish":
        lines = _finished(game, seat, lines)
    elif not "".join(lines).strip():
        raise Denied("empty", "The order box is empty, so nothing was done.")
    if not dry_run and browsing.typed("secret"):
        _reveal(browsing)
    request = orders.Request(
        game.id,
        seat,
        "http",
        prompt,
        lines,
        dry_run=dry_run,
        entropy=actor.entropy,
        once=None if dry_run else browsing.once(browsing.ticket),
        signed_in=actor.proof != "seat",
        offer=browsing.typed("offer") or None,
    )
    receipt, now = tray.submit(browsing.campaign, request), game.prompt_for(seat)
    # The page chose the prompt, so its id would mean nothing to the player.
    if now and (id := sitting.shown_id(now.id)) != prompt and f'"{id}"' in receipt.reason:
        return msgspec.structs.replace(receipt, status="outdated", reason=_MOVED_ON)
    return receipt


def _hinted(browsing: Browsing) -> Browsing:
    sitting, typed = browsing.sitting(), browsing.form.get("orders", "").rstrip()
    kept = [line if line.startswith("//") else f"// {line}" for line in typed.splitlines()]
    text = "\n".join([*kept, advice.hint(sitting.game, sitting.own_seat()), ""])
    return replace(browsing, form={**browsing.form, "orders": text})


def _at_the_table(browsing: Browsing, visit: Visit) -> Receipt:
    name, sitting = browsing.typed("act"), visit.at(browsing.game_id)
    if name in _CALLS:
        return Receipt("answered", sitting.game.position, _CALLS[name](browsing, sitting))
    if name not in _LINES:
        raise Denied("no_such_act", "The form does not say what to do.")
    fields = re.findall(r"{(\w+)}", _LINES[name])
    typed = {field: " ".join(browsing.typed(field).replace(";", ",").split()) for field in fields}
    receipt = lobby.consider(visit, [_LINES[name].format_map(typed)], browsing.game_id)
    if problem := next(iter(receipt.problems), None):
        raise Denied(problem.code, problem.reason, problem.suggestion)
    return Receipt(receipt.status, receipt.position, " ".join(done.note for done in receipt.done) or receipt.reason)


def act(browsing: Browsing) -> web.Response:
    name = browsing.typed("act")
    try:
        browsing = _with_upload(browsing)
        if name == "hint":
            return game_page.shown(_hinted(browsing), None)
        if name in ("finish", "send", "check", "agree"):
            receipt = _submit(browsing, dry_run=name == "check")
        else:
            receipt = browsing.write(browsing.actor, lambda visit: _at_the_table(browsing, visit))
    except SignInFirst:
        raise
    except Denied as error:
        return game_page.shown(browsing, Receipt("refused", 0, words_of(error)), denial_status(error))
    if receipt.status == "accepted" or (receipt.status == "answered" and (receipt.done or not receipt.requests)):
        # With no fragment, the browser would keep that of the form's action.
        place = "#messages" if name == "say" else "#top"
        # A game that loses a seat goes on under another id, which the link of the old one does not open.
        if name == "remove" and (plan := browsing.sitting().plan) and browsing.visitor.actor_in(plan.successor):
            return browsing.go(f"/games/{plan.successor}")
        return browsing.go(f"/games/{browsing.game_id}?done={browsing.ticket}{place}")
    return game_page.shown(browsing, receipt, FAILURES.get(receipt.status, 200))


def check(browsing: Browsing) -> web.Response:
    """For the script: a dry run of the box, and what the box should hold once a file or a hint is added."""
    try:
        browsing = _with_upload(browsing)
        browsing = _hinted(browsing) if browsing.typed("act") == "hint" else browsing
        receipt = _submit(browsing, dry_run=True)
    except SignInFirst:
        raise
    except Denied as error:
        receipt = Receipt("refused", 0, words_of(error))
    if receipt.problems or receipt.status == "checked":
        receipt = msgspec.structs.replace(receipt, reason="")
    verdict = browsing.render("verdict", receipt=receipt, told=game_page.told(browsing.sitting(), receipt))
    return web.json_response({"verdict": verdict.text, "orders": browsing.form.get("orders", "")})
