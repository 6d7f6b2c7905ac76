"""Read the files of one module against their schema, naming every mistake by file and field."""

import json
import re
import tomllib
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec.structs import fields, replace

from pbem.engine import Shelf, listed
from pbem.games.warleader.model.figures import Module, Scenario, Sheet, UnitFigures
from pbem.games.warleader.model.hexes import ROWS


@dataclass(frozen=True)
class Entry:
    """`value` is None if it does not fit its schema: then it is known to exist, and no more."""

    where: str
    value: Any


@dataclass
class Contents:
    """A module's entries by list and id, over those of the modules `beneath` it."""

    entries: dict[tuple[str, Any], Entry] = field(default_factory=dict)
    mistakes: list[str] = field(default_factory=list)
    beneath: "Contents | None" = None
    # Whether a whole file could not be read, so that anything may be missing.
    torn: bool = False

    @property
    def visible(self) -> dict[tuple[str, Any], Entry]:
        return {**(self.beneath.visible if self.beneath else {}), **self.entries}

    def own(self, kind: str) -> list[Any]:
        return [entry.value for key, entry in self.entries.items() if key[0] == kind and entry.value]

    def every(self, kind: str) -> list[Any]:
        return [entry.value for key, entry in self.visible.items() if key[0] == kind and entry.value]

    def get(self, kind: str, id: Any) -> Any:
        entry = self.visible.get((kind, id))
        return entry and entry.value

    def used_by(self, scenario: Scenario) -> Module:
        def each(kind: str, ids: list[Any]) -> tuple[Any, ...]:
            return tuple(self.get(kind, id) for id in dict.fromkeys(ids) if id)

        sheets = each("sheets", [laid.sheet for row in scenario.map for laid in row])
        symbols = {symbol for sheet in sheets for row in sheet.rows for symbol in row}
        sides = each("allegiances", [army.allegiance for army in scenario.armies])
        forces = [force.unit for army in scenario.armies for force in army.forces]
        units = each("units", [*forces, *(side.being for side in sides if scenario.magic)])
        known = [id for unit in units if unit.magic for id in unit.magic.spells]
        known += [id for unit in units if unit.faith for id in unit.faith.prayers]
        terrain = tuple(terrain for terrain in self.every("terrain") if terrain.symbol in symbols)
        return Module(terrain, sheets, sides, each("spells", known if scenario.magic else []), units, (scenario,))


def read_files(texts: Shelf) -> Contents:
    contents = Contents()
    lists = {f.name: get_args(f.type)[0] for f in fields(Module)}
    for path, text in texts.items():
        try:
            document = _parsed(path, text)
        except (ValueError, RecursionError) as error:
            contents.mistakes.append(f"{path}: {error}.")
            contents.torn = True
            continue
        for kind, items in document.items():
            if kind in lists and isinstance(items, list):
                for index, item in enumerate(items):
                    _enter(contents, path, kind, index, item, lists[kind])
            elif kind != "$schema":
                fault = "this must be a list." if kind in lists else _unknown(kind, list(lists))
                contents.mistakes.append(f"{path}: {kind}: {fault}")
                contents.torn = True
    # They quote the author's ids and keys, which may hold anything.
    contents.mistakes = ["".join(c if c.isprintable() else "?" for c in mistake) for mistake in contents.mistakes]
    return contents


def _parsed(path: str, text: str) -> dict[str, Any]:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if twice := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
            raise ValueError(f"{twice[0]}: this field is given twice in one object")
        return dict(pairs)

    try:
        document = (
            tomllib.loads(text) if path.lower().endswith(".toml") else json.loads(text, object_pairs_hook=once_each)
        )
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno}: this is not JSON ({error.msg})") from None
    if not isinstance(document, dict):
        raise ValueError('the file must hold one object, such as {"units": [...]}')
    return {key: _tidied(value) for key, value in document.items()}


