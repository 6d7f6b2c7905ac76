"""A simple opponent. It tries orders on an imagined game and keeps those that leave it better off."""

from collections.abc import Iterable, Iterator

from pbem.engine import Desk, End, Order, Rehearsal, Seat
from pbem.games.warlords import orders, plays
from pbem.games.warlords.board import CASTLES, PLACES, quadrant_of, span
from pbem.games.warlords.figures import average
from pbem.games.warlords.orders import Named
from pbem.games.warlords.rules.combat import can_attack
from pbem.games.warlords.rules.queries import traits
from pbem.games.warlords.rules.responses import RESPONSE
from pbem.games.warlords.rules.turn import TURN
from pbem.games.warlords.state import Mark, Piece, State
from pbem.games.warlords.view import View

# Enough for any sensible turn, and an end to a plan that keeps finding small gains.
MOST_PLAYS = 12


def bot(desk: Desk[View]) -> list[Order]:
    assert desk.question and desk.seat is not None
    if desk.question.kind not in (TURN, RESPONSE):
        return [End()]
    plan = Plan(desk.rehearse(), desk.seat)
    if desk.question.kind == RESPONSE:
        plan.take_best([End(), *plan.plays()], must=True)
        return plan.rehearsal.orders or [End()]
    plan.prepare(desk)
    plan.spend()
    return plan.finish()


def standing_orders(desk: Desk[View]) -> Iterator[Order]:
    """Those that the cards in hand and in play suggest for themselves, and that are not yet set."""
    view, grammar = desk.view, None
    assert view.choices
    names = [
        *(card.name for card in view.hand),
        *(piece.name for piece in view.pieces if piece.controller == desk.seat),
    ]
    room = 20 - len(view.choices.standing)
    for name in list(dict.fromkeys(names)):
        usage = desk.setup.data.by_name[name].usage if name in desk.setup.data.by_name else ()
        if room > 0 and usage and usage[0].startswith("if "):
            grammar = grammar or desk.ruleset.grammar(desk.setup)
            if (order := grammar.parse(usage[0])) not in view.choices.standing:
                room -= 1
                yield order


class Plan:
    def __init__(self, rehearsal: Rehearsal, seat: Seat) -> None:
        self.rehearsal, self.seat = rehearsal, seat
        self.done: set[str] = set()

    @property
    def state(self) -> State:
        state: State = self.rehearsal.state
        return state

    def plays(self) -> list[Order]:
        alive = self.seat in self.state.living and self.rehearsal.goes_on
        return plays.all_plays(self.state, self.seat, plays.settled(self.state)) if alive else []

    def take_best(self, candidates: Iterable[Order], *, must: bool = False) -> bool:
        """What cannot be foreseen is left for last, since nothing can be planned after it."""
        best, best_worth = None, -(10**9) if must else worth(self.state, self.seat)
        for order in candidates:
            trial = self.rehearsal.fork()
            if (
                trial.attempt(order)
                and (must or not trial.lost)
                and (found := worth(trial.state, self.seat)) > best_worth
            ):
                best, best_worth = trial, found
        self.rehearsal = best or self.rehearsal
        return best is not None

    def prepare(self, desk: Desk[View]) -> None:
        """Standing orders go first, since they may answer this very turn's cards."""
        for order in standing_orders(desk):
            self.rehearsal.attempt(order)

    def spend(self) -> None:
        """Spells first, then the pieces' own deeds, which clear the summoning squares for creatures."""
        for _ in range(MOST_PLAYS):
            if not self.take_best(order for order in self.plays() if not isinstance(order, orders.Summon)):
                break
        for _ in range(MOST_PLAYS):
            self.advance()
            if not self.take_best(order for order in self.plays() if isinstance(order, orders.Summon)):
                break
        for order in (order for order in self.plays() if isinstance(order, orders.Cast)):
            trial = self.rehearsal.fork()
            if trial.attempt(order) and trial.lost:
                self.rehearsal = trial
                break

    def finish(self) -> list[Order]:
        self.advance()
        return [*self.rehearsal.orders, End()]

    def advance(self) -> None:
        """Every piece that has not yet acted attacks if that pays, and otherwise marches."""
        while self.rehearsal.goes_on and (
            waiting := [p for p in self.state.controlled_by(self.seat) if p.id not in self.done]
        ):
            if not (rivals := [p for p in self.state.visible if p.is_warlord and p.controller != self.seat]):
                return
            # The foremost go first, and make room for the rest.
            piece, lord = min(((p, w) for p in waiting for w in rivals), key=lambda two: span(*(p.square for p in two)))
            self.done.add(piece.id)
            name = self._name(piece)
            targets = [other for other in self.state.visible if self._worth_a_try(piece, other)]
            if not self.take_best(orders.Attack(self._name(target), name) for target in targets):
                self.rehearsal.attempt(orders.Move(name, self._goal(piece, lord), toward=True))

    def _name(self, piece: Piece) -> Named:
        return plays.name_for(self.state, self.seat, Mark(piece=piece.id))

    def _goal(self, piece: Piece, enemy_lord: Piece) -> Named:
        """The Warlord earns on the nearest neutral ground, and goes hunting once its deck is spent."""
        player = self.state.players[self.seat]
        if not piece.is_warlord or not any(self.state.decks[pile] for pile in player.decks):
            return self._name(enemy_lord)
        neutral = (square for square in PLACES if not quadrant_of(square))
        return Named(square=min(neutral, key=lambda square: span(square, CASTLES[player.colour])))

    def _worth_a_try(self, piece: Piece, target: Piece) -> bool:
        friend = target.controller == self.seat
        return (not friend or target.is_warlord) and can_attack(self.state, piece, target)


def worth(state: State, seat: Seat) -> int:
    """Our material less theirs, with mind points counted as the material they could buy."""
    total = 1000 * ((seat in state.living) * 10 - len(state.clockwise_after(seat))) + 10 * state.schedule.extra.count(
        seat
    )
    for mind in state.minds:
        total += 2 * mind.points if mind.seat == seat else -mind.points
    for piece in (*state.pieces.values(), *state.aside.values()):
        now = traits(state, piece)
        creature = 6 + piece.life + 2 * now.strength.of(average(now.strength.figure)) + 3 * len(now.keywords)
        creature += sum(state.figures(card.name).cost for card in piece.cards)
        total += (3 * piece.life if piece.is_warlord else creature) * (1 if piece.controller == seat else -1)
    for effect in state.effects:
        # A lasting spell is taken to be worth a little more than it cost.
        if effect.cards and effect.duration != "turn":
            total += (2 * (state.figures(effect.name).cost + effect.x) + 1) * (1 if effect.controller == seat else -1)
    return total
