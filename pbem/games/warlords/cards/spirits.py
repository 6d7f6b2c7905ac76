"""A creature with a mind of its own, and one that hides."""

from pbem.engine import Consequences
from pbem.games.warlords import facts
from pbem.games.warlords.board import Square
from pbem.games.warlords.cards.attacks import too_new
from pbem.games.warlords.cards.common import caster
from pbem.games.warlords.rules import aims, queries
from pbem.games.warlords.rules.cardbook import Body, Rank, Source, creature
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.movement import Advance, Arrive, Unmask
from pbem.games.warlords.rules.queries import Traits, traits
from pbem.games.warlords.rules.rolls import Roll
from pbem.games.warlords.rules.turn import CountMindPoints
from pbem.games.warlords.rules.zones import Draw
from pbem.games.warlords.state import Piece, State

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
    return [Roll(source.controller, "mind points", "1d4", source.id), CountMindPoints(mind), Draw(mind, 1)]


wolf = creature(
    "Wolf-In-Sheeps-Clothing",
    "rare",
    6,
    5,
    10,
    0,
    aims=[aims.ANYWHERE],
    hides=True,
    aliases=("WISC",),
    text="It hides on any free square. From your next round it may attack once in anyone's turn, until a "
    "Counter Attack or a piece that runs into it gives it away.",
    usage=("summon Wolf-In-Sheeps-Clothing at f7", "if enemy is about to enter any square then use WISC on it repeat"),
)
wolf.answers(queries.FORBIDS_ATTACK)(too_new)
pounce = wolf.ability(aims=[aims.PIECE_IN_RANGE], attack=True)
pounce.unless(
    lambda state, action: (
        None if state.pieces[action.piece or ""].hidden else "It has been found, and attacks like any other."
    )
)


@wolf.after(Declare)
def spend_attack(state: State, source: Source, declared: Declare) -> Consequences:
    """A pounce is its attack for the turn, so being found does not give it another."""
    action, piece = declared.action, source.piece
    pounced = piece and piece.hidden and action.kind == "attack" and action.piece == piece.id and not declared.forced
    return [facts.AllowanceSpent(piece.id, piece.jumps, piece.attacks + 1)] if piece and pounced else []


@wolf.answers(queries.MODIFIES)
def lurking(state: State, source: Source, piece: Piece, now: Traits) -> None:
    now.initiates &= not (source.is_(piece.id) and piece.hidden)


def _lurks_on(state: State, source: Source, square: Square) -> bool:
    return bool(source.piece and source.piece.hidden and state.lair(source.piece) == square)


@wolf.instead(Advance, Rank.PROHIBITION)
def bar_the_way(state: State, source: Source, step: Advance) -> Consequences | None:
    walker = state.pieces.get(step.piece)
    coming = walker and walker.square == step.origin and "Move" not in traits(state, walker).barred
    return [Unmask(source.id)] if coming and _lurks_on(state, source, step.square) else None


@wolf.after(Arrive)
def stumbled_on(state: State, source: Source, arrival: Arrive) -> Consequences:
    return [Unmask(source.id)] if _lurks_on(state, source, state.pieces[arrival.piece].square) else []
