"""Spells that do harm round after round."""

from typing import Literal

from msgspec.structs import replace

from pbem.engine import Consequences
from pbem.games.warlords.cards.common import cost_of, due, exposed
from pbem.games.warlords.model import board
from pbem.games.warlords.model.state import Action, Effect, Mark, Piece, State
from pbem.games.warlords.rules import aims, naming, routes, zones
from pbem.games.warlords.rules.definitions import Source, is_a, spell
from pbem.games.warlords.rules.effects import Attach, EndEffect, lasting, source_of, with_counters
from pbem.games.warlords.rules.life import Damage, Destroy
from pbem.games.warlords.rules.queries import traits

spell(
    "Psychosis",
    "rare",
    3,
    aims.WARLORD,
    lasts="permanent",
    words=("Warlord", "Round"),
    text="Each round it wounds a Warlord for 1.",
).at("own round")(lambda state, source: [Damage(source.id, 1, source.name)])

screams = spell(
    "Screams of Writhing Pain",
    "rare",
    3,
    lasts="permanent",
    words=("Warlord", "Round"),
    text="Each round it wounds every Warlord for 1.",
)


def _named_by(state: State, source: Source, printed: Literal["Creature", "Warlord"]) -> list[Piece]:
    return exposed(state, (piece for piece in state.pieces.values() if is_a(piece, source.spell, printed)))


@screams.at("every round")
def scream(state: State, source: Source) -> Consequences:
    hearers = due(state, source, _named_by(state, source, "Warlord"))
    return [Damage(piece.id, 1, source.name) for piece in hearers]


disease = spell(
    "Disease",
    "rare",
    3,
    aims.CREATURE,
    lasts="permanent",
    words=("Creature", "Round"),
    text="Each round a creature loses 1 life, and the creatures on the eight squares around it catch the same.",
)


def _copy_on(effect: Effect, piece: Piece) -> Attach:
    return Attach(replace(effect, cards=(), bearer=piece.id, marks=(Mark(piece=piece.id),)))


@disease.at("own round")
def fester(state: State, source: Source) -> Consequences:
    assert source.piece
    if source.counters:
        return [with_counters(source, 0)]
    sick = {effect.bearer for effect in state.effects if effect.name == source.name}
    near = [p for p in _named_by(state, source, "Creature") if routes.adjacent(source.piece, p, board.EVERY_WAY)]
    # Another player's round begins before a whole one has passed, so a counter makes that copy miss it.
    caught = [
        _copy_on(replace(source.spell, counters=int(piece.controller != source.holder)), piece)
        for piece in near
        if piece.id not in sick
    ]
    return [Damage(source.id, 1, source.name), *caught]


mist = spell(
    "Mist of Suicidal Tendency",
    "rare",
    6,
    aims.WARLORD,
    lasts="permanent",
    words=("Round",),
    text="It settles on every Warlord. Each sacrifices a creature every round, and is free once it has none.",
    usage=("prefer sacrifice: Peasant, Scout",),
)


@mist.resolves
def spread(state: State, action: Action) -> Consequences:
    return [_copy_on(lasting(action, mist), lord) for lord in exposed(state, state.lords) if lord.id != action.target]


@mist.at("own round")
def despair(state: State, source: Source) -> Consequences:
    seat = source.holder
    if not (creatures := [piece for piece in state.creatures if piece.controller == seat]):
        return [EndEffect(source.spell.id)]
    if not (own := [piece for piece in exposed(state, creatures) if not traits(state, piece).undying]):
        return []
    wishes = zones.preference(state, seat, "sacrifice").targets
    preferred = (piece for named in wishes for piece in own if naming.fits_piece(state, seat, named, piece))
    return [Destroy(next(preferred, min(own, key=lambda piece: cost_of(state, piece))).id, "sacrificed")]


garaths_curse = spell(
    "Garath's Curse",
    "rare",
    6,
    lasts="permanent",
    words=("Round",),
    preferences=("Take", "Pay"),
    text="It gains a counter each of your rounds, and whoever finishes a turn takes that much damage. "
    "Anyone may use it to pay as many mind points and be spared this turn, or twice as many and 5 to destroy it.",
    usage=("use Garath's Curse as Pay", "use Garath's Curse as Destroy", "prefer Garath's Curse: Pay"),
)
garaths_curse.at("own round")(lambda state, source: [with_counters(source, source.counters + 1)])


def _counters(state: State, action: Action) -> int:
    source = source_of(state, action)
    return source.counters if source else 0


garaths_curse.ability(
    word="Pay",
    anyone=True,
    timing="own turn",
    once_a="turn",
    extra=_counters,
    resolution=lambda state, action: [zones.using(state, f"spared {action.effect}", undoable=True)],
)
garaths_curse.ability(
    word="Destroy",
    anyone=True,
    cost=5,
    extra=lambda state, action: 2 * _counters(state, action),
    resolution=lambda state, action: [EndEffect(action.effect or 0)],
)


@garaths_curse.at("end of every turn")
def toll(state: State, source: Source) -> Consequences:
    if (seat := state.turn.seat or 0) not in state.living:
        return []
    lord, mind, owed = state.warlord_of(seat), state.players[seat].mind, source.counters
    if state.used(f"spared {source.spell.id}") or lord.id not in state.pieces:
        return []
    willing = owed >= lord.life or "Pay" in zones.preference(state, seat, source.name).words
    if willing and state.minds[mind].points >= owed:
        return zones.changing_points(state, mind, -owed, source.name)
    return [Damage(lord.id, owed, source.name)]
