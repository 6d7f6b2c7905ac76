"""What a placing of the whole army is worth, after this turn's fighting and the enemy's likely reply."""

from typing import Final

from pbem.games.warleader.bot.hard.ending import Ending
from pbem.games.warleader.bot.hard.fighting import Fighting
from pbem.games.warleader.bot.hard.reply import Reply
from pbem.games.warleader.bot.hard.stacks import BROKEN, Army, Piece, Spot, Stack
from pbem.games.warleader.bot.hard.values import Values
from pbem.games.warleader.bot.strategy import Strategy
from pbem.games.warleader.model.hexes import DIRECTIONS
from pbem.games.warleader.model.state import State
from pbem.games.warleader.rules import fire
from pbem.games.warleader.rules.queries import LEADER_REACH, lead

# With an enemy this near, it is worth keeping together. Farther off, straying counts for this much.
_NEAR: Final = 9
_STRAYING_AFAR: Final = 0.1
# The chance that a unit which is able to take an objective does so, if that is all that is left to do.
_SURELY: Final = 0.9
_MOST_RALLIES: Final = 3
# In the last Game Turn, all else only breaks ties.
_WIN: Final = 20_000


class Forecast:
    """`ours` and `theirs` are where the units stand, with GCs first, and then the ICs that lead a stack."""

    def __init__(self, state: State, seat: int, strategy: Strategy, values: Values) -> None:
        self.state, self.seat, self.values, self.strategy = state, seat, values, strategy
        self.fighting = Fighting(state)
        self.map, self.reply, self.ending = self.fighting.map, Reply(self.fighting, values), Ending(state, seat)
        self.is_last_turn = state.turn.number == state.data.scenario.turns
        self.has_fought = state.turn.phase == "advance"
        self.ours, self.theirs = self._spots(seat), self._spots(1 - seat)
        self.objectives = [(self.map.place[hex], holder == seat) for hex, holder in state.objectives.items()]
        self.contact, self.near = 0, 0
        for spot in self.theirs:
            self.contact |= self.map.near[spot.place]
            self.near |= self.map.within(spot.place, _NEAR) if spot.piece.status < BROKEN else 0
        self._broken: dict[tuple[Piece, int, int], float] = {}

    def _spots(self, seat: int) -> list[Spot]:
        state = self.state
        units = sorted(
            state.army(seat), key=lambda u: (not state.figures(u).is_group, u != lead(state, state.at(u.hex)))
        )
        pieces = [Piece(state, unit, seat == self.seat, self.values) for unit in units]
        return [Spot(each, self.map.place[each.unit.hex], DIRECTIONS.index(each.unit.facing)) for each in pieces]

    def value(self, spots: list[Spot]) -> float:
        """`spots` is in the order of `ours`."""
        ours, theirs = Army(self.map, spots), Army(self.map, self.theirs)
        ours.meet(theirs)
        self._support(ours)
        self._support(theirs)
        if not self.has_fought:
            self._fight(ours, theirs)
        held = [1.0 if is_ours else self._taken(place, ours, theirs) for place, is_ours in self.objectives]
        value = sum([spot.bonus for spot in spots], 0.0)
        if not self.strategy.last_word:
            threatened = self.reply.play(ours, theirs)
            held = [chance * self._kept(self.objectives[at][0], ours, threatened) for at, chance in enumerate(held)]
            value -= self.values.straying * self._straying(ours)
            self._rally(ours, theirs)
        value += theirs.loss() - ours.loss() + self.strategy.prize * sum(held, 0.0)
        return value + _WIN * self.ending.chance(ours, theirs, held) if self.is_last_turn else value

    def _support(self, army: Army) -> None:
        """Give each stack its Leader's support, and what it would cost if it broke."""
        for stack in army.stacks:
            piece, later = stack.piece, 0
            for leader in army.leaders:
                if leader.piece is not piece:
                    zone = self.map.within(leader.place, LEADER_REACH)
                    if zone & self.map.bit[stack.place]:
                        stack.support = max(stack.support, leader.piece.support)
                    if zone & self.map.behind(stack.place, piece.seat):
                        later = max(later, leader.piece.support)
            if (key := (piece, stack.place, later)) not in self._broken:
                self._broken[key] = self._broken_loss(piece, stack.place, later, army)
            stack.broken_loss = self._broken[key]

    def _broken_loss(self, piece: Piece, place: int, support: int, army: Army) -> float:
        """It has an attempt to rally for every two hexes that it retreats. A Leader may come for the later ones."""
        if piece.figures.is_being:
            return piece.lost_loss
        first = 1 if piece.status == BROKEN and not piece.ours else 2
        best = max([leader.piece.support for leader in army.leaders if leader.piece is not piece], default=0)
        fails, depth = 1.0, self.map.depth(place, piece.seat, piece.is_mounted)
        for attempt in range(min(_MOST_RALLIES, (depth - first) // 2 + 1)):
            fails *= 1 - (self.values.escape * piece.rally(best) if attempt else piece.rally(support))
        saved = self.values.escape * (1 - fails)
        return saved * piece.rallied_loss + (1 - saved) * piece.lost_loss

    def _fight(self, ours: Army, theirs: Army) -> None:
        fighting = self.fighting
        fighting.defensive_fire(theirs, ours)
        fighting.melee(ours, theirs, fighting.charges(ours, theirs))
        for stack in ours.stacks:
            piece, moved = stack.piece, stack.spot.moved
            if piece.range and not (stack.is_engaged or piece.unit.done.fired or (moved and piece.is_artillery)):
                shot = fighting.best_shot(
                    stack, theirs, ours.groups | theirs.groups, fire.HURRIED * moved, freely=False
                )
                if shot is not None:
                    shot.land(1)
        fighting.retreats(ours, theirs)

    def _taken(self, place: int, ours: Army, theirs: Army) -> float:
        """The chance that we take an objective: by ending on it, in passing, or by an advance."""
        missed, bit = 1.0, self.map.bit[place]
        for stack in ours.stacks:
            if stack.piece.takes and stack.piece.status < BROKEN:
                if stack.place == place or stack.spot.via == place:
                    return 1.0
                if not self.has_fought and self.map.front[stack.place][stack.facing] & bit:
                    missed *= 1 - _SURELY * stack.fit * (1 - stack.retreated)
        if (guard := theirs.at.get(place)) is not None:
            return (1 - missed) * (1 - guard.stays())
        return 0.0 if place in ours.at else 1 - missed

    def _kept(self, place: int, ours: Army, threatened: int) -> float:
        if not threatened & self.map.bit[place]:
            return 1.0
        seizes, guard = _SURELY if self.is_last_turn else self.values.seizes, ours.at.get(place)
        return 1 - seizes * (1.0 if guard is None else 1 - guard.stays())

    def _straying(self, ours: Army) -> float:
        """The hexes by which GCs are beyond a Leader's reach, and half of those between a lone IC and a GC."""
        hexes = 0.0
        for stack in ours.stacks:
            if not stack.piece.is_group:
                groups = [other.place for other in ours.stacks if other.piece.is_group]
                hexes += min([self.map.distance(stack.place, place) for place in groups], default=0) / 2
            elif ours.leaders and stack.piece.takes and stack.piece.status < BROKEN and not stack.support:
                away = min([self.map.distance(stack.place, leader.place) for leader in ours.leaders]) - LEADER_REACH
                hexes += away * (1.0 if self.map.bit[stack.place] & self.near else _STRAYING_AFAR)
        return hexes

    def _rally(self, ours: Army, theirs: Army) -> None:
        for stack in ours.stacks:
            if stack.shaken:
                stack.rally(stack.piece.rally(stack.support) * self._unengaged(stack, theirs))

    def _unengaged(self, stack: Stack, enemy: Army) -> float:
        chance = 1.0
        for step in self.map.steps:
            if (other := enemy.at.get(stack.place + step)) is not None:
                chance *= 1 - other.presence * other.stands()
        return chance
