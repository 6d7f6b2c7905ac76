"""Given a position, when players send orders, then these things happen.

The default map is 12 by 12 and plain, with Ada's capital at 1,1 and Ben's at 12,12. A city leads within five squares,
so at 5,5 only Ada's units are led, at 8,8 only Ben's, and at 9,3 nobody's.
"""

from collections import deque, namedtuple

import msgspec
import pytest

from pbem.engine import Section, Setup
from pbem.engine.desk import Desk
from pbem.engine.orders import Refused
from pbem.engine.parsing.reader import read
from pbem.engine.records import working_copy
from pbem.engine.render.report import as_text, attachments
from pbem.engine.run import Run, begin, decide, replace_state
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.figures import tables
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.rules import combat
from pbem.games.lshtg.rules.draft import Draft
from pbem.history.formats import format_of, plain

LSHTG = format_of("lshtg")
RULES = LSHTG.ruleset
GRAMMAR = RULES.grammar(Setup(("Ada", "Ben"), LSHTG.options({}), tables()))
Blow = namedtuple("Blow", "by target face damage killed")


def covers(*pairs):
    """Marks a test as the one that shows these abilities, terrains or enhancements at work."""

    def mark(test):
        test.covers = pairs
        return test

    return mark


def u(text, *abilities, **more):
    """ "6 Warrior 5,5", with its abilities and any other fields."""
    *words, square = text.split()
    count = int(words.pop(0)) if words[0].isdigit() else 1
    return {"kind": " ".join(words), "at": square, "count": count, "abilities": list(abilities), **more}


def town(name, at, *enhancements, **more):
    return {"name": name, "at": at, "enhancements": list(enhancements), **more}


def side(*units, coin=1000, **more):
    return {"units": [u(unit) if isinstance(unit, str) else unit for unit in units], "coin": str(coin), **more}


def strip(*squares):
    """A map whose second row is these squares from 1,2 on, with mountains above and below."""
    width = max(4, len(squares))
    rows = "m" * width, [*squares, *"m" * (width - len(squares))], "m" * width, "1" + "." * (width - 2) + "2"
    return [" ".join(row) for row in rows]


def given(ada=None, ben=None, *, map=(), turn=0, options=None, **others):
    sides = {"Ada": ada or side(), "Ben": ben or side(), **{name.title(): value for name, value in others.items()}}
    return Table(sides, options or {}, {"sides": list(sides.values()), "map": list(map), "turn": turn})


def new_game(*names, shelf=None, **options):
    return Table(names, options, None, shelf)


class Dice:
    """The faces given, and then each die's lowest or highest."""

    def __init__(self, faces=(), high=False):
        self.faces, self.high = deque(faces), high

    def throw(self, sides):
        face = self.faces.popleft() if self.faces else sides if self.high else 1
        assert 1 <= face <= sides, f"{face} is no face of a d{sides}"
        return face

    def shuffle(self, size):
        return range(size)


