"""Creatures that attack out of turn, from hiding, or by luring others on."""

from pbem.engine import Consequences
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.board import Square
from pbem.games.warlords.model.figures import COUNTER_ATTACK, MISSILE_ATTACK, PROTECTION_FROM_MAGIC
from pbem.games.warlords.model.state import Action, Piece, State
from pbem.games.warlords.rules import aims, queries
from pbem.games.warlords.rules.combat import Engage, forbidden
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import Rank, Source, creature
from pbem.games.warlords.rules.movement import Advance, Arrive, Unmask
from pbem.games.warlords.rules.queries import Traits

imp = creature(
    "Imp",
    "uncommon",
    5,
    15,
    4,
    10,
    PROTECTION_FROM_MAGIC,
    COUNTER_ATTACK,
    text="It starts no attack. Use it, once in your turn, to make a creature beside it attack it.",
)


@imp.answers(queries.MODIFIES)
def no_attack(state: State, source: Source, piece: Piece, now: Traits) -> None:
    now.initiates &= not source.is_(piece.id)


def _cannot_be_goaded(state: State, action: Action) -> str | None:
    goaded = state.pieces[action.target]
    if any(part.name == imp.name for part in goaded.parts):
        return f"{goaded.id} never starts an attack."
    return forbidden(state, goaded, state.pieces[action.piece or ""])


@imp.ability(aims=[aims.ADJACENT_CREATURE], timing="own turn", objection=_cannot_be_goaded).resolves
def taunt(state: State, action: Action) -> Consequences:
    return [Engage(action.target, action.piece or "", None)]


cromwell = creature(
    "Cromwell",
    "rare",
    12,
    12,
    "1d8",
    "1d8",
    MISSILE_ATTACK,
    text="Use him, for 1, to attack once in each turn that is not yours.",
    usage=("if enemy attacks then use Cromwell on it repeat",),
)
cromwell.ability(aims=[aims.PIECE_IN_RANGE], cost=1, attack=True, timing="others' turns", once_a="turn")

living_tree = creature(
    "Living Tree",
    "rare",
    10,
    15,
    20,
    0,
    aims=[aims.ANYWHERE],
    text="It is summoned to any free square. From your next round on it has one attack a round, in anyone's turn.",
    usage=("if enemy is about to enter any square then use Living Tree on it repeat",),
)
living_tree.ability(aims=[aims.PIECE_IN_RANGE], attack=True, once_a="round", per_attack=True)
living_tree.answers(queries.MODIFIES)(no_attack)


def too_new(state: State, source: Source, attacker: Piece, target: Piece) -> str | None:
    if source.is_(attacker.id) and state.players[attacker.owner].round_began <= attacker.arrived:
        return f"{attacker.id} cannot attack before its summoner's next round."
    return None


living_tree.answers(queries.FORBIDS_ATTACK)(too_new)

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
pounce = wolf.ability(aims=[aims.PIECE_IN_RANGE], attack=True, per_attack=True)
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
    return [Unmask(source.id)] if step.walker(state) and _lurks_on(state, source, step.square) else None


@wolf.after(Arrive)
def stumbled_on(state: State, source: Source, arrival: Arrive) -> Consequences:
    return [Unmask(source.id)] if _lurks_on(state, source, state.pieces[arrival.piece].square) else []
