"""A seat's position. Each list is cut to what a phone can bear, and the order template has the rest."""

from collections.abc import Sequence
from fractions import Fraction

from pbem.engine import Attachment, Block, Desk, Diagram, Items, Paragraph, Seat, Section, Setup, Table, listed
from pbem.games.lshtg import advice, drawing, muster, narration
from pbem.games.lshtg.orders import Pick
from pbem.games.lshtg.pieces import City, Glimpse, Sighting
from pbem.games.lshtg.rules.opening import HERO
from pbem.games.lshtg.rules.turn import running_order
from pbem.games.lshtg.state import State, is_simultaneous, last_round
from pbem.games.lshtg.template import template
from pbem.games.lshtg.view import View
from pbem.games.lshtg.wording import census, clipped, coin, roster

_PLURALS = {"City": "Cities", "Farm": "Farms", "Mine": "Mines"}


def report(desk: Desk[View]) -> list[Section]:
    view, seat, state = desk.view, desk.seat, desk.imagine()
    if not view.board.rows:
        return []
    the_map = Section("The map", [*drawing.drawn(view), Paragraph(_players(state))])
    if seat is None or seat not in view.living:
        return [the_map]
    if not view.round:
        asked = desk.question and desk.question.kind == HERO
        return [Section("What you can do", advice.heroes(state) if asked else []), the_map]
    groups = muster.groups(state, seat)
    doing = [*advice.suggestions(state, seat, groups), template(state, seat, groups)] if desk.question else []
    return [
        Section("Needs your attention", advice.warnings(state, seat) if not desk.pending.ending else []),
        Section("What you can do", doing),
        Section("Coin", _ledger(view)),
        Section("Your cities", _cities(state, view)),
        Section("Your forces", _forces(state, seat, groups)),
        Section("In sight", _listing([line for g in view.sight for line in _seen(desk.setup, view, g)], 15, "square")),
        Section("Remembered", _memories(desk.setup, view)),
        the_map,
    ]


def _listing(lines: Sequence[str], most: int, what: str, where: str = "") -> list[Block]:
    shown = [line if len(line) <= 300 else line[:297] + "..." for line in lines[:most]]
    return [Items(shown), *_more(len(lines) - most, what, where)] if lines else []


def _more(more: int, what: str, where: str) -> list[Block]:
    return [Paragraph(f"And {more:,} more {what}{'s' * (more > 1)}{where}.")] if more > 0 else []


def _players(state: State) -> str:
    names = [f"{state.setup.names[seat]} ({state.board.capitals[seat]})" for seat in running_order(state)]
    rotating = is_simultaneous(state.setup)
    order = "This round, orders run in this order" if rotating else "The order of play"
    return f"{order}, with each capital: {listed(names)}. The last round is {last_round(state.setup)}."


def _ledger(view: View) -> list[Block]:
    """It adds up exactly. A long one has a line for each kind of entry, and comes in full as a file."""
    entries = [(Fraction(entry.amount), entry.reason) for entry in view.ledger]
    opening = Fraction(view.coin) - sum(amount for amount, _ in entries)

    def lines(rows: Sequence[tuple[Fraction, str]]) -> list[str]:
        changes = [("+" * (amount > 0) + coin(amount), reason) for amount, reason in rows]
        table = [(coin(opening), "Brought forward"), *changes, (coin(view.coin), "In hand")]
        width = max(len(amount) for amount, _ in table)
        return [f"{amount:>{width}}  {reason}" for amount, reason in table]

    if len(entries) <= 12:
        return [Diagram(lines(entries))]
    kinds: dict[str, list[tuple[Fraction, str]]] = {}
    for amount, reason in entries:
        kinds.setdefault(_PLURALS.get(word := reason.split()[0], word), []).append((amount, reason))
    rows = [
        (
            sum((amount for amount, _ in alike), Fraction(0)),
            alike[0][1] if len(alike) == 1 else f"{kind}, {len(alike)} entries",
        )
        for kind, alike in kinds.items()
    ]
    return [Diagram(lines(rows)), Attachment("ledger.txt", clipped([f"# {line}" for line in lines(entries)], 5_000))]


def _cities(state: State, view: View) -> list[Block]:
    alike: dict[str, list[str]] = {}
    for city in view.cities:
        words = f"{'your capital, ' * city.capital}{muster.fabric(city)}. {muster.producing(state, city.works)}"
        alike.setdefault(words, []).append(f"{city.name} ({city.square})")
    lines = [f"{_some(names)}: {words}" for words, names in alike.items()]
    return [
        *_listing(lines, 10, "line", ", in the order template"),
        Paragraph(f"You can produce {listed(view.unlocked)}."),
    ]


def _some(names: Sequence[str]) -> str:
    return listed([*names[:8], *[f"{len(names) - 8} more"] * (len(names) > 8)])


