"""What needs a player's attention: danger first, then waste, then the choices that new levels have brought."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pbem.engine import Block, Example, Items, Paragraph, Seat, counted
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.labels import census, coin, forces, handle, is_hero, label, roster, some
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.model.pieces import Batch, City, Sighting, Unit
from pbem.games.lshtg.model.profiles import STACK, plain_profile, profile
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.reports import help_topics, reference
from pbem.games.lshtg.rules import economy, naming, sight
from pbem.games.lshtg.rules.carrying import LONGEST_FLIGHT
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.stacks import grouped

MOST_LINES, MOST_CHOICES = 12, 6
# So many armed enemies, seen so near a city, are worth a warning.
THREAT, NEAR = 5, 3
# So many turns before a mine is exhausted, and coin for so many cities, are worth one too.
RUNNING_OUT, HOARD = 2, 2
SOLDIER = "Warrior"


class Choice(NamedTuple):
    """Each option is the order that takes it, and what it gives."""

    who: str
    level: int
    options: Sequence[tuple[orders.Plan, str]]

    @property
    def heading(self) -> str:
        return f"A choice for level {self.level} is waiting for {self.who}:"


def alerts(state: State, seat: Seat) -> list[Block]:
    lines = warnings(state, seat)
    blocks: list[Block] = [Items(lines[:MOST_LINES])] if lines else []
    waiting = choices(state, seat)
    for choice in waiting[:MOST_CHOICES]:
        blocks += [Paragraph(choice.heading), *(Example(str(order), note) for order, note in choice.options)]
    if more := len(waiting[MOST_CHOICES:]):
        blocks.append(Paragraph(f"The order template has {counted(more, 'more choice')}."))
    return blocks


def warnings(state: State, seat: Seat) -> list[str]:
    return [*_dangers(state, seat), *_waste(state, seat)]


def _dangers(state: State, seat: Seat) -> Iterator[str]:
    side, cities = state.sides[seat], state.cities_of(seat)
    for city in cities:
        if enemies := sight.enemies(state, seat, city.square):
            walls = f"Its walls have {sum(city.walls):,} HP" if any(city.walls) else "It has no wall standing"
            yield (
                f"Enemies are at {city.name}{', your capital' * city.capital}: {roster(enemies, 3)}. "
                f"{walls}, and you have {roster(side.at(city.square), 3) or 'nobody'} there."
                + _shut_in(city, side.at(city.square), enemies)
                + _sent_out(state, city, enemies)
            )
        inside = (g for g in sight.glimpse(state, seat, city.square).forces if g.hidden and g.section != "outside")
        if intruders := census((group.kind, group.count) for group in inside):
            yield (
                f"Enemies hide inside {city.name}{', your capital' * city.capital}: {intruders}. They close their "
                "section, and you cannot attack them until a unit with a good Spot finds them."
            )
    own = {city.square for city in cities}
    seen = [sight.glimpse(state, seat, square) for square in sight.in_sight(state, seat) if square not in own]
    lately = (memory for memory in side.memories.values() if memory.round >= state.round - 1)
    for glimpse in (*seen, *lately) if cities else ():
        armed = [g for g in glimpse.forces if g.owner in state.living and _is_armed(state, g.kind)]
        if sum(group.count for group in armed) >= THREAT:
            city = min(cities, key=lambda city: distance(city.square, glimpse.square))
            if (far := distance(city.square, glimpse.square)) <= NEAR:
                where = f"{glimpse.square}, {counted(far, 'square')} from {city.name}"
                yield f"{forces(state.setup, armed, 3)} were seen at {where}.{_flock(state, armed)}"
    if met := [glimpse.square for glimpse in seen if glimpse.forces and glimpse.square in side.posts]:
        yield f"Enemies share a square with your units at {some(met)}."
    yield from _unguarded(state, seat)
    marching = (unit for unit in side.units.values() if unit.army and _is_bound_for_battle(state, unit))
    for army, members in grouped(marching, lambda unit: unit.army).items():
        if (parts := len({unit.square for unit in members})) > 1:
            order = orders.Move((Pick(army),), naming.main_body(members))
            yield f'{army} is in {parts} squares, and each part marches and fights alone. To gather it: "{order}".'
    tired = (unit for unit in side.units.values() if unit.aloft and unit.flown == LONGEST_FLIGHT - 1)
    if doomed := [unit for unit in tired if state.board.terrain(unit.square) == "lava"]:
        yield f"After this turn {label(doomed)} must come down, and will die if still over lava."
    draft = Draft(state)
    bill = sum(economy.upkeep_of(draft, unit) for unit in side.units.values())
    if bill > side.coin + sum(economy.city_income(draft, seat, city, 0) for city in cities):
        yield f"Next turn's upkeep is {coin(bill)}, more than your purse and cities cover without workers."


def _is_bound_for_battle(state: State, unit: Unit) -> bool:
    if not (task := unit.task) or task.kind != "move":
        return bool(task and task.kind in ("capture", "raze"))
    return bool(sight.enemies(state, unit.owner, task.goal))


def _is_armed(state: State, kind: str) -> bool:
    return not plain_profile(state.data, kind).unarmed


def _unguarded(state: State, seat: Seat) -> Iterator[str]:
    """One soldier kills any number of the unarmed in a single battle."""
    side, cities = state.sides[seat], sight.hostile_cities(state, seat)
    homes = [city.square for city in state.cities_of(seat) if city.capital]
    bound = (unit for unit in side.units.values() if unit.task and unit.task.kind in ("work", "move"))
    for goal, units in grouped(bound, lambda unit: unit.task.goal if unit.task else "").items():
        coming = [unit for unit in units if unit.square != goal]
        if len(coming) < THREAT or any(_is_armed(state, unit.kind) for unit in (*units, *side.at(goal))):
            continue
        is_seen = sight.sees(state, seat, goal)
        known = sight.glimpse(state, seat, goal) if is_seen else side.memories.get(goal)
        armed = [g for g in (known.forces if known else ()) if g.owner in state.living and _is_armed(state, g.kind)]
        if armed:
            why = f"where you {'see' if is_seen else 'last saw'} {forces(state.setup, armed, 3)}"
        elif not is_seen and any(distance(goal, c.square) <= distance(goal, home) for c in cities for home in homes):
            why = "which you cannot see, and which lies as near to an enemy city as to your capital"
        else:
            continue
        yield f"{roster(coming, 3)} are going unguarded to {goal}, {why}. One soldier could kill them all."


def _sent_out(state: State, city: City, enemies: Sequence[Unit]) -> str:
    points = (city.works.rally_point(batch.kind) for batch in (*city.works.queue, *city.works.cycle))
    leaving = any(point.army or point.square not in (None, city.square) for point in points)
    if not leaving or not any(_is_armed(state, unit.kind) for unit in enemies):
        return ""
    return f' Its new units will be attacked as they leave. To keep them in: "{orders.Rally(city.name)}".'


def _flock(state: State, groups: Sequence[Sighting]) -> str:
    """Their number says little of how hard they strike."""
    for kind, alike in grouped(groups, lambda group: group.kind).items():
        own = plain_profile(state.data, kind)
        others = min(sum(group.count for group in alike), STACK // own.slot) - 1
        if own.flock_damage and others >= THREAT:
            return f" In one stack, each {kind} does {own.flock_damage * others} more damage."
    return ""


def _shut_in(city: City, guards: Sequence[Unit], enemies: Sequence[Unit]) -> str:
    if not guards or any(u.section != "garrison" for u in guards) or any(u.section != "outside" for u in enemies):
        return ""
    return (
        f' From the Garrison they cannot attack: "{orders.Enter((Pick(orders.EVERYONE, at=city.square),), "walls")}".'
    )


def _waste(state: State, seat: Seat) -> Iterator[str]:
    if idle := [c.name for c in state.cities_of(seat) if not (c.works.queue or c.works.cycle or c.works.started)]:
        endless = orders.Queue(idle[0], (Batch(SOLDIER),), repeat=True)
        yield f'Nothing is being produced in {some(idle)}. A queue such as "{endless}" never runs out.'
    yield from _unemployed(state, seat)
    yield from _unpaid_work(state, seat)
    side = state.sides[seat]
    bound = {unit.task.goal for unit in side.units.values() if unit.task} if side.planned else set()
    for plan in side.planned:
        if plan.square not in side.posts and plan.square not in bound:
            yield f"{plan.name} cannot be founded until you send a unit to {plan.square}."
    yield from _stragglers(state, seat)
    yield from _spent_mines(state, seat)
    if not side.planned and (count := side.coin // help_topics.open_city_cost(state.data)) >= HOARD:
        yield f"Your coin earns nothing. It would found {count:,} cities without walls, each making a unit a turn."


def _spent_mines(state: State, seat: Seat) -> Iterator[str]:
    """In time for the miners to be sent to the next, since one of them restores a mine as fast as all."""
    crews = grouped((unit for unit in state.sides[seat].units.values() if unit.working), lambda unit: unit.square)
    for square, crew in sorted(crews.items()):
        ground = state.ground(square)
        if ground.site == "mine" and (left := economy.MINE_LASTS - ground.worked) <= RUNNING_OUT:
            when = "This is the last turn" if left == 1 else f"There are {left} turns left"
            words = f"{when} of mining at {square}. Restoring a mine pays nothing for ten turns."
        elif ground.site == "old mine" and len(crew) > 1:
            words = f"{len(crew):,} workers restore {square} unpaid, and one would do it as fast."
        else:
            continue
        if len(crew) > 1 and (site := _next_mine(state, square)):
            spare = Pick(crew[0].kind, sum(unit.kind == crew[0].kind for unit in crew) - 1 or None, at=square)
            words += f' For the next mine: "{orders.Work((spare,), site)}".'
        yield words


def _next_mine(state: State, start: Square) -> Square | None:
    """A fresh mine, or a mountain to dig one in, whichever would pay sooner."""
    waits = {
        ground.square: distance(start, ground.square) + economy.DIGGING_TAKES * (ground.terrain == "mountain")
        for ground in map(state.ground, state.board.around(start, economy.RESTORING_TAKES - RUNNING_OUT))
        if ground.terrain == "mountain" or (ground.site == "mine" and ground.worked < economy.MINE_LASTS // 2)
    }
    return min(waits, key=waits.__getitem__, default=None)


def _unemployed(state: State, seat: Seat) -> Iterator[str]:
    """Those of an army too. If they are a city's recruits, a rally point would spare the player the order."""
    if not (workers := idle_workers(state, seat, enrolled=True)):
        return
    crews = grouped(workers, lambda unit: unit.square)
    square = max(crews, key=lambda square: len(crews[square]))
    kind, city = crews[square][0].kind, state.cities.get(square)
    words = f"No work has been given to {roster(workers)} at {some(list(crews), 3)}."
    if state.ground(square).site in ("mine", "old mine"):
        words += f' To set them to it: "{orders.Work((Pick(kind, at=square),), square)}".'
    elif city and any(batch.kind == kind for batch in (*city.works.queue, *city.works.cycle)):
        point, goals = city.works.rally_point(kind), crews_of(state, seat)
        mines = [goal for goal in goals if state.ground(goal).site == "mine" and not state.data.settings.miners]
        if mines and not (point.square or point.army):
            words += f' To send all new ones to work: "{orders.Rally(city.name, mines[0], (kind,))}".'
    yield words


