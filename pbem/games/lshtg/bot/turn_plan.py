"""What the bot knows as its turn begins, and the orders that it has settled on so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pbem.engine import Condition, End, If, Order, Seat
from pbem.games.lshtg.bot.forecast import Force, demolition, force_of, force_seen
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance, xy
from pbem.games.lshtg.model.figures import Enhancement
from pbem.games.lshtg.model.labels import handle
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.model.pieces import WALL_HP, City, Glimpse, Unit
from pbem.games.lshtg.model.profiles import Profile, profile
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import sight
from pbem.games.lshtg.rules.combat import EXPOSED
from pbem.games.lshtg.rules.planning import Planner

WORKER, SCOUT, SOLDIER, FLIER, HEXER, MOUNT = "Citizen", "Scout", "Warrior", "Raven", "Goblin Hexer", "Worg"
# The standing armies: those who muster at home, the fliers, the Worgs, and those who keep a city or a mine.
STANDING = RESERVE, FLOCK, RIDERS, WARDENS = "Reserve", "Flock", "Riders", "Wardens"
# Enemies this near the capital are a danger to it.
ALARM = 2
NEVER = 99


def each(units: Sequence[Unit]) -> tuple[Pick, ...]:
    return tuple(Pick(handle(unit)) for unit in units[: orders.LONGEST_LIST])


def bound_for(unit: Unit) -> Square:
    return unit.task.goal if unit.task else unit.square


@dataclass(frozen=True)
class Style:
    """How large an economy a level aims at."""

    is_easy: bool = False
    # Where every miner is paid, it hires this many. So many cities may make them in one turn.
    miners: int = 30
    hiring_cities: int = 1
    # So many cities, those nearest home, are given work. Recruits from further off come too late.
    working_cities: int = 12
    fliers: int = 180


EASY, NORMAL = Style(is_easy=True), Style()
HARD = Style(miners=100, hiring_cities=3, working_cities=20, fliers=700)


class TurnPlan(Planner):
    def __init__(self, state: State, seat: Seat, style: Style = NORMAL) -> None:
        super().__init__(state, seat)
        self.style = style
        # The duty that gave each of `orders`.
        self.duties: list[Callable[[TurnPlan], None]] = []
        self.data, self.round = state.data, state.round
        # Taken now, because an imagined march makes every square on its way look empty.
        self.in_sight = sight.in_sight(state, seat)
        self.glimpses: dict[Square, Glimpse] = dict(self.side.memories)
        self.glimpses.update((square, sight.glimpse(state, seat, square)) for square in self.in_sight)
        self.hostile = sight.hostile_cities(state, seat)
        self.home = state.board.capitals[seat]
        self._sequels: list[tuple[Square, Order]] = []

    @property
    def cities(self) -> list[City]:
        """The capital first."""
        return self.state.cities_of(self.seat)

    @cached_property
    def rivals(self) -> list[City]:
        """The capitals still to be taken, nearest first."""
        capitals = (city for city in self.hostile if city.capital and city.owner in self.state.living)
        return sorted(capitals, key=lambda city: distance(city.square, self.home))

    @cached_property
    def contacts(self) -> list[Square]:
        """Where enemies in the open were seen in this round or the last."""
        fresh = (square for square, seen in self.glimpses.items() if seen.forces and self.age(square) <= 1)
        return sorted((square for square in fresh if self.enemies(square, exposed=True)), key=xy)

    @cached_property
    def in_danger(self) -> bool:
        """Whether the capital's walls have been struck, or an army on foot that could harm them is near."""
        near = (square for square in self.contacts if distance(square, self.home) <= ALARM)
        return any(hp < WALL_HP for hp in self.cities[0].walls) or any(map(self.menace, near))

    @cached_property
    def camp(self) -> Square:
        """Where the Reserve musters: in the capital if that is in danger, or else a step nearer to the enemy."""
        if self.in_danger:
            return self.home
        gates = (town.square for town in self.cities if distance(town.square, self.home) == 1)
        return min(gates, key=lambda square: distance(square, self.rivals[0].square), default=self.home)

    def profile(self, unit: Unit) -> Profile:
        return profile(self.data, unit)

    def units(self, test: Callable[[Unit], object]) -> list[Unit]:
        return [unit for unit in self.side.units.values() if test(unit)]

    def idle(self, kind: str) -> list[Unit]:
        return self.units(lambda unit: unit.kind == kind and not unit.task and not unit.army)

    def force(self, units: Sequence[Unit]) -> Force:
        return force_of(self.data, units)

    def age(self, square: Square) -> int:
        """How many rounds ago it was seen."""
        seen = self.glimpses.get(square)
        return self.round - seen.round if seen and seen.round else NEVER

    def enemies(self, square: Square, *, exposed: bool = False) -> Force:
        """Those last seen there, or only those on the ground that no city shelters."""
        forces = self.glimpses[square].forces if square in self.glimpses else ()
        living = (seen for seen in forces if seen.owner in self.state.living and not seen.hidden)
        return force_seen(self.data, (s for s in living if not exposed or (s.section in EXPOSED and not s.aloft)))

    def menace(self, square: Square) -> float:
        """What those last seen there on foot would do to a wall in one turn."""
        return demolition(Force({band: count for band, count in self.enemies(square).items() if not band[0].flies}))

    def works(self, city: City) -> list[Enhancement]:
        return [self.data.enhancement[name] for name in city.enhancements if city.owner is not None]

    def traps(self, city: City) -> int:
        return sum(work.traps for work in self.works(city))

    def is_ours(self, square: Square) -> bool:
        """Whether no rival's capital is nearer to it."""
        return all(distance(square, self.home) <= distance(square, rival.square) for rival in self.rivals)

    def attempt_if(self, condition: Condition, order: Order) -> None:
        """The condition must hold for all that the seat knows, or a check would not follow the order."""
        if self.attempt(order):
            self.orders[-1] = If(condition, order)

    def on_sight(self, square: Square, order: Order) -> None:
        """An order for the end of the turn, if enemies are by then seen in that square."""
        self._sequels.append((square, order))

    def conclude(self) -> list[Order]:
        """A check stops at the first condition that does not hold, so those come last."""
        unsure: list[Order] = []
        for square, order in self._sequels:
            if sight.enemies(self.state, self.seat, square):
                self.attempt(order)
            else:
                unsure.append(If(orders.EnemiesAt(square, ">", 0), order))
        return [*self.orders, *unsure, End()]
