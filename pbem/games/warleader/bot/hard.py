"""The hard bot's turn. It plans its moves twice, and sees how the fighting went before it advances."""

from collections.abc import Sequence
from copy import copy
from random import Random

from msgspec.structs import replace

from pbem.engine import Desk, End, Order
from pbem.games.warleader.bot import bot, standing_orders
from pbem.games.warleader.bot.chances import Fighter
from pbem.games.warleader.bot.strategy import Strategy
from pbem.games.warleader.bot.tactics import GroupAppraisal
from pbem.games.warleader.bot.threats import Threats
from pbem.games.warleader.bot.turn_plan import TurnPlan
from pbem.games.warleader.bot.weights import HARD, Weights
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.hexes import Direction, Hex
from pbem.games.warleader.model.state import Unit
from pbem.games.warleader.model.view import View
from pbem.games.warleader.rules import movement
from pbem.games.warleader.rules.queries import LEADER_REACH, enemy_distance, has_room, support, total
from pbem.games.warleader.rules.turn import TURN

# With an enemy this near, it is worth keeping together.
NEAR = 9


def plans(desk: Desk[View], random: Random) -> list[list[Order]]:
    return [answer(desk, HARD)]


def answer(desk: Desk[View], weights: Weights) -> list[Order]:
    assert desk.question
    assert desk.seat is not None
    if desk.question.kind != TURN:
        return bot(desk)
    plan = _Plan(desk.imagine(), desk.seat, weights)
    # It has none when it takes over a player's seat.
    clauses = [] if desk.view.standing and desk.view.standing.clauses else standing_orders(plan.state, desk.seat)
    plan.fight()
    has_fought = any(enemy_distance(plan.state, unit) == 1 for unit in plan.state.army(desk.seat))
    if has_fought and not desk.view.turn.awaiting.startswith("advance"):
        return [*plan.orders, *clauses, orders.Pause("retreat")]
    plan.advance()
    return [*plan.orders, *clauses, End()]


class _Settled(GroupAppraisal):
    """For when it is known where the Leaders and the other GCs will be."""

    def __init__(self, threats: Threats, strategy: Strategy, unit: Unit) -> None:
        super().__init__(threats, strategy, unit)
        self.unmoved = []
        army = self.state.army(unit.seat)
        self.leaders = [each.hex for each in army if each.stands and self.state.figures(each).role == "leader"]
        self.is_near = enemy_distance(self.state, unit) <= NEAR and not strategy.last_word

    def placed(self, hex: Hex, facing: Direction) -> Fighter:
        nerve = self.figures.morale - total(support(self.state, replace(self.unit, hex=hex)))
        return replace(self.me, hex=hex, facing=facing, nerve=nerve)

    def _position(self, hex: Hex) -> int:
        value = super()._position(hex)
        if self.is_near:
            away = min((self.board.distance(hex, leader) for leader in self.leaders), default=0)
            beside = sum(near in self.troops for near in self.board.neighbours[hex].values())
            value += int(self.weights.company * min(2, beside) - self.weights.straying * max(0, away - LEADER_REACH))
        return value


class _Plan(TurnPlan):
    def appraisal(self, unit: Unit) -> GroupAppraisal:
        kind = _Settled if self.state.turn.phase == "advance" else GroupAppraisal
        return kind(self.threats, self.strategy, unit)

    def manoeuvre(self, resting: Sequence[str] = ()) -> None:
        """After a draft of all the moves, each GC chooses again, knowing where the others mean to go."""
        if not self.dry_run.reach("movement moves"):
            return
        draft = copy(self)
        draft.dry_run, draft.orders, draft.threats = self.dry_run.fork(), [], copy(self.threats)
        draft.state = draft.threats.state = draft.dry_run.state
        TurnPlan.manoeuvre(draft)
        state, threats = self.state, draft.threats
        waiting = [unit for unit in state.army(self.seat) if unit.stands and not movement.why_no_move(unit)]
        meant = {unit.id: draft.state.units[unit.id] for unit in waiting}
        groups = [unit for unit in waiting if state.figures(unit).is_group]
        blocked = []
        for unit in sorted(groups, key=lambda unit: enemy_distance(state, unit)):
            threats.state = replace(state, units={**state.units, **meant, unit.id: unit})
            choice = _Settled(threats, self.strategy, unit).best_move()
            meant[unit.id] = replace(unit, hex=choice.hex, facing=choice.facing)
            if has_room(state, choice.hex, [unit]):
                self.go(unit, choice)
            else:
                blocked.append((unit, choice))
        for unit, choice in reversed(blocked):
            self.go(unit, choice)
        threats.state = state
        self.threats = threats
        self.move(groups=False)
