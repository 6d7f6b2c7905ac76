"""The game page: the position as one seat knows it, and the forms to answer it with."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from aiohttp import web
from msgspec import structs

from pbem.engine.orders import Problem
from pbem.engine.parsing.requests import REQUESTS
from pbem.engine.render.report import Example, Paragraph, Section, attachments, is_sketch, lines_of
from pbem.history.game import Game
from pbem.history.reports.briefing import STORY
from pbem.service.audit import histories
from pbem.service.club import archive
from pbem.service.commands.topics import TOPICS
from pbem.service.lobby import invitation_text
from pbem.service.people import absences
from pbem.service.people.tokens import watch_token
from pbem.service.play import entropy, help, receipt_text, reports
from pbem.service.play.messages import heard_by, text_for, unread
from pbem.service.play.receipts import Receipt
from pbem.service.scheduling import waiting
from pbem.service.transactions.permissions import is_organiser
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.rows import Message
from pbem.web.pages.page_request import PageRequest
from pbem.web.pages.play import game_forms
from pbem.web.pages.play.deadline import deadline_of

# The report's section on the orders last sent, which is folded away while all went well.
_RECEIPT = "Your orders"


class Fix(Example, frozen=True):
    """A suggestion that stands in for a faulty order on this line of the box."""

    line: int = 0


def told(update: GameUpdate, receipt: Receipt | None) -> list[Section]:
    """All that a receipt has to say beyond the report."""
    if not receipt:
        return []
    seat = update.seat
    asked = help.answers(update.game, seat, receipt.requests) if seat is not None and receipt.requests else []
    # A live check is read again and again, so the page marks its lines in short.
    receipt = structs.replace(receipt, results=(), story=())
    verdict = [_with_fixes(section, receipt.problems) for section in receipt_text.verdict(receipt)]
    sections = [*verdict, *receipt_text.remarks(receipt), *receipt.answers, *asked]
    # The offer has a button, and a "yes" that was written below the orders in the box would repeat them.
    sections = [structs.replace(s, blocks=[b for b in s.blocks if b != Example("yes")]) for s in sections]
    return [section for section in sections if section.blocks]


def _with_fixes(verdict: Section, problems: Sequence[Problem]) -> Section:
    blocks, at = list(verdict.blocks), 0
    for problem in problems:
        if problem.line and problem.suggestion and Example(problem.suggestion) in blocks[at:]:
            at = blocks.index(Example(problem.suggestion), at)
            blocks[at] = Fix(problem.suggestion, line=problem.line)
    return structs.replace(verdict, blocks=blocks)


def _stamp(game: Game, messages: Sequence[Message], headline: str) -> str:
    """Changes when the page has something new to show."""
    return f"{game.position} {messages[-1].id if messages else 0} {'' if game.position else headline}".strip()


def stamp_of(update: GameUpdate) -> str:
    service, game, seat = update.service, update.game, update.seat
    return _stamp(game, heard_by(service, game, seat), reports.headline(service, game, seat))


def stamp(page_request: PageRequest) -> web.Response:
    return web.Response(text=stamp_of(page_request.update()))


def sent(page_request: PageRequest) -> web.Response:
    """For the script: whether the form with this ticket was acted on, though its answer may never have arrived."""
    return web.json_response(bool(page_request.actor and page_request.earlier_receipt()))


def _vocabulary(game: Game) -> dict[str, object]:
    """For completion. The script adds the picture's pieces and places."""
    grammar, rules = game.grammar, game.play.ruleset
    forms = {word.openers[0]: (word.usage, word.summary) for word in TOPICS["table"][1] if word.summary}
    forms |= {word: (word, summary) for word, summary in REQUESTS.items()}
    forms |= {"if": ("if CONDITION then ORDER", grammar.condition_usage)} if grammar.condition_usage else {}
    own = {word: (verb.usage, verb.summary) for verb in grammar.verbs for word in verb.words}
    catalog: Sequence[Any] = rules.catalog()
    return {
        "forms": [[word, *form] for word, form in {**own, **forms, **own}.items()],
        "verbs": list(own),
        "names": sorted({entry.name for entry in catalog}),
    }


def apart_from_sketches(sections: Sequence[Section], has_picture: bool) -> tuple[list[Section], list[Section]]:
    """The sections to show, and those that only draw in text what the picture shows."""

    def only(sketches: bool) -> list[Section]:
        parts = ((s.title, [b for b in s.blocks if (has_picture and is_sketch(b)) == sketches]) for s in sections)
        return [Section(title, blocks) for title, blocks in parts if blocks]

    return only(sketches=False), only(sketches=True)


def page(page_request: PageRequest) -> web.Response:
    return shown(page_request, page_request.earlier_receipt())


def shown(page_request: PageRequest, receipt: Receipt | None, status: int = 200) -> web.Response:
    update, service = page_request.update(), page_request.service
    game, seat, reader = update.game, update.seat, replace(histories.reader(update), whole=False)
    headline, messages = reports.headline(service, game, seat), heard_by(service, game, seat)
    standing, *sections = reports.report(service, game, reader, messages=())
    # The page has buttons where a letter has words to reply with.
    first, *more = lines_of(standing.blocks)
    opening = [first.removeprefix(headline).strip(), *([] if update.plan else more)]
    vote = [b for b in sections.pop(0).blocks if not isinstance(b, Example)] if game.admin.voting.open else []
    seen_since = sections.pop(0) if vote else None
    picture = reports.picture(service, game, reader)
    sections, diagrams = apart_from_sketches(sections, bool(picture))
    is_running = game.status in ("playing", "paused")
    written_to = [message.addressee for message in messages if seat is not None and message.sender == seat]
    code = watch_token(update.row) if seat is not None or is_organiser(update) else ""
    return page_request.render(
        "game",
        status,
        update=update,
        publishing=archive,
        is_organiser=is_organiser(update),
        game=game,
        seat=seat,
        zone=reader.zone,
        headline=headline,
        opening=[Paragraph(text) for text in opening if text],
        is_asked=waiting.is_asked(update),
        deadline=deadline_of(update),
        receipt=receipt,
        sent=page_request.asked("done") if receipt and not page_request.form else "",
        told=told(update, receipt),
        vote=vote,
        seen_since=seen_since,
        picture=picture,
        sections=[section for section in sections if section.title not in (_RECEIPT, STORY, invitation_text.CHANGES)],
        story=[line for section in sections if section.title == STORY for line in lines_of(section.blocks)],
        story_files=attachments(section for section in sections if section.title == STORY),
        results=[line for section in sections if section.title == _RECEIPT for line in lines_of(section.blocks)],
        diagrams=diagrams,
        prompt=game.prompt_for(seat) if game.status == "playing" else None,
        is_running=is_running,
        is_playing=is_running and seat is not None and seat not in game.play.pending.out,
        away=absences.away_until(update, seat) if seat is not None else None,
        leaver=game_forms.likeliest_leaver(update) if is_organiser(update) else None,
        booked=sorted(absences.booked(update, seat).values()) if is_running and seat is not None else [],
        messages=[
            (message, datetime.fromtimestamp(message.at, UTC), text_for(message, reader.zone)) for message in messages
        ],
        unread=unread(service, game, seat, messages) if seat is not None else [],
        addressee=written_to[-1] if written_to else None,
        vocabulary=_vocabulary(game),
        committed=entropy.pending(update, seat) if seat is not None else None,
        is_worth_committing=entropy.is_worth_committing(update),
        code=code,
        watch_link=code and (service.config.link(code) or f"{page_request.site.root}/open/{code}"),
        stamp=_stamp(game, messages, headline),
    )
