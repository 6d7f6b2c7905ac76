"""The hard bot's turn. It plans its moves twice, and sees how the fighting went before it advances."""

from collections.abc import Iterator, Sequence
from copy import copy
from random import Random

from msgspec.structs import replace

from pbem.engine import Desk, Effort, End, Order
from pbem.games.warleader.bot import bot, standing_orders
from pbem.games.warleader.bot.chances import Fighter
from pbem.games.warleader.bot.strategy import Strategy
from pbem.games.warleader.bot.tactics import GroupAppraisal
from pbem.games.warleader.bot.threats import Threats
from pbem.games.warleader.bot.turn_plan import TurnPlan
from pbem.games.warleader.bot.weights import HARD, NORMAL, Weights
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.hexes import Direction, Hex
from pbem.games.warleader.model.state import Given, Standing, State, Unit
from pbem.games.warleader.model.view import View
from pbem.games.warleader.rules import movement
from pbem.games.warleader.rules.queries import LEADER_REACH, enemy_distance, has_room, support, total
from pbem.games.warleader.rules.turn import TURN

# With an enemy this near, it is worth keeping together.
NEAR = 9
# With no greater lead than this, on either side, the last turn may decide the game.
CLOSE = 7
# Other ways to play that turn: for objectives alone, for Casualties alone, at any risk, and at none.
LAST_TURNS = (
    HARD._replace(last_prize=900),
    HARD._replace(last_prize=40),
    HARD._replace(retaliation=0.3, caution_ahead=0, caution_late=0, last_prize=400),
    HARD._replace(retaliation=3, caution_ahead=100, caution_late=100, last_prize=400, guarding=1),
    NORMAL,
)
EFFORT = Effort(work=15_000, trials=40)


def plans(desk: Desk[View], random: Random) -> Iterator[list[Order]]:
    """Earlier in a game, the dice to come would drown the difference between two plans."""
    yield answer(desk, HARD)
    ours, theirs = (side.points for side in desk.view.sides)
    if desk.view.turn.number == desk.setup.data.scenario.turns and abs(ours - theirs) <= CLOSE:
        yield from (answer(desk, weights) for weights in LAST_TURNS)


def guess(desk: Desk[View], random: Random) -> State:
    """The only secrets are the enemy's standing orders, which are taken to be the normal bot's."""
    state: State = desk.imagine()
    for seat in (0, 1):
        if state.standing[seat] is None:
            state.standing[seat] = Standing(tuple(Given(clause, 0) for clause in standing_orders(state, seat)))
    return state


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
            value -= int(self.weights.straying * max(0, away - LEADER_REACH))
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
