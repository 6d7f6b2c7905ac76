"""All that a seat may order next: with its cities here, and with its units in unit_choices.py."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from pbem.engine import Choice, ChoiceGroup, Desk, Order, Preview, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.pieces import Batch, City
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.model.view import View
from pbem.games.lshtg.reports.unit_choices import Survey
from pbem.games.lshtg.rules import cities, production


def preview(desk: Desk[View], draft: Sequence[Order]) -> Preview:
    """A check rolls nothing here, and notes for itself when it has passed over dice or the unseen."""
    found = desk.preview(draft)
    return replace(found, certain=not found.state.unsure)


def choices(desk: Desk[View], preview: Preview) -> Iterator[Choice | ChoiceGroup]:
    assert desk.seat is not None
    state: State = preview.state
    seat = desk.seat
    if not state.round:
        yield from (Choice(orders.Hero(kind)) for kind in state.data.settings.heroes if not preview.orders)
        return
    survey, side = Survey(state, seat), state.sides[seat]
    for city in state.cities_of(seat):
        yield ChoiceGroup([city.name, city.square], _usual(survey, seat, city), _further(survey, city))
    yield from survey.groups()
    locked = (f for f in state.data.units if f.cost is not None and f.name not in side.unlocked)
    yield ChoiceGroup(["unlock"], (Choice(orders.Unlock((f.name,))) for f in locked if f.unlock <= side.coin))


def _usual(survey: Survey, seat: Seat, city: City) -> Iterator[Choice]:
    state = survey.state
    for kind in state.sides[seat].unlocked if len(city.works.queue) < orders.LONGEST_LIST else ():
        if not production.obstacle(survey.draft, seat, city, kind):
            a_turn = max(1, 1 // Fraction(state.data.unit[kind].build_turns or 1))
            yield Choice(orders.Queue(city.name, (Batch(kind, a_turn),), adds=True), city.name)
    yield from _tried(survey, city, [orders.Upgrade(city.name), orders.Repair(city.name)])


def _further(survey: Survey, city: City) -> Iterator[Choice]:
    state, name = survey.state, city.name
    yield from _tried(survey, city, (orders.Buy(name, (e,)) for e in (cities.WALLS, *state.data.enhancement)))
    kinds = state.sides[survey.seat].unlocked
    yield from _tried(survey, city, (orders.Queue(name, (Batch(kind),), repeat=True) for kind in kinds))
    if city.works.queue or city.works.cycle:
        yield Choice(orders.Queue(name), name)
    if city.works.rally or city.works.army:
        yield Choice(orders.Rally(name), name)
    yield from (
        Choice(orders.Rally(name, square), name, square, distant=True) for square in survey.outward(city.square)
    )


def _tried(survey: Survey, city: City, candidates: Iterable[Order]) -> Iterator[Choice]:
    return (Choice(order, city.name) for order in candidates if survey.allows(order))
