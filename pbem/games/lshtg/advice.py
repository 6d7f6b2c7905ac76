"""What needs a player's attention, and orders that would work just now."""

from collections.abc import Iterator, Sequence

from pbem.engine import Block, End, Example, Items, Order, Paragraph, Seat, listed
from pbem.games.lshtg import orders, reference
from pbem.games.lshtg.board import distance
from pbem.games.lshtg.muster import Group
from pbem.games.lshtg.orders import Pick
from pbem.games.lshtg.pieces import Batch
from pbem.games.lshtg.planning import Planner
from pbem.games.lshtg.profiles import profile
from pbem.games.lshtg.rules import economy, levels, sight
from pbem.games.lshtg.rules.carrying import LONGEST_FLIGHT
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.stacks import grouped
from pbem.games.lshtg.state import State, is_simultaneous
from pbem.games.lshtg.wording import coin, handle, label

# For this many rounds a letter also explains the basics.
BEGINNER = 3


def heroes(state: State) -> list[Block]:
    blocks: list[Block] = []
    for figures in (state.data.unit[name] for name in state.data.settings.heroes):
        specials = "".join(f" {special.name}." for special in figures.specials)
        note = (
            f"{reference.calling(figures)}. {reference.figures_line(figures)}.{specials} Upkeep {coin(figures.upkeep)}"
        )
        if figures.upkeep > state.data.settings.coin:
            note += ", far more than you earn at first; unpaid twice, a unit is lost"
        blocks.append(Example(f"hero {next(iter(figures.aliases), figures.name)}", note))
    return [
        Paragraph('Reply with one of these. The others do not learn which. "unit Katie" tells more of one.'),
        *blocks,
    ]


def warnings(state: State, seat: Seat) -> list[Block]:
    side, lines = state.sides[seat], []
    for city in state.cities_of(seat):
        if sight.enemies(state, seat, city.square):
            lines.append(f"Enemies are at {city.name}{', your capital' * city.capital}.")
    if idle := [c.name for c in state.cities_of(seat) if not (c.works.queue or c.works.cycle or c.works.started)]:
        lines.append(f"Nothing is being produced in {listed(idle[:8])}{' and elsewhere' * (len(idle) > 8)}.")
    draft = Draft(state)
    bill = sum(economy.upkeep_of(draft, unit) for unit in side.units.values())
    if bill > side.coin + sum(economy.city_income(draft, seat, city, 0) for city in state.cities_of(seat)):
        lines.append(f"Next turn's upkeep is {coin(bill)}, more than your purse and cities cover without workers.")
    doomed = [
        u
        for u in side.units.values()
        if u.aloft and u.flown == LONGEST_FLIGHT - 1 and state.board.terrain(u.square) == "lava"
    ]
    if doomed:
        lines.append(f"After this turn {label(doomed)} must come down, and will die if still over lava.")
    blocks: list[Block] = [Items(lines[:12])] if lines else []
    banked = grouped((u for u in side.units.values() if u.owed), lambda u: (u.kind, u.abilities, u.owed[0]))
    for (kind, abilities, owed), units in list(banked.items())[:4]:
        figures = state.data.unit[kind]
        options = levels.open_options(figures, abilities, owed)
        choices = listed((reference.explained(figures.ability(name)) for name in options), "or")
        blocks.append(Paragraph(f"A choice for level {owed.level} is waiting for {label(units)}: {choices}."))
        who = Pick(handle(units[0]) if len(units) == 1 else kind)
        # A plan replaces the one before, so the example keeps what is planned for later levels.
        planned = (name for name in units[0].policy.plan if name not in abilities)
        blocks.append(Example(str(orders.Plan((who,), (options[0], *planned)))))
    if len(banked) > 4:
        blocks.append(
            Paragraph(
                f"Other choices wait for {label([unit for units in list(banked.values())[4:] for unit in units])}."
            )
        )
    return blocks


def suggestions(state: State, seat: Seat, groups: Sequence[Group]) -> list[Block]:
    examples: list[Block] = []
    for order, note in _ideas(state, seat, groups):
        if len(examples) < 4 and Planner(state, seat).attempt(order):
            examples.append(Example(str(order), note))
    sealed = "All your orders go in one reply, and stay sealed until everyone's are in."
    how = sealed if is_simultaneous(state.setup) else 'Write one order a line, and finish with "end".'
    going = ' Routes, work and queues go on by themselves, so "end" alone is a fair turn.'
    basics = (
        ' Whoever loses the capital is out. "help" lists the orders, and "hint" offers a whole turn. "unit Warrior", '
        '"unit types" and "unit enhancements" look things up.'
    )
    return [Paragraph(how + (basics if state.round <= BEGINNER else going)), *examples]


def _ideas(state: State, seat: Seat, groups: Sequence[Group]) -> Iterator[tuple[Order, str]]:
    side, cities = state.sides[seat], state.cities_of(seat)
    idle = [group for group in groups if not group.task][:20]
    for city in [city for city in cities if not (city.works.queue or city.works.cycle)][:1]:
        if len(side.units) < 10:
            batches = Batch("Citizen", 10), Batch("Scout", 5), Batch("Warrior", 20)
            yield orders.Queue(city.name, batches), "ten Citizens, five Scouts or one Warrior take a turn"
        else:
            yield orders.Queue(city.name, (Batch("Warrior"),), repeat=True), ""
    busy = {unit.task.goal for unit in side.units.values() if unit.task and unit.task.kind == "work"}
    workers = next((u for group in idle for u in group.units if profile(state.data, u).works and not u.army), None)
    for site, count, note in (
        ("mine", 6, "a mine pays 100 a turn for each miner"),
        ("farm", 1, "a farm pays 100 a turn"),
    ):
        free = [ground.square for ground in state.grounds.values() if ground.site == site and ground.square not in busy]
        if (
            workers
            and free
            and distance(near := min(free, key=lambda s: distance(s, workers.square)), workers.square) < 5
        ):
            yield orders.Work((Pick(workers.kind, count, idle=True),), near), note
    hostile = sight.hostile_cities(state, seat)
    for group in idle:
        fighters = sum(not profile(state.data, unit).unarmed for unit in group.units)
        if fighters >= 15 and hostile:
            goal = min(hostile, key=lambda city: (not city.capital, distance(city.square, group.square)))
            yield orders.Assault(group.picks, goal.square), "they march there, breach its walls and push in"
            break
    caches = [ground.square for ground in state.grounds.values() if ground.cache or ground.items]
    if caches and cities and any(group.name in state.data.settings.heroes for group in idle):
        yield (
            orders.Move((Pick(orders.HERO),), min(caches, key=lambda s: distance(s, cities[0].square))),
            "an item lies there",
        )
    for square in [post for post in sorted(side.posts) if post not in state.cities and not state.ground(post).site][:1]:
        yield orders.Found(f"Town{len(cities) + 1}", square, walls=False), "5,000 on a plain; with walls, 10,000"
    if state.round <= BEGINNER:
        yield orders.Unlock(("Battering Ram",)), "for breaking walls; its city also needs a Siege Workshop"
    yield End(), ""
