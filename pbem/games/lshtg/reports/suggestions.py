"""Orders that are worth giving just now, and why. Each can be sent alone, or with the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from pbem.engine import Block, End, Example, Order, Paragraph, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.labels import coin, forces, handle, is_hero, roster
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.model.pieces import Batch, Unit
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.model.state import State, is_simultaneous
from pbem.games.lshtg.reports import help_topics, reference
from pbem.games.lshtg.reports.sections import alerts
from pbem.games.lshtg.reports.sections.forces import Group
from pbem.games.lshtg.rules import attacks, economy, naming, repeating, sight
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.planning import Planner
from pbem.games.lshtg.rules.stacks import grouped

# For this many rounds a letter also says where to learn more.
BEGINNER = 3
MOST_IDEAS = 6
WORKER, SCOUT = "Citizen", "Scout"
ENOUGH_WORKERS, SMALL_ARMY, LARGE_ARMY = 30, 4, 15
WORTH_THE_WALK = 4

Ideas = Iterator[tuple[Order, str]]


def heroes(state: State) -> list[Block]:
    blocks: list[Block] = []
    for figures in (state.data.unit[name] for name in state.data.settings.heroes):
        specials = "".join(f" {special.name}." for special in figures.specials)
        note = (
            f"{reference.calling(figures)}. {reference.figures_line(figures)}.{specials} Upkeep {coin(figures.upkeep)}"
        )
        if figures.upkeep > state.data.settings.coin:
            note += ": you can pay that only once, and it leaves in round 3, so you play on with no hero"
        note += "".join(
            f". Only this hero can buy a {e.name}" for e in state.data.enhancements if e.needs_hero == figures.name
        )
        blocks.append(Example(f"hero {next(iter(figures.aliases), figures.name)}", note))
    how = (
        "Reply with one of these; the others do not learn which. A leader's bonus goes to the Attack and Defense of "
        'those beside it. "unit Katie" tells more of one.'
    )
    return [Paragraph(how), *blocks]


def ideas(state: State, seat: Seat, groups: Sequence[Group]) -> list[Example]:
    adviser, examples = _Suggester(state, seat), list[Example]()
    for order, note in adviser.ideas(groups) if state.cities_of(seat) else ():
        if Planner(state, seat).attempt(order) and adviser.attempt(order):
            examples.append(Example(str(order), note))
        if len(examples) == MOST_IDEAS:
            break
    return examples


def what_to_do(state: State, seat: Seat, examples: Sequence[Example]) -> list[Block]:
    sealed = "All your orders go in one reply, and stay sealed until everyone's are in."
    how = sealed if is_simultaneous(state.setup) else 'Write one order a line, and finish with "end".'
    going = "Routes, work and queues go on by themselves."
    basics = '"help" lists the orders, "help basics" says how to play, and "hint" offers a whole turn.'
    purse = f"You have {coin(state.sides[seat].coin)} coin."
    basics += f' {help_topics.NUMBERING} "help names" says more.'
    opening = Paragraph(f"{purse} {how} {basics if state.round <= BEGINNER else going}")
    return [opening, *(examples or [Example(str(End()))])]


class _Suggester(Planner):
    """Each idea is drawn from the position as the ideas already taken have left it."""

    def ideas(self, groups: Sequence[Group]) -> Ideas:
        yield from chain(
            self._work(), self._founding(), self._founding(), self._production(), self._spells(), self._attacks(groups)
        )
        yield from chain(self._new_miners(), self._service(groups), self._errands())

    def _idle(self) -> list[Unit]:
        return [unit for unit in self.side.units.values() if not (unit.task or unit.army or unit.moved or unit.acted)]

    def _soldiers(self, units: Sequence[Unit]) -> list[Unit]:
        return [unit for unit in units if unit.kind != SCOUT and not profile(self.state.data, unit).unarmed]

    def _contacts(self) -> list[Square]:
        return [s for s in sight.in_sight(self.state, self.seat) if sight.enemies(self.state, self.seat, s)][:10]

    def _attacks(self, groups: Sequence[Group]) -> Ideas:
        """Only those that cost nothing: a shot, or a battle with the unarmed."""
        for square in self._contacts()[:2]:
            draft, enemies = Draft(self.state), sight.enemies(self.state, self.seat, square)
            harmless = all(draft.profile(enemy).unarmed for enemy in enemies)
            for group in groups[:20]:
                # A shot would take the place of a spell that is cast every turn.
                if any(repeating.spell_of(self.state, unit) for unit in draft.fresh(group.units)):
                    continue
                able = attacks.ready(draft, draft.fresh(group.units))
                far, reach = distance(group.square, square), max((draft.profile(u).range for u in able), default=0)
                if 0 < far <= reach:
                    yield orders.Attack(group.picks, square), f"a shot at {roster(enemies, 2)}, which gets no reply"
                    break
                if not far and harmless and able:
                    yield orders.Attack(group.picks, square), f"{roster(enemies, 2)} cannot fight back"
                    break

    def _work(self) -> Ideas:
        data = self.state.data
        reasons = {
            "mine": f"a mine pays {help_topics.mine_pays(data)}",
            "farm": f"a farm pays {economy.WAGE} a turn",
            "mountain": f"{economy.DIGGING_TAKES} turns of digging make a mine of it",
        }
        for site, why in reasons.items():
            if not (idle := alerts.idle_workers(self.state, self.seat)):
                return
            crew = max(grouped(idle, lambda unit: (unit.square, unit.kind)).values(), key=len)
            if vacancy := self._vacancy(site, crew[0].square):
                # One is kept back from the mine, for a farm.
                count = min(vacancy[1], max(1, len(crew) - (site == "mine")))
                yield orders.Work((Pick(crew[0].kind, count, idle=True),), vacancy[0]), why

    def _vacancy(self, site: str, start: Square) -> tuple[Square, int] | None:
        """The nearest site of a kind that is worth the walk, and how many more it would pay."""
        state, units = self.state, self.side.units.values()
        crews = Counter(alerts.crews_of(state, self.seat))
        places = 1 if site == "farm" else state.data.settings.miners or len(units)
        free = [
            ground.square
            for ground in map(state.ground, state.board.around(start, WORTH_THE_WALK))
            if site in (ground.site, ground.terrain)
            and ground.worked < economy.MINE_LASTS // 2
            and crews[ground.square] < places
        ]
        square = min(free, key=lambda square: distance(square, start), default=None)
        return (square, places - crews[square]) if square else None

    def _new_miners(self) -> Ideas:
        """Only where a mine pays everyone."""
        state = self.state
        mines = [square for square in alerts.crews_of(state, self.seat) if state.ground(square).site == "mine"]
        for city in state.cities_of(self.seat) if mines and not state.data.settings.miners else ():
            point, batches = city.works.rally_point(WORKER), (*city.works.queue, *city.works.cycle)
            if not (point.square or point.army) and any(batch.kind == WORKER for batch in batches):
                yield orders.Rally(city.name, mines[0], (WORKER,)), "new Citizens then go to work by themselves"
                return

    def _founding(self) -> Ideas:
        state, capital = self.state, self.state.cities_of(self.seat)[0]
        if self.side.planned or self.side.coin < help_topics.open_city_cost(state.data):
            return
        why = f"{coin(help_topics.open_city_cost(state.data))} coin, for one more city to produce in"
        plains = [
            square
            for square in state.board.around(capital.square, WORTH_THE_WALK)
            if square not in state.cities and state.ground(square).terrain == "plain" and not state.ground(square).site
        ]
        plains.sort(key=lambda square: (square not in self.side.posts, distance(square, capital.square)))
        for square in plains[:1]:
            if square in self.side.posts:
                yield orders.Found(self._unused("Town"), square, walls=False), why
            elif near := [unit for unit in self._idle() if distance(unit.square, square) == 1]:
                yield (
                    orders.Move((Pick(handle(near[-1])),), square),
                    f"{why}, which you can found there on the next line",
                )

    def _unused(self, stem: str) -> str:
        names = (f"{stem}{number}" for number in range(1, 9999))
        return next(n for n in names if not (naming.find_city(self.state, self.seat, n) or self.side.called(n)))

    def _production(self) -> Ideas:
        kinds = grouped(self.side.units.values(), lambda unit: unit.kind)
        cities, soldiers = self.state.cities_of(self.seat), (Batch(alerts.SOLDIER),)
        idle = [city for city in cities if not (city.works.queue or city.works.cycle)]
        if (
            idle
            and len(cities) > 1
            and all(city.works.cycle == soldiers for city in cities if city not in idle)
            and len(idle) < len(cities)
        ):
            yield orders.Queue(orders.EVERYONE, soldiers, repeat=True), "cities that you gain later take it up too"
            return
        for city in idle[:2]:
            if city.capital and len(kinds.get(WORKER, ())) < ENOUGH_WORKERS:
                batches = Batch(WORKER, 20), *[Batch(SCOUT, 5)] * (SCOUT not in kinds)
                yield orders.Queue(city.name, batches, adds=True), "Citizens earn your coin, and ten take one turn"
            else:
                yield (
                    orders.Queue(city.name, (Batch(alerts.SOLDIER),), repeat=True),
                    "one a turn; they fight best in numbers",
                )

    def _spells(self) -> Ideas:
        casters = [unit for unit in self.side.units.values() if unit.mana and not unit.acted and not unit.crafting]
        for kind, units in grouped(casters, lambda unit: unit.kind).items():
            first = units[0]
            own = profile(self.state.data, first)
            spells = {spell.effect: spell for spell in own.spellbook if spell.mana <= first.mana}
            near = [square for square in self._contacts() if 0 < distance(square, first.square) <= own.range]
            if "blast" in spells and near:
                yield orders.Cast((Pick(handle(first)),), spells["blast"].name, near[0]), "it strikes every enemy there"
            elif repeating.spell_of(self.state, first):
                continue
            elif "craft" in spells and not any(unit.task for unit in units):
                yield orders.KeepCasting((Pick(kind),), spells["craft"].name), "mana refills every turn, so it is free"
            elif "scry" in spells and not first.task and (goal := self._rival(first.square)):
                yield orders.Cast((Pick(handle(first)),), spells["scry"].name, goal), "it shows who guards that capital"

    def _rival(self, start: Square) -> Square | None:
        """The nearest capital still to be taken."""
        capitals = [self.state.board.capitals[seat] for seat in self.state.living if seat != self.seat]
        return min(capitals, key=lambda square: distance(square, start), default=None)

    def _service(self, groups: Sequence[Group]) -> Ideas:
        state, capital = self.state, self.state.cities_of(self.seat)[0]
        armies = [group for group in groups if group.units[0].army and not group.is_joining]
        loose = [unit.kind for unit in self._soldiers(self._idle()) if unit.square == capital.square and not unit.mana]
        if not armies and len(loose) >= SMALL_ARMY:
            picks = tuple(Pick(kind, idle=True, at=capital.square) for kind in dict.fromkeys(loose))
            yield orders.Army(picks, self._unused("Army")), "one name for all, and they keep together"
        rallies = {city.works.army or city.works.rally for city in state.cities_of(self.seat)}
        if armies and None in rallies and rallies <= {None, armies[0].name}:
            yield orders.Rally(orders.EVERYONE, armies[0].name), "every new unit then joins it by itself"
        for group in (group for group in groups[:20] if not group.task):
            if (strength := len(self._soldiers(group.units))) >= LARGE_ARMY and (goal := self._rival(group.square)):
                memory = self.side.memories.get(goal)
                guards = memory.forces if memory else sight.glimpse(state, self.seat, goal).forces
                if strength >= 2 * sum(guard.count for guard in guards if guard.kind != WORKER):
                    last_seen = f"you last saw {forces(state.setup, guards, 3)} there" if guards else "scout it first"
                    yield orders.Assault(group.picks, goal), f"they breach its walls and push in; {last_seen}"
                return

    def _errands(self) -> Ideas:
        state, idle = self.state, self._idle()
        caches = [ground.square for ground in state.grounds.values() if ground.cache or ground.items]
        for hero in (unit for unit in idle if caches and is_hero(state.data, unit)):
            square = min(caches, key=lambda square: distance(square, hero.square))
            if distance(square, hero.square) <= WORTH_THE_WALK:
                yield orders.Move((Pick(orders.HERO),), square), "an item lies there"
        scouts = [unit for unit in self.side.units.values() if unit.kind == SCOUT]
        spare = [unit for unit in idle if unit.kind == SCOUT]
        if (
            spare
            and len(spare) == len(scouts)
            and (goal := self._rival(spare[0].square))
            and goal not in self.side.posts
        ):
            yield orders.Move((Pick(handle(spare[0])),), goal, hide=True), "you see only where you have a unit"
