"""The forces that one fight touches, the wounds they take, and what each seat learns of it afterwards."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from pbem.engine import Seat
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.pieces import Affliction, Unit
from pbem.games.lshtg.model.powers import Ailment
from pbem.games.lshtg.rules import casualties, levels, sight
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.fighters import Fighter, Force

# The event keeps every die. A seat is told this many attacks of one fight in full.
BLOWS_TOLD = 100


@dataclass
class _Scene:
    attacks: int = 0
    # Attacker or building, target, d100 or 0, damage or None for a miss, and whether it killed.
    blows: list[tuple[Fighter | str, Fighter, int, int | None, bool]] = field(default_factory=list)


class Battlefield:
    """The draft is left alone until `finish`."""

    def __init__(self, draft: Draft, seat: Seat, origin: Square | None, how: str) -> None:
        self.draft, self.state = draft, draft.state
        self.seat, self.origin, self.how = seat, origin, how
        self.exchanges = 0
        # Passengers whose carrier has fallen, and who have yet to reach the ground.
        self.falling: list[Fighter] = []
        # Those too badly hurt to stay in the air.
        self.sinking: list[Fighter] = []
        self._forces: dict[tuple[Seat, Square], Force] = {}
        self._fighters: dict[tuple[Seat, Square], dict[int, Fighter]] = {}
        self._officers: dict[Seat, list[Unit]] = {}
        self._scenes: dict[Square, _Scene] = {}
        self._servants: dict[Fighter, list[Unit]] = {}
        self._killers: dict[Fighter, None] = {}

    def officers(self, seat: Seat) -> list[Unit]:
        if seat not in self._officers:
            self._officers[seat] = casualties.officers(self.state, seat)
        return self._officers[seat]

    def force(self, seat: Seat, square: Square) -> Force:
        if (seat, square) not in self._forces:
            self._forces[seat, square] = Force(self.state, seat, square, self.officers(seat))
        return self._forces[seat, square]

    def forces_at(self, square: Square) -> list[Force]:
        return [self.force(seat, square) for seat in self.state.living if square in self.state.sides[seat].posts]

    def fighter(self, unit: Unit) -> Fighter:
        key = unit.owner, unit.square
        if key not in self._fighters:
            self._fighters[key] = {fighter.unit.number: fighter for fighter in self.force(*key).fighters}
        return self._fighters[key][unit.number]

    def note(self, by: Fighter | str, target: Fighter, face: int, damage: int | None) -> None:
        """Count an attack, once its damage is dealt. One that fell on a hidden unit is never told."""
        scene = self._scene(target)
        if not target.unit.hidden:
            target.force.provoked = True
            scene.attacks += 1
            if scene.attacks <= BLOWS_TOLD:
                scene.blows.append((by, target, face, damage, target.hp <= 0))

    def _scene(self, fighter: Fighter) -> _Scene:
        square = fighter.force.square
        return self._scenes.get(square) or self._scenes.setdefault(square, _Scene())

    def afflict(self, target: Fighter, ailment: Ailment, turns: int = 1, clock: Seat | None = None) -> None:
        """For that many whole turns of the target's owner, or of `clock`. A turn under way does not count."""
        clock = target.force.seat if clock is None else clock
        target.afflict(Affliction(ailment, turns + (self.state.active == clock), clock))

    def wound(self, by: Fighter | None, target: Fighter, amount: int) -> None:
        if amount <= 0 or target.hp <= 0:
            return
        if "deflects" in target.uses:
            target = self._stand_in(target)
        if target.hp == target.profile.hp:
            target.force.wounded.append(target)
        target.harm += min(amount, target.hp)
        target.hp -= amount
        if by:
            if "leeched" in target.marks:
                by.heal(max(1, amount // 2))
            for curse in by.profile.curses:
                self.afflict(target, curse)
        if target.hp <= 0:
            self.kill(by, target)
        elif target.hp <= target.profile.sinks_at and not target.unit.carrier:
            self.sinking.append(target)

    def _stand_in(self, master: Fighter) -> Fighter:
        if master not in self._servants:
            unit = master.unit
            bound = (u for u in self.state.sides[unit.owner].units.values() if u.unkilled)
            near = (u for u in bound if distance(u.square, unit.square) <= master.profile.range)
            self._servants[master] = [u for u in near if u.unkilled and u.unkilled.master == unit.number]
        servant = next((f for f in map(self.fighter, self._servants[master]) if f.hp > 0), master)
        self._scene(servant)
        return servant

    def kill(self, by: Fighter | None, target: Fighter) -> None:
        target.hp = 0
        target.force.count(target, -1)
        self._scene(target)
        for rider in target.riders:
            rider.adjust(*rider.ride, sign=-1)
            self.falling.append(rider)
        if by and by.force.seat != target.force.seat:
            for mate in by.slot:
                mate.exp += target.profile.worth
                self._killers[mate] = None

    def promote(self) -> set[Force]:
        """Those that have earned a level fight on with it. Returns their forces."""
        forces = set()
        for fighter in self._killers:
            unit, figures = fighter.unit, fighter.profile.figures
            steps = figures.levels[unit.level - 1 : fighter.level]
            if fighter.hp > 0 and fighter.level <= len(figures.levels) and fighter.exp >= sum(s.exp for s in steps):
                risen = levels.advanced(figures, replace(unit, exp=fighter.exp))
                fighter.promote(risen.level, self.draft.profile(risen))
                forces.add(fighter.force)
        self._killers.clear()
        return forces

    def finish(self) -> None:
        """Tell the witnesses, then write the outcome to the draft."""
        draft = self.draft
        for square, scene in self._scenes.items():
            for seat in sight.witnesses(self.state, square):
                self._tell(seat, square, scene)
        changed, dead, wiser = [], [], []
        for force in self._forces.values():
            for fighter in force.fighters:
                unit = fighter.unit
                wounds = fighter.profile.hp - fighter.hp
                if fighter.hp <= 0:
                    dead.append(unit)
                    continue
                if fighter.intimidated != unit.intimidated:
                    unit = replace(unit, intimidated=fighter.intimidated)
                is_as_it_was = (wounds, fighter.mana, fighter.exp) == (unit.wounds, unit.mana, unit.exp)
                if fighter.marks or unit is not fighter.unit or not is_as_it_was:
                    marks = tuple(fighter.marks.values())
                    changed.append(replace(unit, wounds=wounds, mana=fighter.mana, exp=fighter.exp, afflictions=marks))
                    wiser += [unit] * (fighter.exp > unit.exp)
        draft.put(changed)
        casualties.bury(draft, dead)
        for seat, square in dict.fromkeys(
            (u.owner, u.square) for u in changed if u.aloft and draft.profile(u).sinks_at
        ):
            casualties.settle(draft, seat, square)
        levels.advance(draft, draft.fresh(wiser))

    def _tell(self, seat: Seat, square: Square, scene: _Scene) -> None:
        shown = (
            f for force in self.forces_at(square) for f in force.fighters if force.seat == seat or not f.unit.hidden
        )
        tallies = _tallied(shown)
        if not scene.attacks and not any(tally.damage or tally.lost for tally in tallies):
            return

        def called(who: Fighter | str) -> str:
            if isinstance(who, str):
                return who
            seen = sight.sees(self.state, seat, who.force.square) and not who.unit.hidden
            return f"{who.force.seat} {who.unit.kind}" if seen or who.force.seat == seat else "?"

        blows = "\n".join(
            f"{called(by)}|{called(target)}|{face}|{'miss' if damage is None else damage}{'!' * killed}"
            for by, target, face, damage, killed in scene.blows
        )
        known = seat == self.seat or (self.origin is not None and sight.sees(self.state, seat, self.origin))
        by = self.seat if known else None
        fought = facts.Fought(
            seat, self.state.round, square, self.how, tallies, by, self.exchanges, scene.attacks, blows
        )
        self.draft.record(fought, seat)


def _tallied(fighters: Iterable[Fighter]) -> tuple[facts.Tally, ...]:
    totals: dict[tuple[Seat, str], list[int]] = {}
    for fighter in fighters:
        total = totals.setdefault((fighter.force.seat, fighter.unit.kind), [0, 0, 0])
        total[0] += 1
        total[1] += fighter.hp <= 0
        total[2] += fighter.harm
    return tuple(facts.Tally(owner, kind, *total) for (owner, kind), total in sorted(totals.items()))
