"""What the game page's forms do."""

from contextlib import suppress
from dataclasses import replace

import msgspec
from aiohttp import web

from pbem.engine.orders import End
from pbem.history.game import Game
from pbem.service.commands.words import personal
from pbem.service.errors import Denied
from pbem.service.play import entropy, help, messages, submit
from pbem.service.play.reading import read_words
from pbem.service.play.receipts import Receipt
from pbem.service.text import decode_text
from pbem.service.transactions import batching
from pbem.service.transactions.committing import transact
from pbem.service.transactions.permissions import own_seat
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.web.api.playing import FAILURES
from pbem.web.pages.account import signing_in
from pbem.web.pages.page_request import PageRequest, SignInFirst, whole_number
from pbem.web.pages.play import confirming, game_forms, taps
from pbem.web.pages.play import game as game_page
from pbem.web.pages.play.order_text import OrderText
from pbem.web.pages.visitor import Visitor
from pbem.web.problems import denial_status

_MOVED_ON = f"{submit.NOTHING_DONE} The game has moved on since that page. Look at it afresh, and send them again."


def _with_upload(page_request: PageRequest) -> PageRequest:
    """The file goes first, since the box may hold the word that ends the reading."""
    if page_request.upload is None:
        return page_request
    text = "\n".join(decode_text(page_request.upload).splitlines()).strip("\n")
    if not text.strip():
        raise Denied("empty_file", "That file is empty, so nothing was done.")
    if any(character < " " and character not in "\n\t" for character in text[:2000]):
        raise Denied("not_text", "That file is not plain text. Save it as .txt or .csv, or paste its lines.")
    form = {**page_request.form, "orders": f"{text}\n{page_request.form.get('orders', '')}"}
    return replace(page_request, form=form, upload=None)


def _finished(game: Game, seat: int, lines: list[str]) -> list[str]:
    """With the word that ends the turn. A question such as "help" must not cost anyone theirs."""
    prompt = game.prompt_for(seat)
    if not "".join(lines).strip():
        return [prompt.question.default if prompt else "end"]
    given = OrderText(game, seat, "\n".join(lines)).reading
    is_ended = "hold" in given.requests or any(entry.order == End() for entry in given.entries)
    has_orders = any(not entry.command for entry in given.entries)
    return [*lines, "", "end"] if prompt and has_orders and not is_ended else lines


def _reveal(page_request: PageRequest) -> None:
    """The player never asked for it, so a commitment that has lapsed is no fault of their orders."""
    id, secret = page_request.game_id, page_request.typed("secret")
    with suppress(Denied):
        transact(page_request.service, page_request.actor, lambda uow: entropy.reveal(uow.open(id), secret), id)


def commit(page_request: PageRequest) -> web.Response:
    """For the script. It gets the page's stamp from before and after."""

    def work(uow: UnitOfWork) -> list[str]:
        update = uow.open(page_request.game_id)
        before = game_page.stamp_of(update)
        entropy.commit(update, page_request.actor.digest)
        return [before, game_page.stamp_of(update)]

    if not page_request.actor.digest:
        raise Denied("digest", "The form holds no hash of 64 hexadecimal digits.")
    return web.json_response(transact(page_request.service, page_request.actor, work, page_request.game_id))


def mark_read(page_request: PageRequest) -> web.Response:
    id, last = page_request.game_id, whole_number(page_request.typed("last"), "The last message")
    transact(page_request.service, page_request.actor, lambda uow: messages.mark_read(uow.open(id), last), id)
    return page_request.go(f"/games/{id}#messages")


def _submit(page_request: PageRequest, *, dry_run: bool) -> Receipt:
    update, actor, lines = page_request.update(), page_request.actor, page_request.form.get("orders", "").splitlines()
    game, seat, prompt = update.game, own_seat(update), page_request.typed("prompt") or None
    lines = {"agree": ["yes"], "resign": ["resign confirm"]}.get(page_request.typed("act"), lines)
    commands = read_words(lines, chat=False)[0].commands if actor.proof == "seat" else []
    if any(command.word in personal.PERSONAL for command in commands):
        raise Denied("not_signed_in", "A seat's token opens this game alone. Sign in for what concerns your address.")
    if page_request.typed("act") == "finish":
        lines = _finished(game, seat, lines)
    elif not "".join(lines).strip():
        raise Denied("empty", "The order box is empty, so nothing was done.")
    if not dry_run and page_request.typed("secret"):
        _reveal(page_request)
    request = submit.Request(
        game.id,
        seat,
        "http",
        prompt,
        lines,
        dry_run=dry_run,
        entropy=actor.entropy,
        idempotency=None if dry_run else page_request.idempotency(page_request.ticket),
        signed_in=actor.proof != "seat",
        offer=page_request.typed("offer") or None,
    )
    receipt, now = batching.submit(page_request.service, request), game.prompt_for(seat)
    # The page chose the prompt, so its id would mean nothing to the player.
    if now and (id := update.shown_id(now.id)) != prompt and f'"{id}"' in receipt.reason:
        return msgspec.structs.replace(receipt, status="outdated", reason=_MOVED_ON)
    return receipt


