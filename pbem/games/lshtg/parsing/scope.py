"""The names at one seat's desk: its units, armies and cities, what it knows of the enemy's, and the map."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from msgspec.structs import replace

from pbem.engine import Desk, Order, UnreadableOrder
from pbem.engine.parsing import ABSENT, ADJECTIVE, PLAYER, Clause, Lexicon, Noun, Scope, Sense
from pbem.engine.parsing.english import NUMBERS, phrases
from pbem.games.lshtg.content.catalog import LABEL, RESERVED, Catalog
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Ground
from pbem.games.lshtg.model.orders import ANYONE, EVERYONE, HERO, LONGEST_LIST, RANKS, Pick
from pbem.games.lshtg.model.pieces import SECTIONS, Unit
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.model.view import View
from pbem.games.lshtg.rules import opening

_SQUARE = re.compile(r"0?([1-9][0-9]?) ?, ?0?([1-9][0-9]?)(?![0-9]|,[0-9]{3})")
_LOOSE_SQUARE = re.compile(r"(?:x ?)?([1-9][0-9]?)(?:[./x;:-]|,? y ?| comma | )([1-9][0-9]?)(?![0-9]| ?, ?[0-9])")
_SPOKEN = "|".join(sorted(NUMBERS, key=len, reverse=True))
_SPOKEN_SQUARE = re.compile(rf"({_SPOKEN})(?:,| comma)? ({_SPOKEN})\b", re.I)
_NUMBERED = re.compile(r"(?:([us])-?|#|(unit|stack|u) )0*([1-9][0-9]{0,8})(?![0-9]|,[0-9])", re.I)
_WORDS = (
    (
        """idle | free | spare | unemployed | unassigned | available | jobless | unused | waiting | doing nothing
        | sitting/standing/hanging/lying around/about/idle | without [a] job/work/jobs | with nothing to do
        | [who/that] aren't/arent doing anything | not doing anything | not working""",
        Sense(ADJECTIVE, "idle"),
    ),
    ("nearest | closest | nearby", Sense(ADJECTIVE, "nearest")),
    ("army | stack | group | unit | city/town [of]", Sense(ADJECTIVE, "titled", cost=0.3)),
    ("all | everyone | everybody | everything | [all] units/troops/forces", Sense("unit", EVERYONE, "own", ABSENT)),
    ("whoever", Sense("unit", ANYONE, "own", ABSENT)),
    ("enemy | enemies | foe | foes | intruder | intruders", Sense("foes", None, "enemy", 0.6)),
    ("all | all/every/each/both [of] [my/the] cities/city/towns | everywhere", Sense("city", EVERYONE, "own", ABSENT)),
    ("capital", Sense("city", "capital", cost=0.2)),
    ("city | town", Sense("city", "city", cost=ABSENT)),
    ("[gold] mine | mines", Sense("site", "mine", cost=0.6)),
    ("old/exhausted/abandoned mine", Sense("site", "old mine", cost=0.4)),
    ("farm | farms | farmland | field | fields", Sense("site", "farm", cost=0.6)),
    ("mountain", Sense("site", "mountain", cost=0.6)),
    ("item | treasure | cache | chest | question mark | loot | goodies", Sense("site", "item", cost=0.6)),
    ("hill | forest | woods | valley | lake | water | plain | square | spot | tile", Sense("site", "", cost=ABSENT)),
    *((section, Sense("section", section)) for section in SECTIONS),
    ("wall", Sense("section", "walls")),
    ("out", Sense("section", "outside", cost=0.5)),
    *((f"{rank} | {rank}s", Sense("rank", rank)) for rank in RANKS),
    ("strongest", Sense("rank", "toughest")),
)
_SLANG = {
    "Citizen": ("worker", "layabout", "miner", "farmer", "peasant", "villager", "cit", "civ", "citz"),
    "Warrior": ("soldier", "warr"),
}


