"""Orders whose verbs read their own text, as a deck list's must and any game's may."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pbem.engine.orders import During, End, If, UnknownName, UnreadableOrder, plain_orders
from pbem.engine.parsing.declarations import Declarations
from pbem.engine.parsing.text import plain
from pbem.engine.parsing.words import slips
from pbem.engine.parsing.words.terms import Terms

MAX_ORDER_LENGTH = 8000
_BEFORE = "filler", "joint", "and", "greeting", "pause", "first"
_AFTER = frozenset(("too", "now", "thanks", "please", ",", "first"))
_VERB = re.compile(r"([^\s:,]*)[\s:,]*(.*)", re.S)
_PHASED = re.compile(r"(\w+)(?: phase)? ?: ?(.+)", re.I)


def opens(grammar: Declarations, terms: Terms, start: int) -> int | None:
    """Where such an order begins, past any "I'll" and "then"."""
    while start < terms.stop:
        key = terms.text.tokens[start].key
        is_qualified = key in grammar.phases or (key == "if" and (grammar.condition or grammar.standing))
        if key in grammar.text_verbs or (is_qualified and not grammar.tests):
            return start
        if not (ends := terms.ends(start, *_BEFORE, "player")):
            break
        start = max(ends)
    return None


def read(grammar: Declarations, terms: Terms, start: int) -> tuple[list[Any], int] | None:
    """The orders from here, and where they stop. They take the whole sentence if they can, or else up to a joint."""
    text, first = terms.text, None
    joints = [
        at for at in range(start + 1, terms.stop) if terms.ends(at, "and") or text.tokens[at].key in (",", "then")
    ]
    stop = terms.stop
    while stop > start + 1 and text.tokens[stop - 1].key in _AFTER:
        stop -= 1
    for end in dict.fromkeys((terms.stop, stop, *joints[:3])):
        try:
            if (orders := _orders(grammar, plain(text, start, end))) is not None:
                return orders, end
        except UnreadableOrder as error:
            first = first or error
            if error.is_understood:
                break
    if first:
        first.suggestion = first.suggestion or _respelled(grammar, plain(text, start, stop))
        raise first
    return None


def reworded(grammar: Declarations, words: str) -> list[Any] | None:
    """For a text with no verb first. A guess is raised as the suggestion of an UnreadableOrder."""
    with suppress(UnreadableOrder):
        if (meant := grammar.rephrase(words)) and (orders := _orders(grammar, meant)):
            return orders
    if guess := next(filter(None, (_respelled(grammar, each) for each in _guesses(grammar, words))), None):
        raise UnreadableOrder("unknown_verb", "It does not start with one of the game's verbs.", guess)
    return None


def _guesses(grammar: Declarations, words: str) -> Iterator[str]:
    word, _, rest = words.partition(" ")
    if len(word) > 2 and rest:
        near = slips.mended(word.lower(), {}, {verb: verb for verb in grammar.text_verbs})
        yield from (f"{sense.value} {rest}" for sense in near)
    with suppress(UnreadableOrder):
        yield from grammar.rewordings(words) if grammar.rewordings else ()


def _orders(grammar: Declarations, words: str) -> list[Any] | None:
    if len(words) > MAX_ORDER_LENGTH:
        raise UnreadableOrder("too_long", f"An order may be {MAX_ORDER_LENGTH} characters long at most.")
    try:
        order = _qualified(grammar, words)
    except UnreadableOrder:
        if (parts := list(grammar.expand(words))) == [words]:
            raise
        return [_qualified(grammar, part) for part in parts]
    return None if order is None else [order]


def _qualified(grammar: Declarations, words: str) -> Any:
    found = _PHASED.fullmatch(words)
    is_held = found and found[1].lower() in grammar.phases and _verb_of(found[2])[0] in (*grammar.text_verbs, "if")
    order = During(found[1].lower(), _branching(grammar, found[2])) if found and is_held else _branching(grammar, words)
    check_unconditional(order)
    return order


def check_unconditional(order: Any) -> None:
    if isinstance(order, During | If) and (fixed := [each for each in plain_orders(order) if each.anytime]):
        raise UnreadableOrder("unconditional", f'"{fixed[0]}" acts at once, so it must stand alone.', fixed[0])


def _branching(grammar: Declarations, words: str) -> Any:
    if _verb_of(words)[0] != "if":
        return _plain(grammar, words)
    found = re.fullmatch(r"if (.+?)(?:,? then|,) (.+?)(?:,? (?:else|otherwise) (.+))?", words, re.I)
    if not found:
        raise UnreadableOrder("usage", 'The form is "if CONDITION then ORDER", with "else ORDER" if you like.')
    if grammar.standing and not found[3] and (standing := grammar.standing(found[1], found[2])):
        return standing
    if not grammar.condition or (condition := grammar.condition(found[1])) is None:
        raise UnreadableOrder("condition", f"A condition has one of these forms: {grammar.condition_usage}.")
    return If(condition, _branch(grammar, found[2]), _branch(grammar, found[3]) if found[3] else None)


def _branch(grammar: Declarations, words: str) -> Any:
    if _verb_of(words)[0] not in grammar.text_verbs:
        words = grammar.rephrase(words) or words
    return _plain(grammar, words) or (End() if words.lower() == "end" else grammar.parse(words))


def _plain(grammar: Declarations, words: str) -> Any:
    """None leaves the words to the forms."""
    word, rest = _verb_of(words)
    verbs = grammar.text_verbs.get(word, [])
    order = next((order for verb in verbs if (order := verb.read(rest)) is not None), None)
    if order is None and verbs and not any(word in form.words for form in grammar.forms):
        raise UnreadableOrder("usage", f'The form is "{verbs[0].usage}".')
    return order


def _respelled(grammar: Declarations, words: str) -> Any:
    for _ in range(3):
        try:
            return _qualified(grammar, words)
        except UnknownName as error:
            if not error.nearest:
                break
            words = words.replace(error.typed, error.nearest, 1)
        except UnreadableOrder:
            break
    return None


def _verb_of(words: str) -> tuple[str, str]:
    found = _VERB.match(words)
    assert found
    return found[1].lower(), found[2]
