"""The creature with a mind of its own."""

from pbem.engine import Consequences
from pbem.games.warlords.cards.common import caster
from pbem.games.warlords.model.state import State
from pbem.games.warlords.rules.definitions import Body, Source, creature
from pbem.games.warlords.rules.rolls import Roll
from pbem.games.warlords.rules.turn import CountMindPoints
from pbem.games.warlords.rules.zones import Draw

spectral_twin = creature(
    "Spectral Twin",
    "rare",
    15,
    "X",
    "1d6",
    "1d6",
    has_mind=True,
    usage=("cast Kill on enemy Archer as Twin",),
    text="X is half your life, rounded up. It counts as a Warlord too, with a hand and mind points that you play: "
    "each round it gains 1d4 and draws from your deck.",
)
spectral_twin.enters(lambda state, action, body: Body(str(max(0, caster(state, action).life + 1) // 2), body.part))


@spectral_twin.at("own round")
def ponder(state: State, source: Source) -> Consequences:
    mind = state.mind_at(source.id)
    return [Roll(source.controller, "mind points", "1d4", source.id), CountMindPoints(mind), Draw(mind, 1, usual=True)]
