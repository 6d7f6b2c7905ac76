"""The words inside an order: squares, numbers, names, and who is meant."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from msgspec.structs import replace

from pbem.engine import Names, UnknownName, UnreadableOrder
from pbem.games.lshtg.figures import Data
from pbem.games.lshtg.orders import ANYONE, EVERYONE, HERO, LONGEST_LIST, RANKS, CityCalled, Heading, Pick
from pbem.games.lshtg.pieces import SECTIONS, Batch
from pbem.games.lshtg.profiles import COSTLY, plain_profile

T = TypeVar("T")

SQUARE = r"[1-9][0-9]?,[1-9][0-9]?"
NUMBER = r"[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9}"
LABEL = r"[^\W\d_][\w'-]{0,19}"
PLACE = rf"{SQUARE}|{LABEL}"
NOTHING = "nothing|none|default|off|clear|stop"
_SPELT = "one two three four five six seven eight nine ten eleven twelve"
_COUNT = rf"[1-9][0-9]{{0,2}},[0-9]{{3}}|[1-9][0-9]{{0,5}}|{_SPELT.replace(' ', '|')}"
_ALL = ("all", "everyone", "everybody", "everything", "units")
_KEYWORDS = """
    a aloft an and army as at back capital capture city coin coins default else enemies enemy except from hidden hide
    hiding idle in instead into mana my nearest nothing of off on otherwise out production queue raze repeat stack the
    then to using via wall with
"""
# After a verb such as "work" or "stop", these make chat and not an order.
_SMALL_TALK = (
    "again already anyway hard here it late later me now please so soon that them there this today too up us you"
)
# What lies on the map, or is done there. "Found gold at 5,5" founds no city, and "rally Home to mine" no army.
_SIGHTS = """
    farm farming gold item lava mine mining mountain next nobody rally rallying rest some someone something treasure
