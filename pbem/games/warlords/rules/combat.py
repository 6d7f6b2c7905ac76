"""Attacks and Counter Attacks (Parts Ten and Twelve)."""

from pbem.engine import Consequences, Context, IllegalOrder, Seat, Step, counted, listed
from pbem.games.warlords import facts
from pbem.games.warlords.board import Square, quadrant_of, ray
from pbem.games.warlords.figures import (
    COUNTER_ATTACK,
    LIMIT,
    MISSILE_ATTACK,
    PROTECTION_FROM_BATTLE,
    SHADOW_WALKING,
)
from pbem.games.warlords.orders import Attack, Move, Named
from pbem.games.warlords.rules import movement
from pbem.games.warlords.rules.cardbook import Happening, traits
from pbem.games.warlords.rules.life import CheckState, Damage, Death
from pbem.games.warlords.rules.naming import find_piece, own_piece
from pbem.games.warlords.rules.rolls import Roll, rolling, value_of
from pbem.games.warlords.state import Piece, PieceId, State


def striking_squares(state: State, attacker: Piece, target: Piece) -> set[Square]:
    """The squares from which the attacker could hit the target, traced outward from the target."""
    keywords = traits(state, attacker).keywords
    if SHADOW_WALKING not in keywords and target.square not in movement.free_squares(state, target):
        # The target is a Shadow Walker inside a blockade or another piece.
        return set()
    clear, squares = movement.enterable(state, attacker), set()
    for direction in movement.directions_of(state, attacker):
        for square in ray(target.square, direction):
            if square not in clear:
                break
            squares.add(square)
            if MISSILE_ATTACK not in keywords:
                break
    return squares


def attack(state: State, seat: Seat, order: Attack) -> Consequences:
    target = find_piece(state, seat, order.target, "enemy")
    if order.attacker:
        return plan_attack(state, own_piece(state, seat, order.attacker), target, order.square, order.exit)
    able = [piece for piece in state.controlled_by(seat) if can_attack(state, piece, target)]
    if not able:
        raise IllegalOrder("attack.nobody", f"None of your pieces can attack {target.id} this turn.")
    if len(able) > 1:
        reason = f"{listed((piece.id for piece in able), 'or')} could attack {target.id}. Say which."
        raise IllegalOrder("attack.ambiguous", reason, Attack(order.target, Named.of(able[-1])))
    return plan_attack(state, able[0], target, order.square, order.exit)


def can_attack(state: State, attacker: Piece, target: Piece) -> bool:
    try:
        plan_attack(state, attacker, target)
    except IllegalOrder:
        return False
    return True


def plan_attack(
    state: State, attacker: Piece, target: Piece, square: Square | None = None, exit: Square | None = None
) -> list[Step]:
    """Walk into range by the shortest way, strike, and leave any obstacle."""
    _require_attack(state, attacker, target)
    reach, free = movement.within_reach(state, attacker), movement.free_squares(state, attacker)
    in_range = striking_squares(state, attacker, target)
    options = [option for option in reach if option in in_range and square in (None, option)]
    for option in sorted(options, key=lambda option: option not in free):
        way_out: tuple[Square, ...] | None = ()
        if option not in free or exit:
            exits = movement.routes(state, attacker, option).items()
            way_out = next((route for end, route in exits if end in free and exit in (None, end)), None)
        if way_out is not None and (not way_out or len(reach[option]) + len(way_out) <= attacker.moves_left):
            leaving = [movement.Walk(attacker.id, way_out), movement.Displace(attacker.id)] if way_out else []
            return [*movement.travelling(attacker, reach[option]), Strike(attacker.id, target.id), *leaving]
    raise _out_of_reach(state, attacker, target, square, exit)


