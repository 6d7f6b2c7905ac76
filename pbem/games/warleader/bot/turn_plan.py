"""A turn, put together phase by phase on a dry run of the game, so that every order has passed the rules."""

from collections.abc import Iterator, Sequence

from pbem.engine import During, If, IllegalOrder, Order, Seat
from pbem.games.warleader.bot import chances, spells, tactics
from pbem.games.warleader.bot.strategy import strategy_of
from pbem.games.warleader.bot.tactics import GroupAppraisal
from pbem.games.warleader.bot.threats import Threats
from pbem.games.warleader.bot.weights import NORMAL, Weights
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.hexes import FRONT
from pbem.games.warleader.model.state import Activity, State, Unit
from pbem.games.warleader.rules import advance, fire, melee, movement
from pbem.games.warleader.rules.dry_run import DryRun
from pbem.games.warleader.rules.queries import enemy_distance, is_engaged, lead, led
from pbem.games.warleader.rules.sequence import phase_of


class TurnPlan:
    def __init__(self, state: State, seat: Seat, weights: Weights = NORMAL) -> None:
        self.state, self.seat, self.dry_run = state, seat, DryRun(state, seat)
        self.strategy, self.threats = strategy_of(state, seat, weights), Threats(state, seat, weights)
        self.orders: list[Order] = []

    def attack(self) -> None:
        self.fight()
        self.advance()

    def fight(self) -> None:
        self.invoke("order prayers")
        self.release()
        self.invoke("skirmish spells")
        self.shoot("skirmish fire")
        self.charge()
        self.invoke("movement spells")
        self.manoeuvre()
        self.build()
        self.strike("battle strikes")
        self.invoke("battle spells")
        self.shoot("battle fire")

    def manoeuvre(self, resting: Sequence[str] = ()) -> None:
        self.move(groups=True, but=resting)
        # Our troops now screen other hexes than they did.
        self.threats = Threats(self.state, self.seat, self.threats.weights)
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

    def units(self, activity: Activity, army: Sequence[Unit] | None = None) -> Iterator[Unit]:
        """Each unit that takes orders, as it is when its turn comes; none if the activity is past."""
        if self.dry_run.reach(activity):
            for id in [unit.id for unit in (self.state.army(self.seat) if army is None else army)]:
                if self.state.units[id].stands:
                    yield self.state.units[id]

    def give(self, order: Order, *, qualified: bool = False) -> None:
        try:
            self.dry_run.obey(order)
        except IllegalOrder:
            return
        self.orders.append(During(phase_of(self.dry_run.now), order) if qualified else order)

    def appraisal(self, unit: Unit) -> GroupAppraisal:
        return GroupAppraisal(self.threats, self.strategy, unit)

    def invoke(self, activity: Activity) -> None:
        kind = "prayer" if activity == "order prayers" else "spell"
        for unit in self.units(activity):
            if use := spells.best_use(self.state, unit, kind):
                order = (orders.Pray if kind == "prayer" else orders.Cast)(*use, unit.id)
                self.give(order, qualified=activity in ("movement spells", "battle spells"))

    def release(self) -> None:
        if self.dry_run.reach("order upkeep"):
            for each in spells.idle_spells(self.state, self.seat):
                self.give(orders.Release(each.spell, each.target))

    def shoot(self, activity: Activity) -> None:
        state = self.state
        for unit in self.units(activity):
            shots = {e.id: chances.worth(state, fire.shot(state, unit, e.hex)) for e in fire.targets(state, unit)}
            if shots and (activity != "skirmish fire" or self._would_stay(unit)):
                self.give(orders.Fire(unit.id, max(shots, key=shots.__getitem__)), qualified=activity == "battle fire")

    def _would_stay(self, unit: Unit) -> bool:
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
                self.go(unit, tactics.appraisal(self.threats, self.strategy, unit).best_move())

    def go(self, unit: Unit, choice: tactics.Choice) -> None:
        _, hex, facing, via = choice
        if hex != unit.hex or via:
            self.give(orders.Move((unit.id,), hex, via, facing=facing))
        elif facing != unit.facing and unit == lead(self.state, self.state.at(hex)):
            self.give(orders.Face((unit.id,), facing))

    def build(self) -> None:
        for unit in self.units("movement building"):
            if not movement.why_not_fresh(self.state, unit, "infantry") and self.appraisal(unit).digs:
                self.give(orders.Build(unit.id))

    def strike(self, activity: Activity) -> None:
        """Left to itself a stack takes the best Edge, which may be at a unit that has nothing more to lose."""
        state = self.state
        for unit in self.units(activity):
            stack = led(state, state.at(unit.hex))
            blows = [melee.blow(state, stack, enemy.hex) for enemy in melee.legal_targets(state, stack[0])]
            if blows and unit == stack[0] and not unit.done.charge:
                best = max(blows, key=lambda odds: chances.worth(state, odds))
                if best != max(blows, key=lambda odds: odds.edge):
                    self.give(orders.Strike(unit.id, best.targets[0]))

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
