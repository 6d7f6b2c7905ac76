"""One attack, from the choice of target to the reactions that follow a wound."""

from collections import deque
from collections.abc import Hashable, Iterator
from fractions import Fraction

from pbem.engine import Seat
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.labels import title
from pbem.games.lshtg.model.pieces import Affliction, Permit, Unit
from pbem.games.lshtg.model.profiles import Throws
from pbem.games.lshtg.model.state import is_balanced
from pbem.games.lshtg.rules import explanations
from pbem.games.lshtg.rules.battlefield import Battlefield
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.fighters import AIR, Fighter, Force, rank_key

FROM_ABOVE = 5
# The sections from which each can be attacked, within one square.
ATTACKED_FROM = {
    "outside": ("outside", "walls", AIR),
    "walls": ("outside", "walls", "courtyard", AIR),
    "courtyard": ("walls", "courtyard", "garrison", AIR),
    "garrison": ("courtyard", "garrison", "dungeon"),
    "dungeon": ("garrison", "dungeon"),
}
# All that an attack on a unit can reach from another square.
EXPOSED = ("outside", "walls", AIR)


def reaches(attacker: Fighter, square: Square, place: str, *, building: bool = False) -> bool:
    profile, here = attacker.profile, attacker.place
    far = distance(attacker.force.square, square)
    if far and profile.scry_shot and attacker.unit.scrying == square:
        far = 1
    span = max(profile.range, bool(profile.lunges))
    if place == AIR:
        sheltered = here == "dungeon" or (here == "garrison" and not attacker.force.tower)
        if not (here == AIR or profile.anti_air or (profile.range >= 2 and not sheltered)):
            return False
    elif here == AIR:
        if not profile.range:
            return False
        span += 1
    if far:
        return far <= span and place in EXPOSED
    return (building or not profile.arcs) and (place == AIR or here in ATTACKED_FROM[place])


def is_able(fighter: Fighter) -> bool:
    unit, profile = fighter.unit, fighter.profile
    hindered = profile.unarmed or unit.hidden or (profile.slow and unit.moved) or (unit.scrying and not fighter.ordered)
    return fighter.hp > 0 and not hindered and "stunned" not in fighter.marks


def is_willing(fighter: Fighter) -> bool:
    """Only a led unit can keep from attacking, and the unpaid only defend."""
    if fighter.ordered:
        return True
    stance = "fight"
    if fighter.led:
        scouts = fighter.profile.self_led and not fighter.profile.is_construct
        stance = fighter.unit.policy.stance or ("hold" if scouts else "fight")
    if stance == "hold":
        return False
    return fighter.force.provoked or (stance == "fight" and not fighter.unit.unpaid)


def odds(attacker: Fighter, target: Fighter) -> tuple[int, Throws, int]:
    """The least d100 that hits, the damage dice, and what is added to them once Block is taken off."""
    profile, throws = attacker.profile, attacker.profile.throws
    attack, damage = attacker.force.offence(attacker)
    defense, block = target.force.defence(target)
    if attacker.force.square == target.force.square:
        attack, damage = attack + profile.close_attack, damage + profile.close_damage
        throws = profile.close_throws or throws
    if target.place != AIR:
        if attacker.place == AIR:
            attack, damage = attack + FROM_ABOVE, damage + FROM_ABOVE
        if profile.ground_throws:
            throws, damage = profile.ground_throws, damage - profile.damage
    if profile.intimidates:
        damage += profile.intimidates * target.intimidated.count(attacker.force.seat)
    return defense - attack, throws, damage if profile.pierces else damage - block


def can_hurt(attacker: Fighter, target: Fighter) -> bool:
    need, throws, bonus = odds(attacker, target)
    if target.profile.fragile:
        return True
    for count, sides in throws:
        bonus += count * sides
    return need <= 100 and (bonus > 0 or attacker.profile.intimidates > 0)


