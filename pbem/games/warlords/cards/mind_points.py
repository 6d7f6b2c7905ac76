"""Cards that give, take or multiply mind points."""

from msgspec.structs import replace

from pbem.engine import Consequences
from pbem.games.warlords.cards.common import LIFE_LIMIT, due, exposed, gaining, served
from pbem.games.warlords.model.state import Action, State
from pbem.games.warlords.rules import aims, zones
from pbem.games.warlords.rules.definitions import Rank, Source, creature, spell, word
from pbem.games.warlords.rules.life import Damage, GainLife
from pbem.games.warlords.rules.turn import CollectMindPoints
from pbem.games.warlords.rules.zones import GainMindPoints

spell(
    "Advantage",
    "uncommon",
    0,
    aims.FRIENDLY_WARLORD,
    words=("Mind Points",),
    text="A Warlord gains 5 mind points.",
    resolution=lambda state, action: [gaining(state, action, state.pieces[action.target], 5)],
)
spell(
    "Absorb",
    "rare",
    4,
    aims.FRIENDLY_WARLORD,
    lasts="permanent",
    text="Its Warlord may use it to turn life into mind points, one for one. " + LIFE_LIMIT,
).ability(life=1, repeatable=True, resolution=lambda state, action: [GainMindPoints(action.mind, action.x)])

spell(
    "Pillar of Fire",
    "uncommon",
    1,
    aims.FRIENDLY_WARLORD,
    lasts="permanent",
    words=("Mind Points", "Round"),
    text="A Warlord gains 1 more mind point each round.",
).at("own round")(lambda state, source: [gaining(state, source.spell, state.pieces[source.id], 1, source.name)])

spell(
    "Eruption",
    "uncommon",
    2,
    lasts="permanent",
    harmless=True,
    words=("Mind Points", "Round"),
    text="Every Warlord gains 2 more mind points each round.",
).at("every round")(
    lambda state, source: [
        gaining(state, source.spell, lord, 2, source.name) for lord in due(state, source, state.lords)
    ]
)

creature("Mastermind", "uncommon", 6, "1d8", "1d6", "1d6", text="You gain 2 more mind points each round.").at(
    "own round"
)(lambda state, source: [GainMindPoints(state.players[source.controller].mind, 2, source.name)])


def _reserves(state: State) -> list[tuple[int, int]]:
    minds = (state.mind_at(lord.id) for lord in exposed(state, state.lords))
    return [(mind, state.minds[mind].points) for mind in minds]


def _doubling(state: State, action: Action) -> Consequences:
    if word(action, "Mind Points") == "Life":
        return [GainLife(lord.id, max(0, lord.life)) for lord in exposed(state, state.lords)]
    return [GainMindPoints(mind, points) for mind, points in _reserves(state)]


spell(
    "Mind Blast",
    "rare",
    2,
    harmless=True,
    pays_back=True,
    text="Everyone's mind points double.",
    words=("Mind Points",),
    resolution=_doubling,
)
spell(
    "Electric Ball",
    "rare",
    0,
    text="Everyone loses all their mind points, you too.",
    resolution=lambda state, action: [
        f for mind, points in _reserves(state) for f in zones.changing_points(state, mind, -points)
    ],
)

fluxuation = spell(
    "Fluxuation",
    "rare",
    6,
    lasts="permanent",
    harmless=True,
    aliases=("Fluctuation",),
    words=("Mind Points",),
    text="Every gain of mind points, whoever's and however it comes, is doubled.",
)


@fluxuation.instead(GainMindPoints)
def double(state: State, source: Source, gain: GainMindPoints) -> Consequences | None:
    doubles = word(source.spell, "Mind Points") == "Mind Points" and gain.mind in dict(_reserves(state))
    return [replace(gain, amount=min(9999, gain.amount * 2))] if doubles else None


@fluxuation.instead(GainLife)
def double_life(state: State, source: Source, gain: GainLife) -> Consequences | None:
    doubles = word(source.spell, "Mind Points") == "Life" and gain.piece in (p.id for p in exposed(state, state.lords))
    return [replace(gain, amount=min(9999, gain.amount * 2))] if doubles else None


spirit_grasp = spell(
    "Spirit Grasp",
    "rare",
    12,
    aims.FRIENDLY_WARLORD,
    lasts="permanent",
    text="The mind points that a Warlord rolls are taken from its opponents, as far as they have any.",
)


@spirit_grasp.instead(CollectMindPoints, Rank.REDIRECTION)
def grasp(state: State, source: Source, rolled: CollectMindPoints) -> Consequences | None:
    if state.mind_at(source.id) != rolled.mind:
        return None
    rivals = (state.players[seat].mind for seat in state.clockwise_after(source.holder))
    victims = [mind for mind in rivals if mind in dict(_reserves(state))]
    # One point from each in turn, round and round.
    points = [mind for nth in range(rolled.amount) for mind in victims if state.minds[mind].points > nth][
        : rolled.amount
    ]
    losses = [fact for mind in victims for fact in zones.changing_points(state, mind, -points.count(mind), source.name)]
    return [*losses, GainMindPoints(rolled.mind, len(points))]


blackmail = spell(
    "Blackmail",
    "rare",
    6,
    aims.WARLORD,
    lasts="permanent",
    words=("Round", "Caster"),
    preferences=("Pay", "Refuse"),
    text="Each round a Warlord gives you 1 mind point, or takes 1 damage if it cannot or prefers not to.",
    usage=("prefer Blackmail: Refuse",),
)


@blackmail.at("own round")
def extort(state: State, source: Source) -> Consequences:
    mind = state.mind_at(source.id)
    if not state.minds[mind].points or "Refuse" in zones.preference(state, source.holder, source.name).words:
        return [Damage(source.id, 1, source.name)]
    paid = zones.changing_points(state, mind, -1, source.name)
    return [*paid, GainMindPoints(state.players[served(state, source)].mind, 1, source.name)]
