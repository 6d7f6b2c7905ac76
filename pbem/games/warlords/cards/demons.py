"""The seven Demons. The damage that one does its own Warlord is a cost, which takes that much life to pay."""

from pbem.engine import Consequences
from pbem.games.warlords import board, facts
from pbem.games.warlords.cards.common import caster, skipping
from pbem.games.warlords.cards.holds import held
from pbem.games.warlords.cards.wounds import hitting
from pbem.games.warlords.rules import aims, queries
from pbem.games.warlords.rules.cardbook import Definition, Source, creature
from pbem.games.warlords.rules.effects import (
    EndEffect,
    leaving,
    with_counters,
)
from pbem.games.warlords.rules.life import CheckState, GainLife
from pbem.games.warlords.rules.movement import ComeBack
from pbem.games.warlords.rules.queries import Traits
from pbem.games.warlords.rules.schedule import TakeTurn
from pbem.games.warlords.rules.turn import BeginPhase
from pbem.games.warlords.rules.zones import Draw, TakeAtRandom
from pbem.games.warlords.state import Action, Piece, State


def demon(sin: str, text: str) -> Definition:
    return creature(f"Demon of {sin}", "rare", 6, 10, 2, "1d10", text=text)


demon("Envy", "Use it, for 2 life, to take a card at random from an opponent's hand.").ability(
    aims=[aims.ENEMY_WARLORD],
    life=2,
    resolution=lambda state, action: [TakeAtRandom(state.mind_at(action.target), action.mind)],
)
demon("Greed", "Use it to draw cards, at 2 life each.").ability(
    life=2, repeatable=True, resolution=lambda state, action: [Draw(action.mind, action.x)]
)
demon("Wrath", "Use it to do damage to any piece, at 1 life a point.").ability(
    aims=[aims.PIECE], life=1, repeatable=True, resolution=hitting()
)
demon("Gluttony", "Use it in your main phase to sacrifice a creature and gain the life it had.").ability(
    aims=[aims.OWN_CREATURE],
    timing="slow",
    sacrifice=lambda state, action: action.target,
    given_x=lambda state, action: max(0, state.pieces[action.target].life),
    resolution=lambda state, action: [GainLife(caster(state, action), action.x, action.name)],
)

lust = demon("Lust", "Use it, for 3 life, to keep a Warlord from moving or attacking this turn.")
lust.ability(aims=[aims.WARLORD], life=3, resolution=lambda state, action: [leaving(action, "turn", action.target)])
lust.answers(queries.MODIFIES)(held)

pride = demon("Pride", "Use it, for 3 life, to give your Warlord one more move and attack this turn.")
pride.ability(
    life=3, timing="own turn", resolution=lambda state, action: [leaving(action, "turn", caster(state, action))]
)


@pride.answers(queries.MODIFIES)
def emboldened(state: State, source: Source, piece: Piece, now: Traits) -> None:
    for deed in ("Move", "Attack") if source.bears_on(piece.id) else ():
        now.allow_another(deed)


sloth = demon(
    "Sloth",
    "Use it to take your Warlord off the board and skip your next turn. It can cast nothing, and then returns "
    "to its castle.",
)
withdraw = sloth.ability()
withdraw.unless(
    lambda state, action: "Your Warlord is already away." if state.warlord_of(action.seat).id in state.aside else None
)


@withdraw.resolves
def slip_away(state: State, action: Action) -> Consequences:
    lord = state.warlord_of(action.seat)
    if lord.id in state.aside:
        return []
    # The counter stands for the turn that is still to be skipped.
    return [facts.PieceSetAside(lord.id, action.seat), leaving(action, "its own", counters=1)]


@sloth.instead(TakeTurn)
def oversleep(state: State, source: Source, turn: TakeTurn) -> Consequences | None:
    asleep = source.effect and source.counters and turn.seat == source.controller
    return skipping(source, turn, with_counters(source, 0)) if asleep else None


@sloth.instead(BeginPhase)
def wake(state: State, source: Source, phase: BeginPhase) -> Consequences | None:
    """Ahead of the beginning phase, so that the spells on the Warlord act in it."""
    seat = source.controller
    if not source.effect or source.counters or (phase.seat, phase.phase) != (seat, "beginning"):
        return None
    castle = board.CASTLES[state.players[seat].colour]
    return [EndEffect(source.spell.id), ComeBack(state.warlord_of(seat).id, castle), CheckState(), phase]


@sloth.answers(queries.FORBIDS)
def absent(state: State, source: Source, action: Action) -> str | None:
    own = action.kind == "card" and action.mind == state.players[source.controller].mind
    return "Your Warlord is away, and can cast nothing." if source.effect and own else None
