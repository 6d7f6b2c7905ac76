"""Given a position, when players send orders, then these things happen."""

from dataclasses import replace

import msgspec
import pytest

from pbem.engine.orders import Refused
from pbem.engine.report import Section, as_text
from pbem.games.warlords.rules.queries import traits
from pbem.history.events import GameStarted, Outcome
from pbem.history.formats import format_of
from pbem.playtest.match import NOW
from pbem.playtest.scenario import Scenario

WARLORDS = format_of("warlords")


def side(*creatures, **warlord):
    """Creatures are "Archer f7", or ("Archer f7", {"life": 1})."""
    placed = []
    for creature in creatures:
        text, more = (creature, {}) if isinstance(creature, str) else creature
        card, _, square = text.rpartition(" ")
        placed.append({"card": card, "at": square, **more})
    return {"creatures": placed, **warlord}


def given(turn=0, pace="express", options=None, **sides):
    """The main phase of the first seat, unless `turn` says otherwise. Nobody is asked to answer, unless at a `pace`."""
    options = {"pace": pace, **(options or {})}
    return Table([name.title() for name in sides], options, {"sides": list(sides.values()), "turn": turn})


def new_game(*names, **options):
    return Table(names, options, None)


class Table:
    """Checks each move against the schemas, and goes on from what reloading it gives."""

    def __init__(self, names, options, position):
        self.scenario = Scenario(WARLORDS, names, options, position)
        self.reloaded = WARLORDS.ruleset.initial(self.scenario.last.play.setup)
        self._reload()

    def _reload(self):
        last = self.scenario.last
        outcome = Outcome(1, last.facts, None, "", last.results, last.play.pending, ())
        stored = WARLORDS.decode(WARLORDS.encode(GameStarted(1, 2, NOW, outcome))).outcome
        for told in stored.facts:
            WARLORDS.ruleset.evolve(self.reloaded, told.fact)
        assert self.reloaded == last.play.state
        assert stored.pending == last.play.pending
        self.scenario.last = replace(last, play=replace(last.play, pending=stored.pending))

    def when(self, name, orders, dice=()):
        """Dice beyond those given show 1."""
        self.scenario.send(name, orders, dice)
        assert not self.scenario.unused_dice, "some of the dice were never rolled"
        self._reload()
        return self

    def refuses(self, name, orders):
        """The first problem of a submission that must be refused."""
        with pytest.raises(Refused) as caught:
            self.scenario.send(name, orders)
        return caught.value.problems[0]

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

    def __getitem__(self, piece):
        return self.state.pieces[piece]

    def __contains__(self, piece):
        return piece in self.state.pieces

    def facts(self, kind):
        return [told.fact for told in self.scenario.last.facts if isinstance(told.fact, kind)]

    def traits(self, piece):
        return traits(self.state, self[piece])

    @property
    def effects(self):
        return [effect.name for effect in self.state.effects]

    def deck(self, name):
        return [card.name for card in self.state.decks[self.state.players[self.scenario.seat(name)].decks[0]]]

    def hand(self, name):
        return [card.name for card in self.state.mind_of(self.scenario.seat(name)).hand]

    def discard(self, name):
        return [card.name for card in self.state.players[self.scenario.seat(name)].discard]

    def points(self, name):
        return self.state.mind_of(self.scenario.seat(name)).points

    def report(self, name):
        """All that the seat is told after the last move, on one line."""
        seat, last = self.scenario.seat(name), self.scenario.last
        facts = [told.fact for told in last.facts if told.reaches(seat)]
        story = Section("", WARLORDS.ruleset.narrate(last.play.setup, seat, facts))
        return " ".join(as_text([story, *WARLORDS.ruleset.report(self.scenario.desk(seat))]).split())

    def knowledge(self, name):
        """The view and the facts that reached the seat, as JSON."""
        seat = self.scenario.seat(name)
        facts = [told.fact for told in self.scenario.last.facts if told.reaches(seat)]
        return msgspec.json.encode([self.scenario.desk(seat).view, facts]).decode()
