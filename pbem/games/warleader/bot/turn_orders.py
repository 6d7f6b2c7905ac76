"""A turn, put together phase by phase on a dry run of the game, so that every order has passed the rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from pbem.engine import During, IllegalOrder, Order, Seat
from pbem.games.warleader.bot import chances, spells
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.hexes import Direction, Hex
from pbem.games.warleader.model.state import Activity, State, Unit
from pbem.games.warleader.rules import fire, melee
from pbem.games.warleader.rules.dry_run import DryRun
from pbem.games.warleader.rules.queries import lead, led
from pbem.games.warleader.rules.sequence import phase_of


class TurnOrders(ABC):
    """It chooses the spells and the targets. A subclass says where the units go."""

    def __init__(self, state: State, seat: Seat) -> None:
        self.state, self.seat, self.dry_run = state, seat, DryRun(state, seat)
        self.orders: list[Order] = []

    @abstractmethod
    def would_stay(self, unit: Unit) -> bool: ...

    @abstractmethod
    def charge(self) -> None: ...

    @abstractmethod
    def manoeuvre(self) -> None: ...

    @abstractmethod
    def build(self) -> None: ...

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
            if shots and (activity != "skirmish fire" or self.would_stay(unit)):
                self.give(orders.Fire(unit.id, max(shots, key=shots.__getitem__)), qualified=activity == "battle fire")

    def go(self, unit: Unit, hex: Hex, facing: Direction, via: tuple[Hex, ...]) -> None:
        if hex != unit.hex or via:
            self.give(orders.Move((unit.id,), hex, via, facing=facing))
        elif facing != unit.facing and unit == lead(self.state, self.state.at(hex)):
            self.give(orders.Face((unit.id,), facing))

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