def _forces(state: State, seat: Seat, groups: Sequence[muster.Group]) -> list[Block]:
    side = state.sides[seat]
    if not side.units:
        return [Paragraph("You have no units.")]
    notable = [unit for unit in side.units.values() if muster.is_notable(state, unit)]
    notable.sort(
        key=lambda unit: (state.data.unit[unit.kind].group != "hero", not unit.name, -unit.level, not unit.mana)
    )
    particulars = [muster.particulars(state, unit) for unit in notable[:400]]
    policies = [str(order) for d in side.doctrines for order in muster.policy_orders((Pick(d.scope),), d.policy)]
    zones = [f"Your lethal zone reaches {z.reach} from {z.centre} for {z.turns} more turns." for z in side.zones]
    blocks: list[Block] = [Paragraph(f"{len(side.units):,} in all: {roster(side.units.values(), 12)}.")] * (
        len(groups) > 1
    )
    blocks.append(Table(("Square", "Who", "Doing"), [muster.row(state, group) for group in groups[:20]]))
    blocks += _more(len(groups) - 20, "group", ", in the order template")
    if notable:
        blocks += [
            Paragraph("Leaders, casters and named units:"),
            *_listing(particulars[:6] + [""] * len(notable[6:]), 6, "such unit"),
        ]
        blocks += [Attachment("officers.txt", clipped([f"# {line}" for line in particulars], 5_000))] * (
            len(notable) > 6
        )
    if policies:
        blocks += [
            Paragraph("Standing policies:"),
            *_listing([f"As set by '{policy}'" for policy in policies], 6, "line"),
        ]
    return [*blocks, *_listing(zones, 4, "zone")]


def _place(group: Sighting) -> str:
    return "aloft" if group.aloft else group.section.title() * (group.section != "outside")


def _by_place(groups: Sequence[Sighting]) -> str:
    """For a crowd, levels and wounds are only counted."""
    parts = []
    for place in dict.fromkeys(map(_place, groups)):
        here = [group for group in groups if _place(group) == place]
        veterans, wounded = sum(g.count for g in here if g.level > 1), sum(g.count for g in here if g.wounds)
        marks = [place, f"{veterans:,} above level 1" * bool(veterans), f"{wounded:,} wounded" * bool(wounded)]
        parts.append(census((g.kind, g.count) for g in here) + f" ({', '.join(filter(None, marks))})" * any(marks))
    return ", ".join(parts)


def _sighting(group: Sighting) -> str:
    place = _place(group)
    level, wounds = f"level {group.level}" * (group.level > 1), f"{group.wounds} wounds" * bool(group.wounds)
    marks = [level, "leader" * bool(group.lucky), "unkilled" * group.unkilled, wounds, place, "hidden" * group.hidden]
    return f"{group.count:,} {group.kind}" + f" ({', '.join(filter(None, marks))})" * any(marks)


def _city(setup: Setup, city: City) -> str:
    whose = (
        "the unowned city"
        if city.owner is None
        else f"{setup.names[city.owner]}'s {'capital' if city.capital else 'city'}"
    )
    return f"{whose} {city.name}, {muster.fabric(city)}"


def _enemies(setup: Setup, forces: Sequence[Sighting]) -> list[str]:
    parts = []
    for owner in sorted({group.owner for group in forces}):
        groups = [group for group in forces if group.owner == owner]
        words = ", ".join(map(_sighting, groups)) if len(groups) <= 6 else _by_place(groups)
        parts.append(f"{setup.names[owner]}'s {words}")
    return parts


def _seen(setup: Setup, view: View, glimpse: Glimpse) -> list[str]:
    parts = [_city(setup, glimpse.city)] if glimpse.city and glimpse.city.owner != view.seat else []
    parts += _enemies(setup, glimpse.forces)
    if corpses := [
        corpse for remains in view.remains if remains.square == glimpse.square for corpse in remains.corpses
    ]:
        parts.append(f"corpses of {census(((corpse.kind, corpse.count) for corpse in corpses), 4)}")
    if glimpse.ground and glimpse.ground.items:
        parts.append(f"lying there, {listed(glimpse.ground.items[:6])}")
    return [f"{glimpse.square}: {'; '.join(parts)}."] if parts else []


def _memories(setup: Setup, view: View) -> list[Block]:
    def date(memory: Glimpse) -> str:
        return f"round {memory.round}" if memory.round else "at the start"

    capitals, armies, towns = [], [], dict[str, list[str]]()
    for memory in sorted(view.memories, key=lambda memory: -memory.round):
        living = [group for group in memory.forces if group.owner in view.living]
        # What a scry or a passing scout found reaches its owner only as a memory, so a fresh one is told in full.
        fresh = memory.round >= view.round - 1
        forces = "; ".join(_enemies(setup, living)) if fresh else narration.forces(setup, living)
        city = memory.city
        if city and city.capital and city.owner in view.living:
            capitals.append(
                f"{memory.square}, {date(memory)}: {'; '.join(filter(None, [_city(setup, city), forces]))}."
            )
            continue
        if city:
            whose = (
                f"{setup.names[city.owner]}'s" if city.owner is not None and city.owner in view.living else "Unowned"
            )
            towns.setdefault(whose, []).append(f"{memory.square} ({'walled, ' * any(city.walls)}{date(memory)})")
        if forces:
            armies.append(f"{memory.square}, {date(memory)}: {forces}.")
    lines = [*capitals, *(f"{whose} cities: {_some(squares)}." for whose, squares in towns.items()), *armies]
    return _listing(lines, len(lines) - len(armies) + 8, "older sighting", ", marked on the map")
