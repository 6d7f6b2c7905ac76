"""The words of orders that wait for their moment: standing orders, and the conditions of an `if`."""

import re
from typing import Any, get_args

from pbem.engine import Condition, Order, UnreadableOrder
from pbem.games.warleader import orders
from pbem.games.warleader.figures import UnitClass
from pbem.games.warleader.hexes import is_hex
from pbem.games.warleader.orders import ANY, CHARGERS, NEAREST, NEVER, WEAKEST
from pbem.games.warleader.reading import named_phase, named_spell, named_target, named_unit
from pbem.games.warleader.words import Phrase, Words, tokens

_FILTERS = {
    **dict.fromkeys(("any", "anyone", "anything", "all", "will", "nearest"), ANY),
    **dict.fromkeys(("chargers", "charger", "charges", "charging"), CHARGERS),
    **dict.fromkeys(("never", "nobody", "nothing", "none"), NEVER),
    **{word: name for name in get_args(UnitClass) for word in (name, name + "s")},
}
_STANDING = "standing orders", "standing order", "standing"
_COMES = r"(?:comes?|gets?|moves?)"
_APPROACH = re.compile(rf"(.+?) (?:{_COMES} (?:(?:in|into|within) range|(within .+))|(charges?)(?: me| us)?)", re.I)
_SOMEBODY = re.compile(r"(?:(?:an|any|the) )?(?:enemy|enemies)(?: unit)?|they|(?:any|some)(?:one|body|thing)", re.I)
_WAITING = re.compile(
    rf"\bholds? (?:its |their )?fire (?:until|till|unless) (?:.+? {_COMES}|.+?(?: is| are|'re))? ?(?=within )", re.I
)
# What befalls a unit, as the state that it is then in or out of. One that breaks may have fled or gone since.
_FATES: dict[str, tuple[Any, bool]] = {
    **dict.fromkeys(("breaks", "break"), ("unbroken", True)),
    **dict.fromkeys(("flees", "flee"), ("fleeing", False)),
    **dict.fromkeys(("dies", "die"), ("gone", False)),
}


def standing(p: Phrase) -> Order | None:
    p.left = tokens(_WAITING.sub("fire ", p.text))
    p.word("orders", "order")
    p.word("for")
    verbs = "hold fire", "fire", "fires", "shoot", "cast", "casts", "strike", "strikes"
    verb, unit = p.word(*verbs), named_unit(p)
    verb = verb or p.word(*verbs)
    if not unit or not verb:
        return None
    if verb == "hold fire":
        if p.word("until", "till", "unless"):
            raise UnreadableOrder("cue", f'Give a range, as in "standing {unit} fire within 2".')
        return orders.StandingFire(unit, NEVER)
    if verb.startswith("cast"):
        return _standing_cast(p, unit)
    p.word("at", "on")
    target = _FILTERS.get(p.word(*_FILTERS) or "") or p.unit()
    if verb.startswith("strike"):
        p.stuck()
        return orders.StandingStrike(unit, target) if target and target != NEVER else None
    within = phase = None
    if p.word("who", "that", "which"):
        p.word("comes", "come", "gets", "moves", "is")
    while not p.done:
        if p.word("in range"):
            continue
        if p.word("within range", "within", "at range", "range"):
            if (within := p.number()) is None:
                return None
        elif not p.word("in", "during"):
            if not target:
                p.stuck()
            return None
        elif (phase := named_phase(p)) not in ("movement", "defense"):
            raise UnreadableOrder("phase", "The Defender fires in the Movement and Defense Phases (rules 3.13, 3.14).")
    return orders.StandingFire(unit, target or ANY, within, phase)


def _standing_cast(p: Phrase, unit: str) -> Order | None:
    spell = named_spell(p)
    target = phase = keep = None
    while spell and not p.done:
        if p.word("keep", "keeping"):
            if (keep := p.number()) is None:
                return None
            p.word("points", "point")
        elif p.word("in range", "within range", "who comes", "that comes"):
            continue
        elif p.word("in", "during"):
            if (phase := named_phase(p)) not in ("defense", "battle"):
                raise UnreadableOrder(
                    "phase", "The Defender casts in the Defense and Battle Phases (rules 3.14, 3.15)."
                )
        elif target:
            return None
        else:
            p.word("on", "at")
            word = p.word(WEAKEST, "weakest", NEAREST, "closest", "anyone", "anybody", "anything", ANY)
            if not (target := (WEAKEST if word.startswith("weakest") else NEAREST) if word else named_target(p)):
                return None
    return orders.StandingCast(unit, spell, target or NEAREST, phase, keep) if spell else None


def cancel(p: Phrase) -> Order | None:
    everyone = p.word("all", "everything")
    named = p.word(*_STANDING)
    p.word("for", "of")
    if p.done:
        return orders.Cancel() if everyone or named else None
    unit = named_unit(p)
    p.word(*_STANDING)
    return orders.Cancel(unit) if unit else None


def ask(p: Phrase) -> Order | None:
    p.word("me")
    p.word("at", "on")
    word = p.word("contact", "never")
    return orders.Ask(word == "contact") if word else None


def condition(p: Phrase) -> Condition | None:
    subject = p.target(located=False)
    if not subject:
        p.stuck()
        return None
    if not is_hex(subject) and (fate := p.word(*_FATES)):
        return orders.UnitIs(subject, *_FATES[fate])
    negated = p.word("is not", "isn't", "are not", "aren't", "is", "are") not in ("is", "are", None)
    if is_hex(subject):
        word = p.word("empty", "open", "free", "occupied")
        return orders.HexIsEmpty(subject, negated != (word == "occupied")) if word else None
    p.word("still")
    if p.word("gone", "eliminated", "dead", "destroyed", "killed"):
        return orders.UnitIs(subject, "gone", negated)
    state: Any = p.word("fit", "shaken", "broken", "fleeing", "engaged", "pinned", "unbroken")
    return orders.UnitIs(subject, state, negated) if state else None


def on_approach(words: Words, when: str, then: str) -> Order | None:
    """ "if an enemy comes within 2, Crossbows 1 fire" is about the enemy's turn, and so a standing order."""
    if not (cue := _APPROACH.fullmatch(when)):
        return None
    who = ANY if _SOMEBODY.fullmatch(cue[1]) else cue[1]
    then = re.sub(r"(?i) (?:at |on )?(?:it|them)\b", "", then)
    if (shot := re.fullmatch(r"(?i)(?:fire|shoot) (?:with )?(.+)", then)) and (who == ANY or not cue[3]):
        text = f"{shot[1]} fire {CHARGERS if cue[3] else who} {cue[2] or ''}"
    elif (spell := re.fullmatch(r"(?i)cast (.+) with (.+)", then)) and not cue[2] and not cue[3]:
        text = f"{spell[2]} cast {spell[1]} on {who}"
    else:
        raise UnreadableOrder("cue", 'Only a standing order waits for the enemy. "help standing" has their forms.')
    phrase = Phrase(words, text)
    order = standing(phrase)
    return order if phrase.done else None
