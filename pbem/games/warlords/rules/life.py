"""Life, death, elimination and victory (Parts Two, Seven and Nine)."""

from collections.abc import Iterable
from typing import Literal

from pbem.engine import Consequence, Consequences, Context, Ending, Out, Seat, Step, listed
from pbem.games.warlords import facts
from pbem.games.warlords.figures import LIMIT, Amount, Name
from pbem.games.warlords.rules.cardbook import Happening
from pbem.games.warlords.state import Card, Casting, Effect, Piece, PieceId, State


def discarding(state: State, cards: Iterable[Card | None]) -> list[Consequence]:
    """Cards go to their owners' discard piles, or leave the game with an owner who has."""
    return [facts.CardDiscarded(card.owner, card) for card in cards if card and not state.players[card.owner].out]


def ending_effect(state: State, effect: Effect) -> list[Consequence]:
    return [facts.EffectEnded(effect.id), *discarding(state, [effect.card])]


def ending_casting(state: State, casting: Casting, how: Literal["countered", "failed"]) -> list[Consequence]:
    return [facts.CastingEnded(casting.id, casting.card.name, casting.seat, how), *discarding(state, [casting.card])]


def _changing_life(piece: Piece | None, change: int) -> Consequences:
    if not piece or not change:
        return []
    life = max(-LIMIT, min(LIMIT, piece.life + change))
    return [facts.LifeChanged(piece.id, piece.controller, life - piece.life, life)]


class Damage(Happening, frozen=True):
    """`attacker` is the piece that struck, if it was an attack."""

    piece: PieceId
    amount: Amount
    attacker: PieceId | None = None

    def happen(self, context: Context[State]) -> Consequences:
        return _changing_life(context.state.pieces.get(self.piece), -self.amount)


class GainLife(Happening, frozen=True):
    piece: PieceId
    amount: Amount

    def happen(self, context: Context[State]) -> Consequences:
        return _changing_life(context.state.pieces.get(self.piece), self.amount)


class Death(Happening, frozen=True):
    """A creature dies, of its wounds or outright."""

    piece: PieceId

    def happen(self, context: Context[State]) -> Consequences:
        if not (piece := context.state.pieces.get(self.piece)):
            return []
        return [facts.PieceLeft(piece.id, piece.controller, "died"), *discarding(context.state, piece.cards)]


class Attach(Happening, frozen=True):
    """Put an effect on a piece. A permanent spell brings its card."""

    name: Name
    controller: Seat
    bearer: PieceId
    card: Card | None = None
    duration: Literal["permanent", "bearer's next turn"] = "permanent"

    def happen(self, context: Context[State]) -> Consequences:
        state = context.state
        if self.bearer not in state.pieces:
            return discarding(state, [self.card])
        details = self.name, self.controller, self.bearer, self.card, state.turn.number, self.duration
        return [facts.EffectBegan(Effect(state.serial + 1, *details))]


class CheckState(Step, frozen=True):
    """After anything resolves: deaths, then effects left without a bearer, then fallen Warlords."""

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        fallen = [piece for piece in state.pieces.values() if piece.life <= 0]
        if dead := [Death(piece.id) for piece in fallen if not piece.is_warlord]:
            return [*dead, self]
        if orphans := [effect for effect in state.effects if effect.bearer not in state.pieces]:
            return [*(item for effect in orphans for item in ending_effect(state, effect)), self]
        return [Eliminate(tuple(piece.owner for piece in fallen))] if fallen else []


class Eliminate(Step, frozen=True):
    seats: tuple[Seat, ...]
    resigned: bool = False

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        gone: list[Consequence] = []
        for casting in state.stack:
            if casting.seat in self.seats:
                gone += ending_casting(state, casting, "failed")
        for effect in state.effects:
            if effect.card and effect.controller in self.seats:
                gone += ending_effect(state, effect)
        for piece in state.pieces.values():
            if piece.owner in self.seats:
                gone.append(facts.PieceLeft(piece.id, piece.controller, "removed"))
            elif piece.controller in self.seats:
                gone.append(facts.ControlChanged(piece.id, piece.controller, piece.owner))
        for seat in self.seats:
            gone += [facts.PlayerEliminated(seat, self.resigned), Out(seat)]
        left = tuple(seat for seat in state.living if seat not in self.seats)
        if len(left) > 1:
            return [*gone, CheckState()]
        if not left:
            return [*gone, Ending(self.seats, "The last Warlords fell together.")]
        losers = listed(state.setup.names[seat] for seat in self.seats)
        return [*gone, Ending(left, f"{losers} resigned." if self.resigned else f"{losers}'s Warlord has fallen.")]
