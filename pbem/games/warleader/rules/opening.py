"""Deployment: one mail each, the second mover first (H14, H15)."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import Consequences, Context, End, Fact, IllegalOrder, Order, Question, Seat, Step, counted, listed
from pbem.games.warleader.model import facts, orders
from pbem.games.warleader.model.figures import EDGES
from pbem.games.warleader.model.hexes import Direction, Hex, is_hex, which_sheet
from pbem.games.warleader.model.state import State, Unit, Works
from pbem.games.warleader.rules import magic, naming, victory
from pbem.games.warleader.rules.movement import raised
from pbem.games.warleader.rules.queries import has_room
from pbem.games.warleader.rules.turn import BeginTurn

DEPLOY = "deploy"


def forward(seat: Seat) -> Direction:
    return "S" if seat else "N"


def zone(state: State, seat: Seat) -> list[Hex]:
    return state.board.zone(state.data.scenario.armies[seat], EDGES[seat])


def zone_in_words(state: State, seat: Seat) -> str:
    if areas := state.data.scenario.armies[seat].zone:
        return f"in {listed((area.replace('-', ' to ') for area in areas), 'or')}"
    rows = sorted({hex[:2] for hex in zone(state, seat)})
    return f"in the three rows at the {EDGES[seat]} edge ({', '.join(rows)})"


def _nearest_room(state: State, unit: Unit, wanted: Hex) -> Hex:
    mounted = state.figures(unit).is_mounted
    hexes = sorted(zone(state, unit.seat), key=lambda hex: state.board.distance(hex, wanted))
    return next(hex for hex in hexes if state.board.can_stand(hex, mounted) and has_room(state, hex, [unit]))


def _empty(state: State) -> State:
    """For trying placements on, since a step changes nothing itself."""
    return State(state.setup)


class Muster(Step, frozen=True):
    """Draw the army up as the scenario suggests, for its player to change."""

    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        state, trial = context.state, _empty(context.state)
        hexes, theirs = zone(state, self.seat), zone(state, 1 - self.seat)
        opposite = theirs[len(theirs) // 2]
        middle = min(hexes, key=lambda hex: state.board.distance(hex, opposite))
        army = [unit for unit in state.data.roster.values() if unit.seat == self.seat and not unit.figures.is_being]
        for entry in sorted(army, key=lambda entry: not entry.at):
            points = magic.starting_points(state, entry.id)
            unit = Unit(entry.id, self.seat, middle, forward(self.seat), spell_points=points)
            trial.units[unit.id] = replace(unit, hex=_nearest_room(trial, unit, entry.at or middle))
        mustered = [facts.UnitEntered(unit, "mustered") for unit in trial.units.values()]
        return [facts.TurnBegan(0, self.seat), *mustered, AwaitDeployment(self.seat)]


class AwaitDeployment(Step, frozen=True):
    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        state, seat, trial = context.state, self.seat, _empty(context.state)
        context.ask(Question(seat, DEPLOY, f"It is time to deploy the {state.data.sides[seat]}."))
        while context.waiting(seat, DEPLOY):
            if (order := context.take_at(seat, DEPLOY, 0)) and order != End():
                self._place(state, trial, self._placing(order))
        return [*self.deployed(state, trial), Muster(0) if seat else BeginTurn(1, 0)]

    def trial(self, state: State, given: Sequence[Order]) -> State:
        """A map with only what these orders place."""
        trial = _empty(state)
        for order in given:
            self._place(state, trial, self._placing(order))
        return trial

    def deployed(self, state: State, trial: State) -> list[Fact]:
        """The rest of the army is fitted around what has been placed."""
        seat = self.seat
        rest = [unit for unit in state.army(seat) if unit.id not in trial.units]
        for unit in sorted(rest, key=lambda unit: not has_room(trial, unit.hex, [unit])):
            trial.units[unit.id] = replace(unit, hex=_nearest_room(trial, unit, unit.hex))
        army = [trial.units[unit.id] for unit in state.army(seat)]
        for unit in army:
            spare = len(trial.works) < state.data.scenario.armies[seat].stakes
            if spare and state.figures(unit).is_group and unit.hex not in trial.works:
                trial.works[unit.hex] = raised(Works(unit.hex), unit.facing)
        return [
            *(facts.UnitEntered(unit, "deployed") for unit in army),
            *map(facts.Built, trial.works.values()),
            *(claim for unit in army for claim in victory.claims(state, [unit], unit.hex)),
        ]

    def _placing(self, order: Order) -> orders.Deploy | orders.Stakes:
        """Before the battle, to move or face a unit can only mean to deploy it."""
        if isinstance(order, orders.Deploy | orders.Stakes):
            return order
        if isinstance(order, orders.Move) and not order.toward and not order.via:
            return orders.Deploy(order.units, order.goal, order.facing)
        if isinstance(order, orders.Face):
            return orders.Deploy(order.units, order.units[0], order.facing)
        reason = "The battle has not begun. This mail only deploys your units and gives standing orders."
        raise IllegalOrder("deploy.only", reason)

    def _hex(self, state: State, trial: State, at: str) -> Hex:
        if at in state.data.roster:
            return trial.units.get(at, naming.own(state, self.seat, at)).hex
        if not is_hex(at):
            raise IllegalOrder("deploy.hex", "Say which hex.")
        meant = state.board.labelled(at)
        if len(inside := [hex for hex in meant if hex in zone(state, self.seat)]) > 1:
            raise IllegalOrder("which_sheet", which_sheet(inside))
        return (inside or meant)[0]

    def _place(self, state: State, trial: State, order: orders.Deploy | orders.Stakes) -> None:
        units = [naming.own(state, self.seat, id) for id in dict.fromkeys(getattr(order, "units", ()))]
        at = self._hex(state, trial, order.at)
        allowed = state.data.scenario.armies[self.seat].stakes
        if not units and len({*trial.works, at}) > allowed:
            raise IllegalOrder("deploy.stakes", f"This scenario gives you free stakes for {counted(allowed, 'place')}.")
        hexes, facing = zone(state, self.seat), order.facing or forward(self.seat)
        mounted = any(state.figures(unit).is_mounted for unit in units)
        if at not in hexes:
            why = f"You deploy {zone_in_words(state, self.seat)}, and {at} is outside (rule H14)."
        elif not state.board.can_stand(at, mounted):
            why = f"Nothing can stand at {at}: it is {state.board.ground(at)} (rule H4)."
        elif units and not has_room(trial, at, units):
            why = f"{at} would be overstacked: a hex holds one GC and two ICs (rule H3)."
        elif isinstance(order, orders.Stakes):
            trial.works[at] = raised(Works(at), facing)
            return
        else:
            trial.units |= {unit.id: replace(unit, hex=at, facing=facing) for unit in units}
            return
        free = [h for h in hexes if state.board.can_stand(h, mounted) and (not units or has_room(trial, h, units))]
        nearest = min(free, key=lambda hex: state.board.distance(hex, at), default=None)
        raise IllegalOrder("deploy.hex", why, replace(order, at=nearest) if nearest else None)
