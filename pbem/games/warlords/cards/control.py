"""Cards that take over a creature, or its place."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pbem.engine import Consequences, Context
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import highest
from pbem.games.warlords.model.state import Action, Effect, Mark, PieceId, State
from pbem.games.warlords.rules import aims, queries, zones
from pbem.games.warlords.rules.combat import Blow
from pbem.games.warlords.rules.definitions import CARDS, Source, creature, spell
from pbem.games.warlords.rules.effects import Attach, EndEffect, leaving
from pbem.games.warlords.rules.life import Death, departing
from pbem.games.warlords.rules.movement import ComeBack
from pbem.games.warlords.rules.queries import traits
from pbem.games.warlords.rules.summoning import Materialise, body_of, next_id, uncast
from pbem.games.warlords.rules.undoing import Undoable

spell(
    "Mind Contol",
    "uncommon",
    2,
    aims.CREATURE,
    lasts="turn",
    controls=True,
    aliases=("Mind Control",),
    text="A creature obeys you for this turn.",
)
spell(
    "Anarchy",
    "rare",
    8,
    lasts="permanent",
    text="In their own turn anyone may use it, for 1, to have a creature obey them for that turn.",
).ability(
    aims=[aims.CREATURE],
    cost=1,
    anyone=True,
    timing="own turn",
    resolution=lambda state, action: [leaving(action, "turn", action.target, controls=True)],
)

false_god = creature(
    "False God", "rare", 6, 4, 0, "1d8", text="A creature it attacks obeys you until the False God leaves play."
)


@false_god.after(Blow)
def convert(state: State, source: Source, blow: Blow) -> Consequences:
    if not source.is_(blow.attacker) or state.pieces[blow.target].is_warlord:
        return []
    idol = (Mark(piece=source.id),)
    return [Attach(Effect(source.name, source.controller, "its own", bearer=blow.target, marks=idol, controls=True))]


false_god.answers(queries.LAPSES)(lambda state, effect: effect.marks[0].piece not in state.pieces)

soul_jumper = creature(
    "Soul Jumper",
    "rare",
    5,
    "*",
    "*",
    "*",
    aims=[aims.CREATURE],
    lasts="permanent",
    controls=True,
    text="It lives in a creature, which obeys you, and dies with it. Use it, once in any turn, to pass to a creature "
    "in its host's line of fire. Under the balanced rules it does so only in your own turn.",
    usage=("summon Soul Jumper on enemy Archer", "use Soul Jumper on enemy Scout"),
)


def _has_jumped(state: State, action: Action) -> str | None:
    return "It has already changed hosts this turn." if state.used(f"jumped {action.effect}") else None


@soul_jumper.ability(aims=[aims.CREATURE_IN_LINE], curbed=True, objection=_has_jumped).resolves
def change_hosts(state: State, action: Action) -> Consequences:
    if not (soul := state.effect(action.effect)):
        return []
    # A new effect, since the newest control wins.
    moved = replace(soul, id=state.serial + 1, bearer=action.target, marks=action.marks)
    old, new = Mark(effect=soul.id), Mark(effect=moved.id)
    followed = [
        facts.EffectChanged(replace(effect, marks=tuple(new if mark == old else mark for mark in effect.marks)))
        for effect in state.effects
        if old in effect.marks
    ]
    return [facts.EffectEnded(soul.id), facts.EffectBegan(moved), *followed, zones.using(state, f"jumped {moved.id}")]


def _cannot_leave(state: State, action: Action, mark: Mark) -> str | None:
    return f"{mark.piece} cannot leave play." if traits(state, state.pieces[mark.piece or ""]).undying else None


def _cannot_stand_in(state: State, action: Action) -> str | None:
    name, host = action.marks[1].card or "", action.marks[2:]
    if CARDS[name].lasts:
        return None if host else f"{name} needs a creature to live in. Name one after it."
    if host:
        return f"{name} needs no creature to live in, so name none after it."
    body = body_of(state, uncast(state, state.pieces[action.target].controller, name), name)
    return None if highest(body.life) else f"{name} would come with no life."


def _a_ghost_each(state: State, spell: Action, creatures: Sequence[Mark]) -> Iterator[tuple[Mark, ...]]:
    """The one that was named, and then the others in the discard piles for as long as they last."""
    named = spell.marks[1]
    ghosts = [
        Mark(card=card.name, zone=zones.discard_pile(seat))
        for seat in state.living
        for card in state.players[seat].discard
        if not state.is_spell(card.name)
    ]
    if named in ghosts:
        ghosts.remove(named)
    able = (ghost for ghost in ghosts if not _cannot_stand_in(state, replace(spell, marks=(creatures[0], ghost))))
    for mark in creatures:
        if mark == spell.marks[0]:
            yield spell.marks
        elif ghost := next(able, None):
            yield mark, ghost


possession = spell(
    "Possession",
    "uncommon",
    2,
    aims.narrowed(aims.CREATURE, aims.CREATURE.noun, _cannot_leave),
    aims.discarded("a creature in a discard pile", own=False, allows=lambda s, a, name: not s.is_spell(name)),
    aims.together(aims.optional(aims.CREATURE), _cannot_stand_in),
    fast=True,
    keeps_card=True,
    spends_targets=True,
    spreads=_a_ghost_each,
    usage=("cast Possession on enemy Behemoth, Peasant", "cast Possession on my Peasant, Soul Jumper, enemy Behemoth"),
    text="For this turn a creature gives its place to one from any discard pile, which obeys the same player.",
)


class Unpossessed(Undoable, frozen=True):
    """A Possession that was kept out of play gives the original back at once."""

    effect: Effect

    def proceed(self, context: Context[State]) -> Consequences:
        state, original = context.state, self.effect.marks[:1]
        holds = any(effect.name == self.effect.name and effect.marks[:1] == original for effect in state.effects)
        return [] if holds else exorcise(state, self.effect)


@possession.resolves
def possess(state: State, action: Action) -> Consequences:
    piece, (original, ghost, *host) = state.pieces[action.target], action.marks
    assert ghost.zone and ghost.card
    card = next(card for card in state.players[ghost.zone.index].discard if card.name == ghost.card)
    square = Mark(square=piece.square)
    summons = replace(uncast(state, piece.controller, card.name), cards=(card,), marks=tuple(host) or (square,))
    stand_in = Mark(effect=state.serial + 1) if host else Mark(piece=next_id(state, card.name))
    effect = Effect(possession.name, action.seat, "turn", cards=action.cards, marks=(original, stand_in, square))
    return [
        facts.PieceSetAside(piece.id, piece.controller),
        facts.CardTaken(ghost.zone, card),
        Materialise(summons, like=piece),
        Attach(effect),
        Unpossessed(effect),
    ]


@possession.answers(queries.LAPSES)
def stand_in_gone(state: State, effect: Effect) -> bool:
    ghost = effect.marks[1]
    return not state.effect(ghost.effect) and ghost.piece not in {**state.pieces, **state.aside}


@possession.after(Death)
def note_the_place(state: State, source: Source, death: Death) -> Consequences:
    original, ghost, _ = source.spell.marks
    marks = (original, ghost, Mark(square=state.pieces[death.piece].square))
    return [facts.EffectChanged(replace(source.spell, marks=marks))] if death.piece == ghost.piece else []


class Vanish(Undoable, frozen=True):
    """A creature leaves play without dying."""

    piece: PieceId

    def proceed(self, context: Context[State]) -> Consequences:
        piece = context.state.pieces.get(self.piece) or context.state.aside.get(self.piece)
        return departing(context, piece, "removed") if piece else []


@possession.answers(queries.LEAVES)
def exorcise(state: State, effect: Effect) -> Consequences:
    original, ghost, place = effect.marks
    there = state.pieces.get(ghost.piece or "")
    gone = Vanish(ghost.piece) if ghost.piece else EndEffect(ghost.effect or 0)
    return [gone, ComeBack(original.piece or "", there.square if there else place.square or "")]
