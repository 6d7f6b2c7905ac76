"""The search for the best placing of the army: change one unit's spot at a time, for as long as the forecast gains."""

from typing import Final

from pbem.games.warleader.bot.hard.forecast import Forecast
from pbem.games.warleader.bot.hard.stacks import BROKEN, FIT, Spot
from pbem.games.warleader.rules.queries import LEADER_REACH

# Forecasts, times the units in each. This many take about a second.
_WORK: Final = 36_000
# A change must gain this much, so that a unit does not move for nothing.
_LEAST_GAIN: Final = 0.5
# When a unit's turn comes again, only a third of its spots are tried, but no fewer than this.
_FEWEST_RETRIED: Final = 4
# How many hexes with no GC are tried for an IC: the likeliest, and as many more from farther down the list.
_ALONE: Final = 4


class Placing:
    """`options` has each unit's spots, in the order of `forecast.ours`, beginning with where it stands."""

    def __init__(self, forecast: Forecast, options: list[list[Spot]]) -> None:
        self.forecast, self.options, self.map = forecast, options, forecast.map
        self.by_place = [{spot.place: spot for spot in reversed(spots)} for spots in options]
        self.origins = [spot.place for spot in forecast.ours]
        self.budget = _WORK // max(1, len(forecast.ours) + len(forecast.theirs))

    def best_advance(self) -> list[Spot]:
        return self._improved([spots[0] for spots in self.options])

    def best_move(self) -> list[Spot]:
        """What pays only if several do it is not found one unit at a time, so it starts from a march or an assault."""
        best = self._improved(self._march())
        assaults = [spots for target in self.forecast.theirs if (spots := self._assault(best, target)) is not best]
        return max(best, self._improved(max(assaults, key=self._value)), key=self._value) if assaults else best

    def _value(self, spots: list[Spot]) -> float:
        self.budget -= 1
        return self.forecast.value(spots)

    def _march(self) -> list[Spot]:
        """With every unengaged GC as near to its goal as it can get, short of contact, and the ICs among them."""
        spots, contact, bit = [options[0] for options in self.options], self.forecast.contact, self.map.bit
        for unit, options in enumerate(self.options):
            if not spots[unit].piece.is_group:
                likely = self._postings(spots, unit)
            elif bit[spots[unit].place] & contact:
                continue
            else:
                likely = sorted([spot for spot in options if not bit[spot.place] & contact], key=lambda s: -s.bonus)
            for spot in likely:
                if changed := spots if spot is spots[unit] else self._changed(spots, unit, spot):
                    spots = changed
                    break
        return spots

    def _assault(self, spots: list[Spot], target: Spot) -> list[Spot]:
        """With every Fit GC that can get there next to that enemy."""
        around, bit = self.map.near[target.place] if target.piece.is_group else 0, self.map.bit
        for unit, options in enumerate(self.options):
            piece = spots[unit].piece
            if self.budget > 0 and piece.is_group and piece.status == FIT and not bit[spots[unit].place] & around:
                changes = [self._changed(spots, unit, spot) for spot in options if bit[spot.place] & around]
                spots = max([change for change in changes if change], key=self._value, default=spots)
        return spots

    def _improved(self, spots: list[Spot]) -> list[Spot]:
        best, options, settled, unit = self._value(spots), list(self.options), 0, 0
        while settled < len(spots) and self.budget > 0:
            likely = options[unit] if spots[unit].piece.is_group else self._postings(spots, unit)
            changes = [self._changed(spots, unit, spot) for spot in likely]
            tried = sorted([(self._value(change), change) for change in changes if change], key=lambda each: -each[0])
            retried = tried[: max(_FEWEST_RETRIED, len(tried) // 3)]
            options[unit] = [spots[unit], *[change[unit] for _, change in retried]]
            settled += 1
            if tried and tried[0][0] > best + _LEAST_GAIN:
                (best, spots), settled = tried[0], 1
            unit = (unit + 1) % len(spots)
        return spots

    def _postings(self, spots: list[Spot], unit: int) -> list[Spot]:
        """For an IC: with each GC, and then alone. Of each kind, those near the most GCs in need come first."""
        map, contact, reachable = self.map, self.forecast.contact, self.by_place[unit]
        if self.forecast.has_fought or len(reachable) == 1:
            return []
        groups = [spot for spot in spots if spot.piece.is_group and spot.piece.status <= BROKEN]
        needs = dict.fromkeys(reachable, 0.0)
        for group in groups:
            bit = map.behind(group.place, group.piece.seat) if group.piece.status == BROKEN else map.bit[group.place]
            need = 1.0 + group.piece.status + bool(bit & contact)
            for place in reachable:
                is_near = map.within(place, LEADER_REACH) & bit
                needs[place] += need if is_near else -map.distance(place, group.place) / 100
        places, escorted = sorted(needs, key=lambda place: -needs[place]), {group.place for group in groups}
        escorts = [place for place in places if place in escorted]
        alone = [place for place in places if place not in escorted and not map.bit[place] & contact]
        return [reachable[place] for place in escorts + alone[:_ALONE] + alone[_ALONE::_ALONE][:_ALONE]]

    def _changed(self, spots: list[Spot], unit: int, spot: Spot) -> list[Spot]:
        """With that unit on that spot, or nothing if that is no change or cannot be done. A GC takes its ICs along."""
        before, changed = spots[unit], list(spots)
        changed[unit] = spot
        if spot.piece.is_group and spot.place != before.place:
            for other, rider in enumerate(spots):
                if rider.place == before.place and not rider.piece.is_group:
                    changed[other] = self.by_place[other].get(spot.place, rider)
        return changed if spot is not before and self._has_room(changed, unit) else []

    def _has_room(self, spots: list[Spot], unit: int) -> bool:
        there = [spot for spot in spots if spot.place == spots[unit].place]
        groups = len([spot for spot in there if spot.piece.is_group])
        return groups <= 1 and len(there) - groups <= 2 and not self._deadlocks(spots, unit)

    def _deadlocks(self, spots: list[Spot], unit: int) -> bool:
        """Whether GCs would each wait for the next to leave its hex."""
        at = unit
        for _ in spots:
            place = spots[at].place
            if not spots[at].piece.is_group or place == self.origins[at] or place not in self.origins:
                return False
            if (at := self.origins.index(place)) == unit:
                return True
        return False
