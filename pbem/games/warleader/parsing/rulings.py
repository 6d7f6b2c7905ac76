"""What may follow the word "ruling"."""

from collections.abc import Callable

from pbem.engine import Correction
from pbem.engine.parsing import Clause, Form, Role
from pbem.games.warleader.model import corrections
from pbem.games.warleader.model.figures import EDGES
from pbem.games.warleader.model.hexes import DIRECTIONS
from pbem.games.warleader.model.orders import LADDER
from pbem.games.warleader.parsing.roles import place_of


def _named(clause: Clause, role: str) -> str:
    return place_of(clause, clause[role], None, loose=False)


def _points(clause: Clause) -> Correction | None:
    points = clause.value("points")
    return corrections.SetSpellPoints(_named(clause, "unit"), points) if points < 100 else None


def _objective(clause: Clause) -> Correction:
    side = clause.value("side")
    return corrections.SetObjective(_named(clause, "hex"), EDGES[side] if isinstance(side, int) else side)


def _placing(kind: type[corrections.ShiftUnit | corrections.RestoreUnit]) -> Callable[[Clause], Correction | None]:
    def build(clause: Clause) -> Correction | None:
        facing, steps = clause.value("facing", (None, None))
        is_sound = facing in (None, *DIRECTIONS) and not steps
        return kind(_named(clause, "unit"), _named(clause, "hex"), facing) if is_sound else None

    return build


_UNIT = Role("unit", "unit", "of")
_PLACING = _UNIT, Role("hex", "hex", "to | at | in"), Role("facing", "heading", "facing | face", 0.5, optional=True)
FORMS = (
    Form(
        ("set",),
        "set UNIT to fit|shaken|broken|fleeing",
        "A unit's status.",
        lambda clause: corrections.SetStatus(_named(clause, "unit"), clause.value("status")),
        [_UNIT, Role("status", choices={status: f"[to] {status}" for status in LADDER})],
        noise="status",
    ),
    Form(
        ("set",),
        "set spell points of UNIT to NUMBER",
        "A Magic-User's points.",
        _points,
        [Role("what", choices={True: "[spell] points"}), _UNIT, Role("points", "number", "to", None)],
    ),
    Form(
        ("set",),
        "set objective HEX to PLAYER|nobody",
        "Who holds it.",
        _objective,
        [
            Role("what", choices={True: "objective"}),
            Role("hex", "hex"),
            Role("side", "player", "to", None, choices={None: "to nobody", **{edge: f"to {edge}" for edge in EDGES}}),
        ],
    ),
    Form(
        ("move",),
        "move UNIT to HEX [facing DIRECTION]",
        "Put a unit anywhere with room, or turn it.",
        _placing(corrections.ShiftUnit),
        _PLACING,
    ),
    Form(
        ("remove",),
        "remove UNIT",
        "Eliminate a unit.",
        lambda clause: corrections.RemoveUnit(_named(clause, "unit")),
        [_UNIT],
    ),
    Form(
        ("restore",),
        "restore UNIT at HEX [facing DIRECTION]",
        "Bring a unit back, Fit.",
        _placing(corrections.RestoreUnit),
        _PLACING,
    ),
    Form(
        ("clear",),
        "clear UNIT|HEX",
        "Take off markers, spells and field defenses.",
        lambda clause: corrections.ClearAway(_named(clause, "target")),
        [Role("target", "unit hex")],
    ),
)
