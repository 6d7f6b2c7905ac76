"""A player that sees only its own view. It works the land, founds cities, scouts, and marches on capitals."""

from collections import Counter
from collections.abc import Sequence

from pbem.engine import Desk, End, Order
from pbem.games.lshtg import orders
from pbem.games.lshtg.board import Square, distance, xy
from pbem.games.lshtg.orders import Pick
from pbem.games.lshtg.pieces import Batch, City, Unit
from pbem.games.lshtg.planning import Planner
from pbem.games.lshtg.profiles import plain_profile
from pbem.games.lshtg.rules import levels, naming, sight
from pbem.games.lshtg.rules.opening import HERO
from pbem.games.lshtg.rules.stacks import grouped
from pbem.games.lshtg.view import View
from pbem.games.lshtg.wording import handle

WORKER, SCOUT, SOLDIER = "Citizen", "Scout", "Warrior"
RESERVE = "Reserve"
CITY_PRICE = 5000
MOST_CITIES = 20
# Where every miner is paid, this many go to a mine.
CREW = 10
# A phalanx smaller than this takes too long over a wall.
SMALLEST_ARMY = 16
LARGEST_WAIT = 70


def bot(desk: Desk[View]) -> list[Order]:
    assert desk.seat is not None
    if desk.question and desk.question.kind == HERO:
        heroes = [name for name in desk.setup.data.settings.heroes if name != desk.setup.data.settings.dragon]
        return [orders.Hero(heroes[desk.seat % len(heroes)])]
    return [*Bot(desk.imagine(), desk.seat).turn(), End()]


def _each(units: Sequence[Unit]) -> tuple[Pick, ...]:
    return tuple(Pick(handle(unit)) for unit in units[: orders.LONGEST_LIST])


