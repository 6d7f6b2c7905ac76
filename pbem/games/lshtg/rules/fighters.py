"""Units as they stand in a fight. Whatever depends on their neighbours is counted once and kept up as these fall."""

from collections import Counter, deque
from collections.abc import Sequence
from typing import Any

from pbem.engine import Seat
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.figures import Enhancement
from pbem.games.lshtg.model.pieces import SECTIONS, Affliction, Permit, Unit
from pbem.games.lshtg.model.powers import Ailment
from pbem.games.lshtg.model.profiles import WHOLE, Profile, permit, profile
from pbem.games.lshtg.model.state import State, is_balanced
from pbem.games.lshtg.rules import sight

AIR = "air"
CITY_COMMAND = 5
CARRIED = 5
# What an ailment takes from Attack, Defense and damage.
PENALTIES = {"scorched": (5, 5, 0), "inaccurate": (5, 0, 0), "defenseless": (0, 5, 0), "weak": (0, 0, 1)}


class Fighter:
    """`attack`, `defense`, `damage` and `block` leave out what its Force adds."""

    __slots__ = (
        "attack",
        "block",
        "damage",
        "defense",
        "exp",
        "force",
        "harm",
        "has_attacked",
        "hp",
        "intimidated",
        "level",
        "mana",
        "marks",
        "ordered",
        "place",
        "profile",
        "ride",
        "riders",
        "slot",
        "stack",
        "unit",
        "uses",
    )  # fmt: skip

    def __init__(self, unit: Unit, profile: Profile, force: "Force", stack: "Rank", place: str) -> None:
        self.unit, self.profile, self.force, self.stack, self.place = unit, profile, force, stack, place
        self.hp, self.mana, self.exp, self.harm = profile.hp - unit.wounds, unit.mana, unit.exp, 0
        self.attack, self.damage, self.block = profile.attack, profile.damage, profile.block
        self.defense = 0 if unit.working else profile.defense
        self.level = unit.level
        self.ordered = self.has_attacked = False
        self.ride = (0, 0, 0)
        self.riders: list[Fighter] = []
        self.slot: list[Fighter] = []
        self.intimidated = unit.intimidated
        self.marks: dict[Ailment, Affliction] = {}
        self.uses: dict[str, Permit] = {}
        for affliction in unit.afflictions:
            self.afflict(affliction)
        if profile.costly:
            self._read_permits()

    def _read_permits(self) -> None:
        for name, part in self.profile.costly:
            if allowed := permit(self.unit, name, freely=part == "cuts_spells"):
                self.uses[part] = allowed

    def promote(self, level: int, new: Profile) -> None:
        """For the rest of the fight. Its unit gains the level when the fight is written to the draft."""
        old = self.profile
        self.force.count(self, -1)
        self.adjust(
            new.attack - old.attack, (new.defense - old.defense) * (not self.unit.working), new.damage - old.damage
        )
        self.level, self.profile, self.block = level, new, self.block + new.block - old.block
        self.force.count(self, 1)
        self._read_permits()

    @property
    def led(self) -> bool:
        return self.profile.self_led or self.force.commanded or self.force.leaders > 0

    def adjust(self, attack: int, defense: int, damage: int, sign: int = 1) -> None:
        self.attack += sign * attack
        self.defense += sign * defense
        self.damage += sign * damage

    def afflict(self, affliction: Affliction) -> None:
        """The same ailment again starts its time afresh, and does no more."""
        if affliction.ailment not in self.marks and affliction.ailment in PENALTIES:
            self.adjust(*PENALTIES[affliction.ailment], sign=-1)
        earlier = self.marks.get(affliction.ailment)
        if not earlier or earlier.turns <= affliction.turns:
            self.marks[affliction.ailment] = affliction

    def heal(self, amount: int) -> None:
        if self.hp > 0 and "poisoned" not in self.marks:
            self.hp = min(self.profile.hp, self.hp + amount)


class Rank:
    """A stack in battle. A flock shares one of its `slots`."""

    __slots__ = ("bonus", "flock", "leaders", "members", "shields", "slots", "version")

    def __init__(self) -> None:
        self.members: list[Fighter] = []
        self.slots: list[list[Fighter]] = []
        self.leaders: list[Fighter] = []
        self.shields: tuple[str, ...] = ()
        self.flock, self.version, self.bonus = 0, -1, (0, 0)

    def add(self, fighter: Fighter) -> None:
        self.members.append(fighter)
        self.shields = self.shields or fighter.unit.policy.shields
        size = fighter.profile.slot
        shared = (s for s in reversed(self.slots) if s[0].profile.slot == size and size * (len(s) + 1) <= WHOLE)
        fighter.slot = (size < WHOLE and next(shared, None)) or []
        if not fighter.slot:
            self.slots.append(fighter.slot)
        fighter.slot.append(fighter)


