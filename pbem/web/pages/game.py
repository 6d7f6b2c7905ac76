"""The game page: the position as one seat knows it, and the forms to answer it with."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from aiohttp import web
from msgspec import structs

from pbem.campaign import absences, advice, entropy, people, reports, study, talk, verdicts
from pbem.campaign.receipts import Receipt
from pbem.campaign.sitting import Sitting
from pbem.campaign.tokens import watch_token
from pbem.campaign.words.topics import TOPICS
from pbem.engine.parsing.requests import REQUESTS
from pbem.engine.report import Example, Paragraph, Section, is_sketch, lines_of
from pbem.history.game import Game
from pbem.storage.rows import Message
from pbem.web.pages.browsing import Browsing
from pbem.web.pages.deadline import deadline_of

# The report's section on the orders last sent, which is folded away while all went well.
_RECEIPT = "Your orders"


def told(sitting: Sitting, receipt: Receipt | None) -> list[Section]:
    """All that a receipt has to say beyond the report."""
    if not receipt:
        return []
    seat = sitting.seat
    asked = advice.answers(sitting.game, seat, receipt.requests) if seat is not None and receipt.requests else []
    # A live check is read again and again, so the page marks its lines in short.
    receipt = structs.replace(receipt, results=(), story=())
    sections = [*verdicts.verdict(receipt), *verdicts.remarks(receipt), *receipt.answers, *asked]
    # The offer has a button, and a "yes" that was written below the orders in the box would repeat them.
    sections = [structs.replace(s, blocks=[b for b in s.blocks if b != Example("yes")]) for s in sections]
    return [section for section in sections if section.blocks]


def _stamp(game: Game, messages: Sequence[Message], headline: str) -> str:
    """Changes when the page has something new to show."""
    return f"{game.position} {messages[-1].id if messages else 0} {'' if game.position else headline}".strip()


def stamp_of(sitting: Sitting) -> str:
    campaign, game, seat = sitting.campaign, sitting.game, sitting.seat
    return _stamp(game, talk.heard_by(campaign, game, seat), reports.headline(campaign, game, seat))


def stamp(browsing: Browsing) -> web.Response:
    return web.Response(text=stamp_of(browsing.sitting()))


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
        "names": sorted({entry.name for entry in catalog}),
    }


def apart_from_sketches(sections: Sequence[Section], has_picture: bool) -> tuple[list[Section], list[Section]]:
    """The sections to show, and those that only draw in text what the picture shows."""

    def only(sketches: bool) -> list[Section]:
        parts = ((s.title, [b for b in s.blocks if (has_picture and is_sketch(b)) == sketches]) for s in sections)
        return [Section(title, blocks) for title, blocks in parts if blocks]

    return only(sketches=False), only(sketches=True)


def page(browsing: Browsing) -> web.Response:
    return shown(browsing, browsing.earlier_receipt())


def shown(browsing: Browsing, receipt: Receipt | None, status: int = 200) -> web.Response:
    sitting, campaign = browsing.sitting(), browsing.campaign
    game, seat, reader = sitting.game, sitting.seat, replace(study.reader(sitting), whole=False)
    headline, messages = reports.headline(campaign, game, seat), talk.heard_by(campaign, game, seat)
    standing, *sections = reports.report(campaign, game, reader, messages=())
    # The page has buttons where a letter has words to reply with.
    first, *more = lines_of(standing.blocks)
    opening = [first.removeprefix(headline).strip(), *([] if sitting.plan else more)]
    vote = [b for b in sections.pop(0).blocks if not isinstance(b, Example)] if game.table.voting.open else []
    picture = reports.picture(campaign, game, reader)
    sections, diagrams = apart_from_sketches(sections, bool(picture))
    is_running = game.status in ("playing", "paused")
    since = game.table.last_answers.get(seat, 0) if seat is not None else 0
    code = watch_token(sitting.row) if seat is not None or sitting.is_organiser else ""
    return browsing.render(
        "game",
        status,
        sitting=sitting,
        game=game,
        seat=seat,
        zone=reader.zone,
        headline=headline,
        opening=[Paragraph(text) for text in opening if text],
        is_asked=people.is_asked(sitting),
        deadline=deadline_of(sitting),
        receipt=receipt,
        told=told(sitting, receipt),
        vote=vote,
        picture=picture,
        sections=[section for section in sections if section.title != _RECEIPT],
        results=[line for section in sections if section.title == _RECEIPT for line in lines_of(section.blocks)],
        diagrams=diagrams,
        prompt=game.prompt_for(seat) if game.status == "playing" else None,
        is_running=is_running,
        is_playing=is_running and seat is not None and seat not in game.play.pending.out,
        away=until if seat is not None and (until := game.table.away.get(seat)) and until > sitting.now else None,
        booked=sorted(absences.booked(sitting, seat).values()) if is_running and seat is not None else [],
        messages=[(message, datetime.fromtimestamp(message.at, UTC)) for message in messages],
        unread=sum(message.position >= since and message.sender != seat for message in messages),
        vocabulary=_vocabulary(game),
        committed=entropy.pending(sitting, seat) if seat is not None else None,
        is_worth_committing=entropy.is_worth_committing(sitting),
        code=code,
        watch_link=code and (campaign.house.link(code) or f"{browsing.site.root}/open/{code}"),
        stamp=_stamp(game, messages, headline),
    )
