"""Speed and movement (Parts Eleven and Twelve)."""

from pbem.engine import Consequences, Context, IllegalOrder, Seat, Step, counted
from pbem.games.warlords import facts
from pbem.games.warlords.board import EVERY_WAY, ORTHOGONAL, PLACES, Direction, Square, shortest_routes, span
from pbem.games.warlords.figures import COORDINATION, SHADOW_WALKING
from pbem.games.warlords.orders import Move, Named
from pbem.games.warlords.rules.cardbook import Happening, traits
from pbem.games.warlords.rules.naming import find_piece, own_piece
from pbem.games.warlords.rules.rolls import Roll, rolling, value_of
from pbem.games.warlords.state import Piece, PieceId, State

Routes = dict[Square, tuple[Square, ...]]
_NO_WAY = 999


def free_squares(state: State, mover: Piece | None = None) -> frozenset[Square]:
    """Where a piece may stand. The mover is not in its own way."""
    taken = {piece.square for piece in state.pieces.values() if not mover or piece.id != mover.id}
    return state.board - state.blockades - taken


def directions_of(state: State, piece: Piece) -> tuple[Direction, ...]:
    return EVERY_WAY if COORDINATION in traits(state, piece).keywords else ORTHOGONAL


def enterable(state: State, piece: Piece) -> frozenset[Square]:
    return state.board if SHADOW_WALKING in traits(state, piece).keywords else free_squares(state, piece)


def routes(state: State, piece: Piece, start: Square | None = None) -> Routes:
    return shortest_routes(start or piece.square, enterable(state, piece).__contains__, directions_of(state, piece))


def within_reach(state: State, piece: Piece) -> Routes:
    """Every square the piece can enter this turn, nearest first. A Warp is a route of one jump."""
    if not piece.warp:
        return {square: route for square, route in routes(state, piece).items() if len(route) <= piece.moves_left}
    jumps = sorted(free_squares(state), key=lambda square: (span(piece.square, square), PLACES[square]))
    return {piece.square: (), **{square: (square,) for square in jumps}}


def travelling(piece: Piece, route: tuple[Square, ...]) -> list[Step]:
    if piece.warp and route:
        return [Warp(piece.id, route[-1])]
    return [Walk(piece.id, route)] if route else []


def require_unheld(state: State, piece: Piece) -> None:
    if holder := traits(state, piece).held_by:
        raise IllegalOrder("piece.held", f"{holder} keeps {piece.id} from moving or attacking this turn.")


def why_not_free(state: State, square: Square) -> str:
    if square not in state.board:
        return f"{square} lies in an unused quadrant, which is not part of the board."
    if square in state.blockades:
        return f"{square} is blockaded."
    return f"{next(piece.id for piece in state.pieces.values() if piece.square == square)} is standing on {square}."


def move(state: State, seat: Seat, order: Move) -> Consequences:
    piece = own_piece(state, seat, order.piece)
    require_unheld(state, piece)
    goal = find_piece(state, seat, order.goal, "enemy").square if order.goal.name else order.goal.square
    if goal is None or goal == piece.square:
        raise IllegalOrder("move.nowhere", f"{piece.id} is already there.")
    if not piece.moves_left and not piece.warp:
        raise IllegalOrder("move.spent", f"{piece.id} has no movement left this turn.")
    reach, free = within_reach(state, piece), free_squares(state, piece)
    if goal in reach and goal in free:
        return travelling(piece, reach[goal])
    nearest = _nearest(state, piece, goal, [square for square in reach if square in free])
    if order.toward or order.goal.name:
        if nearest == piece.square:
            raise IllegalOrder("move.no_nearer", f"{piece.id} can get no nearer to {order.goal} this turn.")
        return travelling(piece, reach[nearest])
    if goal not in free:
        code, reason = "move.taken", why_not_free(state, goal)
    elif route := routes(state, piece).get(goal):
        left = counted(piece.moves_left, "more square")
        code, reason = "move.too_far", f"{piece.id} can go {left} this turn, and the way to {goal} takes {len(route)}."
    else:
        code, reason = "move.no_route", f"Blockades and pieces bar every way from {piece.square} to {goal}."
    shorter = Move(order.piece, Named(square=nearest)) if nearest != piece.square else None
    raise IllegalOrder(code, reason, shorter, shorten=True)


def _nearest(state: State, piece: Piece, goal: Square, choices: list[Square]) -> Square:
    """Nearest by the way that is open now; failing that, by the way that would be if pieces moved."""
    now = routes(state, piece, goal)
    later = shortest_routes(goal, (state.board - state.blockades).__contains__, directions_of(state, piece))

    def remaining(square: Square) -> tuple[int, int]:
        if square in now:
            return len(now[square]), span(square, goal)
        return _NO_WAY + (len(later[square]) if square in later else _NO_WAY), span(square, goal)

    return min(choices, key=remaining)


def nearest_free(state: State, square: Square, mover: Piece | None = None) -> Square | None:
    return min(free_squares(state, mover), key=lambda other: (span(square, other), PLACES[other]), default=None)


class RollSpeed(Step, frozen=True):
    piece: PieceId

    def run(self, context: Context[State]) -> Consequences:
        if not (piece := context.state.pieces.get(self.piece)):
            return []
        speed = traits(context.state, piece).speed
        return [*rolling(Roll(piece.controller, "speed", speed, piece.id, piece.is_warlord)), SetSpeed(piece.id)]


class SetSpeed(Step, frozen=True):
    piece: PieceId

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (piece := state.pieces.get(self.piece)):
            return []
        warp = piece.is_warlord and state.roll.face == "Warp"
        return [facts.SpeedSet(piece.id, value_of(state, traits(state, piece).speed), warp)]


class Walk(Step, frozen=True):
    """Follow a route a square at a time, stopping where the way has closed."""

    piece: PieceId
    route: tuple[Square, ...]

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        piece = state.pieces.get(self.piece)
        if not piece or not self.route or not piece.moves_left or traits(state, piece).held_by:
            return []
        ahead, *rest = self.route
        if span(piece.square, ahead) > 2 or ahead not in enterable(state, piece):
            return []
        return [Advance(piece.id, ahead), Walk(piece.id, tuple(rest))]


class Advance(Happening, frozen=True):
    """One step of a walk."""

    piece: PieceId
    square: Square

    def happen(self, context: Context[State]) -> Consequences:
        piece = context.state.pieces[self.piece]
        return [facts.PieceStepped(piece.id, piece.controller, piece.square, self.square, piece.moved + 1)]


class Warp(Happening, frozen=True):
    piece: PieceId
    square: Square

    def happen(self, context: Context[State]) -> Consequences:
        return [facts.PieceJumped(self.piece, context.state.pieces[self.piece].controller, self.square, "warp")]


class Displace(Happening, frozen=True):
    """A piece left inside an obstacle is put on the nearest free square."""

    piece: PieceId

    def happen(self, context: Context[State]) -> Consequences:
        piece = context.state.pieces.get(self.piece)
        square = nearest_free(context.state, piece.square, piece) if piece else None
        if not piece or not square or square == piece.square:
            return []
        return [facts.PieceJumped(piece.id, piece.controller, square, "displaced")]