def crews_of(state: State, seat: Seat) -> dict[Square, int]:
    """How many work at each site or are on their way there, the most first."""
    tasks = (unit.task for unit in state.sides[seat].units.values() if unit.task)
    return dict(Counter(task.goal for task in tasks if task.kind == "work").most_common())


def _unpaid_work(state: State, seat: Seat) -> Iterator[str]:
    places = {"farm": 1, "mine": state.data.settings.miners}
    crews = {square: (count, places.get(state.ground(square).site)) for square, count in crews_of(state, seat).items()}
    if spare := [f"{count - most:,} at {square}" for square, (count, most) in crews.items() if most and count > most]:
        limit = f", and a mine {places['mine']}" * bool(places["mine"])
        yield f"Some workers add nothing, since a farm pays only one{limit}: {some(spare, 3)}."


def _stragglers(state: State, seat: Seat) -> Iterator[str]:
    """To be put in an army is not to be sent to it."""
    enrolled = (unit for unit in state.sides[seat].units.values() if unit.army)
    for army, members in grouped(enrolled, lambda unit: unit.army).items():
        camp = naming.main_body(members)
        if apart := [unit for unit in members if unit.square != camp and not (unit.task or unit.carrier)]:
            squares = list(dict.fromkeys(unit.square for unit in apart))
            who: tuple[Pick, ...] = (Pick(army, at=squares[0]),)
            if any(unit.task for unit in members if unit.square == squares[0]):
                # The army's name would take its workers there off their work.
                who = tuple(Pick(handle(unit)) for unit in apart if unit.square == squares[0])[: orders.LONGEST_LIST]
            order = orders.Move(who, camp)
            yield f'{army} has {roster(apart, 3)} standing apart at {some(squares)}. To gather it: "{order}".'


