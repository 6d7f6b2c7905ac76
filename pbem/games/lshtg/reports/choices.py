"""All that a seat may order next: with what produces here, and with its units in unit_choices.py."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from pbem.engine import Choice, ChoiceGroup, Desk, Order, Preview
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.labels import handle
from pbem.games.lshtg.model.pieces import Batch, City, Works
from pbem.games.lshtg.model.profiles import plain_profile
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
    for producer in production.producers(survey.draft, seat):
        works = _Works(survey, producer)
        yield ChoiceGroup([works.piece, works.name, producer.square], works.usual(), works.further())
    yield from survey.groups()
    yield ChoiceGroup(["founding"], (Choice(orders.CancelFounding(plan.name)) for plan in side.planned))
    locked = (f for f in state.data.units if f.cost is not None and f.name not in side.unlocked)
    yield ChoiceGroup(["unlock"], (Choice(orders.Unlock((f.name,))) for f in locked if f.unlock <= side.coin))


class _Works:
    """A city, or a unit that produces."""

    def __init__(self, survey: Survey, producer: production.Producer) -> None:
        self.survey, self.producer, self.works = survey, producer, producer.works or Works()
        self.name = producer.name if isinstance(producer, City) else handle(producer)
        self.piece = self.name if isinstance(producer, City) else survey.mark(producer.square)

    def _choice(self, order: Order, place: Square | None = None) -> Choice:
        """A unit's rally point is unlikely, or it would be taken for its own move."""
        if isinstance(self.producer, City):
            return Choice(order, self.piece, place, distant=bool(place))
        return Choice(order, self.piece, place, part=self.name, unlikely=bool(place), distant=bool(place))

    def _for_a_city(self, candidates: Iterable[Order]) -> Iterator[Choice]:
        return map(self._choice, filter(self.survey.allows, candidates if isinstance(self.producer, City) else ()))

    def _kinds(self) -> list[str]:
        draft, seat = self.survey.draft, self.survey.seat
        return [kind for kind in self.survey.side.unlocked if not production.obstacle(draft, seat, self.producer, kind)]

    def usual(self) -> Iterator[Choice]:
        for kind in self._kinds() if len(self.works.queue) < orders.LONGEST_LIST else ():
            a_turn = max(1, 1 // Fraction(self.survey.state.data.unit[kind].build_turns or 1))
            yield self._choice(orders.Queue(self.name, (Batch(kind, a_turn),), adds=True))
        yield from self._for_a_city([orders.Upgrade(self.name), orders.Repair(self.name)])

    def further(self) -> Iterator[Choice]:
        name, works, survey = self.name, self.works, self.survey
        yield from self._for_a_city(
            orders.Buy(name, (each,)) for each in (cities.WALLS, *survey.state.data.enhancement)
        )
        yield from (self._choice(orders.Queue(name, (Batch(kind),), repeat=True)) for kind in self._kinds())
        if works.queue or works.cycle:
            yield self._choice(orders.Queue(name))
        if works.rally or works.army or works.rallies:
            yield self._choice(orders.Rally(name))
        yield from (self._choice(orders.Rally(name, square), square) for square in survey.outward(self.producer.square))
        # A type's own rally point is offered where it is of most use: an army, or a site for workers.
        armies = sorted({unit.army for unit in survey.side.units.values()} - {""})
        for kind in dict.fromkeys(batch.kind for batch in (*works.queue, *works.cycle)):
            own = plain_profile(survey.state.data, kind)
            goals = [*armies, *(survey.sites if own.works and own.unarmed else ())]
            yield from (self._choice(orders.Rally(name, goal, (kind,))) for goal in goals)
