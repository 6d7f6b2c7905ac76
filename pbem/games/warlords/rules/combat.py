"""Attacks and Counter Attacks (Parts Ten and Twelve)."""

from collections.abc import Iterable, Iterator

from pbem.engine import Consequences, Context, IllegalOrder, Seat, Step, counted, listed
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.board import Square, quadrant_of
from pbem.games.warlords.model.figures import (
    COORDINATION,
    COUNTER_ATTACK,
    MISSILE_ATTACK,
    PROTECTION_FROM_BATTLE,
    SHADOW_WALKING,
    WARLORD,
    Amount,
    Figure,
    Keyword,
)
from pbem.games.warlords.model.orders import Attack, Move
from pbem.games.warlords.model.state import Action, Effect, Mark, Piece, PieceId, State
from pbem.games.warlords.rules import explanations, movement, routes
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import Replaceable
from pbem.games.warlords.rules.effects import Attach
from pbem.games.warlords.rules.life import CheckState, Damage, Destroy
from pbem.games.warlords.rules.moments import settling
from pbem.games.warlords.rules.naming import find_piece, name_of, own_piece
from pbem.games.warlords.rules.queries import FORBIDS_ATTACK, deed_objection, traits
from pbem.games.warlords.rules.rolls import Roll, rolling, value_of
from pbem.games.warlords.rules.routes import Way
from pbem.games.warlords.rules.speed import may_jump, steps_left
from pbem.games.warlords.rules.undoing import Undoable


def attack(state: State, seat: Seat, order: Attack) -> Consequences:
    target = find_piece(state, seat, order.target)
    if order.attacker:
        return plan_attack(state, own_piece(state, seat, order.attacker), target, order.square, order.exit)
    able = [piece for piece in state.controlled_by(seat) if can_attack(state, piece, target)]
    if not able:
        raise IllegalOrder("attack.nobody", f"None of your pieces can attack {target.id} this turn.")
    if len(able) > 1:
        reason = f"{listed((piece.id for piece in able), 'or')} could attack {target.id}. Say which."
        raise IllegalOrder("attack.ambiguous", reason, Attack(order.target, name_of(able[-1])))
    return plan_attack(state, able[0], target, order.square, order.exit)


def can_attack(state: State, attacker: Piece, target: Piece) -> bool:
    try:
        plan_attack(state, attacker, target)
    except IllegalOrder:
        return False
    return True


def attackable(state: State, attacker: Piece, targets: Iterable[Piece]) -> Iterator[Piece]:
    """Those that it can attack. The search for a way is the dear part, so it is made once, and most need no more."""
    reach = None
    for target in targets:
        try:
            require_attack(state, attacker, target)
        except IllegalOrder:
            continue
        reach = reach or routes.within_reach(state, attacker)
        if routes.striking_squares(state, attacker, target) & reach.keys() and can_attack(state, attacker, target):
            yield target


def forbidden(state: State, attacker: Piece, target: Piece) -> str | None:
    """Why this piece may not strike that one, wherever they stand."""
    if cause := traits(state, attacker).barred.get("Attack"):
        return f"{cause} keeps {attacker.id} from attacking now."
    return next(filter(None, (forbids(state, s, attacker, target) for s, forbids in FORBIDS_ATTACK(state))), None)


