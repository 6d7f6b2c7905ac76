"""The page docs/games/warleader-units.md, which `make docs` writes from the shipped worlds."""

from collections.abc import Iterable

from pbem.engine import counted, listed
from pbem.games.warleader.content import modules
from pbem.games.warleader.model.data import Data
from pbem.games.warleader.model.figures import EDGES, UnitFigures
from pbem.games.warleader.model.options import Options
from pbem.games.warleader.reports import reference


def _table(heads: str, rows: Iterable[Iterable[object]]) -> str:
    lines: list[Iterable[object]] = [heads.split("|"), ["---"] * len(heads.split("|")), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _unit(unit: UnitFigures) -> list[object]:
    ids = [*(unit.magic.spells if unit.magic else ()), *(unit.faith.prayers if unit.faith else ())]
    specials = reference.specials(unit, [modules.shipped().get("spells", id) for id in ids])
    figures = reference.kind_of(unit), reference.factors(unit), unit.morale, unit.leadership or ""
    return [unit.name, unit.code, *figures, "; ".join(specials)]


def _scenario(data: Data) -> list[str]:
    scenario, names = data.scenario, {unit.id: unit.name for unit in data.module.units}
    sheets = " above ".join(listed(str(laid.sheet) for laid in row) for row in scenario.map)
    objectives = listed(o.hex + f" (held by the {o.held_by})" * bool(o.held_by) for o in scenario.objectives)
    lines = [f"Sheets: {sheets}. {counted(scenario.turns, 'turn')}.", f"Objectives: {objectives}."]
    lines += [f"Sight is limited to {scenario.sight} hexes."] * bool(scenario.sight)
    lines += ["No spells or prayers."] * (not scenario.magic)
    for edge, side, army in zip(EDGES, data.sides, scenario.armies, strict=True):
        forces = listed(f"{force.count} " * (force.count > 1) + names[force.unit] for force in army.forces)
        zone = f" They deploy in {listed(army.zone)}." * bool(army.zone)
        stakes = f" They have free stakes for {army.stakes} hexes." * bool(army.stakes)
        lines.append(f"{side} ({edge}): {forces}.{zone}{stakes}")
    return [f"### {scenario.name} (`{scenario.id}`)", scenario.summary, "\n".join(f"- {line}" for line in lines)]


def markdown() -> str:
    worlds = modules.shipped()
    parts = [
        "# Warleader: units, spells and scenarios",
        "All of this is house rules, in two worlds: Tollwater (League and Clans) and Kilnreach (Guilds and Court).\n"
        "`make docs` writes this page from their files. [The rules](warleader.md) explain the figures.",
        "## Scenarios",
    ]
    for scenario in sorted(worlds.own("scenarios"), key=lambda scenario: scenario.turns):
        parts += _scenario(modules.data(Options(scenario.id), {}))
    for side in sorted(worlds.own("allegiances"), key=lambda side: side.name):
        units = [_unit(unit) for unit in worlds.own("units") if unit.allegiance == side.id]
        parts += [f"## {side.name}", _table("Unit|Code|Kind|AF-DF-MF|Morale|Leadership|Special", units)]
    spells = [(s.name, s.cost or s.kind, s.range, reference.spell_effect(s)) for s in worlds.own("spells")]
    return "\n\n".join([*parts, "## Spells and prayers", _table("Name|Cost|Range|Effect", spells)]) + "\n"
