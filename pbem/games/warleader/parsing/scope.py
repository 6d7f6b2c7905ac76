"""The names on the battlefield: units and their codes, hexes, landmarks and spells."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import permutations
from typing import Any

from msgspec.structs import replace

from pbem.engine import Desk, Order, Setup, UnreadableOrder, listed, plain_orders
from pbem.engine.parsing import ABSENT, ADJECTIVE, PLAYER, Lexicon, Noun, Scope, Sense, Side, shared
from pbem.engine.parsing.english import phrases
from pbem.games.warleader.content.inspection import RESERVED
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.data import Data, RosterEntry
from pbem.games.warleader.model.figures import UnitFigures
from pbem.games.warleader.model.hexes import FRONT, Hex, which_sheet
from pbem.games.warleader.model.options import Options
from pbem.games.warleader.model.orders import LADDER, NEAREST, NEAREST_OBJECTIVE
from pbem.games.warleader.model.state import Unit
from pbem.games.warleader.model.view import View
from pbem.games.warleader.rules.dry_run import DryRun
from pbem.games.warleader.rules.opening import DEPLOY
from pbem.games.warleader.rules.turn import TURN

_HEX = re.compile(r"([1-9]|[il](?=[a-k]))?[ -]?([a-k]|(?<=[1-9])l)-?0?(20|1[0-9]|[1-9])(?![0-9])", re.I)
_STEPS = re.compile(r"(?:n{2,9}|s{2,9})\b", re.I)
_WHICH = {
    "W": "west | western | left | left hand | left - hand | leftmost",
    "E": "east | eastern | right | right hand | right - hand | rightmost",
    "N": "north | northern | top | upper",
    "S": "south | southern | bottom | lower",
    "middle": "middle | central | centre | center",
    "nearest": "nearest | closest | near | nearby | nearer | adjacent | neighbouring",
}
_ARMS = {
    "infantry": "infantry | foot",
    "cavalry": "cavalry | horse | horses | horsemen | cav",
    "artillery": "artillery",
    "shooters": "archers | shooters | bowmen | bows | missile troops",
    "leader": "leader | general | commander",
    "magic-user": "wizard | mage | magician | sorcerer | caster",
    "hero": "hero",
}
_SLANG = {"Crossbows": ("xbow", "xb"), "Slingers": ("slings",)}


class Roster:
    """What does not change in a game. A unit's sense has the ids of all that its word may mean."""

    def __init__(self, setup: Setup[Options, Data]) -> None:
        self.data, self.players = setup.data, setup.names
        self.types = defaultdict[str, list[RosterEntry]](list)
        for unit in self.data.roster.values():
            self.types[unit.figures.name].append(unit)
        self.grounds = defaultdict[str, list[Hex]](list)
        for hex, terrain in self.data.board.terrain.items():
            self.grounds[terrain.id].append(hex)
        self.grounds["objective"] = [objective.hex for objective in self.data.scenario.objectives]
        self.grounds["bridge"] = [hex for hex in self.data.board.roads if not self.data.board.terrain[hex].foot]

    @cached_property
    def spellings(self) -> set[str]:
        """The units' own names and codes, which come before a hex of the same label. A mere initial does not."""
        units = self.data.roster.values()
        return {name.lower() for unit in units for name in (unit.code, unit.figures.name, *unit.figures.aliases)}

    @cached_property
    def lexicon(self) -> Lexicon:
        lexicon = Lexicon()
        for name, units in self.types.items():
            ids, figures = tuple(unit.id for unit in units), units[0].figures
            lexicon.name((name, *figures.aliases, *_SLANG.get(name, ())), Sense("unit", ids))
            for unit in units:
                lexicon.name([unit.code], Sense("unit", (unit.id,), cost=-0.1), plurals=False)
            lexicon.name(
                [figures.code] * (figures.code.lower() not in RESERVED), Sense("unit", ids, cost=1), plurals=False
            )
        for unit in (unit for unit in self.data.roster.values() if unit.id[-1].isdigit()):
            # "V3" can only be a unit, but "H2" may be a hex and "S2" two steps.
            is_guess = unit.id[0] not in "MOPQRTUVXYZ"
            sense = Sense("unit", (unit.id,), cost=ABSENT + 1 if is_guess else 0.4, guessed=is_guess)
            lexicon.name([unit.id[0] + unit.code[2:]], sense, plurals=False)
        for arm, words in _ARMS.items():
            if ids := tuple(unit.id for unit in self.data.roster.values() if arm in _arms(unit.figures)):
                lexicon.add(phrases(words), Sense("unit", ids, cost=1, plural=arm == "infantry", mark="arm"))
        for spell in self.data.spells:
            lexicon.name([spell, f"{spell}ing"], Sense("spell", spell))
        for ground in (ground for ground, hexes in self.grounds.items() if hexes and ground != "clear"):
            lexicon.name([ground], Sense("landmark", ground, cost=0.6))
        for which, words in (*_WHICH.items(), *zip(LADDER, LADDER, strict=True)):
            lexicon.add(phrases(words), Sense(ADJECTIVE, which))
        for words, sense in (
            (
                "road | crossroads | crossing | hilltop | ridge | trees | forest | town",
                Sense("landmark", "", cost=ABSENT),
            ),
            (
                """nearest/closest [enemy/target/unit/one] | nearest/closest enemy unit
                    | whatever/whoever is/'s nearest/closest""",
                Sense("mark", NEAREST, cost=ABSENT),
            ),
            ("nearest/closest objective", Sense("mark", NEAREST_OBJECTIVE, cost=0.2)),
            (
                "everyone | everybody | [whole] army | whole line | all [units/troops]",
                Sense("everyone", None, "own", ABSENT),
            ),
        ):
            lexicon.add(phrases(words), sense)
        return lexicon