def plan_attack(
    state: State, attacker: Piece, target: Piece, square: Square | None = None, exit: Square | None = None
) -> list[Step]:
    """Go into range by the shortest way, strike, and leave any obstacle."""
    require_attack(state, attacker, target)
    stays = traits(state, attacker).captures or deed_objection(state, attacker, "Move")
    reach = {attacker.square: Way("walk", ())} if stays else routes.within_reach(state, attacker)
    free, in_range = routes.free_squares(state, attacker), routes.striking_squares(state, attacker, target)
    halts, risks = routes.halting(state, attacker), routes.risky(state, attacker)
    options = [option for option in reach if option in in_range and square in (None, option)]
    if options and all(option in halts for option in options):
        reason = f"{halts[options[0]]} would stop {attacker.id} at {options[0]}, before it could strike."
        raise IllegalOrder("attack.halted", reason)
    options = [option for option in options if option not in halts]
    for option in sorted(options, key=lambda option: (not risks.isdisjoint(reach[option].route), option not in free)):
        way_out: tuple[Square, ...] | None = ()
        if option not in free or exit:
            exits = routes.routes(state, attacker, option).items()
            ends = free & {exit} if exit else free - halts.keys()
            way_out = next((route for end, route in exits if end in ends), None)
        if way_out is not None and (
            not way_out or len(reach[option].route) + len(way_out) <= steps_left(state, attacker)
        ):
            leaving = [movement.Walk(attacker.id, option, way_out), movement.Displace(attacker.id)] if way_out else []
            engage = Engage(attacker.id, target.id, attacker.controller)
            return [*movement.travelling(state, attacker, reach[option]), engage, *leaving]
    raise _out_of_reach(state, attacker, target, square, exit)


def is_too_new(state: State, attacker: Piece, target: Piece) -> bool:
    """In the turn of its summoning, a creature attacks only inside its summoner's quadrant."""
    return attacker.arrived == state.turn.number and quadrant_of(target.square) != state.players[attacker.owner].colour


def require_attack(state: State, attacker: Piece, target: Piece) -> None:
    now = traits(state, attacker)
    if reason := deed_objection(state, attacker, "Attack") or forbidden(state, attacker, target):
        raise IllegalOrder("piece.held", reason)
    if attacker.id == target.id:
        raise IllegalOrder("attack.itself", f"{attacker.id} cannot attack itself.")
    if not now.initiates:
        raise IllegalOrder("attack.never", f"{attacker.id} has no ordinary attack.")
    if attacker.attacks >= now.attacks or (now.captures and not may_jump(state, attacker, capturing=True)):
        raise IllegalOrder("attack.spent", f"{attacker.id} has no attack left this turn.")
    if is_too_new(state, attacker, target):
        reason = f"{attacker.id} was summoned this turn, so it can only attack pieces inside your quadrant."
        raise IllegalOrder("attack.newcomer", reason)


def _out_of_reach(
    state: State, attacker: Piece, target: Piece, square: Square | None, exit: Square | None
) -> IllegalOrder:
    if traits(state, attacker).captures:
        return IllegalOrder("attack.out_of_reach", f"{attacker.id} has no clear, safe line to {target.id}.")
    left = counted(steps_left(state, attacker), "square")
    if square or exit:
        how = (f" from {square}" if square else "") + (f" and get to {exit}" if exit else "")
        plain = Attack(name_of(target), name_of(attacker)) if can_attack(state, attacker, target) else None
        reason = f"{attacker.id} cannot strike {target.id}{how}, with {left} of movement left."
        return IllegalOrder("attack.bad_square", reason, plain)
    reason = f"{attacker.id} cannot get within range of {target.id}, with {left} of movement left."
    closer = Move(name_of(attacker), name_of(target), toward=True) if steps_left(state, attacker) else None
    return IllegalOrder("attack.out_of_reach", reason, closer)


def _pair(state: State, attacker: PieceId, target: PieceId, *, anywhere: bool = False) -> tuple[Piece, Piece] | None:
    """Both pieces, if the one can still strike the other from where it stands."""
    one, other = state.pieces.get(attacker), state.pieces.get(target)
    if one and other and not forbidden(state, one, other) and (anywhere or routes.in_range(state, one, other)):
        return one, other
    return None


class Engage(Undoable, frozen=True):
    """Declare an attack, so that it can be answered. `seat` ordered it; with none it is forced, and spends nothing."""

    attacker: PieceId
    target: PieceId
    seat: Seat | None

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (pair := _pair(state, self.attacker, self.target)):
            return []
        attacker, forced = pair[0], self.seat is None
        if not forced and attacker.controller != self.seat:
            return []
        jumps = attacker.jumps + traits(state, attacker).captures
        spent = [] if forced else [facts.AllowanceSpent(attacker.id, jumps, attacker.attacks + 1)]
        action = Action("attack", attacker.controller, piece=attacker.id, marks=(Mark(piece=self.target),))
        return [*spent, Declare(action, forced=forced), settling(state)]


