"""What a ruling can put right."""

from pbem.engine import Correction
from pbem.games.warleader.model.figures import Edge
from pbem.games.warleader.model.hexes import Direction, Hex
from pbem.games.warleader.model.orders import Small, Status, Target, UnitId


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
