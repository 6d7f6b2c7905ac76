"""Units and stacks as the forecast sees them: plain figures, and the chance of each status."""

from typing import Final

from msgspec.structs import replace

from pbem.games.warleader.bot.hard.bitboard import Bitboard
from pbem.games.warleader.bot.hard.values import Values
from pbem.games.warleader.model.orders import LADDER
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import victory
from pbem.games.warleader.rules.queries import PER_RATING, attack_terms, defense, quality, total

FIT: Final = 0
SHAKEN: Final = 1
BROKEN: Final = 2
NOWHERE: Final = -1
# The sum of the factors of an average GC.
_AVERAGE: Final = 16
# A being soon fades, and can be called again.
_BEING: Final = 0.4


class Piece:
    """What does not depend on where a unit stands."""

    def __init__(self, state: State, unit: Unit, ours: bool, values: Values) -> None:
        self.unit, self.ours, self.seat, self.status = unit, ours, unit.seat, LADDER.index(unit.status)
        self.figures = figures = state.figures(unit)
        self.is_group, self.is_mounted, self.morale = figures.is_group, figures.is_mounted, figures.morale
        self.takes = figures.is_group and not figures.is_being
        self.fit_af = total(attack_terms(state, replace(unit, status="fit")))
        self.shaken_af = total(attack_terms(state, replace(unit, status="shaken")))
        self.df, self.quality = defense(state, unit), quality(state, unit)[1]
        self.mf, self.is_artillery = figures.mf, figures.class_ == "artillery"
        self.strength = figures.fire.strength if figures.fire else 0
        self.range = figures.fire.range if figures.fire and unit.stands else 0
        self.support = -PER_RATING * figures.rating if figures.role == "leader" and unit.stands else 0
        self.unled_rally = figures.morale if figures.leadership is None else figures.leadership
        self.points = 0 if figures.is_being else victory.points_for(figures)
        use = self._use(state, values)
        self.shaken_loss: float = values.shaken * use
        self.rallied_loss: float = values.recovery * use + values.point / 3
        self.lost_loss: float = use + values.point * self.points + self._collapse(state, values)

    def _use(self, state: State, values: Values) -> float:
        figures = self.figures
        if figures.is_group:
            size = (6 + figures.af + figures.df + (figures.fire.strength - 1 if figures.fire else 0)) / _AVERAGE
            size *= (figures.morale + 40) / 100
            size **= values.elitism
        else:
            size = values.leader if figures.role == "leader" else values.individual
        left = state.data.scenario.turns - state.turn.number + (1 - state.turn.attacker) / 2
        return values.troops * size * min(1, left / values.horizon) * (_BEING if figures.is_being else 1)

    def _collapse(self, state: State, values: Values) -> float:
        lost, started = victory.groups_lost(state, self.seat)
        others = [unit for unit in state.army(self.seat) if unit != self.unit and state.figures(unit).is_group]
        spare = (started + 1) // 2 - lost - sum(unit.status == "broken" for unit in others) / 2
        return self.takes * values.collapse / max(1.0, spare) ** 2

    def rally(self, support: int) -> float:
        """The chance of one attempt (H8)."""
        needed = self.morale + support if support else self.unled_rally
        return max(0.01, min(1.0, (needed + 1 - self.quality) / 100))


class Spot:
    """Where a unit ends its move. `bonus` is what that is worth apart from the fighting."""

    def __init__(self, piece: Piece, place: int, facing: int, *, moved: bool = False, bonus: float = 0) -> None:
        self.piece, self.place, self.facing, self.moved, self.bonus = piece, place, facing, moved, bonus
        # An objective that it takes in passing, and the target of its charge.
        self.via = NOWHERE
        self.charged = NOWHERE


class Stack:
    """The units of one hex, as one forecast goes on."""

    def __init__(self, spot: Spot) -> None:
        self.spot, self.piece, self.place, self.facing = spot, spot.piece, spot.place, spot.facing
        piece = spot.piece
        self.riders: list[Piece] = []
        self.riders_af, self.df, self.support = 0, piece.df, 0
        # The chance of each status of the lead unit. The rest is that it is Fleeing or gone.
        self.fit = 1.0 if piece.status == FIT else 0.0
        self.shaken = 1.0 if piece.status == SHAKEN else 0.0
        self.broken = 1.0 if piece.status == BROKEN else 0.0
        # Broken, and out of harm's way.
        self.withdrawn = 0.0
        # The chances that it is there to fight, that it has a Retreat marker, and that it has retreated for one.
        self.presence = 1.0
        self.setback = 0.0
        self.retreated = 0.0
        self.broken_loss = 0.0
        self.riders_loss = 0.0
        self.is_engaged = False

    def join(self, rider: Piece) -> None:
        self.riders.append(rider)
        if rider.status < BROKEN:
            self.df += rider.df
            self.riders_af += rider.shaken_af if rider.status else rider.fit_af

    def stands(self) -> float:
        return self.fit + self.shaken

    def stays(self) -> float:
        """The chance that it still stands in its hex."""
        return self.stands() * (1 - self.retreated)

    def lost(self) -> float:
        return 1 - self.fit - self.shaken - self.broken - self.withdrawn

    def loss(self) -> float:
        piece = self.piece
        broken = (self.broken + self.withdrawn) * self.broken_loss
        return self.shaken * piece.shaken_loss + broken + self.lost() * piece.lost_loss + self.riders_loss

    def stake(self) -> float:
        """What one more Casualty would add to its loss."""
        piece, broken_loss = self.piece, self.broken_loss
        standing = self.fit * piece.shaken_loss + self.shaken * (broken_loss - piece.shaken_loss)
        return standing + self.broken * (piece.lost_loss - broken_loss)

    def suffer(self, one: float, two: float) -> None:
        spared = 1 - one - two
        self.broken = self.broken * spared + self.shaken * one + self.fit * two
        self.shaken = self.shaken * spared + self.fit * one
        self.fit *= spared

    def rally(self, chance: float) -> None:
        self.fit += self.shaken * chance
        self.shaken *= 1 - chance


class Army:
    """One side's stacks, with the hexes that they fill, that its GCs fill, and that their Fronts cover."""

    def __init__(self, map: Bitboard, spots: list[Spot]) -> None:
        self.map = map
        self.at: dict[int, Stack] = {}
        self.leaders = [spot for spot in spots if spot.piece.support]
        for spot in spots:
            if spot.place in self.at:
                self.at[spot.place].join(spot.piece)
            else:
                self.at[spot.place] = Stack(spot)
        self.stacks = list(self.at.values())
        self.filled, self.groups, self.fronts = 0, 0, 0

    def meet(self, enemy: "Army") -> None:
        """Take note of where both sides now are."""
        self._survey()
        enemy._survey()
        for stack in self.stacks:
            stack.is_engaged = bool(self.map.near[stack.place] & enemy.filled)
        for stack in enemy.stacks:
            stack.is_engaged = bool(self.map.near[stack.place] & self.filled)

    def _survey(self) -> None:
        self.at = {stack.place: stack for stack in reversed(self.stacks)}
        self.filled, self.groups, self.fronts = 0, 0, 0
        for stack in self.stacks:
            self.filled |= self.map.bit[stack.place]
            if stack.piece.is_group:
                self.groups |= self.map.bit[stack.place]
                if stack.piece.status < BROKEN:
                    self.fronts |= self.map.front[stack.place][stack.facing]

    def loss(self) -> float:
        return sum([stack.loss() for stack in self.stacks], 0.0)