def _steps(found: re.Match[str]) -> Sense:
    return Sense("heading", (found[0][0].upper(), len(found[0])), cost=0.5)


def _arms(figures: UnitFigures) -> tuple[str | None, ...]:
    return figures.class_, figures.role, "shooters" if figures.fire and figures.class_ == "infantry" else None


class WarleaderScope(Scope):
    kinds = {  # noqa: RUF012
        "unit": ("owner", "number", "count", "every", "place", "description"),
        "everyone": ("owner",),
        "hex": (),
        "landmark": ("place", "description", "owner"),
        "mark": (),
        "spell": ("owner",),
    }
    pieces = ("unit",)
    places = "hex", "landmark"
    things = ("spell",)

    def __init__(self, roster: Roster, desk: Desk[View] | None) -> None:
        super().__init__()
        self.roster, self.data, self.board = roster, roster.data, roster.data.board
        self.view, self.seat = desk.view if desk else None, desk.seat if desk else None
        self.units: dict[str, Unit] = {unit.id: unit for unit in self.view.units} if self.view else {}
        self.present, self.patterns = roster.lexicon, [(_HEX, self._hex), (_STEPS, _steps)]
        for seat, name in enumerate(roster.players):
            self.catalog.name(
                [name, name.split()[0], self.data.sides[seat]], Sense(PLAYER, seat, self._side(seat)), plurals=False
            )
        self.is_deploying = bool(desk and desk.question and desk.question.kind == DEPLOY)
        self.forms = [shared.AS_PROPOSED, shared.ACCEPTED] * self.is_deploying
        # The units that the orders so far have moved, and all that they have given any order.
        self.moved: set[str] = set()
        self.ordered: set[str] = set()
        # Those by which a lasting spell's hex was named, each with the spell.
        self.covered: dict[str, str] = {}
        self._desk, self._given = desk, list[Order]()
        self._hexes: dict[str, Hex] | None = None

    def _side(self, seat: int) -> Side | None:
        return None if self.seat is None else "own" if seat == self.seat else "enemy"

    def _hex(self, found: re.Match[str]) -> Sense | None:
        sheet, label = found[1] or "", f"{found[2].upper().replace('L', 'I')}{found[3]}"
        is_spaced = " " in found[0]
        if found[2] == "L" or found[0].lower() in self.roster.spellings:
            return None
        meant = self.board.labelled(f"{'1' if sheet.isalpha() else sheet}{label}")
        if is_spaced and (not sheet.isdigit() or meant[0] not in self.board.place):
            return None
        cost = 1 if sheet.isalpha() or found[2] == "l" else 2.5 if is_spaced else 0
        return Sense(
            "hex", meant[0] if len(meant) == 1 and meant[0] in self.board.place else f"{sheet}{label}", cost=cost
        )

    def refine(self, noun: Noun) -> Noun | None:
        if noun.kind == "landmark":
            is_placed = noun.at is not None and noun.at.kind == "hex"
            return (
                replace(noun, cost=noun.cost - 0.5 * is_placed) if is_placed or (noun.value and not noun.at) else None
            )
        if noun.kind != "unit":
            return None if noun.marks & set(_WHICH) else noun
        units = [self.data.roster[id] for id in noun.value]
        if "unnamed" in noun.marks or (noun.number and len(units) == 1):
            units = self.roster.types[units[0].figures.name]
        if states := noun.marks.intersection(LADDER):
            units = [unit for unit in units if unit.id in self.units and self.units[unit.id].status in states] or units
        if "other" in noun.marks:
            others = [unit for unit in units if unit.id not in self.ordered]
            units, noun = others or units, replace(noun, number=None, every="all" if noun.plural else noun.every)
        if noun.side and self.view:
            units = [unit for unit in units if self._side(unit.seat) == noun.side] or units
        if noun.number:
            numbered = [unit for unit in units if unit.code[2:] == str(noun.number) and "arm" not in noun.marks]
            if not (numbered or noun.marks & {"arm", "unnamed", "ordinal"}):
                return replace(
                    noun, value=tuple(u.id for u in units), marks=noun.marks | {"no such"}, cost=noun.cost + 4
                )
            units = numbered
        elif self.view:
            units = [unit for unit in units if unit.id in self.units] or units
        cost = noun.cost
        if noun.at and self.view:
            hexes = self.roster.grounds[noun.at.value] if noun.at.kind == "landmark" else self.labelled(noun.at.value)
            there = [unit for unit in units if unit.id in self.units and self.units[unit.id].hex in hexes]
            units, cost = there or units, cost + (-0.5 if there else 3)
            noun = noun if there else replace(noun, marks=noun.marks | {"elsewhere"})
        elif noun.at:
            cost += 0.5
        if not units or (noun.count or 0) > len(units):
            return None
        sides = {self._side(unit.seat) for unit in units}
        is_vague = len(units) > 1 and not (noun.every or noun.count == len(units))
        ids = tuple(unit.id for unit in units)
        return replace(noun, value=ids, side=sides.pop() if len(sides) == 1 else None, cost=cost + is_vague)

    def check(self, noun: Noun) -> None:
        if "no such" in noun.marks:
            raise UnreadableOrder("which_unit", f"There is no number {noun.number}. Say {listed(noun.value, 'or')}.")

    def join(self, first: Noun, second: Noun) -> Noun | None:
        if first.kind == "landmark" and not first.at and second.kind in ("hex", "landmark"):
            if second.kind == "landmark":
                return first if second.value == "objective" else None
            return replace(first, at=second, cost=first.cost + second.cost + 0.3)
        is_code = first.kind == second.kind == "unit" and second.cost < 0 and second.value[0] in first.value
        return replace(first, value=second.value) if is_code else None

    def note(self, order: Order) -> bool:
        self._given.append(order)
        self._hexes = None
        for each in plain_orders(order):
            units = getattr(each, "units", None) or [getattr(each, "unit", "")]
            self.ordered.update(units)
            if isinstance(each, orders.Move | orders.March | orders.Attack | orders.Charge):
                self.moved.update(units)
            if isinstance(each, orders.Pray | orders.Cast) and self.is_left_behind(each):
                self.covered[each.target] = each.spell
        return False

    def sequence(self, given: Sequence[Order]) -> Sequence[int]:
        """Of several that attack one enemy, the first may take the only hex that another can reach."""
        places, groups = list(range(len(given))), defaultdict[str, list[int]](list)
        for place, order in enumerate(given):
            if isinstance(order, orders.Attack):
                groups[order.target].append(place)
        for group in (group for group in groups.values() if self._desk and 1 < len(group) < 4):
            for attempt in permutations(group):
                swaps = dict(zip(group, attempt, strict=True))
                tried = [swaps.get(at, place) for at, place in enumerate(places)]
                if self._desk and self._desk.allows(*(given[place] for place in tried[: group[-1] + 1])):
                    places = tried
                    break
        return places

    def is_left_behind(self, order: orders.Pray | orders.Cast) -> bool:
        """Whether it is aimed at one of the seat's units, but will stay on the hex that it starts in."""
        spell, unit = self.data.spells[order.spell], self.units.get(order.target)
        # A caster that has moved casts late, when its target has moved too.
        is_late = isinstance(order, orders.Cast) and any(self.figures(id).magic for id in self.moved)
        return bool(unit and unit.seat == self.seat and spell.lasts and spell.target == "hex" and not is_late)

    def hex_by_then(self, id: str) -> Hex | None:
        """Where the orders so far leave a unit, unless that hangs on an `if` or on a faulty order."""
        if self._hexes is None:
            self._hexes = {}
            if self._desk and self._desk.question and self._desk.question.kind == TURN and self.seat is not None:
                run = DryRun(self._desk.imagine(), self.seat, self._given)
                run.finish()
                self._hexes = {id: unit.hex for id, unit in run.state.units.items() if id not in run.unsure}
        return self._hexes.get(id)

    def labelled(self, label: str) -> list[Hex]:
        return [hex for hex in self.board.labelled(label) if hex in self.board.place]

    def hex(self, label: str, *, loose: bool = True) -> str:
        """If `loose`, a label that several sheets have is left for the rules to settle."""
        if not (meant := self.labelled(label)):
            sheets = listed(map(str, self.board.sheets), "or")
            reason = f'There is no hex "{label}". A hex is a sheet ({sheets}), a row from A to K and a column to 20.'
            raise UnreadableOrder("which_hex", reason)
        if len(meant) > 1 and not loose:
            raise UnreadableOrder("which_sheet", which_sheet(meant))
        return label

    def landmarks(self, noun: Noun, start: Hex | None) -> list[Hex]:
        """What "the west ford" may mean, the likeliest first."""
        grounds, board = self.roster.grounds, self.board
        if noun.at:
            return [hex for hex in self.labelled(noun.at.value) if hex in grounds[noun.value]] or [noun.at.value]
        hexes = [hex for hex in grounds[noun.value] if hex in grounds["objective"]] or grounds[noun.value]
        for which, axis, place in (("W", 0, 0), ("E", 0, -1), ("N", 1, 0), ("S", 1, -1), ("middle", 0, 1)):
            if which in noun.marks and (which != "middle" or len(hexes) == 3):
                hexes = [sorted(hexes, key=lambda hex: board.place[hex][axis])[place]]
        hexes = sorted(hexes, key=lambda hex: board.distance(start, hex)) if start else hexes
        return hexes[:1] if start and ("nearest" in noun.marks or start == hexes[0]) else hexes

    def figures(self, id: str) -> UnitFigures:
        return self.data.roster[id].figures

    def own(self, ids: Iterable[str]) -> list[str]:
        ids = list(ids)
        return [id for id in ids if self._side(self.data.roster[id].seat) != "enemy"] or ids

    def army(self) -> list[str]:
        return [id for id, unit in self.units.items() if unit.seat == self.seat and unit.stands]

    def is_off_front(self, id: str, target: str) -> bool:
        """Whether an enemy is next to a unit that would have to turn to face it."""
        if target not in self.units or self.distance(id, target) != 1:
            return False
        return self.board.hexside(self.units[id].hex, self.units[target].hex) not in FRONT[self.units[id].facing]

    def distance(self, id: str, place: Any) -> int | None:
        """From a unit to a hex or another unit, as the turn begins."""
        hexes = [self.units[place].hex] if place in self.units else self.labelled(place) if id in self.units else []
        return min((self.board.distance(self.units[id].hex, hex) for hex in hexes if id in self.units), default=None)
