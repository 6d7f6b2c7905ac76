"""A seat's position. Each list is cut to what a phone can bear, and the order template has the rest."""

from collections.abc import Sequence
from fractions import Fraction

from pbem.engine import Attachment, Block, Desk, Diagram, Items, Paragraph, Seat, Section, Table, listed
from pbem.games.lshtg.model.labels import clipped, coin, roster, some
from pbem.games.lshtg.model.state import State, is_simultaneous, last_round
from pbem.games.lshtg.model.view import View
from pbem.games.lshtg.reports import help_topics, suggestions, text_map
from pbem.games.lshtg.reports.sections import alerts, forces, sightings
from pbem.games.lshtg.reports.sections.forecast import forecast
from pbem.games.lshtg.reports.sections.template import template
from pbem.games.lshtg.rules.opening import HERO
from pbem.games.lshtg.rules.turn import running_order

ATTENTION, ADVICE = "Needs your attention", "What you can do"
_PLURALS = {"City": "Cities", "Farm": "Farms", "Mine": "Mines"}
MOST_OFFICERS = 8


def report(desk: Desk[View]) -> list[Section]:
    view, seat, state = desk.view, desk.seat, desk.imagine()
    if not view.board.rows:
        return []
    the_map = Section("The map", [*text_map.drawn(view), Paragraph(_players(state))])
    if seat is None or seat not in view.living:
        return [the_map]
    if not view.round:
        asked = desk.question and desk.question.kind == HERO
        asking = [Section(ADVICE, suggestions.heroes(state))] if asked else []
        return [*asking, Section("How to play", [Items(help_topics.basics(state.data))]), the_map]
    groups, doing = forces.groups(state, seat), list[Block]()
    if desk.question:
        ideas = suggestions.ideas(state, seat, groups)
        doing = [*suggestions.what_to_do(state, seat, ideas), template(state, seat, groups, ideas)]
    # Sealed orders may already have seen to it all.
    settled = desk.pending.ending or (not desk.question and is_simultaneous(desk.setup))
    cities, armies = sightings.remembered(desk.setup, view)
    return [
        Section(ATTENTION, [] if settled else alerts.alerts(state, seat)),
        Section(ADVICE, doing),
        Section("Your forces", _forces(state, seat, groups)),
        Section("Your cities", _cities(state, view)),
        Section("In sight", _listing(sightings.in_sight(desk.setup, view), 15, "square")),
        Section("Remembered", _listing([*cities, *armies], len(cities) + 8, "older sighting", ", marked on the map")),
        Section("Coin", [*_ledger(view), *([] if desk.pending.ending else [_next_turn(state, seat)])]),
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


def _next_turn(state: State, seat: Seat) -> Paragraph:
    income, upkeep = forecast(state, seat)
    return Paragraph(f"As things stand, next turn's income is {coin(income)}, and its upkeep {upkeep:,}.")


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
            alike[0][1] if len(alike) == 1 else kind,
        )
        for kind, alike in kinds.items()
    ]
    return [Diagram(lines(rows)), Attachment("ledger.txt", clipped([f"# {line}" for line in lines(entries)], 5_000))]


def _cities(state: State, view: View) -> list[Block]:
    alike: dict[str, list[str]] = {}
    for city in view.cities:
        words = f"{'your capital, ' * city.capital}{forces.fabric(city)}. {forces.producing(state, city.works)}"
        alike.setdefault(words, []).append(f"{city.name} ({city.square})")
    plans = [] if view.seat is None else forces.planned(state, view.seat)
    lines = [f"{some(names)}: {words}" for words, names in alike.items()]
    return [
        *_listing(lines, 10, "line", ", in the order template"),
        *[Paragraph(f"To be founded when affordable: {some(plans)}.")] * bool(plans),
        Paragraph(f"You can produce {listed(view.unlocked)}."),
    ]


def _forces(state: State, seat: Seat, groups: Sequence[forces.Group]) -> list[Block]:
    side = state.sides[seat]
    if not side.units:
        return [Paragraph("You have no units.")]
    officers = forces.officers(state, seat)
    doctrines = forces.doctrines(state, seat)
    zones = [f"Your lethal zone reaches {z.reach} from {z.centre} for {z.turns} more turns." for z in side.zones]
    blocks: list[Block] = [Paragraph(f"{len(side.units):,} in all: {roster(side.units.values(), 12)}.")] * (
        len(groups) > 1
    )
    blocks.append(Table(("Square", "Who", "Doing"), [forces.row(state, group) for group in groups[:20]]))
    blocks += _more(len(groups) - 20, "group", ", in the order template")
    if officers:
        blocks += [Paragraph("Leaders, casters and named units:"), *_listing(officers, MOST_OFFICERS, "line")]
    if len(officers) > MOST_OFFICERS:
        blocks.append(Attachment("officers.txt", clipped([f"# {line}" for line in officers], 5_000)))
    if doctrines:
        blocks += [Paragraph("Standing policies:"), *_listing([f"As set by '{d}'" for d in doctrines], 6, "line")]
    return [*blocks, *_listing(zones, 4, "zone")]