def _require_attack(state: State, attacker: Piece, target: Piece) -> None:
    movement.require_unheld(state, attacker)
    if attacker.id == target.id:
        raise IllegalOrder("attack.itself", f"{attacker.id} cannot attack itself.")
    if attacker.attacks >= traits(state, attacker).attacks:
        raise IllegalOrder("attack.spent", f"{attacker.id} has already attacked this turn.")
    at_home = quadrant_of(target.square) == state.players[attacker.owner].colour
    if attacker.arrived == state.turn.number and not at_home:
        reason = f"{attacker.id} was summoned this turn, so it can only attack pieces inside your quadrant."
        raise IllegalOrder("attack.newcomer", reason)


def _out_of_reach(
    state: State, attacker: Piece, target: Piece, square: Square | None, exit: Square | None
) -> IllegalOrder:
    left = counted(attacker.moves_left, "square")
    if square or exit:
        how = (f" from {square}" if square else "") + (f" and get to {exit}" if exit else "")
        plain = Attack(Named.of(target), Named.of(attacker)) if can_attack(state, attacker, target) else None
        reason = f"{attacker.id} cannot strike {target.id}{how}, with {left} of movement left."
        return IllegalOrder("attack.bad_square", reason, plain)
    reason = f"{attacker.id} cannot get within range of {target.id}, with {left} of movement left."
    closer = Move(Named.of(attacker), Named.of(target), toward=True) if attacker.moves_left else None
    return IllegalOrder("attack.out_of_reach", reason, closer)


def _pair(state: State, attacker: PieceId, target: PieceId) -> tuple[Piece, Piece] | None:
    """Both pieces, if the one can still strike the other from where it stands."""
    one, other = state.pieces.get(attacker), state.pieces.get(target)
    if one and other and not traits(state, one).held_by and one.square in striking_squares(state, one, other):
        return one, other
    return None


class Strike(Happening, frozen=True):
    attacker: PieceId
    target: PieceId
    counter: bool = False

    def happen(self, context: Context[State]) -> Consequences:
        if not (pair := _pair(context.state, self.attacker, self.target)):
            return []
        attacker, target = pair
        seat, attacks = attacker.controller, attacker.attacks + (not self.counter)
        strength = traits(context.state, attacker).strength
        return [
            facts.AttackMade(attacker.id, seat, target.id, target.controller, attacks, self.counter),
            *rolling(Roll(seat, "strength", strength, attacker.id, attacker.is_warlord)),
            Hit(attacker.id, target.id, self.counter),
        ]


class Hit(Step, frozen=True):
    """Turn the strength just rolled into damage, or into a Warlord's Kill or Control."""

    attacker: PieceId
    target: PieceId
    counter: bool = False

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        attacker, target = state.pieces[self.attacker], state.pieces[self.target]
        face = state.roll.face if attacker.is_warlord and not target.is_warlord else None
        if face == "Kill":
            return [Death(target.id), CheckState()]
        if face == "Control":
            return [TakeControl(target.id, attacker.controller)]
        answer = [] if self.counter else [CounterAttack(target.id, attacker.id)]
        if PROTECTION_FROM_BATTLE in traits(state, target).keywords:
            return [facts.DamagePrevented(target.id, target.controller), *answer]
        own = traits(state, attacker)
        amount = min(LIMIT, value_of(state, own.strength) + own.strength_bonus)
        return [Damage(target.id, amount, attacker.id), CheckState(), *answer]


class CounterAttack(Step, frozen=True):
    defender: PieceId
    attacker: PieceId

    def run(self, context: Context[State]) -> Consequences:
        defender = context.state.pieces.get(self.defender)
        if defender and COUNTER_ATTACK in traits(context.state, defender).keywords:
            return [Strike(self.defender, self.attacker, counter=True)]
        return []


class TakeControl(Happening, frozen=True):
    piece: PieceId
    seat: Seat

    def happen(self, context: Context[State]) -> Consequences:
        piece = context.state.pieces.get(self.piece)
        if not piece or piece.controller == self.seat:
            return []
        return [facts.ControlChanged(piece.id, piece.controller, self.seat), movement.RollSpeed(piece.id)]
