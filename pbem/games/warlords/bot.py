"""A simple opponent. It tries orders on an imagined game and keeps those that leave it better off."""

from collections.abc import Iterable

from pbem.engine import Desk, End, Order, Rehearsal, Seat
from pbem.games.warlords import orders
from pbem.games.warlords.advice import name_for, spell_orders, summons
from pbem.games.warlords.board import CASTLES, PLACES, quadrant_of, span
from pbem.games.warlords.figures import average
from pbem.games.warlords.orders import Named
from pbem.games.warlords.rules.cardbook import traits
from pbem.games.warlords.rules.combat import can_attack
from pbem.games.warlords.rules.responses import RESPONSE
from pbem.games.warlords.rules.turn import TURN
from pbem.games.warlords.state import Piece, State
from pbem.games.warlords.view import View


def bot(desk: Desk[View]) -> list[Order]:
    assert desk.question and desk.seat is not None
    if desk.question.kind == RESPONSE:
        return [next((order for order in spell_orders(desk.imagine(), desk.seat) if desk.allows(order)), End())]
    if desk.question.kind != TURN:
        return [End()]
    plan = _Plan(desk.rehearse(), desk.seat)
    while plan.take_best(spell_orders(plan.state, plan.seat)):
        pass
    plan.advance()
    while any(plan.rehearsal.attempt(order) for order in summons(plan.state, plan.seat)):
        plan.advance()
    return [*plan.rehearsal.orders, End()]


class _Plan:
    def __init__(self, rehearsal: Rehearsal, seat: Seat) -> None:
        self.rehearsal, self.seat = rehearsal, seat
        self.done: set[str] = set()

    @property
    def state(self) -> State:
        state: State = self.rehearsal.state
        return state

    def take_best(self, candidates: Iterable[Order]) -> bool:
        best, best_worth = None, _worth(self.state, self.seat)
        for order in candidates:
            trial = self.rehearsal.fork()
            if trial.attempt(order) and (worth := _worth(trial.state, self.seat)) > best_worth:
                best, best_worth = trial, worth
        self.rehearsal = best or self.rehearsal
        return best is not None

    def advance(self) -> None:
        """Every piece that has not yet acted attacks if that pays, and otherwise marches."""
        while waiting := [piece for piece in self.state.controlled_by(self.seat) if piece.id not in self.done]:
            if not (rivals := self.state.clockwise_after(self.seat)):
                return
            lords = [self.state.warlord_of(rival) for rival in rivals]
            # The foremost go first, and make room for the rest.
            piece, lord = min(((p, w) for p in waiting for w in lords), key=lambda two: span(*(p.square for p in two)))
            self.done.add(piece.id)
            name = name_for(piece, self.seat)
            targets = [other for other in self.state.pieces.values() if self._worth_a_try(piece, other)]
            if not self.take_best(orders.Attack(name_for(target, self.seat), name) for target in targets):
                self.rehearsal.attempt(orders.Move(name, self._goal(piece, lord), toward=True))

    def _goal(self, piece: Piece, enemy_lord: Piece) -> Named:
        """The Warlord earns on the nearest neutral ground, and goes hunting once its deck is spent."""
        player = self.state.players[self.seat]
        if not piece.is_warlord or not self.state.decks[player.deck]:
            return Named.of(enemy_lord)
        neutral = (square for square in PLACES if not quadrant_of(square))
        return Named(square=min(neutral, key=lambda square: span(square, CASTLES[player.colour])))

    def _worth_a_try(self, piece: Piece, target: Piece) -> bool:
        friend = target.controller == self.seat
        return (not friend or target.is_warlord) and can_attack(self.state, piece, target)


def _worth(state: State, seat: Seat) -> int:
    """Our material less theirs, with mind points counted as the material they could buy."""
    total = state.mind_of(seat).points * 2 - 1000 * len(state.clockwise_after(seat))
    for piece in state.pieces.values():
        now = traits(state, piece)
        creature = 3 + piece.life + 2 * (average(now.strength) + now.strength_bonus)
        total += (3 * piece.life if piece.is_warlord else creature) * (1 if piece.controller == seat else -1)
    return total
