"""The mistakes in a module that no schema can see: bad references, borders that do not match, crowded zones."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any, TypeAlias

from pbem.engine import listed, squashed
from pbem.games.warleader.content.module_files import Contents
from pbem.games.warleader.model import figures
from pbem.games.warleader.model.board import labels
from pbem.games.warleader.model.data import Data
from pbem.games.warleader.model.figures import EDGES, Allegiance, Army, Scenario, Sheet, Spell, Terrain, UnitFigures
from pbem.games.warleader.model.hexes import COLUMNS, ROWS

_RESERVED = """n ne se s sw nw north northeast southeast south southwest northwest east west the a an my our your their
    enemy hex hexes unit spell and then to at on in into with via toward towards face facing is any all never chargers
    nearest weakest infantry cavalry artillery individual creature fire cast strike keep within for by from if"""
# No unit or spell may be called by one of these.
RESERVED = frozenset(_RESERVED.split())

# Each is a field and what is wrong with it.
Faults: TypeAlias = Iterator[tuple[str, str]]

MOST_SHEETS = 4
MOST_UNITS = 40
BORDER_ROADS = ("F1", "F20", "A10", "A11", "K10", "K11")
_BORDER = [label for span in ("A1-A20", "B1-J1", "B20-J20", "K1-K20") for label in labels(span)]


def inspect(contents: Contents) -> None:
    checks: dict[str, Callable[[Contents, Any], Faults]] = {
        "terrain": _terrain,
        "sheets": _sheet,
        "allegiances": _allegiance,
        "spells": _spell,
        "units": _unit,
        "scenarios": _scenario,
    }
    _run(contents, checks)
    # A battle can be laid out only from sound parts.
    if not contents.mistakes:
        _run(contents, {"scenarios": _battle})


def _run(contents: Contents, checks: dict[str, Callable[[Contents, Any], Faults]]) -> None:
    for (kind, _), entry in contents.entries.items():
        if entry.value and kind in checks:
            contents.mistakes += [f"{entry.where}.{at}: {fault}" for at, fault in checks[kind](contents, entry.value)]


def _refers(contents: Contents, at: str, kind: str, id: Any) -> Faults:
    if (kind, id) not in contents.visible and not contents.torn:
        near = get_close_matches(str(id), [str(key) for known, key in contents.visible if known == kind], 1)
        yield at, f'"{id}" is not among the {kind}.' + (f' Did you mean "{near[0]}"?' if near else "")


def _typable(at: str, name: str) -> Faults:
    if not re.fullmatch(r"[^\W\d_]{2,}(?:(?:['-]| [^\W\d_])[^\W\d_]+){0,3}", name):
        yield at, f'players must type "{name}", so it may have up to four words, each of two letters or more.'
    elif squashed(name) in RESERVED:
        yield at, f'"{name}" has a meaning of its own in orders.'


def _terrain(contents: Contents, terrain: Terrain) -> Faults:
    if rivals := [t.id for t in contents.every("terrain") if t.symbol == terrain.symbol and t.id != terrain.id]:
        yield "symbol", f'"{terrain.symbol}" stands for {rivals[0]} already.'
    if terrain.symbol in "=*":
        yield "symbol", 'the map draws roads with "=" and objectives with "*".'
    if terrain.mounted and not terrain.foot:
        yield "foot", "what cavalry can enter, those on foot can too."


def _sheet(contents: Contents, sheet: Sheet) -> Faults:
    chart = {terrain.symbol: terrain.id for terrain in contents.every("terrain")}
    in_doubt = contents.torn or any(key[0] == "terrain" and not e.value for key, e in contents.entries.items())
    for index, (letter, row) in enumerate(zip(ROWS, sheet.rows, strict=True)):
        cells = {f"{letter}{column}": symbol for column, symbol in enumerate(row, 1)}
        if len(row) != COLUMNS:
            yield f"rows[{index}]", f"row {letter} has {len(row)} hexes, and needs {COLUMNS}."
        elif unknown := [f'"{symbol}" at {label}' for label, symbol in cells.items() if symbol not in chart]:
            if not in_doubt:
                yield f"rows[{index}]", f"no terrain has the symbol {listed(unknown, 'or')}."
        elif rough := [label for label, symbol in cells.items() if label in _BORDER and chart[symbol] != "clear"]:
            yield f"rows[{index}]", f"{listed(rough)} must be clear, so that the border matches any other sheet's."
    roads = {label for span in sheet.roads for label in labels(span)}
    if missing := [label for label in BORDER_ROADS if label not in roads]:
        yield "roads", f"a road must reach the border at {listed(missing)}, to meet those of other sheets."
    if stray := [label for label in _BORDER if label in roads and label not in BORDER_ROADS]:
        yield "roads", f"roads may touch the border only at {listed(BORDER_ROADS)}, not at {listed(stray)}."


def _allegiance(contents: Contents, allegiance: Allegiance) -> Faults:
    if allegiance.being:
        yield from _refers(contents, "being", "units", allegiance.being)
        if (being := contents.get("units", allegiance.being)) and not being.is_being:
            yield "being", f"{being.name} has no anchor, so it is no supernatural being."


def _spell(contents: Contents, spell: Spell) -> Faults:
    yield from _typable("name", spell.name)
    if spell.kind == "prayer" and spell.cost:
        yield "cost", "a prayer costs no spell points."
    for index, effect in enumerate(spell.effects):
        if spell.target not in (targets := _targets(effect)):
            wanted = listed((f'"{target}"' for target in targets), "or")
            yield f"effects[{index}]", f"this needs the target {wanted}." if targets else _MIXED
    if len({type(effect) for effect in spell.effects}) < len(spell.effects):
        yield "effects", "each type of effect may come only once."


_MIXED = "give af or df, for a unit, or else cover, for a hex."


def _targets(effect: figures.Effect) -> tuple[str, ...]:
    match effect:
        case figures.Modify():
            if bool(effect.cover) == bool(effect.af or effect.df):
                return ()
            return ("hex",) if effect.cover else ("friend", "enemy")
        case figures.Obscure():
            return ("hex",)
        case figures.Harm() | figures.Daunt():
            return ("enemy",)
        case figures.Recover():
            return ("friend",)
        case figures.Dispel():
            return ("magic",)
    return ("open hex",)


def _unit(contents: Contents, unit: UnitFigures) -> Faults:
    yield from _refers(contents, "allegiance", "allegiances", unit.allegiance)
    yield from _typable("name", unit.name)
    for index, alias in enumerate(unit.aliases):
        yield from _typable(f"aliases[{index}]", alias)
    individual = unit.class_ == "individual"
    if not unit.counter:
        yield "counter", 'a creature must say whether it is "IC" or "GC" (2.22).'
    elif unit.class_ != "creature" and unit.is_group == individual:
        yield "counter", f'the class {unit.class_} is always "{"IC" if individual else "GC"}" (2.22).'
    elif unit.is_group != (unit.leadership is not None):
        yield "leadership", "a GC needs one." if unit.is_group else "an IC has none, since it rallies on its morale."
    if individual != bool(unit.role):
        yield "role", 'an individual, and nothing else, is a "leader", "hero" or "magic-user" (2.22).'
    if unit.role == "leader" and not unit.rating:
        yield "quality", "a leader's is a number: its rating."
    if unit.role == "magic-user" and not unit.magic:
        yield "magic", "a magic-user needs this field."
    spells, prayers = unit.magic.spells if unit.magic else (), unit.faith.prayers if unit.faith else ()
    for at, kind, ids in (("magic.spells", "spell", spells), ("faith.prayers", "prayer", prayers)):
        for index, id in enumerate(ids):
            yield from _refers(contents, f"{at}[{index}]", "spells", id)
            if (spell := contents.get("spells", id)) and spell.kind != kind:
                yield f"{at}[{index}]", f"{spell.name} is a {spell.kind}, not a {kind}."


def _scenario(contents: Contents, scenario: Scenario) -> Faults:
    numbers = [laid.sheet for row in scenario.map for laid in row]
    for down, row in enumerate(scenario.map):
        for across, laid in enumerate(row):
            yield from _refers(contents, f"map[{down}][{across}].sheet", "sheets", laid.sheet)
    if len({len(row) for row in scenario.map}) > 1:
        yield "map", "every row must have the same number of sheets."
    if len(numbers) > MOST_SHEETS or len(set(numbers)) < len(numbers):
        yield "map", f"a map has at most {MOST_SHEETS} sheets, each of them once."
    for index, objective in enumerate(scenario.objectives):
        if int(objective.hex[0]) not in numbers:
            yield f"objectives[{index}].hex", f"sheet {objective.hex[0]} is not on the map."
        elif objective.hex in [earlier.hex for earlier in scenario.objectives[:index]]:
            yield f"objectives[{index}].hex", f"{objective.hex} is an objective already."
    for edge, army in zip(EDGES, scenario.armies, strict=True):
        yield from ((f"{edge}.{at}", fault) for at, fault in _army(contents, army, numbers))


def _army(contents: Contents, army: Army, sheets: list[int]) -> Faults:
    yield from _refers(contents, "allegiance", "allegiances", army.allegiance)
    for index, area in enumerate(army.zone):
        if int(area[0]) not in sheets or area.split("-")[-1][0] != area[0]:
            yield f"zone[{index}]", "both corners must lie on one sheet of the map."
    for index, force in enumerate(army.forces):
        yield from _refers(contents, f"forces[{index}].unit", "units", force.unit)
        if (unit := contents.get("units", force.unit)) and unit.is_being:
            yield f"forces[{index}].unit", f"{unit.name} is a supernatural being, which can only be summoned."
        if len(force.at) > force.count:
            yield f"forces[{index}].at", f"there are {len(force.at)} hexes, but the count is {force.count}."
    if sum(force.count for force in army.forces) > MOST_UNITS:
        yield "forces", f"an army has at most {MOST_UNITS} units."


def _battle(contents: Contents, scenario: Scenario) -> Faults:
    # A shipped entry may have been made wrong by one of the module's own that it refers to.
    used = contents.used_by(scenario)
    borrowed: list[tuple[Any, Any]] = [(_sheet, used.sheets), (_allegiance, used.allegiances), (_unit, used.units)]
    for check, entries in borrowed:
        for entry in entries:
            for at, fault in check(contents, entry):
                yield "id", f"with this module's entries, the {at} of {entry.name} is wrong: {fault}"
                return
    data = Data(used)
    board, zones = data.board, [data.board.zone(army, edge) for army, edge in zip(scenario.armies, EDGES, strict=True)]
    for index, objective in enumerate(scenario.objectives):
        if not board.can_stand(objective.hex, False):
            yield f"objectives[{index}].hex", f"no unit can stand in {board.ground(objective.hex)}."
    if shared := sorted(set(zones[0]) & set(zones[1])):
        yield "north.zone", f"both armies could deploy at {shared[0]}."
    for seat in (0, 1):
        yield from ((f"{EDGES[seat]}.{at}", fault) for at, fault in _deployment(data, seat, zones[seat]))
    names = [squashed(name) for unit in used.units for name in (unit.name, *unit.aliases)]
    names += [squashed(spell.name) for spell in used.spells]
    for what, keys in (("name", names), ("code", [unit.code for unit in used.units])):
        for key in (key for key, count in Counter(keys).items() if count > 1):
            yield "south.forces", f'two things in this battle have the {what} "{key}". Give one another {what}.'
    for code in (code for code, count in Counter(u.code[:2] for u in data.roster.values()).items() if count > 9):
        yield "south.forces", f'the map can number only nine units with the code "{code}".'


def _deployment(data: Data, seat: int, zone: list[str]) -> Faults:
    army, board = data.scenario.armies[seat], data.board
    units = [unit for unit in data.roster.values() if unit.seat == seat and not unit.figures.is_being]
    if not any(unit.figures.is_group for unit in units):
        yield "forces", "an army needs at least one GC."
    room = [hex for hex in zone if board.can_stand(hex, any(unit.figures.is_mounted for unit in units))]
    if len(room) < len(units):
        yield "zone", f"it has {len(room)} hexes to stand in, for {len(units)} units."
    crowd = Counter((unit.at, unit.figures.is_group) for unit in units)
    for index, force in enumerate(army.forces):
        type = next(unit.figures for unit in units if unit.figures.id == force.unit)
        for hex in force.at:
            if hex not in zone or not board.can_stand(hex, type.is_mounted):
                yield f"forces[{index}].at", f"{hex} is outside the army's zone, or cannot be entered."
            elif crowd[hex, type.is_group] > (1 if type.is_group else 2):
                yield f"forces[{index}].at", f"{hex} is overstacked: a hex holds one GC and two ICs."
