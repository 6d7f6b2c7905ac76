"""Cards that take over a creature, or its place."""

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Step
from pbem.games.warlords import facts
from pbem.games.warlords.rules import aims, queries, zones
from pbem.games.warlords.rules.cardbook import CARDS, Source, creature, spell
from pbem.games.warlords.rules.combat import Blow
from pbem.games.warlords.rules.effects import (
    Attach,
    leaving,
)
from pbem.games.warlords.rules.life import Death, departing
from pbem.games.warlords.rules.movement import ComeBack
from pbem.games.warlords.rules.queries import traits
from pbem.games.warlords.rules.summoning import Materialise, next_id
from pbem.games.warlords.state import Action, Effect, Mark, PieceId, State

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
    "False God", "rare", 6, 4, 0, "1d8", text="A creature it attacks obeys you for as long as it stays in play."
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
    singular=True,
    text="It lives in a creature, which obeys you, and dies with it. Use it, once in your turn, to pass to a creature "
    "in its host's line of fire.",
    usage=("summon Soul Jumper on enemy Archer", "use Soul Jumper on enemy Scout"),
)


def _has_jumped(state: State, action: Action) -> str | None:
    return "It has already changed hosts this turn." if state.used(f"jumped {action.effect}") else None


@soul_jumper.ability(aims=[aims.CREATURE_IN_LINE], timing="own turn", objection=_has_jumped).resolves
def change_hosts(state: State, action: Action) -> Consequences:
    if not (soul := state.effect(action.effect)):
        return []
    # A new effect, since the newest control wins.
    moved = replace(soul, id=state.serial + 1, bearer=action.target, marks=action.marks)
    return [facts.EffectEnded(soul.id), facts.EffectBegan(moved), zones.using(state, f"jumped {moved.id}")]


possession = spell(
    "Possession",
    "uncommon",
    2,
    aims.CREATURE,
    aims.discarded(
        "a creature in a discard pile", own=False, allows=lambda s, name: not s.is_spell(name) and not CARDS[name].lasts
    ),
    fast=True,
    keeps_card=True,
    usage=("cast Possession on enemy Behemoth, Peasant",),
    text="For this turn a creature gives its place to one from any discard pile, which obeys the same player.",
)


@possession.unless
def cannot_leave(state: State, action: Action) -> str | None:
    return f"{action.target} cannot leave play." if traits(state, state.pieces[action.target]).undying else None


@possession.resolves
def possess(state: State, action: Action) -> Consequences:
    piece, (_, ghost) = state.pieces[action.target], action.marks
    assert ghost.zone and ghost.card
    card = next(card for card in state.players[ghost.zone.index].discard if card.name == ghost.card)
    square, mind = Mark(square=piece.square), state.players[piece.controller].mind
    summons = Action("copy", piece.controller, name=card.name, cards=(card,), mind=mind, marks=(square,))
    marks = (Mark(piece=piece.id), Mark(piece=next_id(state, card.name)), square)
    return [
        facts.PieceSetAside(piece.id, piece.controller),
        facts.CardTaken(ghost.zone, card),
        Materialise(summons, like=piece),
        Attach(Effect(possession.name, action.seat, "turn", cards=action.cards, marks=marks)),
    ]


possession.answers(queries.LAPSES)(lambda state, effect: effect.marks[1].piece not in {**state.pieces, **state.aside})


@possession.after(Death)
def note_the_place(state: State, source: Source, death: Death) -> Consequences:
    original, ghost, _ = source.spell.marks
    marks = (original, ghost, Mark(square=state.pieces[death.piece].square))
    return [facts.EffectChanged(replace(source.spell, marks=marks))] if death.piece == ghost.piece else []


class Vanish(Step, frozen=True):
    """A creature leaves play without dying."""

    piece: PieceId

    def run(self, context: Context[State]) -> Consequences:
        piece = context.state.pieces.get(self.piece) or context.state.aside.get(self.piece)
        return departing(context, piece, "removed") if piece else []


@possession.answers(queries.LEAVES)
def exorcise(state: State, effect: Effect) -> Consequences:
    original, ghost, place = effect.marks
    there = state.pieces.get(ghost.piece or "")
    return [Vanish(ghost.piece or ""), ComeBack(original.piece or "", there.square if there else place.square or "")]