def idle_workers(state: State, seat: Seat, *, enrolled: bool = False) -> list[Unit]:
    """Only those who are good for nothing else. One who holds the square of a planned city is not idle."""
    side = state.sides[seat]
    settlers = {min(side.posts[plan.square]) for plan in side.planned if plan.square in side.posts}
    idle = (
        u for u in side.units.values() if not (u.task or u.carrier or u.number in settlers) and (enrolled or not u.army)
    )
    return [unit for unit in idle if (own := profile(state.data, unit)).works and own.unarmed]


def choices(state: State, seat: Seat) -> list[Choice]:
    """Every waiting choice, with the options that are open or that an earlier choice could open."""
    found, plans = [], defaultdict[str, set[tuple[str, ...]]](set)
    for unit in state.sides[seat].units.values():
        plans[unit.kind].add(unit.policy.plan)
    waiting = (unit for unit in state.sides[seat].units.values() if unit.owed)
    for units in grouped(waiting, lambda u: (u.kind, u.abilities, u.owed, u.policy.plan)).values():
        first, figures = units[0], state.data.unit[units[0].kind]
        # A plan for the type spares the player the same choice for each later unit, unless some have their own.
        is_for_type = len(units) > 6 or (len(plans[first.kind]) == 1 and not is_hero(state.data, first))
        who = (Pick(first.kind),) if is_for_type else tuple(Pick(handle(unit)) for unit in units)
        # A plan replaces the one before, so each order keeps what is still of use.
        later = [name for name in first.policy.plan if is_for_type or name not in first.abilities]
        within_reach = {"", *first.abilities}
        for owed in first.owed:
            untaken = (figures.ability(name) for name in owed.options if name not in first.abilities)
            abilities = [ability for ability in untaken if ability.needs in within_reach]
            within_reach.update(ability.name for ability in abilities)
            options = [
                (orders.Plan(who, tuple(dict.fromkeys((ability.name, *later)))), reference.effect(ability))
                for ability in abilities
            ]
            found += [Choice(label(units), owed.level, options)] * bool(options)
    return found
