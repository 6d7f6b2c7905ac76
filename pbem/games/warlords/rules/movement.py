"""Moving (Parts Eleven and Twelve)."""

from pbem.engine import Consequences, Context, IllegalOrder, Seat, Step, counted, listed
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.board import Square
from pbem.games.warlords.model.orders import Move, Named
from pbem.games.warlords.model.state import Action, Mark, Piece, PieceId, State
from pbem.games.warlords.rules import routes
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import Replaceable
from pbem.games.warlords.rules.life import CheckState
from pbem.games.warlords.rules.moments import Pause, settling
from pbem.games.warlords.rules.naming import find_piece, own_piece
from pbem.games.warlords.rules.queries import deed_objection, traits
from pbem.games.warlords.rules.routes import Way
from pbem.games.warlords.rules.speed import may_jump, steps_left
from pbem.games.warlords.rules.undoing import Undoable


def travelling(state: State, piece: Piece, way: Way) -> list[Step]:
    """Declare a move, so that it can be answered, and then make it."""
    marks = tuple(Mark(square=square) for square in (piece.square, *way.route))
    move = Action("move", piece.controller, piece=piece.id, marks=marks, gait=way.gait)
    return [Declare(move), settling(state)] if way.route else []


def move(state: State, seat: Seat, order: Move) -> Consequences:
    piece = own_piece(state, seat, order.piece)
    if reason := deed_objection(state, piece, "Move") or (piece.hidden and f"{piece.id} cannot move while it hides."):
        raise IllegalOrder("piece.held", reason)
    goal = find_piece(state, seat, order.goal).square if order.goal.name else order.goal.square
    if goal is None or goal == piece.square:
        raise IllegalOrder("move.nowhere", f"{piece.id} is already there.")
    left = steps_left(state, piece)
    if not left and not may_jump(state, piece):
        raise IllegalOrder("move.spent", f"{piece.id} has no movement left this turn.")
    reach, free = routes.within_reach(state, piece), routes.free_squares(state, piece)
    halts = routes.halting(state, piece)
    if goal in reach and goal in free and not (order.toward and goal in halts):
        return travelling(state, piece, reach[goal])
    nearest = routes.approach(state, piece, goal, reach)
    if order.toward or order.goal.name:
        if nearest == piece.square:
            why = " It is hemmed in: friends block the way as enemies do." * (set(reach) <= {piece.square})
            raise IllegalOrder("move.no_nearer", f"{piece.id} can get no nearer to {order.goal} this turn.{why}")
        return travelling(state, piece, reach[nearest])
    if goal not in free:
        code, reason = "move.taken", routes.why_not_free(state, goal)
    elif not left:
        code, reason = "move.too_far", f"{piece.id} cannot get from {piece.square} to {goal} in one jump."
    elif route := routes.routes(state, piece).get(goal):
        more = counted(left, "more square")
        code, reason = "move.too_far", f"{piece.id} can go {more} this turn, and the way to {goal} takes {len(route)}."
    else:
        code, reason = "move.no_route", f"Blockades and pieces bar every way from {piece.square} to {goal}."
    if halts and goal in free:
        reason += f" Its ways go around {listed(dict.fromkeys(halts.values()))}."
    shorter = Move(order.piece, Named(square=nearest)) if nearest != piece.square else None
    raise IllegalOrder(code, reason, shorter, shorten=True)


def going(piece: Piece, way: Way, *, free: bool = False) -> list[Step]:
    """The steps that take a piece along a way. A `free` one spends none of its allowance."""
    if way.gait in ("warp", "knight"):
        return [Jump(piece.id, way.route[-1], "warped" if way.gait == "warp" else "jumped")]
    return [Walk(piece.id, piece.square, way.route, free or way.gait == "slide")]


def making(state: State, action: Action) -> Consequences:
    """A declared move, once it has not been stopped."""
    piece, (origin, *route) = state.pieces.get(action.piece or ""), action.squares
    if not piece or (piece.square, piece.controller) != (origin, action.seat) or "Move" in traits(state, piece).barred:
        return []
    spent = [] if action.gait == "walk" else [facts.AllowanceSpent(piece.id, piece.jumps + 1, piece.attacks)]
    # Only a move that fell short is put right here: one that ends in an obstacle is on its way to an attack.
    return [*spent, *going(piece, Way(action.gait, tuple(route))), Displace(piece.id, unless_at=route[-1])]