"""
_RESERVED = {*_ALL, *SECTIONS, *RANKS, HERO, ANYONE, *f"{_SPELT} {_KEYWORDS} {_SMALL_TALK} {_SIGHTS}".split()}
_IDLE = "idle|free|spare|other|last|remaining|more|rest of (?:the|my)"
_DIRECTION = "(?:north|south)[ -]?(?:east|west)|north|south|east|west|up|down|left|right"
_COMPASS = {"up": "north", "down": "south", "left": "west", "right": "east"}
# Words that chat has little use for.
_JARGON = re.compile(
    rf"(?<![\d,]){SQUARE}(?![\d,])|\b(?:[US]\d+|(?:in|at|to|'s) Home|Home's"
    r"|(?i:hero|army|queue|garrison|(?:the|my|enemy|\w+'s) capital|the (?:mine|farm|rally)|casters?|golems?|mining"
    r"|level up|go outside|hold (?:fire|position)|stay put|(?:wand|staff|blade|cloak) of))\b"
)


def match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, plain(text), re.I)


@lru_cache(maxsize=64)
def plain(text: str) -> str:
    """With every square as "5,3", whether typed "(5, 3)" or "05,03", and "w/" spelt out."""
    text = text.replace(" w/o ", " without ").replace(" w/ ", " with ")
    square = r"[(\[]? ?(?:0(?=[0-9]\b))?([0-9]{1,2}) ?, ?(?:0(?=[0-9]\b))?([0-9]{1,2})(?![\w/])(?: ?[)\]])?"
    return " ".join(re.sub(rf"(?<![\w,#])(?! ){square}", r"\1,\2", text).split())


def cut(pattern: str, text: str) -> tuple[str, re.Match[str] | None]:
    """The text without the first phrase that fits the pattern, and that phrase."""
    found = re.search(rf"(?:^|,? )(?:{pattern})(?=$|,? )", text, re.I)
    return (plain(text[: found.start()] + text[found.end() :]).strip(" ,"), found) if found else (text, None)


def number(text: str) -> int:
    spelt = _SPELT.split()
    return spelt.index(text.lower()) + 1 if text.lower() in spelt else int(text.replace(",", ""))


def items(text: str) -> list[str]:
    """The parts of a list, at its commas and "and"s, but not at the comma in a square."""
    parts = re.split(
        r"(?:(?<![0-9]),|,(?![0-9])) ?(?:(?:and|then) )?| (?:and then|and|then|&|\+) ", plain(text), flags=re.I
    )
    if len(parts) > LONGEST_LIST:
        raise UnreadableOrder("too_many", f"A list may have {LONGEST_LIST} entries at most.")
    return [part.strip() for part in parts if part.strip()]


def all_of(found: list[T | None]) -> tuple[T, ...] | None:
    return tuple(item for item in found if item) if found and all(found) else None


class Words:
    def __init__(self, data: Data, players: Sequence[str] = ()) -> None:
        self.data = data
        self.players = {word.casefold() for name in players for word in name.split()}
        self.kinds = Names("unit", {figures.name: figures.aliases for figures in data.units})
        self.spells = Names("spell", {spell.name: spell.aliases for spell in data.spells})
        self.purchases = Names(
            "enhancement",
            {**{e.name: (*e.aliases, e.name.removesuffix("s")) for e in data.enhancements}, "Walls": ("Wall",)},
        )
        learnt = [ability for figures in data.units for ability in figures.abilities]
        self.abilities = Names("ability", {ability.name: _spellings(ability.name) for ability in learnt})
        every = [*learnt, *(special for figures in data.units for special in figures.specials)]
        costly = {a.name: _spellings(a.name) for a in every if any(getattr(a.gives, part) for part in COSTLY)}
        fighting = {s.name: s.aliases for s in data.spells if s.effect in ("blast", "hex", "fireball", "heal", "mend")}
        self.permits = Names("ability", costly | fighting)

    def mentions(self, text: str) -> bool:
        return bool(_JARGON.search(text)) or any(names.mentioned_in(text) for names in (self.kinds, self.purchases))

    def new_name(self, text: str) -> str:
        text = text.strip('"')
        if not re.fullmatch(LABEL, text):
            joined = "".join(word[:1].upper() + word[1:] for word in re.findall(r"\w+", text))[:20]
            hint = f", such as {joined}" if re.fullmatch(LABEL, joined) else ""
            raise UnreadableOrder("name", f"A name is one word of up to 20 letters and digits{hint}.")
        if text.lower() in _RESERVED or self.kinds.get(text):
            raise UnreadableOrder("name", f'"{text}" already means something in orders. Choose another name.')
        return text

    def place(self, text: str) -> str | None:
        """A square, or the name of one of the player's cities or units."""
        found = match(rf"(?:the |my )?(?:city (?:of |at )?|square )?({PLACE}|#[0-9]{{1,9}})", self._unspaced(text))
        if not found or found[1].lower() in _RESERVED - {"capital", HERO}:
            return None
        return (self._name(found[1]) or found[1]).replace(" ", "")

    def city_called(self, text: str) -> CityCalled | None:
        """ "Town2", "Ben", "Ben's capital" or "the enemy capital"."""
        if found := match(rf"(?:the )?(?:([^ ,:]{{1,40}}?)(?:'s|(?<=s)')|enemy|their) (?:city of )?({LABEL})", text):
            return CityCalled(found[2], found[1] or "enemy")
        name = self.place(text)
        return CityCalled(name) if name and re.fullmatch(LABEL, name) and not self.kinds.get(name) else None

    def heading(self, text: str) -> tuple[str, Heading] | None:
        """What comes before a closing "2 north" or "north 2 squares", and that."""
        steps, direction = rf"(?P<steps>{_COUNT})(?: (?:squares?|steps?|spaces?))?", f"(?P<direction>{_DIRECTION})"
        start = r"(?P<start>.+?)(?<!,)(?<! and)(?<! to)"
        found = match(f"{start} {steps} {direction}", text) or match(f"{start} {direction} (?:by )?{steps}", text)
        if not found:
            return None
        word = re.sub("[ -]", "", found["direction"].lower())
        way: Any = _COMPASS.get(word, word)
        return found["start"], Heading(number(found["steps"]), way)

    def producer(self, text: str) -> str | None:
        if match("(?:all|every|each|both)(?: of)?(?: my)?(?: cities| city)?|every(?:where|thing|one)", text):
            return EVERYONE
        return self.place(text)

    def _unspaced(self, text: str) -> str:
        """A place is one word, even if it is a type such as Flying City."""
        return (self.kinds.get(text) or "").replace(" ", "") or text

    def _name(self, text: str) -> str | None:
        if found := re.fullmatch(r"([us#]) ?0*([0-9]{1,9})", text, re.I):
            return f"{'S' if found[1] in 'sS' else 'U'}{found[2]}"
        if text.lower() in (HERO, ANYONE):
            return text.lower()
        return EVERYONE if text.lower() in _ALL else self.kinds.get(text)

    def pick(self, text: str) -> Pick | None:
        """Raises UnknownName only for a near miss of a type, since anything else may be chat."""
        found = match(
            rf"(?:(?:(?P<count>{_COUNT})(?: ?x)?|(?P<one>an?|another)|(?P<two>both)"
            r"|all(?! (?:at|in|from) )) (?:of )?)?(?:the |my )?"
            rf"(?P<idle>(?:{_IDLE}) )?(?:army |stack )?(?P<name>.+?)(?: x ?(?P<times>{_COUNT}))?"
            rf"(?: (?:at|in|on|from) (?:the |my )?(?:(?:mine|farm) at )?(?P<at>{PLACE}))?",
            text,
        )
        if not found:
            return None
        typed = found["name"].strip('"')
        kind, _, own = typed.rpartition(" ")
        name = self._name(typed)
        if not name and (not kind or self.kinds.get(kind)) and own.lower() not in _RESERVED:
            # Letters call a unit by its type and then its number or name, and players copy that.
            name = self._name(own) or (own if re.fullmatch(LABEL, own) else None)
        if not name:
            if own.lower() not in _RESERVED:
                self._refuse_near_miss(typed)
            return None
        if not (at := found["at"] and self.place(found["at"])) and found["at"]:
            return None
        count = found["count"] or found["times"] or (found["one"] and "1") or (found["two"] and "2")
        idle = bool(found["idle"]) or (found["one"] or "").lower() == "another"
        return Pick(name, number(count) if count else None, idle, at)

    def _refuse_near_miss(self, typed: str) -> None:
        if (new := match("(?:new|newest|fresh) (.+)", typed)) and (kind := self.kinds.get(new[1])):
            # The nearest name would be the whole type, with all those who are busy.
            raise UnknownName("unit", typed, f"idle {kind}")
        try:
            self.kinds.find(typed)
        except UnknownName as error:
            if error.nearest:
                raise

    def who(self, text: str) -> tuple[Pick, ...] | None:
        wanted, *unwanted = re.split(r"(?i),? (?:except(?: for)?|but(?: not)?|apart from) ", text)
        left_out = [self.pick(part) for part in items(", ".join(unwanted))]
        picks = [self.pick(part) for part in items(wanted)]
        every = [*picks, *(pick and replace(pick, but=True) for pick in left_out)]
        if (few := match(f"all but ({_COUNT}) (?:of )?(.+)", text)) and (kind := self.kinds.get(few[2])):
            both = [f'"{who} except {few[1]} {kind}"' for who in (kind, EVERYONE)]
            raise UnreadableOrder("which_all", f"Write {both[0]} or, to take in every other type too, {both[1]}.")
        return all_of(every) if picks and len(every) <= LONGEST_LIST else None

    def maybe_who(self, text: str) -> tuple[Pick, ...] | None:
        with suppress(UnknownName):
            return self.who(text)
        return None

    def is_hero(self, text: str) -> bool:
        return self.kinds.get(text) in self.data.settings.heroes

    def only_works(self, pick: Pick) -> bool:
        figures = pick.name in self.data.unit and plain_profile(self.data, pick.name)
        return bool(figures and figures.works and figures.unarmed)

    def is_general(self, pick: Pick) -> bool:
        """Whether it could mean units in many squares, so that an "at" after it must say which."""
        figures = self.data.unit.get(pick.name)
        return pick.name == EVERYONE or (figures is not None and figures.group != "hero")

    def batch(self, text: str) -> Batch | None:
        found = match(rf"(?:({_COUNT})(?: ?x)? )?(?:more )?(.+?)(?: (?:x ?)?([1-9][0-9]{{0,5}}))?", text)
        return Batch(self.kinds.find(found[2]), number(found[1] or found[3] or "1")) if found else None

    def is_uncounted(self, text: str) -> bool:
        """Whether it is a plural with no number."""
        return bool(self.kinds.get(text)) and text.lower().endswith(("s", "men"))

    def rank(self, text: str) -> str:
        word = re.sub(r"^the | first$", "", text.lower())
        word = {"strongest": "toughest"}.get(word, word)
        return next((rank for rank in RANKS if word in (rank, f"{rank}s")), None) or self.kinds.find(text)


def _spellings(name: str) -> list[str]:
    """Misprints of the rulebook, their corrections, and short forms."""
    swaps = (
        ("Eclective", "Eclectic"),
        ("Embers", "Enbers"),
        ("Enhancements", "Enhancments"),
        ("2 Weapon", "Two Weapon"),
    )
    others = [name.replace(one, other) for one, other in (*swaps, ("Armor", "Armour"), ("Defense", "Defence"))]
    return [*others, re.sub("^(?:Wand of (?:the )?|Shape Shift |Blade of )", "", name)]