class Bot(Planner):
    def turn(self) -> list[Order]:
        if self.state.cities_of(self.seat):
            for duty in (self._choose, self._work, self._expand, self._produce, self._scout, self._campaign):
                duty()
        return self.orders

    @property
    def capital(self) -> City:
        return self.state.cities_of(self.seat)[0]

    def _idle(self, kind: str) -> list[Unit]:
        return [unit for unit in self.side.units.values() if unit.kind == kind and not unit.task and not unit.army]

    def _rivals(self) -> list[City]:
        """The capitals still to be taken, nearest first."""
        known = (city for city in sight.hostile_cities(self.state, self.seat) if city.capital)
        capitals = [city for city in known if city.owner in self.state.living]
        return sorted(capitals, key=lambda city: distance(city.square, self.capital.square))

    def _choose(self) -> None:
        for unit in [unit for unit in self.side.units.values() if unit.owed][:3]:
            options = levels.open_options(self.state.data.unit[unit.kind], unit.abilities, unit.owed[0])
            self.attempt(orders.Plan(_each([unit]), (options[0],)))

    def _vacancies(self) -> dict[Square, int]:
        """How many more workers each site near its cities could use."""
        state, cities = self.state, self.state.cities_of(self.seat)
        crews = Counter(unit.task.goal for unit in self.side.units.values() if unit.task and unit.task.kind == "work")
        rivals, crew = self._rivals(), state.data.settings.miners or CREW

        def near(square: Square) -> int:
            return min(distance(square, city.square) for city in cities)

        def ours(square: Square, reach: int) -> bool:
            home = distance(square, self.capital.square)
            return near(square) <= reach and all(home <= distance(square, rival.square) for rival in rivals)

        wanted = {
            g.square: 1 if g.site == "farm" else crew for g in state.grounds.values() if g.site and ours(g.square, 4)
        }
        peaks = [s for s in state.board.around(self.capital.square, 3) if state.ground(s).terrain == "mountain"]
        wanted |= dict.fromkeys(peaks, crew)
        worth = {"mine": 0, "farm": 2, "": 3, "old mine": 9}
        ranked = sorted(wanted, key=lambda square: (worth[state.ground(square).site] + near(square), xy(square)))
        return {square: wanted[square] - crews[square] for square in ranked if wanted[square] > crews[square]}

    def _work(self) -> None:
        for square, places in self._vacancies().items():
            if not (idle := self._idle(WORKER)):
                break
            post = min((unit.square for unit in idle), key=lambda post: distance(post, square))
            count = min(places, sum(unit.square == post for unit in idle))
            self.attempt(orders.Work((Pick(WORKER, count, True, post),), square))

    def _expand(self) -> None:
        """New cities go up where it has a unit, as near the capital as can be."""
        state = self.state
        for _ in range(3):
            cities, rivals = self.state.cities_of(self.seat), self._rivals()
            if self.side.coin < CITY_PRICE + 100 or len(cities) >= MOST_CITIES or not rivals:
                return
            free = (s for s in self.side.posts if s not in self.state.cities and not state.ground(s).site)
            plains = [s for s in free if state.ground(s).terrain == "plain"]
            camp = self.capital.square
            names = (f"Town{number}" for number in range(len(cities) + 1, 999))
            name = next(name for name in names if not naming.find_city(self.state, self.seat, name))
            if not any(
                self.attempt(orders.Found(name, s, walls=False))
                for s in sorted(plains, key=lambda s: (distance(s, camp), xy(s)))[:3]
            ):
                return

    def _produce(self) -> None:
        units = Counter(unit.kind for unit in self.side.units.values())
        short = sum(self._vacancies().values()) - len(self._idle(WORKER))
        for city in self.state.cities_of(self.seat):
            first: list[Batch] = []
            if city.capital and short >= 6 and self.state.round < 40:
                first = [Batch(WORKER, 10)]
            elif city.capital and units[SCOUT] < 2 and self.state.round % 8 < 4 and self.state.round > 1:
                first = [Batch(SCOUT, 5)]
            if first:
                self.attempt(orders.Queue(city.name, tuple(first)))
            elif not city.works.cycle:
                self.attempt(orders.Queue(city.name, (Batch(SOLDIER),), repeat=True))

    def _scout(self) -> None:
        """Some stand ready as sites for cities. The rest claim empty ones, or spy on what is longest unseen."""
        state, memories = self.state, self.side.memories
        bound = {unit.task.goal for unit in self.side.units.values() if unit.task} | set(self.side.posts)
        camp = self.capital.square
        sites = [
            s for s in state.board.around(camp, 3) if state.ground(s).terrain == "plain" and not state.ground(s).site
        ]
        sites = sorted((s for s in sites if s not in state.cities), key=lambda s: (distance(s, camp), xy(s)))
        sights = [city.square for city in self._rivals()]
        sights += sorted(
            (g.square for g in state.grounds.values() if g.site),
            key=lambda s: (s in memories and memories[s].round, xy(s)),
        )
        scouts = self._idle(SCOUT)
        standing = [scout for scout in scouts if scout.square in sites[:3] or scout.square == sights[0]]
        towns = sight.hostile_cities(state, self.seat)
        empty = [city.square for city in towns if city.owner not in state.living and not any(city.walls)]
        goals = [square for square in (*sights[:1], *sites[:2], *empty, *sights[1:]) if square not in bound]
        for scout, goal in zip([scout for scout in scouts if scout not in standing][:3], goals, strict=False):
            who = _each([scout])
            self.attempt(orders.Assault(who, goal) if goal in empty else orders.Move(who, goal, hide=True))

    def _campaign(self) -> None:
        if not (rivals := self._rivals()):
            return
        state = self.state
        kinds = {unit.kind for unit in self.side.units.values() if not unit.army and not unit.task} - {WORKER, SCOUT}
        fighters = [kind for kind in sorted(kinds) if (p := plain_profile(state.data, kind)).move and not p.unarmed]
        if fighters:
            self.attempt(orders.Army(tuple(Pick(kind, idle=True) for kind in fighters), RESERVE))
        for city in state.cities_of(self.seat)[1:]:
            if city.works.army != RESERVE:
                self.attempt(orders.Rally(city.name, RESERVE))
        armies = grouped((unit for unit in self.side.units.values() if unit.army), lambda unit: unit.army)
        for name, members in armies.items():
            self._muster(members, rivals) if name == RESERVE else self._lead(name, members, rivals)

    def _muster(self, reserve: list[Unit], rivals: list[City]) -> None:
        """The reserve guards the capital until it is strong enough for the nearest rival's."""
        camp = naming.main_body(reserve)
        present, there = [unit for unit in reserve if unit.square == camp], (Pick(RESERVE, at=camp),)
        goal = min(rivals, key=lambda city: distance(city.square, camp))
        if sum(unit.kind == SOLDIER for unit in present) >= min(LARGEST_WAIT, self._needed(goal)):
            name = f"Army{self.state.round}"
            self.attempt(orders.Army(there, name), orders.Assault((Pick(name),), goal.square))
        elif camp != self.capital.square and not all(unit.task for unit in present):
            self.attempt(orders.Move(there, self.capital.square))

    def _needed(self, city: City) -> int:
        state, memory = self.state, self.side.memories.get(city.square)
        forces = memory.forces if memory else sight.glimpse(state, self.seat, city.square).forces
        guards = sum(group.count for group in forces if group.kind not in (WORKER, SCOUT))
        return max(SMALLEST_ARMY + state.round // 4, 2 * guards + 6)

    def _lead(self, name: str, members: list[Unit], rivals: list[City]) -> None:
        """On to the nearest capital, taking any open town that lies in the way."""
        camp = naming.main_body(members)
        goal = min((city.square for city in rivals), key=lambda square: distance(square, camp))
        towns = (c.square for c in sight.hostile_cities(self.state, self.seat) if not c.capital and not any(c.walls))
        near = (s for s in towns if distance(s, camp) <= 1 and distance(s, goal) < distance(camp, goal))
        goal, task = next(near, goal), next(unit.task for unit in members if unit.square == camp)
        if not task or task.goal != goal:
            self.attempt(orders.Assault((Pick(name),), goal))
