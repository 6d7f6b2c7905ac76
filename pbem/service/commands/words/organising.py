"""The organiser's words."""

import re

from pbem.service.commands.command import CommandCall, Word
from pbem.service.errors import NotMeant
from pbem.service.lobby import amending, invitations
from pbem.service.lobby.seat_specs import seat_from
from pbem.service.people import substitutions
from pbem.service.scheduling import reminders

_UNTIL = r"(?:(?:until|till?|to|through|thru) (?P<date>.+)|(?:for|by) (?P<span>.+))"


def _extend(call: CommandCall) -> str:
    update, name = (
        call.update,
        re.sub(r"(?:the )?(?:deadlines?|invitations?|time)(?: of| for)?|'s\b", "", call["who"], flags=re.I),
    )
    seat = None if name.strip().lower() in ("", "all", "everyone") else update.seat_named(name.strip())
    until = call.moment("extend" if seat is None else f"extend {update.game.names[seat]}")
    return reminders.extend(update, seat, until if call["date"] else until - call.uow.now)


def _replace(call: CommandCall) -> str:
    return substitutions.replace_player(call.update, call.update.seat_named(call["name"]), seat_from(call["heir"]))


def _remove(call: CommandCall) -> str:
    update = call.invitation
    if not update.plan:
        raise NotMeant("begun", 'A game that has begun keeps its seats. Its organiser can "replace" a player.')
    names = re.split(r", ?(?:and )?| and ", call["names"])
    return amending.remove(update, sorted({update.seat_named(name) for name in names}))


ORGANISING: list[Word] = [
    Word(
        ("extend",),
        rf"(?P<who>.*?) ?\b{_UNTIL}",
        _extend,
        "extend [NAME] by 2 days",
        'Put a deadline back. Also "until DATE".',
        near=r"$|.*\d|.*deadline",
    ),
    Word(
        ("replace",),
        r"(?P<name>.+?) (?:with|by) (?P<heir>.+)",
        _replace,
        "replace NAME with ADDRESS|bot",
        "Give a seat to someone else.",
        near=r".*@",
        decisive=True,
    ),
    Word(
        ("remove", "uninvite", "start without", "begin without", "play without"),
        r"(?!address |webhook)(?P<names>[^\s,]+(?:,? [^\s,]+){0,6})",
        _remove,
        "remove NAME",
        'Go on without that seat, before the game begins. Until then "invite" and "option" work too.',
        decisive=True,
    ),
    Word(
        ("cancel game", "cancel the game"),
        "",
        lambda call: invitations.cancel(call.invitation),
        "cancel game",
        "Call off a game that has not begun.",
    ),
]