class Table:
    """Each move's facts are stored and read back, and must give the same state again."""

    def __init__(self, names, options, position, shelf=None):
        self.names, self.position, chosen = list(names), 2, LSHTG.options(options)
        setup = Setup(tuple(names), chosen, RULES.data(chosen, len(names), shelf or {}))
        first = position and RULES.stage(msgspec.convert(position, RULES.types.position))
        self.reloaded = RULES.initial(setup)
        self._keep(begin(RULES, setup, Dice(), 2, first))

    def _keep(self, decision):
        self.last = decision
        for told in decision.facts:
            RULES.evolve(self.reloaded, msgspec.convert(plain(told.fact), type(told.fact)))
        assert self.reloaded == self.state
        return self

    def read_orders(self, name, orders):
        reading = read(GRAMMAR, orders.splitlines(), desk=self.desk(name))
        if reading.problems:
            raise Refused(reading.problems)
        return reading.lines

    def check(self, name, orders):
        return self.desk(name).check(self.read_orders(name, orders))

    def when(self, name, orders, *faces, high=False, dice=None):
        lines, loaded = self.read_orders(name, orders), Dice(faces, high)
        self.desk(name).check(lines)
        self.position += 1
        self._keep(decide(self.last.play, self.seat(name), lines, dice or loaded, self.position))
        assert not loaded.faces, "some of the dice were never rolled"
        return self

    def refuses(self, name, orders):
        """The first problem of a submission that must be refused."""
        with pytest.raises(Refused) as caught:
            self.check(name, orders)
        return caught.value.problems[0]

    def rounds(self, count=1, **dice):
        """Everyone ends their turn, until it is the same player's again."""
        for _ in range(count * len(self.state.living)):
            self.when(self.asked[0], "end", **dice)
        return self

    def intervene(self, act):
        run = Run(replace_state(self.last.play, working_copy(self.state)), Dice(), self.position + 1)
        act(run)
        run.proceed()
        return self._keep(run.decision())

    def ruling(self, text):
        correction = RULES.grammar(self.last.play.setup).correction(text)
        return self.intervene(lambda run: run.intervene(lambda context: RULES.correct(context, correction)))

    def seat(self, name):
        return self.names.index(name.title())

    def desk(self, name):
        return Desk.of(self.last.play, name and self.seat(name))

    @property
    def state(self):
        return self.last.play.state

    @property
    def asked(self):
        return [self.names[prompt.question.seat].lower() for prompt in self.last.play.pending.prompts]

    @property
    def winners(self):
        return [self.names[seat].lower() for seat in self.last.play.pending.ending.winners]

    @property
    def outcomes(self):
        return [result.outcome for result in self.last.results]

    def units(self, name, kind=None):
        return [unit for unit in self.state.sides[self.seat(name)].units.values() if kind in (None, unit.kind)]

    def unit(self, name, kind=None):
        [unit] = self.units(name, kind)
        return unit

    def profile(self, name, kind=None):
        return profile(self.state.data, self.unit(name, kind))

    def coin(self, name):
        return self.state.sides[self.seat(name)].coin

    def ledger(self, name):
        return {entry.reason: entry.amount for entry in self.desk(name).view.ledger}

    def city(self, square):
        return self.state.cities.get(square)

    def told(self, name, kind=object):
        seat = self.seat(name)
        return [told.fact for told in self.last.facts if told.reaches(seat) and isinstance(told.fact, kind)]

    def blows(self, name="ada", by=None):
        """The attacks of the last move, as a player was told them. A miss has no damage."""
        found = []
        for fight in self.told(name, facts.Fought):
            for line in fight.blows.splitlines():
                attacker, target, face, outcome = (
                    part.lstrip("012345 ") if i < 2 else part for i, part in enumerate(line.split("|"))
                )
                damage = None if outcome == "miss" else int(outcome.rstrip("!"))
                found.append(Blow(attacker, target, int(face), damage, outcome.endswith("!")))
        return [blow for blow in found if by in (None, blow.by)]

    def sections(self, name):
        story = RULES.narrate(self.last.play.setup, self.seat(name), self.told(name))
        return [Section("What happened", story), *RULES.report(self.desk(name))]

    def report(self, name):
        """All that the seat is told after the last move, on one line."""
        return " ".join(as_text(self.sections(name)).split())

    def files(self, name):
        return {file.name: file.text for file in attachments(self.sections(name))}

    def knowledge(self, name):
        """Everything that reaches a seat, by any route."""
        results = [result for result in self.last.results if result.seat == self.seat(name)]
        hint = RULES.bot(self.desk(name)) if self.desk(name).question else []
        return plain([self.desk(name).view, self.told(name), results, hint]), self.report(name), self.files(name)


def odds(game, attacker=("ada", None), target=("ben", None)):
    """The least d100 that hits, and the least and most damage, as the next attack would have them."""
    field = combat.Combat(Draft(game.state), 0, None, "")
    need, throws, bonus = combat.odds(*(field.fighter(game.units(*who)[0]) for who in (attacker, target)))
    return need, bonus + sum(count for count, _ in throws), bonus + sum(count * sides for count, sides in throws)
