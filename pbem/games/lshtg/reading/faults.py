"""Which part of an order could not be read. The form alone leaves a player to find that out.

Each stands in for a reader that has failed: it raises if it can name the cause, and else returns no order.
"""

import re
from typing import NoReturn

from pbem.engine import Order, UnreadableOrder
from pbem.games.lshtg.words import SQUARE, Words, match

FOUNDING = "found NAME at X,Y [level N] [no walls]"


def refuse(reason: str, suggestion: Order | None = None) -> NoReturn:
    """With the code of a text that is not in its verb's form, since it may yet prove to be chat."""
    raise UnreadableOrder("usage", reason, suggestion)


def _not_units(text: str) -> NoReturn:
    refuse(f'"{text}" does not say which units. Write "3 Scout", "idle Citizen", "U12" or the name of an army.')


def of_march(words: Words, text: str) -> Order | None:
    if found := match("(.+?) (?:to|towards?|into) (.+)", text):
        if not words.maybe_who(found[1]):
            _not_units(found[1])
        if army := match(r"join (?:the )?(?:army )?(\w+)", found[2]):
            enrol, walk = f"army {army[1]} {found[1]}", f"move {found[1]} to {army[1]}"
            refuse(f'That takes two orders: "{enrol}" enrols them, and "{walk}" takes them there.')
        if not re.search(SQUARE, found[2]):
            refuse(f'"{found[2]}" is no one place. Give a square, as in "move {found[1]} to 5,3", or a city.')
    elif found := match("(.+) (north|south|east|west)(?:[ -]?(?:east|west))?", text):
        refuse(f'Say how far, as in "move {found[1]} 3{text[len(found[1]) :]}".')
    return None


def of_deed(words: Words, verb: str, text: str) -> Order | None:
    """For the verbs that take a square and then "with WHO"."""
    if match(SQUARE, text):
        refuse(f'Say who does it, as in "{verb} {text} with {"3 Citizen" if verb == "work" else "3 Warrior"}".')
    if (found := match("(?:.+? )?with (.+)", text)) and not words.maybe_who(found[1]):
        _not_units(found[1])
    return None
