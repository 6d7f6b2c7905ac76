"""A host's own modules (H13)."""

import json
import re

import pytest

from pbem.cli.modules import shelf_in
from pbem.engine import BadSetup
from pbem.games.warleader.content import modules
from pbem.games.warleader.model.options import Options
from pbem.history.formats import plain
from pbem.history.game import replay
from pbem.playtest.match import Match
from tests.games.warleader.scenarios import WARLEADER, new_game
from tests.support.paths import ROOT

EXAMPLE = shelf_in(ROOT / "docs/examples/warleader")
PATH = "saltmarsh/saltmarsh.json"


def edited(**changes):
    """`units__0__af=3` sets that field of the example module, and None removes it."""
    document = json.loads(EXAMPLE[PATH])
    for path, value in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("__"))
        node = document
        for step in steps:
            node = node[step]
        if value is None:
            del node[last]
        else:
            node[last] = value
    return {PATH: json.dumps(document)}


def mistakes(shelf):
    return list(WARLEADER.ruleset.inspect(shelf)[1])


def test_the_shipped_files_and_the_example_fit_the_published_schema():
    files = [*(ROOT / "pbem/games/warleader/content/worlds").iterdir(), ROOT / "docs/examples/warleader" / PATH]
    assert len(files) == 4
    for file in files:
        WARLEADER.check("parts/module", json.loads(file.read_text()))


def test_a_hosts_scenario_is_listed_beside_the_shipped_ones():
    lines, faults = WARLEADER.ruleset.inspect(EXAMPLE)
    names = [re.match(r"scenario=(\S+):", line)[1] for line in lines]
    assert (sorted(names), faults) == (["cold-kilns", "drovers-ford", "saltmarsh/low-tide", "toll-hill"], [])


@pytest.mark.parametrize("name", ["saltmarsh/low-tide", "low-tide", "Low Tide"])
def test_a_scenario_is_found_by_its_full_name_its_id_or_its_title(name):
    assert modules.data(Options(name), EXAMPLE).sides == ["Weir League", "Tide Folk"]


def test_bots_finish_a_hosts_scenario_and_the_game_keeps_the_data_it_began_with():
    match = Match(WARLEADER, 2, 1, {"scenario": "low-tide", "turns": 3}, edited(units__0__af=11))
    while match.asked:
        match.play(match.asked[0], WARLEADER.ruleset.bot(match.game.desk(match.asked[0])))
    reloaded = replay(match.links)
    assert (reloaded, reloaded.status) == (match.game, "finished")
    assert reloaded.play.setup.data.roster["Waders 1"].figures.af == 11


def test_a_spell_composed_of_two_effects_has_both():
    game = new_game(EXAMPLE, scenario="low-tide").when("ben", "deploy Tidecaller at 5C10").when("ada", "ready")
    game.when("ada", "move Lancers to 5G10; end").when("ben", "cast Undertow on Lancers", [1, 90])
    assert (game.spells, game["Lancers"].markers) == ([("Undertow", "Lancers")], ("pinned",))


@pytest.mark.parametrize("name", ["Men of the North", "The Host", "Ægir's Own", "Hack-and-Slash", "Lancers Bane"])
def test_a_unit_may_have_any_name_that_can_be_typed(name):
    game = new_game(edited(units__0__name=name), scenario="low-tide").when("ben", f"deploy {name} 2 at A3 facing SE")
    assert game.where(f"{name} 2") == "A3 SE"


def test_a_modules_own_entry_wins_in_its_scenarios_and_nowhere_else():
    lancers = {**plain(modules.shipped().get("units", "lancers")), "af": 1}
    shelf = {**EXAMPLE, "saltmarsh/more.json": json.dumps({"units": [lancers]})}
    factors = [modules.data(Options(id), shelf).roster["Lancers"].figures.af for id in ("low-tide", "drovers-ford")]
    assert factors == [1, 8]


