"""The position as a letter gives it. Each list has a few lines for what matters most, and counts the rest."""

from collections.abc import Sequence

from pbem.engine import (
    Block,
    Brief,
    Desk,
    Example,
    Fact,
    Items,
    Paragraph,
    Seat,
    Section,
    counted,
    examples,
    listed,
    listing,
)
from pbem.games.lshtg.model.board import distance
from pbem.games.lshtg.model.labels import coin, forces, some
from pbem.games.lshtg.model.pieces import Glimpse
from pbem.games.lshtg.model.state import State, is_simultaneous, last_round
from pbem.games.lshtg.model.view import View
from pbem.games.lshtg.reports import brief_forces, brief_story, position, text_map
from pbem.games.lshtg.reports.sections import alerts, sightings
from pbem.games.lshtg.reports.sections.budget import fitting, run_in
from pbem.games.lshtg.reports.sections.forces import doctrines, planned
from pbem.games.lshtg.reports.sections.forecast import forecast
from pbem.games.lshtg.reports.suggestions import BEGINNER
from pbem.games.lshtg.rules import sight
from pbem.games.lshtg.rules.turn import running_order

_MOST_EXAMPLES, _ALERT_LINES, _SIGHT_LINES = 2, 10, 6
# The end is mentioned when it is so many rounds away.
_NEAR_THE_END = 10


def brief(desk: Desk[View], earlier: Desk[View], happened: Sequence[Fact], report: Sequence[Section]) -> Brief | None:
    view, seat, before = desk.view, desk.seat, earlier.view
    if seat is None or not view.round:
        return None
    state: State = desk.imagine()
    story, news = brief_story.narrate(desk.setup, seat, happened), brief_story.summary(desk.setup, seat, happened)
    if seat not in view.living or desk.pending.ending:
        return Brief(" ".join(news), story, [Section("", text_map.drawn(view, before))])
    income, upkeep = forecast(state, seat)
    purse = f"you have {coin(view.coin)} coin. Next turn's income is {coin(income)}"
    besieged = [city.name for city in view.cities if sight.enemies(state, seat, city.square)]
    news += [f"Enemies are at {some(besieged, 3)}."] * bool(besieged)
    summary = " ".join([purse + f", less {upkeep:,} upkeep" * bool(upkeep) + ".", *news])
    if not before.round:
        # The first round's letter is the one that teaches.
        return Brief(summary, story, report)
    sections, then = {section.title: section for section in report}, earlier.imagine()
    ideas = [idea for idea in examples([sections[position.ADVICE]]) if idea.order != "end"]
    if view.round > BEGINNER:
        # The reasons have been read by now, but a price is worth repeating.
        ideas = [idea if " coin, " in idea.note else Example(idea.order) for idea in ideas]
    policies = doctrines(state, seat)
    changed = ([f"'{order}'" for order in policies] or ["none"]) * (policies != doctrines(then, seat))
    unlocked = Paragraph(f"You can produce {listed(view.unlocked)}.")
    plans = run_in("To be founded when affordable", planned(state, seat), 2)
    parts = [
        Section(position.ATTENTION, _attention(state, then, seat) if sections[position.ATTENTION].blocks else []),
        Section("", [*text_map.drawn(view, before), *_calendar(state)]),
        Section(
            f"Your {counted(len(view.units), 'unit')}",
            [*brief_forces.units(state, seat), *map(Paragraph, run_in("Standing policies now", changed, 4))],
        ),
        Section("Your cities", [*brief_forces.cities(state, view.cities), *map(Paragraph, plans), unlocked]),
        listing("The enemy", _enemy(desk)),
        Section(position.ADVICE, ideas[:_MOST_EXAMPLES]),
    ]
    return Brief(summary, story, parts)


def _attention(state: State, before: State, seat: Seat) -> list[Block]:
    """The options of one new choice are spelt out. The others are named."""
    warnings = alerts.warnings(state, seat)
    lines, waiting = fitting(warnings, _ALERT_LINES), alerts.choices(state, seat)
    lines += [f"The full report has {counted(len(warnings) - len(lines), 'warning')} more."] * (
        len(warnings) > len(lines)
    )
    known = {choice.heading for choice in alerts.choices(before, seat)}
    new = [choice for choice in waiting if choice.heading not in known][:1]
    others = list(dict.fromkeys(choice.who for choice in waiting if choice not in new))
    lines += run_in("Level choices wait, in the order template, for", others, 2)
    blocks: list[Block] = [Items(lines)] if lines else []
    for choice in new:
        options = [f"{order.abilities[0]}: {effect}" for order, effect in choice.options]
        blocks += [Paragraph(choice.heading), Items(options), Example(str(choice.options[0][0]))]
    return blocks


def _calendar(state: State) -> list[Block]:
    names, last = listed(state.setup.names[seat] for seat in running_order(state)), last_round(state.setup)
    words = [f"Orders run in this order: {names}."] * is_simultaneous(state.setup)
    words += [f"The last round is {last}."] * (last - state.round < _NEAR_THE_END)
    return [Paragraph(" ".join(words))] if words else []


def _enemy(desk: Desk[View]) -> list[str]:
    """The largest forces in sight come first. Of those remembered, the latest do, and then the nearest to a city."""
    view, setup = desk.view, desk.setup

    def size(glimpse: Glimpse) -> int:
        return sum(group.count for group in glimpse.forces if group.owner in view.living)

    def described(glimpse: Glimpse) -> str:
        living = [group for group in glimpse.forces if group.owner in view.living]
        return f"{forces(setup, living, 3).replace('; ', ' and ')} at {glimpse.square}"

    def nearness(glimpse: Glimpse) -> int:
        return min((distance(glimpse.square, city.square) for city in view.cities), default=0)

    foreign = [g for g in view.sight if g.city and g.city.owner != view.seat]
    met = sorted((g for g in view.sight if size(g) and g not in foreign), key=size, reverse=True)
    capitals = [g for g in view.memories if g.city and g.city.capital and g.city.owner in view.living]
    recalled = sorted(
        (g for g in view.memories if size(g) and g not in capitals), key=lambda g: (-g.round, nearness(g))
    )
    return [
        *fitting([line for glimpse in foreign for line in sightings.seen(setup, view, glimpse)], _SIGHT_LINES),
        *run_in("In sight", [described(glimpse) for glimpse in met], _SIGHT_LINES - 1),
        *run_in("Capitals", [_capital(desk, glimpse) for glimpse in capitals], 3),
        *run_in("Last seen", [f"{described(glimpse)} (round {glimpse.round})" for glimpse in recalled], 4),
    ]


def _capital(desk: Desk[View], memory: Glimpse) -> str:
    assert memory.city and memory.city.owner is not None
    guards = counted(sum(group.count for group in memory.forces), "unit")
    walls = f"walls {sum(memory.city.walls):,}"
    when = f"round {memory.round}: {guards}, {walls}" if memory.round else "not seen yet"
    return f"{desk.setup.names[memory.city.owner]}'s {memory.square} ({when})"