class Strike(Replaceable, frozen=True):
    """With `anywhere`, range does not matter."""

    attacker: PieceId
    target: PieceId
    counter: bool = False
    anywhere: bool = False

    def happen(self, context: Context[State]) -> Consequences | None:
        state = context.state
        if (lurker := state.pieces.get(self.attacker)) and not state.lair(lurker):
            context.consult_hidden()
        if not (pair := _pair(state, self.attacker, self.target, anywhere=self.anywhere)):
            return None
        attacker, target = pair
        strength = traits(state, attacker).strength.figure
        squares = attacker.seen_on, target.seen_on
        answer = [] if self.counter else [CounterAttack(target.id, target.controller, attacker.id)]
        return [
            facts.AttackMade(attacker.id, attacker.controller, target.id, target.controller, self.counter, *squares),
            *rolling(Roll(attacker.controller, "strength", strength, attacker.id, attacker.is_warlord)),
            Hit(attacker.id, target.id, strength, self.needs(state, attacker, target)),
            CheckState(),
            *answer,
        ]

    def needs(self, state: State, attacker: Piece, target: Piece) -> tuple[Keyword, ...]:
        keywords = [] if self.anywhere or attacker.hidden else traits(state, attacker).keywords
        vital = [
            keyword
            for keyword in (MISSILE_ATTACK, COORDINATION, SHADOW_WALKING)
            if keyword in keywords and not routes.in_range(state, attacker, target, set(keywords) - {keyword})
        ]
        return (*vital, COUNTER_ATTACK) if self.counter else tuple(vital)


def special_blow(state: State, attacker: Piece, target: Piece) -> Step | None:
    """What the Kill or the Control that a Warlord has just rolled does to a creature."""
    face = state.roll.face if attacker.is_warlord and target.mind is None else None
    if face == "Control":
        return Attach(Effect(WARLORD, attacker.controller, "its own", bearer=target.id, controls=True))
    return Destroy(target.id) if face == "Kill" else None


class Hit(Undoable, frozen=True):
    """Turn the strength just rolled into a blow, or into a Warlord's Kill or Control."""

    attacker: PieceId
    target: PieceId
    figure: Figure
    needs: tuple[Keyword, ...] = ()

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        attacker, target = state.pieces.get(self.attacker), state.pieces.get(self.target)
        if not attacker or not target:
            return []
        if special := special_blow(state, attacker, target):
            return [special]
        base = value_of(state, self.figure)
        context.explain(lambda: explanations.boosted(state, attacker, "Strength", base))
        return [Blow(attacker.id, target.id, traits(state, attacker).strength.of(base), self.needs)]


class Blow(Replaceable, frozen=True):
    """An attack lands, whether or not it then does damage."""

    attacker: PieceId
    target: PieceId
    amount: Amount
    needs: tuple[Keyword, ...] = ()

    def happen(self, context: Context[State]) -> Consequences | None:
        if not (target := context.state.pieces.get(self.target)):
            return None
        if PROTECTION_FROM_BATTLE in traits(context.state, target).keywords:
            return [facts.DamagePrevented(target.id, target.controller, PROTECTION_FROM_BATTLE)]
        return [Damage(target.id, self.amount, None, self.attacker, self.needs)]


class CounterAttack(Undoable, frozen=True):
    """Only a survivor that has not changed sides hits back. Doing so finds out a hidden attacker."""

    defender: PieceId
    seat: Seat
    attacker: PieceId

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        defender, attacker = state.pieces.get(self.defender), state.pieces.get(self.attacker)
        if not defender or not attacker or defender.controller != self.seat:
            return []
        if COUNTER_ATTACK not in traits(state, defender).keywords or forbidden(state, defender, attacker):
            return []
        return [*([movement.Unmask(attacker.id)] if attacker.hidden else []), Strike(defender.id, attacker.id, True)]
