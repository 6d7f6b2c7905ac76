"""What a ruling can put right, and how that is typed."""

from collections.abc import Callable
from typing import Any

from pbem.engine import Correction
from pbem.games.warleader.figures import EDGES, Edge
from pbem.games.warleader.hexes import Direction, Hex
from pbem.games.warleader.orders import LADDER, Small, Status, Target, UnitId
from pbem.games.warleader.words import Phrase


class SetStatus(Correction, frozen=True):
    unit: UnitId
    status: Status

    def __str__(self) -> str:
        return f"set {self.unit} to {self.status}"


class SetSpellPoints(Correction, frozen=True):
    unit: UnitId
    points: Small

    def __str__(self) -> str:
        return f"set spell points of {self.unit} to {self.points}"


class SetObjective(Correction, frozen=True):
    hex: Hex
    side: Edge | None

    def __str__(self) -> str:
        return f"set objective {self.hex} to {self.side or 'nobody'}"


class ShiftUnit(Correction, frozen=True):
    unit: UnitId
    hex: Hex
    facing: Direction | None = None

    def __str__(self) -> str:
        return f"move {self.unit} to {self.hex}" + (f" facing {self.facing}" if self.facing else "")


class RemoveUnit(Correction, frozen=True):
    """It counts as eliminated."""

    unit: UnitId

    def __str__(self) -> str:
        return f"remove {self.unit}"


class RestoreUnit(Correction, frozen=True):
    """It comes back Fit."""

    unit: UnitId
    hex: Hex
    facing: Direction | None = None

    def __str__(self) -> str:
        return f"restore {self.unit} at {self.hex}" + (f" facing {self.facing}" if self.facing else "")


class ClearAway(Correction, frozen=True):
    """A unit's markers and spells, or a hex's field defenses and spells."""

    target: Target

    def __str__(self) -> str:
        return f"clear {self.target}"


def _status(p: Phrase) -> Correction | None:
    p.word("status of")
    unit = p.unit()
    p.word("to")
    status: Any = p.word(*LADDER)
    return SetStatus(unit, status) if unit and status else None


def _points(p: Phrase) -> Correction | None:
    unit = p.word("points of") and p.unit()
    points = p.number() if p.word("to") else None
    return SetSpellPoints(unit, points) if unit and points is not None else None


def _objective(p: Phrase) -> Correction | None:
    if not (p.word("objective") and (hex := p.hex()) and p.word("to")):
        return None
    names = *p.words.names, *p.words.data.sides, *EDGES
    sides: dict[str, Edge | None] = {name.lower(): EDGES[index % 2] for index, name in enumerate(names)}
    word = p.word(*sorted(sides, key=len, reverse=True), "nobody")
    return SetObjective(hex, sides.get(word)) if word else None


def _placing(kind: type[ShiftUnit | RestoreUnit]) -> Callable[[Phrase], Correction | None]:
    def read(p: Phrase) -> Correction | None:
        if not (unit := p.unit()):
            p.stuck()
        p.word("to", "at", "in")
        hex = p.hex()
        p.word("facing", "face")
        return kind(unit, hex, p.direction()) if unit and hex else None

    return read


def _remove(p: Phrase) -> Correction | None:
    if unit := p.unit():
        return RemoveUnit(unit)
    p.stuck()
    return None


def _clear(p: Phrase) -> Correction | None:
    return ClearAway(target) if (target := p.target()) else None


FORMS: list[tuple[str, str, str, Callable[[Phrase], Correction | None]]] = [
    ("set", "set UNIT to fit|shaken|broken|fleeing", "A unit's status.", _status),
    ("set", "set spell points of UNIT to NUMBER", "A Magic-User's points.", _points),
    ("set", "set objective HEX to PLAYER|nobody", "Who holds it.", _objective),
    ("move", "move UNIT to HEX [facing DIRECTION]", "Put a unit anywhere with room, or turn it.", _placing(ShiftUnit)),
    ("remove", "remove UNIT", "Eliminate a unit.", _remove),
    ("restore", "restore UNIT at HEX [facing DIRECTION]", "Bring a unit back, Fit.", _placing(RestoreUnit)),
    ("clear", "clear UNIT|HEX", "Take off markers, spells and field defenses.", _clear),
]
