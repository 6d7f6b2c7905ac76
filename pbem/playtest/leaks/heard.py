"""What a move, or one step of it, tells one reader by each route."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, islice
from typing import Any

from pbem.engine.records import Seat, Told, working_copy
from pbem.engine.run import Decision, Play
from pbem.playtest.leaks.paths import MISSING


@dataclass
class Heard:
    decision: Decision
    reader: Seat | None
    is_move: bool
    start: Play

    @cached_property
    def facts(self) -> list[Told]:
        return [told for told in self.decision.facts if told.reaches(self.reader)]

    @cached_property
    def routes(self) -> dict[str, list[Any]]:
        pending, results = self.decision.play.pending, self.decision.results
        return {
            "fact": [told.fact for told in self.facts],
            "refusal": [result.note for result in results if result.seat == self.reader and result.note],
            "question": [prompt.question for prompt in pending.prompts if prompt.question.seat == self.reader],
            # Only those that are left at a pause reach a desk.
            "pending step": list(pending.steps) if self.is_move else [],
        }

    @cached_property
    def shape(self) -> dict[str, list[tuple[type, int, int]]]:
        """For each item: its class, its place among its like, which says whose it is, and how many are told."""
        counts, places = Counter[type](), []
        for told in self.decision.facts:
            counts[type(told.fact)] += 1
            places += [counts[type(told.fact)]] * told.reaches(self.reader)
        shape = {}
        for route, items in self.routes.items():
            like = Counter(map(type, items))
            numbered = zip(items, places if route == "fact" else range(len(items)), strict=True)
            shape[route] = [(type(item), place, like[type(item)]) for item, place in numbered]
        return shape

    def lined_up(self, other: "Heard") -> dict[str, list[Any]]:
        """Its items in the places of the other's, with MISSING where it has none to match."""
        own = {route: dict(zip(self.shape[route], items, strict=True)) for route, items in self.routes.items()}
        return {route: [own[route].get(key, MISSING) for key in keys] for route, keys in other.shape.items()}

    @cached_property
    def view(self) -> Any:
        return self._view_of(self.state)

    @property
    def state(self) -> Any:
        return self.decision.play.state

    def looks_like(self, other: "Heard") -> bool:
        """Steps that are still to run may yet show the difference, and at the end all may be told."""
        one, two = self.decision.play.pending, other.decision.play.pending
        same_course = one.out == two.out and (self.is_move or one.steps == two.steps)
        if not same_course or one.ending or two.ending or self.view != other.view:
            return False
        if self._view_of(self.start.state) != self._view_of(other.start.state):
            return False
        # What was on the table for a moment has been seen.
        return not self.is_move or self._views == other._views

    @cached_property
    def _views(self) -> list[Any]:
        views = (self._view_of(after) for _, after in self.states_around())
        return [view for view, _ in groupby(chain([self._view_of(self.start.state)], views))]

    def _view_of(self, state: Any) -> Any:
        try:
            return self.start.ruleset.view(state, self.reader)
        except Exception:
            # No ruleset promises a view in the middle of a move. This one equals no other.
            return object()

    def states_around(self) -> Iterator[tuple[Any, Any]]:
        """The state before and after each fact that was told. The second is good only until the next."""
        state = working_copy(self.start.state)
        for told in self.decision.facts:
            before = working_copy(state) if told.reaches(self.reader) else None
            self.start.ruleset.evolve(state, told.fact)
            if before is not None:
                yield before, state

    def around(self, index: int) -> tuple[Any, Any]:
        return next(islice(self.states_around(), index, None))

    def only_tells(self, index: int) -> bool:
        """Whether this fact leaves the view as it was."""
        before, after = map(self._view_of, self.around(index))
        return bool(before == after)
