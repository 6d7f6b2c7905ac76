"""The words in an order: units, hexes, directions and spells, read from left to right."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

from pbem.engine import Names, Setup, UnknownName, UnreadableOrder, listed, squashed
from pbem.games.warleader.data import Data
from pbem.games.warleader.figures import Options
from pbem.games.warleader.hexes import Direction, Hex, which_sheet

T = TypeVar("T")

_COMPASS: dict[Direction, str] = {
    "N": "north",
    "NE": "northeast",
    "SE": "southeast",
    "S": "south",
    "SW": "southwest",
    "NW": "northwest",
}
DIRECTIONS = {word: direction for direction, name in _COMPASS.items() for word in (direction.lower(), name)}
_FILLERS = {"the", "a", "an", "my", "our", "your", "their", "enemy", "enemy's", "hex", "hexes", "unit", "spell"}
_JOINTS = {"and", "then", "to", "at", "on", "in", "into", "with", "via", "toward", "towards", "face", "facing", "is"}
_OTHERS = "any all never chargers nearest weakest infantry cavalry artillery individual creature fire cast strike keep"
# No unit or spell may be called by one of these.
RESERVED = {*DIRECTIONS, *_FILLERS, *_JOINTS, *_OTHERS.split(), "east", "west", "within", "for", "by", "from", "if"}
_EVERYONE = {"everyone", "everybody", "everything", "all", "whole", "army", "troops", "stack"}
# What people call units by, where the scenario has none of that name.
ARMS = "infantry", "cavalry", "horse", "artillery", "archers", "wizard", "mage", "leader"
_VAGUE = {"rest", "other", "others", "remaining", *ARMS}
_TROOPS = rf"(?:every(?:one|body)|units|army|troops|{'|'.join(ARMS)})"
_DEEDS = r"(?:move|march|advance|attack|charge|fire|shoot|cast|retreat|withdraw|fall back|head|go|forward|north|south)"
# An order to troops that it does not call by name.
_UNNAMED = re.compile(rf"\b{_TROOPS},? (?:\w+ )?{_DEEDS}s?\b|^{_DEEDS} (?:\w+ ){{0,2}}{_TROOPS}\b", re.I)
_WHICH = re.compile(r"(?:(?:north|south)?(?:east|west)|north|south)(?:ern)?|left|right|middle|central|near(?:est)?|far")
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth"
# More hexes of one terrain than this are not listed.
_FEW = 6
_HEX = re.compile(r"(\d?)([a-z])0?(\d{1,2})", re.I)
_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9}
LONGEST_NAME = 5


def _run_of_numbers(found: re.Match[str]) -> str:
    return " and ".join(map(str, range(int(found[1]), int(found[2]) + 1))) or found[0]


def without_tail(parts: list[str]) -> list[str]:
    """Without the "in the" that leads up to whatever comes next."""
    end = len(parts)
    while end and parts[end - 1].lower() in _FILLERS | _JOINTS:
        end -= 1
    return parts[:end]


def tokens(text: str) -> list[str]:
    text = re.sub(r"(?i)\b(north|south)[ -](east|west)", r"\1\2", text)
    text = re.sub(r"(?i)-+>|→|(?<=\d)[->/](?=\d?[a-z]\d)", " ", text)
    text = re.sub(r"(?<= )(\d)-(\d)\b", _run_of_numbers, text)
    return re.findall(r"[^\s,:()\[\]&+>]+", text)


class Words:
    """Units go by name and number, or by their code on the map. A type that is alone needs no number."""

    def __init__(self, setup: Setup[Options, Data]) -> None:
        self.data = data = setup.data
        self.names = setup.names
        self.units: defaultdict[str, list[str]] = defaultdict(list)
        for unit in data.roster.values():
            names = [squashed(name) for name in (unit.figures.name, *unit.figures.aliases)]
            names += [name.removesuffix("s") if name.endswith("s") else name + "s" for name in names]
            keys = [*names, *(name + unit.code[2:] for name in names), unit.code.lower(), unit.code[:2].lower()]
            for key in set(keys) - RESERVED:
                self.units[key].append(unit.id)
        # Whatever else a word might be taken for, a full name means its own unit.
        self.units |= {squashed(id): [id] for id in data.roster}
        self.types = Names("unit", {unit.name: unit.aliases for unit in data.module.units})
        self.grounds: defaultdict[str, list[Hex]] = defaultdict(list)
        for hex, terrain in data.board.terrain.items():
            self.grounds[terrain.id.removesuffix("s")].append(hex)
        self.grounds["objective"] = [objective.hex for objective in data.scenario.objectives]
        self.spells = {squashed(name): name for name in data.spells}
        self.spell_names = Names("spell", dict.fromkeys(data.spells, ()))

    def mentions(self, text: str) -> bool:
        sheet = "[1-9]" if len(self.data.board.sheets) > 1 else "[1-9]?"
        codes = {unit.code.lower() for unit in self.data.roster.values()}
        hex = re.search(rf"(?<![\w./@-]){sheet}[a-k](1\d|20|[1-9])\b", text, re.I)
        return (
            bool(hex or _UNNAMED.search(text))
            or self.types.mentioned_in(text)
            or not codes.isdisjoint(tokens(text.lower()))
        )

    def hex(self, word: str, *, loose: bool) -> Hex | None:
        """If `loose`, a label that several sheets have is left without one."""
        if not (found := _HEX.fullmatch(word)):
            return None
        board, label = self.data.board, f"{found[2].upper()}{int(found[3])}"
        meant = [hex for sheet in found[1] or board.sheets if (hex := f"{sheet}{label}") in board.place]
        if len(meant) > 1:
            if loose:
                return label
            raise UnreadableOrder("which_sheet", which_sheet(meant))
        if not meant:
            sheets = listed(map(str, board.sheets), "or")
            reason = f'There is no hex "{word}". A hex is a sheet ({sheets}), a row from A to K and a column to 20.'
            raise UnreadableOrder("unknown_hex", reason)
        return meant[0]


class Phrase:
    """Each method takes its thing from the front of what is left, or returns None and takes nothing."""

    def __init__(self, words: Words, text: str, *, loose: bool = False) -> None:
        self.words, self.text, self.loose, self.left = words, text, loose, tokens(text)
        # What was left when the reading had got farthest.
        self.unread = list(self.left)

    def _front(self) -> str:
        while self.left and self.left[0].lower() in _FILLERS and not self._match(self.words.units):
            del self.left[0]
        if len(self.left) < len(self.unread):
            self.unread = list(self.left)
        return self.left[0].lower() if self.left else ""

    def _match(self, known: Mapping[str, T]) -> tuple[int, T] | None:
        for size in range(min(LONGEST_NAME, len(self.left)), 0, -1):
            # "Reeve S" is not the plural of Reeve.
            swallows = size > 1 and self.left[size - 1].lower() == "s"
            if not swallows and (key := squashed(" ".join(self.left[:size]))) in known:
                return size, known[key]
        return None

    def _name(self, known: Mapping[str, T]) -> T | None:
        if not self._front() or not (found := self._match(known)):
            return None
        del self.left[: found[0]]
        return found[1]

    @property
    def done(self) -> bool:
        return not self._front()

    def word(self, *choices: str) -> str | None:
        """A choice may be several words."""
        self._front()
        for choice in choices:
            size = len(choice.split())
            if " ".join(self.left[:size]).lower() == choice:
                del self.left[:size]
                return choice
        return None

    def number(self) -> int | None:
        front = self._front()
        number = int(front) if re.fullmatch("[0-9]{1,2}", front) else _NUMBERS.get(front)
        if number is not None:
            del self.left[0]
        return number

    def direction(self) -> Direction | None:
        if self._landmark():
            return None
        if (front := self._front()) in ("e", "w", "east", "west"):
            side = front[0].upper()
            raise UnreadableOrder("direction", f"No hexside lies due {front}: use N{side} or S{side}.")
        if front in DIRECTIONS:
            del self.left[0]
        return DIRECTIONS.get(front)

    def _landmark(self) -> tuple[int, str] | None:
        """How many words "west ford" or "hill" has, and its terrain. It takes nothing."""
        size = 2 if _WHICH.fullmatch(self._front()) else 1
        ground = "".join(self.left[size - 1 : size]).lower().removesuffix("s")
        return (size, ground) if ground in self.words.grounds else None

    def hex(self) -> Hex | None:
        """Its terrain may come first, as in "the ford at F15"."""
        size, ground = self._landmark() or (0, "")
        size += bool(ground) and "".join(self.left[size : size + 1]).lower() in ("at", "in", "on")
        if not (hex := self.words.hex("".join(self.left[size : size + 1]).lower(), loose=self.loose)):
            return None
        if ground and set(self.words.data.board.labelled(hex)).isdisjoint(self.words.grounds[ground]):
            raise UnreadableOrder(
                "which_hex", f'"{" ".join(self.left[: size + 1])}" is not on the map.{self._places(ground)}'
            )
        del self.left[: size + 1]
        return hex

    def _places(self, ground: str) -> str:
        hexes = self.words.grounds[ground]
        if len(hexes) > _FEW:
            hexes = [hex for hex in hexes if hex in self.words.grounds["objective"]]
        return f" Do you mean {listed(sorted(hexes, key=self.words.data.board.place.__getitem__), 'or')}?" * (
            0 < len(hexes) <= _FEW
        )

    def spell(self) -> str | None:
        return self._name(self.words.spells)

    def kind(self) -> list[str]:
        """Every unit that a name could mean."""
        before = list(self.left)
        if ordinal := self.word(*_ORDINALS):
            if counted := (self._name(self.words.units) or [])[_ORDINALS.index(ordinal) :]:
                return counted[:1]
            self.left = before
        return self._name(self.words.units) or []

    def unit(self, *, may_be_several: bool = False) -> str | None:
        if not (meant := self.kind()):
            return None
        if len(meant) > 1:
            every = f"{'both' if len(meant) == 2 else 'all'} {self.words.data.roster[meant[0]].figures.name}"
            several = f' "{every}" orders each.' * may_be_several
            raise UnreadableOrder("which_unit", f"Say which you mean: {listed(meant, 'or')}.{several}")
        # Letters write "Spears 1 (SP1)".
        self.word(self.words.data.roster[meant[0]].code.lower())
        return meant[0]

    def sibling(self, unit: str) -> str | None:
        """The unit of the same type whose number comes next, as in "Spears 1 and 2". It takes nothing."""
        roster = self.words.data.roster
        id = f"{roster[unit].figures.name} {self._front()}"
        return id if id in roster else None

    def _next_friends(self, last: str | None) -> list[str]:
        joint = last and self.word("and", "with")
        if last and (sibling := self.sibling(last)):
            # In "Spears 1 2 north", the 2 is a distance.
            follows = self.left[1].lower() if self.left[1:] else ""
            if joint == "and" or follows.isdigit() or follows in _JOINTS - {"in"}:
                del self.left[0]
                return [sibling]
        if every := self.word("all of", "both of", "all", "both"):
            return meant if len(meant := self.kind()) == 2 or every.startswith("all") else []
        return [unit] if (unit := self.unit(may_be_several=True)) else []

    def friends(self) -> list[str]:
        """Units of one side, such as "Spears 1 and Reeve", "Spears 1 and 2" or "both Spears"."""
        roster = self.words.data.roster
        found: list[str] = []
        while True:
            before = list(self.left)
            units = self._next_friends(found[-1] if found else None)
            if not units or (found and roster[units[0]].seat != roster[found[0]].seat):
                self.left = before
                return list(dict.fromkeys(found))
            found += units

    def target(self, *, located: bool = True) -> str | None:
        """A unit or a hex. A unit may be followed by where it stands, which also tells it from others of its type."""
        before = list(self.left)
        if len(self.kind()) > 1 and located and self.word("at", "in", "on") and (hex := self.hex()):
            return hex
        self.left = before
        if not (unit := self.unit()):
            return self.hex()
        before = list(self.left)
        if not (located and self.word("at", "in", "on") and self.hex()):
            self.left = before
        return unit

    def stuck(self, what: str = "unit") -> None:
        """Call where a name was needed and none was found. Raises if the next word looks like a try at one."""
        front = self._front()
        is_everyone = front in _EVERYONE and not self.words.types.mentioned_in(" ".join(self.left[1:3]))
        if what == "unit" and (is_everyone or front in _VAGUE):
            raise UnreadableOrder("which_unit", 'Name the units. A list will do, and so will "all" before a type.')
        if what == "unit" and (landmark := self._landmark()):
            raise UnreadableOrder("which_hex", f"Name that place by its hex.{self._places(landmark[1])}")
        if front[:1].isalpha() and front not in RESERVED and not _HEX.fullmatch(front):
            names = self.words.types if what == "unit" else self.words.spell_names
            typed = self.left[0].rstrip("0123456789#-")
            try:
                nearest: str | None = names.find(typed)
            except UnknownName as error:
                nearest = error.nearest
            if nearest == typed or squashed(typed) in self.words.units:
                ids = listed(self.words.units.get(squashed(typed), ()), "or")
                raise UnreadableOrder("which_unit", f'There is no "{self.left[0]}". There is {ids or nearest}.')
            # An everyday word in the middle of an order is no try at a name.
            if nearest or typed.istitle() or len(self.left) == len(tokens(self.text)):
                raise UnknownName(what, typed, nearest)
