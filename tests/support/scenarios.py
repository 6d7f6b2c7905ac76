"""What the rules tests of every game stand on: a scenario that is stored and reloaded after each move."""

from dataclasses import replace

import msgspec
import pytest

from pbem.engine.orders import Refused
from pbem.engine.render.report import Section, as_text
from pbem.history.events import GameStarted, Outcome
from pbem.playtest.match import NOW
from pbem.playtest.scenario import Scenario


class Table:
    """Checks each move against the schemas, and goes on from what reloading it gives."""

    def __init__(self, format, names, options, position, shelf=None):
        self.format, self.scenario = format, Scenario(format, names, options, position, shelf)
        self.reloaded = self.format.ruleset.initial(self.scenario.last.play.setup)
        self.reload()

    def reload(self):
        last = self.scenario.last
        outcome = Outcome(1, last.facts, None, "", last.results, last.play.pending, ())
        stored = self.format.decode(self.format.encode(GameStarted(1, 2, NOW, outcome))).outcome
        for told in stored.facts:
            self.format.ruleset.evolve(self.reloaded, told.fact)
        assert self.reloaded == last.play.state
        assert stored.pending == last.play.pending
        self.scenario.last = replace(last, play=replace(last.play, pending=stored.pending))

    def when(self, name, orders, dice=()):
        """Dice beyond those given show 1."""
        self.scenario.send(name, orders, dice)
        assert not self.scenario.unused_dice, "some of the dice were never rolled"
        self.reload()
        return self

    def refuses(self, name, orders):
        """The first problem of a submission that must be refused."""
        return self.problems(name, orders)[0]

    def problems(self, name, orders):
        with pytest.raises(Refused) as caught:
            self.scenario.send(name, orders)
        return caught.value.problems

    @property
    def state(self):
        return self.scenario.last.play.state

    @property
    def pending(self):
        return self.scenario.last.play.pending

    @property
    def asked(self):
        return [(self.scenario.names[p.question.seat].lower(), p.question.kind) for p in self.pending.prompts]

    @property
    def outcomes(self):
        return [result.outcome for result in self.scenario.last.results]

    @property
    def winners(self):
        return [self.scenario.names[seat].lower() for seat in self.pending.ending.winners]

    def facts(self, kind):
        return [told.fact for told in self.scenario.last.facts if isinstance(told.fact, kind)]

    def story(self, name):
        """What the seat is told of the last move, on one line."""
        seat, last = self.scenario.seat(name), self.scenario.last
        facts = [told.fact for told in last.facts if told.reaches(seat)]
        return " ".join(as_text([Section("", self.format.ruleset.narrate(last.play.setup, seat, facts))]).split())

    def report(self, name):
        """All that the seat is told after the last move, on one line."""
        position = as_text(self.format.ruleset.report(self.scenario.desk(self.scenario.seat(name))))
        return " ".join(f"{self.story(name)} {position}".split())

    def knowledge(self, name):
        """The view and the facts that reached the seat, as JSON."""
        seat = self.scenario.seat(name)
        facts = [told.fact for told in self.scenario.last.facts if told.reaches(seat)]
        return msgspec.json.encode([self.scenario.desk(seat).view, facts]).decode()