class Combat(Battlefield):
    def __init__(self, draft: Draft, seat: Seat, origin: Square | None, how: str) -> None:
        super().__init__(draft, seat, origin, how)
        # The slow who have attacked. Even in a battle that uses up no action, that costs them their move.
        self.rooted: dict[Fighter, Unit] = {}
        self._rankings: dict[Hashable, list[deque[Fighter]]] = {}
        self._fodder: dict[tuple[Force, str], deque[Fighter]] = {}
        # For each wound that the scavengers have yet to answer, who took it.
        self._carrion = deque[Fighter]()
        self.is_balanced = is_balanced(self.state.setup)

    def note(self, by: Fighter | str, target: Fighter, face: int, damage: int | None) -> None:
        super().note(by, target, face, damage)
        if damage and target.hp > 0 and not self.is_balanced:
            self._scavenge(target)

    def regroup(self, force: Force) -> None:
        force.regroup()
        self._rankings.clear()

    def ranked(self, attacker: Fighter, square: Square) -> list[deque[Fighter]]:
        """The bands that it can reach, in the order of its target list. Attackers that are alike share the work."""
        unit, force = attacker.unit, attacker.force
        key = id(attacker.profile), attacker.place, force, unit.policy.targets, square, unit.scrying
        if (ranking := self._rankings.get(key)) is None:
            bands = [band for other in self.forces_at(square) if other.seat != force.seat for band in other.bands()]
            ranking = [band for band in bands if band and reaches(attacker, square, band[0].place)]
            ranking.sort(key=lambda band: rank_key((*unit.policy.targets, "weakest"), band[0]))
            self._rankings[key] = ranking
        return ranking

    def candidates(self, attacker: Fighter, square: Square) -> Iterator[Fighter]:
        """The first that may be attacked of each band."""
        for band in self.ranked(attacker, square):
            while band and band[0].hp <= 0:
                band.popleft()
            if band and band[0].force.is_open(band[0]):
                yield band[0]

    def everyone(self, attacker: Fighter, square: Square) -> list[Fighter]:
        """All that it may attack in a square, for a spell that rolls against each."""
        return [target for band in self.ranked(attacker, square) for target in band if target.force.is_open(target)]

    def choose(self, attacker: Fighter, square: Square, *, regardless: bool = False) -> Fighter | None:
        """Its best target that can be hurt or, `regardless`, its best of any."""
        for target in self.candidates(attacker, square):
            if can_hurt(attacker, target) and (struck := self._struck(attacker, target, regardless)):
                return struck
        return next(self.candidates(attacker, square), None) if regardless else None

    def _struck(self, attacker: Fighter, target: Fighter, regardless: bool) -> Fighter | None:
        """Whom an attack aimed at this target falls on. Nobody, if it would be wasted on a shield."""
        if attacker.led:
            return target
        stack, force, place = target.stack, target.force, target.place
        if target.led:
            members = (member for member in stack.members if member.place == place and force.is_open(member))
            shield = min(members, key=lambda member: rank_key((*stack.shields, "toughest"), member))
            return shield if regardless or can_hurt(attacker, shield) else None
        slots = (next((m for m in slot if m.place == place and force.is_open(m)), None) for slot in stack.slots)
        filled = [member for member in slots if member]
        # As a d6 that is rolled again for an empty slot.
        if len(filled) < 2:
            return target
        struck = filled[self.draft.roll(attacker.force.seat, len(filled)) - 1]
        self.draft.explain(lambda: f"to see whom {title(attacker.unit)}, with no leader, strikes: {title(struck.unit)}")
        return struck

    def volley(self, attacker: Fighter, square: Square, *, regardless: bool = False) -> bool:
        """All its attacks of one exchange. Returns whether it made any."""
        profile, attacked = attacker.profile, False
        lunging = profile.lunges and square != attacker.force.square
        for _ in range(profile.lunges if lunging else 1 + profile.extra_attacks):
            if attacker.hp <= 0 or not (target := self.choose(attacker, square, regardless=regardless)):
                break
            attacked = True
            if self.strike(attacker, target) and profile.bashes and attacker.hp > 0:
                again = target if target.hp > 0 else self.choose(attacker, square)
                if again and self.strike(attacker, again):
                    again.afflict(Affliction("stunned", 1, again.force.seat))
        if "backstabs" in attacker.uses and attacker.hp > 0 and square == attacker.force.square:
            attacked |= self.backstab(attacker)
        if attacked and profile.slow:
            self.rooted[attacker] = attacker.unit
        return attacked

    def strike(self, attacker: Fighter, target: Fighter) -> bool:
        """One ordinary attack. Returns whether it hit that target."""
        if not self.resolve(attacker, target, *odds(attacker, target)):
            return False
        profile = attacker.profile
        if profile.intimidates:
            target.intimidated += (attacker.force.seat,)
        if profile.freezes:
            self.afflict(target, "frozen", profile.freezes)
        if attacker.uses and target.hp > 0 and attacker.hp > 0:
            self._poison(attacker, target)
        return True

    def resolve(self, attacker: Fighter, target: Fighter, need: int, throws: Throws, bonus: int) -> bool:
        """Redirect, roll, and wound. `bonus` already allows for the target's Block."""
        seat, roll = attacker.force.seat, self.draft.roll
        if target.profile.fragile:
            target.harm += target.hp
            self.kill(attacker, target)
            self.note(attacker, target, 0, target.harm)
            return True
        victim, by, face = target, attacker, 0
        if target.profile.reflects and self.reflects(target):
            victim, by = attacker, target
            if not attacker.profile.pierces:
                bonus += target.force.defence(target)[1] - attacker.force.defence(attacker)[1]
        elif (face := self.aim(attacker, target, need)) < need:
            self.note(attacker, target, face, None)
            return False
        rolled = 0
        for count, sides in throws:
            rolled += roll(seat, sides, count)
        if throws:
            self.draft.explain(lambda: explanations.damage(attacker, victim, rolled, bonus))
        damage = max(0, rolled + bonus)
        self.wound(by, victim, damage)
        self.note(by, victim, face, damage)
        if damage and victim.hp > 0 and self.is_balanced and not self._carrion:
            self._scavenge(victim)
        return victim is target

    def aim(self, attacker: Fighter, target: Fighter, need: int) -> int:
        """The attack's d100."""
        face = self.draft.roll(attacker.force.seat)
        self.draft.explain(lambda: explanations.aim(attacker, target, face, need))
        return face

    def reflects(self, target: Fighter) -> bool:
        return self.draft.chance(target.force.seat, target.profile.reflects, f"{title(target.unit)} reflects an attack")

    def ready_scavengers(self, square: Square) -> None:
        for force in self.forces_at(square):
            force.scavengers = {}
            for fighter in force.fighters:
                if fighter.profile.scavenges and fighter.hp > 0:
                    force.scavengers.setdefault(fighter.place, deque()).append(fighter)

    def _scavenge(self, victim: Fighter) -> None:
        """The wounds that scavengers deal are answered in their turn. That ends, since each takes some HP."""
        self._carrion.append(victim)
        if len(self._carrion) > 1:
            return
        while self._carrion:
            victim = self._carrion[0]
            for force in self.forces_at(victim.force.square):
                for flock in force.scavengers.values() if force is not victim.force else ():
                    self._mob(flock, victim)
            self._carrion.popleft()

    def _mob(self, flock: deque[Fighter], victim: Fighter) -> None:
        """Under the balanced rules each bird does so only once an exchange."""
        for _ in range(len(flock)):
            if not victim.force.is_open(victim) or not reaches(flock[0], victim.force.square, victim.place):
                return
            if is_able(bird := flock.popleft()):
                if not self.is_balanced:
                    flock.append(bird)
                if is_willing(bird) and can_hurt(bird, victim):
                    bird.has_attacked = True
                    self.strike(bird, victim)

    def _poison(self, attacker: Fighter, target: Fighter) -> None:
        if "venom" in attacker.uses and "poisoned" not in target.marks:
            self.afflict(target, "poisoned", attacker.profile.venom)
            self.kill(None, attacker)
        elif "blood_poison" in attacker.uses and (ally := self._victim(attacker, attacker.uses["blood_poison"])):
            self.kill(None, ally)
            self.afflict(target, "exposed")
            self.wound(attacker, target, attacker.profile.blood_poison)
            self.note(attacker, target, 0, attacker.profile.blood_poison)

    def backstab(self, attacker: Fighter) -> bool:
        ally = self._victim(attacker, attacker.uses["backstabs"])
        target = next(
            (t for t in self.candidates(attacker, attacker.force.square) if odds(attacker, t)[0] <= 100), None
        )
        if not ally or not target:
            return False
        life = ally.hp
        self.kill(None, ally)
        block = 0 if attacker.profile.pierces else target.force.defence(target)[1]
        self.resolve(attacker, target, odds(attacker, target)[0], (), life - block)
        return True

    def _victim(self, attacker: Fighter, permit: Permit) -> Fighter | None:
        """The ally to sacrifice: one of the type named, or else the cheapest that is no leader."""
        key = attacker.force, permit.using
        if key not in self._fodder:
            allies = attacker.force.fighters
            fit = [f for f in allies if (f.unit.kind == permit.using if permit.using else not f.profile.leads)]
            self._fodder[key] = deque(sorted(fit, key=lambda ally: Fraction(ally.profile.figures.cost or 1000)))
        fodder = self._fodder[key]
        while fodder and fodder[0].hp <= 0:
            fodder.popleft()
        return next((ally for ally in fodder if ally.hp > 0 and ally is not attacker), None)
