"""Find the shipped worlds and a host's modules, and make a game's data from one of their scenarios (H13).

A host's module is a folder. It may use whatever is shipped, and its own entries win over shipped
ones with the same id. It never affects another module, so a broken one stops only its own scenarios.
"""

from collections import defaultdict
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from msgspec.structs import replace

from pbem.engine import BadSetup, Shelf, counted, listed, squashed
from pbem.games.warleader.content import inspection
from pbem.games.warleader.content.module_files import Contents, read_files
from pbem.games.warleader.model.data import Data
from pbem.games.warleader.model.figures import Scenario
from pbem.games.warleader.model.options import Options

MISTAKES_QUOTED = 10


def _loaded(texts: Shelf, beneath: Contents) -> Contents:
    contents = read_files(texts)
    contents.beneath = beneath
    inspection.inspect(contents)
    return contents


@cache
def shipped() -> Contents:
    worlds = sorted((files(__package__) / "worlds").iterdir(), key=lambda file: file.name)
    contents = _loaded({file.name: file.read_text("utf-8") for file in worlds}, Contents())
    assert not contents.mistakes, contents.mistakes
    return contents


def hosted(shelf: Shelf) -> dict[str, Contents]:
    """A file that lies loose, in no folder, is a module by itself. Text files are the author's notes."""
    folders: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for path, text in sorted(shelf.items()):
        if not path.lower().endswith(".txt"):
            folders[path.partition("/")[0] if "/" in path else path.rpartition(".")[0]][path] = text
    return {name: _loaded(texts, shipped()) for name, texts in folders.items()}


def _scenarios(modules: dict[str, Contents]) -> dict[str, tuple[Contents, Scenario]]:
    """By full name: a host's has its module's in front."""
    return {
        f"{name}/{scenario.id}".lstrip("/"): (contents, scenario)
        for name, contents in {"": shipped(), **modules}.items()
        for scenario in contents.own("scenarios")
    }


def inspect(shelf: Shelf) -> tuple[list[str], list[str]]:
    modules = hosted(shelf)
    lines = [
        f"scenario={name}: {scenario.name}, {counted(scenario.turns, 'turn')}. {scenario.summary}".strip()
        for name, (contents, scenario) in _scenarios(modules).items()
        if not contents.mistakes
    ]
    return lines, [mistake for contents in modules.values() for mistake in contents.mistakes]


def data(options: Options, shelf: Shelf) -> Data:
    contents, scenario = _chosen(options.scenario, shelf)
    return Data(contents.used_by(replace(scenario, turns=options.turns or scenario.turns)))


def _chosen(wanted: str, shelf: Shelf) -> tuple[Contents, Scenario]:
    """By full name, or else by an id or a name that one scenario alone has. A shipped one comes first."""
    key, modules = squashed(wanted), hosted(shelf)
    known = _scenarios(modules)
    names = [name for name in known if squashed(name) == key]
    names = names or [name for name, (_, s) in known.items() if key in (squashed(s.id), squashed(s.name))]
    names = [name for name in names if "/" not in name] or names
    if len(names) > 1:
        raise BadSetup(f'"{wanted}" could be the scenario {listed(names, "or")}.')
    if names and not known[names[0]][0].mistakes:
        return known[names[0]]
    # A file that cannot be read may be the very one that holds the scenario.
    meant = [known[name][0] for name in names] or [c for n, c in modules.items() if wanted.startswith(f"{n}/")]
    if mistakes := [mistake for contents in meant for mistake in contents.mistakes]:
        quoted = " ".join(mistakes[:MISTAKES_QUOTED])
        raise BadSetup(f'The module of "{wanted}" has {counted(len(mistakes), "mistake")}. {quoted}')
    sound = [name for name, (contents, _) in known.items() if not contents.mistakes]
    guess = "".join(f" Did you mean {near}?" for near in get_close_matches(wanted.lower(), sound, 1))
    broken = listed(name for name, contents in modules.items() if contents.mistakes)
    warning = f' "pbem modules" shows what is wrong with {broken}.' if broken else ""
    raise BadSetup(f'There is no scenario "{wanted}".{guess} There are {listed(sound)}.{warning}')
