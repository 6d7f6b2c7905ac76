"""Words for going away and coming back."""

import re

from pbem.service.commands.command import CommandCall, Word
from pbem.service.errors import Denied, NotMeant
from pbem.service.people import absences
from pbem.service.scheduling import dates

_A_TIME = re.compile(
    r"\d|(?:mon|tues|wednes|thurs|fri|satur|sun|to|\b)days?\b|\b(?:mon|tues?|wed|thu|thurs|fri|sat|sun)$"
    r"|week|month|fortnight|\bhours?\b|tomorrow|tonight|^(?:until|till?) ",
    re.I,
)
_MENTION = re.compile(r"\b(?:I'm|I am|I'll be|I will be) (?:away(?= )|on holiday|on vacation)", re.I)
# It does not run on into another sentence.
_PERIOD = r"(?P<period>(?:(?![.!?] [A-Za-z]+ [A-Za-z]+ [A-Za-z]).)+?)(?P<so>,? so\b.*)?"
_SENTENCES = (
    "on holiday",
    "on vacation",
    *(
        f"{who} {where}"
        for who in ("i'm", "im", "i am", "i'll be", "i will be", "i'm going", "i am going")
        for where in ("away", "on holiday", "on vacation")
    ),
)


def _away(call: CommandCall) -> str:
    start, until = dates.read_period(call["period"], call.uow.now, call.uow.zone, "away")
    return absences.go_away(call.update, start, until)


def _in_a_sentence(call: CommandCall) -> str:
    """It was not written as an order, so it costs no turn if it cannot be carried out."""
    try:
        return _away(call)
    except Denied as error:
        raise NotMeant(error.code, f"Your clock runs on. {error.reason}", error.suggestion) from None


def _names_a_time(found: re.Match[str]) -> bool:
    return bool(_A_TIME.search(found["period"]))


def remark_on(chat: str) -> str:
    """For a line that is none of these words, but whose writer may think it is."""
    return 'Your clock stops only for a line such as "away until 5 May".' if _MENTION.search(chat) else ""


AWAY: list[Word] = [
    Word(
        ("away",),
        _PERIOD,
        _away,
        "away until DATE",
        'Stop your clock. Also "away for 5 days" and, to book ahead, "away from DATE to DATE".',
        near="$",
        only_if=_names_a_time,
        trailing=True,
    ),
    Word(_SENTENCES, _PERIOD, _in_a_sentence, only_if=_names_a_time, trailing=True),
    Word(
        ("back", "i'm back", "i am back"),
        "",
        lambda call: absences.come_back(call.update),
        "back",
        "End your absence early.",
        soft=True,
    ),
    Word(
        ("cancel absence", "cancel my absence", "cancel my absences", "cancel my holiday", "cancel my vacation"),
        "",
        lambda call: absences.cancel(call.update),
        "cancel my absence",
        "Drop what you have booked.",
    ),
]
