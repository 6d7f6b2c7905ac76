"""Spells that a player orders. Each effect first checks its aim, and returns what to do once the mana is paid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Seat, listed
from pbem.games.lshtg.model import facts, orders
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.figures import Spell
from pbem.games.lshtg.model.labels import title
from pbem.games.lshtg.model.paths import step_cost
from pbem.games.lshtg.model.pieces import ALL_SPENT, Crafting, Unit, Unkilled, Zone
from pbem.games.lshtg.rules import attacks, battle, carrying, casualties, movement, naming, production, sight, stacks
from pbem.games.lshtg.rules.combat import odds
from pbem.games.lshtg.rules.draft import UNITS, Draft
from pbem.games.lshtg.rules.magic import SpellCombat, blast_attack, can_heal, has_magecraft

ZONE_DEFENSE = 50
THROUGH_THE_GLASS = 6
# Mana beyond the first that brings an unkilled unit's weakest figure to 100%.
FULL_STRENGTH = 18
HARMFUL = ("blast", "hex", "fireball")
GAZING = ("turn", "passage")
# Refusals that an earlier order of the same turn might have made void.
UNSETTLED = ("cast.nobody", "cast.no_corpse", "cast.unknown_square")


@dataclass
class _Casting:
    draft: Draft
    order: orders.Cast
    spell: Spell
    caster: Unit
    field: SpellCombat
    mana: int

    @property
    def seat(self) -> Seat:
        return self.caster.owner

    @property
    def kind(self) -> str | None:
        """The type of enemy or corpse that was named."""
        return self.order.on[0].name if self.order.on else None

    def refusal(self, code: str, reason: str) -> IllegalOrder:
        return IllegalOrder(f"cast.{code}", reason)

    def aim(self) -> Square:
        square = self.order.at or self.caster.square
        reach = self.draft.profile(self.caster).range
        reach += bool(reach) and sight.airborne(self.draft.state, self.caster)
        if distance(self.caster.square, square) > reach:
            raise self.refusal("range", f"{title(self.caster)} at {self.caster.square} has a Range of {reach}.")
        return square

    def far_square(self) -> Square:
        if not self.order.at:
            raise self.refusal("no_square", f'{self.spell.name} needs a square, as in "at 5,3".')
        return self.order.at

    def scried(self) -> Square:
        if not self.caster.scrying:
            raise self.refusal("not_scrying", f"{title(self.caster)} must first scry a square this turn.")
        return self.caster.scrying


# What happens on the field, and what happens to the draft once the field is finished.
_Outcome: TypeAlias = tuple[Callable[[], object] | None, Callable[[], object] | None]


def cast(draft: Draft, seat: Seat, order: orders.Cast) -> None:
    """Each of several casters casts it if it can."""
    spell = next(spell for spell in draft.data.spells if spell.name == order.spell)
    units = naming.picked(draft.state, seat, order)
    if order.at:
        naming.on_map(draft.state, order.at)
    if not (casters := [unit for unit in units if spell in draft.profile(unit).spellbook]):
        known = [known.name for known in draft.profile(units[0]).spellbook]
        raise IllegalOrder(
            "cast.unknown", f"{title(units[0])} cannot cast {spell.name}. It knows {listed(known) or 'no spell'}."
        )
    faults, harassed = [], dict[Square, None]()
    for caster in casters:
        try:
            for unit in draft.fresh([caster]):
                _cast(draft, order, spell, unit)
                if spell.effect in HARMFUL and order.at in (None, unit.square):
                    harassed[unit.square] = None
        except IllegalOrder as fault:
            faults.append(fault)
    if len(faults) == len(casters):
        raise draft.doubt(faults[0]) if faults[0].code in UNSETTLED else faults[0]
    for square in harassed:
        if square in draft.state.sides[seat].posts:
            battle.fight(draft, seat, square, "reply")


def _cast(draft: Draft, order: orders.Cast, spell: Spell, caster: Unit) -> None:
    seat, gazing = caster.owner, spell.effect in GAZING
    ready = replace(caster, acted=caster.gazed, scrying=None) if gazing else caster
    ready = replace(ready, acted=False) if spell.effect == "store" else ready
    if why := attacks.hindrance(draft, ready, peaceful=spell.effect not in (*HARMFUL, "zone", "turn")):
        raise IllegalOrder("cast.unable", f"{title(caster)} {why}.")
    field = SpellCombat(draft, seat, caster.square, spell.name)
    casting = _Casting(draft, order, spell, caster, field, _price(draft, order, spell, caster))
    stores = [u for u in draft.state.sides[seat].at(caster.square) if u.stored and spell.effect != "store"]
    on_field, afterwards = _EFFECTS[spell.effect](casting)
    if casting.mana > (mana := caster.mana + sum(store.stored for store in stores)):
        raise IllegalOrder("cast.mana", f"That takes {casting.mana} mana, and {title(caster)} has {mana}.")
    fighter = field.fighter(caster)
    drawn = max(0, casting.mana - caster.mana)
    fighter.mana += drawn
    if spell.effect in HARMFUL:
        fighter.unit = replace(caster, hidden=False)
    where = f" at {order.at}" if order.at else ""
    draft.tell(seat, "cast", caster.square, title(caster), f"{spell.name}{where}, for {casting.mana} mana")
    works = field.pay(fighter, spell, casting.mana)
    if works and on_field and (spell.effect in ("heal", "mend") or not draft.unforeseeable(seat)):
        on_field()
    field.finish()
    for store in draft.fresh(stores):
        draft.change([store], stored=max(0, store.stored - drawn))
        drawn = max(0, drawn - store.stored)
    if spell.effect in HARMFUL:
        attacks.spend_action(draft, [caster])
    elif gazing:
        draft.change([caster], gazed=True)
    elif spell.effect != "store" and not (spell.effect == "scry" and works):
        draft.change([caster], acted=True)
    if works and afterwards:
        afterwards()


def _price(draft: Draft, order: orders.Cast, spell: Spell, caster: Unit) -> int:
    if spell.effect in ("blast", "unkill", "heal", "mend"):
        return order.mana or spell.mana
    if spell.effect == "store":
        return order.mana or max(1, caster.mana)
    if has_magecraft(draft, caster) and spell.effect == "scry":
        return 1
    return -(-spell.mana // 2) if has_magecraft(draft, caster) and spell.effect == "craft" else spell.mana


def _blast(c: _Casting) -> _Outcome:
    square = c.aim()
    c.field.ready_scavengers(square)
    return lambda: c.field.blast(c.field.fighter(c.caster), c.spell, square, c.mana), None


def _hex(c: _Casting) -> _Outcome:
    square, fighter = c.aim(), c.field.fighter(c.caster)
    if c.spell.spread == "unit":
        seen = sight.sees(c.draft.state, c.seat, square)
        if not (seen and c.field.hexed_by(fighter, c.spell, square, c.kind)):
            raise c.refusal("nobody", f"You see no {c.kind or 'enemy'} within its reach at {square}.")
    return lambda: c.field.hex(fighter, c.spell, c.field.hexed_by(fighter, c.spell, square, c.kind)), None


def _fireball(c: _Casting) -> _Outcome:
    return lambda: c.field.fireball(c.field.fighter(c.caster), c.spell), None


def _zone(c: _Casting) -> _Outcome:
    def freeze() -> None:
        fighter = c.field.fighter(c.caster)
        what = f"the {c.spell.name} of {title(c.caster)}"
        if not c.draft.hits_square(c.seat, blast_attack(fighter, c.spell.aim), ZONE_DEFENSE, what):
            return c.draft.tell(c.seat, "failed", c.caster.square, title(c.caster), f"{c.spell.name} missed")
        zone = Zone(c.caster.number, c.caster.square, fighter.profile.range, c.spell.turns)
        return c.draft.magic(c.seat, zones=(*c.draft.state.sides[c.seat].zones, zone))

    return freeze, None


def _heal(c: _Casting) -> _Outcome:
    fighter = c.field.fighter(c.caster)
    named = naming.picked(c.draft.state, c.seat, c.order, "on") if c.order.on else None
    here = (
        fighter.force.wounded if named is None else [c.field.fighter(u) for u in named if u.square == c.caster.square]
    )
    if not (patients := [patient for patient in here if can_heal(c.spell, patient)]):
        raise c.refusal("nobody", f"No wounded unit in its square can be helped by {c.spell.name}. {c.spell.text}")
    c.mana = min(c.order.mana or max(1, c.caster.mana), c.field.healing_needed(fighter, c.spell, patients))
    return lambda: c.field.heal(fighter, c.spell, patients, c.mana), None


def _scry(c: _Casting) -> _Outcome:
    square = c.far_square()
    if c.caster.moved:
        raise c.refusal("moved", f"Scrying takes the whole round, and {title(c.caster)} has moved.")

    def watch() -> None:
        c.draft.unforeseeable(c.seat)
        c.draft.change([c.caster], scrying=square)
        c.draft.magic(c.seat, scried=(*c.draft.state.sides[c.seat].scried, square))

    return None, watch


def _turn(c: _Casting) -> _Outcome:
    draft, square, fighter = c.draft, c.scried(), c.field.fighter(c.caster)
    forces = [force for force in c.field.forces_at(square) if force.seat != c.seat]
    foes = [f for force in forces for f in force.fighters if force.is_open(f) and c.kind in (None, f.unit.kind)]
    if not foes:
        raise c.refusal("nobody", f"You see no {c.kind or 'enemy'} that can be attacked at {square}.")
    target, hits = max(foes, key=lambda foe: (foe.profile.worth, foe.hp)), list[bool]()

    def stare() -> None:
        for _ in range(2):
            hits.append(target.hp > 0 and c.field.harmless(fighter, target, odds(fighter, target)[0]) is target)

    def convert() -> None:
        for old in draft.fresh([target.unit]) if hits == [True, True] else ():
            kept = {
                name: getattr(old, name) for name in ("level", "exp", "abilities", "owed", "items", "lucky", "wounds")
            }
            risen = old.unkilled and replace(old.unkilled, master=0)
            flying = old.aloft and casualties.can_fly(draft.profile(old), old)
            new = Unit(c.seat, draft.next_number(c.seat, UNITS), old.kind, square, aloft=flying, unkilled=risen, **kept)
            casualties.lose(draft, draft.change([old], items=()), "was turned by a Mind Catching Orb", died=False)
            stacks.fall_in(draft, [replace(new, acted=True, spent=ALL_SPENT)])
            draft.tell(c.seat, "turned", square, title(new))
            casualties.settle(draft, c.seat, square)

    return stare, convert


def _transport(c: _Casting, units: Sequence[Unit], square: Square) -> Callable[[], None]:
    """Magic that takes units straight to another square. A passage is a step, with its cost and its parting battle."""
    draft = c.draft
    party = carrying.with_riders(draft, units)
    terrain = sight.known_ground(draft.state, c.seat, square).terrain
    walkers = [unit for unit in party if not (unit.aloft or unit.carrier or draft.profile(unit).goes_anywhere)]
    if terrain == "lava" and walkers:
        raise c.refusal("lava", f"{title(walkers[0])} would die on the lava at {square}.")
    if terrain == "mountain" and walkers and c.spell.effect == "passage":
        reason = f"It is a step like any other, and {title(walkers[0])} cannot enter the mountain at {square} on foot."
        raise c.refusal("mountain", reason)
    if square == c.caster.square:
        raise c.refusal("here", f"They are at {square} already.")

    def carry() -> None:
        draft.unforeseeable(c.seat)
        numbers = {unit.number for unit in party}
        draft.change((unit for unit in party if unit.carrier and unit.carrier not in numbers), carrier=0)
        steps, here = c.spell.effect == "passage", c.caster.square
        if steps and not all(unit.hidden or unit.disengaged for unit in party):
            battle.fight(draft, c.seat, here, "leaving")
        if not (survivors := draft.fresh(party)):
            return
        going = stacks.split_off(draft, survivors)
        away = {"square": square, "section": "outside", "hidden": False, "working": False, "task": None, "banked": 0}
        leaving = draft.state.ground(here).terrain
        costs = [
            steps and (step_cost(movement.gait_of(draft.profile(u), u.aloft), leaving, terrain) or 1) for u in going
        ]
        moved = [
            replace(unit, spent=unit.spent + cost, moved=unit.moved or steps, **away)
            for unit, cost in zip(going, costs, strict=True)
        ]
        moved = movement.relocate(draft, moved)
        casualties.settle(draft, c.seat, square)
        if moved := draft.fresh(moved):
            movement.arrive(draft, moved)

    return carry


def _passage(c: _Casting) -> _Outcome:
    square = c.scried()
    if not c.order.on:
        raise c.refusal("nobody", 'Say who goes through, as in "on 6 Warrior".')
    named = naming.picked(c.draft.state, c.seat, c.order, "on")
    units = [unit for unit in named if unit.square == c.caster.square and unit.number != c.caster.number]
    if not units or len(carrying.with_riders(c.draft, units)) > THROUGH_THE_GLASS:
        raise c.refusal("crowd", f"One to six other units from {c.caster.square} go through, passengers included.")
    if stuck := [u for u in units if not u.carrier and not movement.moves_left(c.draft.profile(u), u)]:
        raise c.refusal("spent", f"It is a step like any other, and {title(stuck[0])} has no move left.")
    return None, _transport(c, units, square)


def _teleport(c: _Casting) -> _Outcome:
    state, square = c.draft.state, c.far_square()
    memory = state.sides[c.seat].memories.get(square)
    if not sight.sees(state, c.seat, square) and not (memory and memory.round):
        raise c.refusal("unknown_square", f"{c.spell.name} leads only to a square that you have seen.")
    return None, _transport(c, stacks.with_stack_mates(c.draft, [c.caster]), square)


def _unkill(c: _Casting) -> _Outcome:
    draft, square = c.draft, c.aim()
    corpses = draft.state.corpses.get(square, ()) if sight.sees(draft.state, c.seat, square) else ()
    if not (fit := [corpse for corpse in corpses if c.kind in (None, corpse.kind)]):
        raise c.refusal("no_corpse", f"You see no {c.kind or 'fresh'} corpse at {square}. They last two rounds.")
    corpse = max(fit, key=lambda corpse: (draft.data.unit[corpse.kind].stats.hp, corpse.level))

    def rise() -> None:
        left = (replace(other, count=other.count - (other is corpse)) for other in corpses)
        draft.record(facts.CorpsesChanged(square, tuple(other for other in left if other.count)))
        master, runes = draft.profile(c.caster), has_magecraft(draft, c.caster)
        turns = c.spell.turns * c.mana if runes else c.spell.turns + 2 * (c.mana - 1)
        strength = FULL_STRENGTH if runes or c.spell.makes else min(FULL_STRENGTH, c.mana - 1)
        bonuses = master.unkilled_hp, master.unkilled_damage + c.spell.damage, master.unkilled_skill
        fields = {} if c.spell.makes else {"level": corpse.level, "abilities": corpse.abilities}
        section = c.caster.section if square == c.caster.square else "outside"
        risen = Unkilled(c.caster.number, turns, strength, *bonuses)
        unit = production.enlist(
            draft, c.seat, c.spell.makes or corpse.kind, square, section=section, unkilled=risen, **fields
        )
        stacks.fall_in(draft, [unit])
        draft.tell(c.seat, "raised", square, title(c.caster), title(unit))

    return None, rise


def _craft(c: _Casting) -> _Outcome:
    spent = ALL_SPENT if c.spell.turns > 1 else c.caster.spent
    return None, lambda: c.draft.change([c.caster], crafting=Crafting(c.spell.makes, c.spell.turns), spent=spent)


def _store(c: _Casting) -> _Outcome:
    draft = c.draft
    here = draft.state.sides[c.seat].at(c.caster.square)
    if not (golem := next((unit for unit in here if unit.stored < draft.profile(unit).stores), None)):
        raise c.refusal("no_store", f"No golem with room in its Energy Storage is at {c.caster.square}.")
    c.mana = min(c.mana, draft.profile(golem).stores - golem.stored)
    return None, lambda: draft.change([golem], stored=golem.stored + c.mana)


_EFFECTS: dict[str, Callable[[_Casting], _Outcome]] = {
    "blast": _blast,
    "hex": _hex,
    "fireball": _fireball,
    "zone": _zone,
    "heal": _heal,
    "mend": _heal,
    "scry": _scry,
    "turn": _turn,
    "passage": _passage,
    "teleport": _teleport,
    "unkill": _unkill,
    "craft": _craft,
    "store": _store,
}
