"""Given a position, when players send orders, then these things happen."""

from pbem.games.warlords.rules.queries import traits
from pbem.history.formats import format_of
from tests.support.scenarios import Table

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
    return Duel(WARLORDS, [name.title() for name in sides], options, {"sides": list(sides.values()), "turn": turn})


def new_game(*names, **options):
    return Duel(WARLORDS, names, options, None)


class Duel(Table):
    def __getitem__(self, piece):
        return self.state.pieces[piece]

    def __contains__(self, piece):
        return piece in self.state.pieces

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
