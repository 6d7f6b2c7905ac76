"""Read the conditions of `if`, and the cues that standing orders and `ask when` watch for."""

import re
from typing import Any, get_args

from pbem.games.warlords import orders
from pbem.games.warlords.orders import Cue, Named
from pbem.games.warlords.words import SQUARE, Words, match, square

_COMPARE = r" ?(<=|>=|<|>|=) ?(\d{1,4})"
_IN_SIGNS = (
    (r"(?:at least|no less than) (\d+)|(\d+)(?: or more|\+)", ">="),
    (r"(?:at most|no more than) (\d+)|(\d+) or (?:less|fewer)", "<="),
    (r"(?:more than|over|above) (\d+)()", ">"),
    (r"(?:less than|fewer than|under|below) (\d+)()", "<"),
)
CONDITIONS = '"PIECE is dead", "PIECE is alive", "PIECE life <= 3", "mp >= 4"'
CUES = (
    '"enemy casts [CARD] [on PIECE]", "enemy summons [CARD]", "enemy uses [CARD]", "enemy attacks [PIECE]", '
    '"PIECE is attacked", "enemy moves", "enemy is about to enter SQUARE", "PIECE is dying", '
    '"I roll [strength] [<= 3]", "enemy turn starts", "enemy turn ends", "enemy has acted"'
)

AFTER_IF = f'After "if" comes a condition, one of {CONDITIONS}; or, for a standing order, one of {CUES}.'

Condition = orders.IsAlive | orders.LifeIs | orders.MindPointsAre


def _in_signs(text: str) -> str:
    """ "I have 4 mind points or more" as "mp >= 4", and "Scout has under 3 life" as "Scout life < 3"."""
    text = re.sub(r"(?i)\b(\d+) (life|mp|mind points)(?: left)? (or \w+)$", r"\1 \3 \2", text)
    for words, sign in _IN_SIGNS:
        text = re.sub(rf"(?i)(?:is |are )?\b(?:{words})", rf"{sign} \1\2", text)
    if found := match(r"I (?:still )?have ([<>]=? )?(\d+) (?:mp|(?:mind )?points)(?: left)?", text):
        return f"mp {found[1] or '>= '}{found[2]}"
    return re.sub(r"(?i) ha(?:s|ve) ([<>]=? \d+) life(?: left)?$", r" life \1", text)


def condition(words: Words, text: str) -> Condition | None:
    text = _in_signs(text)
    found: Any = match(rf"(?:my )?(?:mp|mind points){_COMPARE}", text)
    if found:
        return orders.MindPointsAre(found[1], int(found[2]))
    if found := match(rf"(.+?)(?:'s)? life{_COMPARE}", text):
        comparison: Any = found[2]
        return orders.LifeIs(words.named(found[1]), comparison, int(found[3]))
    if found := match(r"(.+?) (?:(is (?:still )?alive|survives|lives)|is dead|dies)", text):
        return orders.IsAlive(words.named(found[1]), alive=bool(found[2]))
    return None


def _actor(words: Words, text: str) -> Named | None:
    if match("any(?:one|body|thing)?|some(?:one|body|thing)|a", text):
        return None
    side = words.sides.get(text.casefold().removesuffix("'s").removeprefix("the "))
    return Named(side=side) if side else words.named(text)


def cue(words: Words, text: str) -> Cue | None:
    does: Any
    if found := match(r"(.+?) (?:is dying|is about to die|would die)", text):
        return Cue("dies", on=words.named(found[1]))
    if found := match(r"(.+?)(?: is| gets?| am|'m) attacked(?: by (.+))?", text):
        return Cue("attacks", _actor(words, found[2] or "enemy"), on=words.named(found[1]))
    if found := match(rf"(.+?) (?:(?:is|am) about to enter|enters?) (?:({SQUARE})|any square)", text):
        return Cue("enters", _actor(words, found[1]), on=Named(square=square(found[2])) if found[2] else None)
    if found := match(r"(.+?) turn (?:(starts|begins)|ends)", text):
        return Cue("starts" if found[2] else "ends", _actor(words, found[1]))
    if found := match(r"(.+?) ha(?:s|ve) acted", text):
        return Cue("acted", _actor(words, found[1]))
    if found := match(
        rf"(.+?) rolls?(?: (?:for )?({'|'.join(get_args(orders.Purpose))}))?(?:{_COMPARE})?", _in_signs(text)
    ):
        purpose: Any = found[2] and found[2].lower()
        comparison: Any = found[3]
        return Cue("rolls", _actor(words, found[1]), purpose=purpose, comparison=comparison, amount=int(found[4] or 0))
    if found := match(r"(.+?) (cast|play|summon|use)s?(?: (?!on )(.+?))?(?: on (.+))?", text):
        does, what = found[2].lower().replace("play", "cast") + "s", found[3] or "anything"
        card = (
            None
            if match("anything|something|an? (card|creature|ability)", what)
            else "spell"
            if match("(an?y? )?spell", what)
            else words.card(what)
        )
        return Cue(does, _actor(words, found[1]), card, words.named(found[4]) if found[4] else None)
    if found := match(r"(.+?) (?:(attacks)(?: (.+))?|moves)", text) or match(r"(I) (?:(attack)(?: (.+))?|move)", text):
        return Cue(
            "attacks" if found[2] else "moves", _actor(words, found[1]), on=words.named(found[3]) if found[3] else None
        )
    return None
