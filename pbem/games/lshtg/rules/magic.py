"""Paying for a spell, and the spells that are cast in a fight."""

from collections.abc import Sequence

from pbem.engine import Seat
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.figures import Spell
from pbem.games.lshtg.model.labels import label
from pbem.games.lshtg.model.pieces import Unit
from pbem.games.lshtg.model.profiles import permit, throws_of
from pbem.games.lshtg.rules.combat import EXPOSED, FROM_ABOVE, Combat, reaches
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.fighters import AIR, Fighter

BLAST_AIM = 20
IN_BATTLE = ("hex", "fireball", "heal", "mend", "blast")


def has_magecraft(draft: Draft, unit: Unit) -> bool:
    return bool(unit.carrier) and draft.profile(draft.state.sides[unit.owner].units[unit.carrier]).magecraft


def blast_attack(caster: Fighter, mana: int) -> int:
    return BLAST_AIM + caster.force.offence(caster)[0] + caster.level + mana


def can_heal(spell: Spell, patient: Fighter) -> bool:
    hurt = 0 < patient.hp < patient.profile.hp and "poisoned" not in patient.marks
    return hurt and patient.profile.is_construct == (spell.effect == "mend")


class SpellCombat(Combat):
    def __init__(self, draft: Draft, seat: Seat, origin: Square | None, how: str) -> None:
        super().__init__(draft, seat, origin, how)
        self._cutters: dict[tuple[Seat, Square], list[Unit]] = {}
        self._failures: dict[tuple[Seat, Square, str], list[Unit]] = {}
        self._cuts: dict[tuple[Seat, Square], list[Unit]] = {}

    def pay(self, caster: Fighter, spell: Spell, mana: int) -> bool:
        """Spend the mana. Returns whether the spell then takes effect."""
        caster.mana -= mana
        seat, square = caster.force.seat, caster.force.square
        if self.draft.foreseen or not mana:
            return True
        if cutter := self._cutter(seat, square):
            cutter.mana -= cutter.profile.cuts_spells
            self._cuts.setdefault((cutter.force.seat, cutter.force.square), []).append(cutter.unit)
            failure = f"{spell.name} was cut"
        elif caster.profile.fizzles and self.draft.chance(seat, caster.profile.fizzles, f"{spell.name} fizzles"):
            failure = f"{spell.name} fizzled"
        else:
            return True
        self._failures.setdefault((seat, square, failure), []).append(caster.unit)
        return False

    def _cutter(self, seat: Seat, square: Square) -> Fighter | None:
        if (seat, square) not in self._cutters:
            officers = (unit for other in self.state.living if other != seat for unit in self.officers(other))
            armed = ((unit, self.draft.profile(unit)) for unit in officers if unit.abilities and not unit.hidden)
            self._cutters[seat, square] = [
                u for u, p in armed if p.cuts_spells and distance(u.square, square) <= p.range
            ]
        for cutter in map(self.fighter, self._cutters[seat, square]):
            allowed = cutter.uses.get("cuts_spells")
            if allowed and cutter.hp > 0 and cutter.mana >= cutter.profile.cuts_spells + allowed.reserve:
                return cutter
        return None

    def finish(self) -> None:
        for (seat, square, failure), casters in self._failures.items():
            self.draft.tell(seat, "failed", square, label(list(dict.fromkeys(casters))), failure)
        for (seat, square), cutters in self._cuts.items():
            self.draft.tell(seat, "cut", square, label(list(dict.fromkeys(cutters))))
        super().finish()

    def _need(self, caster: Fighter, target: Fighter, mana: int) -> int:
        above = FROM_ABOVE * (caster.place == AIR and target.place != AIR)
        return target.force.defence(target)[0] - blast_attack(caster, mana) - above

    def _blast_damage(self, caster: Fighter, spell: Spell, target: Fighter) -> tuple[int, int, int]:
        """The number of dice, their sides, and what is added once Block is taken off."""
        [(count, sides)] = throws_of(spell.dice)
        count *= caster.level * (1 + has_magecraft(self.draft, caster.unit))
        above = FROM_ABOVE * (caster.place == AIR and target.place != AIR)
        return count, sides, caster.profile.blast_damage + above - target.force.defence(target)[1]

    def blast(self, caster: Fighter, spell: Spell, square: Square, mana: int) -> None:
        for target in self.everyone(caster, square):
            if target.hp > 0 and caster.hp > 0:
                count, sides, bonus = self._blast_damage(caster, spell, target)
                self.resolve(caster, target, self._need(caster, target, mana), ((count, sides),), bonus)

    def hex(self, caster: Fighter, spell: Spell, targets: Sequence[Fighter]) -> None:
        assert spell.ailment
        seat = caster.force.seat
        for target in targets:
            if victim := self.harmless(caster, target, self._need(caster, target, spell.aim)):
                self.afflict(victim, spell.ailment, clock=seat if spell.ailment == "stunned" else None)

    def harmless(self, attacker: Fighter, target: Fighter, need: int) -> Fighter | None:
        """An attack that does no damage. Returns whom it hit, if they still stand."""
        if target.profile.fragile:
            self.resolve(attacker, target, need, (), 0)
            return None
        if target.profile.reflects and self.reflects(target):
            self.note(target, attacker, 0, 0)
            return attacker
        hit = (face := self.aim(attacker, target, need)) >= need
        self.note(attacker, target, face, 0 if hit else None)
        return target if hit else None

    def hexed_by(self, caster: Fighter, spell: Spell, square: Square, kind: str | None = None) -> list[Fighter]:
        if spell.spread == "range":
            # It is an attack: longer from airspace, and past its square only in its owner's turn.
            reach = caster.profile.range + (caster.place == AIR) if self.state.active == caster.force.seat else 0
            squares = self.state.board.around(caster.force.square, reach)
            return [target for near in squares for target in self.everyone(caster, near)]
        targets = [target for target in self.everyone(caster, square) if kind in (None, target.unit.kind)]
        if spell.spread == "unit":
            return [target for target in targets if spell.ailment not in target.marks][:1] or targets[:1]
        return targets

    def fireball(self, caster: Fighter, spell: Spell) -> None:
        [(count, sides)] = throws_of(spell.dice)
        damage = self.draft.roll(caster.force.seat, sides, count)
        self.draft.explain(lambda: f"for the {spell.name} of {label([caster.unit])}: {damage} damage")
        for square in self.state.board.around(caster.force.square, caster.profile.range):
            self.devastate(caster, square, damage)

    def devastate(self, by: Fighter, square: Square, damage: int) -> None:
        """Damage to all in a square, friend or hidden foe. Only under the balanced rules does a city shelter any."""
        self.ready_scavengers(square)
        for force in self.forces_at(square):
            for target in force.fighters:
                open_to_it = not self.is_balanced or target.place in EXPOSED or reaches(by, square, target.place)
                if open_to_it and target.hp > 0 and target is not by:
                    dealt = max(0, damage - force.defence(target)[1])
                    self.wound(by, target, dealt)
                    self.note(by, target, 0, dealt)

    def heal(self, caster: Fighter, spell: Spell, patients: Sequence[Fighter], mana: int) -> None:
        each = 1 + caster.profile.healing * (spell.effect == "heal")
        if has_magecraft(self.draft, caster.unit):
            for patient in caster.force.wounded:
                if can_heal(spell, patient):
                    patient.heal(mana * each)
            return
        for patient in patients:
            spent = min(mana, -((patient.hp - patient.profile.hp) // each))
            patient.heal(spent * each)
            mana -= spent

    def healing_needed(self, caster: Fighter, spell: Spell, patients: Sequence[Fighter]) -> int:
        each = 1 + caster.profile.healing * (spell.effect == "heal")
        needs = [-((patient.hp - patient.profile.hp) // each) for patient in patients]
        return max(needs) if has_magecraft(self.draft, caster.unit) else sum(needs)

    def cast_unbidden(self, caster: Fighter) -> bool:
        """In place of its attack, the first allowed spell that would be of use. Blast is allowed unless forbidden."""
        spells = sorted(
            (s for s in caster.profile.spellbook if s.effect in IN_BATTLE), key=lambda s: s.effect == "blast"
        )
        for spell in spells:
            allowed = permit(caster.unit, spell.name, freely=spell.effect == "blast")
            if allowed and (spare := caster.mana - allowed.reserve) >= spell.mana and self._try(caster, spell, spare):
                return True
        return False

    def _try(self, caster: Fighter, spell: Spell, spare: int) -> bool:
        square = caster.force.square
        if spell.effect in ("heal", "mend"):
            wounded = caster.force.wounded = [f for f in caster.force.wounded if 0 < f.hp < f.profile.hp]
            if not (patients := [patient for patient in wounded if can_heal(spell, patient)][:spare]):
                return False
            if self.pay(caster, spell, mana := min(spare, self.healing_needed(caster, spell, patients))):
                self.heal(caster, spell, patients, mana)
        elif not any(self._is_worth(caster, spell, target) for target in self.candidates(caster, square)):
            return False
        elif not self.pay(caster, spell, spell.mana):
            pass
        elif spell.effect == "blast":
            self.blast(caster, spell, square, spell.mana)
        elif spell.effect == "hex":
            self.hex(caster, spell, self.hexed_by(caster, spell, square))
        else:
            self.fireball(caster, spell)
        return True

    def _is_worth(self, caster: Fighter, spell: Spell, target: Fighter) -> bool:
        if spell.effect == "hex":
            return spell.ailment not in target.marks and self._need(caster, target, spell.aim) <= 100
        if spell.effect == "blast":
            count, sides, bonus = self._blast_damage(caster, spell, target)
            return self._need(caster, target, spell.mana) <= 100 and count * sides + bonus > 0
        return True
