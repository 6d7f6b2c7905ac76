"""A unit's figures with its specials, abilities and items added up. Units that are alike share one profile."""

from typing import TypeAlias

from pbem.games.lshtg.model.figures import Data, Spell, UnitFigures
from pbem.games.lshtg.model.pieces import Permit, Unit
from pbem.games.lshtg.model.powers import Powers, UnitClass, summed

# So many dice of so many sides, for each kind of die.
Throws: TypeAlias = tuple[tuple[int, int], ...]

LUCKY_LEADERSHIP = 4
# Room in a stack or on a carrier is counted in tenths of a unit, for the sake of flocks.
WHOLE = 10
STACK = 6 * WHOLE
# The parts that cost something, and so are used only as a policy allows.
COSTLY = ("venom", "blood_poison", "backstabs", "deflects", "cuts_spells")


class Profile(Powers, frozen=True, kw_only=True, eq=False):
    figures: UnitFigures
    unit_class: UnitClass
    worth: int
    # Races, and whichever of "Siege", "Leader" and "Caster" apply.
    tags: frozenset[str]
    throws: Throws
    close_throws: Throws
    ground_throws: Throws
    room: int
    bulk: int
    slot: int
    spellbook: tuple[Spell, ...]
    # The name and the part of each ability that a policy can allow.
    costly: tuple[tuple[str, str], ...]

    @property
    def is_cavalry(self) -> bool:
        return self.unit_class in ("LC", "HC")

    @property
    def is_construct(self) -> bool:
        return "Construct" in self.tags or "Siege" in self.tags


def profile(data: Data, unit: Unit) -> Profile:
    risen = unit.unkilled
    strength = risen and (risen.strength, risen.hp, risen.damage, risen.skill)
    key = unit.kind, unit.level, unit.abilities, unit.items, unit.lucky, strength
    try:
        found: Profile = data.profiles[key]
    except KeyError:
        found = data.profiles[key] = _profile(data, unit)
    return found


def plain_profile(data: Data, kind: str) -> Profile:
    return profile(data, Unit(0, 0, kind, ""))


def throws_of(*dice: str) -> Throws:
    return tuple((int(count), int(sides)) for count, _, sides in (text.partition("d") for text in dice if text))


def _profile(data: Data, unit: Unit) -> Profile:
    figures = data.unit[unit.kind]
    items = [item for name in unit.items for item in data.items if item.name == name]
    abilities = [*figures.specials, *map(figures.ability, unit.abilities), *items]
    total = summed([figures.stats, *(ability.gives for ability in abilities)])
    own = Powers(**total)
    siege = figures.unit_class == "S"
    unit_class = own.becomes or unit.lucky or figures.unit_class
    total |= {"siege": own.siege or siege, "self_led": own.self_led or siege, "move": max(0, own.move)}
    if unit.lucky:
        total |= {"leads": True, "leadership": max(own.leadership, LUCKY_LEADERSHIP)}
    if risen := unit.unkilled:

        def share(value: int, percent: int) -> int:
            return value * min(100, percent + 5 * risen.strength) // 100

        total["hp"] = max(1, share(own.hp, 50)) + risen.hp
        total["attack"] = share(own.attack, 90) + risen.skill
        total["defense"] = share(own.defense, 10) + risen.skill
        total["damage"] = own.damage + risen.damage
    kinds = {"Siege": siege, "Leader": total.get("leads"), "Caster": own.schools}
    seats = own.capacity or int(unit_class in ("LC", "HC"))
    size = WHOLE // (own.flocks or 1)
    return Profile(
        **total,
        figures=figures,
        unit_class=unit_class,
        worth=figures.levels[unit.level - 2].worth if unit.level > 1 else figures.worth,
        tags=frozenset([*figures.races, *(tag for tag, applies in kinds.items() if applies)]),
        throws=throws_of(own.dice, own.extra_dice),
        close_throws=throws_of(own.close_dice),
        ground_throws=throws_of(own.ground_dice),
        room=0 if own.no_riders or "Small" in figures.races else seats * WHOLE,
        bulk=size * (own.weight or 1),
        slot=STACK if own.unstackable else size,
        spellbook=tuple(spell for spell in data.spells if _knows(own, spell)),
        costly=tuple((a.name, part) for a in abilities for part in COSTLY if getattr(a.gives, part)),
    )


def _knows(powers: Powers, spell: Spell) -> bool:
    return (
        spell.name in powers.spells or spell.school in powers.schools or (spell.effect == "store" and powers.mana > 0)
    )


def permit(unit: Unit, ability: str, *, freely: bool = False) -> Permit | None:
    """The unit's leave to use an ability unbidden, which some have unless it is withdrawn."""
    for found in unit.policy.permits:
        if found.ability == ability:
            return found if found.allowed else None
    return Permit(ability) if freely else None


def suffers(unit: Unit, ailment: str) -> bool:
    return any(affliction.ailment == ailment for affliction in unit.afflictions)
