"""Judge the differences between what a move and its twins tell a reader.

Twins that leave the reader the same view should tell it the same. Where they do not, the game may yet be sound: dice
are rolled in the open, and rules give clues that no view keeps.
docs/developing/conformance.md lists which differences are leaks.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NoReturn

from pbem.engine.records import Fact, Seat, working_copy
from pbem.engine.render.report import lines_of
from pbem.engine.run import Decision
from pbem.playtest.faults import Nonconformity, reader_name, shortened
from pbem.playtest.leaks.heard import Heard
from pbem.playtest.leaks.pairs import Pair, guesses
from pbem.playtest.leaks.paths import MISSING, Path, at, differences, is_changed, is_kept, written
from pbem.playtest.leaks.twins import Action, Change, Twins, playing

# How many twins are run to settle a suspicion, and how many scrambles to learn what is hidden.
EVIDENCE, SCRAMBLES = 160, 8


class Move:
    def __init__(self, twins: Twins, action: Action, decision: Decision) -> None:
        self.twins, self.action, self.decision = twins, action, decision
        self._scrambles: dict[Seat | None, list[Any]] = {}

    def is_hidden(self, path: Path, reader: Seat | None) -> bool:
        """Whether `scramble` changes this part of the state, once the move is over."""
        last = self.decision.play
        if reader not in self._scrambles:
            self._scrambles[reader] = [self.twins.scrambled(last, reader).state for _ in range(SCRAMBLES)]
        return any(is_changed(last.state, other, path) for other in self._scrambles[reader])


class Comparison:
    """One reader and one action, which is the `move` or a step of it."""

    def __init__(self, move: Move, action: Action, reader: Seat | None) -> None:
        self.twins, self.action, self.reader, self.move, self.whole = move.twins, action, reader, move, move.decision
        self.rules = action.play.ruleset
        self.real = Heard(action.run() if action.alone else self.whole, reader, not action.alone, action.play)

    def changes(self) -> dict[str, Change]:
        return self.twins.changes(self.real.decision, self.reader)

    def twin(self, *changes: Change) -> Heard | None:
        action = self.action
        try:
            for change in changes:
                action = self.twins.of(action, self.reader, change)
            return Heard(action.run(), self.reader, self.real.is_move, action.play)
        except Exception:
            # No ruleset promises that it can scramble a state in the middle of a move, or play on from any scramble.
            return None

    def is_suspect(self, twin: Heard) -> bool:
        return twin.routes != self.real.routes and self.real.looks_like(twin)

    @cached_property
    def writers(self) -> set[type]:
        """The classes of the facts that put something where it is hidden, for the rest of the move at least."""
        found = set()
        for told, (before, after) in zip(self.real.facts, self.real.states_around(), strict=True):
            if type(told.fact) not in found and any(self._hidden(after, before)):
                found.add(type(told.fact))
        return found

    def check_unmeant(self, twin: Heard) -> None:
        """Fail if secrets have changed something that is no deliberate clue, however little it gives away."""
        real = self.real
        if real.routes["fact"] == twin.routes["fact"]:
            for route in ("refusal", "question"):
                for index, (one, other) in enumerate(zip(real.routes[route], twin.routes[route], strict=False)):
                    # That an order fails may be how the rules show a secret. The words must add nothing.
                    if (
                        one != other
                        and real.shape == twin.shape
                        and not self._is_ordered((route, index), [self.reader])
                    ):
                        self._fail((route, index), f"with other secrets it is {shortened(other)}")
            return
        # What a step keeps in the state may be for a later step to show, unless it stays hidden.
        is_whole = real.is_move or (real.shape == twin.shape and self._after(twin.routes["fact"]) == real.state)
        is_narrated = self._story(real.routes["fact"]) != self._story(twin.routes["fact"])
        for index, told in enumerate(real.facts):
            if told.fact in twin.routes["fact"] or not (
                is_whole or (not is_narrated and type(told.fact) in self.writers)
            ):
                continue
            is_private = told.to is not None
            rides_along = real.shape == twin.shape and not self.real.only_tells(index)
            if (not is_narrated and (rides_along or not is_private)) or (rides_along and not is_private):
                others = [fact for fact in twin.routes["fact"] if fact not in real.routes["fact"]]
                instead = shortened(others[0]) if others else "not told"
                self._fail(("fact", index), f"with other secrets it is {instead}")

    def check_given_away(self, suspect: Heard, change: Change) -> None:
        """Fail if, in twin after twin, something that is told goes with one hidden value."""
        real, pairs = self.real, None
        worlds = [(real.routes, real.state)]
        for twin in self._more(suspect, change):
            routes = twin.lined_up(real)
            worlds.append((routes, twin.state))
            if pairs is None and self.is_suspect(twin):
                told = [path for path in differences(real.routes, routes) if at(routes, path[:2]) is not MISSING]
                hidden = dict.fromkeys(self._hidden(real.state, twin.state) if told else ())
                pairs = guesses(worlds[0], told, list(hidden)) if told else None
            if pairs is None and len(worlds) > EVIDENCE // 2:
                return
            if pairs is not None and not (pairs := [pair for pair in pairs if pair.holds(worlds, change)]):
                return
        for pair in sorted(pairs or (), key=lambda pair: not pair.is_copy):
            if (
                (pair.is_proved or self._is_copied_in(pair))
                and not self._is_looked_at(pair)
                and not self._is_shown(pair)
            ):
                value = shortened(at(real.state, pair.kept))
                self._fail(pair.said, f"it gives away state{written(pair.kept)} = {value}, which scramble changes")

    def _more(self, first: Heard, change: Change) -> Iterator[Heard]:
        """In half of them all else is changed too. A public die that is added to a hidden sum does not give the sum
        away, nor does one's own result give away another seat's that happens to follow from the same secret.
        """
        yield first
        for number in range(EVIDENCE):
            others = self.changes().values() if number % 2 else ()
            if twin := self.twin(*dict.fromkeys([change, *others])):
                yield twin

    def _hidden(self, state: Any, other: Any) -> Iterator[Path]:
        """Where `state` has a value that `other` has not, which is still there after the move, and hidden."""
        for from_end in (False, True):
            for path in differences(state, other, from_end=from_end):
                if at(self.whole.play.state, path) == at(state, path) and self.move.is_hidden(path, self.reader):
                    yield path

    def _after(self, facts: Sequence[Fact]) -> Any:
        """The state if these had been told in place of the real ones."""
        state, others = working_copy(self.action.play.state), iter(facts)
        try:
            for told in self.real.decision.facts:
                self.rules.evolve(state, next(others) if told.reaches(self.reader) else told.fact)
        except Exception:
            # Such as taking a card that is not there.
            return MISSING
        return state

    def _story(self, facts: Sequence[Fact]) -> list[str]:
        return lines_of(self.rules.narrate(self.action.play.setup, self.reader, facts))

    def _is_copied_in(self, pair: Pair) -> bool:
        """Where the fact itself puts the value into the state, two values are proof enough."""
        if pair.said[0] != "fact" or not pair.is_copy or len(pair.values) < 2:
            return False
        before, after = self.real.around(pair.said[1])
        return not is_kept(self.real.state, before, pair.kept) and is_kept(self.real.state, after, pair.kept)

    def _is_looked_at(self, pair: Pair) -> bool:
        """Whether the seat gave an order to see the secret, and is told it in private."""
        route, index = pair.said[:2]
        if route == "fact" and not (self.real.facts[index].to and self.real.only_tells(index) and self._relates(pair)):
            return False
        return self._is_ordered(pair.said, [self.reader])

    def _is_shown(self, pair: Pair) -> bool:
        """Whether an order made a seat show a secret of its own, such as a card in its hand."""
        if pair.said[0] != "fact" or not self._relates(pair):
            return False
        seats = playing(self.whole.play)
        is_known = any(not self.move.is_hidden(pair.kept, seat) for seat in seats if seat != self.reader)
        return is_known and self._is_ordered(pair.said, seats)

    def _relates(self, pair: Pair) -> bool:
        """Whether the fact puts into words a value that was there before its step."""
        index = pair.said[1]
        before = self.real.around(index)[0] if self.real.is_move else self.action.play.state
        is_old = is_kept(self.real.state, before, pair.kept)
        return is_old and bool(self._story([self.real.facts[index].fact]))

    def _is_ordered(self, said: Path, seats: Sequence[Seat | None]) -> bool:
        """Whether it would not have been told had these seats done nothing."""
        route, item = said[0], at(self.real.routes, said[:2])
        if route not in ("fact", "question"):
            return False
        told, idle = (
            Heard(decision, self.reader, True, self.move.action.play).routes[route]
            for decision in (self.whole, self.move.action.without_orders_of(seats).run())
        )
        if route == "question":
            return all(question.kind != item.kind for question in idle)
        return [*map(type, idle)].count(type(item)) < [*map(type, told)].count(type(item))

    def _fail(self, said: Path, why: str) -> NoReturn:
        route, item = said[0], at(self.real.routes, said[:2])
        words = f"a {route} tells {reader_name(self.reader)} something that its view hides: {shortened(item)}; {why}"
        if route == "fact" and (story := self._story([item])):
            words += f". Its story says {shortened(' '.join(story))}"
        if route == "pending step":
            words += ". Its reports, pictures, dry runs and hints can read that"
        raise Nonconformity(words)
