"""A quick guess at a battle, by averages. It leaves out leadership, sections and most specials."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple, TypeAlias

from pbem.games.lshtg.model.figures import Data, Enhancement
from pbem.games.lshtg.model.pieces import Sighting, Unit
from pbem.games.lshtg.model.profiles import STACK, Profile, Throws, profile
from pbem.games.lshtg.rules.attacks import BUILDING_BLOCK, SIEGE_FACTOR
from pbem.games.lshtg.rules.magic import BLAST_AIM

# How many there are of each profile and level.
Force: TypeAlias = Counter[tuple[Profile, int]]

EXCHANGES = 15
BLAST_DIE = 3.5
# A win is cheap if this share of the winners is left.
CHEAP = 0.6


class Survivors(NamedTuple):
    """The share of each side that is left."""

    ours: float
    theirs: float

    @property
    def is_cheap(self) -> bool:
        return self.ours >= CHEAP and not self.theirs


@dataclass
class _Band:
    profile: Profile
    level: int
    count: float
    hp: float
    mana: int
    # What its city takes off an attack's chance.
    cover: int = 0


def force_of(data: Data, units: Iterable[Unit]) -> Force:
    return Counter((profile(data, unit), unit.level) for unit in units)


def force_seen(data: Data, sightings: Iterable[Sighting]) -> Force:
    """What an enemy chose on levelling does not show, so only the fixed gains count."""
    force = Force()
    for seen in sightings:
        gains = tuple(name for level in data.unit[seen.kind].levels[: seen.level - 1] for name in level.gains)
        unit = Unit(seen.owner, 0, seen.kind, "", level=seen.level, abilities=gains)
        force[profile(data, unit), seen.level] += seen.count
    return force


def armed(force: Force) -> int:
    return sum(count for (own, _), count in force.items() if not own.unarmed)


def forecast(
    ours: Force, theirs: Force, *, first: bool, caution: float, works: Sequence[Enhancement] = (), drained: bool = False
) -> Survivors:
    """`caution` multiplies the enemy's numbers, and `works` are their city's. The `drained` have cast one blast."""
    we, they = _bands(ours, 1), _bands(theirs, caution)
    traps = sum(work.traps for work in works)
    for band in they:
        band.cover = sum(work.defense + work.dread for work in works)
        band.mana = max(0, band.mana - drained)
    before = _size(we), _size(they)
    for _ in range(EXCHANGES):
        for attackers, targets in ((we, they), (they, we)) if first else ((they, we), (we, they)):
            _volley(attackers, targets)
        for band in we:
            band.hp -= max(0, traps - band.profile.block)
        if not (_size(we) and _armed(they)):
            break
    return Survivors(_size(we) / (before[0] or 1), _armed(they) / (before[1] or 1))


def demolition(force: Force) -> float:
    """The damage to a building in one turn."""
    bands, total = _bands(force, 1), 0.0
    for band in bands:
        damage = _offence(band, bands)[1] * (SIEGE_FACTOR if band.profile.siege else 1)
        total += band.count * max(0, damage - BUILDING_BLOCK) * (not band.profile.unarmed)
    return total


def _bands(force: Force, factor: float) -> list[_Band]:
    """In the order in which they are attacked."""
    bands = [
        _Band(own, level, count * factor, own.hp, own.mana * ("Blaster" in own.schools))
        for (own, level), count in force.items()
    ]
    return sorted(bands, key=lambda band: (band.profile.unarmed, not band.profile.schools, band.hp))


def _size(bands: Iterable[_Band]) -> float:
    return sum(band.count for band in bands if band.hp > 0 and band.count > 0.1)


def _armed(bands: Iterable[_Band]) -> float:
    return _size(band for band in bands if not band.profile.unarmed)


def _mean(throws: Throws) -> float:
    return sum(count * (sides + 1) / 2 for count, sides in throws)


def _chance(attack: float, target: _Band) -> float:
    return min(1, max(0, (101 + attack - target.profile.defense - target.cover) / 100))


def _offence(band: _Band, side: Sequence[_Band]) -> tuple[float, float]:
    own = band.profile
    attack, damage = float(own.attack), own.damage + _mean(own.throws)
    if own.phalanx:
        others = max(0, _size(mate for mate in side if mate.profile.phalanx) - 1)
        return attack + own.phalanx * others, damage + others
    if own.flock_damage:
        flock = min(STACK // own.slot, _size(mate for mate in side if mate.profile.flock_damage))
        return attack, damage + own.flock_damage * max(0, flock - 1)
    return attack, damage


def _volley(attackers: Sequence[_Band], targets: Sequence[_Band]) -> None:
    for band in attackers:
        if band.hp <= 0 or not band.count or band.profile.unarmed:
            continue
        if band.mana:
            band.mana -= 1
            _blast(band, targets)
        else:
            _strike(band, *_offence(band, attackers), targets)


def _blast(casters: _Band, targets: Sequence[_Band]) -> None:
    for target in targets:
        chance = _chance(BLAST_AIM + casters.profile.attack + casters.level + 1, target)
        damage = max(0, BLAST_DIE * casters.level + casters.profile.blast_damage - target.profile.block)
        if damage >= target.hp:
            target.count *= (1 - chance) ** casters.count
        else:
            target.hp -= casters.count * chance * damage


def _strike(band: _Band, attack: float, damage: float, targets: Sequence[_Band]) -> None:
    blows = band.count * (1 + band.profile.bashes / 2)
    for target in targets:
        dealt, chance = damage - target.profile.block * (not band.profile.pierces), _chance(attack, target)
        if target.hp > 0 and dealt > 0 and chance:
            each = ceil(target.hp / dealt) / chance
            killed = min(target.count, blows / each)
            target.count, blows = target.count - killed, blows - killed * each