class Walk(Undoable, frozen=True):
    """Follow a route a square at a time, stopping where the way has closed. `seat` had the piece as it set out."""

    piece: PieceId
    origin: Square
    route: tuple[Square, ...]
    free: bool = False
    seat: Seat | None = None

    def proceed(self, context: Context[State]) -> Consequences:
        piece = context.state.pieces.get(self.piece)
        if not piece or not self.route or piece.square != self.origin:
            return []
        ahead, *rest = self.route
        moment = Action("step", piece.controller, piece=piece.id, marks=(Mark(square=ahead),))
        seat = piece.controller if self.seat is None else self.seat
        step = Advance(piece.id, seat, self.origin, ahead, self.free)
        return [Pause(moment), step, Walk(piece.id, ahead, tuple(rest), self.free, seat)]


class Advance(Replaceable, frozen=True):
    """One step of a walk."""

    piece: PieceId
    seat: Seat
    origin: Square
    square: Square
    free: bool = False

    def walker(self, state: State) -> Piece | None:
        """The piece, unless it has been moved, taken or held since it set out."""
        piece = state.pieces.get(self.piece)
        ready = piece and (piece.square, piece.controller) == (self.origin, self.seat)
        return piece if piece and ready and "Move" not in traits(state, piece).barred else None

    def happen(self, context: Context[State]) -> Consequences | None:
        state = context.state
        if not (piece := self.walker(state)):
            return None
        if self.square not in routes.enterable(state, piece) or not (self.free or steps_left(state, piece)):
            return None
        stepped = facts.PieceStepped(
            piece.id, piece.controller, piece.square, self.square, piece.moved + (not self.free)
        )
        return [stepped, Arrive(piece.id)]


class Jump(Replaceable, frozen=True):
    """Go straight to a square, if it is still free."""

    piece: PieceId
    square: Square
    how: facts.Jump

    def happen(self, context: Context[State]) -> Consequences | None:
        piece = context.state.pieces.get(self.piece)
        if not piece or self.square not in routes.landing_squares(context.state, piece):
            return None
        return [facts.PieceJumped(piece.id, piece.controller, self.square, self.how, piece.seen_on), Arrive(piece.id)]


class Arrive(Replaceable, frozen=True):
    """A piece has come onto a square, by whatever means."""

    piece: PieceId

    def happen(self, context: Context[State]) -> Consequences | None:
        piece = context.state.pieces.get(self.piece)
        return [] if piece and not piece.hidden else None


class Displace(Undoable, frozen=True):
    """A piece left inside an obstacle is put on the nearest free square."""

    piece: PieceId
    unless_at: Square | None = None

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        piece = state.pieces.get(self.piece)
        if not piece or piece.hidden or piece.square in (self.unless_at, *routes.free_squares(state, piece)):
            return []
        square = routes.nearest_free(state, piece.square, piece)
        return [Jump(piece.id, square, "was displaced"), CheckState()] if square else []


class ComeBack(Undoable, frozen=True):
    """A piece that was set aside returns to a square, or as near as it can."""

    piece: PieceId
    square: Square

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (piece := state.aside.get(self.piece)):
            return []
        square = routes.nearest_free(state, self.square, piece) or self.square
        return [facts.PieceReturned(piece.id, piece.controller, square), Arrive(piece.id)]


class Unmask(Undoable, frozen=True):
    """A hidden piece shows itself, and whatever stands on its square gives way."""

    piece: PieceId

    def proceed(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        state = context.state
        piece = state.pieces.get(self.piece)
        if not piece or not piece.hidden or not (square := state.lair(piece)):
            return []
        intruders = [Displace(other.id) for other in state.visible if other.square == square]
        return [facts.PieceRevealed(piece.id, piece.controller, square), *intruders, Displace(piece.id)]
