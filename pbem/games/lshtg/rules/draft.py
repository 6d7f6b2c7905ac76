"""A step may change nothing, but rules read best when they do. So they change a Draft, which yields the facts."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from pbem.engine import Consequence, Context, Ending, Fact, IllegalOrder, Out, Seat, secret
from pbem.games.lshtg.model import facts, packing
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.evolve import evolve
from pbem.games.lshtg.model.pieces import City, Glimpse, Unit
from pbem.games.lshtg.model.profiles import Profile, profile
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import sight

UNITS, STACKS, PARTIES = range(3)


class Draft:
    """On an imagined state it rolls nothing and meets nothing unseen, so that a check can follow every order."""

    def __init__(self, state: State, context: Context[State] | None = None) -> None:
        sides = [
            replace(s, units=dict(s.units), posts=dict(s.posts), named=dict(s.named), memories=dict(s.memories))
            for s in state.sides
        ]
        self.state = replace(
            state, sides=sides, cities=dict(state.cities), grounds=dict(state.grounds), corpses=dict(state.corpses)
        )
        self.data, self.foreseen = state.data, state.imagined
        self._before, self._context = state, context
        self._told: list[Consequence] = []
        self._last: list[Consequence] = []
        self._touched: dict[Seat, set[int]] = {}
        self._memories: dict[Seat, dict[Square, Glimpse]] = {}
        self._entries: dict[Seat, dict[str, Fraction]] = {}

    def roll(self, seat: Seat, sides: int = 100, count: int = 1) -> int:
        assert self._context
        return sum(self._context.roll(sides, count, seat=seat))

    def explain(self, words: Callable[[], str]) -> None:
        if self._context:
            self._context.explain(words)

    def chance(self, seat: Seat, percent: int, what: str) -> bool:
        """Whether something happens, so many times in 100. `what` is the question, after "whether"."""
        happens = self.roll(seat) <= percent
        self.explain(lambda: f"to see whether {what}, on {percent} or less: {'yes' if happens else 'no'}")
        return happens

    def hits_square(self, seat: Seat, attack: int, defense: int, what: str) -> bool:
        score = (face := self.roll(seat)) + attack
        verdict = "hit" if score >= defense else "miss"
        self.explain(lambda: f"for {what}: {face} + {attack} (Attack) = {score} against {defense}, a {verdict}")
        return score >= defense

    def profile(self, unit: Unit) -> Profile:
        return profile(self.data, unit)

    def unforeseeable(self, seat: Seat) -> bool:
        """Whether this is only a check, which notes that it has passed over dice or the unseen."""
        if self.foreseen and not self.state.unsure:
            self.record(facts.Foreseen(), seat)
        return self.foreseen

    def doubt(self, error: IllegalOrder) -> IllegalOrder:
        """A refusal that rests on what is in sight. A check stops instead, if an earlier order might change that."""
        if self._context and self.state.unsure:
            self._context.consult_hidden()
        return error

    def record(self, fact: Fact, *audience: Seat) -> None:
        evolve(self.state, fact)
        self._told.append(secret(fact, *audience))

    def announce(self, fact: Fact) -> None:
        evolve(self.state, fact)
        self._told.append(fact)

    def tell(self, seat: Seat, what: facts.Happening, square: Square, who: str = "", detail: str = "") -> None:
        self.record(facts.Happened(seat, what, square, who, detail), seat)

    def conclude(self, end: Out | Ending) -> None:
        self._last.append(end)

    def next_number(self, seat: Seat, counter: int) -> int:
        side = self.state.sides[seat]
        counters = list(side.counters)
        counters[counter] += 1
        side.counters = counters[UNITS], counters[STACKS], counters[PARTIES]
        self._touched.setdefault(seat, set())
        return counters[counter]

    def put(self, units: Sequence[Unit], removed: Sequence[Unit] = ()) -> None:
        """Store and remove units of any seats. A square that a seat thereby loses sight of is remembered."""
        left: list[tuple[Seat, Square]] = []
        for seat in sorted({unit.owner for unit in (*units, *removed)}):
            kept = [unit for unit in units if unit.owner == seat]
            gone = [unit.number for unit in removed if unit.owner == seat]
            self._touched.setdefault(seat, set()).update(gone, (unit.number for unit in kept))
            left += [(seat, square) for square in self.state.sides[seat].update(kept, gone)]
        for seat, square in left:
            self.remember(seat, square)

    def change(self, units: Iterable[Unit], **fields: Any) -> list[Unit]:
        changed = [replace(unit, **fields) for unit in self.fresh(units)]
        if changed:
            self.put(changed)
        return changed

    def fresh(self, units: Iterable[Unit]) -> list[Unit]:
        """Those that are still alive, as they are now."""
        sides = self.state.sides
        return [now for unit in units if (now := sides[unit.owner].units.get(unit.number))]

    def set_city(self, city: City) -> None:
        if self.state.cities.get(city.square) != city:
            self.record(facts.CityChanged(city))

    def remember(self, seat: Seat, square: Square, glimpse: Glimpse | None = None) -> None:
        glimpse = glimpse or sight.glimpse(self.state, seat, square)
        self.state.sides[seat].memories[square] = self._memories.setdefault(seat, {})[square] = glimpse

    def earn(self, seat: Seat, amount: Fraction | int, reason: str) -> None:
        if amount:
            self.state.sides[seat].coin += amount
            entries = self._entries.setdefault(seat, {})
            entries[reason] = entries.get(reason, Fraction(0)) + amount

    def magic(self, seat: Seat, **fields: Any) -> None:
        side = self.state.sides[seat]
        self.record(replace(facts.MagicChanged(seat, side.scried, side.fertile, side.zones), **fields))

    def consequences(self) -> list[Consequence]:
        books = [self._units_changed(seat, sorted(numbers)) for seat, numbers in sorted(self._touched.items())]
        memories = [self._remembered(seat, list(seen.values())) for seat, seen in sorted(self._memories.items())]
        coin = [secret(self._coin_changed(seat, entries), seat) for seat, entries in sorted(self._entries.items())]
        return [*self._told, *(secret(fact) for fact in (*books, *memories) if fact), *coin, *self._last]

    def _units_changed(self, seat: Seat, numbers: list[int]) -> Fact | None:
        before, after = self._before.sides[seat], self.state.sides[seat]
        old, new = before.units, after.units
        changed = packing.packed((old.get(n) or packing.blank(seat, n), new[n]) for n in numbers if n in new)
        removed = packing.spans(n for n in numbers if n in old and n not in new)
        if changed or removed or before.counters != after.counters:
            return facts.UnitsChanged(seat, after.counters, changed, removed)
        return None

    def _remembered(self, seat: Seat, glimpses: list[Glimpse]) -> Fact:
        round = self.state.round
        bare = {glimpse.square: None for glimpse in glimpses if glimpse == Glimpse(glimpse.square, round)}
        return facts.Remembered(seat, round, " ".join(bare), tuple(g for g in glimpses if g.square not in bare))

    def _coin_changed(self, seat: Seat, entries: dict[str, Fraction]) -> Fact:
        lines = tuple(facts.Entry(str(amount), reason) for reason, amount in entries.items())
        return facts.CoinChanged(seat, str(self.state.sides[seat].coin), lines)
