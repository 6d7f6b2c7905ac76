"""Apply a fact to the battlefield. No rule is consulted, so correcting one never changes a game's past."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from pbem.engine import Fact, Setup
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.figures import EDGES
from pbem.games.warleader.model.state import Deed, Done, State, Turn, Unit


def initial(setup: Setup) -> State:
    objectives = setup.data.scenario.objectives
    return State(setup, objectives={o.hex: EDGES.index(o.held_by) if o.held_by else None for o in objectives})


def evolve(state: State, fact: Fact) -> None:
    if not any(apply(state, fact) for apply in (_turns, _movement, _combat, _magic)):
        raise TypeError(f"no way to apply {fact!r}")


def _change(state: State, id: str, **changes: Any) -> None:
    state.units[id] = replace(state.units[id], **changes)


def _note(state: State, ids: Iterable[str], **done: Any) -> None:
    for id in ids:
        _change(state, id, done=replace(state.units[id].done, **done))


def _record(state: State, *deed: Any) -> None:
    state.deeds.append(Deed(state.turn.player_turn, state.turn.phase, *deed))


def _turns(state: State, fact: Fact) -> bool:
    match fact:
        case facts.PhaseBegan():
            state.turn = replace(state.turn, phase=fact.phase)
        case facts.TurnBegan():
            state.turn = Turn(fact.number, fact.attacker)
            state.deeds = [deed for deed in state.deeds if deed.player_turn >= state.turn.player_turn - 2]
            state.units = {id: replace(unit, done=Done()) for id, unit in state.units.items()}
        case facts.OrdersAwaited():
            state.turn = replace(state.turn, awaiting=fact.activity)
        case facts.ObjectiveTaken():
            state.objectives[fact.hex] = fact.seat
        case facts.StandingOrdersSet():
            state.standing[fact.seat] = fact.standing
        case _:
            return False
    return True


def _movement(state: State, fact: Fact) -> bool:
    match fact:
        case facts.Stepped():
            _step(state, fact)
        case facts.Turned():
            for id in fact.units:
                _change(state, id, facing=fact.facing)
            _note(state, fact.units, rotated=state.turn.phase == "advance")
        case facts.MoveEnded():
            _note(state, fact.units, moved=True, turns_left=fact.turns_left)
        case facts.RetreatBlocked():
            pass
        case facts.UnitEntered():
            _enter(state, fact.unit)
            if fact.how == "summoned":
                _record(state, "summon", (fact.unit.id,), (fact.unit.hex,))
        case facts.UnitPlaced():
            _change(state, fact.unit, hex=fact.hex, facing=fact.facing)
        case facts.UnitLeft():
            del state.units[fact.unit]
            state.eliminated += [fact.unit] * fact.counts_as_lost
        case facts.ChargeDeclared():
            _note(state, [fact.unit], charge=fact.charge)
        case facts.ChargeEnded():
            _note(state, [fact.unit], charge=None)
        case facts.Built():
            state.works[fact.works.hex] = fact.works
            if not fact.works.stakes and not fact.works.earthwork:
                del state.works[fact.works.hex]
        case _:
            return False
    return True


def _enter(state: State, unit: Unit) -> None:
    units = {**state.units, unit.id: unit}
    state.units = {id: units[id] for id in state.data.roster if id in units}
    state.eliminated = [id for id in state.eliminated if id != unit.id]


def _step(state: State, fact: facts.Stepped) -> None:
    for id in fact.units:
        _change(state, id, hex=fact.hex, facing=fact.facing or state.units[id].facing)
    if fact.gait == "advance":
        _note(state, fact.units, advanced=True)
    walk = state.turn.player_turn, fact.gait, fact.units, fact.origin
    for index, deed in enumerate(state.deeds):
        if (deed.player_turn, deed.kind, deed.units, deed.hexes[-1]) == walk:
            state.deeds[index] = replace(deed, hexes=(*deed.hexes, fact.hex))
            return
    _record(state, fact.gait, fact.units, (fact.origin, fact.hex))


def _combat(state: State, fact: Fact) -> bool:
    match fact:
        case facts.AttackMade(odds):
            if odds.kind == "fire":
                _note(state, odds.units, fired=(*state.units[odds.units[0]].done.fired, state.turn.phase))
            kind, ends = "melee" if odds.kind == "charge" else odds.kind, (odds.origin, odds.hex)
            _record(state, kind, odds.units, ends, fact.roll, fact.result)
        case facts.Aimed():
            _note(state, [fact.unit], aim=fact.target)
        case facts.Checked():
            if fact.kind == "planar":
                _change(state, fact.unit, planar_checks=state.units[fact.unit].planar_checks + 1)
        case facts.StatusChanged():
            _change(state, fact.unit, status=fact.status)
        case facts.Marked():
            _change(state, fact.unit, markers=tuple(sorted({*state.units[fact.unit].markers, fact.marker})))
        case facts.Unmarked():
            _change(state, fact.unit, markers=tuple(m for m in state.units[fact.unit].markers if m != fact.marker))
        case _:
            return False
    return True


def _magic(state: State, fact: Fact) -> bool:
    match fact:
        case facts.SpellPointsChanged():
            _change(state, fact.unit, spell_points=fact.points)
        case facts.Invoked(prayer=True):
            state.turn = replace(state.turn, prayed=True)
        case facts.Invoked():
            _note(state, [fact.unit], cast=(*state.units[fact.unit].done.cast, state.turn.phase))
        case facts.InvocationRolled():
            _record(state, "spell", (fact.unit,), fact.hexes, fact.trial.roll, fact.spell)
        case facts.PrayerGranted():
            state.prayers_granted[fact.seat] = fact.so_far
        case facts.SpellBegan():
            state.lasting.append(fact.lasting)
        case facts.SpellEnded():
            state.lasting.remove(fact.lasting)
        case _:
            return False
    return True
