"""The names that a game has whatever the position: types, spells, enhancements and abilities."""

import re
from collections.abc import Sequence

from pbem.engine import Names, UnreadableOrder
from pbem.engine.parsing.english import NUMBERS
from pbem.games.lshtg.model.figures import Data
from pbem.games.lshtg.model.orders import ANYONE, HERO, RANKS
from pbem.games.lshtg.model.pieces import SECTIONS
from pbem.games.lshtg.model.profiles import COSTLY

LABEL = re.compile(r"[^\W\d_][\w'-]{0,19}")
# Words that orders use, or that would make chat read as one: "Found gold at 5,5" founds no city.
_RESERVED = """a again all aloft already an and anyway army as at back capital capture city coin coins default else
    enemies enemy everybody everyone everything except farm farming from gold hard here hidden hide hiding idle in
    instead into it item late later lava mana me mine mining mountain my nearest next nobody nothing now of off on
    otherwise out please production queue rally rallying raze repeat rest so some someone something soon stack that the
    them then there this to today too treasure units up us using via wall with you"""
RESERVED = frozenset((*_RESERVED.split(), *SECTIONS, *RANKS, HERO, ANYONE, *(w for w, n in NUMBERS.items() if n < 13)))


class Catalog:
    def __init__(self, data: Data, players: Sequence[str] = ()) -> None:
        self.data, self.players = data, players
        learnt = [ability for figures in data.units for ability in figures.abilities]
        every = [*learnt, *(special for figures in data.units for special in figures.specials)]
        costly = {a.name: _spellings(a.name) for a in every if any(getattr(a.gives, part) for part in COSTLY)}
        fighting = {s.name: s.aliases for s in data.spells if s.effect in ("blast", "hex", "fireball", "heal", "mend")}
        # Each kind of name, with the other spellings of each.
        self.spellings: dict[str, dict[str, Sequence[str]]] = {
            "type": {figures.name: figures.aliases for figures in data.units},
            "spell": {spell.name: spell.aliases for spell in data.spells},
            "enhancement": {**{each.name: each.aliases for each in data.enhancements}, "Walls": ("Wall",)},
            "ability": {ability.name: _spellings(ability.name) for ability in learnt},
            "permit": {**costly, **fighting},
        }
        self.kinds = Names("unit", self.spellings["type"])
        self.spells = Names("spell", self.spellings["spell"])
        self.abilities = Names("ability", self.spellings["ability"])
        purchases = self.spellings["enhancement"].items()
        self.purchases = Names("enhancement", {name: (*others, name.removesuffix("s")) for name, others in purchases})

    def new_name(self, text: str) -> str:
        if not LABEL.fullmatch(text):
            joined = "".join(word[:1].upper() + word[1:] for word in re.findall(r"\w+", text))[:20]
            hint = f", such as {joined}" if LABEL.fullmatch(joined) else ""
            raise UnreadableOrder("name", f"A name is one word of up to 20 letters and digits{hint}.")
        if text.lower() in RESERVED or self.kinds.get(text):
            raise UnreadableOrder("name", f'"{text}" already means something in orders. Choose another name.')
        return text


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
