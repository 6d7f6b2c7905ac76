"""The normal and easy bots' turn, in which each unit in turn takes the place that is best for it."""

from collections.abc import Sequence

from pbem.engine import If, Seat
from pbem.games.warleader.bot import tactics
from pbem.games.warleader.bot.strategy import strategy_of
from pbem.games.warleader.bot.tactics import GroupAppraisal
from pbem.games.warleader.bot.threats import Threats
from pbem.games.warleader.bot.turn_orders import TurnOrders
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.hexes import FRONT
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import advance, melee, movement
from pbem.games.warleader.rules.queries import enemy_distance, is_engaged, led


class TurnPlan(TurnOrders):
    def __init__(self, state: State, seat: Seat) -> None:
        super().__init__(state, seat)
        self.strategy, self.threats = strategy_of(state, seat), Threats(state, seat)

    def attack(self) -> None:
        self.fight()
        self.advance()

    def manoeuvre(self, resting: Sequence[str] = ()) -> None:
        self.move(groups=True, but=resting)
        # Our troops now screen other hexes than they did.
        self.threats = Threats(self.state, self.seat)
        self.move(groups=False)

    def attack_gently(self) -> None:
        """Its army arrives piecemeal, since each GC marches only every other turn."""
        resting = [unit.id for unit in self.state.army(self.seat)][self.state.turn.number % 2 :: 2]
        self.manoeuvre(resting)
        self.shoot("battle fire")

    def defend(self) -> None:
        self.shoot("defense fire")
        self.invoke("defense spells")
        self.strike("battle melee")

    def appraisal(self, unit: Unit) -> GroupAppraisal:
        return GroupAppraisal(self.threats, self.strategy, unit)

    def would_stay(self, unit: Unit) -> bool:
        if movement.why_no_move(unit):
            return True
        return tactics.appraisal(self.threats, self.strategy, unit).best_move().hex == unit.hex

    def charge(self) -> None:
        state = self.state
        for unit in self.units("skirmish charges"):
            charges = [
                (enemy, charge)
                for enemy, charge in movement.chargeable(state, unit)
                if not melee.charge_broken_by(state, charge.path[-1], enemy.hex)
            ]
            if charges:
                appraisal = self.appraisal(unit)
                value, target = max((appraisal.charge(charge), enemy.id) for enemy, charge in charges)
                if value >= appraisal.best_move().value:
                    self.give(orders.Charge(unit.id, target))

    def move(self, *, groups: bool, but: Sequence[str] = ()) -> None:
        """Those nearest the enemy go first."""
        army = [unit for unit in self.state.army(self.seat) if self.state.figures(unit).is_group == groups]
        for unit in self.units("movement moves", sorted(army, key=lambda u: enemy_distance(self.state, u))):
            if unit.id not in but and not movement.why_no_move(unit):
                _, hex, facing, via = tactics.appraisal(self.threats, self.strategy, unit).best_move()
                self.go(unit, hex, facing, via)

    def build(self) -> None:
        for unit in self.units("movement building"):
            if not movement.why_not_fresh(self.state, unit, "infantry") and self.appraisal(unit).digs:
                self.give(orders.Build(unit.id))

    def advance(self) -> None:
        state = self.state
        for unit in self.units("advance moves"):
            if not state.figures(unit).is_group:
                continue
            appraisal, fit = self.appraisal(unit), unit.status == "fit"
            stack = tuple(u.id for u in led(state, state.at(unit.hex)) if u.status == "fit")
            # The fighting may clear an objective, and what else it does cannot be foreseen.
            prizes = [hex for hex in appraisal.front(appraisal.me) if appraisal.prize(hex) and state.at(hex)]
            if fit and prizes and (unit.hex not in state.objectives or self.strategy.last_word):
                self.orders.append(If(orders.HexIsEmpty(prizes[0]), orders.Advance(stack, prizes[0])))
                continue
            ahead = advance.open_hexes(state, state.present(stack)) if fit else []
            hexes = [unit.hex, *(hex for hex in ahead if appraisal.prize(hex) or not is_engaged(state, unit))]
            _, hex, facing, _ = appraisal.best_of(hexes, {hex: set(FRONT[unit.facing]) for hex in hexes})
            if hex != unit.hex:
                self.give(orders.Advance(stack, hex, facing=facing if facing != unit.facing else None))
            elif facing != unit.facing:
                self.give(orders.Face((unit.id,), facing), qualified=True)
