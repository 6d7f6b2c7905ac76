"""A seat's forces and cities for a letter: a line for each army, and one for each kind of routine."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine import Block, Items, Seat, counted
from pbem.games.lshtg.model.labels import handle, is_hero, roster, some, title
from pbem.games.lshtg.model.pieces import City, Unit
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.reports.sections import forces
from pbem.games.lshtg.reports.sections.budget import fitting, run_in
from pbem.games.lshtg.reports.sections.forces import Group
from pbem.games.lshtg.rules import economy
from pbem.games.lshtg.rules.repeating import spell_of
from pbem.games.lshtg.rules.stacks import grouped

_ARMY_LINES, _CITY_LINES = 8, 6


def units(state: State, seat: Seat) -> list[Block]:
    groups = forces.groups(state, seat)
    recruits = [unit for group in groups if group.is_joining for unit in group.units]
    placed = [group for group in groups if not group.is_joining]
    working = [group for group in placed if group.task and group.task.kind == "work"]
    others = [group for group in placed if group not in working]
    named = sorted((group for group in others if _has_a_line(state, group)), key=lambda group: -len(group.units))
    armies = fitting([_army(state, group) for group in named], _ARMY_LINES)
    rest = [*named[len(armies) :], *(group for group in others if not _has_a_line(state, group))]
    # Those who cast every turn are among the casters.
    unordered = ((g, [unit for unit in g.units if not spell_of(state, unit)]) for g in rest if not g.task)
    resting = [replace(group, units=idle) for group, idle in unordered if idle]
    going = defaultdict[str, list[Group]](list)
    for group in rest:
        going[group.task.kind if group.task and group.task.kind in ("explore", "patrol") else "march"].append(group)
    lines = [
        *armies,
        *run_in("Idle", [f"{_who(group)} at {group.square}" for group in resting], 5),
        *run_in("Marching", [f"{_who(g)} at {g.square} to {g.task.goal}" for g in going["march"] if g.task], 3),
        *run_in("Exploring", [f"{_who(group)} at {group.square}" for group in going["explore"]], 2),
        *run_in("Patrolling", [f"{_who(group)} at {group.square}" for group in going["patrol"]], 2),
        *run_in("Workers", _worksites(state, [unit for group in working for unit in group.units]), 3),
        *[f"Joining an army: {roster(recruits, 3)}."] * bool(recruits),
        *run_in("Casters", _casters(state, seat), 3),
    ]
    return [Items(lines or ["You have no units."])]


def _has_a_line(state: State, group: Group) -> bool:
    """An army's lone straggler does not, unless it is the hero."""
    first = group.units[0]
    return bool(group.name) and (len(group.units) > 1 or not first.army or is_hero(state.data, first))


def _army(state: State, group: Group) -> str:
    first, (_, _, doing) = group.units[0], forces.row(state, group).cells
    if len(group.units) == 1 and group.name in (first.name, first.kind):
        return f"{title(first)} at {group.square}: {doing}"
    return f"{group.name} at {group.square} ({roster(group.units, 3)}): {doing}"


def _who(group: Group) -> str:
    if group.name:
        return f"{group.name} ({roster(group.units, 1)})"
    return title(group.units[0]) if len(group.units) == 1 else roster(group.units, 2)


def _worksites(state: State, workers: Sequence[Unit]) -> list[str]:
    """By the site that they work at or are going to, mines first."""
    crews = grouped(workers, lambda unit: unit.task.goal if unit.task else unit.square)
    farms = [square for square in crews if state.ground(square).site == "farm"]
    words = []
    for square, crew in sorted(crews.items(), key=lambda entry: -len(entry[1])):
        ground = state.ground(square)
        if ground.site == "mine":
            words.append(
                f"{len(crew):,} for mine {square} ({counted(economy.MINE_LASTS - ground.worked, 'turn')} left)"
            )
        elif ground.site != "farm":
            words.append(f"{len(crew):,} {'restoring' if ground.site else 'digging'} {square}")
    return [*words, *[f"farm{'s' * (len(farms) > 1)} {some(farms, 5)}"] * bool(farms)]


def _casters(state: State, seat: Seat) -> list[str]:
    """The hero comes first, and then those with most mana."""
    able = [unit for unit in state.sides[seat].units.values() if unit.mana and profile(state.data, unit).spellbook]
    able.sort(key=lambda unit: (not is_hero(state.data, unit), -unit.mana))
    words = []
    for (kind, mana, spell), alike in grouped(able, lambda u: (u.kind, u.mana, forces.casting(state, [u]))).items():
        where = f" at {alike[0].square}" * all(unit.square == alike[0].square for unit in alike)
        words.append(f"{kind} {some([handle(unit) for unit in alike], 3)}{where} ({spell or f'{mana} mana'})")
    return words


def cities(state: State, own: Sequence[City]) -> list[Block]:
    alike = grouped(own, lambda city: forces.producing(state, city.works))
    lines = [f"{some([f'{c.name} ({c.square})' for c in each], 4)}: {words}" for words, each in alike.items()]
    shown = fitting(lines, _CITY_LINES)
    others = [city.name for each in list(alike.values())[len(shown) :] for city in each]
    return [Items([*shown, *run_in("Producing other things", others, 1)])] if lines else []