def _hinted(page_request: PageRequest) -> PageRequest:
    update, typed = page_request.update(), page_request.form.get("orders", "").rstrip()
    kept = [line if line.startswith("//") else f"// {line}" for line in typed.splitlines()]
    text = "\n".join([*kept, help.commented_hint(update.game, own_seat(update)), ""])
    return replace(page_request, form={**page_request.form, "orders": text})


def _typed(page_request: PageRequest) -> OrderText:
    update = page_request.update()
    return OrderText(update.game, own_seat(update), page_request.form.get("orders", ""))


def _mended(page_request: PageRequest) -> PageRequest:
    """The button of a suggestion holds the number of the faulty line, and the order to put there."""
    if "mend" not in page_request.form:
        return page_request
    line, _, order = page_request.typed("mend").partition(" ")
    text = _typed(page_request).mending(whole_number(line, "The line"), order)
    return replace(page_request, form={**page_request.form, "orders": text, "act": "check"})


def _edited(page_request: PageRequest) -> PageRequest:
    """A tap adds an order, or `replaces` one. With no order it removes that one."""
    if "order" not in page_request.form:
        return page_request
    typed, order, replaces = _typed(page_request), page_request.typed("order"), page_request.typed("replaces")
    if replaces and whole_number(replaces, "The order") >= len(typed.reading.entries):
        raise Denied("no_such_order", "That order is no longer in the box.")
    text = typed.replacing(int(replaces), order) if replaces else typed.adding(order)
    return replace(page_request, form={**page_request.form, "orders": text})


def act(page_request: PageRequest) -> web.Response:
    try:
        page_request = _with_upload(_mended(page_request))
        name = page_request.typed("act")
        if not page_request.typed("sure") and (question := confirming.question(page_request)):
            return confirming.asking(page_request, question)
        if name == "hint":
            return game_page.shown(_hinted(page_request), None)
        if name in ("finish", "send", "check", "agree", "resign"):
            receipt = _submit(page_request, dry_run=name == "check")
        else:
            receipt = page_request.write(page_request.actor, lambda uow: game_forms.act(page_request, uow))
    except SignInFirst:
        raise
    except Denied as error:
        return game_page.shown(page_request, Receipt("refused", 0, error.reason), denial_status(error))
    if receipt.status == "accepted" or (receipt.status == "answered" and (receipt.done or not receipt.requests)):
        if name == "rematch":
            return signing_in.to_new_game(page_request, receipt.reason)
        # With no fragment, the browser would keep that of the form's action.
        place = "#messages" if name == "say" else "#top"
        if name == "decline" and not Visitor(page_request.site, page_request.visitor.cookies).actor_in(
            page_request.game_id
        ):
            return page_request.go("/open-games?left=1")
        # A game that loses a seat goes on under another id, which the link of the old one does not open.
        if name == "remove" and (plan := page_request.update().plan) and page_request.visitor.actor_in(plan.successor):
            return page_request.go(f"/games/{plan.successor}")
        return page_request.go(f"/games/{page_request.game_id}?done={page_request.ticket}{place}")
    return game_page.shown(page_request, receipt, FAILURES.get(receipt.status, 200))


def check(page_request: PageRequest) -> web.Response:
    """For the script: a dry run of the box, what it should hold after a tap, a file or a hint, and what may follow."""
    try:
        page_request = _with_upload(_mended(_edited(page_request)))
        page_request = _hinted(page_request) if page_request.typed("act") == "hint" else page_request
        is_blank = not page_request.typed("orders")
        receipt = Receipt("checked", 0) if is_blank else _submit(page_request, dry_run=True)
    except SignInFirst:
        raise
    except Denied as error:
        receipt = Receipt("refused", 0, error.reason)
    if receipt.problems or receipt.status == "checked":
        receipt = msgspec.structs.replace(receipt, reason="")
    verdict = page_request.render("verdict", receipt=receipt, told=game_page.told(page_request.update(), receipt))
    typed = _typed(page_request)
    return taps.compressed({"verdict": verdict.text, "orders": typed.text, "overview": taps.overview(typed)})
