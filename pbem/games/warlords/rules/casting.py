"""Paying for a card, choosing its target, and what it does when it resolves (Parts Eight, Fourteen and Fifteen)."""

from msgspec.structs import replace

from pbem.engine import Consequences, Context, IllegalOrder, Seat, Step, counted, listed
from pbem.games.warlords import facts
from pbem.games.warlords.board import Square, summoning_squares
from pbem.games.warlords.figures import LIMIT, PROTECTION_FROM_MAGIC
from pbem.games.warlords.orders import Cast, Named, Summon
from pbem.games.warlords.rules import movement
from pbem.games.warlords.rules.cardbook import CARDS, Definition, Happening, traits
from pbem.games.warlords.rules.life import CheckState, discarding, ending_casting
from pbem.games.warlords.rules.naming import card_in_hand, find_piece
from pbem.games.warlords.rules.rolls import Roll, rolling, value_of
from pbem.games.warlords.state import Card, Casting, Piece, State


def price(state: State, seat: Seat, name: str, extra: int = 0) -> int:
    discount = state.turn.discount if seat == state.turn.seat else 0
    return max(0, state.figures(name).cost + extra - discount)


def largest_x(state: State, seat: Seat, name: str, target: Piece) -> int:
    """The most that X can be on this target with the mind points to hand."""
    x_price = CARDS[name].x_price
    assert x_price
    spare = state.mind_of(seat).points + LIMIT - price(state, seat, name, LIMIT)
    return max(0, spare // x_price(target))


def changing_mind_points(state: State, seat: Seat, change: int) -> facts.MindPointsChanged:
    before = state.mind_of(seat).points
    after = min(LIMIT, before + change)
    return facts.MindPointsChanged(state.players[seat].mind, seat, after - before, after)


def declare(state: State, seat: Seat, order: Summon | Cast) -> Consequences:
    """Pay for a card and put it on the stack."""
    card = card_in_hand(state, seat, order.card)
    if state.figures(card.name).type == "spell":
        order = replace(order, card=card.name) if isinstance(order, Cast) else Cast(card.name)
    if state.stack and not state.figures(card.name).fast:
        raise IllegalOrder("card.slow", f"{card.name} is slow. Only a fast spell can answer another card.")
    casting, extra, answers = Casting(state.serial + 1, card, seat), 0, None
    if isinstance(order, Summon):
        casting, against = replace(casting, square=_summoning_square(state, seat, order)), None
    elif CARDS[card.name].target == "card being cast":
        answered = _casting_named(state, seat, order)
        casting, against = replace(casting, casting=answered.id), answered.seat
        answers = answered.card.name
    else:
        target = _target(state, seat, order)
        casting, against = replace(casting, piece=target.id, x=order.x or 0), target.controller
        extra = _price_of_x(state, seat, order, target)
    cost, points = price(state, seat, card.name, extra), state.mind_of(seat).points
    if cost > points:
        reason = f"{card.name} costs {counted(cost, 'mind point')} and you have {points} by then."
        raise IllegalOrder("card.too_dear", reason)
    return [
        changing_mind_points(state, seat, -cost),
        facts.CardCast(state.players[seat].mind, casting, cost, against, answers),
    ]


def _summoning_square(state: State, seat: Seat, order: Summon) -> Square:
    squares = summoning_squares(state.players[seat].colour)
    free = [square for square in squares if square in movement.free_squares(state)]
    if not free:
        raise IllegalOrder("summon.full", f"Pieces stand on all of {listed(squares)}. One must leave first.")
    if order.square and order.square not in free:
        if order.square in squares:
            reason = movement.why_not_free(state, order.square)
        else:
            reason = f"Your creatures arrive on {listed(squares, 'or')}."
        raise IllegalOrder("summon.square", reason, Summon(order.card, free[0]))
    return order.square or free[0]


def _casting_named(state: State, seat: Seat, order: Cast) -> Casting:
    if order.x is not None:
        raise IllegalOrder("spell.no_x", f"{order.card} has no X.", replace(order, x=None))
    if not state.stack:
        raise IllegalOrder("spell.no_target", f"{order.card} answers a card while it is being cast, and none is.")
    if not order.target:
        return next((casting for casting in reversed(state.stack) if casting.seat != seat), state.stack[-1])
    for casting in reversed(state.stack):
        if casting.card.name == order.target.name:
            return casting
    reason = f"{order.target} is not being cast; {state.stack[-1].card.name} is."
    raise IllegalOrder("spell.no_target", reason, Cast(order.card, Named(state.stack[-1].card.name)))


def objection(state: State, definition: Definition, piece: Piece) -> str | None:
    """Why a spell cannot be aimed at this piece, if it cannot."""
    if piece.is_warlord and definition.target == "creature":
        return f"{definition.figures.name} works on creatures, not on Warlords."
    if PROTECTION_FROM_MAGIC in traits(state, piece).keywords:
        return f"{piece.id} has Protection from Magic, so no spell touches it."
    return None


def _target(state: State, seat: Seat, order: Cast) -> Piece:
    definition = CARDS[order.card]
    if not order.target:
        legal = [piece for piece in state.pieces.values() if not objection(state, definition, piece)]
        likely = [piece for piece in legal if (piece.controller == seat) == definition.friendly]
        suggestion = replace(order, target=Named.of(likely[-1])) if likely else None
        raise IllegalOrder("spell.no_target", f"{order.card} needs a target: a {definition.target}.", suggestion)
    piece = find_piece(state, seat, order.target, "my" if definition.friendly else "enemy")
    if reason := objection(state, definition, piece):
        raise IllegalOrder("spell.bad_target", reason)
    return piece


def _price_of_x(state: State, seat: Seat, order: Cast, target: Piece) -> int:
    x_price = CARDS[order.card].x_price
    if not x_price:
        if order.x is not None:
            raise IllegalOrder("spell.no_x", f"{order.card} has no X.", replace(order, x=None))
        return 0
    most = largest_x(state, seat, order.card, target)
    suggestion = replace(order, x=most) if most else None
    if order.x is None:
        raise IllegalOrder(
            "spell.x", f'{order.card} needs an amount, as in "for 3". You can afford {most}.', suggestion
        )
    if order.x > most:
        cost = counted(price(state, seat, order.card, order.x * x_price(target)), "mind point")
        reason = f"{order.card} for {order.x} costs {cost} and you have {state.mind_of(seat).points} by then."
        raise IllegalOrder("card.too_dear", reason, suggestion)
    return order.x * x_price(target)


class Resolve(Happening, frozen=True):
    """The card on top of the stack takes effect, unless its target is gone."""

    def happen(self, context: Context[State]) -> Consequences:
        state = context.state
        casting = state.stack[-1]
        card, definition = casting.card, CARDS[casting.card.name]
        resolved = facts.CastingEnded(casting.id, card.name, casting.seat, "resolved")
        if casting.square:
            life = Roll(casting.seat, "life", state.figures(card.name).life)
            return [resolved, *rolling(life), Enter(card, casting.seat, casting.square)]
        piece = state.pieces.get(casting.piece or "")
        if not state.casting(casting.casting) and (not piece or objection(state, definition, piece)):
            return ending_casting(state, casting, "failed")
        assert definition.resolution
        return [resolved, *definition.resolution(state, casting), CheckState()]


class Spent(Step, frozen=True):
    """An instant spell has done its work."""

    card: Card

    def run(self, context: Context[State]) -> Consequences:
        return discarding(context.state, [self.card])


class Enter(Happening, frozen=True):
    """A creature arrives, with the life just rolled for it."""

    card: Card
    seat: Seat
    square: Square

    def happen(self, context: Context[State]) -> Consequences:
        state, name = context.state, self.card.name
        if not (square := movement.nearest_free(state, self.square)):
            return discarding(state, [self.card])
        id, life = f"{name} {state.summoned.get(name, 0) + 1}", value_of(state, state.figures(name).life)
        piece = Piece(id, name, (self.card,), self.card.owner, self.seat, square, life, state.turn.number)
        return [facts.PieceEntered(piece), movement.RollSpeed(id)]
