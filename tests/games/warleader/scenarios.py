"""Given a position on a bare sheet, when players send orders with these dice, then these things happen."""

import json

from pbem.engine import Fact
from pbem.engine.parsing.reader import read
from pbem.games.warleader.model import facts
from pbem.history.formats import format_of, plain
from tests.support.scenarios import Table

WARLEADER = format_of("warleader")
SYMBOLS = {"hill": "^", "woods": "&", "village": "#", "marsh": "%", "ford": ":", "water": "~"}
BORDER_ROADS = ["F1", "F20", "A10", "A11", "K10", "K11"]
# Ada has the south edge, and Ben the north. Types that come twice are numbered, as "Spears 1".
ARMIES = {
    "south": "spears spears pikes crossbows lancers springald reeve rainwright overseer glasswright clay-walker",
    "north": "axes axes levy slingers outriders chief champion lampthief needlers chamberlain",
}
# An attack with an Edge of five or less misses on the first, and any check passes on the second.
MISS, PASS = 98, 1


def sheet(number=5, roads=(), **terrain):
    rows = [["."] * 20 for _ in range(11)]
    for kind, labels in terrain.items():
        for label in labels.split():
            rows["ABCDEFGHIJK".index(label[0])][int(label[1:]) - 1] = SYMBOLS[kind]
    return {"number": number, "name": "Bare", "rows": list(map("".join, rows)), "roads": [*BORDER_ROADS, *roads]}


def army(allegiance, units):
    ids = units.split()
    return {"allegiance": allegiance, "forces": [{"unit": id, "count": ids.count(id)} for id in dict.fromkeys(ids)]}


def module(ground=None, **scenario):
    sides = {"south": army("kiln-guilds", ARMIES["south"]), "north": army("moth-court", ARMIES["north"])}
    # Copies, with codes that do not clash in so mixed a battle.
    codes = {"lampthief": "LT", "chamberlain": "CB"}
    recoded = [{**plain(unit), "code": codes[unit.id]} for unit in WARLEADER.ruleset.catalog() if unit.id in codes]
    field = {"id": "field", "turns": 6, "map": [[{"sheet": 5}]], **sides, **scenario}
    return {"sheets": [sheet(**(ground or {}))], "units": recoded, "scenarios": [field]}


def placed(text):
    """A unit and its hex, then any of facing, status, markers and spell points: "Spears 1 F10 NE shaken pinned"."""
    words = text.split()
    at = next(index for index, word in enumerate(words) if word[0].isupper() and word[-1].isdigit())
    unit = {"unit": " ".join(words[:at]), "at": "5" + words[at], "markers": []}
    for word in words[at + 1 :]:
        if word.isupper() or word.isdigit():
            unit |= {"facing": word} if word.isupper() else {"spell_points": int(word)}
        elif word in ("shaken", "broken", "fleeing"):
            unit["status"] = word
        else:
            unit["markers"].append(word)
    return unit


def given(*units, attacker=0, turn=1, works=(), ground=None, **scenario):
    """The Attacker's Order Phase, after its rallies. Ada's units face N and Ben's S."""
    position = {"units": list(map(placed, units)), "attacker": attacker, "turn": turn, "works": list(works)}
    shelf = {"test/field.json": json.dumps(module(ground, **scenario))}
    return Battle(WARLEADER, ["Ada", "Ben"], {"scenario": "field"}, position, shelf)


def new_game(shelf=None, **options):
    return Battle(WARLEADER, ["Ada", "Ben"], options, None, shelf)


class Battle(Table):
    def when(self, name, orders, dice=()):
        """Each of `dice` is a roll of Blood and Bone from 0 to 99, and they must be all that is rolled."""
        super().when(name, orders, [digit or 10 for roll in dice for digit in divmod(roll, 10)])
        assert len(self.scenario.last.rolls) == len(dice), self.story(name)
        return self

    def __getitem__(self, unit):
        return self.state.units[unit]

    def __contains__(self, unit):
        return unit in self.state.units

    def allows(self, name, orders):
        reading = read(self.format.ruleset.grammar(self.state.setup), orders.splitlines())
        assert not reading.problems
        return self.scenario.desk(self.scenario.seat(name)).allows(*(line.order for line in reading.lines))

    def where(self, unit):
        return f"{self[unit].hex[1:]} {self[unit].facing}"

    @property
    def attacks(self):
        return self.facts(facts.AttackMade)

    @property
    def checks(self):
        return [(check.unit, check.kind, check.trial.total) for check in self.facts(facts.Checked)]

    @property
    def spells(self):
        return [(each.spell, each.target) for each in self.state.lasting]

    def by_phase(self, *kinds):
        """The phase in which each fact of these kinds happened."""
        phase, found = "order", []
        for fact in self.facts(Fact):
            phase = fact.phase if isinstance(fact, facts.PhaseBegan) else phase
            found += [phase] * isinstance(fact, kinds)
        return found


def modifiers(attack):
    return {term.name: term.value for term in attack.odds.modifiers}