@lru_cache(maxsize=16)
def _catalog(catalog: Catalog) -> Lexicon:
    lexicon = Lexicon()
    for kind, names in catalog.spellings.items():
        for name, aliases in names.items():
            lexicon.name((name, *aliases), Sense(kind, name, cost=ABSENT))
            if kind == "type":
                lexicon.name((name, *aliases), Sense("unit", name, cost=ABSENT))
    for words, sense in _WORDS:
        lexicon.add(phrases(words), sense)
    return lexicon


class LshtgScope(Scope):
    kinds = {  # noqa: RUF012
        "unit": ("count", "every", "owner", "place", "description"),
        "type": ("count",),
        "foes": ("place", "owner"),
        "city": ("owner", "place", "description"),
        "site": ("place", "description", "owner"),
        "square": (),
        "spell": ("count", "owner"),
        "enhancement": (),
        "ability": (),
        "permit": (),
    }
    pieces = "unit", "foes"
    places = "square", "city", "site", "unit"
    things = ("type",)
    options = "section", "rank"

    def __init__(self, catalog: Catalog, desk: Desk[View] | None) -> None:
        super().__init__()
        self.names, self.data, self.view = catalog, catalog.data, desk.view if desk else None
        self.seat = desk.seat if desk else None
        self.catalog = _catalog(catalog)
        self.patterns = [
            (_SQUARE, self._square),
            (_LOOSE_SQUARE, self._loose_square),
            (_NUMBERED, self._numbered),
            (_SPOKEN_SQUARE, self._spoken_square),
        ]
        self.chooses_hero = bool(desk and desk.question and desk.question.kind == opening.HERO)
        # The seat's units under each type and name, and the square of each of its cities.
        self.units = defaultdict[str, list[Unit]](list)
        self.cities: dict[str, str] = {}
        # Where the orders so far have sent units, by the name that they used.
        self.sent: dict[str, object] = {}
        # The squares that they have sent workers to.
        self.worked: set[str] = set()
        # The types that they have set cities to make, and the spells that they have cast.
        self.making: set[str] = set()
        self.cast: set[str] = set()
        # Those of the last order, if it was to make some just once.
        self.last_made: tuple[str, ...] = ()
        # The numbers of the units that they have named one by one.
        self.named: set[int] = set()
        self.present.name(["idle", "idol"], Sense(ADJECTIVE, "idle"), plurals=False)
        self.present.name(["walls"], Sense("enhancement", "Walls", cost=1), plurals=False)
        self.present.name([HERO], Sense("unit", HERO, "own"), plurals=False)
        for seat, name in enumerate(catalog.players):
            side: Any = None if self.seat is None else "own" if seat == self.seat else "enemy"
            spellings = [name, *name.split()[:1]]
            self.present.name(spellings, Sense(PLAYER, name, side), plurals=False)
            if side != "own":
                self.present.name(spellings, Sense("city", name.split()[0], "enemy", 0.7, mark="player"), plurals=False)
        for race in {race for figures in self.data.unit.values() for race in figures.races} - {"Human"} | {"Golem"}:
            self.present.name([f"{race}s"], Sense("unit", f"{race.lower()}s", cost=ABSENT + 0.5), plurals=False)
        if self.view:
            self._add_own(self.view)
            self._add_enemies(self.view)

    def _add_own(self, view: View) -> None:
        for unit in view.units:
            for name in (unit.kind, unit.army, unit.name, unit.stack):
                self.units[name].append(unit)
        self.units.pop("", None)
        heroes, types = self.data.settings.heroes, self.names.spellings["type"]
        self.units[HERO] = [unit for kind in heroes for unit in self.units.get(kind, ())]
        for name in (name for name in self.units if name != HERO and not re.fullmatch("S[0-9]+", name)):
            self._add_units(name, types.get(name, ()))
        families = defaultdict[str, list[str]](list)
        for figures in (self.data.unit[kind] for kind in types if kind in self.units and kind not in heroes):
            for word in (figures.name.split()[-1], *(race for race in figures.races if race != "Human")):
                families[word].append(figures.name)
        for word, kinds in families.items():
            if word not in types:
                self.units[f"{word}s"] = [unit for kind in kinds for unit in self.units[kind]]
                self.present.name([word], Sense("unit", kinds[0] if len(kinds) == 1 else f"{word}s", "own", 0.3))
        for kind in (*view.unlocked, *(heroes if self.chooses_hero else ())):
            self._add_type(kind)
        for city in view.cities:
            self._add_city(city.name, city.square)
        for spell in self._spells:
            self.present.name((spell, *self.names.spellings["spell"][spell]), Sense("spell", spell))
        crafts = [spell for spell in self._spells if spell.endswith("Golem")]
        self.present.name(["golem"] * (len(crafts) == 1), Sense("spell", next(iter(crafts), ""), cost=0.3))
        for ability in {option for unit in view.units for owed in unit.owed for option in owed.options}:
            self.present.name((ability, *self.names.spellings["ability"][ability]), Sense("ability", ability))

    @cached_property
    def _spells(self) -> list[str]:
        return list(dict.fromkeys(spell for units in self.units.values() for spell in self.spellbook(units[:20])))

    def spellbook(self, units: Sequence[Unit]) -> list[str]:
        return [spell.name for unit in units for spell in profile(self.data, unit).spellbook]

    def _add_units(self, name: str, aliases: Sequence[str] = ()) -> None:
        self.present.name((name, *aliases), Sense("unit", name, "own"), plurals=name in self.data.unit)
        if len(words := name.split()) > 2:
            self.present.name(["".join(word[0] for word in words)], Sense("unit", name, "own", 0.5), plurals=False)
        plural = [f"{name}s"] * (name in self.armies)
        self.present.name([*_SLANG.get(name, ()), *plural], Sense("unit", name, "own", 0.5))

    def _add_type(self, kind: str) -> None:
        self.present.name((kind, *self.names.spellings["type"][kind]), Sense("type", kind))
        self.present.name(_SLANG.get(kind, ()), Sense("type", kind, cost=0.5))

    def _add_city(self, name: str, square: str) -> None:
        self.cities[name] = square
        self.present.name([name], Sense("city", name, "own"), plurals=False)
        if short := re.fullmatch(r"([^US])\D+(\d+)", name):
            self.present.name([short[1] + short[2]], Sense("city", name, "own", 0.4), plurals=False)

    def _add_enemies(self, view: View) -> None:
        for glimpse in (*view.memories, *view.sight):
            if glimpse.city and glimpse.city.owner != self.seat and glimpse.city.name not in self.cities:
                self.present.name([glimpse.city.name], Sense("city", glimpse.city.name, "enemy"), plurals=False)
        for kind in {group.kind for glimpse in view.sight for group in glimpse.forces}:
            side: Any = None if kind in self.units else "enemy"
            self.present.name((kind, *self.names.spellings["type"].get(kind, ())), Sense("unit", kind, side, -0.01))

    def _square(self, found: re.Match[str]) -> Sense:
        return Sense("square", f"{found[1]},{found[2]}")

    def _loose_square(self, found: re.Match[str]) -> Sense:
        return Sense("square", f"{found[1]},{found[2]}", cost=1.5)

    def _spoken_square(self, found: re.Match[str]) -> Sense:
        return Sense("square", f"{NUMBERS[found[1].lower()]},{NUMBERS[found[2].lower()]}", cost=1)

    def _numbered(self, found: re.Match[str]) -> Sense:
        name = f"{(found[1] or found[2] or 'u')[0].upper()}{found[3]}"
        # In "stack 6 Warrior", the word is a verb.
        return Sense("unit", name, "own", 1.5 * bool(found[2]))

    def unknown(self, word: str, has_senses: bool) -> Sequence[Sense]:
        """With no desk, any word may be a name that the player has given. With one, the rules say that it is not."""
        if not LABEL.fullmatch(word) or word.lower() in RESERVED or self.names.kinds.get(word):
            return ()
        if sum((has_senses, bool(self.view), not word[0].isupper())) > 1:
            return ()
        cost = ABSENT + 1 + has_senses
        return [Sense(kind, word, cost=cost, guessed=bool(self.view), mark="unknown") for kind in ("unit", "city")]

    @cached_property
    def grounds(self) -> dict[str, Ground]:
        """The sites that the seat knows of."""
        if not self.view:
            return {}
        seen = (glimpse.ground for glimpse in (*self.view.memories, *self.view.sight) if glimpse.ground)
        return {ground.square: ground for ground in (*self.view.board.features, *seen)}

    def members(self, noun: Noun) -> list[Unit]:
        """The seat's units that a noun takes in, before any count."""
        if noun.kind != "unit" or not self.view:
            return []
        if noun.value[0] == "U" and noun.value[1:].isdigit():
            units = [self._by_number[noun.value]] if noun.value in self._by_number else []
        else:
            units = list(self.view.units) if noun.value == EVERYONE else self.units.get(noun.value, [])
        if noun.at and (square := self.square_of(noun.at)):
            units = [unit for unit in units if unit.square == square]
        return units

    @cached_property
    def _by_number(self) -> dict[str, Unit]:
        return {f"U{unit.number}": unit for unit in self.view.units} if self.view else {}

    @cached_property
    def armies(self) -> set[str]:
        return {unit.army for unit in self.view.units} if self.view else set()

    def has_fliers(self, nouns: Sequence[Noun]) -> bool:
        return any(profile(self.data, unit).flies for noun in nouns for unit in self.members(noun))

    def has_queue(self, names: Sequence[str | None]) -> bool:
        cities = (city for city in self.view.cities if {None, EVERYONE, city.name} & {*names}) if self.view else ()
        return any(city.works.queue or city.works.cycle for city in cities)

    def square_of(self, place: Noun) -> str | None:
        if place.kind == "city" and self.view and place.side != "enemy":
            capital = next((city.square for city in self.view.cities if city.capital), None)
            return capital if place.value in ("capital", "city") else self.cities.get(place.value)
        return place.value if place.kind == "square" else place.at.value if place.at else None

    def city_square(self, city: Noun) -> str | None:
        """Of anyone's city, if its name fits only one that the seat knows of."""
        if own := self.square_of(city) if city.owner == "my" else not city.owner and self.cities.get(city.value):
            return own
        known = (g.city for g in (*self.view.memories, *self.view.sight) if g.city) if self.view else ()
        squares = []
        for each in (each for each in known if each.owner is not None and each.owner != self.seat):
            player = self.names.players[each.owner or 0]
            names = each.name, "city", *("capital", player.split()[0]) * each.capital
            squares += [each.square] * (city.value in names and city.owner in (None, "enemy", player))
        return squares[0] if len(squares) == 1 else None

    def refine(self, noun: Noun) -> Noun | None:
        if noun.kind in ("site", "city", "foes"):
            if noun.at and (noun.at.kind != "square" or noun.value == EVERYONE):
                return None
            is_vague = noun.kind == "site" and not (noun.value or noun.at)
            return None if is_vague else replace(noun, cost=noun.cost - 0.5 * bool(noun.at))
        if noun.kind != "unit" or not noun.at:
            return None if "idle" in noun.marks and noun.kind != "unit" else noun
        if noun.at.kind == "site" or (noun.at.kind == "unit" and noun.at.value in self.data.unit):
            return None
        if not self.view or noun.at.kind == "unit":
            return noun
        if noun.side == "enemy" or (noun.side is None and not self.members(noun)):
            return replace(noun, side="enemy", cost=noun.cost - 0.3)
        return replace(noun, cost=noun.cost + (-0.3 if self.members(noun) or self.sent else 2))

    def join(self, first: Noun, second: Noun) -> Noun | None:
        if (first.kind, second.kind) == ("square", "site"):
            # "The 4,3 mine"
            ground = self.grounds.get(first.value)
            is_there = ground and ground.site == second.value
            return replace(second, at=first, cost=first.cost + 0.1, marks=first.marks) if is_there else None
        if first.kind == "site" and second.kind == "square" and not first.at:
            return replace(first, at=second, cost=first.cost + second.cost + 0.3)
        if (first.kind, second.kind) == ("unit", "square") and self._is_seen(first.value, second.value):
            # "Attack Scout 4,3"
            return None if first.owner == "my" else replace(first, at=second, side="enemy", cost=first.cost + 1)
        if first.kind == second.kind == "city" and first.value in ("capital", "city"):
            return replace(first, value=second.value, cost=second.cost)
        if first.kind != "unit" or second.kind != "unit" or first.count or first.value == second.value:
            return None
        if first.value not in (HERO, *self.data.unit) or (second.value in self.data.unit and first.value != HERO):
            return None
        units = self.members(second)
        is_kind = all(first.value in (unit.kind, HERO * (unit in self.units[HERO])) for unit in units)
        is_named = units and is_kind if self.view else second.value not in (EVERYONE, HERO)
        both = replace(first, value=second.value, side="own", cost=second.cost - 0.2, plural=False)
        return both if is_named else None

    def _is_seen(self, kind: str, square: str) -> bool:
        sight = self.view.sight if self.view else ()
        return any(glimpse.square == square and group.kind == kind for glimpse in sight for group in glimpse.forces)

    def unnamed(self, noun: Noun) -> Noun | None:
        if "idle" not in noun.marks or not self.view:
            return None
        idle = Counter(unit.kind for unit in self.view.units if not unit.task and not unit.army)
        kinds = [kind for kind, count in idle.items() if count >= (noun.count or 1)]
        # Others may stand about, but only those who could be working are called idle.
        kinds = ["Citizen"] if "Citizen" in kinds else kinds
        return replace(noun, kind="unit", value=kinds[0], side="own") if len(kinds) == 1 else None

    def note(self, order: Order) -> bool:
        for pick in (pick for pick in getattr(order, "who", ()) if not (pick.count or pick.idle or pick.but)):
            at = Noun("square", pick.at) if pick.at and pick.at[0].isdigit() else None
            members = self.members(Noun("unit", pick.name, at=at))
            self.named.update(unit.number for unit in members if len(members) == 1)
        self.last_made = (
            tuple(batch.kind for batch in order.batches) if isinstance(order, orders.Queue) and not order.repeat else ()
        )
        match order:
            case orders.Move(who, to):
                self.sent |= dict.fromkeys((pick.name for pick in who), to)
            case orders.Work(_, str(square)):
                self.worked.add(square)
            case orders.Queue():
                self.making.update(batch.kind for batch in order.batches)
            case orders.Cast():
                self.cast.add(order.spell)
            case orders.Found(name, square):
                self._add_city(name, square)
                return True
            case orders.Army(_, str(name)) | orders.Stack(_, str(name)) | orders.Rally(_, str(name)):
                if LABEL.fullmatch(name) and name not in self.cities:
                    self._add_units(name)
                    return True
            case orders.Rename(who, name) if who[0].name in self.cities:
                self._add_city(name, self.cities[who[0].name])
                return True
            case orders.Rename(_, name):
                self._add_units(name)
                return True
            case orders.Unlock(kinds):
                for kind in kinds:
                    self._add_type(kind)
        return False

    def are_being_made(self, clause: Clause, role: str = "units") -> bool:
        """Whether they are "the new Citizens", after an order to make some."""
        before = clause.previous.built if clause.previous else ()
        making = {batch.kind for order in before if isinstance(order, orders.Queue) for batch in order.batches}
        return any("new" in n.marks and n.value in (making | self.making) and not n.count for n in clause.all(role))

    def pick(self, noun: Noun, clause: Clause | None = None) -> Pick:
        """With a clause, it is told of any doubt about how many are meant."""
        at = noun.at.value.replace(" ", "") if noun.at else None
        count = noun.count or (2 if noun.every == "both" else None)
        is_idle = bool(noun.marks & {"idle", "other", "more"})
        members = self.members(noun)
        others = [unit for unit in members if unit.number not in self.named]
        if "other" in noun.marks and len(others) == 1 < len(members) and (count or 1) == 1:
            return Pick(f"U{others[0].number}")
        if clause and "other" in noun.marks and len(others) < len(members):
            clause.doubt = clause.doubt or 'Give the numbers of those that "other" means.'
        if clause and "described" in noun.marks and len(members) > 1:
            clause.doubt = clause.doubt or f"You have {len(members)} {noun.value}, and it may not mean them all."
        idle = [unit for unit in members if not unit.task and not unit.army]
        if "ordinal" in noun.marks or (
            "other" in noun.marks and not (noun.plural or count) and (len(members) == 2 or "unnamed" in noun.marks)
        ):
            count = count or 1
        # A count takes those with least to do first, and "the other" may be any that no order has yet taken.
        is_idle &= "idle" in noun.marks or not count
        if clause and self.view and noun.value in self.data.unit and not (count or at or is_idle or noun.every):
            is_spoken = bool(noun.marks & {"the", "new", "him"} or noun.owner or not (clause.verb or noun.plural))
            if "new" in noun.marks and idle:
                is_idle = True
                # Those that stand idle in a city are the ones that it has made.
                if len(idle) < len(members) and any(unit.square not in self.cities.values() for unit in idle):
                    clause.doubt = clause.doubt or f'"New" is taken to mean those that are idle, {len(idle)} in all.'
            elif "new" in noun.marks and len(members) > 1:
                clause.doubt = (
                    clause.doubt or f'None is idle. For those yet to be made, write "rally {noun.value} to X,Y".'
                )
            elif is_spoken and len(members) > 1 and (not noun.plural or 0 < len(idle) < len(members)):
                is_idle = 0 < len(idle) < len(members)
                count = None if noun.plural or len(idle) == 1 else 1
                clause.doubt = clause.doubt or f"You have {len(members)} {noun.value}, and it does not say which."
        if clause and "new" in noun.marks and (noun.value == EVERYONE or (at in self.cities and not count)):
            clause.doubt = 'It may mean those that are yet to be made, as in "rally all to 5,3".'
        if clause and noun.every == "both" and len(members) > 2 and len(idle) != 2:
            clause.doubt = clause.doubt or f"You have {len(members)} {noun.value}, and it does not say which two."
        return Pick(noun.value, count, is_idle or ("new" in noun.marks and bool(count)), at)

    def who(self, clause: Clause, role: str = "units") -> tuple[Pick, ...]:
        nouns, origin = clause.all(role), clause.get("origin")
        if any("unsure" in noun.marks for noun in nouns):
            clause.doubt = "It does not say who is to do it."
        picks = [self.pick(replace(noun, at=noun.at or origin), clause) for noun in nouns]
        picks += [replace(self.pick(noun), but=True) for noun in clause.all("except") if role == "units"]
        if len(picks) == 2 and picks[0].name == EVERYONE and picks[1].but and picks[1].count:
            clause.doubt = f"It may mean all your units, or only your {picks[1].name}."
            picks[0] = replace(picks[0], name=picks[1].name)
        if len(picks) > LONGEST_LIST:
            raise UnreadableOrder("too_many", f"A list may have {LONGEST_LIST} entries at most.")
        # Those that a count has chosen cannot be named again, for a second count would choose others.
        if any(n.marks & {"inherited", "pronoun"} and 0 < (n.count or 0) < len(self.members(n)) for n in nouns):
            clause.doubt = clause.doubt or "The same count may take other units than it did before."
        return tuple(picks)