def leadership(profile: Profile, unit: Unit) -> tuple[int, int]:
    """A leader's bonus for the living and for the unkilled."""
    return profile.leadership, max(profile.leadership, profile.unkilled_leadership * unit.level)


def rank_key(ranks: Sequence[str], fighter: Fighter) -> tuple[Any, ...]:
    """Orders fighters by a target or shield list, the first choice least."""
    profile = fighter.profile
    defense, block = fighter.force.defence(fighter)
    measures = {"weakest": (fighter.hp, defense, block), "toughest": (-fighter.hp, -defense, -block)}
    return tuple(
        measures.get(rank) or (rank != fighter.unit.kind and rank.title() not in profile.tags) for rank in ranks
    )


class Force:
    """All of one seat's units in one square."""

    def __init__(self, state: State, seat: Seat, square: Square, officers: Sequence[Unit]) -> None:
        self.seat, self.square = seat, square
        self.provoked, self.best_leader_only = False, is_balanced(state.setup)
        self.alive = self.leaders = self.phalanx = self.guards = self.coordinates = self.version = 0
        self.radio = [0, 0]
        self.shelterers = dict.fromkeys(SECTIONS, 0)
        self.worths = Counter[int](), Counter[int]()
        self.wards: list[Profile] = []
        self.commanded = any(
            c.owner == seat and distance(c.square, square) <= CITY_COMMAND for c in state.cities.values()
        )
        city = state.cities.get(square)
        works = [state.data.enhancement[name] for name in city.enhancements] if city and city.owner is not None else []
        own = city is not None and city.owner == seat
        self.tower = own and any(work.tower for work in works)
        stacks: dict[tuple[str, str], Rank] = {}
        by_number: dict[int, Fighter] = {}
        for unit in state.sides[seat].at(square):
            place = AIR if sight.airborne(state, unit) else unit.section
            stack = stacks.get((unit.stack, place)) or stacks.setdefault((unit.stack, place), Rank())
            fighter = by_number[unit.number] = Fighter(unit, profile(state.data, unit), self, stack, place)
            stack.add(fighter)
            self.count(fighter, 1)
        self.fighters = [fighter for stack in stacks.values() for fighter in stack.members]
        for fighter in self.fighters:
            if fighter.unit.carrier:
                _mount(fighter, by_number[fighter.unit.carrier])
            for work in works:
                _fortify(fighter, work, own, walled=bool(city and any(city.walls)))
        for unit in officers:
            # Once they are led, only what a leader has learnt can matter from afar.
            if unit.abilities or not self.commanded:
                self._hear(profile(state.data, unit), unit)
        self.wounded = [fighter for fighter in self.fighters if fighter.unit.wounds]
        self.scavengers: dict[str, deque[Fighter]] = {}
        self._bands: list[deque[Fighter]] | None = None

    def _hear(self, leader: Profile, unit: Unit) -> None:
        if leader.leads and 0 < distance(unit.square, self.square) <= leader.range + leader.radio:
            self.commanded = True
            self._broadcast(leader, unit, 1)

    def _broadcast(self, leader: Profile, unit: Unit, sign: int) -> None:
        if leader.radio:
            self.radio = [
                total + sign * worth for total, worth in zip(self.radio, leadership(leader, unit), strict=True)
            ]
        if leader.ward_race:
            self.wards = [*self.wards, leader] if sign > 0 else self.wards[1:]

    def count(self, fighter: Fighter, sign: int) -> None:
        """Add a fighter to the counts, or with -1 take a fallen one away."""
        profile, unit = fighter.profile, fighter.unit
        self.alive += sign
        self.guards += sign * profile.guards
        self.coordinates += sign * profile.coordinates
        if profile.phalanx:
            self.phalanx += sign
        if profile.flock_damage:
            fighter.stack.flock += sign
        if not (profile.sheltered or unit.hidden):
            self.shelterers[unit.section] += sign
        if profile.leads:
            self.leaders += sign
            self._broadcast(profile, unit, sign)
            if any(worths := leadership(profile, unit)):
                self.version += 1
                if not profile.radio:
                    (fighter.stack.leaders.append if sign > 0 else fighter.stack.leaders.remove)(fighter)
                    for counter, worth in zip(self.worths, worths, strict=True):
                        counter[worth] += sign

    def inspiration(self, fighter: Fighter) -> int:
        """Every other leader's bonus in its stack, and half that of those elsewhere in the square."""
        stack, unit = fighter.stack, fighter.unit
        if stack.version != self.version:
            stack.version, stack.bonus = self.version, (self._bonus(stack, 0), self._bonus(stack, 1))
        column = unit.unkilled is not None
        if fighter.profile.leads:
            return stack.bonus[column] - leadership(fighter.profile, unit)[column]
        return stack.bonus[column]

    def _bonus(self, stack: Rank, column: int) -> int:
        near = [leadership(leader.profile, leader.unit)[column] for leader in stack.leaders]
        worths = self.worths[column].items()
        if self.best_leader_only:
            elsewhere = max((worth for worth, count in worths if count > near.count(worth)), default=0)
        else:
            elsewhere = sum(worth * count for worth, count in worths) - sum(near)
        return self.radio[column] + sum(near) + elsewhere // 2

    def offence(self, fighter: Fighter) -> tuple[int, int]:
        """Its Attack and its bonus to damage, just now."""
        profile = fighter.profile
        attack, damage = fighter.attack + self.inspiration(fighter), fighter.damage
        if profile.phalanx:
            attack += profile.phalanx * (self.phalanx - 1)
            damage += self.phalanx - 1
        if profile.flock_damage:
            damage += profile.flock_damage * (fighter.stack.flock - 1)
        if self.coordinates:
            shared = self.coordinates + profile.coordinates * (self.alive - 2)
            return attack + shared, damage + shared
        return attack, damage

    def defence(self, fighter: Fighter) -> tuple[int, int]:
        """Its Defense and Block, just now."""
        defense, block = fighter.defense + self.inspiration(fighter), fighter.block
        if self.guards:
            block += self.guards + fighter.profile.guards * (self.alive - 2)
        if self.wards and (ward := self.wards[0]).ward_race in fighter.profile.tags:
            defense, block = defense + ward.ward_defense, block + ward.ward_block
        return defense, 0 if block < 0 or "exposed" in fighter.marks else block

    def is_open(self, fighter: Fighter) -> bool:
        """Whether an attack may be aimed at it."""
        return (
            fighter.hp > 0 and not fighter.unit.hidden and not (fighter.profile.sheltered and self._shelters(fighter))
        )

    def _shelters(self, fighter: Fighter) -> bool:
        """Inside a city an ally further in does not count: each would keep the other out of reach for ever."""
        depth = SECTIONS.index(fighter.unit.section) or len(SECTIONS)
        return any(self.shelterers[section] for section in SECTIONS[: depth + 1])

    def bands(self) -> list[deque[Fighter]]:
        """Targets that an attacker cannot tell apart. There are few bands, however many fighters."""
        if self._bands is None:
            bands: dict[tuple[Any, ...], deque[Fighter]] = {}
            for fighter in self.fighters:
                if fighter.hp > 0 and not fighter.unit.hidden:
                    key = id(fighter.profile), fighter.place, fighter.hp, self.defence(fighter)
                    bands.setdefault(key, deque()).append(fighter)
            self._bands = list(bands.values())
        return self._bands

    def regroup(self) -> None:
        self._bands = None


def _mount(rider: Fighter, carrier: Fighter) -> None:
    mount = carrier.profile
    basic = CARRIED * mount.is_cavalry
    kin = not mount.rider_race or mount.rider_race in rider.profile.tags
    rider.ride = basic + kin * mount.rider_attack, basic, kin * mount.rider_damage
    rider.adjust(*rider.ride)
    carrier.riders.append(rider)


def _fortify(fighter: Fighter, work: Enhancement, own: bool, walled: bool) -> None:
    if not own:
        fighter.attack -= work.dread
        return
    fighter.defense += work.defense
    if fighter.place == "walls" and walled:
        fighter.adjust(work.wall_attack, 0, work.wall_damage)
    elif fighter.place == "dungeon":
        fighter.adjust(work.dungeon_skill, work.dungeon_skill, 0)
