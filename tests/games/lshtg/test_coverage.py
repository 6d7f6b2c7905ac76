"""No special, level-up ability, terrain or enhancement goes without a test of its own."""

import inspect
import re
from importlib import import_module
from pathlib import Path

from pbem.games.lshtg.model.board import TERRAINS
from pbem.games.lshtg.model.figures import tables
from pbem.games.lshtg.reports import reference
from tests.support.paths import ROOT

DATA = tables()


def covered():
    modules = [
        import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))
        for file in Path(__file__).parent.rglob("test_*.py")
    ]
    tests = [test for module in modules for name, test in vars(module).items() if name.startswith("test_")]
    return {pair for test in tests if "assert " in inspect.getsource(test) for pair in getattr(test, "covers", ())}


def test_everything_has_a_test_that_asserts_its_effect():
    abilities = {(figures.name, ability.name) for figures in DATA.units for ability in figures.abilities}
    specials = {(figures.name, special.name) for figures in DATA.units for special in figures.specials}
    enhancements = {("enhancement", enhancement.name) for enhancement in DATA.enhancements}
    assert (len(DATA.units), len(abilities), len(enhancements), len(TERRAINS)) == (45, 133, 16, 7)
    everything = abilities | specials | enhancements | {("terrain", terrain) for terrain in TERRAINS.values()}
    assert sorted(everything ^ covered()) == []


def test_the_rules_never_ask_for_a_unit_or_an_ability_by_name():
    names = {named.name for figures in DATA.units for named in (figures, *figures.specials, *figures.abilities)}
    # "Siege" is also a class of unit, and "Small" a race.
    quoted = re.compile("|".join(f'"{re.escape(name)}"' for name in sorted(names - {"Siege", "Small"})))
    files = (ROOT / "pbem/games/lshtg/rules").glob("*.py")
    assert [(file.name, found) for file in files for found in quoted.findall(file.read_text())] == []


def test_every_name_in_the_tables_leads_somewhere():
    spells, units = {spell.name for spell in DATA.spells}, set(DATA.unit)
    for figures in DATA.units:
        own = {ability.name for ability in figures.abilities}
        assert {name for level in figures.levels for name in (*level.gains, *level.choice)} == own
        for ability in (*figures.specials, *figures.abilities):
            assert {ability.needs, *ability.offers} <= own | {""}
            assert set(ability.gives.spells) <= spells and set(ability.gives.factory) <= units
    assert {spell.makes for spell in DATA.spells} | {luck.caster for luck in DATA.luck} <= units | {""}


def test_the_unit_reference_is_up_to_date():
    assert (ROOT / "docs/games/lshtg-units.md").read_text() == reference.markdown(DATA), "run make docs"
