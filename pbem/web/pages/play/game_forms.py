"""What the game page's forms do, but for the order box."""

import re
from collections.abc import Callable
from datetime import datetime

from pbem.engine.records import Seat
from pbem.service.commands import outside_games
from pbem.service.errors import Denied
from pbem.service.lobby import amending, creating, invitations
from pbem.service.lobby.seat_specs import seat_from
from pbem.service.people import absences, substitutions
from pbem.service.play import messages
from pbem.service.play.reading import read_words
from pbem.service.play.receipts import Receipt
from pbem.service.play.voting import votes
from pbem.service.scheduling import dates, reminders, waiting
from pbem.service.transactions.permissions import own_seat
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.web.pages.page_request import PageRequest, advising, whole_number

# Forms that are a line of the service's words, with the fields filled in.
_LINES = {
    "resume": "resume",
    "pause": "propose pause until {pause}",
    "draw": "propose draw",
    "abandon": "propose abandon",
    "undo": "undo my last move",
    "ruling": "ruling {correction} because {reason}",
    "pace": "propose pace {pace}",
    "invite": "invite {guest}",
    "substitute": "substitute {substitute}",
    "option": "option {option}",
    "cancel": "cancel game",
    "unwatch": "new spectators code",
}
# What to say of a line that is none of the words.
_UNREAD = {
    "invite": 'Give a mail address, "bot", or "an open seat".',
    "pace": 'Give a part of the pace and then its value, such as "turn 2 days".',
    "substitute": "Give a mail address.",
    "option": 'Give an option and then its value, such as "turn 2 days".',
}


def as_line(page_request: PageRequest, update: GameUpdate, line: str) -> Receipt:
    """`line` names the form's fields in braces."""
    typed = {
        name: " ".join(page_request.required(name).replace(";", ",").split()) for name in re.findall(r"{(\w+)}", line)
    }
    lines = [line.format_map(typed)]
    if not read_words(lines, chat=False)[0].commands:
        raise Denied("unread", _UNREAD.get(page_request.typed("act"), "That cannot be read, so nothing was done."))
    receipt = outside_games.consider(update.uow, lines, update.row.id)
    if problem := next(iter(receipt.problems), None):
        with advising(None if " until " in line or not typed else line.partition("{")[0]):
            raise Denied(
                problem.code, problem.reason, problem.suggestion and problem.suggestion.partition(" because ")[0]
            )
    return Receipt(receipt.status, receipt.position, " ".join(done.note for done in receipt.done) or receipt.reason)


def _say(page_request: PageRequest, update: GameUpdate) -> str:
    addressee = update.seat_named(page_request.typed("to")) if page_request.typed("to") else None
    messages.mark_read(update, whole_number(page_request.typed("last") or "0", "The last message"))
    return f"Your message is sent. {messages.say(update, page_request.typed('message'), addressee)}"


def _vote(page_request: PageRequest, update: GameUpdate) -> str:
    return votes.cast(update, page_request.typed("act") == "yes", whole_number(page_request.typed("vote"), "The vote"))


def _accept(page_request: PageRequest, update: GameUpdate) -> str:
    name = page_request.typed("name")
    return invitations.accept(update, "" if name == update.game.names[own_seat(update)] else name)


def go_away(page_request: PageRequest, update: GameUpdate) -> str:
    """With no first day, it starts now."""
    first, last = page_request.typed("first"), page_request.typed("last") or page_request.required("until")
    period = f"from {first} to {last}" if first else f"until {last}"
    return absences.go_away(update, *dates.read_period(period, update.now, update.uow.zone, "away"))


def end_absence(page_request: PageRequest, update: GameUpdate) -> str:
    """The form names the absence that its page showed."""
    try:
        start, until = (datetime.fromisoformat(t) if t else None for t in map(page_request.typed, ("start", "end")))
    except ValueError:
        until = None
    if not until:
        raise Denied("no_absence", "The form does not say which absence. Please open the page afresh.")
    return absences.end(update, start, until)


def _extend(page_request: PageRequest, update: GameUpdate) -> str:
    seat = update.seat_named(page_request.typed("late")) if page_request.typed("late") else None
    span, date = page_request.typed("span"), page_request.typed("date")
    if bool(span) == bool(date):
        raise Denied("span", f"Give a length of time or a date{', and not both' * bool(span)}.")
    if date:
        return reminders.extend(update, seat, dates.read_moment(date, update.now, update.uow.zone, "extend until"))
    with advising("extend by "):
        more = dates.span_of(span, "extend by")
    return reminders.extend(update, seat, more)


def leaver(page_request: PageRequest, update: GameUpdate) -> Seat:
    if not page_request.typed("leaver"):
        raise Denied("no_seat", "Choose the seat first.")
    return update.seat_named(page_request.typed("leaver"))


def likeliest_leaver(update: GameUpdate) -> Seat | None:
    """Who has declined, or else is alone in holding the game up. Never the organiser."""
    game, answers = update.game, update.plan.answers if update.plan else []
    late = [game.names.index(each.name) for each in waiting.waiting(update) if each.late or each.kind == "invitation"]
    missing = {*late, *(seat for seat, count in game.admin.misses.items() if count)} - {update.seat}
    return answers.index("declined") if "declined" in answers else missing.pop() if len(missing) == 1 else None


def _replace(page_request: PageRequest, update: GameUpdate) -> str:
    return substitutions.replace_player(update, leaver(page_request, update), seat_from(page_request.required("heir")))


_CALLS: dict[str, Callable[[PageRequest, GameUpdate], str]] = {
    "say": _say,
    "yes": _vote,
    "no": _vote,
    "accept": _accept,
    "decline": lambda page_request, update: invitations.decline(update),
    "away": go_away,
    "book": go_away,
    "back": end_absence,
    "extend": _extend,
    "replace": _replace,
    "remove": lambda page_request, update: amending.remove(update, [leaver(page_request, update)]),
    "rematch": lambda page_request, update: creating.rematch(update).row.id,
}


def act(page_request: PageRequest, uow: UnitOfWork) -> Receipt:
    name, update = page_request.typed("act"), uow.open(page_request.game_id)
    if name in _CALLS:
        return Receipt("answered", update.game.position, _CALLS[name](page_request, update))
    if name not in _LINES:
        raise Denied("no_such_act", "The form does not say what to do.")
    return as_line(page_request, update, _LINES[name])
