"""Orders for "everyone", or "every Archer": each piece that can do it does, the nearest first."""

from contextlib import suppress

from msgspec.structs import replace

from pbem.engine import Consequences, Context, IllegalOrder, Seat, Step
from pbem.games.warlords.model.board import span
from pbem.games.warlords.model.orders import Attack, Move, Named
from pbem.games.warlords.model.state import Piece, State
from pbem.games.warlords.rules import checkpoints, combat, movement
from pbem.games.warlords.rules.naming import find_piece, fits_piece, name_of


def members(state: State, seat: Seat, doers: Named, aim: Named) -> list[Piece]:
    """The nearest to a piece or a square first."""
    goal = aim.square if aim.square and not aim.name else find_piece(state, seat, aim).square
    pieces = [p for p in state.controlled_by(seat) if not doers.several or fits_piece(state, seat, doers, p)]
    return sorted(pieces, key=lambda piece: span(piece.square, goal))


def everyone(state: State, seat: Seat, order: Move | Attack, doers: Named) -> Consequences:
    """The Warlord joins an attack only from where it stands, and never a march."""
    target = find_piece(state, seat, order.target) if isinstance(order, Attack) else None
    pieces = members(state, seat, doers, order.goal if isinstance(order, Move) else order.target)
    if doers.several == "both" and len(pieces) > 2:
        raise IllegalOrder("group.which", f'You have {len(pieces)} of them. Name two, or write "every {doers.name}".')
    steps = []
    for piece in pieces:
        if isinstance(order, Attack):
            assert target
            own: Move | Attack = Attack(name_of(target), name_of(piece), piece.square if piece.is_warlord else None)
        elif piece.is_warlord:
            continue
        else:
            own = replace(order, piece=name_of(piece), toward=True)
        steps.append(IfAble(seat, own))
    if not any(step.consequences(state) for step in steps):
        raise IllegalOrder("group.nobody", "None of your creatures can do that this turn.")
    return steps


class IfAble(Step, frozen=True):
    seat: Seat
    order: Move | Attack

    def consequences(self, state: State) -> Consequences:
        with suppress(IllegalOrder):
            if isinstance(self.order, Move):
                return movement.move(state, self.seat, self.order)
            return combat.attack(state, self.seat, self.order)
        return []

    def run(self, context: Context[State]) -> Consequences:
        deed = self.consequences(context.state)
        return deed and checkpoints.undoable(context.state, self.seat, deed)
