"""Changes to many units as one text, because 20,000 objects take seconds to validate and hash.

Each line is a field of Unit, the numbers of the units that now share a value, and that value as JSON:

    square 1-6,9 "5,3"

A number not met before is a new unit. Values are checked against the field's type as they are read.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec.structs import astuple, fields

from pbem.games.lshtg.model.pieces import Unit

_DECODERS = {field.name: msgspec.json.Decoder(field.type) for field in fields(Unit)}


def spans(numbers: Iterable[int]) -> str:
    """Ascending numbers, as "1-6,9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


def numbers_in(text: str) -> Iterator[int]:
    for span in filter(None, text.split(",")):
        first, _, last = span.partition("-")
        yield from range(int(first), int(last or first) + 1)


def blank(owner: int, number: int) -> Unit:
    return Unit(owner, number, "", "")


def packed(pairs: Iterable[tuple[Unit, Unit]]) -> str:
    """From each unit before and after, in order of number."""
    groups: dict[tuple[str, Any], list[int]] = {}
    for old, new in pairs:
        for name, was, now in zip(_DECODERS, astuple(old), astuple(new), strict=True):
            if was is not now and was != now:
                groups.setdefault((name, now), []).append(new.number)
    lines = (f"{name} {spans(numbers)} {msgspec.json.encode(now).decode()}" for (name, now), numbers in groups.items())
    return "\n".join(lines)


def unpacked(text: str) -> dict[int, dict[str, Any]]:
    changes: dict[int, dict[str, Any]] = {}
    for line in filter(None, text.split("\n")):
        name, numbers, json = line.split(" ", 2)
        value = _DECODERS[name].decode(json)
        for number in numbers_in(numbers):
            changes.setdefault(number, {})[name] = value
    return changes