def _tidied(value: Any) -> Any:
    """Without the odd spaces of pasted text, or the ".0" of a spreadsheet's whole numbers."""
    if isinstance(value, dict):
        return {key: _tidied(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidied(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return " ".join(value.split()) if isinstance(value, str) else value


def _enter(contents: Contents, path: str, kind: str, index: int, item: Any, shape: Any) -> None:
    id = item.get("number" if shape is Sheet else "id") if isinstance(item, dict) else None
    id = id if isinstance(id, str | int) else None
    where = f"{path}: {kind}[{index if id is None else str(id)[:40]}]"
    faults = _faults(item, shape, where)
    if earlier := contents.entries.get((kind, id)):
        faults.append(f"{where}: this is defined already, at {earlier.where}.")
    elif id is not None:
        contents.entries[kind, id] = Entry(where, None if faults else _completed(msgspec.convert(item, shape)))
    contents.mistakes += faults


def _completed(entry: Any) -> Any:
    if isinstance(entry, Sheet):
        # Spaces make a row easier to count, and a row may start with its letter.
        rows = (re.sub(rf"^{letter} |\s", "", row) for letter, row in zip(ROWS, entry.rows, strict=True))
        return replace(entry, rows=tuple(rows))
    if hasattr(entry, "name"):
        entry = replace(entry, name=entry.name or entry.id.replace("-", " ").title())
    if isinstance(entry, UnitFigures):
        counter: Any = entry.counter or {"individual": "IC", "creature": None}.get(entry.class_, "GC")
        code = entry.code or (re.sub("[^a-z]", "", entry.id) + "x")[:2]
        entry = replace(entry, counter=counter, code=code.upper())
    return entry


def _faults(value: Any, shape: Any, where: str) -> list[str]:
    """msgspec stops at the first fault, so whatever it refuses is taken apart and tried again piece by piece."""
    try:
        msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        return _faults_within(value, shape, where) or [f"{where}: {_explained(value, shape, str(error))}"]
    if isinstance(value, dict | list):
        return _faults_within(value, shape, where)
    unprintable = any(unicodedata.category(character) in ("Cc", "Cs") for character in str(value))
    return [f"{where}: this must be printable text."] if unprintable else []


def _choices(shape: Any) -> list[Any]:
    """The members of a union, without their constraints."""
    origin, arguments = get_origin(shape), get_args(shape)
    if origin is Annotated:
        return _choices(arguments[0])
    return [shape] if origin in (None, tuple, Literal) else [c for member in arguments for c in _choices(member)]


def _faults_within(value: Any, shape: Any, where: str) -> list[str]:
    choices = _choices(shape)
    if isinstance(value, list) and get_origin(choices[0]) is tuple:
        member = get_args(choices[0])[0]
        return [fault for index, item in enumerate(value) for fault in _faults(item, member, f"{where}[{index}]")]
    structs = {c.__struct_config__.tag: c for c in choices if hasattr(c, "__struct_config__")}
    if not isinstance(value, dict) or not structs:
        return []
    tag = None if None in structs else str(value.get("type"))
    if tag not in structs:
        return [f"{where}.type: this must be {listed(structs, 'or')}."]
    known = {f.encode_name: f for f in fields(structs[tag])}
    faults = [
        f"{where}.{name}: this field is missing." for name, f in known.items() if f.required and name not in value
    ]
    for name, item in value.items():
        if name in known:
            faults += _faults(item, known[name].type, f"{where}.{name}")
        elif not (tag and name == "type"):
            faults.append(f"{where}.{name[:40]}: {_unknown(name, list(known))}")
    return faults


def _unknown(name: str, known: list[str]) -> str:
    near = get_close_matches(name.lower(), known, 1)
    return "there is no such field. " + (f'Did you mean "{near[0]}"?' if near else f"There are {listed(known)}.")


def _explained(value: Any, shape: Any, error: str) -> str:
    given = json.dumps(value, default=str)
    given = given if len(given) <= 40 else given[:37] + "..."
    if words := [f'"{word}"' for c in _choices(shape) if get_origin(c) is Literal for word in get_args(c)]:
        numbers = ["a number from 1 to 9"] if int in _choices(shape) else []
        return f"{given} will not do. It must be {listed([*words, *numbers], 'or')}."
    for pattern, form in _FORMS.items():
        if pattern in error:
            return f"{given} will not do. It must be {form}."
    return f"{given} will not do. {error.replace('`', '')}."


# What each pattern asks for, by a piece of it.
_FORMS = {
    "^[a-z][a-z0-9-]": "an id: small letters, digits and hyphens, starting with a letter",
    "(?:-[1-9]": 'a hex such as "1F10", or two corners such as "1A1-1C20"',
    "^[1-9][A-K]": 'a sheet number and a label, such as "1F10"',
    "^[A-K]": 'a label such as "F10", or two such as "A10-K10"',
    "[A-Za-z]{2}": "two letters",
    "[!-~]": "one ASCII character",
}
