"""What may follow the word "ruling". Everyone reads one, so each names its player."""

from collections.abc import Callable

from pbem.engine import Correction
from pbem.engine.parsing import Clause, Form, Role
from pbem.games.lshtg.model import corrections
from pbem.games.lshtg.model.orders import Pick

_MOST = 999_999_999


def _owned(kind: Callable[[str, Pick, Clause], Correction | None]) -> Callable[[Clause], Correction | None]:
    def build(clause: Clause) -> Correction | None:
        noun = clause["units"]
        return kind(noun.owner, clause.scope.pick(noun), clause) if noun.owner in clause.scope.names.players else None

    return build


def _coin(clause: Clause) -> Correction | None:
    part = clause.value("part")
    amount = f"{clause.value('coin')}/{part}" if part else str(clause.value("coin"))
    return corrections.SetCoin(clause.value("player"), amount) if part != 0 else None


def _restore(player: str, pick: Pick, clause: Clause) -> Correction | None:
    count, level = pick.count or 1, clause.value("level", 1)
    if pick.name not in clause.scope.data.unit or pick.at or count > 9999 or not 1 <= level <= 5:
        return None
    return corrections.RestoreUnits(player, pick.name, count, clause.value("square"), level)


_UNITS, _NUMBER = Role("units", "unit", "of"), Role("number", "number", "to", None)
FORMS = (
    Form(
        ("set",),
        "set coin of PLAYER to NUMBER",
        "A player's coin.",
        _coin,
        [
            Role("what", choices={True: "['s] coin"}),
            Role("player", "player", "of"),
            Role("coin", "number", "to", None),
            Role("part", "number", "/", None, optional=True),
        ],
    ),
    Form(
        ("set",),
        "set wounds of PLAYER's UNITS to NUMBER",
        "The damage that units have taken.",
        _owned(lambda player, pick, clause: corrections.SetWounds(player, pick, min(_MOST, clause.value("number")))),
        [Role("what", choices={True: "wounds"}), _UNITS, _NUMBER],
    ),
    Form(
        ("set",),
        "set walls at X,Y to HP",
        "The HP of a city's walls, all layers together.",
        lambda clause: corrections.SetWalls(clause.value("square"), min(_MOST, clause.value("number"))),
        [Role("what", choices={True: "walls"}), Role("square", "square", "at | of"), _NUMBER],
    ),
    Form(
        ("move",),
        "move PLAYER's UNITS to X,Y",
        "Put units in another square, without a battle.",
        _owned(lambda player, pick, clause: corrections.ShiftUnits(player, pick, clause.value("square"))),
        [_UNITS, Role("square", "square", "to", None)],
    ),
    Form(
        ("remove",),
        "remove PLAYER's UNITS",
        "Take units off the map.",
        _owned(lambda player, pick, clause: corrections.RemoveUnits(player, pick)),
        [_UNITS],
    ),
    Form(
        ("restore",),
        "restore PLAYER's [NUMBER] TYPE at X,Y [level N]",
        "Undo deaths.",
        _owned(_restore),
        [_UNITS, Role("square", "square", "at", None), Role("level", "number", "level", None, optional=True)],
    ),
)
