"""Orders that are given once and played every turn, as the main phase ends. The turn's own orders come first."""

from contextlib import suppress

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Count, IllegalOrder, Order, Seat, Step, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.orders import EVERY_TURN, EVERYONE, Activate, Attack, Move, Named, Standing
from pbem.games.warlords.model.state import Piece, PieceId, State
from pbem.games.warlords.rules import abilities, checkpoints, naming
from pbem.games.warlords.rules.groups import IfAble, members
from pbem.games.warlords.rules.moments import Settle


def doer_of(order: Order) -> Named | None:
    return getattr(order, "piece", None) or getattr(order, "attacker", None) or getattr(order, "source", None)


def _has_acted(piece: Piece) -> bool:
    return bool(piece.moved or piece.jumps or piece.attacks)


def _names_the_dead(state: State, standing: Standing) -> bool:
    """A piece's number is never used again."""
    order = standing.order
    if standing.cue != EVERY_TURN or not isinstance(order, Move | Attack):
        return False
    names = doer_of(order), order.goal if isinstance(order, Move) else order.target
    alive = {naming.name_of(piece) for piece in (*state.pieces.values(), *state.aside.values())}
    numbered = (Named(named.name, named.number) for named in names if named and named.number)
    return any(named.name in state.data.by_name and named not in alive for named in numbered)


def repeating(state: State, seat: Seat) -> Consequences:
    standing = state.players[seat].choices.standing
    kept = tuple(order for order in standing if not _names_the_dead(state, order))
    dropped = [secret(facts.StandingOrdersSet(seat, kept), seat)] * (kept != standing)
    busy = tuple(piece.id for piece in state.controlled_by(seat) if _has_acted(piece))
    return [*dropped, *[Repeat(seat, busy)] * any(order.cue == EVERY_TURN for order in kept)]


class Repeat(Step, frozen=True):
    """Play the orders from `next` on. Pieces that are `busy` have had other orders in this turn."""

    seat: Seat
    busy: tuple[PieceId, ...]
    next: Count = 0

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        given = [each.order for each in state.players[self.seat].choices.standing if each.cue == EVERY_TURN]
        # Abilities may help an attack, and an order for one piece overrules one for all.
        given.sort(key=lambda order: (not isinstance(order, Activate), _is_for_group(order)))
        if state.players[self.seat].out or self.next >= len(given):
            return []
        order, rest = given[self.next], replace(self, next=self.next + 1)
        if isinstance(order, Activate):
            with suppress(IllegalOrder):
                deed = [*abilities.activate(state, self.seat, order), Settle()]
                return [*checkpoints.undoable(state, self.seat, deed), rest]
        if not isinstance(order, Move | Attack):
            return [rest]
        with suppress(IllegalOrder):
            goal = naming.goal_of(state, self.seat, order.goal) if isinstance(order, Move) else order.target
            pieces = self._doers(state, order, goal)
            deeds = [step for piece in pieces for step in self._deeds(order, naming.name_of(piece), goal)]
            return [*deeds, replace(rest, busy=(*self.busy, *(piece.id for piece in pieces)))]
        return [rest]

    def _doers(self, state: State, order: Move | Attack, goal: Named) -> list[Piece]:
        """Of a group, the nearest first. The Warlord is no part of one, since it would leave its post."""
        doer = doer_of(order)
        assert doer
        if not _is_for_group(order):
            pieces = [naming.own_piece(state, self.seat, doer)]
        else:
            pieces = [piece for piece in members(state, self.seat, doer, goal) if not piece.is_warlord]
        return [piece for piece in pieces if piece.id not in self.busy]

    def _deeds(self, order: Move | Attack, doer: Named, goal: Named) -> list[Step]:
        """One that cannot reach its target closes in."""
        move = Move(doer, goal, toward=True)
        if isinstance(order, Move):
            return [IfAble(self.seat, move)]
        return [IfAble(self.seat, Attack(goal, doer)), CloseIn(self.seat, move)]


class CloseIn(Step, frozen=True):
    seat: Seat
    move: Move

    def run(self, context: Context[State]) -> Consequences:
        found = naming.matching(context.state, self.seat, self.move.piece)
        return [IfAble(self.seat, self.move)] if found and not found[0].attacks else []


def _is_for_group(order: Order) -> bool:
    doer = doer_of(order)
    return bool(doer and (doer == EVERYONE or doer.several))
