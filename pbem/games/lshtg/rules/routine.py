"""What happens by itself as a seat's turn begins and ends."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from pbem.engine import Seat
from pbem.games.lshtg.model.board import distance
from pbem.games.lshtg.model.labels import label
from pbem.games.lshtg.model.pieces import Unit, Zone
from pbem.games.lshtg.model.profiles import suffers
from pbem.games.lshtg.model.state import is_balanced
from pbem.games.lshtg.rules import (
    carrying,
    casualties,
    conquest,
    economy,
    founding,
    hiding,
    items,
    production,
    repeating,
    tasks,
)
from pbem.games.lshtg.rules.battlefield import Battlefield
from pbem.games.lshtg.rules.carrying import LONGEST_FLIGHT
from pbem.games.lshtg.rules.combat import EXPOSED
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.stacks import by_square


def begin(draft: Draft, seats: Sequence[Seat]) -> None:
    """One seat's turn or, in simultaneous rounds, everyone's. Each stage is done for all before the next."""
    for stage in (_lethal_zones, _lapse, _recover, economy.collect_income, economy.pay_upkeep, _make, hiding.renew):
        for seat in seats:
            stage(draft, seat)


def _lethal_zones(draft: Draft, seat: Seat) -> None:
    for caster in draft.state.living:
        for zone in draft.state.sides[caster].zones if caster != seat else ():
            _destroy_within(draft, seat, caster, zone)


def _destroy_within(draft: Draft, seat: Seat, caster: Seat, zone: Zone) -> None:
    field = Battlefield(draft, caster, None, "lethal zone")
    master = draft.state.sides[caster].units.get(zone.caster)
    for square in sorted(draft.state.sides[seat].posts):
        if distance(square, zone.centre) <= zone.reach:
            for victim in field.force(seat, square).fighters:
                if victim.place in EXPOSED or not is_balanced(draft.state.setup):
                    victim.harm += victim.hp
                    field.kill(field.fighter(master) if master else None, victim)
    field.finish()


def _lapse(draft: Draft, seat: Seat) -> None:
    side = draft.state.sides[seat]
    for square in side.scried:
        draft.remember(seat, square)
    if side.scried or side.zones:
        draft.magic(seat, scried=(), zones=tuple(replace(z, turns=z.turns - 1) for z in side.zones if z.turns > 1))
    risen = [(unit, unit.unkilled) for unit in side.units.values() if unit.unkilled]
    draft.put([replace(unit, unkilled=replace(life, turns=life.turns - 1)) for unit, life in risen if life.turns > 1])
    if spent := [unit for unit, life in risen if life.turns <= 1]:
        casualties.lose(draft, spent, "went back to the grave", died=False)


def _recover(draft: Draft, seat: Seat) -> None:
    side = draft.state.sides[seat]
    draft.change([unit for unit in side.units.values() if unit.wounds and not suffers(unit, "poisoned")], wounds=0)
    refilled = []
    for unit in casualties.officers(draft.state, seat):
        mana = _full_mana(draft, unit) + min(unit.harvest, unit.mana)
        if (unit.mana, unit.harvest, unit.scrying) != (mana, 0, None):
            refilled.append(replace(unit, mana=mana, harvest=0, scrying=None))
    draft.put(refilled)
    for tired in by_square(u for u in side.units.values() if u.flown >= LONGEST_FLIGHT and u.aloft and not u.carrier):
        draft.tell(seat, "rested", tired[0].square, label(tired))
        carrying.touch_down(draft, tired)
        draft.change(tired, flew=False)


def _full_mana(draft: Draft, unit: Unit) -> int:
    profile = draft.profile(unit)
    if unit.carrier and profile.schools:
        return profile.mana + draft.profile(draft.state.sides[unit.owner].units[unit.carrier]).rider_mana
    return profile.mana


def _make(draft: Draft, seat: Seat) -> None:
    # Before production, which would otherwise spend the savings.
    founding.found_planned(draft, seat)
    production.finish_crafting(draft, seat)
    production.produce(draft, seat)


def end(draft: Draft, seat: Seat) -> None:
    tasks.carry_on(draft, seat)
    repeating.cast_all(draft, seat)
    conquest.capture(draft, seat)
    founding.found_planned(draft, seat)
    # For a hero that has come out of hiding, or was put there by magic or a ruling.
    for square in sorted(draft.state.sides[seat].posts.keys() & draft.state.grounds.keys()):
        items.pick_up(draft, square)
    state, side = draft.state, draft.state.sides[seat]
    fresh: dict[str, Any] = {
        "spent": 0,
        "moved": False,
        "acted": False,
        "flew": False,
        "gazed": False,
        "disengaged": False,
    }
    rested = []
    for unit in side.units.values():
        if (
            unit.spent
            or unit.acted
            or unit.aloft
            or unit.flew
            or unit.flown
            or unit.moved
            or unit.gazed
            or unit.disengaged
        ):
            flown = unit.flown + 1 if unit.flew or (unit.aloft and not unit.carrier) else 0
            rested.append(replace(unit, flown=flown, **fresh))
    draft.put(rested)
    # Harvested mana lasts to the end of the turn after it was gained.
    for unit in casualties.officers(state, seat):
        if draft.profile(unit).harvests and unit.mana > (most := _full_mana(draft, unit) + unit.harvest):
            draft.change([unit], mana=most)
    ailing = [unit for other in state.living for unit in state.sides[other].units.values() if unit.afflictions]
    draft.put([_ticked(unit, seat) for unit in ailing])


def _ticked(unit: Unit, seat: Seat) -> Unit:
    afflictions = (replace(a, turns=a.turns - (a.clock == seat)) for a in unit.afflictions)
    return replace(unit, afflictions=tuple(affliction for affliction in afflictions if affliction.turns))
