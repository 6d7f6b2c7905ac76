"""The seven Demons. The damage that one does its own Warlord is a cost, which takes that much life to pay."""

from collections.abc import Iterator
from contextlib import suppress

from pbem.engine import Consequences, Context, IllegalOrder
from pbem.games.warlords.cards.common import LIFE_LIMIT, caster, skipping
from pbem.games.warlords.cards.holds import held
from pbem.games.warlords.cards.wounds import hitting
from pbem.games.warlords.model import board, facts
from pbem.games.warlords.model.orders import Move, Named
from pbem.games.warlords.model.state import Action, Mark, Piece, PieceId, State
from pbem.games.warlords.rules import aims, combat, movement, queries
from pbem.games.warlords.rules.definitions import Aim, Definition, Source, creature
from pbem.games.warlords.rules.effects import EndEffect, leaving, with_counters
from pbem.games.warlords.rules.life import CheckState, GainLife
from pbem.games.warlords.rules.movement import ComeBack
from pbem.games.warlords.rules.naming import name_of
from pbem.games.warlords.rules.queries import Traits
from pbem.games.warlords.rules.schedule import TakeTurn
from pbem.games.warlords.rules.speed import RollSpeed
from pbem.games.warlords.rules.turn import BeginPhase
from pbem.games.warlords.rules.undoing import Undoable
from pbem.games.warlords.rules.zones import Draw, TakeAtRandom


def demon(sin: str, text: str, usage: tuple[str, ...] = ()) -> Definition:
    return creature(f"Demon of {sin}", "rare", 6, 10, 2, "1d10", text=text, usage=usage)


demon("Envy", f"Use it, for 2 life, to take a card at random from an opponent's hand. {LIFE_LIMIT}").ability(
    aims=[aims.ENEMY_WARLORD],
    life=2,
    resolution=lambda state, action: [TakeAtRandom(state.mind_at(action.target), action.mind)],
)
demon("Greed", f"Use it to draw cards, at 2 life each. {LIFE_LIMIT}").ability(
    life=2, repeatable=True, resolution=lambda state, action: [Draw(action.mind, action.x)]
)
demon("Wrath", f"Use it to do damage to any piece, at 1 life a point. {LIFE_LIMIT}").ability(
    aims=[aims.PIECE], life=1, repeatable=True, resolution=hitting()
)
demon("Gluttony", "Use it in your main phase to sacrifice a creature of yours and gain the life it had.").ability(
    aims=[aims.OWN_CREATURE],
    timing="slow",
    sacrifice=lambda state, action: action.target,
    given_x=lambda state, action: max(0, state.pieces[action.target].life),
    resolution=lambda state, action: [GainLife(caster(state, action).id, action.x, action.name)],
)

lust = demon("Lust", f"Use it, for 3 life, to keep a Warlord from moving or attacking this turn. {LIFE_LIMIT}")
lust.ability(aims=[aims.WARLORD], life=3, resolution=lambda state, action: [leaving(action, "turn", action.target)])
lust.answers(queries.MODIFIES)(held)

pride = demon(
    "Pride",
    "Use it, for 3 life, to let your Warlord move and attack once more this turn. In another's turn, name a piece "
    f"to attack, a square to make for, or both. {LIFE_LIMIT}",
    usage=("if enemy attacks then use Demon of Pride on it, a13",),
)


def _foes_and_squares(state: State, action: Action) -> Iterator[Mark]:
    yield from (Mark(piece=id) for id in state.pieces if id != caster(state, action).id)
    yield from aims.SQUARE.pool(state, action)


swagger = pride.ability(
    life=3,
    aims=[
        Aim("a piece or a square", _foes_and_squares, aims.PIECE.objection, count="optional"),
        aims.optional(aims.SQUARE),
    ],
)


@swagger.unless
def aimless(state: State, action: Action) -> str | None:
    if len(action.squares) > 1:
        return "Name one square to make for, after any piece to attack."
    idle = not action.marks and state.turn.seat != action.seat
    return "In another's turn, name a piece for your Warlord to attack or a square to make for." if idle else None


class Sally(Undoable, frozen=True):
    """The Warlord attacks a piece or makes for a square, if it can by now."""

    lord: PieceId
    mark: Mark

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (lord := state.pieces.get(self.lord)):
            return []
        with suppress(IllegalOrder):
            if self.mark.square:
                return movement.move(state, lord.controller, Move(name_of(lord), Named(square=self.mark.square), True))
            if target := state.pieces.get(self.mark.piece or ""):
                return combat.plan_attack(state, lord, target)
        return [facts.ActionEnded(0, lord.controller, "move" if self.mark.square else "attack", "failed")]


@swagger.resolves
def sally(state: State, action: Action) -> Consequences:
    if not (lord := state.pieces.get(caster(state, action).id)):
        return []
    # Out of turn it has only what the Demon gives, so its usual move and attack count as spent.
    roused = state.turn.seat != action.seat and not lord.jumps
    spent = [facts.AllowanceSpent(lord.id, 1, 1)] if roused else []
    rolled = [RollSpeed(lord.id)] if roused or (action.marks and not lord.speed and not lord.warp) else []
    return [*spent, leaving(action, "turn", lord.id), *rolled, *(Sally(lord.id, mark) for mark in action.marks)]


@pride.answers(queries.MODIFIES)
def emboldened(state: State, source: Source, piece: Piece, now: Traits) -> None:
    for deed in ("Move", "Attack") if source.bears_on(piece.id) else ():
        now.allow_another(deed)


sloth = demon(
    "Sloth",
    "Use it to take your Warlord off the board and skip your next turn. Until the turn after, when it returns "
    "to its castle, it is safe and can cast nothing.",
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
