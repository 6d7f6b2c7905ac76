"""Rulings: changes made by hand, at any pause in play."""

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Correction, IllegalOrder
from pbem.games.warleader.model import corrections, facts
from pbem.games.warleader.model.figures import EDGES
from pbem.games.warleader.model.hexes import Hex, is_hex
from pbem.games.warleader.model.state import State, Unit, Works
from pbem.games.warleader.rules import magic, morale, naming, opening, victory
from pbem.games.warleader.rules.queries import has_room


def correct(state: State, correction: Correction) -> Consequences:
    if not state.turn.number:
        raise IllegalOrder("ruling.too_soon", "The battle has not begun, so there is nothing to put right.")
    match correction:
        case corrections.SetStatus():
            unit = naming.on_board(state, correction.unit)
            return morale.becoming(state, unit, correction.status)
        case corrections.SetSpellPoints():
            unit = naming.on_board(state, correction.unit)
            if not magic.starting_points(state, unit.id):
                raise IllegalOrder("ruling.no_magic", f"{unit.id} casts no spells.")
            return [facts.SpellPointsChanged(unit.id, correction.points, "ruling")]
        case corrections.SetObjective():
            if correction.hex not in state.objectives:
                raise IllegalOrder("ruling.no_objective", f"{correction.hex} is no objective.")
            return [facts.ObjectiveTaken(correction.hex, EDGES.index(correction.side) if correction.side else None)]
        case corrections.ShiftUnit():
            unit = naming.on_board(state, correction.unit)
            placed = facts.UnitPlaced(unit.id, correction.hex, correction.facing or unit.facing, "ruling")
            recalled = [facts.ChargeEnded(unit.id, "a ruling moved it")] if unit.done.charge else []
            return [placed, *recalled, *_arriving(state, unit, correction.hex)]
        case corrections.RemoveUnit():
            return morale.leaving(state, naming.on_board(state, correction.unit), "eliminated")
        case corrections.RestoreUnit():
            if correction.unit in state.units:
                raise IllegalOrder("ruling.present", f"{correction.unit} is on the map already.")
            seat = state.data.roster[correction.unit].seat
            unit = Unit(correction.unit, seat, correction.hex, correction.facing or opening.forward(seat))
            unit = replace(unit, spell_points=magic.starting_points(state, unit.id))
            return [facts.UnitEntered(unit, "restored"), *_arriving(state, unit, unit.hex)]
    assert isinstance(correction, corrections.ClearAway)
    return _clearing(state, correction.target)


def _arriving(state: State, unit: Unit, hex: Hex) -> Consequences:
    if not state.board.can_stand(hex, state.figures(unit).is_mounted) or not has_room(state, hex, [unit]):
        raise IllegalOrder("ruling.no_room", f"{unit.id} cannot stand at {hex}.")
    return victory.claims(state, [unit], hex)


def _clearing(state: State, target: str) -> Consequences:
    cleared: list[Consequence] = [
        facts.SpellEnded(each, "of a ruling") for each in state.lasting if each.target == target
    ]
    if is_hex(target):
        cleared += [facts.Built(Works(target))] * (target in state.works)
    else:
        cleared += [facts.Unmarked(target, marker) for marker in naming.on_board(state, target).markers]
    if not cleared:
        raise IllegalOrder("ruling.nothing", f"There is nothing to clear from {target}.")
    return cleared
