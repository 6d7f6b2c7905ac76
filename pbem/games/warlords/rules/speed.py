"""Rolling a piece's speed for the turn (Part Eleven)."""

from pbem.engine import Consequences, Context
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import LIMIT, Figure
from pbem.games.warlords.model.state import Piece, PieceId, State
from pbem.games.warlords.rules import explanations
from pbem.games.warlords.rules.queries import traits
from pbem.games.warlords.rules.rolls import Roll, rolling, value_of
from pbem.games.warlords.rules.undoing import Undoable


def steps_left(state: State, piece: Piece) -> int:
    """A jump takes the place of one whole move."""
    now = traits(state, piece)
    return max(0, min(LIMIT, now.speed.of(piece.speed) * (now.moves - piece.jumps)) - piece.moved)


def may_jump(state: State, piece: Piece, *, capturing: bool = False) -> bool:
    """A capture takes a move, but an extra attack brings the move that it needs."""
    now = traits(state, piece)
    moves = max(now.moves, now.attacks) if capturing else now.moves
    stride = max(1, now.speed.of(piece.speed))
    return bool(now.gaits) and piece.jumps + -(-piece.moved // stride) < moves


class RollSpeed(Undoable, frozen=True):
    piece: PieceId

    def proceed(self, context: Context[State]) -> Consequences:
        if not (piece := context.state.pieces.get(self.piece)):
            return []
        speed = traits(context.state, piece).speed.figure
        return [*rolling(Roll(piece.controller, "speed", speed, piece.id, piece.is_warlord)), SetSpeed(piece.id, speed)]


class SetSpeed(Undoable, frozen=True):
    piece: PieceId
    figure: Figure

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (piece := state.pieces.get(self.piece)):
            return []
        base = value_of(state, self.figure)
        context.explain(lambda: explanations.boosted(state, piece, "Speed", base))
        return [facts.SpeedSet(piece.id, base, piece.is_warlord and state.roll.face == "Warp")]
