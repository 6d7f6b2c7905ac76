"""The words with which an organiser runs a table. Their rewinds, rulings and pauses use the players' words."""

import re

from pbem.engine.records import Seat
from pbem.history import events
from pbem.service.commands import drafts
from pbem.service.commands.command import BECAUSE, CommandCall, Word
from pbem.service.errors import Denied
from pbem.service.play import game_master
from pbem.service.play.voting import votes
from pbem.service.transactions.permissions import require_organiser
from pbem.service.transactions.unit_of_work import GameUpdate

_REASON = rf"(?:,? (?:{BECAUSE}|since)\b:? ?(?P<reason>.+))?"
_SETTINGS = "turn|response|grace|weekends|away|misses|dropout"
_EACH = "(.+?) (?:a|per|for a|for each) (turn|response)"
_SPAN = r"\w+ (?:hour|day|week)s?"
_NAMES = r"(?P<names>[^,]{1,40}?(?:, [^,]{1,40}?){0,8})"
_WINNER = r"(?:(?: (?:as|is|are))?(?: the)?(?: joint)? winners?| wins?| ha(?:s|ve) won)"
_ENDINGS = "end the game with", "end game with", "end the game in", "end the game as", "finish the game with"


def _seats(update: GameUpdate, typed: str) -> tuple[Seat, ...]:
    is_one = typed.casefold() in (name.casefold() for name in update.game.names)
    return tuple(sorted(set(map(update.seat_named, [typed] if is_one else re.split(r",? and |, ", typed)))))


def _announce(call: CommandCall) -> str:
    ending = " A blank line ends an announcement." * (call.uow.actor.channel == "mail")
    return game_master.announce(call.update, call["text"]) + ending


def _nudge(call: CommandCall) -> str:
    is_all = call["name"].lower() in ("", "all", "everyone", "everybody", "them")
    require_organiser(update := call.update)
    seats = [None] if is_all else _seats(update, call["name"])
    return " ".join(game_master.nudge(update, seat) for seat in seats)


def _pace(call: CommandCall) -> str:
    changes = {}
    for part in re.split(r",? and |, ?", call["changes"], flags=re.I):
        if found := re.fullmatch(rf"({_SETTINGS})s?(?: ?[=:] ?| to | is | of | )(.+)", part, re.I):
            changes[found[1].lower()] = found[2]
        elif found := re.fullmatch(_EACH, part, re.I):
            changes[found[2].lower()] = found[1]
        elif re.fullmatch(_SPAN, part, re.I):
            changes["turn"] = part
        else:
            raise Denied("usage", f'"{part[:40]}" is no part of the pace. It has these: {drafts.PACE_OPTIONS}.')
    return drafts.change_pace(call.update, changes, call["reason"])


def _declare(call: CommandCall) -> str:
    update, typed = call.update, call["names"]
    require_organiser(update)
    if not typed:
        return votes.propose(update, events.Draw() if call.args.get("draw") else events.Abandon(), call["reason"])
    return votes.propose(update, events.Award(_seats(update, typed)), call["reason"])


GAME_MASTER: list[Word] = [
    Word(
        ("announce", "announcement"),
        r"(?P<text>.+)",
        _announce,
        "announce: TEXT",
        "Write to all the players.",
        near="$",
        free=True,
        trailing=True,
        verbatim=True,
    ),
    Word(
        ("nudge",),
        r"(?P<name>\S+(?: \S+)?(?:(?:,|,? and) \S+(?: \S+)?){0,5})?",
        _nudge,
        "nudge [NAME]",
        "Remind those whom the game waits for.",
    ),
    Word(
        tuple(f"{verb}{pace}" for verb in ("", "propose ", "change ", "set ") for pace in ("pace", "the pace")),
        rf"(?:to |of )?(?P<changes>(?:{_SETTINGS})s?\b.+?|{_EACH}\b.*?|{_SPAN}){_REASON}",
        _pace,
        "pace turn 2 days, grace 12 hours",
        "Propose other time limits for a running game.",
        near=r"$|\d",
        free=True,
        decisive=True,
    ),
    Word(
        ("declare", "declare that", "propose result", "propose the result", *_ENDINGS),
        rf"(?:(?:the game |it )?(?P<draw>a draw|draw|drawn)|no winner|nobody{_WINNER}|{_NAMES}{_WINNER}){_REASON}",
        _declare,
        "declare NAME the winner because REASON",
        'Propose to end the game with that result. Also "declare a draw" and "declare no winner".',
        near=r"$|.*\b(?:winners?|wins?|won|result)\b",
        free=True,
        decisive=True,
    ),
    Word(
        ("declare winner", "declare the winner", "declare winners", "award the game to", "declare a draw between"),
        rf"(?:is )?{_NAMES}{_REASON}",
        _declare,
        free=True,
        decisive=True,
    ),
]