def test_a_module_may_be_toml_and_may_have_notes():
    toml = """[[scenarios]]
    id = "duel"
    turns = 2
    map = [[{sheet = 2, turned = true}]]
    south = {allegiance = "weir-league", forces = [{unit = "spears", count = 2}]}
    north = {allegiance = "weir-league", forces = [{unit = "spears"}, {unit = "reeve"}]}"""
    game = new_game({"duel.toml": toml, "duel/README.txt": "Notes"}, scenario="duel").when("ben", "ready")
    assert [(unit.id, unit.hex[1]) for unit in game.state.army(1)] == [("Spears 3", "I"), ("Reeve", "I")]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"units__0__af": "7"}, 'units[waders].af: "7" will not do. Expected int'),
        ({"units__0__af": 7.5}, "units[waders].af: 7.5 will not do"),
        ({"units__0__morale": 120}, "units[waders].morale: 120 will not do. Expected int <= 99"),
        ({"units__0__mf": None}, "units[waders].mf: this field is missing"),
        ({"units__0__trait": ["pike"]}, 'units[waders].trait: there is no such field. Did you mean "traits"?'),
        (
            {"units__0__class": "Infantry"},
            'units[waders].class: "Infantry" will not do. It must be "infantry", "cavalry"',
        ),
        ({"units__0__quality": "good"}, '"conscript" or a number from 1 to 9'),
        ({"units__0__name": "Wa\u0000ders"}, "units[waders].name: this must be printable"),
        ({"units__0__name": "2nd Foot"}, "units[waders].name: players must type"),
        ({"units__0__name": "North"}, "has a meaning of its own"),
        (
            {"units__0__allegiance": "tide-flok"},
            'units[waders].allegiance: "tide-flok" is not among the allegiances. Did you mean "tide-folk"?',
        ),
        ({"units__0__counter": "IC"}, 'units[waders].counter: the class infantry is always "GC"'),
        ({"units__0__class": "creature"}, "units[waders].counter: a creature must say"),
        ({"units__0__leadership": None}, "units[waders].leadership: a GC needs one"),
        ({"units__0__code": "LA"}, 'have the code "LA"'),
        ({"units__1__magic__spells": ["courage"]}, "units[tidecaller].magic.spells[0]: Courage is a prayer"),
        ({"spells__0__effects__0__type": "curse"}, "spells[undertow].effects[0].type: this must be modify, obscure"),
        ({"spells__0__effects__1__check": "luck"}, "spells[undertow].effects[1].check:"),
        ({"spells__0__target": "friend"}, 'spells[undertow].effects[1]: this needs the target "enemy"'),
        ({"terrain__0__symbol": "&"}, 'terrain[reeds].symbol: "&" stands for woods already'),
        ({"sheets__0__rows__3": "D . . ."}, "sheets[5].rows[3]: row D has 3 hexes"),
        ({"sheets__0__rows__3": "..?" + "." * 17}, 'sheets[5].rows[3]: no terrain has the symbol "?" at D3'),
        ({"sheets__0__rows__3": "&" + "." * 19}, "sheets[5].rows[3]: D1 must be clear"),
        ({"sheets__0__roads": ["F1-F20"]}, "sheets[5].roads: a road must reach the border at A10, A11, K10 and K11"),
        ({"sheets__0__roads__0": "F0"}, 'sheets[5].roads[0]: "F0" will not do. It must be a label'),
        ({"scenarios__0__map": [[{"sheet": 7}], [{"sheet": 5}]]}, "scenarios[low-tide].map[0][0].sheet:"),
        ({"scenarios__0__map": [[{"sheet": 5}, {"sheet": 1}], [{"sheet": 2}]]}, "same number of sheets"),
        (
            {"scenarios__0__objectives__0__hex": "F10"},
            'objectives[0].hex: "F10" will not do. It must be a sheet number',
        ),
        ({"scenarios__0__objectives__0__hex": "1F10"}, "objectives[0].hex: sheet 1 is not on the map"),
        ({"scenarios__0__objectives__0__hex": "5E4"}, "objectives[0].hex: no unit can stand in water"),
        ({"scenarios__0__north__forces__0__unit": "wader"}, 'north.forces[0].unit: "wader" is not among the units'),
        ({"scenarios__0__north__forces__0__at": ["5K3"]}, "north.forces[0].at: 5K3 is outside the army's zone"),
        ({"scenarios__0__north__forces__0__at": ["5A3", "5A3"]}, "overstacked"),
        ({"scenarios__0__north__zone": ["5A1"]}, "north.zone: it has 1 hexes"),
        ({"scenarios__0__north__zone": ["5A1-5K20"]}, "both armies could deploy"),
        ({"units": {}}, "units: this must be a list"),
        ({"unit": []}, 'unit: there is no such field. Did you mean "units"?'),
    ],
)
def test_each_mistake_is_named_by_file_and_field(changes, expected):
    found = mistakes(edited(**changes))
    assert (found[0].startswith(f"{PATH}: "), expected in found[0]) == (True, True), found


def test_pasted_spaces_and_a_spreadsheets_numbers_give_the_same_game():
    untidy = edited(units__0__af=7.0, units__0__id=" waders\n", sheets__0__name="The\u00a0\tCauseway")
    assert modules.data(Options("low-tide"), untidy) == modules.data(Options("low-tide"), EXAMPLE)


def test_a_mistake_never_quotes_what_cannot_be_printed():
    assert all(fault.isprintable() for fault in mistakes(edited(units__0__id="\ud800\x1b[2J")) or ["\0"])


def test_every_mistake_is_named_at_once_and_none_brings_others_in_its_train():
    found = mistakes(edited(units__0__af=-1, units__0__df="x", units__1__allegiance="nobody", scenarios__0__turns=0))
    assert [fault.split(": ")[1] for fault in found] == [
        "units[waders].af",
        "units[waders].df",
        "scenarios[low-tide].turns",
        "units[tidecaller].allegiance",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"units": [\n{"id": "a",}]}', "line 2, column"),
        ("[]", "one object"),
        ('{"units": [], "units": []}', "units: this field is given twice"),
        ('{"allegiances": [{"id": "tide-folk"}]}', f"defined already, at {PATH}: allegiances[tide-folk]"),
        ('{"units": [3]}', "units[0]: 3 will not do"),
    ],
)
def test_a_faulty_file_is_named(text, expected):
    [fault] = mistakes({**EXAMPLE, "saltmarsh/z.json": text})
    assert (fault.startswith("saltmarsh/z.json: "), expected in fault) == (True, True), fault


def test_a_broken_module_stops_only_its_own_scenarios():
    shelf = edited(units__0__af="x")
    with pytest.raises(BadSetup, match=r"has 1 mistake. saltmarsh/saltmarsh.json: units\[waders\].af"):
        modules.data(Options("low-tide"), shelf)
    assert modules.data(Options(), shelf).scenario.id == "drovers-ford"


def test_an_unknown_scenario_gets_the_nearest():
    with pytest.raises(BadSetup, match="Did you mean toll-hill"):
        modules.data(Options("tol-hil"), {})
