"""Enemies and their cities in words, as they are seen now and as they were last seen."""

from collections.abc import Sequence

from pbem.engine import Setup, listed
from pbem.games.lshtg.model.labels import census, forces, some
from pbem.games.lshtg.model.pieces import City, Glimpse, Sighting
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.model.view import View
from pbem.games.lshtg.reports.sections.forces import fabric


def _place(group: Sighting) -> str:
    return "aloft" if group.aloft else group.section.title() * (group.section != "outside")


def _by_place(groups: Sequence[Sighting]) -> str:
    """For a crowd, levels and wounds are only counted."""
    parts = []
    for place in dict.fromkeys(map(_place, groups)):
        here = [group for group in groups if _place(group) == place]
        veterans, wounded = sum(g.count for g in here if g.level > 1), sum(g.count for g in here if g.wounds)
        marks = [place, f"{veterans:,} above level 1" * bool(veterans), f"{wounded:,} wounded" * bool(wounded)]
        parts.append(census((g.kind, g.count) for g in here) + f" ({', '.join(filter(None, marks))})" * any(marks))
    return ", ".join(parts)


def _sighting(group: Sighting) -> str:
    place = _place(group)
    level, wounds = f"level {group.level}" * (group.level > 1), f"{group.wounds} wounds" * bool(group.wounds)
    marks = [level, "leader" * bool(group.lucky), "unkilled" * group.unkilled, wounds, place, "hidden" * group.hidden]
    return f"{group.count:,} {group.kind}" + f" ({', '.join(filter(None, marks))})" * any(marks)


def _city(setup: Setup, city: City) -> str:
    whose = (
        "the unowned city"
        if city.owner is None
        else f"{setup.names[city.owner]}'s {'capital' if city.capital else 'city'}"
    )
    return f"{whose} {city.name}, {fabric(city)}"


def _enemies(setup: Setup, sighted: Sequence[Sighting]) -> list[str]:
    parts = []
    for owner in sorted({group.owner for group in sighted}):
        groups = [group for group in sighted if group.owner == owner]
        words = ", ".join(map(_sighting, groups)) if len(groups) <= 6 else _by_place(groups)
        parts.append(f"{setup.names[owner]}'s {words}")
    return parts


def in_sight(setup: Setup, view: View) -> list[str]:
    """Corpses matter only to a side that can raise them."""
    raises = any(spell.effect == "unkill" for u in view.units if u.mana for spell in profile(setup.data, u).spellbook)
    return [line for glimpse in view.sight for line in seen(setup, view, glimpse, raises)]


def seen(setup: Setup, view: View, glimpse: Glimpse, raises: bool = False) -> list[str]:
    parts = [_city(setup, glimpse.city)] if glimpse.city and glimpse.city.owner != view.seat else []
    parts += _enemies(setup, glimpse.forces)
    if corpses := [
        corpse for remains in view.remains if raises and remains.square == glimpse.square for corpse in remains.corpses
    ]:
        parts.append(f"corpses of {census(((corpse.kind, corpse.count) for corpse in corpses), 4)}")
    if glimpse.ground and glimpse.ground.items:
        parts.append(f"lying there, {listed(glimpse.ground.items[:6])}")
    return [f"{glimpse.square}: {'; '.join(parts)}."] if parts else []


def remembered(setup: Setup, view: View) -> tuple[list[str], list[str]]:
    """The cities, and then the forces in the field, latest first."""

    def date(memory: Glimpse) -> str:
        return f"round {memory.round}" if memory.round else "at the start"

    capitals, armies, towns = [], [], dict[str, list[str]]()
    for memory in sorted(view.memories, key=lambda memory: -memory.round):
        living = [group for group in memory.forces if group.owner in view.living]
        # What a scry or a passing scout found reaches its owner only as a memory, so a fresh one is told in full.
        fresh = memory.round >= view.round - 1
        troops = "; ".join(_enemies(setup, living)) if fresh else forces(setup, living)
        city = memory.city
        if city and city.capital and city.owner in view.living:
            capitals.append(
                f"{memory.square}, {date(memory)}: {'; '.join(filter(None, [_city(setup, city), troops]))}."
            )
            continue
        if city:
            whose = (
                f"{setup.names[city.owner]}'s" if city.owner is not None and city.owner in view.living else "Unowned"
            )
            towns.setdefault(whose, []).append(f"{memory.square} ({'walled, ' * any(city.walls)}{date(memory)})")
        if troops:
            armies.append(f"{memory.square}, {date(memory)}: {troops}.")
    return [*capitals, *(f"{whose} cities: {some(squares)}." for whose, squares in towns.items())], armies
